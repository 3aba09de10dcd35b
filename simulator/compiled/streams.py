"""Keyed random streams (SplitMix64). A stream is any record with a field `counter`."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record, Word, index, kernel, signed

STREAM = np.dtype([("counter", "u8")], align=True)
CHANCE = -1
"""The `owner`, in `key_of`, of the stream that deals a game. Every other stream's owner is a seat's number."""

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


@kernel
def scramble(word: Word) -> Word:
    word = (word ^ (word >> np.uint64(30))) * _FIRST
    word = (word ^ (word >> np.uint64(27))) * _SECOND
    return word ^ (word >> np.uint64(31))


@kernel
def mix(key: Word, value: Any) -> Word:
    """A new key from a key and a number, as unrelated to both as a fresh draw."""
    return scramble(key + (np.uint64(value) + np.uint64(1)) * _STEP)


@kernel
def key_of(seed: int, index: int, owner: int) -> Word:
    return mix(mix(mix(np.uint64(0), seed), index), owner + 1)


@kernel
def draw(stream: Record) -> Word:
    stream.counter += _STEP
    return scramble(stream.counter)


@kernel
def scaled(word: Word, n: int) -> int:
    """Scales a random word to a whole number from 0 to n - 1. Its bias, n / 2**32, is far below any sampling error."""
    return signed((word >> np.uint64(32)) * np.uint64(n) >> np.uint64(32))


@kernel
def below(stream: Record, n: int) -> int:
    return scaled(draw(stream), n)


@kernel
def uniform(stream: Record) -> float:
    return float(np.int64(draw(stream) >> np.uint64(11))) * 2.0**-53


@kernel
def shuffle(stream: Record, items: Any, count: int) -> None:
    """Shuffles the first `count` items, of at most 65,536."""
    for last in range(count - 1, 0, -1):
        at, other = index(last), index(below(stream, last + 1))
        items[at], items[other] = items[other], items[at]
