"""A player who thinks of the moves that people think of, judges each at a glance, and errs as often as they do."""

import math
from typing import Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import below, uniform
from steelyard.simulator.games.corvus.board import squares_of
from steelyard.simulator.games.corvus.options import Rules
from steelyard.simulator.games.corvus.state import BOARD
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.games.corvus.appraisal import APPRAISAL_FIELDS, CERTAIN, appraise, chance_of, is_threatened
from steelyard.strategies.games.corvus.fitted import Weights, equip, shipped
from steelyard.strategies.games.corvus.habits import HABIT_FIELDS, list_by_habit
from steelyard.strategies.games.corvus.heuristic import LIST_FIELDS
from steelyard.strategies.games.corvus.proof import try_move, winning_move
from steelyard.strategies.games.corvus.search import bring_forward
from steelyard.strategies.games.corvus.survey import repeats

_DRAWN = -3.0
"""The hope for which it would as soon have a draw."""
_LAST_RESORT, _WHIMS = 1e6, 256
WHIM_FIELDS: dict[str, Any] = {"whims": ("f4", _WHIMS)}
GUMBEL = np.array([round(-math.log(-math.log((n + 0.5) / _WHIMS)), 3) for n in range(_WHIMS)])
"""Quantiles of Gumbel's distribution. Add one at random to each move's log odds, and the highest is a fair draw."""


class Temperament(Parameters):
    candidates: int = Field(8, ge=1, le=500)
    """Moves that it judges, in the order in which people think of them. It goes on if all lose or repeat."""
    whim: float = Field(1, ge=0, le=100)
    """How much chance sways its choice, as a multiple of the fitted amount."""
    judgement: float = Field(1, ge=0, le=100)
    """How much its hope after a move counts, as a multiple of the fitted weight."""
    lapses: float = Field(1, ge=0, le=1000)
    """How often it misses a win in one, or allows one, as a multiple of how often people do."""
    greed: float = Field(0, ge=-1000, le=1000)
    """What a capture adds to the log odds of a move."""


IMITATOR_STATE = layout(
    **AGENT_FIELDS | HABIT_FIELDS | APPRAISAL_FIELDS | LIST_FIELDS | WHIM_FIELDS,
    candidates="i8",
    greed="f8",
    **dict.fromkeys(("temperature", "trust", "missed_wins"), ("f8", 2)),  # by side
    blunders=("f8", (2, 2)),  # by side, and by whether it is under threat
    after=BOARD,
)


def prime(agent_state: Record, temperament: Temperament, rules: Rules, weights: Weights | None = None) -> None:
    equip(agent_state, rules, weights or shipped())
    agent_state["whims"] = GUMBEL
    agent_state["temperature"] *= temperament.whim
    agent_state["trust"] *= temperament.judgement
    agent_state["missed_wins"] *= temperament.lapses
    agent_state["blunders"] *= temperament.lapses


@kernel
def list_by_whim(rules: Record, board: Record, agent_state: Record, listed: Record, temperature: float) -> None:
    """`list_by_habit`, with chance added to each move's log odds."""
    list_by_habit(rules, board, agent_state, listed)
    for n in range(board.moves):
        listed.values[n] += temperature * agent_state.whims[below(agent_state, _WHIMS)]


@kernel
def hope_after(rules: Record, board: Record, past: Record, agent_state: Record, move: int) -> float:
    """The mover's hope after a move. That position is left in `agent_state.after`."""
    after = agent_state.after
    try_move(rules, board, past, after, move)
    if after.end:
        return CERTAIN if after.winners >> board.seat & 1 else -CERTAIN if after.winners else _DRAWN
    return appraise(rules, after, agent_state, board.seat & 1)


@kernel
def is_careless(rules: Record, board: Record, agent_state: Record) -> bool:
    """Draws whether this move will let the other side win in one, if any move does."""
    chance, rates = uniform(agent_state), agent_state.blunders[board.seat & 1]
    return bool(chance < max(rates[0], rates[1]) and chance < rates[int(is_threatened(rules, board, agent_state))])


def choose(rules: Record, board: Record, past: Record, agent_state: Record) -> int:
    side, win = board.seat & 1, winning_move(rules, board, past)
    if win and uniform(agent_state) >= agent_state.missed_wins[side]:
        return win
    careless = is_careless(rules, board, agent_state)
    list_by_whim(rules, board, agent_state, agent_state, agent_state.temperature[side])
    choice, best, sound = 0, -np.inf, 0
    for n in range(board.moves):
        has_enough = sound and n >= agent_state.candidates
        if has_enough and not careless:
            break
        move = bring_forward(agent_state, n, board.moves)
        hope = hope_after(rules, board, past, agent_state, move)
        if careless and hope == -CERTAIN:
            return move
        source, target = squares_of(move)
        # It weighs the chance and not its log odds, so that it takes less care in a lost cause.
        value = agent_state.values[n] + agent_state.trust[side] * chance_of(hope)
        value += agent_state.greed * (agent_state.after.last_capture > board.length)
        if abs(hope) == CERTAIN:  # It loses, or it is a win that was missed.
            value -= 2 * _LAST_RESORT
        elif repeats(board, past, source, target):  # People do not go round in circles, unless they must.
            value -= _LAST_RESORT
        else:
            sound += 1
        if value > best and not has_enough:
            choice, best = move, value
    return choice


_AT_THE_EDGE = (
    "Casual players are fitted to people's games in which the king escapes at a corner. Tablut has escape=edge, as "
    "these rules do, and there they give the defenders a far higher share than people do."
)
IMITATOR = Family(
    name="imitator",
    meaning="Chooses among the moves that people play, by the look of the position after each, with their lapses.",
    parameters=Temperament,
    choose=choose,
    agent_state=IMITATOR_STATE,
    prime=prime,
    cost=lambda temperament: 3e-4 + 5e-5 * temperament.candidates,
    cautions=lambda rules: [_AT_THE_EDGE] * (rules.escape == "edge"),
)
