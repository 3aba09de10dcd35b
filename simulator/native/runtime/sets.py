"""Sets, which keep their members in the very order that CPython's do.

    {8, 1}    has DATA [8, its hash, 1, its hash, 0, 0, ...], since 8 falls in the first of eight entries

A game may loop over a set or pop from it, so the probing, the growth and the reuse of emptied entries all follow
CPython's rules. An entry holds 0 if it was never used, and ABSENT if its member was removed.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import FAILED, alike, hash_of
from steelyard.simulator.native.runtime.heap import bail, boolean, changing, is_exactly, new, reserve_more, throw
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, FILL, LEN, NONE, SET_MASK, STAMP, TRUE, Value
from steelyard.simulator.native.runtime.lists import new_sequence
from steelyard.simulator.native.runtime.memory import (
    field,
    inline,
    item,
    move_words,
    must,
    set_field,
    set_item,
    shift_down,
)

_NEIGHBOURS = 9
"""How many of the following entries are tried, before a jump."""


def new_set(like: int) -> Value:
    made = new(like, 7 + 16)
    set_field(made, LEN, 0)
    set_field(made, DATA, made + 56)
    set_field(made, FILL, 0)
    set_field(made, at.FINGER, 0)
    set_field(made, STAMP, 0)
    set_field(made, SET_MASK, 7)
    for n in range(16):
        set_item(made + 56, n, 0)
    return made


@inline
def _probe(members: Value, key: Value, hashed: int) -> int:
    """The address of the key's entry, or else of the one that it would take. A key of 0 is known to be new."""
    table, mask, stamp = field(members, DATA), field(members, SET_MASK), field(members, STAMP)
    place, perturb, emptied = hashed & mask, hashed, 0
    while True:
        for n in range(place, place + 1 + (_NEIGHBOURS if place + _NEIGHBOURS <= mask else 0)):
            entry = table + 16 * n
            held = item(entry, 0)
            if not held:
                return emptied or entry
            if held == ABSENT:
                emptied = entry
            elif key and item(entry, 1) == hashed:
                is_it = must(alike(held, key)) == TRUE
                if stamp != field(members, STAMP):
                    return bail("it changes a set while comparing its members")
                if is_it:
                    return entry
        perturb = shift_down(perturb, 5)
        place = place * 5 + 1 + perturb & mask


@inline
def is_used(entry: int) -> bool:
    return item(entry, 0) != 0 and item(entry, 0) != ABSENT


def _refill(members: Value, table: int, mask: int) -> Value:
    for n in range(mask + 1):
        if is_used(table + 16 * n):
            entry = _probe(members, 0, item(table, 2 * n + 1))
            set_item(entry, 0, item(table, 2 * n))
            set_item(entry, 1, item(table, 2 * n + 1))
    set_field(members, FILL, field(members, LEN))
    set_field(members, STAMP, field(members, STAMP) + 1)
    return NONE


def _resize(members: Value, least: int) -> Value:
    size, table, mask = 8, field(members, DATA), field(members, SET_MASK)
    while size <= least:
        size *= 2
    if size == 8 and mask == 7 and field(members, FILL) == field(members, LEN):
        return NONE
    fresh = must(reserve_more(2 * size))
    for n in range(2 * size):
        set_item(fresh, n, 0)
    set_field(members, DATA, fresh)
    set_field(members, SET_MASK, size - 1)
    return _refill(members, table, mask)


@inline
def _occupy(members: Value, entry: int, key: Value, hashed: int) -> Value:
    is_fresh, count = not item(entry, 0), field(members, LEN) + 1
    set_item(entry, 0, key)
    set_item(entry, 1, hashed)
    set_field(members, LEN, count)
    set_field(members, STAMP, field(members, STAMP) + 1)
    set_field(members, FILL, field(members, FILL) + is_fresh)
    if is_fresh and field(members, FILL) * 5 >= field(members, SET_MASK) * 3:
        return _resize(members, count * (2 if count > 50000 else 4))
    return NONE


