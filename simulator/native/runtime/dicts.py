"""Dicts, and so counters and default dicts.

    {"a": 1}    has DATA ["a", ..., its hash, ...], VALUES [1, ...], and an INDEX from hashes to places

Keys are only ever added at the end of DATA, so copies of a dict share it and the INDEX. A copy has no ROOM, and
ignores places past its own length.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import FAILED, alike, hash_of
from steelyard.simulator.native.runtime.heap import (
    allocate,
    bail,
    changing,
    has_layout,
    is_exactly,
    library,
    new,
    reserve,
    reserve_more,
    tag,
    throw,
)
from steelyard.simulator.native.runtime.layout import (
    ABSENT,
    DATA,
    INDEX,
    LEN,
    MASK,
    NONE,
    ROOM,
    STAMP,
    TRUE,
    VALUES,
    Value,
)
from steelyard.simulator.native.runtime.lists import SPARE, copy_items
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    entry_at,
    field,
    head,
    inline,
    item,
    likely,
    move_four,
    must,
    set_entry,
    set_field,
    set_item,
    state_address,
)


@inline
def new_dict(like: int) -> Value:
    made = new(like, 9)
    set_field(made, LEN, 0)
    set_field(made, DATA, made)
    set_field(made, VALUES, made)
    set_field(made, ROOM, 0)
    set_field(made, STAMP, 0)
    set_field(made, INDEX, state_address(at.ZEROS))
    set_field(made, MASK, 0)
    set_field(made, at.FACTORY, NONE)
    return made


@inline
def hashes_of(table: Value) -> int:
    """They lie just before the INDEX, which has four entries for each."""
    return field(table, INDEX) - 2 * (field(table, MASK) + 1)


@inline
def _place(table: Value, key: Value, hashed: int) -> Value:
    """The place of a key among the keys, or ABSENT."""
    entry = entry_at(field(table, INDEX), hashed & field(table, MASK))
    if likely(below(entry - 1, field(table, LEN)) and item(field(table, DATA), entry - 1) == key):
        return tag(entry - 1)
    return _search(table, key, hashed) if entry else ABSENT


def _search(table: Value, key: Value, hashed: int) -> Value:
    probe, stamp = hashed, field(table, STAMP)
    while entry := entry_at(field(table, INDEX), probe & field(table, MASK)):
        if entry <= field(table, LEN) and item(hashes_of(table), entry - 1) == hashed:
            is_it = must(alike(element(field(table, DATA), entry - 1), key)) == TRUE
            if stamp != field(table, STAMP):
                return bail("it changes a dict while comparing its keys")
            if is_it:
                return tag(entry - 1)
        probe += 1
    return ABSENT


@inline
def place_of(table: Value, key: Value) -> Value:
    hashed = hash_of(key)
    return _place(table, key, hashed) if likely(hashed != FAILED) else 0


@inline
def get(table: Value, key: Value, default: Value) -> Value:
    place = must(place_of(table, key))
    return element(field(table, VALUES), place >> 1) if place & 1 else default


@inline
def look_up(table: Value, key: Value, hashed: int) -> Value:
    place = must(_place(table, key, hashed))
    return element(field(table, VALUES), place >> 1) if likely(place & 1) else _missing(table, key)


def _missing(table: Value, key: Value) -> Value:
    if is_exactly(table, at.A_COUNTER):
        return tag(0)
    return throw("KeyError") if field(table, at.FACTORY) == NONE else library("missing", table, key, 0)


@inline
def _enter(table: Value, place: int, key: Value, hashed: int) -> Value:
    index, mask, probe = field(table, INDEX), field(table, MASK), hashed
    while entry_at(index, probe & mask):
        probe += 1
    set_entry(index, probe & mask, place + 1)
    set_item(field(table, DATA), place, key)
    set_item(hashes_of(table), place, hashed)
    return NONE


@inline
def _lay_out(table: Value, block: int, room: int) -> int:
    set_field(table, DATA, block)
    set_field(table, VALUES, block + 8 * room)
    set_field(table, INDEX, block + 24 * room)
    set_field(table, MASK, 4 * room - 1)
    set_field(table, ROOM, room)
    for n in range(0, 2 * room, 4):
        move_four(block + 24 * room + 8 * n, state_address(at.ZEROS))
    return block


def rebuild(table: Value, without: int) -> Value:
    """Gives a dict keys of its own, with room for more. It leaves out the entry at one place, unless that is -1."""
    count, keys, values, hashes = field(table, LEN), field(table, DATA), field(table, VALUES), hashes_of(table)
    room = 8
    while room <= count:
        room *= 2
    block = _lay_out(table, must(reserve_more(5 * room)), room)
    place = 0
    for n in range(count):
        if n != without:
            _enter(table, place, item(keys, n), item(hashes, n))
            set_item(block + 8 * room, place, item(values, n))
            place += 1
    set_field(table, LEN, place)
    return NONE


def put(table: Value, key: Value, value: Value) -> Value:
    must(changing(table))
    hashed = hash_of(key)
    must(hashed != FAILED)
    place = must(_place(table, key, hashed))
    if place == ABSENT:
        return add_key(table, key, hashed, value)
    set_item(field(table, VALUES), place >> 1, value)
    return NONE


def add_key(table: Value, key: Value, hashed: int, value: Value) -> Value:
    """Adds a key that is known to be new."""
    count = field(table, LEN)
    if count >= field(table, ROOM):
        must(rebuild(table, -1) if count else _lay_out(table, allocate(40), 8))
    _enter(table, count, key, hashed)
    set_field(table, LEN, count + 1)
    set_field(table, STAMP, field(table, STAMP) + 1)
    set_item(field(table, VALUES), count, value)
    return NONE


def take(table: Value, key: Value) -> Value:
    """Removes a key, and gives its value or ABSENT."""
    place = must(place_of(table, key))
    if place == ABSENT:
        return ABSENT
    must(changing(table))
    value = item(field(table, VALUES), place >> 1)
    set_field(table, STAMP, field(table, STAMP) + 1)
    if place >> 1 == field(table, LEN) - 1:
        set_field(table, LEN, place >> 1)
        set_field(table, ROOM, 0)
    else:
        must(rebuild(table, place >> 1))
    return value


def clear(table: Value) -> Value:
    must(changing(table))
    set_field(table, STAMP, field(table, STAMP) + 1)
    set_field(table, LEN, 0)
    set_field(table, ROOM, 0)
    return NONE


@inline
def with_keys_of(table: Value, like: int) -> Value:
    """A dict with the same keys, whose values the caller then sets."""
    made = new_dict(like)
    set_field(made, VALUES, must(reserve(field(table, LEN) + SPARE)))
    set_field(made, LEN, field(table, LEN))
    set_field(made, DATA, field(table, DATA))
    set_field(made, INDEX, field(table, INDEX))
    set_field(made, MASK, field(table, MASK))
    return made


def copy_as(table: Value, like: int) -> Value:
    made = must(with_keys_of(table, like))
    copy_items(field(made, VALUES), field(table, VALUES), field(table, LEN))
    return made


def copy(table: Value) -> Value:
    made = must(copy_as(table, head(table) & 0xFFFFFF))
    set_field(made, at.FACTORY, field(table, at.FACTORY))
    return made


def spread(thing: Value) -> Value:
    """`{**thing}`."""
    if has_layout(thing, at.DICT):
        return copy_as(thing, at.A_DICT)
    made = new_dict(at.A_DICT)
    return library("merge", made, thing, at.FALSE) and made


def key_at(table: Value, place: int) -> Value:
    return item(field(table, DATA), place)


def factory_of(table: Value) -> Value:
    return field(table, at.FACTORY)


def set_factory(table: Value, factory: Value) -> Value:
    must(changing(table))
    set_field(table, at.FACTORY, factory)
    return NONE
