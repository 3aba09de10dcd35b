"""Truth, equality, order, identity and hashes.

    equal((1, "a"), (1.0, "a"))    is TRUE

There is only one copy of each text, so two are equal only if they are the same word. Hashes are CPython's own, since
the order of a set rests on them.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import (
    ascend,
    bail,
    boolean,
    descend,
    give_up,
    has_layout,
    is_exactly,
    is_sequence,
    kind_of,
    layout_of,
    library,
    method_of,
    row_of,
    run,
    tag,
)
from steelyard.simulator.native.runtime.layout import ABSENT, FALSE, NONE, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_head,
    set_state,
    shift_down,
    slot,
    state,
)
from steelyard.simulator.native.runtime.numbers import (
    UNORDERED,
    high_of,
    is_integral,
    is_number,
    is_whole,
    low_of,
    plain,
    rounded,
    sign_between,
    whole,
)

_PRIME = (1 << 61) - 1
_XX1, _XX2, _XX5 = 11400714785074694791, 14029467366897019727, 2870177450012600261
FAILED = -1
"""No hash is -1, so this says that hashing failed."""


@inline
def truth(value: Value) -> Value:
    if value & 3:
        return boolean(value != FALSE and value > NONE or value < 0)  # noqa: RUF021
    if likely(head(value) & 0xFF <= at.STR):
        return boolean(field(value, at.LEN))
    return _truth(value)


def _truth(thing: Value) -> Value:
    if layout_of(thing) == at.FLOAT:
        return boolean(field(thing, at.BITS) << 1)
    return TRUE if layout_of(thing) < at.HOST or head(thing) & at.ALWAYS_TRUE else library("truth", thing, 0, 0)


@inline
def equal(a: Value, b: Value) -> Value:
    """The operator `==`, as TRUE or FALSE."""
    if likely(a & b & 1) or (has_layout(a, at.STR) and has_layout(b, at.STR)):
        return boolean(a == b)
    return _equal(a, b)


@inline
def equal_text(a: Value, text: Value) -> Value:
    if likely(layout_of(a) < at.HOST):
        return boolean(a == text)
    return _equal(a, text)


@inline
def alike(a: Value, b: Value) -> Value:
    """Equality as a container tests it, where any object is equal to itself."""
    return TRUE if a == b else equal(a, b)


@inline
def is_atom(value: Value) -> bool:
    """Whether a value is equal to another atom only if they are the same word."""
    if value & 3:
        return value & 1 or value == NONE
    return head(value) & 0xFF == at.STR or head(value) & 0xFF == at.ENUM or head(value) & at.BY_IDENTITY


def _equal(a: Value, b: Value) -> Value:
    if is_atom(a) and is_atom(b):
        return boolean(a == b)
    if has_layout(a, at.OBJECT) or has_layout(b, at.OBJECT):
        method = method_of(a, must(row_of("__eq__")))
        if method and has_layout(method, at.FUNCTION) and kind_of(a) == kind_of(b) and field(method, at.ARITY) & 4:
            answer = must(run(method, a, b, 0, 0, 0))
            if answer == TRUE or answer == FALSE:
                return answer
        return library("equal", a, b, 0)
    if is_sequence(a):
        if layout_of(a) != layout_of(b) or field(a, at.LEN) != field(b, at.LEN):
            return FALSE if layout_of(b) != at.HOST else library("equal", a, b, 0)
        return boolean(must(_first_difference(a, b)) == ABSENT)
    a, b = plain(a), plain(b)
    if a == b and not has_layout(a, at.HOST):
        return TRUE
    if is_number(a) and is_number(b):
        sign = sign_between(a, b)
        return library("equal_numbers", a, b, 0) if sign == UNORDERED else boolean(sign == 0)
    layout = layout_of(a)
    if layout == at.HOST or layout_of(b) == at.HOST:
        return library("equal", a, b, 0)
    if layout == layout_of(b) and (layout <= at.SET or layout == at.METHOD) and layout:
        return library("equal", a, b, 0)
    return FALSE


def _first_difference(a: Value, b: Value) -> Value:
    """The first index at which two sequences both have an item, and these differ. It is ABSENT if there is none."""
    n = 0
    while n < field(a, at.LEN) and n < field(b, at.LEN):
        x, y = element(field(a, at.DATA), n), element(field(b, at.DATA), n)
        if x != y:
            if is_atom(x) and is_atom(y):
                return tag(n)
            if must(ascend(2, descend(2) and _equal(x, y))) == FALSE:
                return tag(n)
        n += 1
    return ABSENT


@inline
def holds(operator: int, a: int, b: int) -> Value:
    if operator == at.LT:
        return boolean(a < b)
    return boolean(a <= b if operator == at.LE else a > b if operator == at.GT else a >= b)


@inline
def ordered(operator: int, a: Value, b: Value) -> Value:
    """One of `<`, `<=`, `>` and `>=`, as TRUE or FALSE."""
    if likely(a & b & 1):
        return holds(operator, a, b)
    return _ordered(operator, a, b)


@inline
def is_row(value: Value) -> bool:
    return has_layout(value, at.ENUM) and head(value) & at.OWN_ORDER


def _ordered(operator: int, first: Value, second: Value) -> Value:
    a, b = plain(first), plain(second)
    if is_row(a) and is_row(b):
        a, b = slot(a, at.PLAIN), slot(b, at.PLAIN)
    if has_layout(a, at.STR) and has_layout(b, at.STR):
        n = 0
        while n < field(a, at.WORDS) and n < field(b, at.WORDS):
            x, y = field(a, at.TEXT + n), field(b, at.TEXT + n)
            if x != y:
                return holds(operator, below(y, x), below(x, y))
            n += 1
        return holds(operator, field(a, at.LEN), field(b, at.LEN))
    if is_number(a) and is_number(b) and (sign := sign_between(a, b)) != UNORDERED:
        return holds(operator, sign, 0)
    if is_sequence(a) and layout_of(a) == layout_of(b) and not (head(a) | head(b)) & at.OWN_ORDER:
        place = must(_first_difference(a, b))
        if place == ABSENT:
            return holds(operator, field(a, at.LEN), field(b, at.LEN))
        x, y = element(field(a, at.DATA), place >> 1), element(field(b, at.DATA), place >> 1)
        return ascend(2, descend(2) and ordered(operator, x, y))
    return library("order", tag(operator), first, second)


@inline
def identical(a: Value, b: Value) -> Value:
    """The operator `is`, where neither side is known to be None, a bool, an enum or a class."""
    if likely(a != b and (layout_of(a) == at.OBJECT or layout_of(a) == at.LIST)):
        return FALSE
    return _identical(a, b)


def _identical(a: Value, b: Value) -> Value:
    layout = layout_of(a)
    if a & 1:
        is_unsure = a == b and not below((a >> 1) + 5, 262)  # CPython keeps one of each number from -5 to 256.
    elif layout == at.TUPLE or layout == at.RANGE or (layout >= at.STR and layout <= at.WIDE) or layout == at.METHOD:
        is_unsure = layout == layout_of(b) and must(alike(a, b)) == TRUE
    else:
        is_unsure = is_exactly(a, at.A_FROZENSET) and must(alike(a, b)) == TRUE
    if is_unsure:
        return bail("it uses `is` on equal numbers, texts or tuples, where `==` is meant")
    if a == b and layout and head(a) & at.FROZEN and state(at.SHARING):
        set_state(at.SHARING, 0)
        return give_up("it tells a constant from its copy", at.RETRY)
    return boolean(a == b)


@inline
def hash_of(value: Value) -> int:
    if value & 1 and below(value >> 1, _PRIME):
        return value >> 1
    return field(value, at.HASH) if has_layout(value, at.STR) else _hash(value)


def _hash(value: Value) -> int:
    layout = layout_of(value)
    if layout == at.TUPLE:
        mixed = _XX5
        for n in range(field(value, at.LEN)):
            part = element(field(value, at.DATA), n)
            lane = hash_of(part) if layout_of(part) != at.TUPLE else _hash_deeper(part)
            if lane == FAILED:
                return FAILED
            mixed += lane * _XX2
            mixed = (mixed << 31 | shift_down(mixed, 33)) * _XX1
        mixed += field(value, at.LEN) ^ _XX5 ^ 3527539
        return 1546275796 if mixed == -1 else mixed
    if value & 1:
        return -2 if (value >> 1) % _PRIME == -1 else (value >> 1) % _PRIME
    if not layout:
        return state(at.NONE_HASH) if value == NONE else value == TRUE
    if layout == at.ENUM or layout == at.MIXED:
        return slot(value, at.HASH)
    if layout == at.WIDE and high_of(value) == 0:
        return (shift_down(low_of(value), 61) + (low_of(value) & _PRIME)) % _PRIME
    if layout == at.FLOAT and is_integral(value) and rounded(value, 0) != ABSENT:
        return hash_of(rounded(value, 0))
    if head(value) & at.BY_IDENTITY:
        return serial_of(value)
    if layout == at.HOST and field(value, at.HASH):
        return field(value, at.HASH)
    if is_exactly(value, at.A_FROZENSET):
        return _hash_of_set(value)
    given = library("hash_of", value, 0, 0)
    if not given:
        return FAILED
    if not is_whole(given) or high_of(given) != low_of(given) >> 63:
        return bail("its __hash__ gives something other than a 64-bit number") - 1
    return -2 if low_of(given) == -1 else low_of(given)


def _hash_deeper(value: Value) -> int:
    return ascend(1, _hash(value) if descend(1) else FAILED)


def _hash_of_set(members: Value) -> int:
    mixed = (field(members, at.LEN) + 1) * 1927868237
    for n in range(field(members, at.SET_MASK) + 1):
        key, part = item(field(members, at.DATA), 2 * n), item(field(members, at.DATA), 2 * n + 1)
        if key and key != ABSENT:
            mixed ^= (part ^ 89869747 ^ part << 16) * 3644798167
    mixed = (mixed ^ shift_down(mixed, 11) ^ shift_down(mixed, 25)) * 69069 + 907133923
    return 590923713 if mixed == -1 else mixed


def hash_value(value: Value) -> Value:
    hashed = hash_of(value)
    return 0 if hashed == FAILED else whole(hashed, hashed >> 63)


def serial_of(thing: Value) -> int:
    """A hash by identity. A deep copy keeps it, so its dicts need no new index."""
    if not shift_down(head(thing), 32):
        set_state(at.SERIAL, state(at.SERIAL) % 0x3FFFFFFF + 1)
        set_head(thing, head(thing) | state(at.SERIAL) << 32)
    serial = shift_down(head(thing), 32)
    return item(state(at.HEAP), at.FROM_PYTHON - serial) if serial & at.FROM_PYTHON else serial


@inline
def unequal(a: Value, b: Value) -> Value:
    if likely(not has_layout(a, at.OBJECT) and not has_layout(b, at.OBJECT)):
        return boolean(must(equal(a, b)) == FALSE)
    return library("unequal", a, b, 0)
