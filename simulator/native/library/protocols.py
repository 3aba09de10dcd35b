"""The rarer cases of Python's protocols, which the runtime calls by name.

    operate(ADD, vector, step)    calls `__add__`, then `__radd__`, in Python's order

Whatever Python would answer with a TypeError bails.
"""

import operator
import sys
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import EnumType, Flag
from fractions import Fraction
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from steelyard.simulator.native.library.marks import NOTHING, NUMBERS_IN_PYTHON, Refusal, Runaway, looked_up
from steelyard.simulator.native.runtime import comparing, dicts, heap, iterating, lists, numbers, objects
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.stream import Stream

_FORWARD = tuple(f"__{name}__" for name in at.OPERATORS)
_REFLECTED = (*(f"__r{name}__" for name in at.OPERATORS[: at.LT]), "__gt__", "__ge__", "__lt__", "__le__")
_IN_PLACE = tuple(f"__i{name}__" for name in at.OPERATORS)
_UNARY = {name: f"__{name}__" for name in ("neg", "pos", "invert", "abs")}
_DRAWS = {name: getattr(Stream, name) for name in ("_randbelow", "randrange", "choice", "shuffle")}
_MERGES_FROM = 64 if sys.version_info < (3, 13) else 0
"""From this length on, CPython sorts in another way than `sort_as_python`."""
_LONGEST_TEXT, _MOST_BITS = 10_000_000, 6_700_000


@looked_up
def _calculate(name: str, *operands: Any) -> Any:
    """Has Python apply an operator, unless the result would be vast."""
    a, b = operands[0], operands[-1]
    if name == "__pow__" and isinstance(a, int | Fraction) and isinstance(b, int) and abs(a) not in (0, 1):
        check_size(a, abs(b) if b > 0 or isinstance(a, Fraction) else 1)
    if name == "__lshift__" and a and isinstance(b, int):
        check_size(1, b)
    for text, times in ((a, b), (b, a)) if name == "__mul__" else ():
        if isinstance(text, str | bytes) and isinstance(times, int):
            check_size(text, times)
    return getattr(operator, name)(*operands)


def check_size(thing: Any, times: int = 1) -> None:
    """Refuses a number or a text that has run away. Python would go on until deaf to Ctrl-C, or out of memory."""
    if isinstance(thing, int | Fraction) and max(map(int.bit_length, thing.as_integer_ratio())) * times > _MOST_BITS:
        raise Runaway("it makes a number of over a million digits")
    if isinstance(thing, str | bytes) and len(thing) * times > _LONGEST_TEXT:
        raise Runaway("it makes a text of over ten million letters")


@looked_up
def _ask(function: Any, *arguments: Any) -> Any:
    """Has Python read something of an object that stays in Python. Only what cannot change may be read."""
    if (
        not isinstance(arguments[0], str | bytes | float | int | Flag | EnumType | Fraction | Decimal | complex)
        and function is not hash
    ):
        raise Refusal(f"it uses {describe(arguments[0])}")
    return function(*arguments)


def describe(thing: Any) -> str:
    if isinstance(owner := getattr(thing, "__self__", None), Random):
        return f"{'random' if type(owner) is Random else 'an rng that is global'}.{thing.__name__}"
    named = thing if isinstance(getattr(thing, "__qualname__", None), str) else type(thing)
    module = str(getattr(named, "__module__", None) or "builtins").lstrip("_")
    is_known = module == "builtins" or module.startswith("steelyard_")
    name = named.__qualname__ if is_known else f"{module}.{named.__qualname__}"
    return name if named is thing else f"an object of the class {name}"


def _is_scalar(thing: Any) -> bool:
    """Whether Python can do all that this value does, from its content alone."""
    layout = heap.layout_of(numbers.plain(thing))
    return not layout or at.STR <= layout <= at.WIDE or (layout == at.HOST and _is_number_in_python(thing))


