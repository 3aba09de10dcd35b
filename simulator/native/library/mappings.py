"""The methods of dicts, their views, counters and default dicts.

    stock.keys() - sold    makes a view, which stays true as the dict changes

The rest of `Counter` is Python already, and is translated from the standard library's own text.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Collection, Set
from types import MappingProxyType
from typing import Any

from steelyard.simulator.native.library.builtins import repr_in_python
from steelyard.simulator.native.library.marks import NOTHING, methods_of, stands_for
from steelyard.simulator.native.runtime import comparing, dicts, heap, iterating
from steelyard.simulator.native.runtime import layout as at


def _is_dict(thing: Any) -> bool:
    return heap.layout_of(thing) == at.DICT


def _take_in(table: Any, other: Any) -> Any:
    if _is_dict(other):
        for key, value in other.items():
            table[key] = value
    elif heap.layout_of(other) >= at.HOST and hasattr(other, "keys"):
        for key in other.keys():  # noqa: SIM118
            table[key] = other[key]
    else:
        for key, value in other:
            table[key] = value
    return table


@stands_for(dict)
def _dict(other: Any = (), /, **more: Any) -> Any:
    made = dicts.copy_as(other, at.A_DICT) if _is_dict(other) else _take_in({}, other)
    return _take_in(made, more) if more else made


@stands_for(dict.fromkeys)
def _fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@stands_for(defaultdict)
def _defaultdict(factory: Any = None, other: Any = (), /, **more: Any) -> Any:
    if factory is not None and not callable(factory):
        heap.bail("it gives a defaultdict something that it cannot call")
    dicts.set_factory(made := dicts.new_dict(at.A_DEFAULTDICT), factory)
    return _take_in(_take_in(made, other), more)


@stands_for(OrderedDict)
def _ordered(other: Any = (), /, **more: Any) -> Any:
    return _take_in(_take_in(dicts.new_dict(at.AN_ORDERED_DICT), other), more)


def _same_items(table: Any, other: Any) -> Any:
    if not _is_dict(other):
        return NotImplemented
    return len(table) == len(other) and all(_has_item(other, key, value) for key, value in table.items())


def _has_item(table: Any, key: Any, value: Any) -> Any:
    return (held := dicts.get(table, key, NOTHING)) is not NOTHING and comparing.alike(value, held)


def _backwards(table: Any, count: int, stamp: int) -> Any:
    for place in range(count - 1, -2, -1):
        if iterating.stamp_of(table) != stamp:
            heap.bail("it changes a dict while looping over it")
        if place >= 0:
            yield dicts.key_at(table, place)


@methods_of(dict)
class _Dict:
    __eq__ = _same_items

    def update(self, other: Any = (), /, **more: Any) -> None:
        _take_in(_take_in(self, other), more)

    def get(self, key: Any, default: Any = None, /) -> Any:
        return dicts.get(self, key, default)

    def setdefault(self: Any, key: Any, default: Any = None, /) -> Any:
        if (value := dicts.get(self, key, NOTHING)) is NOTHING:
            self[key] = value = default
        return value

    def pop(self, key: Any, default: Any = NOTHING, /) -> Any:
        if (value := dicts.take(self, key)) is NOTHING and default is NOTHING:
            raise KeyError
        return default if value is NOTHING else value

    def popitem(self: Any) -> Any:
        if not self:
            raise KeyError
        return (key := dicts.key_at(self, len(self) - 1)), self.pop(key)

    def clear(self) -> Any:
        return dicts.clear(self)

    def copy(self) -> Any:
        return dicts.copy(self)

    def keys(self) -> Any:
        return _Keys(self)

    def values(self) -> Any:
        return _Values(self)

    def items(self) -> Any:
        return _Items(self)

    def __getitem__(self: Any, key: Any) -> Any:
        return self[key]

    def __contains__(self: Any, key: Any) -> Any:
        return key in self

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __reversed__(self: Any) -> Any:
        return _backwards(self, len(self), iterating.stamp_of(self))

    def __or__(self: Any, other: Any) -> Any:
        if not _is_dict(other):
            return NotImplemented
        return _take_in(dicts.copy_as(self, at.A_DICT) if type(self) is Counter else dicts.copy(self), other)

    def __ror__(self, other: Any) -> Any:
        return NotImplemented

    def __ior__(self, other: Any) -> Any:
        return _take_in(self, other)


@methods_of(MappingProxyType)
class _Proxy:
    __eq__, __reversed__, get, keys, values, items = (
        _same_items,
        _Dict.__reversed__,
        _Dict.get,
        _Dict.keys,
        _Dict.values,
        _Dict.items,
    )


@methods_of(defaultdict)
class _DefaultDict:
    copy, __or__ = _Dict.copy, _Dict.__or__
    default_factory = property(lambda self: dicts.factory_of(self))


@methods_of(OrderedDict)
class _OrderedDict(_Dict):
    def __ror__(self, other: Any) -> Any:
        return _take_in(_ordered(other), self) if _is_dict(other) else NotImplemented

    def __eq__(self: Any, other: Any) -> Any:
        return list(self.items()) == list(other.items()) if type(other) is OrderedDict else _same_items(self, other)

    def popitem(self: Any, last: Any = True) -> Any:
        if not self:
            raise KeyError
        return (key := dicts.key_at(self, len(self) - 1 if last else 0)), self.pop(key)

    def move_to_end(self: Any, key: Any, last: Any = True) -> None:
        moved = [(dicts.key_at(self, list(self).index(key) if key in self else self[key]), self.pop(key))]
        items = list(self.items())
        self.clear()
        _take_in(self, items + moved if last else moved + items)


@stands_for(Counter)
def _counter(items: Any = None, /, **more: Any) -> Any:
    _count(made := dicts.new_dict(at.A_COUNTER), items)
    return _count(made, more) if more else made


def _count(counts: Any, items: Any) -> Any:
    if _is_dict(items) and not counts:
        return _take_in(counts, items)
    if _is_dict(items):
        for key, count in items.items():
            counts[key] = count + counts[key]
    elif items is not None:
        for item in items:
            counts[item] += 1
    return counts


@methods_of(Counter)
class _Counter:
    copy, __repr__ = _Dict.copy, repr_in_python

    def update(self, items: Any = None, /, **more: Any) -> None:
        _count(_count(self, items), more)

    def elements(self: Any) -> Any:
        for key, count in self.items():
            for _ in range(count):
                yield key

    def most_common(self: Any, n: Any = None) -> Any:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(n, 0)]

    def __delitem__(self, key: Any) -> None:
        dicts.take(self, key)


class _Values:
    def __init__(self, table: Any) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Any:
        table = self.table
        return (table[key] for key in table)

    def __reversed__(self) -> Any:
        return (self.table[key] for key in reversed(self.table))


class _Keys(_Values):
    def __iter__(self) -> Any:
        return iter(self.table)

    def __reversed__(self) -> Any:
        return reversed(self.table)

    def __contains__(self, key: Any) -> bool:
        return key in self.table

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def __le__(self, other: Any) -> Any:
        return all(item in other for item in self) if isinstance(other, set | frozenset | _Keys) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return all(item in self for item in other) if isinstance(other, set | frozenset | _Keys) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self <= other and len(self) < len(other)

    def __gt__(self, other: Any) -> Any:
        return self >= other and len(self) > len(other)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, set | frozenset | _Keys) and len(self) == len(other) and self <= other

    def __and__(self: Any, other: Any) -> Any:
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        small, large = (self, other) if isinstance(other, _Keys) and len(other) > len(self) else (other, self)
        return {item for item in small if item in large}

    __rand__ = __and__

    def __or__(self, other: Any) -> Any:
        return _changed(self, set.update, other)

    def __ror__(self, other: Any) -> Any:
        return _changed(other, set.update, self)

    def __sub__(self, other: Any) -> Any:
        return _changed(self, set.difference_update, other)

    def __rsub__(self, other: Any) -> Any:
        return _changed(other, set.difference_update, self)

    def __xor__(self, other: Any) -> Any:
        if type(self) is type(other) is _Items:
            heap.bail("it uses ^ on the items of two dicts")
        return _changed(self, set.symmetric_difference_update, other)

    def __rxor__(self, other: Any) -> Any:
        return _changed(other, set.symmetric_difference_update, self)


def _changed(left: Any, change: Any, right: Any) -> Any:
    change(made := set(left.table if type(left) is _Keys else left), right)
    return made


class _Items(_Keys):
    def __iter__(self) -> Any:
        table = self.table
        return ((key, table[key]) for key in table)

    def __reversed__(self) -> Any:
        return ((key, self.table[key]) for key in reversed(self.table))

    def __contains__(self, pair: Any) -> Any:
        return isinstance(pair, tuple) and len(pair) == 2 and _has_item(self.table, pair[0], pair[1])


Collection.register(_Values)
Set.register(_Keys)
