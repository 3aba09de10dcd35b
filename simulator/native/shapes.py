"""How the instances of each class lie in memory.

    class Wizard:
        def __init__(self):                   an OBJECT, with "life" in slot 2 and "hand" in slot 3
            self.life, self.hand = 20, []

An attribute that no method of the class sets has no slot. It goes in the object's EXTRA dict.
"""

import dis
import sys
from abc import ABC, ABCMeta
from collections import deque
from collections.abc import Iterator
from enum import Enum, EnumType, Flag
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from types import FunctionType, MemberDescriptorType, SimpleNamespace
from typing import Any, Generic, NamedTuple, Protocol

from steelyard.simulator.native.library.marks import METHODS
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.origins import is_designers, is_ours
from steelyard.simulator.tables.rows import Row

if sys.version_info >= (3, 14):  # Annotations are evaluated late there, so they may name what does not exist.
    from annotationlib import Format, get_annotations

    _annotations_of = partial(get_annotations, format=Format.FORWARDREF)
else:
    from inspect import get_annotations as _annotations_of

CACHED: Any = type(lru_cache(len))
"""The class of a function under `functools.cache`."""
_LIBRARY = f"{__package__}.library."
_NEUTRAL = object, ABC, Generic, Protocol
_ORDERS = {"__lt__", "__le__", "__gt__", "__ge__"}
_COMPARISONS = {"__eq__", "__ne__", "__hash__", *_ORDERS}
_CONTAINING = {"__len__", "__getitem__", "__iter__", "__contains__", "__bool__", "__reversed__"}
_ARITHMETIC = {f"__{side}{name}__" for name in at.OPERATORS for side in ("", "r", "i")} | {"__neg__", "__abs__"}
_COPYING = {"__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__", "__getnewargs__", "__new__"}
_COPYING.add("__getattr__")  # Python asks a blank copy for `__setstate__`, through this.


class Shape(NamedTuple):
    layout: int
    flags: int = 0
    slots: dict[str, int] = {}  # noqa: RUF012
    size: int = 0


def is_ordinary(kind: type) -> bool:
    """Whether a class is the designer's or steelyard's, and not an installed package's."""
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    is_pythons = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    return not is_pythons and (path is None or is_designers(path) or is_ours(path))


def is_steelyards(kind: type) -> bool:
    return kind.__module__.startswith("steelyard.")


def _written(kind: type) -> set[str]:
    """The names of the methods that were written for a class and its ordinary bases."""
    members = (pair for base in kind.__mro__ if is_ordinary(base) for pair in vars(base).items())
    functions = (
        (name, member.__func__ if type(member) in (staticmethod, classmethod) else member) for name, member in members
    )
    return {name for name, one in functions if type(one) is FunctionType and not _is_generated(one)}


def _is_generated(function: FunctionType) -> bool:
    is_pythons = function.__globals__.get("__name__", "").partition("_")[0] in (
        "dataclasses",
        "collections",
        "enum",
        "namedtuple",
    )
    return is_pythons or function.__code__.co_filename == "<string>"


def shape_of(kind: Any) -> Shape:
    return _shape_of(kind)


@lru_cache(maxsize=4096)
def _shape_of(kind: type) -> Shape:
    if kind in at.KINDS:
        like = at.HEADS.get(kind, 0)
        return Shape(like & 0xFF, like & ~0xFFFFFF)
    if issubclass(kind, Row):  # Like an enum's members, rows are constants that equal only themselves.
        return _with_slots(
            at.ENUM,
            at.SHARED | at.LAZY | at.ALWAYS_TRUE | at.OWN_ORDER,
            ["", "__place__", "__cells__", *kind.__columns__],
        )
    written = _written(kind)
    if issubclass(kind, Enum):
        is_mixed = issubclass(kind, int | str | float)
        is_odd = written & (_COMPARISONS | _CONTAINING | _ARITHMETIC if is_mixed else {"__eq__", "__ne__", "__hash__"})
        if issubclass(kind, tuple) or (is_mixed and is_odd):
            return Shape(at.HOST, at.SHARED)
        layout = at.OBJECT if is_odd or (is_mixed and issubclass(kind, Flag)) else at.MIXED if is_mixed else at.ENUM
        names = ["", " ", "name", "value", *(name for member in kind.__members__.values() for name in vars(member))]
        return _with_slots(
            layout,
            at.SHARED
            | at.LAZY
            | at.ALWAYS_TRUE * (not is_mixed and not issubclass(kind, Flag) and not written & _CONTAINING),
            names,
        )
    if issubclass(kind, tuple) and getattr(kind, "_fields", None):
        is_odd = written & (_COMPARISONS - _ORDERS | _CONTAINING | _COPYING | {"__init__"})
        return Shape(at.HOST, at.SHARED) if is_odd else Shape(at.TUPLE, at.OWN_ORDER * bool(written & _ORDERS))
    if issubclass(kind, list) and not written & (
        {*dir(list), *_COPYING, *_CONTAINING} - {"__init__", "__str__", "__repr__"}
    ):
        return (
            Shape(at.LIST)
            if all(base in (list, *_NEUTRAL) or is_ordinary(base) for base in kind.__mro__)
            else Shape(at.HOST, at.SHARED)
        )
    is_plain = all(base in _NEUTRAL or is_ordinary(base) for base in kind.__mro__) and kind is not object
    is_plain = is_plain and type(kind) in (type, ABCMeta, type(Protocol), EnumType)
    if kind not in (deque, SimpleNamespace) and (not is_plain or written & {"__getattribute__", "__del__"}):
        return Shape(at.HOST, at.SHARED)
    is_uncopied = written & _COPYING or (kind.__module__.startswith(_LIBRARY) and kind.__name__ != "Partial")
    names = [
        name for base in reversed(METHODS.get(kind, kind).__mro__) if base not in _NEUTRAL for name in _attributes(base)
    ]
    is_true = not any(name in vars(base) for base in kind.__mro__ for name in ("__bool__", "__len__"))
    is_itself = all(getattr(kind, name) is getattr(object, name) for name in ("__eq__", "__ne__", "__hash__"))
    flags = at.UNCOPIED * bool(is_uncopied) | at.ALWAYS_TRUE * is_true | at.BY_IDENTITY * is_itself
    return _with_slots(at.OBJECT, flags, names)


def _with_slots(layout: int, flags: int, names: list[str]) -> Shape:
    slots = {name: place for place, name in enumerate(dict.fromkeys(names), at.SLOTS)}
    return Shape(layout, flags, slots, at.SLOTS + len(slots))


def _attributes(kind: type) -> Iterator[str]:
    yield from _annotations_of(kind)
    for name, member in vars(kind).items():
        if isinstance(member, MemberDescriptorType | cached_property):
            yield name
        function: Any = member.fset if isinstance(member, property) else member
        if isinstance(function, FunctionType) and function.__code__.co_argcount:
            for load, store in pairwise(dis.get_instructions(function)):
                loaded = load.argval[-1] if isinstance(load.argval, tuple) and load.argval else load.argval
                if store.opname == "STORE_ATTR" and loaded == function.__code__.co_varnames[0]:
                    yield store.argval
