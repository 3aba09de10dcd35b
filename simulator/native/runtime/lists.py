"""Lists, tuples and ranges.

    [7, 8]    is [head, LEN 2, DATA, ROOM 4], where DATA is the address of [7, 8, -, -]

A tuple is the same without ROOM, so one piece of code reads both.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import alike, is_atom, ordered
from steelyard.simulator.native.runtime.heap import (
    allocate,
    bail,
    boolean,
    changing,
    has_layout,
    has_room,
    is_exactly,
    layout_of,
    library,
    new,
    reserve,
    reserve_more,
    tag,
    throw,
    tick,
)
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, ROOM, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    field,
    head,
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
_RUN = 12
"""So many items are sorted by insertion, before merging."""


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


def sort(items: Value, keys: Value) -> Value:
    """Sorts a new list by another, or by itself. For numbers and texts, any stable sort agrees with Python's."""
    count = field(items, LEN)
    if count < 2:
        return items
    if count <= _RUN and _sort_packed(items, keys, count):
        return items
    for n in range(count):
        if must(_has_one_order(element(field(keys, DATA), n), 0)) != TRUE:
            return library("sort_as_python", items, keys, 0)
    if items == keys and count <= _RUN:
        return _sort_few(items, field(items, DATA), count)
    pairs = must(reserve(4 * count + 1))
    for n in range(count):
        key, place = element(field(keys, DATA), n), n
        while place % _RUN and must(_less(key, element(pairs, 2 * place - 2))) == TRUE:
            _move_pair(pairs, place, pairs, place - 1)
            place -= 1
        set_item(pairs, 2 * place, key)
        set_item(pairs, 2 * place + 1, item(field(items, DATA), n))
    spare, width = pairs + 16 * count, _RUN
    while width < count:
        for start in range(0, count, 2 * width):
            must(_merge(spare, pairs, start, _least(start + width, count), _least(start + 2 * width, count)))
        pairs, spare, width = spare, pairs, 2 * width
    for n in range(count):
        set_item(field(items, DATA), n, item(pairs, 2 * n + 1))
    return items


@inline
def _sort_packed(items: Value, keys: Value, count: int) -> Value:
    """Sorts by counting the smaller keys, if each fits in a word. Otherwise it gives 0, and has done nothing."""
    words, first = allocate(2 * count), item(field(keys, DATA), 0)
    for n in range(count):
        key = element(field(keys, DATA), n)
        must(key & 1 == first & 1 and (below(key + (1 << 58), 1 << 59) or not key & 1))
        set_item(words, n, (key if key & 1 else must(_packed(key))) << 4 | n)
        set_item(words, count + n, item(field(items, DATA), n))
    for n in range(count):
        place = 0
        for other in range(count):
            place += item(words, other) < item(words, n)
        set_item(field(items, DATA), place, item(words, count + n))
    return items


@inline
def _packed(key: Value) -> int:
    """A number that is in order as this tuple of up to four small counts is, or 0 for any other key."""
    must(is_exactly(key, at.A_TUPLE) and field(key, LEN) <= 4)
    word, odd = 1, 0
    for n in range(4):
        is_there = -(n < field(key, LEN))
        part = item(field(key, DATA), n & is_there)
        odd |= (part & ~0x3FFE ^ 1) & is_there
        word = word << 14 | part & is_there
    return 0 if odd else word


@inline
def _sort_few(items: Value, data: int, count: int) -> Value:
    for n in range(count):
        key, place = element(data, n), n
        while place and must(_less(key, element(data, place - 1))) == TRUE:
            set_item(data, place, item(data, place - 1))
            place -= 1
        set_item(data, place, key)
    return items


