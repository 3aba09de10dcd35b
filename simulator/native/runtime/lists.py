"""Lists, tuples and ranges.

    [7, 8]    is [head, LEN 2, DATA, ROOM 4], where DATA is the address of [7, 8, -, -]

A tuple is the same without ROOM, so one piece of code reads both.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import alike, is_atom
from steelyard.simulator.native.runtime.heap import (
    bail,
    boolean,
    changing,
    has_layout,
    has_room,
    layout_of,
    new,
    reserve_more,
    tag,
    throw,
)
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, ROOM, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    field,
    inline,
    item,
    likely,
    move_four,
    move_words,
    mul_overflows,
    must,
    set_field,
    set_head,
    set_item,
    state,
)
from steelyard.simulator.native.runtime.numbers import small

SPARE = 4


@inline
def new_tuple(like: int, count: int) -> Value:
    """A small tuple, whose items the caller then sets."""
    made = new(like, 3 + count)
    set_field(made, LEN, count)
    set_field(made, DATA, made + 24)
    return made


@inline
def new_list(count: int, room: int) -> Value:
    made = new(at.A_LIST, 4 + room)
    set_field(made, LEN, count)
    set_field(made, DATA, made + 32)
    set_field(made, ROOM, room)
    return made


@inline
def new_sequence(like: int, count: int) -> Value:
    """A list or a tuple of any length, whose items the caller then sets."""
    return must(has_room(4 + count)) and new_short(like, count)


@inline
def new_short(like: int, count: int) -> Value:
    made = new(like, 4 + count + SPARE)
    set_field(made, LEN, count)
    set_field(made, DATA, made + 32)
    set_field(made, ROOM, count + SPARE)
    return made


@inline
def like_of(items: Value) -> int:
    return at.A_LIST if layout_of(items) == at.LIST else at.A_TUPLE


@inline
def copy_items(to: int, source: int, count: int) -> Value:
    """Copies four words at a time, and so needs SPARE words of room past the end."""
    move_four(to, source)
    for n in range(4, count, 4):
        move_four(to + 8 * n, source + 8 * n)
    return NONE


def copy_as(items: Value, like: int) -> Value:
    made = must(new_sequence(like, field(items, LEN)))
    copy_items(made + 32, field(items, DATA), field(items, LEN))
    return made


@inline
def freeze(items: Value) -> Value:
    """Turns a list that nothing else holds into a tuple."""
    set_head(items, at.A_TUPLE)
    return items


@inline
def as_class(items: Value, kind: Value, layout: int) -> Value:
    """Turns a list or a tuple that nothing else holds into a named tuple, or a list of the designer's class."""
    if not likely(has_layout(kind, at.HOST) and field(kind, at.BLANK) & 0xFF == layout):
        return bail("it makes a tuple of a class that only Python can")
    set_head(items, field(kind, at.BLANK))
    return items


def make_room(items: Value, count: int) -> Value:
    if count > field(items, ROOM):
        data = must(reserve_more(2 * count + SPARE))
        copy_items(data, field(items, DATA), field(items, LEN))
        set_field(items, DATA, data)
        set_field(items, ROOM, 2 * count + SPARE)
    return NONE


@inline
def push(items: Value, value: Value) -> Value:
    """Appends to a list that is being made."""
    count = field(items, LEN)
    if not likely(count < field(items, ROOM)):
        must(make_room(items, count + 1))
    set_item(field(items, DATA), count, value)
    set_field(items, LEN, count + 1)
    return NONE


def push_all(items: Value, others: Value) -> Value:
    count = field(items, LEN) + field(others, LEN)
    if count > field(items, ROOM):
        must(make_room(items, count))
    for n in range(field(others, LEN)):
        set_item(field(items, DATA), field(items, LEN) + n, item(field(others, DATA), n))
    set_field(items, LEN, count)
    return NONE


@inline
def push_if(items: Value, value: Value, answer: Value) -> Value:
    """Appends if the answer is TRUE, with no branch on it. The processor would often guess that one wrong."""
    count = field(items, LEN)
    if not likely(count < field(items, ROOM)):
        must(make_room(items, count + 1))
    set_item(field(items, DATA), count, value)
    set_field(items, LEN, count + (answer == TRUE))
    return NONE


@inline
def try_push_if(items: Value, value: Value, answer: Value) -> Value:
    """The same for `if test: items.append(value)`, where either may be unset. It is FALSE if it has done nothing."""
    if likely(items and value and has_layout(items, at.LIST) and items >= state(at.FLOOR)):
        return push_if(items, value, answer)
    return at.FALSE


@inline
def append(items: Value, value: Value) -> Value:
    must(changing(items))
    return push(items, value)


@inline
def pop_last(items: Value) -> Value:
    must(changing(items))
    if not likely(field(items, LEN)):
        return throw("IndexError")
    set_field(items, LEN, field(items, LEN) - 1)
    return element(field(items, DATA), field(items, LEN))


