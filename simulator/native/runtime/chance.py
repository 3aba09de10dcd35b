"""The `rng`. It draws just what `simulator/stream.py` does.

below_n(rng, 6)    steps the counter, scrambles it, and scales the top 32 bits to 0..5
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.heap import bail, changing, has_layout, is_sequence, library, new, tag
from steelyard.simulator.native.runtime.layout import COUNTER, DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import (
    below,
    element,
    field,
    fmul,
    inline,
    item,
    likely,
    must,
    set_field,
    set_item,
    shift_down,
    to_float,
)
from steelyard.simulator.native.runtime.numbers import boxed, high_of, is_whole, low_of, whole

_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_TWO_TO_MINUS_53 = 1023 - 53 << 52
_FEW = 1 << 20
"""From this many choices on, 32 bits would favour some."""


@inline
def new_stream(like: int, counter: int) -> Value:
    made = new(like, 3)
    set_field(made, COUNTER, counter)
    set_field(made, at.GAUSS, NONE)
    return made


@inline
def _scramble(word: int) -> int:
    word = (word ^ shift_down(word, 30)) * _FIRST
    word = (word ^ shift_down(word, 27)) * _SECOND
    return word ^ shift_down(word, 31)


@inline
def _draw(rng: Value) -> int:
    set_field(rng, COUNTER, field(rng, COUNTER) + _STEP)
    return _scramble(field(rng, COUNTER))


def draw(rng: Value) -> Value:
    return whole(_draw(rng), 0)


def key_of(seed: Value, index: int, owner: int) -> Value:
    key = _scramble((low_of(seed) + 1) * _STEP)
    return whole(_scramble(_scramble(key + (index + 1) * _STEP) + (owner + 2) * _STEP), 0)


@inline
def random(rng: Value) -> Value:
    return boxed(fmul(to_float(shift_down(_draw(rng), 11)), _TWO_TO_MINUS_53))


@inline
def _scaled(rng: Value, count: int) -> int:
    return shift_down(_draw(rng), 32) * count >> 32


@inline
def below_n(rng: Value, count: Value) -> Value:
    if likely(count & 1 and below(count >> 1, _FEW)):
        return tag(_scaled(rng, count >> 1))
    return library("draw_in_full", "_randbelow", rng, count)


@inline
def randrange(rng: Value, count: Value) -> Value:
    if likely(count & 1 and below((count >> 1) - 1, _FEW - 1)):
        return tag(_scaled(rng, count >> 1))
    return library("draw_in_full", "randrange", rng, count)


@inline
def randint(rng: Value, least: Value, most: Value) -> Value:
    if likely(least & most & 1 and below((most >> 1) - (least >> 1), _FEW - 1)):
        return tag((least >> 1) + _scaled(rng, (most >> 1) - (least >> 1) + 1))
    return library("randint", rng, least, most)


@inline
def choice(rng: Value, items: Value) -> Value:
    if likely(is_sequence(items) and below(field(items, LEN) - 1, _FEW - 1)):
        return element(field(items, DATA), _scaled(rng, field(items, LEN)))
    return library("draw_in_full", "choice", rng, items)


def shuffle(rng: Value, items: Value) -> Value:
    if not has_layout(items, at.LIST) or field(items, LEN) >= _FEW:
        return library("draw_in_full", "shuffle", rng, items)
    must(changing(items))
    data = field(items, DATA)
    for n in range(1, field(items, LEN)):
        place = field(items, LEN) - n
        other, held = _scaled(rng, place + 1), item(data, place)
        set_item(data, place, item(data, other))
        set_item(data, other, held)
    return NONE


def counter_of(rng: Value) -> Value:
    return whole(field(rng, COUNTER), 0)


def set_counter(rng: Value, counter: Value) -> Value:
    if not is_whole(counter) or high_of(counter):
        return bail("it gives the rng a strange counter")
    set_field(rng, COUNTER, low_of(counter))
    return rng


def gauss_of(rng: Value) -> Value:
    return field(rng, at.GAUSS)


def set_gauss(rng: Value, value: Value) -> Value:
    if value != NONE:
        must(changing(rng))
    set_field(rng, at.GAUSS, value)
    return NONE
