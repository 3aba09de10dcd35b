"""The module `itertools`.

combinations(dice, 2)    is a generator, which reads `dice` when it is made, as the original does
"""

import itertools
from collections.abc import Callable
from typing import Any

from steelyard.simulator.native.library.marks import NOTHING, stands_for
from steelyard.simulator.native.runtime import iterating, lists, numbers

_ENDED = object()


def _size(given: Any) -> Any:
    if (size := numbers.small(given)) < 0:
        raise ValueError
    return size


@stands_for(itertools.product)
def _product(*given: Any, repeat: Any = 1) -> Any:
    return _odometer([tuple(items) for items in given] * _size(repeat))


def _odometer(pools: list[Any]) -> Any:
    places, turning = [0] * len(pools), 0 if all(pools) else -1
    while turning >= 0:
        yield tuple(pool[place] for pool, place in zip(pools, places, strict=False))
        turning = len(pools) - 1
        while turning >= 0 and places[turning] == len(pools[turning]) - 1:
            places[turning] = 0
            turning -= 1
        if turning >= 0:
            places[turning] += 1


stands_for(itertools.combinations)(lambda iterable, r: iter(choices(iterable, r, 1)))
stands_for(itertools.combinations_with_replacement)(lambda iterable, r: iter(choices(iterable, r, 0)))


def choices(items: Any, size: Any, gap: int) -> Any:
    """Something to loop over. Few choices are made at once, and many as they are needed."""
    pool = list(items)
    if _size(size) <= 3 and len(pool) <= 10:
        return iterating.choices_of(pool, size, gap)
    return _rising(pool, size, gap)


def _rising(pool: list[Any], size: int, gap: int) -> Any:
    if not size:
        yield ()
    for place in range(len(pool) - (size - 1) * gap if size else 0):
        for rest in choices(pool[place + gap :], size - 1, gap):
            yield (pool[place], *rest)


@stands_for(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Any:
    pool = list(iterable)
    return _arranged((), pool, len(pool) if r is None else _size(r))


def _arranged(start: Any, rest: list[Any], size: int) -> Any:
    if len(start) == size:
        yield start
    elif len(start) + len(rest) >= size:
        for place, item in enumerate(rest):
            if len(start) + 1 == size:
                yield (*start, item)
            else:
                yield from _arranged((*start, item), rest[:place] + rest[place + 1 :], size)


stands_for(itertools.chain)(lambda *given: (item for items in given for item in items))
stands_for(itertools.chain.from_iterable)(lambda given: (item for items in given for item in items))
stands_for(itertools.starmap)(lambda function, rows: (function(*row) for row in rows))
stands_for(itertools.compress)(lambda data, selectors: (a for a, b in zip(data, selectors, strict=False) if b))
stands_for(itertools.filterfalse)(lambda test, items: (x for x in items if not (x if test is None else test(x))))


@stands_for(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start = start + step


@stands_for(itertools.repeat)
def _repeat(object: Any, times: Any = 1 << 59) -> Any:
    return (object for _ in range(times))


def _of_an_iterator(original: Any, place: int = 0) -> Callable[[Any], Any]:
    """Registers a generator, whose argument at this place must be an iterator from the moment of the call."""

    def register(generator: Any) -> Any:
        if place:
            return stands_for(original)(lambda test, items: generator(test, iter(items)))
        return stands_for(original)(lambda items, *more, **named: generator(iter(items), *more, **named))

    return register


@_of_an_iterator(itertools.cycle)
def _cycle(source: Any) -> Any:
    seen = []
    for item in source:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@_of_an_iterator(itertools.takewhile, 1)
def _takewhile(test: Any, source: Any) -> Any:
    for item in source:
        if not test(item):
            return
        yield item


@_of_an_iterator(itertools.dropwhile, 1)
def _dropwhile(test: Any, source: Any) -> Any:
    for item in source:
        if not test(item):
            yield item
            yield from source


@_of_an_iterator(itertools.pairwise)
def _pairwise(source: Any) -> Any:
    last = NOTHING
    for item in source:
        if last is not NOTHING:
            yield last, item
        last = item


@_of_an_iterator(itertools.accumulate)
def _accumulate(source: Any, func: Any = None, *, initial: Any = None) -> Any:
    total = NOTHING if initial is None else initial
    if initial is not None:
        yield initial
    for item in source:
        total = item if total is NOTHING else total + item if func is None else func(total, item)
        yield total


@stands_for(itertools.islice)
def _islice(items: Any, first: Any, stop: Any = NOTHING, step: Any = None) -> Any:
    start, stop = (0, first) if stop is NOTHING else (first or 0, stop)
    if step is not None and step < 1:
        raise ValueError
    return _sliced(iter(items), _size(start), 1 << 59 if stop is None else _size(stop), step or 1)


def _sliced(source: Any, start: int, stop: int, step: int) -> Any:
    for place, item in zip(range(max(start, stop)), source, strict=False):
        if place >= start and (place - start) % step == 0:
            yield item


@stands_for(itertools.zip_longest)
def _zip_longest(*given: Any, fillvalue: Any = None) -> Any:
    return _longest([iter(items) for items in given], fillvalue)


def _longest(sources: list[Any], filler: Any) -> Any:
    while True:
        row = [next(source, _ENDED) for source in sources]
        if all(item is _ENDED for item in row):
            return
        yield lists.freeze([filler if item is _ENDED else item for item in row])


class _Groups:
    """What `groupby` and its groups share: the item that has been read, but not yet given out, and its key."""

    def __init__(self, source: Any, key_of: Any) -> None:
        self.source, self.key_of, self.item, self.key, self.number = source, key_of, _ENDED, _ENDED, 0

    def read(self) -> bool:
        if (item := next(self.source, _ENDED)) is not _ENDED:
            self.item, self.key = item, item if self.key_of is None else self.key_of(item)
        return item is not _ENDED

    def groups(self) -> Any:
        wanted = _ENDED
        while True:
            self.number += 1
            while self.item is _ENDED or (wanted is not _ENDED and self.key in (wanted,)):
                if not self.read():
                    return
            wanted = self.key
            yield wanted, self.group(wanted, self.number)

    def group(self, wanted: Any, number: int) -> Any:
        while number == self.number and (self.item is not _ENDED or self.read()) and self.key in (wanted,):
            item, self.item = self.item, _ENDED
            yield item


stands_for(itertools.groupby)(lambda iterable, key=None: _Groups(iter(iterable), key).groups())
