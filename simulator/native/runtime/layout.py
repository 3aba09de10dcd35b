"""How values lie in memory. A value is one 64-bit word:

    5        0b1011       a whole number, shifted up by one, with the low bit set
    None     2            and False is 6, and True is 10
    [1, 2]   an address   of the words [head, LEN, DATA, ROOM]

No value is 0. A function gives 0 if it failed, and a variable or attribute holds 0 until it is set.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from types import CellType, FunctionType, GeneratorType, MappingProxyType, MethodType, NoneType
from typing import Any, TypeAlias

from steelyard.simulator.plain.rng import ChanceRng, SharedRng

Value: TypeAlias = Any
"""A Python value, as a word. An `int` or a `bool` in the runtime's signatures is a bare machine number."""

NONE, FALSE, TRUE = 2, 6, 10
ABSENT = 14
"""Stands where there is no value, but nothing failed: after a loop's last item, or for a key that is not there."""

# An object's head holds its layout, its kind (the number of its class) times 256, flags, and its identity hash.
LIST, TUPLE, RANGE, DICT, SET, STR, FLOAT, WIDE, FUNCTION, METHOD = range(4, 44, 4)
CELL, GENERATOR, ITERATOR, STREAM, HOST, ENUM, MIXED, OBJECT = range(44, 76, 4)
"""WIDE is a whole number of up to 128 bits. MIXED is an enum that is also a number or a text. HOST stays in Python."""
SHARED = 1 << 27
"""A flag: a deep copy has this very object."""
ALWAYS_TRUE, BY_IDENTITY = 1 << 28, 1 << 29
"""Flags: the class has no `__bool__` or `__len__`; it has no `__eq__`, `__ne__` or `__hash__`."""
OWN_ORDER = 1 << 30
"""A flag: a named tuple with a `__lt__` or the like; or a row of a table, an ENUM that sorts as its PLAIN text."""
FROM_PYTHON = 1 << 30
"""In an identity hash: the rest says how many words below the heap the true hash lies."""
FROZEN = 1 << 24
"""A flag: a constant whose copy only `is` could tell from it."""
UNCOPIED = 1 << 25
"""A flag: Python copies this in a way of its own, or not at all."""
LAZY = 1 << 26
"""A flag: one of steelyard's own objects, whose attributes are fetched from Python when first read."""


class Opaque:
    """The kind of a HOST whose true class has another layout, such as a number of over 128 bits."""


KINDS: list[Any] = [None, int, bool, NoneType, Opaque, float, str, list, tuple, range, dict, Counter, defaultdict, set]
KINDS += [
    OrderedDict,
    MappingProxyType,
    frozenset,
    FunctionType,
    MethodType,
    CellType,
    GeneratorType,
    Iterator,
    SharedRng,
    ChanceRng,
]
MOST_KINDS = 1024
INT_KIND, BOOL_KIND, NONE_KIND, OPAQUE_KIND = range(1, 5)


HEADS: dict[type, int] = {}


def _head(layout: int, kind: Any) -> int:
    return HEADS.setdefault(kind, layout | KINDS.index(kind) << 8)


A_LIST, A_TUPLE, A_RANGE = _head(LIST, list), _head(TUPLE, tuple), _head(RANGE | SHARED, range)
A_DICT, A_COUNTER, A_DEFAULTDICT = _head(DICT, dict), _head(DICT, Counter), _head(DICT, defaultdict)
_head(DICT | UNCOPIED, MappingProxyType)
AN_ORDERED_DICT = _head(DICT, OrderedDict)
A_SET, A_FROZENSET, A_STR = _head(SET, set), _head(SET, frozenset), _head(STR | SHARED, str)
A_FLOAT, A_WIDE = _head(FLOAT | SHARED, float), _head(WIDE | SHARED, int)
A_FUNCTION, A_METHOD, A_CELL = _head(FUNCTION | SHARED, FunctionType), _head(METHOD, MethodType), _head(CELL, CellType)
A_GENERATOR, AN_ITERATOR = _head(GENERATOR | UNCOPIED, GeneratorType), _head(ITERATOR | UNCOPIED, Iterator)
_head(HOST | SHARED, Opaque)
A_SHARED_RNG, A_CHANCE_RNG = _head(STREAM, SharedRng), _head(STREAM, ChanceRng)

