"""Sets of squares in vector registers, for code that looks at the whole board at once.

Python code that combines `Squares` runs only while a kernel is compiled, and each operation writes an LLVM
instruction. So it reads like algebra on sets, costs Numba no time, and becomes code without a branch.
A set is 16 ranks of 16 bits, as in the first words of a bitboard. One that is kept in memory is called a *plane*.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from types import SimpleNamespace
from typing import Any, Self

from llvmlite import ir
from numba import types

from steelyard.simulator.compiled.jit import intrinsic

RANKS = 16
Direction = tuple[int, int]
"""A step, in files and ranks."""
DIRECTIONS: tuple[Direction, ...] = (1, 0), (-1, 0), (0, 1), (0, -1)
_VECTOR = ir.VectorType(ir.IntType(16), RANKS)
_OPERATIONS = "and_", "or_", "xor", "shl", "lshr", "shuffle_vector"
_filled = cache(_VECTOR)


@cache
def _origins(ranks: int) -> Any:
    """The rank from which each comes in a shift, where `RANKS` stands for an empty one."""
    origins = [rank - ranks if 0 <= rank - ranks < RANKS else RANKS for rank in range(RANKS)]
    return ir.VectorType(ir.IntType(32), RANKS)(origins)


def back(direction: Direction) -> Direction:
    return -direction[0], -direction[1]


@dataclass(frozen=True)
class Squares:
    builder: Any
    value: Any

    def __and__(self, other: Self) -> "Squares":
        return Squares(self.builder, self.builder.and_(self.value, other.value))

    def __or__(self, other: Self) -> "Squares":
        return Squares(self.builder, self.builder.or_(self.value, other.value))

    def __sub__(self, other: Self) -> "Squares":
        return Squares(self.builder, self.builder.and_(self.value, self.builder.xor(other.value, _filled(-1))))

    def moved(self, files: int, ranks: int) -> "Squares":
        """These squares, each shifted. Some may then be off the board."""
        builder, value = self.builder, self.value
        if files:
            value = (builder.shl if files > 0 else builder.lshr)(value, _filled(abs(files)))
        if ranks:
            value = builder.shuffle_vector(value, _filled(0), _origins(ranks))
        return Squares(builder, value)

    def images(self, files: int, ranks: int) -> list["Squares"]:
        """These squares shifted by a step, and by each of its turns and reflections: (1, 2) gives a knight's moves."""
        steps = {(a * x, b * y) for x, y in ((files, ranks), (ranks, files)) for a in (1, -1) for b in (1, -1)}
        return [self.moved(*step) for step in sorted(steps)]

    def near(self, files: int = 1, ranks: int = 0) -> "Squares":
        """The squares one such step from any of these. Without arguments, their neighbours."""
        return union(self.images(files, ranks))

    def rays(self, through: "Squares") -> dict[Direction, "Squares"]:
        """By direction, the squares in a straight line from these, up to and including the first not in `through`."""
        rays = {}
        for files, ranks in DIRECTIONS:
            filled, clear = self, through
            for stride in (1, 2, 4, 8):  # Kogge and Stone's fill: each round doubles the distance covered.
                filled |= clear & filled.moved(stride * files, stride * ranks)
                clear &= clear.moved(stride * files, stride * ranks)
            rays[files, ranks] = filled.moved(files, ranks)
        return rays

    def reach(self, through: "Squares") -> "Squares":
        """The squares of `through` to which a piece on one of these could slide."""
        return union(self.rays(through).values()) & through


def union(sets: Iterable[Squares]) -> Squares:
    return reduce(or_, sets)


def twice(sets: Iterable[Squares]) -> Squares:
    """The squares that lie in two or more of the sets."""
    once, *others = sets
    again = once - once
    for other in others:
        once, again = once | other, again | once & other
    return again


Reader = Callable[[int], Squares]
"""Gives the set with which a row of an array begins."""


def plane_writer(list_sets: Callable[[Reader, Reader], Sequence[Squares]]) -> Any:
    """Makes a kernel of (pieces, terrain, planes) that fills `planes` with the sets listed from the other two."""

    def write(_: Any, pieces: Any, terrain: Any, planes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
            def row(argument: int, number: int) -> Any:
                kind = signature.args[argument]
                start = context.make_array(kind)(context, builder, args[argument]).data
                place = builder.gep(start, [ir.IntType(64)(number * kind.shape[1])])
                return builder.bitcast(place, _VECTOR.as_pointer())

            # Most instructions are asked for several times. Writing each only once shortens a first run.
            once = SimpleNamespace(**{name: cache(getattr(builder, name)) for name in _OPERATIONS})

            def reader(argument: int) -> Reader:
                return lambda number: Squares(once, builder.load(row(argument, number), align=2))

            sets = list_sets(reader(0), reader(1))
            if len(sets) != planes.shape[0]:
                raise ValueError(f"{list_sets.__name__} lists {len(sets)} planes, not {planes.shape[0]}")
            for number, squares in enumerate(sets):
                builder.store(squares.value, row(2, number), align=2)

        return types.void(pieces, terrain, planes), emit

    return intrinsic(write)
