"""Operators, with subscripts, slices, `in` and `len`. The commonest cases also have a way in `quick.py`.

operate(ADD, [1], [2])    joins the lists; for objects of the designer's it has the library call `__add__`
get_item(hand, -1)        reads the list in place; for an object of the designer's it calls `__getitem__`
"""

from steelyard.simulator.native.runtime import dicts, lists, sets
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import FAILED, hash_of
from steelyard.simulator.native.runtime.heap import (
    boolean,
    changing,
    has_layout,
    is_exactly,
    is_sequence,
    kind_of,
    layout_of,
    library,
    tag,
    throw,
)
from steelyard.simulator.native.runtime.iterating import extend
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import below, element, field, inline, likely, must, set_item
from steelyard.simulator.native.runtime.numbers import calculate, is_number, plain, small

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


@inline
def length(thing: Value) -> Value:
    if likely(layout_of(thing) and layout_of(thing) <= at.STR):
        return tag(field(thing, LEN))
    return library("length", thing, 0, 0)


@inline
def _index(thing: Value, key: Value) -> Value:
    place = must(small(key)) >> 1
    place += field(thing, LEN) if place < 0 else 0
    return tag(place) if below(place, field(thing, LEN)) else throw("IndexError")


def get_item(thing: Value, key: Value) -> Value:
    if has_layout(thing, at.DICT):
        hashed = hash_of(key)
        return hashed != FAILED and dicts.look_up(thing, key, hashed)
    if is_sequence(thing):
        return element(field(thing, DATA), must(_index(thing, key)) >> 1)
    if has_layout(thing, at.RANGE):
        return tag(field(thing, at.START) + (must(_index(thing, key)) >> 1) * field(thing, at.STEP))
    if has_layout(thing, at.STR) and key & 1:
        return library("get_letter", thing, key, 0)
    return library("get_item", thing, key, 0)


def put_item(thing: Value, key: Value, value: Value) -> Value:
    if has_layout(thing, at.DICT):
        return dicts.put(thing, key, value)
    if not has_layout(thing, at.LIST):
        return library("put_item", thing, key, value)
    must(changing(thing))
    set_item(field(thing, DATA), must(_index(thing, key)) >> 1, value)
    return NONE


def get_slice(thing: Value, lower: Value, upper: Value, stride: Value) -> Value:
    if likely(is_sequence(thing)):
        return lists.slice_of(thing, lower, upper, stride)
    bounds = lists.new_list(0, 3)
    lists.push(bounds, lower)
    lists.push(bounds, upper)
    lists.push(bounds, stride)
    return library("get_slice", thing, bounds, 0)


def contains(thing: Value, value: Value) -> Value:
    if has_layout(thing, at.DICT):
        return boolean(must(dicts.place_of(thing, value)) & 1)
    if is_sequence(thing):
        return boolean(must(lists.find(thing, value)) > 0)
    if has_layout(thing, at.SET):
        return sets.has(thing, value)
    return library("contains", thing, value, 0)
