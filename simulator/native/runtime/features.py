"""Reading a game for a learned player: the common cases of `strategies/learning/seeing.py`, which defines them.

    read([3, 5], plan, code, seat, out)    adds the features of the two numbers to the list `out`

A `plan` is a `Reading` as a tuple. For any other case it holds a Python function, which is translated as usual.
The sums over those features, which `simulator/lanes.py` defines, are done here too, in vector lanes.
"""

from steelyard.simulator.lanes import (
    FARTHEST,
    HIDDEN_BITS,
    LANES,
    LARGEST,
    MIXER,
    MOST_ITEMS,
    ONE,
    SEAT_STEP,
    TEXT_MIXER,
)
from steelyard.simulator.native.runtime import dicts, objects
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import is_row
from steelyard.simulator.native.runtime.heap import allocate, class_of, layout_of, member_of, row_of, run, tag
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, LEN, NONE, TRUE, Value
from steelyard.simulator.native.runtime.lists import new_list, new_tuple, push
from steelyard.simulator.native.runtime.memory import (
    add_rows,
    dot_row,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_item,
    shift_down,
    slot,
)

USUAL, QUIET, SCALE, SHIFT, BITS, BY_SEAT, WAY, COUNTED, NAMED, BOARD, SHARE, NOTED = range(12)
EACH, KEYS, PARTS, READING, SLOW, CODE = range(12, 18)
"""The items of a plan. SLOW reads a thing in plain Python, and CODE is `code_of` in plain Python."""
_MASK, _BAG, _SEATS = 0xFFFFFFFF, 0, 2
_ODD = at.ALWAYS_TRUE | at.LAZY | at.UNCOPIED


@inline
def _mix(code: int, number: int) -> int:
    return (code + number + 1) * MIXER >> 5 & _MASK


@inline
def _within(number: int, limit: int) -> int:
    return limit if number > limit else -limit if number < -limit else number


@inline
def _add(out: Value, code: int, amount: int) -> Value:
    return push(out, tag((code & _MASK) << 8 | amount + 128))


@inline
def text_code(text: Value) -> int:
    mixed = 0
    for n in range(field(text, at.WORDS)):
        mixed = (mixed ^ shift_down(mixed, 31) ^ field(text, at.TEXT + n)) * TEXT_MIXER
    return shift_down((mixed ^ shift_down(mixed, 31)) * TEXT_MIXER, 32)


def code_of(thing: Value, depth: int, slow: Value) -> Value:
    if thing & 1:
        return tag(thing >> 1 & _MASK)
    layout = layout_of(thing)
    if layout == at.STR:
        return tag(text_code(thing))
    if depth and layout >= at.ENUM:
        name = must(_attribute(thing, "name"))
        if layout_of(name) == at.STR:
            return tag(text_code(name))
    if depth and layout == at.OBJECT and head(thing) & _ODD == at.ALWAYS_TRUE and not slot(thing, at.EXTRA):
        names, code = field(class_of(thing), at.SLOT_NAMES), 0
        for n in range(field(names, LEN)):
            name, part = item(field(names, DATA), n), slot(thing, at.SLOTS + n)
            how = item(field(must(member_of(thing, must(row_of(name)))), DATA), 0) >> 1
            if part and part != NONE and layout_of(part) != at.STREAM and how != at.PROPERTY:
                code += _mix(text_code(name), must(code_of(part, depth - 1, slow)) >> 1)
        return tag(code & _MASK)
    if depth and layout and layout <= at.TUPLE:
        code = 0
        for n in range(field(thing, LEN)):
            code = _mix(code, must(code_of(item(field(thing, DATA), n), depth - 1, slow)) >> 1)
        return tag(code)
    return run(slow, thing, tag(depth), 0, 0, 0)


def sort_by_code(items: Value, slow: Value) -> Value:
    """A list of the same items by rising code. Equal ones keep their order."""
    count = field(items, LEN)
    made, codes = new_list(count, count), field(new_list(count, count), DATA)
    for n in range(count):
        thing, place = item(field(items, DATA), n), n
        code = must(code_of(thing, 3, slow))
        while place and item(codes, place - 1) > code:
            set_item(codes, place, item(codes, place - 1))
            set_item(field(made, DATA), place, item(field(made, DATA), place - 1))
            place -= 1
        set_item(codes, place, code)
        set_item(field(made, DATA), place, thing)
    return made


@inline
def _attribute(thing: Value, name: Value) -> Value:
    place = item(must(row_of(name)), (head(thing) >> 8 & 0xFFFF) * at.ROW_WIDTH + at.READ)
    return (place and slot(thing, place)) or objects.find_attribute(thing, name)


