"""Putting a new list in order, for `sorted` and `list.sort`.

    sort(["c", "b", "a"], [3, 1, 1])    gives ["b", "a", "c"]

Items with equal keys keep their order, as in Python.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import is_row, ordered
from steelyard.simulator.native.runtime.heap import (
    allocate,
    boolean,
    has_layout,
    is_exactly,
    layout_of,
    library,
    reserve,
    tick,
)
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, TRUE, Value
from steelyard.simulator.native.runtime.lists import new_list, new_short, reverse
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_field,
    set_item,
    slot,
)

_RUN = 12
"""So many items are sorted by insertion, before merging."""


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


def sort(items: Value, keys: Value) -> Value:
    """Sorts a new list by another, or by itself. For numbers and texts, any stable sort agrees with Python's."""
    count = field(items, LEN)
    if count < 2:
        return items
    if count <= _RUN and _sort_packed(items, keys, count):
        return items
    if is_row(item(field(keys, DATA), 0)):
        keys = must(_places(keys, count))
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


def _places(keys: Value, count: int) -> Value:
    """The texts that these rows of a table sort by, or the keys themselves if any is no row."""
    made = must(new_list(count, count))
    for n in range(count):
        if not is_row(element(field(keys, DATA), n)):
            return keys
        set_item(field(made, DATA), n, slot(item(field(keys, DATA), n), at.PLAIN))
    return made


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
