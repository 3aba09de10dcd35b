"""Deep copies, as `pickle` and `copy.deepcopy` make them.

    twin = deep_copy(game, stream)    the twin's `rng` is `stream`

While it runs, the head of each object that has been copied tells where its copy is, so what was one object
stays one. The trail lists those heads, to put them back.
"""

from steelyard.simulator.native.runtime import dicts, lists, sets
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.chance import new_stream
from steelyard.simulator.native.runtime.comparing import hash_of
from steelyard.simulator.native.runtime.heap import bail, new, reserve
from steelyard.simulator.native.runtime.layout import DATA, LEN, NONE, Value
from steelyard.simulator.native.runtime.memory import (
    element,
    field,
    head,
    inline,
    item,
    likely,
    must,
    set_field,
    set_head,
    set_item,
    set_slot,
    set_state,
    slot,
    state,
)

_DEEPEST = 150


def deep_copy(thing: Value, stream: Value) -> Value:
    """With None for the stream, this is the game's own `copy.deepcopy`."""
    trail = state(at.TRAIL)
    set_state(at.TRAIL_END, trail)
    set_state(at.STAND_IN, stream)
    set_state(at.UNSURE, unsure := lists.new_list(0, 0))
    made = _deep(thing, 0)
    for entry in range(trail, state(at.TRAIL_END), 16):
        set_head(item(entry, 0), item(entry, 1))
    for n in range(0, field(unsure, LEN) if made else 0, 2):
        if hash_of(item(field(unsure, DATA), n)) != item(field(unsure, DATA), n + 1):
            return bail("it changes an object while that is a key") if state(at.GRAVITY) != at.RETRY else 0
    return made


@inline
def _deep_key(key: Value, hashed: int, depth: int) -> Value:
    return key if key & 3 or head(key) & at.SHARED else _key(key, hashed, depth)


def _key(key: Value, hashed: int, depth: int) -> Value:
    """Copies a key. Python would hash the copy, so unless that is by identity it must be whole, and hash as before."""
    made = must(_deep(key, depth))
    if made == key or head(made) & at.BY_IDENTITY:
        return made
    if head(made) & at.UNCOPIED:
        return bail("it copies objects that hold each other as keys, which Python cannot")
    return lists.push(state(at.UNSURE), made) and lists.push(state(at.UNSURE), hashed) and made


@inline
def _deep(value: Value, depth: int) -> Value:
    return value if value & 3 or head(value) & at.SHARED else _copy(value, depth + 1)


@inline
def _forward(thing: Value, made: Value) -> Value:
    end = state(at.TRAIL_END)
    if not likely(end < state(at.TRAIL) + 8 * at.TRAIL_WORDS):
        return bail("it copies millions of objects at once")
    set_item(end, 0, thing)
    set_item(end, 1, head(thing))
    set_state(at.TRAIL_END, end + 16)
    set_head(thing, made - state(at.HEAP) << 29 | 1)
    return made


def _copy(thing: Value, depth: int) -> Value:
    like = head(thing)
    if like & 1:
        return state(at.HEAP) + (like >> 29)
    if like & at.FROZEN and state(at.SHARING):
        return thing
    if like & at.UNCOPIED or depth > _DEEPEST:
        return bail("it copies a generator, a very deep structure, or an object that says how it is to be copied")
    like &= ~at.FROZEN
    layout = like & 0xFF
    if layout <= at.TUPLE:
        count, data = field(thing, LEN), field(thing, DATA)
        if layout == at.TUPLE and _are_shared(data, count):
            return thing
        made = must(_forward(thing, must(lists.new_sequence(like, count))))
        for n in range(count):
            set_item(made + 32, n, must(_deep(element(data, n), depth)))
        return made
    if layout == at.OBJECT:
        size = field(item(state(at.CLASSES), like >> 8 & 0xFFFF), at.SIZE)
        made = must(_forward(thing, must(reserve(size))))
        set_head(made, like | at.UNCOPIED)  # Until it is whole.
        for n in range(1, size):
            set_slot(made, n, slot(thing, n) and must(_deep(slot(thing, n), depth)))
        set_head(made, like)
        return made
    if layout == at.DICT:
        return _copy_dict(thing, like, depth)
    if layout == at.SET and state(at.KEEPS_ORDER):
        size = 2 * field(thing, at.SET_MASK) + 2
        made, data = must(_forward(thing, must(reserve(7)))), must(reserve(size))
        set_head(made, like)
        for n in range(1, 7):
            set_field(made, n, data if n == DATA else field(thing, n))
        for n in range(size):
            held = item(field(thing, DATA), n)
            set_item(data, n, held if n & 1 or not held else must(_deep(held, depth)))
        return made
    if layout == at.SET:  # Python adds the members one by one, so the copy's order may differ.
        made = must(reserve(0) and _forward(thing, sets.new_set(like)))
        for entry in range(field(thing, DATA), field(thing, DATA) + 16 * field(thing, at.SET_MASK) + 16, 16):
            if sets.is_used(entry):
                must(sets.add_new(made, must(_deep_key(item(entry, 0), item(entry, 1), depth)), item(entry, 1)))
        return made
    if layout == at.METHOD:
        if not field(thing, at.RECEIVER) & 3 and _layout_in_copying(field(thing, at.RECEIVER)) < at.STR:
            return bail("it copies a method of a list or a dict, which pickle and deepcopy do differently")
        made = must(reserve(0) and _forward(thing, new(like, 3)))
        set_field(made, at.CALLEE, field(thing, at.CALLEE))
        set_field(made, at.RECEIVER, must(_deep(field(thing, at.RECEIVER), depth)))
        return made
    if state(at.STAND_IN) != NONE:
        return state(at.STAND_IN)
    if like & 0xFFFFFF == at.A_SHARED_RNG:
        return thing
    return _forward(thing, new_stream(at.A_CHANCE_RNG, field(thing, at.COUNTER)))


def _layout_in_copying(thing: Value) -> int:
    return head(state(at.HEAP) + (head(thing) >> 29) if head(thing) & 1 else thing) & 0xFF


def snapshot(thing: Value, stream: Value) -> Value:
    """A copy to make copies from, as a pickle is. So its sets keep their order."""
    set_state(at.KEEPS_ORDER, 1)
    made = deep_copy(thing, stream)
    set_state(at.KEEPS_ORDER, 0)
    return made


@inline
def _are_shared(data: int, count: int) -> bool:
    for n in range(count):
        if not item(data, n) & 3 and not head(item(data, n)) & at.SHARED:
            return False
    return True


def _copy_dict(table: Value, like: int, depth: int) -> Value:
    made = must(_forward(table, must(dicts.with_keys_of(table, like))))
    set_field(made, at.FACTORY, must(_deep(field(table, at.FACTORY), depth)))
    for n in range(field(table, LEN)):
        key = must(_deep_key(element(field(table, DATA), n), item(dicts.hashes_of(table), n), depth))
        if key != item(field(table, DATA), n):
            if not field(made, at.ROOM):
                must(dicts.rebuild(made, -1))
            set_item(field(made, DATA), n, key)
        value = must(_deep(element(field(table, at.VALUES), n), depth))
        set_item(field(made, at.VALUES), n, value)
    return made
