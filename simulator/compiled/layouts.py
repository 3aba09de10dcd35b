"""The record layouts that the driver shares with games and strategies."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.memory import aligned


def layout(**fields: Any) -> np.dtype[np.void]:
    """A record type. Each field is a NumPy type, or a (type, shape) pair for an array."""
    return np.dtype(list(fields.items()), align=True)


def new(dtype: np.dtype[np.void]) -> Record:
    """A record of zeros, whose fields Python code reads as attributes too."""
    return aligned(1, dtype).view(np.recarray)[0]


@lru_cache(maxsize=256)
def packed(pack: Callable[[Any], Record], rules: Any) -> Record:
    """The record of these rules, made once. It must not be changed."""
    return pack(rules)


STATUS = {"seat": "i4", "end": "i4", "winners": "i4", "length": "i4"}
"""Fields of every game's status. `end` is 0 while it runs, else the ending's place counted from 1."""

AGENT_FIELDS = {"counter": "u8", "key": "u8", "seat": "i8", "seats": "i8", "halt": "i8", "noise": "f8"}
"""A mind is a strategy's own record: these fields, then its parameters and scratch space.

It is the seat's random stream, which began at `key`. A search polls the byte at the address `halt`.
"""
AGENT_STATE = layout(**AGENT_FIELDS)