def _is_number_in_python(thing: Any) -> bool:
    return heap.kind_of(thing) == at.OPAQUE_KIND or isinstance(thing, NUMBERS_IN_PYTHON)


@looked_up
def _overrides(kind: type, base: type, name: str) -> bool:
    return issubclass(kind, base) and getattr(kind, name, None) is not getattr(base, name, None)


def _try(name: str, a: Any, b: Any) -> Any:
    if _is_scalar(a):
        return NotImplemented
    method = objects.special(a, name)
    return NotImplemented if method is None else method(a, b)


def _either_side(name: str, reflected: str, a: Any, b: Any, is_comparison: bool) -> Any:
    if type(a) is type(b):
        result = _try(name, a, b)
        return _try(reflected, b, a) if result is NotImplemented and is_comparison else result
    if isinstance(b, type(a)) and (is_comparison or _overrides(type(b), type(a), reflected)):
        name, reflected, a, b = reflected, name, b, a
    result = _try(name, a, b)
    return _try(reflected, b, a) if result is NotImplemented else result


def _yes_or_no(answer: Any) -> Any:
    return answer if answer is True or answer is False else heap.bail("it compares values that cannot be compared")


def equal_numbers(a: Any, b: Any) -> Any:
    return _calculate("__eq__", a, b)


def operate(number: int, a: Any, b: Any) -> Any:
    if number >= len(_FORWARD):
        number -= len(_FORWARD)
        if (result := _try(_IN_PLACE[number], a, b)) is not NotImplemented:
            return result
    if _is_scalar(a) and (_is_scalar(b) or (number == at.MOD and type(a) is str)):
        return _calculate(_FORWARD[number], a, b)
    result = _either_side(_FORWARD[number], _REFLECTED[number], a, b, False)
    return heap.bail("it uses an operator on values that lack it") if result is NotImplemented else result


def order(number: int, a: Any, b: Any) -> Any:
    if _is_scalar(a) and _is_scalar(b):
        return _calculate(_FORWARD[number], a, b)
    return _yes_or_no(_either_side(_FORWARD[number], _REFLECTED[number], a, b, True))


def equal(a: Any, b: Any) -> Any:
    if heap.layout_of(a) == at.HOST or heap.layout_of(b) == at.HOST:
        if isinstance(a, type) or isinstance(b, type):
            return a is b
        return _yes_or_no(_calculate("__eq__", a, b))
    result = _either_side("__eq__", "__eq__", a, b, True)
    return a is b if result is NotImplemented else _yes_or_no(result)


def unequal(a: Any, b: Any) -> Any:
    result = _either_side("__ne__", "__ne__", a, b, True)
    return not equal(a, b) if result is NotImplemented else _yes_or_no(result)


def unary(name: str, thing: Any) -> Any:
    if type(thing) is float:
        return thing * -1 if name == "neg" or (name == "abs" and thing < 0) else _unary_rest(name, thing)
    if name == "invert" and heap.layout_of(thing) == at.WIDE:
        return thing ^ -1
    return _calculate(_UNARY[name], thing) if _is_scalar(thing) else _method(thing, _UNARY[name])(thing)


def _unary_rest(name: str, number: float) -> Any:
    return number if name == "pos" else number + 0.0 if name == "abs" else _calculate("__invert__", number)


def _method(thing: Any, name: str) -> Any:
    return objects.special(thing, name) or heap.bail(f"it needs {name} of something that lacks it")


def _is_pythons(thing: Any) -> bool:
    return heap.layout_of(thing) == at.HOST or _is_scalar(thing)


def truth(thing: Any) -> Any:
    if heap.layout_of(thing) == at.HOST:
        return callable(thing) and not isinstance(thing, EnumType) or _ask(bool, thing)  # noqa: RUF021
    if (method := objects.special(thing, "__bool__")) is not None:
        return _yes_or_no(method(thing))
    return objects.special(thing, "__len__") is None or length(thing) > 0


