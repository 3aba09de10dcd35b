"""Making objects, telling what a value is, and giving up.

    pair = allocate(5)    moves the top of the heap up by five words

Nothing is freed one by one. The heap is emptied after each game, and cut back after each decision. Below it lie the
constants: whatever came from Python, such as the designer's globals.
"""

from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.runtime.layout import FALSE, NONE, TRUE, Value
from steelyard.simulator.native.runtime.memory import (
    aligned,
    byte,
    field,
    head,
    inline,
    item,
    jump,
    likely,
    must,
    promise,
    set_field,
    set_head,
    set_state,
    state,
)

_MOST_POLLS = 1 << 18
"""A thousand million passes of loops, for one decision or one game at random. Python would need minutes."""
_MOST_BYTES, _LARGE = 1 << 29, 100_000
_DEEPEST = 800
"""Python raises RecursionError at 1,000 frames, of which steelyard itself takes some."""


@inline
def tag(number: int) -> Value:
    return number << 1 | 1


@inline
def boolean(holds: int) -> Value:
    return TRUE if holds else FALSE


@inline
def layout_of(value: Value) -> int:
    return head(value) & 0xFF if likely(not value & 3) else 0


@inline
def has_layout(value: Value, layout: int) -> bool:
    return head(value) & 0xFF == layout if likely(not value & 3) else False


@inline
def is_exactly(value: Value, like: int) -> bool:
    """Whether a value has the layout and the class that the head `like` has."""
    return (head(value) ^ like) & 0xFFFFFF == 0 if likely(not value & 3) else False


@inline
def known_as(constant: Value, layout: int) -> Value:
    """Tells LLVM a constant's layout, so that it drops the tests for it."""
    promise(head(aligned(constant)) & 0xFF == layout)
    return aligned(constant)


@inline
def is_sequence(value: Value) -> bool:
    return head(value) & 0xFF <= at.TUPLE if likely(not value & 3) else False


@inline
def kind_of(value: Value) -> int:
    if likely(not value & 3):
        return head(value) >> 8 & 0xFFFF
    return at.INT_KIND if value & 1 else at.NONE_KIND if value == NONE else at.BOOL_KIND


@inline
def class_of(value: Value) -> Value:
    return item(state(at.CLASSES), kind_of(value))


@inline
def type_of(value: Value) -> Value:
    return class_of(value) if likely(kind_of(value) != at.OPAQUE_KIND) else bail("it asks the type of a vast number")


@inline
def is_constant(value: Value) -> bool:
    return value < state(at.HEAP)


@inline
def allocate(words: int) -> int:
    """Room for a small object. It cannot fail: the heap goes on past its LIMIT, and `poll` soon notices."""
    address = aligned(state(at.TOP))
    set_state(at.TOP, address + 8 * words)
    return address


@inline
def has_room(words: int) -> Value:
    if likely(words < (state(at.LIMIT) - state(at.TOP)) >> 3):
        return NONE
    return _out_of_room(words, state(at.TOP)) & 0


@inline
def reserve(words: int) -> int:
    """Room for any number of words, or 0."""
    return must(has_room(words)) and allocate(words)


def _out_of_room(words: int, top: int) -> Value:
    if state(at.LIMIT) - state(at.HEAP) < at.HEAP_BYTES:
        return give_up("its heap is to be widened", at.CRAMPED)
    # The heap also holds all that the game has dropped. So it is a runaway only if something has grown very large.
    if words + ((top - state(at.CHECKED)) >> 3) > _MOST_BYTES >> 3 and (words > _LARGE or state(at.GREW) > _LARGE):
        return give_up("a list, a dict or a set grows without end, to over 500 MB", at.RUNAWAY)
    return bail("it needs more memory than machine code has")


@inline
def reserve_more(words: int) -> int:
    """`reserve` for a list, a dict or a set that has grown."""
    set_state(at.GREW, words if words > state(at.GREW) else state(at.GREW))
    return reserve(words)


@inline
def new(like: int, words: int) -> Value:
    address = allocate(words)
    set_head(address, like)
    return address


@inline
def new_cell(content: Value) -> Value:
    cell = new(at.A_CELL, 2)
    set_field(cell, at.CONTENT, content)
    return cell


@inline
def changing(thing: Value) -> Value:
    """Must come before any change to an object."""
    if likely(thing >= state(at.FLOOR)):
        return NONE
    return _changing_old(thing)


def _changing_old(thing: Value) -> Value:
    if is_constant(thing):
        return give_up("it changes something that outlives the game, such as a global", at.LASTING)
    set_state(at.DIRTY, 1)
    return NONE


def mark() -> Value:
    """Begins work whose objects `release` can drop. These do not nest."""
    set_state(at.FLOOR, state(at.TOP))
    set_state(at.DIRTY, 0)
    return NONE


