"""What games use of `math`, `copy`, `dataclasses`, `functools`, `operator`, `heapq` and `bisect`.

math.sqrt(x)    is one instruction; `math.hypot` has no stand-in, so Python works it out
"""

import bisect
import copy
import dataclasses
import functools
import heapq
import math
import operator
import statistics
from collections import deque
from typing import Any

from steelyard.simulator.native.library import builtins
from steelyard.simulator.native.library.marks import NOTHING, STAND_INS, Runaway, in_python, looked_up, stands_for
from steelyard.simulator.native.runtime import copying, heap, lists, numbers, objects
from steelyard.simulator.native.runtime import layout as at


@in_python
def _python(function: Any, *arguments: Any) -> Any:
    return function(*arguments)


def _rounding(original: Any, way: int) -> None:
    @stands_for(original)
    def rounded(number: Any) -> Any:
        whole = number if type(number) is int else numbers.rounded(number, way)
        return _python(original, number) if whole is NOTHING else whole


def _real(original: Any, which: int) -> None:
    @stands_for(original)
    def real(number: Any, base: Any = NOTHING) -> Any:
        if base is not NOTHING:
            return _python(original, number, base)
        result = numbers.real_function(number, which)
        return _python(original, number) if result is NOTHING else result


def _number(item: Any) -> Any:
    return item if isinstance(item, int | float) else heap.bail("it takes the mean of other than numbers")


def _of_a_list(original: Any) -> None:
    stands_for(original)(lambda items: _python(original, [_number(item) for item in items]))


for _way, _original in enumerate((math.trunc, math.floor, math.ceil)):
    _rounding(_original, _way)
for _way, _original in enumerate((math.sqrt, math.log, math.exp), 1):
    _real(_original, _way)
for _name in ("mean", "fmean", "median", "pstdev", "stdev", "pvariance", "variance"):
    _of_a_list(getattr(statistics, _name))
_of_a_list(math.fsum)


@in_python
def _factorial(n: Any) -> Any:
    if n > 250_000:
        raise Runaway("it makes a number of over a million digits")
    return math.factorial(n)


stands_for(math.factorial)(lambda n: _factorial(n))


@stands_for(math.isfinite)
def _isfinite(number: Any) -> Any:
    return numbers.real_function(number, 0) is not NOTHING or _python(math.isfinite, number)


@stands_for(math.prod)
def _prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@stands_for(copy.copy)
def _copy(x: Any) -> Any:
    if isinstance(x, list | dict | set | deque):
        return lists.as_class(list(x), type(x), at.LIST) if isinstance(x, list) else x.copy()
    if heap.layout_of(x) != at.OBJECT:
        return (
            x
            if heap.layout_of(x) not in (at.GENERATOR, at.ITERATOR, at.STREAM, at.HOST)
            else heap.bail("it copies an rng or a generator")
        )
    return x.__copy__() if hasattr(x, "__copy__") else objects.shallow_copy(x)


@stands_for(copy.deepcopy)
def _deepcopy(x: Any) -> Any:
    return copying.deep_copy(x, None)


@looked_up
def _fields(kind: type, only_given: bool) -> tuple[str, ...]:
    return tuple(one.name for one in dataclasses.fields(kind) if one.init or not only_given)


@stands_for(dataclasses.fields)
def _fields_of(thing: Any) -> Any:
    return builtins.python(dataclasses.fields, thing if isinstance(thing, type) else type(thing))


@stands_for(dataclasses.replace)
def _replace(thing: Any, /, **changes: Any) -> Any:
    for name in _fields(type(thing), True):
        if name not in changes:
            changes[name] = getattr(thing, name)
    return type(thing)(**changes)


def _unwrapped(thing: Any, as_dict: bool) -> Any:
    if hasattr(type(thing), "__dataclass_fields__"):
        found = {name: _unwrapped(getattr(thing, name), as_dict) for name in _fields(type(thing), False)}
        return found if as_dict else tuple(found.values())
    if isinstance(thing, list | tuple):
        parts = [_unwrapped(part, as_dict) for part in thing]
        return type(thing)(*parts) if hasattr(thing, "_fields") else type(thing)(parts)
    if isinstance(thing, dict):
        return type(thing)((_unwrapped(key, as_dict), _unwrapped(value, as_dict)) for key, value in thing.items())
    return _deepcopy(thing)


stands_for(dataclasses.asdict)(lambda obj: _fields(type(obj), False) and _unwrapped(obj, True) or {})  # noqa: RUF021
stands_for(dataclasses.astuple)(lambda obj: _fields(type(obj), False) and _unwrapped(obj, False))


@stands_for(functools.reduce)
def _reduce(function: Any, items: Any, total: Any = NOTHING, /) -> Any:
    for item in items:
        total = item if total is NOTHING else function(total, item)
    return heap.bail("it reduces nothing") if total is NOTHING else total


def partial(function: Any, /, *first: Any, **fixed: Any) -> Any:
    return lambda *rest, **named: function(*first, *rest, **(fixed | named))


