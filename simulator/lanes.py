"""Arrays that a learned player works on. Machine code has a stand-in for each method, with the same whole numbers.

A *feature* is one number: a 32-bit code that says what is seen, and an amount from -127 to 127.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array

LANES = 64
"""The numbers in a row of weights, which a processor adds side by side."""
KEYS, SCATTER = 1 << 16, 0x9E3779B1
ONE, WEIGHT_BITS = 16, 10
"""The amount of a feature that is simply there, and the binary places of a weight."""
HIDDEN_BITS, MOST_HIDDEN, MOST_WEIGHT = 8, 2047, 16383
"""The binary places of a hidden lane, and the limits within which a dot product fits in 32 bits."""
SUM_SHIFT = 4 + WEIGHT_BITS - HIDDEN_BITS
MIXER, TEXT_MIXER, SEAT_STEP = 0x1F3779B9, 0x9E3779B97F4A7C15, 1000
"""The multipliers that make codes: of a part, of a text, and of the seat that looks."""
FARTHEST, LARGEST, MOST_ITEMS = 40, 1 << 30, 400
"""Limits on what is read: the steps from a usual value that are told apart, a number, and the items of a list."""


def feature(code: int, amount: int = ONE) -> int:
    return code << 8 | amount + 128


def key_of(feature: Any) -> Any:
    """The entry of `Layer.index` for a feature, or for each of an array."""
    return (feature >> 8) * SCATTER >> 16 & KEYS - 1


class Layer:
    """A row of weights for each feature that training has met. Row 0 is all zeros, and stands for any other."""

    def __init__(self, index: Array, rows: Array) -> None:
        self.index, self.rows = np.ascontiguousarray(index, np.uint16), np.ascontiguousarray(rows, np.int16)
        self.index_at, self.rows_at = self.index.ctypes.data, self.rows.ctypes.data

    def __reduce__(self) -> tuple[Any, ...]:
        return Layer, (self.index, self.rows)

    def hidden(self, features: Sequence[int]) -> Any:
        """The sum of the features' rows, each times its amount, with no lane below 0."""
        packed = np.array(features, np.int64)
        sums = ((packed & 255) - 128).astype(np.int32) @ self.rows[self.index[key_of(packed)]].astype(np.int32)
        return np.minimum(np.maximum(sums >> SUM_SHIFT, 0), MOST_HIDDEN)

    def match(self, hidden: Any, features: Sequence[int]) -> int:
        """The dot product of `hidden` with each feature's row, added up, with `WEIGHT_BITS` binary places."""
        return sum(int(hidden @ self.rows[self.index[key_of(one)]]) for one in features) >> HIDDEN_BITS


class Tape:
    """Whole numbers that a player writes while it plays, for training to read."""

    def __init__(self, size: int) -> None:
        self.words = np.zeros(size, np.int64)
        self.address = self.words.ctypes.data

    def read(self, place: int) -> int:
        return int(self.words[place])

    def write(self, place: int, numbers: Sequence[int]) -> None:
        self.words[place : place + len(numbers)] = numbers
