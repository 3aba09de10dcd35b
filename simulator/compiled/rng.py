"""The `rng` that a user's compiled game or strategy is given, and its methods."""

from typing import Any, NamedTuple

from numba import types
from numba.extending import overload_method

from steelyard.simulator.compiled.intrinsics.pointers import record_at
from steelyard.simulator.compiled.streams import STREAM, below, uniform


class Rng(NamedTuple):
    """A random stream for users' compiled code, with `random`, `randrange`, `choice` and `shuffle`."""

    address: int


@overload_method(types.BaseNamedTuple, "random", strict=False)  # type: ignore[untyped-decorator]
def _random(rng: Any) -> Any:
    return lambda rng: uniform(record_at(rng.address, STREAM))


@overload_method(types.BaseNamedTuple, "randrange")  # type: ignore[untyped-decorator]
def _randrange(rng: Any, stop: Any) -> Any:
    def randrange(rng: Any, stop: Any) -> Any:
        if stop < 1:
            raise ValueError("there is nothing to choose from")
        return below(record_at(rng.address, STREAM), stop)

    return randrange


@overload_method(types.BaseNamedTuple, "choice", strict=False)  # type: ignore[untyped-decorator]
def _choice(rng: Any, items: Any) -> Any:
    return lambda rng, items: items[rng.randrange(len(items))]


@overload_method(types.BaseNamedTuple, "shuffle")  # type: ignore[untyped-decorator]
def _shuffle(rng: Any, items: Any) -> Any:
    def shuffle(rng: Any, items: Any) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = rng.randrange(last + 1)
            items[last], items[other] = items[other], items[last]

    return shuffle