@inline
def _less(a: Value, b: Value) -> Value:
    if has_layout(a, at.STR) and has_layout(b, at.STR) and (a == b or field(a, at.TEXT) != field(b, at.TEXT)):
        return boolean(below(field(a, at.TEXT), field(b, at.TEXT)))
    if has_layout(a, at.TUPLE) and has_layout(b, at.TUPLE) and field(a, LEN) and field(b, LEN):
        x, y = item(field(a, DATA), 0), item(field(b, DATA), 0)
        if x & y & 1 and x != y:
            return boolean(x < y)
    return ordered(at.LT, a, b)


def distinct_atoms(items: Value) -> Value:
    """The different items in order, if all are small whole numbers or all are texts. Otherwise 0, with no failure."""
    made, count = new_short(at.A_LIST, field(items, LEN)), 0
    for n in range(field(items, LEN)):
        value, is_new = item(field(items, DATA), n), 1
        must(value & 1 == item(field(items, DATA), 0) & 1 and (value & 1 or has_layout(value, at.STR)))
        for other in range(count):
            is_new &= item(made + 32, other) != value
        set_item(made + 32, count, value)
        count += is_new
    set_field(made, LEN, count)
    return _by_rank(made) or sort(made, made)


@inline
def _by_rank(items: Value) -> Value:
    """Sorts by counting the smaller ones, which has no branch to guess wrong. It gives 0 if two texts begin alike."""
    count, total = field(items, LEN), 0
    keys, ranked = allocate(count), new_short(at.A_LIST, count)
    for n in range(count):
        value = item(items + 32, n)
        set_item(keys, n, value if value & 1 else field(value, at.TEXT) ^ 1 << 63)
    for n in range(count):
        place = 0
        for other in range(count):
            place += item(keys, other) < item(keys, n)
        set_item(ranked + 32, place, item(items + 32, n))
        total += place
    return ranked if 2 * total == count * (count - 1) else 0


@inline
def _has_one_order(key: Value, depth: int) -> Value:
    """Whether a key is made of numbers and texts alone, so that any two are either in order or equal."""
    layout = layout_of(key)
    if likely(not layout or layout == at.STR or layout == at.FLOAT or layout == at.MIXED):
        return TRUE
    return _all_have_one_order(key, depth)


def _all_have_one_order(key: Value, depth: int) -> Value:
    if layout_of(key) > at.TUPLE or head(key) & at.OWN_ORDER or depth > 3:
        return boolean(has_layout(key, at.WIDE))
    for n in range(field(key, LEN)):
        if must(tick() and _has_one_order(element(field(key, DATA), n), depth + 1)) != TRUE:
            return at.FALSE
    return TRUE


@inline
def _least(a: int, b: int) -> int:
    return a if a < b else b


@inline
def _move_pair(to: int, place: int, source: int, other: int) -> Value:
    set_item(to, 2 * place, item(source, 2 * other))
    set_item(to, 2 * place + 1, item(source, 2 * other + 1))
    return NONE


def _merge(to: int, pairs: int, start: int, middle: int, stop: int) -> Value:
    left, right = start, middle
    for place in range(start, stop):
        takes_right = left == middle
        if left < middle and right < stop:
            takes_right = must(_less(element(pairs, 2 * right), element(pairs, 2 * left))) == TRUE
        _move_pair(to, place, pairs, right if takes_right else left)
        left, right = left + 1 - takes_right, right + takes_right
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


@inline
def sort_either_way(items: Value, keys: Value, backwards: bool) -> Value:
    if backwards:
        return _sort_backwards(items, keys)
    data = field(items, DATA)
    if items == keys and field(items, LEN) == 2 and item(data, 0) & item(data, 1) & 1:
        a, b = item(data, 0), item(data, 1)
        set_item(data, 0, _least(a, b))
        set_item(data, 1, a ^ b ^ _least(a, b))
        return items
    return sort(items, keys)


def _sort_backwards(items: Value, keys: Value) -> Value:
    """Equal items keep their order even so."""
    must(reverse(items) and (keys == items or reverse(keys)))
    return sort(items, keys) and reverse(items) and items


def part_of(span: Value, part: int) -> int:
    """A range's START, STEP or STOP."""
    return field(span, part)
