"""What compiled strategies share."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.pointers import peek
from steelyard.simulator.compiled.streams import below

BEST_FIELDS: dict[str, Any] = {"best": "f8", "move": "i8", "ties": "i8"}
"""What a mind needs for `begin` and `consider`."""
_SAME = 1e-9


@kernel
def begin(mind: Record) -> None:
    mind.best, mind.ties = -np.inf, 0


@kernel
def consider(mind: Record, move: int, value: float) -> None:
    """Keeps the best move so far in `mind.move`, and each of several equal ones with the same chance."""
    if value >= mind.best - _SAME:
        mind.ties = 1 if value > mind.best + _SAME else mind.ties + 1
        if mind.ties == 1 or below(mind, mind.ties) == 0:
            mind.best, mind.move = value, move


@kernel
def halted(mind: Record) -> bool:
    """Whether the run was stopped. A search then returns at once, and its move is not played."""
    return bool(peek(mind.halt))