def length(thing: Any) -> Any:
    count = _method(thing, "__len__")(thing) if heap.layout_of(thing) == at.OBJECT else _ask(len, thing)
    return count if type(count) is int and count >= 0 else heap.bail("its __len__ gives no count")


def hash_of(thing: Any) -> Any:
    if _is_pythons(thing) or type(thing) is range:
        return _ask(hash, thing)
    return _method(thing, "__hash__")(thing)


def iterate(thing: Any) -> Any:
    if _is_pythons(thing) or isinstance(thing, Flag):
        return _ask(tuple, thing)
    if objects.special(thing, "__iter__") is None:
        return _by_index(_method(thing, "__getitem__"), thing)
    given = _method(thing, "__iter__")(thing)
    return given if iterating.is_iterator(given) else _by_next(_method(given, "__next__"), given)


def _by_index(method: Any, thing: Any) -> Any:
    for place in range(1 << 59):
        try:
            item = method(thing, place)
        except (IndexError, StopIteration):
            return
        yield item


def _by_next(method: Any, thing: Any) -> Any:
    while True:
        try:
            item = method(thing)
        except StopIteration:
            return
        yield item


def escape() -> Any:
    """A generator has failed. Python would turn a StopIteration into another error."""
    return heap.bail("a generator raises StopIteration") if heap.raised() is StopIteration else heap.fail()


def reversible(thing: Any) -> Any:
    if _is_pythons(thing):
        return _ask(tuple, thing)
    if objects.special(thing, "__reversed__") is None:
        method = _method(thing, "__getitem__")
        return (method(thing, place) for place in range(len(thing) - 1, -1, -1))
    return iter(_method(thing, "__reversed__")(thing))


def view(thing: Any, name: str) -> Any:
    """Pairs from an object's own `keys`, `values` or `items`, as a loop over a dict's would have them."""
    given = getattr(thing, name)()
    return map(_pair, given) if name == "items" else ((one, one) for one in given)


def _pair(item: Any) -> Any:
    return item if type(item) is tuple and len(item) == 2 else heap.bail("its own items() gives other than pairs")


def values_of(thing: Any) -> Any:
    return [*thing.values()]


def merge(table: Any, other: Any, must_be_new: bool) -> None:
    """The `**` of a display or of a call."""
    for key in other if type(other) is dict else other.keys():
        if must_be_new and key in table:
            heap.bail("it passes an argument twice")
        table[key] = other[key]


def missing(table: Any, key: Any) -> Any:
    table[key] = value = dicts.factory_of(table)()
    return value


def contains(thing: Any, item: Any) -> Any:
    if _is_pythons(thing):
        return _ask(operator.contains, thing, item)
    if type(thing) is range and type(item) is int:
        place, spare = divmod(item - thing.start, thing.step)
        return not spare and 0 <= place < len(thing)
    if type(thing) is not range and (method := objects.special(thing, "__contains__")) is not None:
        return bool(method(thing, item))
    return any(comparing.alike(one, item) for one in thing)


def get_item(thing: Any, key: Any) -> Any:
    return _ask(operator.getitem, thing, key) if _is_pythons(thing) else _method(thing, "__getitem__")(thing, key)


def get_letter(text: str, place: int) -> Any:
    return str.__getitem__(text, place)


def put_item(thing: Any, key: Any, value: Any) -> Any:
    return (
        heap.changing(thing)
        if heap.layout_of(thing) == at.HOST
        else _method(thing, "__setitem__")(thing, key, value) and None
    )


def delete_item(thing: Any, key: Any) -> None:
    _method(thing, "__delitem__")(thing, key)


@looked_up
def _slice(thing: str | range, bounds: list[Any]) -> Any:
    return thing[slice(*bounds)]


def get_slice(thing: Any, bounds: list[Any]) -> Any:
    return _slice(thing, bounds) if isinstance(thing, str | range) else heap.bail("it slices an object of its own")


