"""Loops over anything.

    source = begin(thing)                    a list stays itself; a text becomes a tuple of its letters
    value = step(source, place, stamp)       the next item, or ABSENT; then `place = after(source, place)`

The loop keeps `place` and `stamp` itself, so it makes no iterator.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime import lists, sets, sorting
from steelyard.simulator.native.runtime.heap import (
    bail,
    changing,
    has_layout,
    has_room,
    is_exactly,
    is_sequence,
    layout_of,
    library,
    new,
    reserve,
    tag,
    throw,
    tick,
)
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import (
    element,
    field,
    inline,
    item,
    jump,
    likely,
    must,
    set_field,
    set_item,
)

RUNNING, FINISHED = -1, -2
"""A generator's PLACE, when it is not waiting at a `yield`."""


@inline
def begin(thing: Value) -> Value:
    if likely(layout_of(thing) and layout_of(thing) <= at.SET):
        return thing
    return _begin(thing)


def _begin(thing: Value) -> Value:
    return thing if is_iterator(thing) else library("iterate", thing, 0, 0)


@inline
def is_iterator(thing: Value) -> bool:
    return layout_of(thing) == at.GENERATOR or layout_of(thing) == at.ITERATOR


@inline
def stamp_of(source: Value) -> int:
    return field(source, at.STAMP) if has_layout(source, at.DICT) or has_layout(source, at.SET) else 0


@inline
def step(source: Value, place: int, stamp: int) -> Value:
    if likely(is_sequence(source)):
        return step_items(source, place, stamp)
    return step_range(source, place, stamp) if has_layout(source, at.RANGE) else _step(source, place, stamp)


@inline
def step_items(items: Value, place: int, stamp: int) -> Value:
    return element(field(items, DATA), place) if place < field(items, LEN) else ABSENT


@inline
def step_range(span: Value, place: int, stamp: int) -> Value:
    return tag(field(span, at.START) + place * field(span, at.STEP)) if place < field(span, LEN) else ABSENT


@inline
def after(source: Value, place: int) -> int:
    return place + 1 if likely(not has_layout(source, at.SET)) else _next_used(source, place) + 1


def _next_used(members: Value, place: int) -> int:
    while place <= field(members, at.SET_MASK) and not sets.is_used(field(members, DATA) + 16 * place):
        place += 1
    return place


@inline
def step_keys(table: Value, place: int, stamp: int) -> Value:
    if not likely(field(table, at.STAMP) == stamp):
        return bail("it changes a dict while looping over it")
    return element(field(table, DATA), place) if place < field(table, LEN) else ABSENT


def _step(source: Value, place: int, stamp: int) -> Value:
    if has_layout(source, at.DICT):
        return step_keys(source, place, stamp)
    if not has_layout(source, at.SET):
        return advance(source)
    if field(source, at.STAMP) != stamp:
        return bail("it changes a set while looping over it")
    place = _next_used(source, place)
    return item(field(source, DATA), 2 * place) if place <= field(source, at.SET_MASK) else ABSENT


def iterator(thing: Value) -> Value:
    source = must(begin(thing))
    if is_iterator(source):
        return source
    made = new(at.AN_ITERATOR, 4)
    set_field(made, at.SOURCE, source)
    set_field(made, at.AT, 0)
    set_field(made, at.SEEN, stamp_of(source))
    return made


def advance(source: Value) -> Value:
    """The next item of a generator or an iterator, or ABSENT."""
    must(changing(source))
    place = field(source, at.PLACE)
    if place == FINISHED:
        return ABSENT
    if has_layout(source, at.ITERATOR):
        value = must(step(field(source, at.SOURCE), place, field(source, at.SEEN)))
        set_field(source, at.AT, FINISHED if value == ABSENT else after(field(source, at.SOURCE), place))
        return value
    if place == RUNNING:
        return bail("a generator is used while it runs, or after it has failed")
    set_field(source, at.PLACE, RUNNING)
    value = jump(field(source, at.RESUME), field(source, at.OWNER), source, place, 0, 0, 0)
    if value == ABSENT:
        set_field(source, at.PLACE, FINISHED)
    return value or library("escape", 0, 0, 0)


def extend(items: Value, thing: Value) -> Value:
    if is_sequence(thing):
        return changing(items) and lists.push_all(items, thing)
    if has_layout(thing, at.RANGE):
        must(changing(items) and lists.make_room(items, field(items, LEN) + field(thing, LEN)))
        for n in range(field(thing, LEN)):
            set_item(field(items, DATA), field(items, LEN) + n, step_range(thing, n, 0))
        set_field(items, LEN, field(items, LEN) + field(thing, LEN))
        return NONE
    source = must(begin(thing))
    place, stamp = 0, stamp_of(source)
    while (value := must(step(source, place, stamp))) != ABSENT:
        place = after(source, place)
        must(tick() and lists.append(items, value))
    return NONE


