"""The binary operators. Small whole numbers take a few instructions, and all else is a call.

    add(3, 4)    adds the words 7 and 9, less the spare low bit
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime import lists
from steelyard.simulator.native.runtime.heap import boolean, has_layout, is_exactly, kind_of, layout_of, library, tag
from steelyard.simulator.native.runtime.iterating import extend
from steelyard.simulator.native.runtime.layout import ABSENT, Value
from steelyard.simulator.native.runtime.memory import add_overflows, below, inline, likely, mul_overflows
from steelyard.simulator.native.runtime.memory import sub_overflows
from steelyard.simulator.native.runtime.numbers import calculate, is_number, plain

IN_PLACE = 16
"""Added to an operator for its form with `=`."""


@inline
def add(operator: int, a: Value, b: Value) -> Value:
    if likely(a & b & 1 and not add_overflows(a, b - 1)):
        return a + (b - 1) | 1
    return operate(operator, a, b)


@inline
def subtract(operator: int, a: Value, b: Value) -> Value:
    if likely(a & b & 1 and not sub_overflows(a, b)):
        return a - b | 1
    return operate(operator, a, b)


@inline
def multiply(operator: int, a: Value, b: Value) -> Value:
    if likely(a & b & 1 and not mul_overflows(a >> 1, b - 1)):
        return (a >> 1) * (b - 1) | 1
    return operate(operator, a, b)


@inline
def divide(operator: int, a: Value, b: Value) -> Value:
    """`//` or `%`."""
    if likely(a & b & 1 and below(a, 1 << 32) and below(b - 2, 1 << 32)):
        x, y = a >> 1 & 0xFFFFFFFF, b >> 1 & 0xFFFFFFFF
        return tag(x % y if operator % IN_PLACE == at.MOD else x // y)
    return operate(operator, a, b)


@inline
def shift(operator: int, a: Value, b: Value) -> Value:
    if likely(a & b & 1 and below(b, 124)):
        if operator % IN_PLACE == at.RSHIFT:
            return a >> (b >> 1) | 1
        if likely(a - 1 << (b >> 1) >> (b >> 1) == a - 1):
            return a - 1 << (b >> 1) | 1
    return operate(operator, a, b)


@inline
def bitwise(operator: int, a: Value, b: Value) -> Value:
    if likely(a & b & 1):
        return (a & b if operator % IN_PLACE == at.AND else a | b if operator % IN_PLACE == at.OR else a ^ b) | 1
    return operate(operator, a, b)


@inline
def _is_bare_sequence(value: Value) -> bool:
    return has_layout(value, at.LIST) or is_exactly(value, at.A_TUPLE)


def operate(operator: int, a: Value, b: Value) -> Value:
    x, y, bare = plain(a), plain(b), operator & IN_PLACE - 1
    if is_number(x) and is_number(y):
        result = calculate(bare, x, y)
        if bare >= at.AND and kind_of(a) == at.BOOL_KIND and kind_of(b) == at.BOOL_KIND:
            return boolean(result >> 1)
        if result != ABSENT:
            return result
    elif operator == at.ADD + IN_PLACE and has_layout(a, at.LIST):
        return extend(a, b) and a
    elif bare == at.ADD and _is_bare_sequence(a) and _is_bare_sequence(b) and layout_of(a) == layout_of(b):
        return lists.join(a, b)
    elif operator == at.MUL and _is_bare_sequence(a) and y & 1:
        return lists.repeat(a, y >> 1)
    return library("operate", tag(operator), a, b)


@inline
def negative(value: Value) -> Value:
    return subtract(at.SUB, tag(0), value) if likely(value & 1) else library("unary", "neg", value, 0)


@inline
def inverse(value: Value) -> Value:
    return ~value | 1 if likely(value & 1) else library("unary", "invert", value, 0)


@inline
def positive(value: Value) -> Value:
    return value if likely(value & 1) else library("unary", "pos", value, 0)


@inline
def absolute(value: Value) -> Value:
    if likely(value & 1):
        return negative(value) if value < 0 else value
    return library("unary", "abs", value, 0)