class Partial:
    """One that a game makes. Unlike a closure, it is copied with the game."""

    def __init__(self, func: Any, args: Any, keywords: Any) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *rest: Any, **named: Any) -> Any:
        return self.func(*self.args, *rest, **(self.keywords | named))


stands_for(functools.partial)(lambda function, /, *first, **fixed: Partial(function, first, fixed))


class _Compared:
    def __init__(self, compare: Any, thing: Any) -> None:
        self.compare, self.thing = compare, thing

    def __lt__(self, other: Any) -> Any:
        return self.compare(self.thing, other.thing) < 0

    def __gt__(self, other: Any) -> Any:
        return self.compare(self.thing, other.thing) > 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.thing, other.thing) == 0


stands_for(functools.cmp_to_key)(lambda mycmp: lambda thing: _Compared(mycmp, thing))


@stands_for(operator.itemgetter)
def itemgetter(first: Any, *more: Any) -> Any:
    return (lambda thing: tuple(thing[key] for key in (first, *more))) if more else lambda thing: thing[first]


def _along(thing: Any, path: str) -> Any:
    for name in path.split("."):
        thing = getattr(thing, name)
    return thing


@stands_for(operator.attrgetter)
def attrgetter(first: Any, *more: Any) -> Any:
    if more:
        return lambda thing: tuple(_along(thing, path) for path in (first, *more))
    return (lambda thing: _along(thing, first)) if "." in first else lambda thing: getattr(thing, first)


@stands_for(operator.methodcaller)
def methodcaller(name: str, /, *given: Any, **named: Any) -> Any:
    return lambda thing: getattr(thing, name)(*given, **named)


_OPERATORS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "truediv": lambda a, b: a / b,
    "floordiv": lambda a, b: a // b,
    "mod": lambda a, b: a % b,
    "pow": lambda a, b: a**b,
    "and_": lambda a, b: a & b,
    "or_": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "lt": lambda a, b: a < b,
    "le": lambda a, b: a <= b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "ge": lambda a, b: a >= b,
    "gt": lambda a, b: a > b,
    "contains": lambda a, b: b in a,
    "getitem": lambda a, b: a[b],
    "neg": lambda a: -a,
    "not_": lambda a: not a,
    "truth": lambda a: bool(a),
    "index": lambda a: a if type(a) is int else numbers.small(a),
}
STAND_INS.update({getattr(operator, name): stand_in for name, stand_in in _OPERATORS.items()})


def _heap(items: Any) -> Any:
    return items if type(items) is list else heap.bail("it keeps a heap in something other than a list")


def _rise(items: Any, top: int, place: int) -> None:
    """Moves an item up to where it belongs. This and `_sink` leave a heap in just the order that CPython's do."""
    while place > top and items[place] < items[parent := (place - 1) // 2]:
        items[place], items[parent], place = items[parent], items[place], parent


def _sink(items: Any, top: int) -> None:
    place = top
    while (child := 2 * place + 1) < len(items):
        child += child + 1 < len(items) and not items[child] < items[child + 1]
        items[place], items[child], place = items[child], items[place], child
    _rise(items, top, place)


@stands_for(heapq.heappush)
def _heappush(items: Any, item: Any) -> None:
    _heap(items).append(item)
    _rise(items, 0, len(items) - 1)


@stands_for(heapq.heapreplace)
def _heapreplace(items: Any, item: Any) -> Any:
    least, items[0] = _heap(items)[0], item
    _sink(items, 0)
    return least


@stands_for(heapq.heappop)
def _heappop(items: Any) -> Any:
    last = _heap(items).pop()
    return _heapreplace(items, last) if items else last


@stands_for(heapq.heapify)
def _heapify(items: Any) -> None:
    for top in reversed(range(len(_heap(items)) // 2)):
        _sink(items, top)


stands_for(heapq.heappushpop)(
    lambda items, item: _heapreplace(items, item) if _heap(items) and items[0] < item else item
)
stands_for(heapq.nsmallest)(lambda n, iterable, key=None: sorted(iterable, key=key)[:n] if n > 0 else [])
stands_for(heapq.nlargest)(lambda n, iterable, key=None: sorted(iterable, key=key, reverse=True)[:n] if n > 0 else [])


def _bisecting(search: Any, insert: Any, after_equals: bool) -> None:
    @stands_for(search)
    def find(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> Any:
        if lo < 0:
            raise ValueError
        hi = len(a) if hi is None or hi == -1 else hi
        while lo < hi:
            middle = (lo + hi) // 2
            there = a[middle] if key is None else key(a[middle])
            lo, hi = (lo, middle) if (x < there if after_equals else not there < x) else (middle + 1, hi)
        return lo

    @stands_for(insert)
    def put(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
        a.insert(find(a, x if key is None else key(x), lo, hi, key=key), x)


_bisecting(bisect.bisect_left, bisect.insort_left, after_equals=False)
_bisecting(bisect.bisect_right, bisect.insort_right, after_equals=True)
