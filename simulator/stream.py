"""The keyed random streams, for code that runs in Python."""

import random
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array

_MASK = 2**64 - 1
_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
GLOBAL_CHANCE = "The game draws on the global `random` or `numpy.random`. Draw only on its `rng`."


def global_streams() -> tuple[Any, ...]:
    """The state of the modules `random` and `numpy.random`, which changes when anything draws on them."""
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), state[2]


def _scramble(word: Any) -> Any:
    word = (word ^ word >> 30) * _FIRST & _MASK
    word = (word ^ word >> 27) * _SECOND & _MASK
    return word ^ word >> 31


class Stream(random.Random):
    """A `random.Random` that draws what `compiled.streams` would, and costs nothing to seed."""

    def __init__(self, counter: int = 0) -> None:
        self.counter, self.gauss_next = counter, None

    def _draw(self) -> int:
        self.counter = self.counter + _STEP & _MASK
        return int(_scramble(self.counter))

    def _undraw(self, draws: int) -> None:
        self.counter = self.counter - draws * _STEP & _MASK

    def random(self) -> float:
        return (self._draw() >> 11) * 2.0**-53

    def getrandbits(self, k: int, /) -> int:
        return sum(self._draw() << shift for shift in range(0, k, 64)) & (1 << k) - 1

    def _randbelow(self, n: int) -> int:
        """A whole number below n, for `choice`, `randrange`, `sample` and `shuffle`: the hot path of plain games."""
        if n >= 1 << 20:
            return Stream.getrandbits(self, n.bit_length() + 32) % n
        word = self.counter = self.counter + _STEP & _MASK
        word = (word ^ word >> 30) * _FIRST & _MASK
        word = (word ^ word >> 27) * _SECOND & _MASK
        return (word >> 32 ^ word >> 63) * n >> 32


def keys_of(seed: int, indices: Array, owner: int) -> Array:
    """The starting counter of a random stream for each of these games: the deal's if `owner` is -1, else a seat's."""
    keys = np.zeros(len(indices), np.uint64)
    for value in (seed, indices, owner + 1):
        keys = _scramble(keys + (np.full(len(keys), value, np.uint64) + np.uint64(1)) * np.uint64(_STEP))
    return keys


class Streams:
    """A random stream for each game of a batch, all drawn from at once."""

    def __init__(self, counters: Array) -> None:
        self.counters = counters

    def random(self, columns: int | None = None) -> Array:
        """A number from 0 to 1 for each game, or a row of them. A game's numbers do not depend on the others."""
        self.counters += np.uint64(_STEP)
        words = _scramble(self.counters)
        if columns is not None:
            words = _scramble(words[:, None] + np.arange(1, columns + 1, dtype=np.uint64) * np.uint64(_STEP))
        numbers: Array = (words >> 11) * 2.0**-53
        return numbers