# The words that follow the head, for each layout.
LEN, DATA, ROOM = 1, 2, 3  # LIST, and TUPLE without ROOM. Every layout up to STR has LEN.
START, STEP, STOP = 2, 3, 4  # RANGE
VALUES, STAMP, INDEX, MASK, FACTORY = 4, 5, 6, 7, 8  # DICT, after those of a list of its keys
FILL, FINGER, SET_MASK = 3, 4, 6  # SET, with DATA and STAMP. STAMP changes whenever the keys do.
HASH, ROW, WORDS, TEXT = 2, 3, 4, 5  # STR. TEXT begins its UTF-8, in big-endian words that compare as it does.
BITS, LOW, HIGH = 1, 1, 2  # FLOAT; WIDE
CODE, ARITY, DEFAULTS, CELLS = 1, 2, 3, 4  # FUNCTION. Bit n of ARITY says that n arguments need no binding.
CALLEE, RECEIVER = 1, 2  # METHOD
CONTENT = 1  # CELL
RESUME, PLACE, OWNER, SAVED = 1, 2, 3, 4  # GENERATOR
SOURCE, AT, SEEN = 1, 2, 3  # ITERATOR
COUNTER, GAUSS = 1, 2  # STREAM
CALLS, BLANK, SIZE, SLOT_NAMES, SUBCLASSES = 1, 3, 4, 5, 6  # HOST, with HASH. A class tells of its instances.
EXTRA, SLOTS = 1, 2  # OBJECT: a dict of the attributes that have no slot, or 0; then the slots
PLAIN = 3  # ENUM and MIXED are objects whose first two slots are HASH and this

# What a HOST's CALLS holds, unless it is a function that stands in for it.
NEW, PURE, CACHED = 1, 3, 5

# The record of a function's code, which all its closures share.
ENTRY, POOL, NAMES, POSITIONAL, ONLY_POSITIONAL, STARS = range(6)
REGISTERS = 5
"""So many arguments are passed directly, with 0 for each one left out. More are passed as the address of an array."""

# A name's row has these words for each kind: the slot to read, the slot to write, the method, and (how, what, setter).
READ, WRITE, DIRECT, MEMBER, ROW_WIDTH = range(5)
MISSING, CONSTANT, BOUND, CLASS_BOUND, PROPERTY, ITEM, REFUSED = range(7)

# The machine's own variables.
TOP, LIMIT, FLOOR, HEAP, DIRTY, DEPTH, TICKS, POLLS, CHECKED, HALT, WHY, RAISED, WHERE, LINE, GRAVITY = range(15)
ASK, SERIAL, CLASSES, MEMO, KEY, KEY_END, TRAIL, TRAIL_END, SHARING, STAND_IN, NONE_HASH, HOT = range(15, 27)
TICKS_IN_A_POLL = 4096
GAME_POLLS, RECENT, ALL_POLLS, GREW, KEEPS_ORDER, UNSURE, ZEROS = range(27, 34)  # Four words stay 0.
LITERALS, STATE_WORDS = 37, 512
LASTING, RUNAWAY, HALTED, RETRY, CRAMPED = range(1, 6)
"""The GRAVITY of a bail, if it is more than the loss of one game."""
HEAP_BYTES = 768 << 20
"""The most that the heap may hold. If it starts smaller, a call that fills it is CRAMPED, and begins again."""
RECENT_BITS = 13
MEMO_SLOTS, KEY_WORDS, TRAIL_WORDS = 1 << 16, 1 << 22, 1 << 22

# What machine code may ask of Python.
COMPILE, FIND_MEMBER, FIND_ROW, FIND_LIBRARY, FIND_CALLS, FIND_SUBCLASS, FETCH, CALL, REMEMBER = range(9)

ADD, SUB, MUL, TRUEDIV, FLOORDIV, MOD, POW, LSHIFT, RSHIFT, AND, OR, XOR, LT, LE, GT, GE = range(16)
OPERATORS = "add sub mul truediv floordiv mod pow lshift rshift and or xor lt le gt ge".split()  # noqa: SIM905
