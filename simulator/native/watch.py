"""Noticing that Python has changed what machine code took as constant.

game.COST = 2    in a notebook, between two runs; `has_changed` then says so, and the machine starts afresh
"""

import operator
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from steelyard.simulator.native.shapes import CACHED, is_ordinary, is_steelyards
from steelyard.simulator.native.translate.sources import codes_in
from steelyard.simulator.origins import is_designers


@lru_cache(maxsize=4096)
def _names_in(code: CodeType) -> set[str]:
    return {name for inner in codes_in(code) for name in inner.co_names}


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, Mapping):
        return [*thing, *thing.values()]
    if isinstance(thing, list | set | deque):
        return list(thing)
    parts = [part for name, part in getattr(thing, "__dict__", {}).items() if not name.startswith("__")]
    if isinstance(thing, FunctionType):
        parts += map(thing.__globals__.get, _names_in(thing.__code__))
        with suppress(ValueError):  # A cell may be empty.
            parts += [thing.__code__, thing.__defaults__, *(cell.cell_contents for cell in thing.__closure__ or ())]
    return parts + [getattr(thing, name, None) for name in getattr(type(thing), "__slots__", ())]


class Watch:
    def __init__(self) -> None:
        self._seen = dict[int, tuple[Any, list[Any]]]()
        self._is_on = True

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For laying out what is used once, or what nothing else holds. Classes are watched all the same."""
        self._is_on = False
        try:
            yield
        finally:
            self._is_on = True

    def add(self, thing: Any) -> None:
        if isinstance(thing, CACHED):  # Machine code keeps its answers, and never reads the function itself.
            self._add_with_callees(thing.__wrapped__)
        if (self._is_on or isinstance(thing, type)) and id(thing) not in self._seen and _may_change(thing):
            self._seen[id(thing)] = thing, _parts(thing)
            for base in thing.__mro__ if isinstance(thing, type) else ():
                self.add(base)

    def _add_with_callees(self, function: Any) -> None:
        if self._is_on and isinstance(function, FunctionType) and id(function) not in self._seen:
            self.add(function)
            for part in _parts(function) if id(function) in self._seen else ():
                self._add_with_callees(part.__wrapped__ if isinstance(part, CACHED) else part)

    def has_changed(self) -> bool:
        pairs = ((_parts(thing), then) for thing, then in self._seen.values())
        return any(len(now) != len(then) or not all(map(operator.is_, now, then)) for now, then in pairs)


def _may_change(thing: Any) -> bool:
    if isinstance(thing, FunctionType):
        return is_designers(thing.__code__.co_filename)
    if isinstance(thing, ModuleType):
        return is_designers(getattr(thing, "__file__", None) or "<frozen ")
    kind = thing if isinstance(thing, type) else type(thing)
    is_container = isinstance(thing, list | dict | set | deque)
    return is_container or (is_ordinary(kind) and not is_steelyards(kind))
