"""The quick ways of common operations. Each gives 0, and has done nothing, if it does not fit its arguments.

    board[pit]    may be `_in_sequence`, `_from_the_end` or `_under_text`, or else is the general `operators.get_item`

A function first runs in a form that notes which ways fit at each place. Once it is hot, it is compiled with only those.
`translate/learning.py` tells the rest.
"""

from steelyard.simulator.native.runtime import (
    calls,
    comparing,
    dicts,
    iterating,
    lists,
    numbers,
    objects,
    operators,
)
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import (
    boolean,
    give_up,
    has_layout,
    is_exactly,
    is_sequence,
    kind_of,
    layout_of,
    method_of,
    new,
    tag,
)
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, FALSE, LEN, NONE, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    add_overflows,
    below,
    element,
    entry_at,
    fadd,
    fdiv,
    field,
    fless,
    fmul,
    fsub,
    head,
    inline,
    item,
    likely,
    mul_overflows,
    must,
    set_field,
    set_item,
    set_slot,
    slot,
    state,
    sub_overflows,
    way_of,
)

_ONE_WORD, _INFINITY = 1 << 32, 0x7FF << 52


def warm(profile: int, heat: int) -> Value:
    """Counts slow work. Once there is much, the game is given up, to begin again with faster code."""
    set_item(profile, 0, item(profile, 0) + heat)
    # Late in a long game that would waste much, so then it takes more.
    if item(profile, 0) > state(at.HOT) + 512 * state(at.GAME_POLLS):
        return give_up(NONE, at.RETRY)
    return NONE


@inline
def note(profile: int, place: int, way: int) -> Value:
    set_item(profile, place, item(profile, place) | 1 << way)
    return NONE


def missed(profile: int) -> Value:
    set_item(profile, 0, 1 << 60)
    return give_up(NONE, at.RETRY)


