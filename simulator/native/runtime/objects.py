"""Attributes, instances and classes.

    card.cost    is the slot that the row of "cost" gives for the card's kind

Python fills in a row's entry the first time that it is needed. A method knows the class of `self`, and so its slots.
"""

from steelyard.simulator.native.runtime import dicts
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.comparing import serial_of
from steelyard.simulator.native.runtime.heap import (
    ask,
    bail,
    boolean,
    changing,
    class_of,
    has_layout,
    is_constant,
    kind_of,
    layout_of,
    library,
    member_of,
    new,
    row_of,
    run,
)
from steelyard.simulator.native.runtime.layout import ABSENT, DATA, NONE, ROW_WIDTH, Value
from steelyard.simulator.native.runtime.memory import (
    element,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_field,
    set_slot,
    slot,
    state,
)


@inline
def blank(like: int, size: int) -> Value:
    made = new(like, size)
    for n in range(1, size):
        set_slot(made, n, 0)
    return made


def blank_of(kind: Value) -> Value:
    if layout_of(kind) != at.HOST or field(kind, at.BLANK) & 0xFF != at.OBJECT:
        return bail("it makes an instance of a class that only Python can")
    return blank(field(kind, at.BLANK), field(kind, at.SIZE))


@inline
def bind(function: Value, receiver: Value) -> Value:
    made = new(at.A_METHOD, 3)
    set_field(made, at.CALLEE, function)
    set_field(made, at.RECEIVER, receiver)
    return made


@inline
def get_slot(thing: Value, place: int, row: int) -> Value:
    value = slot(thing, place)
    return value if likely(value) else _get(thing, row)


@inline
def get_attribute(thing: Value, row: int) -> Value:
    if likely(not thing & 3):
        place = item(row, kind_of(thing) * ROW_WIDTH + at.READ)
        if likely(place) and likely(value := slot(thing, place)):
            return value
    return _get(thing, row)


def _get(thing: Value, row: int) -> Value:
    member = item(row, kind_of(thing) * ROW_WIDTH + at.MEMBER)
    if (
        member
        and item(field(member, DATA), 0) >> 1 == at.PROPERTY
        and not item(row, kind_of(thing) * ROW_WIDTH + at.READ)
    ):
        return run(item(field(member, DATA), 1), thing, 0, 0, 0, 0)
    value = _find(thing, row)
    return library("no_attribute", thing, item(row, 0), 0) if value == ABSENT else value


def find_attribute(thing: Value, name: Value) -> Value:
    """An attribute by its name, or ABSENT."""
    if layout_of(name) != at.STR:
        return bail("it names an attribute by something other than a text")
    return _find(thing, must(row_of(name)))


def _find(thing: Value, row: int) -> Value:
    if layout_of(thing) == at.HOST or (layout_of(thing) == at.FUNCTION and is_constant(thing)):
        return library("host_attribute", thing, item(row, 0), 0)
    member = field(must(member_of(thing, row)), DATA)
    how, what, place = item(member, 0) >> 1, item(member, 1), item(row, kind_of(thing) * ROW_WIDTH + at.READ)
    if place and slot(thing, place):
        return slot(thing, place)
    if layout_of(thing) >= at.ENUM and (place or how <= at.CONSTANT):
        if slot(thing, at.EXTRA) and (value := dicts.get(slot(thing, at.EXTRA), item(row, 0), ABSENT)) != ABSENT:
            return value
        if head(thing) & at.LAZY and (place or how == at.MISSING):
            return ask(at.FETCH, thing, item(row, 0))
    if how == at.ITEM:
        return element(field(thing, DATA), what >> 1)
    if how == at.PROPERTY:
        return run(what, thing, 0, 0, 0, 0)
    if how == at.BOUND or how == at.CLASS_BOUND:
        return bind(what, thing if how == at.BOUND else class_of(thing))
    return what if how == at.CONSTANT else ABSENT if how == at.MISSING else bail(what)


def own_attribute(thing: Value, name: Value) -> Value:
    """What an object's slot holds, or ABSENT."""
    row = must(row_of(name))
    place = must(member_of(thing, row)) and item(row, kind_of(thing) * ROW_WIDTH + at.READ)
    return (place and slot(thing, place)) or ABSENT


