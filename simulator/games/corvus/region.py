"""Set operations and flood fill on regions. A region is a set of squares, as the first three words of a bitboard."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Word, kernel

Region = tuple[Word, Word, Word]
_FILE, _RANK, _WORD = np.uint64(1), np.uint64(16), np.uint64(48)


@kernel
def region(words: Any) -> Region:
    return words[0], words[1], words[2]


@kernel
def either(a: Region, b: Region) -> Region:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2]


@kernel
def both(a: Region, b: Region) -> Region:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2]


@kernel
def without(a: Region, b: Region) -> Region:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2]


@kernel
def anywhere(a: Region) -> bool:
    return bool(a[0] | a[1] | a[2])


@kernel
def east(a: Region) -> Region:
    return a[0] << _FILE, a[1] << _FILE, a[2] << _FILE


@kernel
def west(a: Region) -> Region:
    return a[0] >> _FILE, a[1] >> _FILE, a[2] >> _FILE


@kernel
def north(a: Region) -> Region:
    return a[0] << _RANK, a[1] << _RANK | a[0] >> _WORD, a[2] << _RANK | a[1] >> _WORD


@kernel
def south(a: Region) -> Region:
    return a[0] >> _RANK | a[1] << _WORD, a[1] >> _RANK | a[2] << _WORD, a[2] >> _RANK


@kernel
def around(a: Region) -> Region:
    """The neighbours of these squares, some of them off the board."""
    return either(either(east(a), west(a)), either(north(a), south(a)))


@kernel
def between(a: Region, b: Region) -> Region:
    """The squares with one of `a` on one side and one of `b` on the opposite side."""
    across = either(both(east(a), west(b)), both(west(a), east(b)))
    return either(across, either(both(north(a), south(b)), both(south(a), north(b))))


@kernel
def flood(start: Region, through: Region, goal: Region) -> Region:
    """Flood fill: `start` and the squares joined to it by steps over `through`. It stops early on reaching `goal`."""
    while not anywhere(both(start, goal)):
        fresh = without(both(around(start), through), start)
        if not anywhere(fresh):
            break
        start = either(start, fresh)
    return start
