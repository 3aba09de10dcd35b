"""What a name means for the instances of a class, and how machine code calls each thing that can be called.

member_of(Wizard, "draw")    is BOUND to the function Wizard.draw
way_to_call(math.hypot)      is PURE: Python runs it, once for each set of arguments
"""

import functools
import inspect
import operator
from enum import Enum
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    WrapperDescriptorType,
)
from typing import Any, NamedTuple

from steelyard.simulator.native.generated import dataclass_method, dataclass_owner, list_maker, tuple_maker
from steelyard.simulator.native.library import builtins, iterators, mappings, modules, playing, sequences, sets
from steelyard.simulator.native.library.marks import (
    GIVES,
    METHODS,
    NOTHING,
    NUMBERS_IN_PYTHON,
    STAND_INS,
    Refusal,
    looked_up,
)
from steelyard.simulator.native.library.protocols import describe
from steelyard.simulator.native.runtime import heap, objects
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import CACHED, shape_of
from steelyard.simulator.origins import is_designers, is_ours

LIBRARY = builtins, iterators, mappings, modules, playing, sequences, sets
"""Importing these registers their stand-ins."""
_TRANSLATED = "random", "collections", "functools"
"""The standard modules whose Python is translated too."""
_PURE = ord, chr, bin, hex, oct, format, ascii, issubclass, *NUMBERS_IN_PYTHON
_IMMUTABLE = int, float, str, bytes
_DESCRIPTORS = MethodDescriptorType, WrapperDescriptorType
_GETTERS = {operator.itemgetter: modules.itemgetter, operator.attrgetter: modules.attrgetter}
_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


class Member(NamedTuple):
    how: int
    what: Any = None
    setter: Any = None
    """A property's setter, or why the attribute cannot be set, or None if it is simply stored."""
    slot: int = 0


def member_of(kind: type, name: str, after: type | None = None) -> Member:
    """Looks along the class's bases, from just past `after` if that is given, as `super` does."""
    shape, bases = shape_of(kind), kind.__mro__
    bases = bases[bases.index(after) + 1 :] if after in bases else bases
    owner, found = next(((base, one) for base in bases if (one := _held(base, name)) is not NOTHING), (None, NOTHING))
    if shape.layout == at.HOST:
        return Member(at.REFUSED, f"it uses an object of the class {describe(kind)}")
    if name in builtins.SYNONYMS and (name == "__class__" or (shape.layout == at.OBJECT and kind.__dictoffset__)):
        found = builtins.SYNONYMS[name]
    if isinstance(found, property):
        getter = way_to_call(found.fget)
        if not isinstance(getter, FunctionType) or (
            any("__getattr__" in vars(base) for base in bases) and kind.__module__ != builtins.__name__
        ):
            return Member(at.REFUSED, f"it uses the property {name}", "it sets that property")
        return Member(
            at.PROPERTY,
            _taking(getter, 1),
            _setting(kind) or (found.fset and _taking(found.fset, 2)) or f"it sets {name}, which has no setter",
        )
    slot, setter = shape.slots.get(name, 0), _setting(kind)
    if not (kind.__dictoffset__ or isinstance(found, MemberDescriptorType) or (slot and kind in METHODS)):
        setter = f"it sets {name}, which {kind.__name__} has no slot for"
    how, what = _reading(kind, owner, name, found, slot)
    if how == at.REFUSED and not shape.flags & at.LAZY:
        return Member(how, what, what)
    return Member(how, what, setter, slot)


@functools.lru_cache(maxsize=4096)
def _taking(function: Any, count: int) -> Any:
    """A function of just so many parameters, since the runtime calls a getter or a setter without binding any."""
    code = getattr(function, "__code__", None)
    if code and (code.co_argcount, code.co_kwonlyargcount) == (count, 0) and not code.co_flags & _STARS:
        return function
    return (lambda thing: function(thing)) if count == 1 else lambda thing, value: function(thing, value)


def _held(base: type, name: str) -> Any:
    for holder in METHODS[base].__mro__[:-1] if base in METHODS else ():
        if name in vars(holder) and name not in ("__dict__", "__doc__", "__module__"):
            return vars(holder)[name]
    is_default = base is object and name.strip("_") in ("eq", "ne", "lt", "le", "gt", "ge", "format")
    is_inverse = name == "__ne__" and isinstance(vars(base).get(name), WrapperDescriptorType) and base not in _IMMUTABLE
    return NOTHING if is_default or is_inverse else vars(base).get(name, NOTHING)


def _setting(kind: type) -> str | None:
    return "it changes an object that is frozen, or has a __setattr__" if inspect.isfunction(kind.__setattr__) else None


