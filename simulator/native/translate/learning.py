"""Compiling each operation for the values that it has met.

    seeds -= 1    has met only small whole numbers, so it becomes a test, a subtraction, and a way out

Every function is first compiled plainly, and notes in its profile which of `runtime/quick.py`'s ways fit at each place.
Once hot, it is optimised with only those. If none of them fits later, the game is given up and begins again from its
seed, with code that has learned one more way. So a profile decides only how fast the code is, and never what it does.
"""

from dataclasses import dataclass
from typing import Any

from steelyard.simulator.native.runtime.memory import WAYS
from steelyard.simulator.native.translate.builder import LIKELY, Builder
from steelyard.simulator.native.translate.words import symbol


@dataclass(eq=False)
class Profile:
    address: int
    """Of its words: the heat, and then for each place a bit for each way that has fitted, or the general one."""
    size: int
    name: str
    ways: list[int] | None = None
    """Those words as they were when last kept. Code is compiled from these, so that the cache has it next time."""
    is_hot: bool = False


def emit(
    out: Builder, routine: Any, words: tuple[object, ...], profile: str, place: int, fitted: int, miss: str
) -> str:
    """Emits a routine in the ways that have `fitted`. `miss` is the label that gives the game up."""
    name, ways = symbol(routine), WAYS[routine]
    if not fitted:
        return out.call(f"learn.{name}", profile, place, *words)
    result, done = out.box(), out.label()
    for way in (way for bit, way in enumerate(ways) if fitted >> bit & 1):
        out.store(result, word := out.call(symbol(way), *words))
        is_last = fitted >> ways.index(way) == 1
        out.branch(out.compare("ne", word, 0), done, other := out.label(), LIKELY if is_last else "")
        out.place(other)
    if fitted >> len(ways):
        out.store(result, out.call(f"general.{name}", *words))
    else:
        out.call(f"miss.{name}", profile, place, *words)
        out.jump(miss)
    out.place(done)
    return out.load(result)