def new_features() -> Value:
    return new_list(0, 160)


def read(thing: Value, plan: Value, code: int, seat: int, out: Value) -> Value:
    return _read(thing, field(plan, DATA), code, seat, out)


@inline
def _read(thing: Value, plan: int, code: int, seat: int, out: Value) -> Value:
    salted = code + SEAT_STEP * seat * (item(plan, BY_SEAT) >> 1)
    if thing & 1 and likely(item(plan, BITS) == 1):
        if thing == item(plan, USUAL) and item(plan, QUIET) != 1:
            return NONE
        if item(plan, NOTED) != 1:
            must(_add(out, salted + 2, ONE))
        number = _within((thing >> 1) - (item(plan, USUAL) >> 1), LARGEST)
        must(_add(out, salted + 100 + _within(number >> (item(plan, SHIFT) >> 1), FARTHEST), item(plan, SHARE) >> 1))
        amount = number * (item(plan, SCALE) >> 1) >> 8
        return _add(out, salted, _within(amount, 127)) if amount else NONE
    if thing & 3 == 2:
        return _add(out, salted + 1, ONE) if thing == TRUE else NONE
    if layout_of(thing) == at.STR and item(plan, BOARD) == 1:
        return _add(out, salted + text_code(thing), ONE)
    return _read_parts(thing, plan, code, seat, out)


def _read_parts(thing: Value, plan: int, code: int, seat: int, out: Value) -> Value:
    layout, is_named, parts = layout_of(thing), item(plan, NAMED) != 1, item(plan, PARTS)
    is_list, is_dict = layout and layout <= at.TUPLE, layout == at.DICT and not head(thing) & at.UNCOPIED
    is_object = (
        (layout == at.OBJECT or is_row(thing)) and not head(thing) & at.UNCOPIED and (is_named or field(parts, LEN))
    )
    if item(plan, BOARD) != 1 or not (is_list or is_dict or is_object):
        return run(item(plan, SLOW), thing, item(plan, READING), tag(code), tag(seat), out)
    if is_named:
        must(_add(out, code + (must(code_of(thing, 3, item(plan, CODE))) >> 1), ONE))
    if is_object:
        for n in range(field(parts, LEN)):
            part = field(item(field(parts, DATA), n), DATA)
            value = must(_attribute(thing, item(part, 0)))
            if value != ABSENT:
                must(_read(value, field(item(part, 2), DATA), _mix(code, item(part, 1) >> 1), seat, out))
        return NONE
    count, each, way = field(thing, LEN), item(plan, EACH), item(plan, WAY) >> 1
    if count and item(plan, COUNTED) != 1:
        must(_add(out, code - _within(count, FARTHEST), item(plan, SHARE) >> 1))
        must(_add(out, code, _within(count * (item(plan, SCALE) >> 1) >> 8, 127)))
    if is_dict:
        return _read_dict(thing, plan, code, seat, out)
    if each != NONE and count <= MOST_ITEMS:
        place = (count - seat % count) % count if way == _SEATS and count else 0
        for n in range(count):
            must(_read(item(field(thing, DATA), n), field(each, DATA), _mix(code, place), seat, out))
            place = place + 1 if way != _BAG and place + 1 < count else 0
    return NONE


def _read_dict(table: Value, plan: int, code: int, seat: int, out: Value) -> Value:
    count, keys = field(table, LEN), item(plan, KEYS)
    for n in range(count):
        key, part = item(field(table, DATA), n), item(plan, EACH)
        if layout_of(key) == at.STR:
            number = text_code(key)
            if n < field(keys, LEN) and item(field(keys, DATA), n) == key:
                part = item(field(keys, at.VALUES), n)
            elif field(keys, LEN):
                part = must(dicts.get(keys, key, part))
        else:
            number = must(code_of(key, 3, item(plan, CODE))) >> 1
            if key & 1 and item(plan, WAY) >> 1 == _SEATS:
                number = (number + count - seat % count) % count
        if part != NONE:
            must(_read(item(field(table, at.VALUES), n), field(part, DATA), _mix(code, number), seat, out))
    return NONE


def hidden(index: int, rows: int, features: Value) -> Value:
    """An empty tuple, behind which lie the lanes."""
    made = new_tuple(at.A_TUPLE, 0)
    add_rows(index, rows, field(features, DATA), field(features, LEN), allocate(LANES // 2))
    return made


def match(index: int, rows: int, lanes: Value, features: Value) -> int:
    total = 0
    for n in range(field(features, LEN)):
        total += dot_row(index, rows, item(field(features, DATA), n), field(lanes, DATA))
    return total >> HIDDEN_BITS