def _picked(items: Any, bounds: Any) -> Any:
    if not isinstance(items, list):
        heap.bail("it changes a slice of something other than a list")
    return lists.slice_range(len(items), bounds[0], bounds[1], bounds[2])


def put_slice(items: Any, bounds: Any, given: Any) -> None:
    others = list(given)
    picked = _picked(items, bounds)
    if picked.step == 1:
        lists.splice(items, picked.start, picked.start + len(picked), others)
    elif len(others) != len(picked):
        raise ValueError
    else:
        for place, item in zip(picked, others, strict=False):
            items[place] = item


def delete_slice(items: Any, bounds: Any) -> None:
    picked = _picked(items, bounds)
    items[:] = [item for place, item in enumerate(items) if place not in picked]


def host_attribute(thing: Any, name: str) -> Any:
    return _attribute(thing, name)


@looked_up
def _attribute(thing: Any, name: str) -> Any:
    if (
        not isinstance(thing, type | FunctionType | ModuleType | Fraction | Decimal | complex)
        and type(thing).__module__ != "dataclasses"
    ):
        raise Refusal(f"it uses {describe(thing)}")
    return getattr(thing, name, NOTHING)


def no_attribute(thing: Any, name: str) -> Any:
    if heap.layout_of(thing) == at.HOST or (method := objects.special(thing, "__getattr__")) is None:
        raise AttributeError
    return method(thing, name)


def shown(thing: Any) -> Any:
    method = objects.special(thing, "__format__")
    return str(thing) if method is None else method(thing, "")


def catches(handled: Any, raised: Any) -> bool:
    return _is_among(handled, raised)


@looked_up
def _is_among(handled: Any, raised: Any) -> bool:
    return issubclass({kind.__name__: kind for kind in _THROWN}.get(raised, raised), handled)


_THROWN = IndexError, KeyError, ValueError, ZeroDivisionError


def as_sequence(thing: Any) -> Any:
    """The subject of a sequence pattern, as a list."""
    return list(thing) if isinstance(thing, Sequence) and not isinstance(thing, str | bytes) else NOTHING


def as_mapping(thing: Any, keys: tuple[Any, ...], wants_rest: bool) -> Any:
    """The values for a mapping pattern's keys, and then a dict of the rest."""
    if not isinstance(thing, Mapping) or not all(key in thing for key in keys):
        return NOTHING
    return [*[thing[key] for key in keys], wants_rest and {key: thing[key] for key in thing if key not in keys}]


def draw_in_full(name: str, rng: Any, given: Any) -> Any:
    return _DRAWS[name](rng, given)


def randint(rng: Any, least: Any, most: Any) -> Any:
    return SharedRng.randint(rng, least, most)


def sort_as_python(items: list[Any], keys: list[Any]) -> list[Any]:
    """Compares just the pairs that CPython does, since an object's `__lt__` may be partial, or draw lots."""
    keys, run = list(keys), 2
    is_falling = keys[1] < keys[0]
    while run < len(keys) and (keys[run] < keys[run - 1]) == is_falling:
        run += 1
    if is_falling:
        items[:run], keys[:run] = items[:run][::-1], keys[:run][::-1]
    for place in range(run, len(keys)):
        low, high = 0, place
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if keys[place] < keys[middle] else (middle + 1, high)
        keys.insert(low, keys.pop(place))
        items.insert(low, items.pop(place))
    if len(keys) >= _MERGES_FROM and not all(a < b or a == b for a, b in zip(keys, keys[1:], strict=False)):  # noqa: RUF007
        heap.bail("it sorts many objects, of which some are neither in order nor equal")
    return items


def pattern_attribute(thing: Any, name: str) -> Any:
    """An attribute that a class pattern has not found."""
    return getattr(thing, name) if hasattr(thing, name) else NOTHING
