"""Helpers for compiled strategies: keeping the best move so far, and noticing that the run was stopped."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.intrinsics.pointers import peek
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.streams import below

BEST_FIELDS: dict[str, Any] = {"best": "f8", "move": "i8", "ties": "i8"}
"""The fields that an agent state needs for `begin` and `consider`."""
_SAME = 1e-9


@kernel
def begin(agent_state: Record) -> None:
    agent_state.best, agent_state.ties = -np.inf, 0


@kernel
def consider(agent_state: Record, move: int, value: float) -> None:
    """Makes `move` the choice in `agent_state.move` if its `value` is the best since `begin`. Ties break at random."""
    if value >= agent_state.best - _SAME:
        agent_state.ties = 1 if value > agent_state.best + _SAME else agent_state.ties + 1
        if agent_state.ties == 1 or below(agent_state, agent_state.ties) == 0:
            agent_state.best, agent_state.move = value, move


@kernel
def halted(agent_state: Record) -> bool:
    """Whether the run was stopped. A search then returns at once, and its move is not played."""
    return bool(peek(agent_state.halt))
