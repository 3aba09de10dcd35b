"""A player who remembers every tile, and works out the best way to play the rest of the turn.

Nothing is learnt from a known tile, so the best turn tries new tiles first and ends with known ones.
The plan is therefore a rule for when to stop exploring, found by backward induction over what may turn up.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.intrinsics.pointers import scratch
from steelyard.simulator.compiled.jit import Record, Word, kernel
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.games.coraxis.outlook import (
    CATS,
    FEATURES,
    KEYS,
    NEW,
    OTHERS,
    OUTLOOK,
    RAVENS,
    WEIGHTS,
    WORMS,
    after_cat,
    after_turn,
    take_stock,
)
from steelyard.strategies.games.coraxis.recall import any_of

Weight = Annotated[float, Field(ge=-100, le=100)]
_MOST = 8 + 1  # A turn reveals from 0 to 8 tiles of a role.
_VALUES = layout(after=("f8", (_MOST, _MOST, _MOST)))


class Plan(Parameters):
    farmer_gain: Weight = 1.6
    """A first catch."""
    farmer_win: Weight = 4
    """The second catch, beyond that."""
    farmer_explore: Weight = 0.13
    """A new tile revealed."""
    farmer_late: Weight = 0
    """A new tile, by the share of the table that is known, for each raven player."""
    farmer_gift: Weight = -0.15
    """A new fruit that a raven player lacks, by how little else they lack."""
    farmer_stock: Weight = 0.14
    """A known catcher left on the table."""
    farmer_next: Weight = 0
    """Such a catcher with a known raven to go with it, up to two."""
    farmer_ravens: Weight = 0
    """A known raven left face down, up to two."""
    farmer_rivals: Weight = -1.1
    """The share of their missing fruit that the raven players could fetch next."""
    farmer_eating: Weight = 0.21
    """A raven left eating, up to four."""
    farmer_threat: Weight = 0.96
    """All the tiles for the second catch are known. Those for the first count a fifth."""
    raven_gain: Weight = 1
    """A fruit fetched."""
    raven_win: Weight = 3
    """Filling the nest, beyond that."""
    raven_explore: Weight = -0.09
    """A new tile revealed."""
    raven_late: Weight = -0.22
    """A new tile, by the share of the table that is known, for each raven player."""
    raven_gift: Weight = -0.1
    """A new fruit that another raven player lacks, by how little else they lack."""
    raven_stock: Weight = 0.08
    """A known fruit that the nest wants, left on the table."""
    raven_next: Weight = 0.05
    """Such a fruit with a known raven to fetch it, up to two."""
    raven_ravens: Weight = 0.25
    """A known raven left face down, up to two."""
    raven_rivals: Weight = -0.4
    """The share of their missing fruit that the other raven players could fetch next."""
    raven_eating: Weight = -0.18
    """A raven left eating, up to four."""
    raven_threat: Weight = -2
    """All the tiles for the second catch are known. Those for the first count a fifth."""


def choose(rules: Record, table: Record, private: Record, agent_state: Record) -> int:
    outlook = scratch(OUTLOOK)
    take_stock(rules, table, agent_state, outlook)
    begin(agent_state)
    if outlook.unknown:
        consider(agent_state, NEW, value_of_exploring(outlook))
    if outlook.known[CATS]:
        consider(agent_state, CATS, after_cat(outlook, 0, 0, 0))
    value, role = best_finish(outlook, 0, 0, 0, 0)
    if role >= 0:
        consider(agent_state, role, value)
    if agent_state.move == KEYS:
        return most_contested(rules, table, outlook.spots[KEYS], agent_state)
    return any_of(outlook.spots[agent_state.move], agent_state)


@kernel
def best_finish(outlook: Record, ravens: int, keys: int, worms: int, others: int) -> tuple[float, int]:
    """The best value of ending the turn with known tiles only, and the role of the tile to reveal first, or -1.

    The four counts are the new tiles of each role that are supposed to have turned up before that.
    """
    explored, known = ravens + keys + worms + others, outlook.known
    left, best, role = outlook.left - explored, -np.inf, -1
    for more_worms in range(min(left, known[WORMS]) + 1):
        for more_ravens in range(min(left - more_worms, known[RAVENS]) + 1):
            rest = left - more_worms - more_ravens
            if rest <= known[KEYS] + known[OTHERS]:
                more_keys = min(rest, known[KEYS])
                turn = ravens + more_ravens, keys + more_keys, worms + more_worms
                value = after_turn(outlook, ravens, keys, explored, turn)
                if value > best:
                    best = value
                    role = KEYS if more_keys else RAVENS if more_ravens else WORMS if more_worms else OTHERS
    return best, role


@kernel
def value_of_exploring(outlook: Record) -> float:
    """The expected value of trying a new tile now, and playing the rest of the turn as well as can be."""
    after, left, hidden, value = scratch(_VALUES).after, outlook.left, outlook.hidden, 0.0
    # `after` needs no axis for ravens: they count down, so until an entry is rewritten it is for one more raven.
    for ravens in range(min(left, hidden[RAVENS]), -1, -1):
        for keys in range(min(left - ravens, hidden[KEYS]), -1, -1):
            for worms in range(min(left - ravens - keys, hidden[WORMS]), -1, -1):
                for others in range(min(left - ravens - keys - worms, hidden[OTHERS]), -1, -1):
                    explored, value = ravens + keys + worms + others, -np.inf
                    if explored < min(left, outlook.unknown):
                        value = hidden[CATS] * after_cat(outlook, ravens, keys, explored + 1)
                        if ravens < hidden[RAVENS]:
                            value += (hidden[RAVENS] - ravens) * after[keys, worms, others]
                        if keys < hidden[KEYS]:
                            value += (hidden[KEYS] - keys) * after[keys + 1, worms, others]
                        if worms < hidden[WORMS]:
                            value += (hidden[WORMS] - worms) * after[keys, worms + 1, others]
                        if others < hidden[OTHERS]:
                            value += (hidden[OTHERS] - others) * after[keys, worms, others + 1]
                        value /= outlook.unknown - explored
                    best = max(value, best_finish(outlook, ravens, keys, worms, others)[0])
                    if explored < left and outlook.known[CATS]:
                        best = max(best, after_cat(outlook, ravens, keys, explored))
                    after[keys, worms, others] = best
    return value


@kernel
def most_contested(rules: Record, table: Record, spots: Word, agent_state: Record) -> int:
    """The spot, of those in `spots`, whose fruit the other raven players want most."""
    begin(agent_state)
    while spots:
        spot, wanted = bits.lowest(spots), 0.0
        spots = bits.without_lowest(spots)
        for seat in range(1, rules.players):
            if seat != table.seat:
                wanted += table.wanted[seat, table.known[spot]] / (rules.nest_size - table.scores[seat])
        consider(agent_state, spot, wanted)
    return int(agent_state.move)


def prime(agent_state: Record, plan: Plan, rules: object) -> None:
    for role, side in enumerate(("farmer", "raven")):
        agent_state.weights[role] = tuple(getattr(plan, f"{side}_{name}") for name in FEATURES)


PLANNER = Family(
    name="planner",
    meaning="Remembers every tile, and weighs all the ways in which the turn may go.",
    parameters=Plan,
    choose=choose,
    agent_state=layout(**AGENT_FIELDS, **BEST_FIELDS, weights=(WEIGHTS, 2), unknown="i8", changed="i8"),
    prime=prime,
    cost=lambda parameters: 1e-4,
)