def pop_at(items: Value, index: Value) -> Value:
    must(changing(items))
    place, count, data = must(small(index)) >> 1, field(items, LEN), field(items, DATA)
    place += count if place < 0 else 0
    if not below(place, count):
        return throw("IndexError")
    value = item(data, place)
    if place == 0:  # So a list makes a fast queue.
        set_field(items, DATA, data + 8)
        set_field(items, ROOM, field(items, ROOM) - 1)
    else:
        move_words(data + 8 * place, data + 8 * place + 8, count - place - 1)
    set_field(items, LEN, count - 1)
    return value


def splice(items: Value, start: int, stop: int, others: Value) -> Value:
    """Puts the items of another sequence in place of those from start to stop, which lie within the list."""
    must(changing(items))
    if others == items:
        others = must(copy_as(others, at.A_LIST))
    count, added = field(items, LEN), field(others, LEN)
    must(make_room(items, count + added - (stop - start)))
    data = field(items, DATA)
    if stop < count:
        move_words(data + 8 * (start + added), data + 8 * stop, count - stop)
    move_words(data + 8 * start, field(others, DATA), added)
    set_field(items, LEN, count + added - (stop - start))
    return NONE


def join(a: Value, b: Value) -> Value:
    return must(has_room(field(a, LEN) + field(b, LEN))) and join_short(a, b)


@inline
def join_short(a: Value, b: Value) -> Value:
    made = new_short(like_of(a), field(a, LEN) + field(b, LEN))
    copy_items(made + 32, field(a, DATA), field(a, LEN))
    copy_items(made + 32 + 8 * field(a, LEN), field(b, DATA), field(b, LEN))
    return made


def repeat(items: Value, times: int) -> Value:
    count = field(items, LEN)
    times = times if times > 0 and count else 0
    made = must(new_sequence(like_of(items), 1 << 60 if mul_overflows(8 * count, times) else count * times))
    for n in range(times):
        copy_items(made + 32 + 8 * n * count, field(items, DATA), count)
    return made


@inline
def _is_match(held: Value, value: Value) -> Value:
    return boolean(held == value) if likely(is_atom(held) and is_atom(value)) else alike(held, value)


def find(items: Value, value: Value) -> Value:
    """The index of the first item that is equal to the value, or -1."""
    n = 0
    while n < field(items, LEN):
        if must(_is_match(element(field(items, DATA), n), value)) == TRUE:
            return tag(n)
        n += 1
    return tag(-1)


def count_of(items: Value, value: Value) -> Value:
    n, count = 0, 0
    while n < field(items, LEN):
        count += must(_is_match(element(field(items, DATA), n), value)) == TRUE
        n += 1
    return tag(count)


def reverse(items: Value) -> Value:
    must(changing(items))
    data, last = field(items, DATA), field(items, LEN) - 1
    for n in range((last + 1) >> 1):
        first = item(data, n)
        set_item(data, n, item(data, last - n))
        set_item(data, last - n, first)
    return NONE


@inline
def steps_between(start: int, stop: int, step: int) -> int:
    if step > 0:
        return (stop - start - 1) // step + 1 if stop > start else 0
    return (start - stop - 1) // -step + 1 if start > stop else 0


@inline
def new_range(start: int, stop: int, step: int) -> Value:
    if not likely(step):
        return throw("ValueError")
    if not likely(below(start + (1 << 60), 1 << 61) and below(stop + (1 << 60), 1 << 61)):
        return bail("it makes a vast range")
    made = new(at.A_RANGE, 5)
    set_field(made, LEN, steps_between(start, stop, step))
    set_field(made, at.START, start)
    set_field(made, at.STEP, step)
    set_field(made, at.STOP, stop)
    return made


@inline
def _bound(given: Value, count: int, backwards: int, default: int) -> Value:
    if given == NONE:
        return tag(default)
    place = must(small(given)) >> 1
    place += count if place < 0 else 0
    return tag(-backwards if place < 0 else count - backwards if place >= count else place)


@inline
def slice_range(count: int, lower: Value, upper: Value, stride: Value) -> Value:
    """The indices that a slice picks from so many items."""
    step = 1 if stride == NONE else must(small(stride)) >> 1
    start = must(_bound(lower, count, step < 0, count - 1 if step < 0 else 0))
    return new_range(start >> 1, must(_bound(upper, count, step < 0, -1 if step < 0 else count)) >> 1, step)


def slice_of(items: Value, lower: Value, upper: Value, stride: Value) -> Value:
    picked = must(slice_range(field(items, LEN), lower, upper, stride))
    count, start, step = field(picked, LEN), field(picked, at.START), field(picked, at.STEP)
    made = must(new_sequence(like_of(items), count))
    for n in range(count):
        set_item(made + 32, n, item(field(items, DATA), start + n * step))
    return made


def part_of(span: Value, part: int) -> int:
    """A range's START, STEP or STOP."""
    return field(span, part)