def add_new(members: Value, key: Value, hashed: int) -> Value:
    """Adds a key that is known to be new, without comparing it with any."""
    return _occupy(members, _probe(members, 0, hashed), key, hashed)


def add(members: Value, key: Value) -> Value:
    must(changing(members))
    hashed = hash_of(key)
    entry = must(hashed != FAILED and _probe(members, key, hashed))
    return NONE if is_used(entry) else _occupy(members, entry, key, hashed)


@inline
def add_to_set(members: Value, key: Value) -> Value:
    return add(members, key) if is_exactly(members, at.A_SET) else bail("it adds to a frozenset")


def _entry_of(members: Value, key: Value) -> int:
    hashed = hash_of(key)
    return hashed != FAILED and _probe(members, key, hashed)


@inline
def has(members: Value, key: Value) -> Value:
    return boolean(is_used(must(_entry_of(members, key))))


@inline
def _vacate(members: Value, entry: int) -> Value:
    must(changing(members))
    set_item(entry, 0, ABSENT)
    set_field(members, LEN, field(members, LEN) - 1)
    set_field(members, STAMP, field(members, STAMP) + 1)
    return TRUE


def discard(members: Value, key: Value) -> Value:
    """Removes a member, and says whether it was there."""
    entry = must(_entry_of(members, key))
    return _vacate(members, entry) if is_used(entry) else at.FALSE


def pop(members: Value) -> Value:
    if not field(members, LEN):
        return throw("KeyError")
    place = field(members, at.FINGER) & field(members, SET_MASK)
    while not is_used(field(members, DATA) + 16 * place):
        place = place + 1 & field(members, SET_MASK)
    key = item(field(members, DATA), 2 * place)
    must(_vacate(members, field(members, DATA) + 16 * place))
    set_field(members, at.FINGER, place + 1)
    return key


def expect(members: Value, more: int) -> Value:
    """Grows a set ahead of taking in a set or a dict."""
    must(changing(members))
    if (field(members, FILL) + more) * 5 >= field(members, SET_MASK) * 3:
        return _resize(members, (field(members, LEN) + more) * 2)
    return NONE


def merge(members: Value, others: Value) -> Value:
    count, table, mask = field(others, LEN), field(others, DATA), field(others, SET_MASK)
    if members == others or not count:
        return NONE
    must(expect(members, count))
    if field(members, FILL):
        for n in range(mask + 1):
            if is_used(table + 16 * n):
                must(add(members, item(table, 2 * n)))
        return NONE
    set_field(members, LEN, count)
    if field(members, SET_MASK) != mask or field(others, FILL) != count:
        return _refill(members, table, mask)
    move_words(field(members, DATA), table, 2 * mask + 2)
    return _refill(members, table, -1)


def tidy(members: Value) -> Value:
    """Sheds the emptied entries, if a difference has left many."""
    count = field(members, LEN)
    if field(members, FILL) - count > field(members, SET_MASK) >> 2:
        must(changing(members))
        return _resize(members, count * (2 if count > 50000 else 4))
    return NONE


def become(members: Value, fresh: Value) -> Value:
    """Takes over the table of a set that nothing else holds."""
    must(changing(members))
    set_field(members, LEN, field(fresh, LEN))
    set_field(members, DATA, field(fresh, DATA))
    set_field(members, FILL, field(fresh, FILL))
    set_field(members, SET_MASK, field(fresh, SET_MASK))
    set_field(members, STAMP, field(members, STAMP) + 1)
    return NONE


def listed(members: Value) -> Value:
    made, count = must(new_sequence(at.A_LIST, field(members, LEN))), 0
    for n in range(field(members, SET_MASK) + 1):
        key = item(field(members, DATA), 2 * n)
        set_item(field(made, DATA), count, key)
        count += (key != 0) & (key != ABSENT)
    return made


def add_all(members: Value, items: Value) -> Value:
    n = 0
    while n < field(items, LEN):
        must(add(members, item(field(items, DATA), n)))
        n += 1
    return members