def list_of(thing: Value) -> Value:
    if is_sequence(thing) or has_layout(thing, at.DICT):
        return lists.copy_as(thing, at.A_LIST)
    if has_layout(thing, at.SET):
        return sets.listed(thing)
    made = lists.new_list(0, 8)
    return extend(made, thing) and made


@inline
def unpack(thing: Value, count: int) -> int:
    """The address of the items of something that must have just so many."""
    if likely(is_sequence(thing) and field(thing, LEN) == count):
        return field(thing, DATA)
    return _unpack(thing, count)


def _unpack(thing: Value, count: int) -> int:
    source, data = must(iterator(thing)), field(must(lists.new_sequence(at.A_LIST, count + 1)), DATA)
    for n in range(count + 1):
        set_item(data, n, must(advance(source)))
        if (item(data, n) == ABSENT) != (n == count):
            return throw("ValueError")
    return data


def unpack_starred(thing: Value, before: int, behind: int) -> int:
    """The same for a target such as `first, *rest`."""
    items = must(list_of(thing))
    stop = field(items, LEN) - behind
    if stop < before:
        return throw("ValueError")
    rest = lists.new_tuple(at.A_TUPLE, 1)
    set_item(field(rest, DATA), 0, must(lists.slice_of(items, tag(before), tag(stop), NONE)))
    must(lists.splice(items, before, stop, rest))
    return field(items, DATA)


def update_set(members: Value, thing: Value) -> Value:
    if has_layout(thing, at.SET):
        return sets.merge(members, thing) and members
    if is_sequence(thing):
        return sets.add_all(members, thing)
    if is_exactly(thing, at.A_DICT):
        must(sets.expect(members, field(thing, LEN)))
    source = must(begin(thing))
    place, stamp = 0, stamp_of(source)
    while (value := must(step(source, place, stamp))) != ABSENT:
        place = after(source, place)
        must(tick() and sets.add(members, value))
    return members


@inline
def reversible(thing: Value) -> Value:
    """A sequence to read from its end, or else an iterator that goes backwards itself."""
    return thing if likely(is_sequence(thing) or has_layout(thing, at.RANGE)) else library("reversible", thing, 0, 0)


@inline
def step_back(source: Value, place: int) -> Value:
    return step(source, place, 0) if place >= 0 or is_iterator(source) else ABSENT


def sorted_distinct(thing: Value) -> Value:
    """`sorted(set(thing))`, which needs no set for a short list of just numbers or just texts."""
    if must(has_room(0)) and is_sequence(thing) and field(thing, LEN) < 64 and (made := sorting.distinct_atoms(thing)):
        return made
    made = must(sets.listed(must(update_set(sets.new_set(at.A_SET), thing))))
    return sorting.sort(made, made)


def values_of(thing: Value) -> Value:
    """`list(thing.values())`."""
    if not has_layout(thing, at.DICT):
        return library("values_of", thing, 0, 0)
    made = must(lists.new_sequence(at.A_LIST, field(thing, LEN)))
    return lists.copy_items(field(made, DATA), field(thing, at.VALUES), field(thing, LEN)) and made


@inline
def _pairs_of(data: int, count: int, gap: int) -> Value:
    made, used = must(lists.new_sequence(at.A_LIST, count * count)), 0
    for first in range(count):
        for second in range(first + gap, count):
            set_item(made + 32, used, pair := lists.new_tuple(at.A_TUPLE, 2))
            set_item(pair + 24, 0, item(data, first))
            set_item(pair + 24, 1, item(data, second))
            used += 1
    set_field(made, LEN, used)
    return made


def choices_of(pool: Value, size: int, gap: int) -> Value:
    """A list of each choice of so many items, where each lies at least `gap` after the one before."""
    if size == 2:
        return _pairs_of(field(pool, DATA), field(pool, LEN), gap)
    made, places = lists.new_list(0, 12), must(reserve(size + 1))
    turning, last = -1 if size and (size - 1) * gap >= field(pool, LEN) else 0, field(pool, LEN) - 1
    for n in range(size):
        set_item(places, n, n * gap)
    while turning >= 0:
        chosen = lists.new_tuple(at.A_TUPLE, size)
        for n in range(size):
            set_item(field(chosen, DATA), n, item(field(pool, DATA), item(places, n)))
        must(lists.push(made, chosen))
        turning = size - 1
        while turning >= 0 and item(places, turning) == last - (size - 1 - turning) * gap:
            turning -= 1
        for n in range(turning, size if turning >= 0 else -1):
            set_item(places, n, item(places, n) + 1 if n == turning else item(places, n - 1) + gap)
    return made
