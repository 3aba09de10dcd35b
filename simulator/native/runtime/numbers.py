"""Arithmetic on whole numbers of up to 128 bits, and on floats.

    calculate(FLOORDIV, -7, 2)    is -4, as in Python

A case that is rare or delicate gives ABSENT, and the caller has Python work it out. No float is ever NaN.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import bail, has_layout, layout_of, new, tag, throw
from steelyard.simulator.native.runtime.layout import ABSENT, FALSE, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    below,
    count_ones,
    fadd,
    fdiv,
    fequal,
    fexp,
    ffloor,
    field,
    fless,
    flog,
    fmul,
    fpow,
    frint,
    from_float,
    fsqrt,
    fsub,
    inline,
    leading_zeros,
    likely,
    mul_overflows,
    set_field,
    shift_down,
    slot,
    to_float,
)

_INFINITY, _MAGNITUDE = 0x7FF << 52, (1 << 63) - 1
_EXACT = 1 << 53
"""Whole numbers below this are floats too."""
UNORDERED = 2


@inline
def plain(value: Value) -> Value:
    """The number or text that a bool or a mixed enum also is. Any other value stays as it is."""
    if likely(value & 1):
        return value
    if value == TRUE or value == FALSE:
        return tag(value == TRUE)
    return slot(value, at.PLAIN) if has_layout(value, at.MIXED) else value


@inline
def is_whole(value: Value) -> bool:
    return value & 1 or has_layout(value, at.WIDE)


@inline
def is_number(value: Value) -> bool:
    return value & 1 or layout_of(value) == at.FLOAT or layout_of(value) == at.WIDE


@inline
def small(value: Value) -> Value:
    """The value as a small whole number, where Python takes an index or a count."""
    if likely(value & 1):
        return value
    return _small(value)


def _small(value: Value) -> Value:
    return plain(value) if plain(value) & 1 else bail("it uses something other than a small whole number as an index")


@inline
def boxed(bits: int) -> Value:
    if not likely(bits & _MAGNITUDE <= _INFINITY):
        return bail("it makes a float that is not a number")
    number = new(at.A_FLOAT, 2)
    set_field(number, at.BITS, bits)
    return number


def whole(low: int, high: int) -> Value:
    if high == low >> 63 and low << 1 >> 1 == low:
        return tag(low)
    number = new(at.A_WIDE, 3)
    set_field(number, at.LOW, low)
    set_field(number, at.HIGH, high)
    return number


@inline
def low_of(number: Value) -> int:
    return number >> 1 if number & 1 else field(number, at.LOW)


@inline
def high_of(number: Value) -> int:
    return number >> 63 if number & 1 else field(number, at.HIGH)


@inline
def fits_float(number: Value) -> bool:
    return below((number >> 1) + _EXACT, 2 * _EXACT) if number & 1 else layout_of(number) == at.FLOAT


@inline
def bits_of(number: Value) -> int:
    return to_float(number >> 1) if number & 1 else field(number, at.BITS)


@inline
def calculate(operator: int, a: Value, b: Value) -> Value:
    if is_whole(a) and is_whole(b) and operator != at.TRUEDIV:
        return _on_wholes(operator, a, b)
    if not (fits_float(a) and fits_float(b)):
        return ABSENT
    x, y = bits_of(a), bits_of(b)
    if operator == at.ADD:
        return boxed(fadd(x, y))
    if operator == at.SUB:
        return boxed(fsub(x, y))
    if operator == at.MUL:
        return boxed(fmul(x, y))
    if operator == at.TRUEDIV:
        return boxed(fdiv(x, y)) if y & _MAGNITUDE else throw("ZeroDivisionError")
    if operator == at.POW and (power := fpow(x, y)) & _MAGNITUDE < _INFINITY:
        return boxed(power)
    return ABSENT


def _on_wholes(operator: int, a: Value, b: Value) -> Value:
    low, high, other_low, other_high = low_of(a), high_of(a), low_of(b), high_of(b)
    if operator == at.AND:
        return whole(low & other_low, high & other_high)
    if operator == at.OR:
        return whole(low | other_low, high | other_high)
    if operator == at.XOR:
        return whole(low ^ other_low, high ^ other_high)
    has_room = below(high + (1 << 61), 1 << 62) and below(other_high + (1 << 61), 1 << 62)
    if operator == at.ADD and has_room:
        return whole(low + other_low, high + other_high + below(low + other_low, low))
    if operator == at.SUB and has_room:
        return whole(low - other_low, high - other_high - below(low, other_low))
    if operator == at.MOD and other_low == 0 and other_high == 1:
        return whole(low, 0)
    if not b & 1:
        return ABSENT
    n = other_low
    if operator == at.RSHIFT and n >= 0:
        if n >= 64:
            return whole(high >> (n - 64 if n < 127 else 63), high >> 63)
        return whole(shift_down(low, n) | high << 1 << 63 - n, high >> n)
    if operator == at.LSHIFT and n >= 0 and _length(low ^ high >> 63, high ^ high >> 63) + n < 128:
        return (
            whole(0, low << n - 64) if n >= 64 else whole(low << n, high << n | shift_down(shift_down(low, 1), 63 - n))
        )
    if not a & 1:
        return ABSENT
    if operator == at.MUL and not mul_overflows(low, n):
        return whole(low * n, low * n >> 63)
    if operator == at.FLOORDIV or operator == at.MOD:
        if not n:
            return throw("ZeroDivisionError")
        over = low % n != 0 and (low ^ n) < 0
        return tag(low % n + n * over) if operator == at.MOD else whole(low // n - over, low // n - over >> 63)
    if operator == at.POW and 0 <= n and n < 64:  # noqa: SIM300
        power = 1
        for _ in range(n):
            if mul_overflows(power, low):
                return ABSENT
            power *= low
        return whole(power, power >> 63)
    return ABSENT


@inline
def _length(low: int, high: int) -> int:
    return 128 - leading_zeros(high) if high else 64 - leading_zeros(low)


def bit_length(number: Value) -> int:
    """Of a whole number that is not negative. So is `bit_count`."""
    return _length(low_of(number), high_of(number))


def bit_count(number: Value) -> int:
    return count_ones(low_of(number)) + count_ones(high_of(number))


@inline
def sign_between(a: Value, b: Value) -> int:
    """-1, 0 or 1 as the number a is less than, equal to or more than b. It is UNORDERED if Python must tell."""
    if is_whole(a) and is_whole(b):
        if high_of(a) != high_of(b):
            return -1 if high_of(a) < high_of(b) else 1
        return below(low_of(b), low_of(a)) - below(low_of(a), low_of(b))
    if fits_float(a) and fits_float(b):
        return fless(bits_of(b), bits_of(a)) - fless(bits_of(a), bits_of(b))
    if fits_float(a) and a & 1 == 0 and field(a, at.BITS) & _MAGNITUDE == _INFINITY:
        return field(a, at.BITS) >> 63 | 1
    return UNORDERED


def rounded(number: Value, way: int) -> Value:
    """A float as a whole number, or ABSENT. The way is 0 towards zero, 1 down, 2 up, or 3 to the nearest."""
    if not has_layout(number, at.FLOAT) or field(number, at.BITS) & _MAGNITUDE >= to_float(1 << 61):
        return ABSENT
    bits = field(number, at.BITS)
    if way == 2:
        return tag(-from_float(ffloor(bits ^ 1 << 63)))
    return tag(from_float(ffloor(bits) if way == 1 else frint(bits) if way == 3 else bits))


def is_integral(number: Value) -> bool:
    return fequal(ffloor(field(number, at.BITS)), field(number, at.BITS))


def real_function(number: Value, which: int) -> Value:
    """The float itself for 0, its square root for 1, its logarithm for 2, e to its power for 3, or ABSENT."""
    if not fits_float(number):
        return ABSENT
    bits = bits_of(number)
    bits = fsqrt(bits) if which == 1 else flog(bits) if which == 2 else fexp(bits) if which == 3 else bits
    return boxed(bits) if bits & _MAGNITUDE < _INFINITY else ABSENT
