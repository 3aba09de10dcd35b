"""The kinds of `rng` that a plain Python game is given, and copying a game so that it gets another `rng`."""

import copy
import io
import pickle
import random
import threading
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.errors import InputError
from steelyard.simulator.stream import Stream, Streams, keys_of

_copying = threading.local()


def _stand_in() -> Any:
    return _copying.stream


class SharedRng(Stream):
    """A random stream that is never copied: when a game that holds it is copied, the copy gets a stream in its place.

    `copier` puts in a seat's stream, so no search sees the real future. If the game copies itself, both share this one.
    """

    def randint(self, a: int, b: int) -> int:
        """A whole number from a to b: the same that `random.Random.randint` would draw, but faster."""
        return a + self._randbelow(b - a + 1) if type(a) is type(b) is int and a <= b else super().randint(a, b)

    def __reduce__(self) -> Any:
        if not getattr(_copying, "is_ours", False):
            _copying.stream = self._for_the_games_own_copy()
        return _stand_in, ()

    def _for_the_games_own_copy(self) -> Stream:
        return self


class ChanceRng(SharedRng):
    """The random stream of a real game. If the game copies itself, the copy draws the same, as with `random.Random`."""

    def _for_the_games_own_copy(self) -> Stream:
        return ChanceRng(self.counter)


def draw_ahead(keys: Array, draws: int) -> Iterator[tuple[list[int], int]]:
    """Draws random numbers in bulk. For each stream's key: each draw's top 32 bits, last first, and the next counter.

    NumPy makes them much faster than a `Stream` does.
    """
    streams, words = Streams(keys.copy()), np.empty((len(keys), draws), np.int64)
    for column in reversed(range(draws)):
        words[:, column] = streams.random() * 2.0**32
    return zip(words.tolist(), streams.counters.tolist(), strict=True)


class PrefetchedRng(ChanceRng):
    """A `ChanceRng` that gives the same numbers faster, by taking them from `ahead`, which `draw_ahead` made."""

    ahead: list[int]

    def rewind(self) -> None:
        """Drops the unused draws in `ahead`, and puts the counter back to just after the last that was used."""
        self._undraw(len(self.ahead))
        self.ahead = []

    def _for_the_games_own_copy(self) -> Stream:
        self.rewind()
        return super()._for_the_games_own_copy()

    def _draw(self) -> int:
        if self.ahead:
            self.rewind()
        return super()._draw()

    def _randbelow(self, n: int) -> int:
        return self.ahead.pop() * n >> 32 if self.ahead and n < 1 << 20 else super()._randbelow(n)


def _as_ours(copying: Callable[[Any], Any], thing: Any) -> Any:
    _copying.is_ours = True
    try:
        return copying(thing)
    finally:
        _copying.is_ours = False


def copier(thing: Any, stream: Stream) -> Callable[[], Any]:
    """A function that makes fresh, independent copies of a thing as it is now."""
    try:
        thaw, frozen = pickle.loads, _as_ours(pickle.dumps, thing)
    except (pickle.PicklingError, TypeError, AttributeError):
        thaw, frozen = partial(_as_ours, copy.deepcopy), thing  # Slower, but it can copy a lambda.

    def fresh() -> Any:
        _copying.stream = stream
        return thaw(frozen)

    return fresh


def copy_of(thing: Any, stream: Stream) -> Any:
    return copier(thing, stream)()


def key_of(seed: int, index: int, owner: int) -> int:
    return int(keys_of(seed, np.array([index]), owner)[0])


def generators_in(thing: Any) -> list[Any]:
    """Every `random.Random` and NumPy generator that an object holds, however deep."""
    found = []

    class Walk(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if isinstance(part, random.Random | np.random.Generator | np.random.RandomState):
                found.append(part)
                return 0
            return 0 if isinstance(part, FunctionType | type) else None

    Walk(io.BytesIO()).dump(thing)
    return found


class RecordedRng(ChanceRng):
    """A `ChanceRng` that writes each draw on `tape`. If `counter` is None, it replays the draws of a given tape."""

    def __init__(self, counter: int | None, tape: list[Any] | None = None) -> None:
        super().__init__(counter or 0)
        self.tape, self.live, self.used, self.shuffled = tape or [], counter is not None, 0, False

    def _next(self, draw: Callable[[], Any], kind: Any, limit: int) -> Any:
        if self.live:
            self.tape.append(draw())
        elif self.used == len(self.tape):
            raise InputError("the game needs more of chance than start.chance holds.")
        value = self.tape[self.used]
        if type(value) is not kind or not 0 <= value < limit:
            entry = f"entry {self.used + 1} of start.chance"
            raise InputError(f"{entry} is {value!r}, and should be from 0 to below {limit}.")
        self.used += 1
        return value

    def random(self) -> Any:
        return self._next(super().random, float, 1)

    def getrandbits(self, k: int, /) -> Any:
        return self._next(lambda: Stream.getrandbits(self, k), int, 1 << k)

    def _randbelow(self, n: int) -> Any:
        return self._next(lambda: Stream._randbelow(self, n), int, n)

    def shuffle(self, x: Any) -> None:
        self.shuffled = True
        super().shuffle(x)