def release() -> Value:
    """Drops all that was made since `mark`, unless an older object was changed and so may hold some of it."""
    if not state(at.DIRTY):
        set_state(at.TOP, state(at.FLOOR))
    set_state(at.FLOOR, state(at.HEAP))
    return check_in()


def empty_heap() -> Value:
    set_state(at.TOP, state(at.HEAP))
    set_state(at.GAME_POLLS, 0)
    return check_in()


def give_up(why: Value, gravity: int) -> Value:
    set_state(at.WHY, why)
    set_state(at.GRAVITY, gravity)
    set_state(at.RAISED, 0)
    set_state(at.WHERE, 0)
    return 0


@inline
def bail(why: Value) -> Value:
    """Fails in a way that no `except` can catch, so that Python plays this game."""
    give_up(why, 0)
    return 0


@inline
def throw(exception: Value) -> Value:
    """Fails just as Python would, with this class of exception, or the built-in one of this name."""
    give_up(NONE, 0)
    set_state(at.RAISED, exception)
    return 0


def fail() -> Value:
    """Passes the last failure on."""
    return 0


def raised() -> Value:
    """What `throw` was last given. It fails if the last failure was a bail."""
    return state(at.RAISED)


def blame(code: int, line: int) -> Value:
    """Notes the first of the designer's lines that a failure passes through."""
    if not state(at.WHERE):
        set_state(at.WHERE, code)
        set_state(at.LINE, line)
    return 0


@inline
def tick() -> Value:
    """Comes in every pass of a loop, and every call."""
    left = state(at.TICKS) - 1
    set_state(at.TICKS, left)
    if likely(left >= 0):
        return NONE
    set_state(at.TICKS, at.TICKS_IN_A_POLL)
    return _poll(state(at.TOP))


def _poll(top: int) -> Value:
    set_state(at.GAME_POLLS, state(at.GAME_POLLS) + 1)
    set_state(at.ALL_POLLS, state(at.ALL_POLLS) + 1)
    set_state(at.POLLS, state(at.POLLS) + 1)
    if byte(state(at.HALT)):
        return give_up("it was halted", at.HALTED)
    if state(at.POLLS) > _MOST_POLLS:
        return give_up("it loops a thousand million times without moving on, as an endless loop does", at.RUNAWAY)
    return NONE if top < state(at.LIMIT) else _out_of_room(0, top)


def check_in() -> Value:
    """Says that play has moved on, so that the work until now was no runaway."""
    set_state(at.POLLS, 0)
    set_state(at.GREW, 0)
    set_state(at.CHECKED, state(at.TOP))
    return NONE


@inline
def descend(frames: int) -> Value:
    """Counts the frames that Python would use. Whoever calls it calls `ascend` afterwards."""
    set_state(at.DEPTH, state(at.DEPTH) + frames)
    if likely(state(at.DEPTH) < _DEEPEST):
        return tick()
    return bail("it recurses very deeply")


@inline
def ascend(frames: int, result: Value) -> Value:
    set_state(at.DEPTH, state(at.DEPTH) - frames)
    return result


def ask(question: int, first: Value, second: Value) -> Value:
    """Asks Python. The answer is a constant."""
    return jump(state(at.ASK), question, first, second, 0, 0, 0)


@inline
def run(function: Value, a: Value, b: Value, c: Value, d: Value, e: Value) -> Value:
    """Calls a FUNCTION whose arguments are in order. It is compiled when first called."""
    entry = field(field(function, at.CODE), at.ENTRY)
    if not likely(entry):
        entry = must(ask(at.COMPILE, field(function, at.CODE), 0))
    return jump(entry, function, a, b, c, d, e)


@inline
def row_of(name: Value) -> int:
    """The table of what an attribute's name means for each kind. No class is kind 0, whose words hold the name."""
    return field(name, at.ROW) or ask(at.FIND_ROW, name, 0)


def library(name: Value, a: Value, b: Value, c: Value) -> Value:
    """Calls the function of this name in `library/protocols.py`, where the rarer cases are written in plain Python."""
    row = must(row_of(name))
    return run(must(item(row, at.DIRECT) or ask(at.FIND_LIBRARY, name, 0)), a, b, c, 0, 0)


@inline
def member_of(thing: Value, row: int) -> Value:
    """What the class of a value has under a name: (how, what, setter)."""
    kind = kind_of(thing)
    return item(row, kind * at.ROW_WIDTH + at.MEMBER) or ask(at.FIND_MEMBER, item(row, 0), kind)


@inline
def method_of(thing: Value, row: int) -> Value:
    """The FUNCTION that is a value's method. It is 0 if there is none, or `member_of` has yet to look."""
    return item(row, kind_of(thing) * at.ROW_WIDTH + at.DIRECT)
