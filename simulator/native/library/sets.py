"""The methods of sets and frozensets.

small & large    loops over the smaller set, as CPython does, since that decides the result's order
"""

from typing import Any

from steelyard.simulator.native.library.marks import methods_of
from steelyard.simulator.native.runtime import iterating, sets
from steelyard.simulator.native.runtime import layout as at


def _is_set(thing: Any) -> bool:
    return isinstance(thing, set | frozenset)


def _like(members: Any, items: Any = ()) -> Any:
    return iterating.update_set(sets.new_set(at.A_SET if type(members) is set else at.A_FROZENSET), items)


def _union(members: Any, other: Any) -> Any:
    return _like(members, members) if other is members else iterating.update_set(_like(members, members), other)


def _intersection(members: Any, other: Any) -> Any:
    if other is members:
        return _like(members, members)
    made = _like(members)
    if _is_set(other) and len(other) > len(members):
        members, other = other, members
    for item in other:
        if item in members:
            sets.add(made, item)
            if len(made) == len(members):
                break
    return made


def _remove_all(members: Any, other: Any) -> Any:
    if other is members:
        sets.become(members, set())
    for item in other:
        sets.discard(members, item)
    sets.tidy(members)
    return members


def _difference(members: Any, other: Any) -> Any:
    if not (_is_set(other) or type(other) is dict) or len(members) >> 2 > len(other):
        return _remove_all(_like(members, members), other)
    made = _like(members)
    for item in members:
        if item not in other:
            sets.add(made, item)
    return made


def _toggle(members: Any, other: Any) -> Any:
    if other is members:
        sets.become(members, set())
    for item in other if _is_set(other) or type(other) is dict else set(other):
        if not sets.discard(members, item):
            sets.add(members, item)
    return members


def _symmetric(members: Any, other: Any) -> Any:
    return _toggle(_like(members, other), members)


def _keep_only(members: Any, other: Any) -> Any:
    sets.become(members, _intersection(members, other))
    return members


def _within(members: Any, other: Any) -> bool:
    return len(members) <= len(other) and all(item in other for item in members)


def _operator(work: Any) -> Any:
    """Unlike a method, an operator takes only sets."""
    return lambda members, other: work(members, other) if _is_set(other) else NotImplemented


@methods_of(frozenset)
class _Frozen:
    __or__, __and__, __sub__, __xor__ = map(_operator, (_union, _intersection, _difference, _symmetric))
    __le__, __ge__ = _operator(_within), _operator(lambda a, b: _within(b, a))
    __lt__ = _operator(lambda a, b: len(a) < len(b) and _within(a, b))
    __gt__ = _operator(lambda a, b: len(a) > len(b) and _within(b, a))
    __eq__ = _operator(lambda a, b: len(a) == len(b) and _within(a, b))
    symmetric_difference = _symmetric

    def copy(self: Any) -> Any:
        return _like(self, self) if type(self) is set else self

    def union(self, *others: Any) -> Any:
        made = _like(self, self)
        for other in others:
            if other is not self:
                iterating.update_set(made, other)
        return made

    def intersection(self, *others: Any) -> Any:
        made = self if others else _like(self, self)
        for other in others:
            made = _intersection(made, other)
        return made

    def difference(self, *others: Any) -> Any:
        made = _difference(self, others[0]) if others else _like(self, self)
        for other in others[1:]:
            _remove_all(made, other)
        return made

    def issubset(self, other: Any) -> bool:
        return _within(self, other if _is_set(other) else set(other))

    def issuperset(self: Any, other: Any) -> bool:
        return all(item in self for item in other)

    def isdisjoint(self: Any, other: Any) -> bool:
        return not any(item in self for item in other)

    def __contains__(self: Any, item: Any) -> bool:
        return item in self


@methods_of(set)
class _Set(_Frozen):
    __ior__ = _operator(lambda members, other: iterating.update_set(members, other))
    __iand__, __isub__, __ixor__ = map(_operator, (_keep_only, _remove_all, _toggle))

    def add(self, item: Any) -> Any:
        return sets.add(self, item)

    def discard(self, item: Any) -> None:
        sets.discard(self, item)

    def remove(self, item: Any) -> None:
        if not sets.discard(self, item):
            raise KeyError

    def pop(self) -> Any:
        return sets.pop(self)

    def clear(self) -> Any:
        return sets.become(self, set())

    def update(self, *others: Any) -> None:
        for other in others:
            iterating.update_set(self, other)

    def intersection_update(self, *others: Any) -> None:
        sets.become(self, self.intersection(*others))

    def difference_update(self, *others: Any) -> None:
        for other in others:
            _remove_all(self, other)

    def symmetric_difference_update(self, other: Any) -> None:
        _toggle(self, other)
