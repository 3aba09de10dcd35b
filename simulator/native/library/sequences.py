"""The methods of lists, tuples, ranges and deques.

hand.remove(card)    finds the first equal card, and closes the gap
"""

from collections import deque
from typing import Any

from steelyard.simulator.native.library.builtins import repr_in_python, sorted_
from steelyard.simulator.native.library.marks import NOTHING, methods_of, stands_for
from steelyard.simulator.native.runtime import comparing, heap, iterating, lists, numbers
from steelyard.simulator.native.runtime import layout as at


def _index(items: Any, value: Any, start: Any = NOTHING, stop: Any = NOTHING) -> Any:
    if start is NOTHING:
        place = lists.find(items, value)
    else:
        picked = lists.slice_range(
            len(items), numbers.small(start), None if stop is NOTHING else numbers.small(stop), None
        )
        place = next((place for place in picked if comparing.alike(items[place], value)), -1)
    if place < 0:
        raise ValueError
    return place


def _times(items: Any, count: Any) -> Any:
    return lists.repeat(items, count) if isinstance(count, int) else NotImplemented


@methods_of(tuple)
class _Tuple:
    index, __mul__, __rmul__ = _index, _times, _times

    def count(self, value: Any) -> Any:
        return lists.count_of(self, value)

    def __add__(self, other: Any) -> Any:
        return lists.join(self, other) if isinstance(other, tuple) else NotImplemented

    def __getitem__(self: Any, place: Any) -> Any:
        return self[place]

    def __lt__(self: Any, other: Any) -> Any:
        return tuple(self) < tuple(other) if isinstance(other, tuple) else NotImplemented

    def __gt__(self: Any, other: Any) -> Any:
        return tuple(self) > tuple(other) if isinstance(other, tuple) else NotImplemented


@stands_for(tuple.__new__)
def _new_tuple(kind: Any, items: Any = ()) -> Any:
    return lists.as_class(list(items), kind, at.TUPLE)


@methods_of(list)
class _List:
    index, count, __getitem__, __mul__, __rmul__ = _index, _Tuple.count, _Tuple.__getitem__, _times, _times

    def __init__(self: Any, items: Any = ()) -> None:
        self[:] = items

    def append(self, item: Any) -> Any:
        return lists.append(self, item)

    def extend(self, items: Any) -> Any:
        return iterating.extend(self, items)

    def pop(self, place: Any = -1) -> Any:
        return lists.pop_at(self, place)

    def insert(self: Any, place: Any, item: Any) -> Any:
        start = lists.slice_range(len(self), numbers.small(place), None, None).start
        return lists.splice(self, start, start, (item,))

    def remove(self, item: Any) -> None:
        lists.pop_at(self, _index(self, item))

    def clear(self: Any) -> Any:
        return lists.splice(self, 0, len(self), ())

    def copy(self: Any) -> Any:
        return list(self)

    def reverse(self) -> Any:
        return lists.reverse(self)

    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        items = list(self)
        self.clear()  # As in Python, a key finds the list empty.
        try:
            items = sorted_(items, key=key, reverse=reverse)
        except Exception:
            heap.bail("it fails in the middle of a sort")
        if self:
            heap.bail("it changes a list while sorting it")
        self.extend(items)

    def __delitem__(self, place: Any) -> None:
        lists.pop_at(self, place)

    def __imul__(self: Any, count: Any) -> Any:  # type: ignore[misc]
        self[:] = self * numbers.small(count)
        return self


@methods_of(range)
class _Range:
    start = property(lambda self: lists.part_of(self, at.START))
    step = property(lambda self: lists.part_of(self, at.STEP))
    stop = property(lambda self: lists.part_of(self, at.STOP))

    def index(self: Any, value: Any) -> Any:
        return list(self).index(value)

    def count(self: Any, value: Any) -> Any:
        return int(value in self)

    def __eq__(self: Any, other: Any) -> Any:
        return type(other) is range and len(self) == len(other) and list(self[:2]) == list(other[:2])


@methods_of(deque)
class _Deque:
    """A list, which is quick to pop from the front too. `changes` counts them, since a loop must notice any."""

    __repr__ = repr_in_python

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and numbers.small(maxlen) < 0:
            raise ValueError
        self.held, self.maxlen, self.changes = list[Any](), maxlen, 0
        self.extend(iterable)

    def _changed(self) -> list[Any]:
        self.changes += 1
        return self.held

    def append(self, item: Any) -> None:
        self._changed().append(item)
        if self.maxlen is not None and len(self.held) > self.maxlen:
            self.held.pop(0)

    def appendleft(self, item: Any) -> None:
        self._changed().insert(0, item)
        if self.maxlen is not None and len(self.held) > self.maxlen:
            self.held.pop()

    def extend(self, items: Any) -> None:
        for item in list(items) if items is self else items:
            self.append(item)

    def extendleft(self, items: Any) -> None:
        for item in list(items) if items is self else items:
            self.appendleft(item)

    def insert(self, place: Any, item: Any) -> None:
        if len(self.held) == self.maxlen:
            raise IndexError
        self._changed().insert(place, item)

    def pop(self) -> Any:
        return self._changed().pop()

    def popleft(self) -> Any:
        return self._changed().pop(0)

    def remove(self, item: Any) -> None:
        self._changed().remove(item)

    def clear(self) -> None:
        self._changed().clear()

    def reverse(self) -> None:
        self._changed().reverse()

    def rotate(self, n: Any = 1) -> None:
        cut = -numbers.small(n) % (len(self._changed()) or 1)
        self.held = self.held[cut:] + self.held[:cut]

    def copy(self) -> Any:
        return deque(self.held, self.maxlen)

    def count(self, item: Any) -> Any:
        return self.held.count(item)

    def index(self, item: Any, start: Any = NOTHING, stop: Any = NOTHING) -> Any:
        return _index(self.held, item, start, stop)

    def __len__(self) -> int:
        return len(self.held)

    def __contains__(self, item: Any) -> bool:
        return item in self.held

    def __getitem__(self, place: Any) -> Any:
        return self.held[place]

    def __setitem__(self, place: Any, item: Any) -> None:
        self.held[place] = item

    def __delitem__(self, place: Any) -> None:
        del self._changed()[place]

    def __iter__(self) -> Any:
        return self._items(self.held, self.changes)

    def _items(self, items: Any, changes: int) -> Any:
        for item in items:
            if changes != self.changes:
                break
            yield item
        if changes != self.changes:
            heap.bail("it changes a deque while looping over it")

    def __reversed__(self) -> Any:
        return self._items(reversed(self.held), self.changes)

    def __eq__(self, other: Any) -> Any:
        return self.held == other.held if type(other) is type(self) else NotImplemented

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __add__(self, other: Any) -> Any:
        return self.copy().__iadd__(other) if type(other) is type(self) else NotImplemented