def slot_names(thing: Value) -> Value:
    return field(class_of(thing), at.SLOT_NAMES)


def extra_of(thing: Value) -> Value:
    return slot(thing, at.EXTRA) or NONE


@inline
def put_slot(thing: Value, place: int, value: Value) -> Value:
    must(changing(thing))
    set_slot(thing, place, value)
    return NONE


@inline
def put_attribute(thing: Value, row: int, value: Value) -> Value:
    if likely(not thing & 3 and thing >= state(at.FLOOR)):
        place = item(row, kind_of(thing) * ROW_WIDTH + at.WRITE)
        if likely(place):
            set_slot(thing, place, value)
            return NONE
    return _put(thing, row, value)


def put_named(thing: Value, name: Value, value: Value) -> Value:
    if layout_of(name) != at.STR:
        return bail("it names an attribute by something other than a text")
    return _put(thing, must(row_of(name)), value)


def _put(thing: Value, row: int, value: Value) -> Value:
    if layout_of(thing) == at.HOST:
        return changing(thing)
    setter = item(field(must(member_of(thing, row)), DATA), 2)
    if layout_of(setter) == at.FUNCTION:
        return run(setter, thing, value, 0, 0, 0)
    return put_plainly(thing, item(row, 0), value) if setter == NONE else bail(setter)


def put_plainly(thing: Value, name: Value, value: Value) -> Value:
    """Stores an attribute in the object itself, even a frozen one."""
    if layout_of(thing) < at.ENUM or layout_of(name) != at.STR:
        return bail("it sets an attribute of a built-in value")
    row = must(row_of(name))
    how = item(field(must(member_of(thing, row)), DATA), 0) >> 1
    if place := item(row, kind_of(thing) * ROW_WIDTH + at.READ):
        return put_slot(thing, place, value)
    if how > at.CONSTANT:
        return bail("it replaces a method of one object")
    if not slot(thing, at.EXTRA):
        must(put_slot(thing, at.EXTRA, dicts.new_dict(at.A_DICT)))
    return dicts.put(slot(thing, at.EXTRA), name, value)


def special(thing: Value, name: Value) -> Value:
    """The method of this name that the value's class has, unbound. It is None if the class has none."""
    member = field(must(member_of(thing, must(row_of(name)))), DATA)
    how = item(member, 0) >> 1
    return bail(item(member, 1)) if how == at.REFUSED else item(member, 1) if how == at.BOUND else NONE


@inline
def is_instance(thing: Value, kind: Value) -> Value:
    """`kind` is a HOST: a class, or a union of them."""
    table = field(kind, at.SUBCLASSES)
    known = table and item(table, kind_of(thing))
    return known if likely(known) else ask(at.FIND_SUBCLASS, kind, kind_of(thing))


@inline
def is_common(thing: Value, layout: int) -> Value:
    """Whether a method's receiver has the layout that its name suggests."""
    return boolean(has_layout(thing, layout))


def is_outside(thing: Value) -> bool:
    """Whether an object came from Python, and so must not change."""
    return is_constant(thing)


def shallow_copy(thing: Value) -> Value:
    if head(thing) & (at.UNCOPIED | at.LAZY):
        return bail("it copies an object that says how it is to be copied")
    made = must(blank_of(class_of(thing)))
    for n in range(at.SLOTS, field(class_of(thing), at.SIZE)):
        set_slot(made, n, slot(thing, n))
    if slot(thing, at.EXTRA):
        set_slot(made, at.EXTRA, must(dicts.copy(slot(thing, at.EXTRA))))
    return made


@inline
def shown(thing: Value) -> Value:
    """What to put in an f-string for a value. An object's own `__str__` runs here, and not in Python."""
    return library("shown", thing, 0, 0) if layout_of(thing) == at.OBJECT else thing


def is_same_method(a: Value, b: Value) -> bool:
    """A function may have been compiled for several classes, but each form has the hash of its identity."""
    first, second = field(a, at.CALLEE), field(b, at.CALLEE)
    is_same = first == second or (
        head(first) >> 32 and layout_of(first) == at.FUNCTION and serial_of(first) == serial_of(second)
    )
    return is_same and field(a, at.RECEIVER) == field(b, at.RECEIVER)