def _reading(kind: type, owner: Any, name: str, found: Any, slot: int) -> tuple[int, Any]:
    if found is NOTHING and kind in (FunctionType, MethodType) and not name.startswith("__"):
        return at.REFUSED, "it reads an attribute of a function"
    if found is NOTHING or (slot and isinstance(found, MemberDescriptorType | GetSetDescriptorType)):
        return at.MISSING, None
    if isinstance(found, functools.cached_property) and slot:
        return at.PROPERTY, _remembering(found.func, name)
    if isinstance(found, staticmethod):
        return at.CONSTANT, found.__func__
    if isinstance(found, classmethod):
        return at.CLASS_BOUND, found.__func__
    if type(found).__name__ == "_tuplegetter":
        return at.ITEM, owner._fields.index(name)
    if not any(hasattr(type(found), part) for part in ("__get__", "__set__", "__delete__")):
        return at.CONSTANT, found
    if (
        inspect.isfunction(found)
        and hasattr(owner, "__dataclass_fields__")
        and inspect.unwrap(found).__code__.co_filename == "<string>"
    ):
        found = dataclass_method(owner, name)
    if isinstance(found, _DESCRIPTORS):
        way = at.PURE if owner in _IMMUTABLE else None
    else:
        way = way_to_call(found) if isinstance(found, FunctionType | CACHED) else None
    if way is None:
        return at.REFUSED, f"it uses {kind.__name__}.{name}"
    return at.BOUND, way if isinstance(way, FunctionType) else found


@functools.lru_cache(maxsize=1024)
def _remembering(compute: Any, name: str) -> Any:
    def cached(thing: Any) -> Any:
        value = compute(thing)
        if not objects.is_outside(thing) or not isinstance(value, int | float | str | tuple | frozenset | Enum | None):
            objects.put_plainly(thing, name, value)
        return value

    return cached


@looked_up
def _inherited(kind: type, below: type, name: str) -> Any:
    member = member_of(kind, name, below)
    if not issubclass(kind, below) or member.how not in (at.CONSTANT, at.BOUND, at.CLASS_BOUND, at.PROPERTY):
        raise Refusal(f"it uses super().{name}")
    return member.how, member.what


def from_super(thing: Any, below: type, name: str) -> Any:
    """What `super().name` is translated to, unless it is a method and the class of `self` is known."""
    is_class = isinstance(thing, type)
    how, what = _inherited(kind := thing if is_class else type(thing), below, name)
    if how == at.PROPERTY:
        return heap.bail("it reads a property of a class") if is_class else what(thing)
    if how == at.CONSTANT or (how == at.BOUND and is_class):
        return what
    return objects.bind(what, kind if how == at.CLASS_BOUND else thing)


def way_to_call(thing: Any) -> Any:
    """The Python function to translate in its place; or NEW, PURE or CACHED; or None if machine code cannot call it."""
    if isinstance(thing, FunctionType | BuiltinFunctionType | type | MethodDescriptorType | WrapperDescriptorType):
        if thing in STAND_INS:
            return STAND_INS[thing]
        if thing in _PURE:
            return at.PURE
    if isinstance(thing, FunctionType):
        path, module = thing.__code__.co_filename, thing.__globals__.get("__name__")
        if module == "enum" or GIVES in vars(thing):
            return at.PURE if vars(thing).get(GIVES) == "copies" else at.CACHED
        if kind := dataclass_owner(thing):
            return dataclass_method(kind, thing.__name__)
        return thing if is_designers(path) or is_ours(path) or module in _TRANSLATED else None
    if isinstance(thing, type):
        return _way_to_make(thing)
    if isinstance(thing, _DESCRIPTORS):
        return at.PURE if thing.__objclass__ in _IMMUTABLE and thing is not str.join else _unbound(thing)
    if isinstance(thing, BuiltinFunctionType):
        is_pure = (
            thing.__module__ in ("math", "math.integer")
            or isinstance(thing.__self__, _IMMUTABLE + NUMBERS_IN_PYTHON)
            or thing == str.maketrans
        )
        return at.PURE if is_pure else None
    if isinstance(thing, MethodType):
        return at.PURE if isinstance(thing.__self__, NUMBERS_IN_PYTHON) else None
    if type(thing) is functools.partial:
        return modules.partial(thing.func, *thing.args, **thing.keywords)
    if type(thing) in _GETTERS:
        return _GETTERS[type(thing)](*thing.__reduce__()[1])
    if type(thing).__module__.startswith("numba.") and is_ours(
        getattr(thing, "py_func", way_to_call).__code__.co_filename
    ):
        return getattr(thing, "py_func", None)
    return at.CACHED if isinstance(thing, CACHED) else None


def _way_to_make(kind: Any) -> Any:
    if issubclass(kind, Enum):
        return at.CACHED
    if (layout := shape_of(kind).layout) == at.TUPLE:
        return tuple_maker(kind)
    if layout == at.LIST:
        return list_maker(kind)
    is_simple = layout == at.OBJECT and not inspect.isabstract(kind) and not inspect.isfunction(kind.__new__)
    return at.NEW if is_simple else None


@functools.lru_cache(maxsize=256)
def _unbound(descriptor: Any) -> Any:
    """A method of a built-in class, called as `list.append(hand, card)`."""
    kind, member = descriptor.__objclass__, member_of(descriptor.__objclass__, descriptor.__name__)
    method = member.what

    def checked(thing: Any, *given: Any, **named: Any) -> Any:
        return method(thing, *given, **named) if isinstance(thing, kind) else heap.bail("it calls a method wrongly")

    return checked if member.how == at.BOUND else None