@way_of(operators.operate)
def _on_small(operator: int, a: Value, b: Value) -> Value:
    must(a & b & 1)
    bare = operator & operators.IN_PLACE - 1
    if bare == at.ADD:
        return must(not add_overflows(a, b - 1)) and a + (b - 1) | 1
    if bare == at.SUB:
        return must(not sub_overflows(a, b)) and a - b | 1
    if bare == at.MUL:
        return must(not mul_overflows(a >> 1, b - 1)) and (a >> 1) * (b - 1) | 1
    if bare == at.FLOORDIV or bare == at.MOD:
        must(below(a, _ONE_WORD) and below(b - 2, _ONE_WORD))
        x, y = a >> 1 & _ONE_WORD - 1, b >> 1 & _ONE_WORD - 1
        return tag(x % y if bare == at.MOD else x // y)
    if bare >= at.AND:
        return (a & b if bare == at.AND else a | b if bare == at.OR else a ^ b) | 1
    must(bare >= at.LSHIFT and below(b, 124))
    if bare == at.RSHIFT:
        return a >> (b >> 1) | 1
    return must(a - 1 << (b >> 1) >> (b >> 1) == a - 1) and a - 1 << (b >> 1) | 1


@inline
def _as_small(value: Value) -> Value:
    return tag(value == TRUE) if value == TRUE or value == FALSE else value


@way_of(operators.operate)
def _on_bools(operator: int, a: Value, b: Value) -> Value:
    must(operator & operators.IN_PLACE - 1 <= at.MUL)
    return _on_small(operator, _as_small(a), _as_small(b))


@way_of(operators.operate)
def _on_floats(operator: int, a: Value, b: Value) -> Value:
    bare = operator & operators.IN_PLACE - 1
    must(
        bare <= at.TRUEDIV and (bare == at.TRUEDIV or not a & b & 1) and numbers.fits_float(a) and numbers.fits_float(b)
    )
    x, y = numbers.bits_of(a), numbers.bits_of(b)
    bits = (
        fadd(x, y) if bare == at.ADD else fsub(x, y) if bare == at.SUB else fmul(x, y) if bare == at.MUL else fdiv(x, y)
    )
    must(bits & _INFINITY != _INFINITY)
    number = new(at.A_FLOAT, 2)
    set_field(number, at.BITS, bits)
    return number


@way_of(operators.operate)
def _joining(operator: int, a: Value, b: Value) -> Value:
    must(
        operator == at.ADD and has_layout(a, at.LIST) and has_layout(b, at.LIST) and field(a, LEN) + field(b, LEN) < 512
    )
    return must(state(at.TOP) < state(at.LIMIT)) and lists.join_short(a, b)


@way_of(operators.operate)
def _extending(operator: int, a: Value, b: Value) -> Value:
    must(operator == at.ADD + operators.IN_PLACE and has_layout(a, at.LIST) and is_sequence(b) and a >= state(at.FLOOR))
    return lists.push_all(a, b) and a


@way_of(comparing.ordered)
def _small_order(operator: int, a: Value, b: Value) -> Value:
    return must(a & b & 1) and comparing.holds(operator, a, b)


@way_of(comparing.ordered)
def _float_order(operator: int, a: Value, b: Value) -> Value:
    must(numbers.fits_float(a) and numbers.fits_float(b))
    x, y = numbers.bits_of(a), numbers.bits_of(b)
    return comparing.holds(operator, fless(y, x), fless(x, y))


@way_of(comparing.equal)
def _equal_small(a: Value, b: Value) -> Value:
    return must(a & b & 1) and boolean(a == b)


@way_of(comparing.equal)
def _equal_texts(a: Value, b: Value) -> Value:
    return must(has_layout(a, at.STR) and has_layout(b, at.STR)) and boolean(a == b)


@way_of(comparing.equal)
def _equal_atoms(a: Value, b: Value) -> Value:
    return must(comparing.is_atom(a) and comparing.is_atom(b)) and boolean(a == b)


@way_of(comparing.unequal)
def _unequal_small(a: Value, b: Value) -> Value:
    return must(a & b & 1) and boolean(a != b)


@way_of(comparing.unequal)
def _unequal_atoms(a: Value, b: Value) -> Value:
    return must(comparing.is_atom(a) and comparing.is_atom(b)) and boolean(a != b)


@way_of(comparing.equal_text)
def _is_the_text(a: Value, text: Value) -> Value:
    return must(layout_of(a) < at.HOST) and boolean(a == text)


@way_of(comparing.truth)
def _truth_of_bool(value: Value) -> Value:
    return must(value == TRUE or value == FALSE) and value


@way_of(comparing.truth)
def _truth_of_word(value: Value) -> Value:
    return must(value & 3) and boolean((value != FALSE) & (value != NONE) & (value != tag(0)))


@way_of(comparing.truth)
def _truth_of_sized(value: Value) -> Value:
    return must(not value & 3 and layout_of(value) <= at.STR) and boolean(field(value, LEN))


@way_of(comparing.truth)
def _truth_of_object(value: Value) -> Value:
    return (
        must(
            not value & 3
            and (head(value) & at.ALWAYS_TRUE or has_layout(value, at.STREAM) or has_layout(value, at.FUNCTION))
        )
        and TRUE
    )


@way_of(numbers.small)
def _is_small(value: Value) -> Value:
    return must(value & 1) and value


@way_of(operators.length)
def _length(thing: Value) -> Value:
    return must(not thing & 3 and layout_of(thing) <= at.STR) and tag(field(thing, LEN))


@inline
def _place(table: Value, key: Value, hashed: int) -> Value:
    """The place of a text or a whole number among a dict's keys, or ABSENT."""
    must(has_layout(table, at.DICT))
    entry = entry_at(field(table, at.INDEX), hashed & field(table, at.MASK))
    if likely(below(entry - 1, field(table, LEN)) and item(field(table, DATA), entry - 1) == key):
        return tag(entry - 1)
    return _place_further(table, key, hashed) if entry else ABSENT


def _place_further(table: Value, key: Value, hashed: int) -> Value:
    probe = hashed
    while entry := entry_at(field(table, at.INDEX), probe & field(table, at.MASK)):
        if entry <= field(table, LEN):
            if item(field(table, DATA), entry - 1) == key:
                return tag(entry - 1)
            must(item(dicts.hashes_of(table), entry - 1) != hashed)
        probe += 1
    return ABSENT


@inline
def _by_text(table: Value, key: Value) -> Value:
    return must(has_layout(key, at.STR)) and _place(table, key, field(key, at.HASH))


@inline
def _by_number(table: Value, key: Value) -> Value:
    return must(key & 1 and below(key, 1 << 30)) and _place(table, key, key >> 1)


@inline
def _by_member(table: Value, key: Value) -> Value:
    return must(layout_of(key) == at.ENUM or layout_of(key) == at.MIXED) and _place(table, key, slot(key, at.HASH))


@way_of(operators.get_item)
def _in_sequence(thing: Value, key: Value) -> Value:
    must(key & 1 and is_sequence(thing) and below(key >> 1, field(thing, LEN)))
    return element(field(thing, DATA), key >> 1)


@way_of(operators.get_item)
def _from_the_end(thing: Value, key: Value) -> Value:
    must(key & 1 and is_sequence(thing) and below(~(key >> 1), field(thing, LEN)))
    return element(field(thing, DATA), field(thing, LEN) + (key >> 1))


@inline
def _value_at(table: Value, place: Value) -> Value:
    return (
        element(field(table, at.VALUES), place >> 1)
        if likely(place & 1)
        else must(is_exactly(table, at.A_COUNTER)) and tag(0)
    )


@inline
def _value_or(table: Value, place: Value, default: Value) -> Value:
    return element(field(table, at.VALUES), place >> 1) if place & 1 else default


@way_of(operators.get_item)
def _under_text(thing: Value, key: Value) -> Value:
    return _value_at(thing, must(_by_text(thing, key)))


@way_of(operators.get_item)
def _under_number(thing: Value, key: Value) -> Value:
    return _value_at(thing, must(_by_number(thing, key)))


@way_of(operators.get_item)
def _under_member(thing: Value, key: Value) -> Value:
    return _value_at(thing, must(_by_member(thing, key)))


@way_of(dicts.get)
def _get_by_text(table: Value, key: Value, default: Value) -> Value:
    return _value_or(table, must(_by_text(table, key)), default)


@way_of(dicts.get)
def _get_by_number(table: Value, key: Value, default: Value) -> Value:
    return _value_or(table, must(_by_number(table, key)), default)


@way_of(dicts.get)
def _get_by_member(table: Value, key: Value, default: Value) -> Value:
    return _value_or(table, must(_by_member(table, key)), default)


@way_of(operators.put_item)
def _into_list(thing: Value, key: Value, value: Value) -> Value:
    must(key & 1 and has_layout(thing, at.LIST) and below(key >> 1, field(thing, LEN)) and thing >= state(at.FLOOR))
    set_item(field(thing, DATA), key >> 1, value)
    return NONE


@inline
def _into_dict(table: Value, place: Value, key: Value, value: Value) -> Value:
    must(table >= state(at.FLOOR))
    if place & 1:
        set_item(field(table, at.VALUES), place >> 1, value)
        return NONE
    return dicts.add_key(table, key, key >> 1 if key & 1 else comparing.hash_of(key), value)


@way_of(operators.put_item)
def _put_under_text(thing: Value, key: Value, value: Value) -> Value:
    return _into_dict(thing, must(_by_text(thing, key)), key, value)


@way_of(operators.put_item)
def _put_under_number(thing: Value, key: Value, value: Value) -> Value:
    return _into_dict(thing, must(_by_number(thing, key)), key, value)


@way_of(operators.put_item)
def _put_under_member(thing: Value, key: Value, value: Value) -> Value:
    return _into_dict(thing, must(_by_member(thing, key)), key, value)


@way_of(operators.contains)
def _in_range(thing: Value, value: Value) -> Value:
    must(has_layout(thing, at.RANGE) and value & 1 and field(thing, at.STEP) == 1)
    return boolean(below((value >> 1) - field(thing, at.START), field(thing, LEN)))


@way_of(operators.contains)
def _has_text(thing: Value, value: Value) -> Value:
    return boolean(must(_by_text(thing, value)) & 1)


@way_of(operators.contains)
def _has_number(thing: Value, value: Value) -> Value:
    return boolean(must(_by_number(thing, value)) & 1)


@way_of(operators.contains)
def _has_member(thing: Value, value: Value) -> Value:
    return boolean(must(_by_member(thing, value)) & 1)


@way_of(operators.contains)
def _among_atoms(thing: Value, value: Value) -> Value:
    must(is_sequence(thing) and comparing.is_atom(value))
    for n in range(field(thing, LEN)):
        if element(field(thing, DATA), n) == value:
            return TRUE
        must(comparing.is_atom(element(field(thing, DATA), n)))
    return FALSE


@way_of(operators.get_slice)
def _short_slice(thing: Value, lower: Value, upper: Value, stride: Value) -> Value:
    must(is_sequence(thing) and stride == NONE and field(thing, LEN) < 512 and state(at.TOP) < state(at.LIMIT))
    must((lower & 1 or lower == NONE) and (upper & 1 or upper == NONE))
    count = field(thing, LEN)
    start, stop = (
        0 if lower == NONE else _clamped(lower >> 1, count),
        count if upper == NONE else _clamped(upper >> 1, count),
    )
    count = stop - start if stop > start else 0
    made = lists.new_short(lists.like_of(thing), count)
    lists.copy_items(made + 32, field(thing, DATA) + 8 * start, count)
    return made


@inline
def _clamped(place: int, count: int) -> int:
    place += count if place < 0 else 0
    return 0 if place < 0 else count if place > count else place


@way_of(iterating.begin)
def begin_sequence(thing: Value) -> Value:
    return must(is_sequence(thing)) and thing


@way_of(iterating.begin)
def begin_range(thing: Value) -> Value:
    return must(has_layout(thing, at.RANGE)) and thing


@way_of(iterating.begin)
def begin_dict(thing: Value) -> Value:
    return must(has_layout(thing, at.DICT)) and thing


@way_of(iterating.unpack)
def _unpack(thing: Value, count: int) -> int:
    return must(is_sequence(thing) and field(thing, LEN) == count) and field(thing, DATA)


@way_of(objects.get_slot)
def _own_slot(thing: Value, place: int, row: int) -> Value:
    return slot(thing, place)


@way_of(objects.get_attribute)
def _in_slot(thing: Value, row: int) -> Value:
    must(not thing & 3)
    return slot(thing, must(item(row, kind_of(thing) * at.ROW_WIDTH + at.READ)))


@way_of(objects.get_attribute)
def _in_named_tuple(thing: Value, row: int) -> Value:
    must(has_layout(thing, at.TUPLE))
    member = field(must(item(row, kind_of(thing) * at.ROW_WIDTH + at.MEMBER)), DATA)
    return must(item(member, 0) == tag(at.ITEM)) and element(field(thing, DATA), item(member, 1) >> 1)


@way_of(objects.put_slot)
def _into_own_slot(thing: Value, place: int, value: Value) -> Value:
    must(thing >= state(at.FLOOR))
    set_slot(thing, place, value)
    return NONE


@way_of(objects.put_attribute)
def _into_slot(thing: Value, row: int, value: Value) -> Value:
    must(not thing & 3)
    return _into_own_slot(thing, must(item(row, kind_of(thing) * at.ROW_WIDTH + at.WRITE)), value)


@way_of(objects.is_instance)
def _known_instance(thing: Value, kind: Value) -> Value:
    return item(must(field(kind, at.SUBCLASSES)), kind_of(thing))


@way_of(objects.shown)
def _shown_as_it_is(thing: Value) -> Value:
    return must(not has_layout(thing, at.OBJECT)) and thing


@way_of(calls.direct_method)
def _is_direct(thing: Value, row: int, count: int) -> Value:
    must(not thing & 3)
    method = method_of(thing, row)
    return must(calls.takes(method, count)) and method


@way_of(objects.is_common)
def is_the_common_one(thing: Value, layout: int) -> Value:
    return must(has_layout(thing, layout)) and TRUE


@way_of(objects.is_common)
def _is_uncommon(thing: Value, layout: int) -> Value:
    return must(not has_layout(thing, layout)) and FALSE
