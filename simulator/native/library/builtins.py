"""The built-in functions, and the methods that every object has.

sorted(*piles, key=chosen)    comes here, since `translate/builtins.py` takes only the usual forms
"""

import sys
from types import MethodType, SimpleNamespace
from typing import Any

from steelyard.simulator.contents import all_attributes
from steelyard.simulator.native.library.marks import NOTHING, STAND_INS, Refusal, looked_up, methods_of, stands_for
from steelyard.simulator.native.runtime import comparing, heap, iterating, lists, numbers, objects, sets, sorting
from steelyard.simulator.native.runtime import layout as at

_SUMS_CAREFULLY, _WHOLES_TOO = sys.version_info >= (3, 12), sys.version_info >= (3, 14)
"""From then on, Python's sum of floats makes up for rounding."""


@looked_up
def python(function: Any, *arguments: Any) -> Any:
    result = function(*arguments)
    if isinstance(result, str) and " at 0x" in result:
        raise Refusal("it turns an object without a __repr__ into text")
    return result


def _is_object(thing: Any) -> bool:
    return heap.layout_of(thing) == at.OBJECT


def _converted(function: Any, name: str, thing: Any) -> Any:
    """What an object's own method makes of it. Python converts any other value."""
    if not _is_object(thing):
        return python(function, thing)
    method = objects.special(thing, name)
    result = None if method is None else method(thing)
    return result if type(result) is (str if function is repr else function) else heap.bail(f"it needs a fit {name}")


# Each of these calls is translated in place. The stand-in is for when the function is passed as a value.
_AS_VALUES: dict[Any, Any] = {
    len: lambda thing: len(thing),
    abs: lambda thing: abs(thing),
    type: lambda thing: type(thing),
    iter: lambda thing: iter(thing),
    bool: lambda thing=False: bool(thing),
    list: lambda items=(): list(items),
    tuple: lambda items=(): tuple(items),
    set: lambda items=(): set(items),
    any: lambda items: any(items),
    all: lambda items: all(items),
    hash: lambda thing: comparing.hash_value(thing),
    id: lambda thing: heap.bail("it uses id()"),
    repr: lambda thing: _converted(repr, "__repr__", thing),
    frozenset: lambda items=(): (
        items if type(items) is frozenset else iterating.update_set(sets.new_set(at.A_FROZENSET), items)
    ),
    reversed: lambda items: _backwards(iterating.reversible(items)),
    enumerate: lambda iterable, start=0: _numbered(iter(iterable), start),
    filter: lambda test, items: (item for item in items if (item if test is None else test(item))),
    setattr: lambda thing, name, value: objects.put_named(thing, name, value) and None,
    object.__setattr__: lambda thing, name, value: objects.put_plainly(thing, name, value),
    object.__new__: lambda kind: objects.blank_of(kind),
    vars: lambda thing: thing.__dict__,
}
STAND_INS.update(_AS_VALUES)


@stands_for(str)
def _str(thing: Any = "") -> Any:
    if type(thing) is str:
        return thing
    return _converted(str, "__str__", thing) if _is_object(thing) else _text(thing)


@looked_up
def _text(thing: Any) -> Any:
    return python(str, thing)


@stands_for(int)
def _int(thing: Any = 0, base: Any = NOTHING) -> Any:
    if base is not NOTHING:
        return python(int, thing, base)
    number = numbers.plain(thing)
    if type(number) is int:
        return number
    return whole if (whole := numbers.rounded(thing, 0)) is not NOTHING else _converted(int, "__int__", thing)


@stands_for(float)
def _float(thing: Any = 0.0) -> Any:
    return real if (real := numbers.real_function(thing, 0)) is not NOTHING else _converted(float, "__float__", thing)


