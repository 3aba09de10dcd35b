"""Pure calls that Python makes for us, once for each set of arguments.

    "buy gold".split()    Python splits it the first time, and from then on it is a look-up

This is how all work on text is done, and why it cannot differ from Python's.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import ask, bail, class_of, has_layout, is_constant, kind_of, layout_of
from steelyard.simulator.native.runtime.layout import NONE, Value
from steelyard.simulator.native.runtime.lists import new_tuple
from steelyard.simulator.native.runtime.memory import (
    element,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_field,
    set_item,
    set_state,
    shift_down,
    slot,
    state,
)

_DEEPEST = 24


@inline
def _write(word: int) -> Value:
    end = state(at.KEY_END)
    set_item(end, 0, word)
    set_state(at.KEY_END, end + 8)
    return NONE


@inline
def _spell(value: Value, depth: int) -> Value:
    """Adds words to the key that tell this value from any other. A small odd-one-out, 4, comes before an object's."""
    if likely(value & 3 or is_constant(value)):
        return _write(value)
    return _spell_object(value, depth)


def _spell_object(thing: Value, depth: int) -> Value:
    layout = layout_of(thing)
    count = field(class_of(thing), at.SIZE) if layout == at.OBJECT else 4
    if layout <= at.DICT:
        count = 2 * field(thing, at.LEN) if layout != at.RANGE else 4
    if layout == at.SET:
        count = field(thing, at.SET_MASK) + 1
    if depth > _DEEPEST or state(at.KEY_END) - state(at.KEY) + 8 * count > 4 * at.KEY_WORDS // _DEEPEST:
        return bail("it turns something very large into text")
    _write(4 | head(thing) << 40)
    if layout == at.FLOAT or layout == at.WIDE or layout == at.RANGE:
        for n in range(1, 2 if layout == at.FLOAT else 3 if layout == at.WIDE else 5):
            _write(field(thing, n))
    elif layout <= at.DICT:
        _write(field(thing, at.LEN))
        for n in range(field(thing, at.LEN)):
            must(_spell(item(field(thing, at.DATA), n), depth + 1))
            if layout == at.DICT:
                must(_spell(item(field(thing, at.VALUES), n), depth + 1))
        if layout == at.DICT:
            must(_spell(field(thing, at.FACTORY), depth + 1))
    elif layout == at.SET:
        _write(count)
        for n in range(count):
            must(_spell(item(field(thing, at.DATA), 2 * n), depth + 1))
    elif layout == at.OBJECT:
        for n in range(1, count):
            must(_spell(slot(thing, n), depth + 1))
    else:
        return bail("it hands a function, a generator or the rng to code that runs in Python")
    return NONE


def call_pure(function: Value, arguments: Value, keywords: Value) -> Value:
    """The result is a constant. `arguments` is a tuple or a list, and `keywords` a dict or None.

    The memo has a chain of entries for each hash. An entry is [next, result, count, the key's words...].
    """
    key = state(at.KEY)
    set_state(at.KEY_END, key)
    _write(function)
    must(_spell(keywords, 0))
    if field(arguments, at.LEN) > 1000:
        return bail("it passes very many arguments")
    for n in range(field(arguments, at.LEN)):
        must(_spell(item(field(arguments, at.DATA), n), 0))
    count = (state(at.KEY_END) - key) >> 3
    mixed = 0
    for n in range(count):
        mixed = (mixed ^ shift_down(mixed, 29) ^ item(key, n)) * 0x9E3779B97F4A7C15
    chain = state(at.MEMO) + 8 * (shift_down(mixed, 40) & at.MEMO_SLOTS - 1)
    entry = item(chain, 0)
    while entry:
        if item(entry, 2) == count:
            n = 0
            while n < count and item(entry, 3 + n) == item(key, n):
                n += 1
            if n == count:
                return item(entry, 1)
        entry = item(entry, 0)
    return ask(at.REMEMBER, chain, must(ask(at.CALL, arguments, keywords)))


@inline
def _recent(function: Value, a: Value, b: Value, c: Value, d: Value) -> int:
    """The entry of a small table for such a call. It holds the function, four arguments and the result."""
    mixed = (function + a * 0x9E3779B1 + b * 0x85EBCA77 + c * 0xC2B2AE3D + d * 0x27D4EB2F) * 0x9E3779B97F4A7C15
    return state(at.RECENT) + 64 * shift_down(mixed, 64 - at.RECENT_BITS)


@inline
def _holds(entry: int, function: Value, a: Value, b: Value, c: Value, d: Value) -> bool:
    return not (
        item(entry, 0) ^ function | item(entry, 1) ^ a | item(entry, 2) ^ b | item(entry, 3) ^ c | item(entry, 4) ^ d
    )


@inline
def call_recent(function: Value, a: Value, b: Value, c: Value, d: Value) -> Value:
    """`call_pure` with up to four arguments, the rest being 0. It is quickest if they are numbers and constants."""
    entry = _recent(function, a, b, c, d)
    return element(entry, 5) if likely(_holds(entry, function, a, b, c, d)) else _call_recent(function, a, b, c, d)


@inline
def _lasts(value: Value) -> bool:
    return value & 3 or is_constant(value)


def _call_recent(function: Value, a: Value, b: Value, c: Value, d: Value) -> Value:
    arguments = new_tuple(at.A_TUPLE, 4)
    set_field(arguments, at.LEN, (a != 0) + (b != 0) + (c != 0) + (d != 0))
    for n in range(4):
        set_item(field(arguments, at.DATA), n, a if n == 0 else b if n == 1 else c if n == 2 else d)
    key = function
    if a and not b and has_layout(a, at.TUPLE) and field(a, at.LEN) <= 4:  # Such as the text of a move.
        key, count, data = function + (kind_of(a) << 52) + 1, field(a, at.LEN), field(a, at.DATA)
        a, b, c, d = (
            count > 0 and item(data, 0),
            count > 1 and item(data, 1),
            count > 2 and item(data, 2),
            count > 3 and item(data, 3),
        )
    entry = _recent(key, a, b, c, d)
    if _holds(entry, key, a, b, c, d):
        return item(entry, 5)
    result = must(call_pure(function, arguments, NONE))
    if _lasts(a) and _lasts(b) and _lasts(c) and _lasts(d):
        for n in range(6):
            set_item(
                entry, n, key if n == 0 else a if n == 1 else b if n == 2 else c if n == 3 else d if n == 4 else result
            )
    return result
