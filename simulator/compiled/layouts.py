"""The record layouts that the driver shares with games and strategies."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.memory import aligned


def layout(**fields: Any) -> np.dtype[np.void]:
    """Makes a NumPy record type. Each field is a NumPy type, or a (type, shape) pair for an array."""
    return np.dtype(list(fields.items()), align=True)


def new(dtype: np.dtype[np.void]) -> Record:
    """Makes one record of this type, all zeros, whose fields Python code reads as attributes too."""
    return aligned(1, dtype).view(np.recarray)[0]


@lru_cache(maxsize=256)
def packed(pack: Callable[[Any], Record], rules: Any) -> Record:
    """The rule options as the record that kernels read. `pack` makes it once and it is shared, so never change it."""
    return pack(rules)


STATUS = {"seat": "i4", "end": "i4", "winners": "i4", "length": "i4"}
"""The fields of every game's status. `seat` is to move; `end` is 0 while it runs, else the ending's place from 1."""

AGENT_FIELDS = {
    "counter": "u8",
    "key": "u8",
    "next_word": "u8",
    "seat": "i8",
    "seats": "i8",
    "halt": "i8",
    "noise": "f8",
}
"""The first fields of every agent state: the record that a strategy keeps, with its parameters and scratch space.

`counter` is the state of the seat's random stream, which began at `key`. `noise` is the chance of a random move.
`halt` is the address of a byte that a search polls, to learn that the run was stopped.
`next_word` is the loop's own: for a seat that plays at random, what its stream has drawn for the next move.

An agent state is reset for each game, up to a last field named `workspace`, if it has one. That holds whatever was
left in it, so it suits a large table that the strategy clears as far as it needs. It must start on a whole word.
"""
AGENT_STATE = layout(**AGENT_FIELDS)