@stands_for(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None and (whole := number if type(number) is int else numbers.rounded(number, 3)) is not NOTHING:
        return whole
    return python(round, number, ndigits)


@stands_for(divmod)
def _divmod(a: Any, b: Any) -> Any:
    return (a // b, a % b) if type(a) is int and type(b) is int else python(divmod, a, b)


@stands_for(pow)
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    return base**exp if mod is None else python(pow, base, exp, mod)


@stands_for(range)
def _range(first: Any, stop: Any = NOTHING, step: Any = 1) -> Any:
    return range(first) if stop is NOTHING else range(first, stop, step)


@stands_for(callable)
def _callable(thing: Any) -> Any:
    if heap.layout_of(thing) == at.HOST:
        return python(callable, thing)
    return at.FUNCTION <= heap.layout_of(thing) <= at.METHOD or (_is_object(thing) and hasattr(thing, "__call__"))  # noqa: B004


@stands_for(isinstance)
def _isinstance(thing: Any, kind: Any) -> Any:
    if type(kind) is tuple:
        return any(_isinstance(thing, one) for one in kind)
    return objects.is_instance(thing, kind) if heap.layout_of(kind) == at.HOST else heap.bail("it needs a class")


@stands_for(getattr)
def _getattr(thing: Any, name: Any, default: Any = NOTHING) -> Any:
    try:
        found = objects.find_attribute(thing, name)
        if found is NOTHING and _is_object(thing) and (method := objects.special(thing, "__getattr__")) is not None:
            found = method(thing, name)
    except AttributeError:
        found = NOTHING
    if found is NOTHING and default is NOTHING:
        raise AttributeError
    return default if found is NOTHING else found


@stands_for(hasattr)
def _hasattr(thing: Any, name: Any) -> Any:
    return _getattr(thing, name, _hasattr) is not _hasattr


@stands_for(next)
def _next(source: Any, default: Any = NOTHING) -> Any:
    if not iterating.is_iterator(source):
        return source.__next__() if default is NOTHING else heap.bail("it gives next() a default, on its own iterator")
    if (item := iterating.advance(source)) is NOTHING and default is NOTHING:
        raise StopIteration
    return default if item is NOTHING else item


@stands_for(sum)
def _sum(items: Any, /, start: Any = 0) -> Any:
    if type(start) is str:
        heap.bail("it sums texts")
    if _SUMS_CAREFULLY and float in map(type, [start, *(items := list(items))]):
        return _sum_carefully(items, start)
    for item in items:
        start = start + item
    return start


def _sum_carefully(items: Any, start: Any) -> Any:
    """Neumaier's sum, as Python has had since 3.12. It keeps what each addition of two floats rounds away."""
    total, lost = start, 0.0
    for place, item in enumerate([start, *items]):
        is_whole = type(item) is int or type(item) is bool
        is_usual = (is_whole or type(item) is float) and -1e12 < item < 1e12 and type(start) is not bool
        if not is_usual or (is_whole and type(total) is float and _WHOLES_TOO):
            return python(sum, items, start)
        if place:
            before, total = total, total + item
            if type(before) is float and not is_whole:
                lost += before - total + item if abs(before) >= abs(item) else item - total + before
    return total + lost if lost else total


def _extreme(beats: int, given: Any, key: Any, default: Any) -> Any:
    if not given or (len(given) > 1 and default is not NOTHING):
        heap.bail("it calls min or max wrongly")
    best = top = NOTHING
    for item in given[0] if len(given) == 1 else given:
        worth = item if key is None else key(item)
        if best is NOTHING or comparing.ordered(beats, worth, top):
            best, top = item, worth
    if best is NOTHING and default is NOTHING:
        raise ValueError
    return default if best is NOTHING else best


stands_for(min)(lambda *given, key=None, default=NOTHING: _extreme(at.LT, given, key, default))
stands_for(max)(lambda *given, key=None, default=NOTHING: _extreme(at.GT, given, key, default))


@stands_for(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    made = list(items)
    return sorting.sort_either_way(made, made if key is None else [key(item) for item in made], numbers.small(reverse))


def _backwards(items: Any) -> Any:
    if iterating.is_iterator(items):
        return items
    count = len(items)
    return (items[place] for place in _while_there(items, count))


def _while_there(items: Any, count: int) -> Any:
    while 0 < count <= len(items):
        count -= 1
        yield count


def _numbered(source: Any, start: Any) -> Any:
    yield from enumerate(source, start)


@stands_for(zip)
def _zip(*given: Any, strict: Any = False) -> Any:
    return _zipped([iter(items) for items in given], strict)


def _zipped(sources: list[Any], strict: bool) -> Any:
    while sources:
        row = list[Any]()
        for source in sources:
            if (item := iterating.advance(source)) is NOTHING:
                if strict and (row or any(iterating.advance(other) is not NOTHING for other in sources)):
                    raise ValueError
                return
            row.append(item)
        yield lists.freeze(row)


@stands_for(map)
def _map(function: Any, items: Any, *more: Any) -> Any:
    if more:
        return (function(*row) for row in _zip(items, *more))
    return (function(item) for item in items)


def attributes_of(thing: Any) -> Any:
    """An object's own attributes, though not in the order in which they were set."""
    if not _is_object(thing) or objects.is_outside(thing):
        return python(all_attributes, thing)
    found = {name: objects.own_attribute(thing, name) for name in objects.slot_names(thing)}
    return {name: value for name, value in found.items() if value is not NOTHING} | (objects.extra_of(thing) or {})


class _Attributes:
    """An object's `__dict__`. It cannot be looped over, since its order is not kept."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, name: str) -> Any:
        return attributes_of(self.owner)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        objects.put_plainly(self.owner, name, value)

    def __contains__(self, name: str) -> bool:
        return name in attributes_of(self.owner)

    def __getattr__(self, name: str) -> Any:
        return heap.bail(f"it uses __dict__.{name}")

    def __iter__(self) -> Any:
        return heap.bail("it loops over a __dict__")

    def __bool__(self) -> bool:
        return bool(attributes_of(self.owner))

    def __eq__(self, other: Any) -> Any:
        return attributes_of(self.owner) == (attributes_of(other.owner) if type(other) is _Attributes else other)

    def copy(self) -> Any:
        made = _Attributes(SimpleNamespace())
        made.update(self)
        return made

    def update(self, other: Any = (), **more: Any) -> None:
        for name, value in dict(attributes_of(other.owner) if type(other) is _Attributes else other, **more).items():
            self[name] = value


@methods_of(object)
class _Object:
    def __init__(self) -> None:
        pass

    def __hash__(self) -> Any:
        return comparing.serial_of(self)

    def __str__(self) -> Any:
        return repr(self)

    def __repr__(self) -> Any:
        return heap.bail("it turns an object without a __repr__ into text")


def _take_attributes(thing: Any, given: Any) -> None:
    """`twin.__dict__ = self.__dict__.copy()`. Without the copy, two objects would share their attributes."""
    if type(given) is not _Attributes or type(given.owner) is not SimpleNamespace or attributes_of(thing):
        heap.bail("it sets a __dict__")
    _Attributes(thing).update(given)


SYNONYMS = {
    "__class__": property(lambda thing: type(thing)),
    "__dict__": property(lambda thing: _Attributes(thing), _take_attributes),
}
"""The members that every object has, but that a class cannot hold for it."""


def repr_in_python(thing: Any) -> Any:
    return python(repr, thing)


@methods_of(SimpleNamespace)
class _Namespace:
    __repr__ = repr_in_python

    def __init__(self, /, **given: Any) -> None:
        for name, value in given.items():
            objects.put_plainly(self, name, value)

    def __eq__(self, other: Any) -> Any:
        return attributes_of(self) == attributes_of(other) if type(other) is SimpleNamespace else NotImplemented


@methods_of(MethodType)
class _Method:
    def __eq__(self, other: Any) -> Any:
        return type(other) is MethodType and objects.is_same_method(self, other)

    def __hash__(self) -> Any:
        return heap.bail("it uses a method as a key")


@methods_of(int)
class _Int:
    def bit_length(self: Any) -> Any:
        return numbers.bit_length(abs(int(self)))

    def bit_count(self: Any) -> Any:
        return numbers.bit_count(abs(int(self)))


@methods_of(str)
class _Str:
    def join(self: Any, items: Any) -> Any:
        return _joined(self, list(items))


@looked_up
def _joined(between: str, items: list[str]) -> str:
    return between.join(items)
