"""Any Python object as plain values, so that two can be compared."""

from collections.abc import Mapping, Sequence
from enum import Enum
from functools import lru_cache
from types import MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

from steelyard.simulator.stream import Stream
from steelyard.simulator.tables.rows import Row, Table

_PLAIN = (int, str, bool, type(None), float, bytes)


@lru_cache(maxsize=1024)
def _slot_names(kind: type) -> list[str]:
    """The attributes that a class or its bases keep in `__slots__`."""
    members = (pair for base in kind.__mro__ if "__slots__" in vars(base) for pair in vars(base).items())
    return [name for name, member in members if isinstance(member, MemberDescriptorType)]


def all_attributes(thing: Any) -> dict[str, Any]:
    kind: type = type(thing)
    slots = {name: getattr(thing, name, None) for name in _slot_names(kind)}
    return slots | getattr(thing, "__dict__", {})


def attributes(thing: Any) -> dict[str, Any]:
    found = all_attributes(thing)
    return {name: value for name, value in found.items() if type(value) in _PLAIN or not isinstance(value, Stream)}


def contents(thing: Any, depth: int = 12) -> Any:
    """Turns any object into nested plain values, which compare equal if two objects hold the same."""
    if isinstance(thing, _PLAIN):
        return thing
    if depth and type(thing) in (list, tuple):
        return [member if type(member) in _PLAIN else contents(member, depth - 1) for member in thing]
    if depth and type(thing) is dict:
        return {
            repr(key if type(key) in _PLAIN else contents(key, depth - 1)): (
                value if type(value) in _PLAIN else contents(value, depth - 1)
            )
            for key, value in thing.items()
        }
    if isinstance(thing, np.ndarray | np.generic):
        return thing.tolist()
    if isinstance(thing, Row | Table):
        return thing.__cells__ if isinstance(thing, Row) else thing.origin.text
    if isinstance(thing, Enum | range):
        return repr(thing)
    if not depth or callable(thing) or isinstance(thing, ModuleType):
        return None
    if isinstance(thing, set | frozenset):
        return sorted(repr(contents(member, depth - 1)) for member in thing)
    if isinstance(thing, Mapping):
        return contents(dict(thing), depth)
    if isinstance(thing, Sequence):
        return contents(list(thing), depth)
    return contents(attributes(thing), depth - 1)


def named_values(module: ModuleType) -> dict[str, Any]:
    """A module's globals, and the attributes of the classes that it defines, as `Class.name`."""
    found = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    for name, kind in list(found.items()):
        if isinstance(kind, type) and kind.__module__ == module.__name__:
            found |= {f"{name}.{key}": v for key, v in vars(kind).items() if callable(v) or not key.startswith("__")}
    return found
