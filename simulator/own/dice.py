"""The chance stream of a plain Python game, and copying a game without it."""

import copy
import pickle
import threading
from collections.abc import Callable
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.stream import Stream

_copying = threading.local()


def _stand_in() -> Any:
    return _copying.stream


class Dice(Stream):
    """A game may keep it. A copy of that game then gets another stream, so no search sees the real future."""

    def __reduce__(self) -> Any:
        _copying.met = True
        return _stand_in, ()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.__reduce__()


def copier(thing: Any, stream: Stream) -> Callable[[], Any]:
    """A function that makes fresh, independent copies of a thing as it is now."""
    _copying.stream = stream
    try:
        frozen = pickle.dumps(thing)
    except (pickle.PicklingError, TypeError, AttributeError):
        return lambda: copy.deepcopy(thing)  # Slower, but it can copy a lambda.
    return lambda: pickle.loads(frozen)


def holds_dice(thing: Any) -> bool:
    _copying.met = False
    copier(thing, Dice())()
    return bool(_copying.met)


class Taped(Dice):
    """Keeps what chance gave or, without a counter, gives what a record kept."""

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
            raise InputError(
                f"entry {self.used + 1} of start.chance is {value!r}, and should be from 0 to below {limit}."
            )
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
