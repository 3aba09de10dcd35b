"""The named features of a move, and how much a player cares for each."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.games.codex.cards import DECKS, KINGDOMS
from steelyard.simulator.games.codex.options import Rules
from steelyard.strategies.family import Parameters

Weight = Annotated[float, Field(ge=-1000, le=1000)]
"""The type of a feature's weight. It is bounded, since a sum that overflowed would leave no move the best."""
Share = Annotated[float, Field(ge=0, le=1)]


class Weights(Parameters):
    points: Weight = 0
    """Points that a placement scores now."""
    objectives: Weight = 0
    """Points' worth of progress on the three objectives."""
    pattern_pair: Share = 0.3
    """The progress that the second card of a pattern makes. The third makes 1."""
    pattern_start: Share = 0.1
    """The progress that any card of a pattern's kingdom makes."""
    pattern_block: Share = 0
    """The share of a spot's progress that is lost when another kingdom takes it."""
    gold_progress: Weight = 0
    """Resources gained that the cards in hand need, less those covered, by those cards' prospects."""
    readiness: Share = 0.5
    """A card's prospects are its likely points, times this for each resource that its cost lacks."""
    keep: Weight = 0
    """The prospects of the cards that stay in hand."""
    symbols: Weight = 0
    """Symbols gained, less those covered."""
    open_corners: Weight = 0
    """Open corners gained, less those covered."""
    draw_points: Weight = 0
    """The prospects of a card to draw. The top of a deck counts as the average card with its back."""
    draw_symbols: Weight = 0
    """What the symbols and the kingdom of a card to draw would be worth in a placement."""
    draw_blind: Weight = 0
    """The card is the top of a deck."""
    starter_centre: Weight = 0
    """The starter shows its centre, whose symbols can never be covered."""
    secret_match: Weight = 0
    """How much of a secret objective the hand and the starter supply, times its points."""
    secret_pattern: Weight = 0
    """The points of a secret objective that is a pattern."""
    secret_symbols: Weight = 0
    """The points of any other secret objective, for each symbol of its set."""
    resource_fronts: bool = True
    """Whether resource cards may be played face up."""
    gold_fronts: bool = True
    """Whether gold cards may be played face up."""
    market: bool = True
    """Whether the market may be drawn from while a deck has cards."""


CASUAL: dict[str, Any] = {
    "points": 1,
    "objectives": 0.62,
    "pattern_pair": 0.06,
    "pattern_start": 0.23,
    "pattern_block": 0.12,
    "gold_progress": 0.42,
    "readiness": 0.59,
    "keep": 0.36,
    "symbols": 0.095,
    "open_corners": 0.084,
    "draw_points": 0.5,
    "draw_symbols": 0.71,
    "draw_blind": 0.07,
    "starter_centre": 0.22,
    "secret_match": 1,
    "secret_pattern": 0.14,
    "secret_symbols": 2.8,
}
"""The weights of the `casual` preset, fitted by self-play as docs/games/codex.md shows."""

DISCOUNTS = 8
WEIGHT_FIELDS: dict[str, Any] = {name: "f8" for name in Weights.model_fields if name != "noise"} | {
    "discounts": ("f8", DISCOUNTS),  # the powers of `readiness`, from 0
    # By back, the average card's points, and what its cost and its corners hold of its own kingdom.
    "usual_points": ("f8", 8),
    "usual_cost": ("i8", 8),
    "usual_shows": ("f8", 8),
}


def learn_discounts(weights: Record) -> None:
    weights["discounts"] = np.cumprod([1.0] + [weights["readiness"]] * (DISCOUNTS - 1))


def learn_backs(weights: Record, rules: Rules) -> None:
    for back in range(8):
        deck, kingdom = DECKS[back // 4], KINGDOMS[back % 4]
        if cards := [card for card in rules.card_list if (card.deck, card.kingdom) == (deck, kingdom)]:
            points, cost, shows = np.mean(
                [(card.points, card.cost.get(kingdom, 0), card.corners.count(kingdom)) for card in cards], 0
            )
            weights["usual_points"][back], weights["usual_shows"][back] = points, shows
            weights["usual_cost"][back] = round(cost)
