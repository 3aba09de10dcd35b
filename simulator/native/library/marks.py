"""How a function says what machine code is to do with it.

@stands_for(math.prod)
def prod(items, start=1): ...    machine code calls this wherever the game calls math.prod
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

NOTHING: Any = object()
"""The runtime's ABSENT: a default that no argument can equal, and the answer when there is no such key or item.

It must never be put in a list or yielded, since it would end a loop.
"""
NUMBERS_IN_PYTHON = Fraction, Decimal, complex
"""Python does all sums with these, once for each pair of values."""
GIVES = "_steelyard_gives"
STAND_INS: dict[Any, Any] = {}
METHODS: dict[type, type] = {}


def stands_for(*originals: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        STAND_INS.update(dict.fromkeys(originals, function))
        return function

    return register


def methods_of(*originals: type) -> Callable[[type], type]:
    """Marks a class whose members come before those of a built-in one."""

    def register(kind: type) -> type:
        METHODS.update(dict.fromkeys(originals, kind))
        return kind

    return register


def in_python(function: F) -> F:
    """Marks a pure function that Python runs, once for each set of arguments. Each caller gets a copy of the result."""
    vars(function)[GIVES] = "copies"
    return function


def looked_up(function: F) -> F:
    """The same, but all callers share the result, which is a constant."""
    vars(function)[GIVES] = "constants"
    return function


class Refusal(Exception):
    """Python will not do what machine code asked of it. The message says why, as `Bail.why` does."""


class Runaway(Refusal):
    """Nor should Python play this game."""
