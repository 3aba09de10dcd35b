"""The binary operators. The commonest cases also have a way in `quick.py`.

operate(ADD, [1], [2])    joins the lists; for objects of the designer's it has the library call `__add__`
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime import lists
from steelyard.simulator.native.runtime.heap import boolean, has_layout, is_exactly, kind_of, layout_of, library, tag
from steelyard.simulator.native.runtime.iterating import extend
from steelyard.simulator.native.runtime.layout import ABSENT, Value
from steelyard.simulator.native.runtime.memory import inline, likely
from steelyard.simulator.native.runtime.numbers import calculate, is_number, plain

_LEAST = 1 - 2**63
IN_PLACE = 16
"""Added to an operator for its form with `=`."""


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
    return 2 - value if likely(value & 1 and value != _LEAST) else library("unary", "neg", value, 0)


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
