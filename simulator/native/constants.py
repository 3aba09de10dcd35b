"""Python's objects as constants of the machine.

    constants.word(CARDS)    lays out the dict and all that it holds, once, and gives its address

What machine code cannot work on becomes a HOST, which it can only pass around, or hand back to Python.
"""

import ctypes
import struct
from array import array
from collections import deque
from enum import Enum
from inspect import ismemberdescriptor
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from steelyard.simulator.native.classes import member_of, way_to_call
from steelyard.simulator.native.library.marks import NOTHING, NUMBERS_IN_PYTHON, Refusal
from steelyard.simulator.native.profiles import Profiles
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import is_steelyards, shape_of
from steelyard.simulator.native.space import Space, signed
from steelyard.simulator.native.translate.invoking import defaults_of
from steelyard.simulator.native.translate.sources import Source, owner_of, source_of
from steelyard.simulator.native.watch import Watch
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.tables.rows import Row
from steelyard.simulator.teams import Teams


class Constants:
    def __init__(self, space: Space, profiles: Profiles) -> None:
        self.profiles = profiles
        self.space, self.things = space, dict[int, Any]()
        """The object that each constant was made from, by its address."""
        self.kinds, self.classes = list(at.KINDS), space.table(at.MOST_KINDS)
        self.sources = dict[int, Source]()
        """What each record of code is to be compiled from, by its address."""
        self._words, self._texts = dict[int, int](), dict[str, int]()
        self._numbers_in_python = dict[object, int]()
        self._numbers = {kind: number for number, kind in enumerate(self.kinds)}
        self._codes, self._functions = dict[Source, int](), dict[tuple[Any, Any], int]()
        self._found, self.watch = dict[tuple[Any, Any], Source | None](), Watch()
        for number, kind in enumerate(at.KINDS[1:], 1):
            space.put(self.classes, number, self.word(kind))

    def kind(self, kind: type) -> int:
        if kind not in self._numbers:
            if len(self.kinds) == at.MOST_KINDS:
                raise Refusal("it uses a thousand classes")
            number = self._numbers[kind] = len(self.kinds)
            self.kinds.append(kind)
            self.space.put(self.classes, number, self.word(kind))
        return self._numbers[kind]

    def head(self, kind: type) -> int:
        return (shape := shape_of(kind)).layout | shape.flags | self.kind(kind) << 8

    def row(self, name: str) -> int:
        if not self.space.get(text := self.word(name), at.ROW):
            self.space.put(text, at.ROW, row := self.space.table(at.MOST_KINDS * at.ROW_WIDTH))
            self.space.put(row, 0, text)
        return self.space.get(text, at.ROW)

    def source(self, function: Any, receiver: type | None) -> Source | None:
        key = function, receiver if receiver and shape_of(receiver).layout == at.OBJECT else None
        if key not in self._found:
            is_fit = isinstance(function, FunctionType) and way_to_call(function) is function
            self._found[key] = source_of(*key) if is_fit else None
            self.watch.add(function)
        return self._found[key]

    def code(self, source: Source) -> int:
        if source not in self._codes:
            counts = len(source.positional), len(source.node.args.posonlyargs), source.stars
            self._codes[source] = self.space.place([0, 0, self.word(tuple(source.named)), *counts])
            self.sources[self._codes[source]] = source
        return self._codes[source]

    def function(self, function: Any, receiver: type | None) -> int:
        """A function as a value. With a `receiver`, it is fastest when its first argument is of that class."""
        if not (source := self.source(function, receiver)):
            return self._words.get(id(function)) or self._host(function)
        if (key := (function, receiver)) not in self._functions:
            made = self._functions[key] = self.space.place(
                [at.A_FUNCTION | self._identity(function), self.code(source), source.arity, 0]
            )
            self.things[made], given = function, defaults_of(function, source)
            defaults = [self.word(given[name]) if name in given else 0 for name in source.named]
            self.space.put(made, at.DEFAULTS, self.space.place([at.A_TUPLE, len(defaults), self.space.place(defaults)]))
        return self._functions[key]

    def word(self, thing: Any) -> int:
        kind = type(thing)
        if kind is int and -(2**62) <= thing < 2**62:
            return 2 * int(thing) + 1
        if kind is str:
            return self._texts.get(thing) or self._text(thing)
        if thing is None or kind is bool or thing is NOTHING:
            return at.NONE if thing is None else at.ABSENT if thing is NOTHING else at.TRUE if thing else at.FALSE
        return self._words.get(id(thing)) or self._object(thing, kind)

    def _text(self, text: str) -> int:
        encoded = text.encode(errors="surrogatepass")
        words = struct.unpack(f">{len(encoded) // 8 + 1}q", encoded + bytes(8 - len(encoded) % 8))
        made = self._texts[text] = self.space.place([at.A_STR, len(text), hash(text), 0, len(words), *words])
        self.things[made] = text
        return made

    def _new(self, thing: Any, words: list[int]) -> int:
        made = self._words[id(thing)] = self.space.place(words)
        self.things[made] = thing
        self.watch.add(thing)
        return made

    def _object(self, thing: Any, kind: type) -> int:
        if kind is FunctionType:
            return self.function(thing, owner_of(thing))
        if kind is float and thing == thing:
            return self._new(thing, [at.A_FLOAT, *struct.unpack("q", struct.pack("d", thing))])
        if kind is int and thing.bit_length() < 128:
            return self._new(thing, [at.A_WIDE, signed(thing), thing >> 64])
        if kind is range and max(map(abs, (thing.start, thing.stop, thing.step))) < 2**60:
            return self._new(thing, [at.A_RANGE, len(thing), thing.start, thing.step, thing.stop])
        if kind in (int, *NUMBERS_IN_PYTHON):  # One word for each value, so what Python works out is found again.
            if (key := (kind, thing if kind is int else repr(thing))) not in self._numbers_in_python:
                self._numbers_in_python[key] = self._host(thing)
            return self._numbers_in_python[key]
        if kind in (MethodType, BuiltinFunctionType):
            return self._method(thing)
        layout = shape_of(kind).layout
        if layout in (at.LIST, at.TUPLE):
            return self._sequence(thing, self.head(kind))
        if layout in (at.DICT, at.SET):
            return (self._dict if layout == at.DICT else self._set)(thing, self.head(kind))
        return self._instance(thing, kind) if layout >= at.ENUM else self._host(thing)

    def _host(self, thing: Any) -> int:
        made, kind = self._new(thing, [0] * 7), type(thing)
        self.space.put(made, 0, at.HOST | at.SHARED)
        self.space.put(made, 0, self.head(kind if shape_of(kind).layout == at.HOST else at.Opaque))
        if not (callable(thing) or isinstance(thing, (ModuleType, int, float, bytes, Enum, *NUMBERS_IN_PYTHON))):
            self.space.put(made, 0, self.space.get(made) & ~at.SHARED | at.UNCOPIED)
        if isinstance(thing, type):
            self.space.put(made, at.HASH, hash(thing))
            if (shape := shape_of(thing)).layout in (at.OBJECT, at.TUPLE, at.LIST):
                self.space.write(made + 8 * at.BLANK, [self.head(thing), shape.size, self.word(tuple(shape.slots))])
        return made

    def _method(self, method: Any) -> int:
        owner, kind = method.__self__, type(method.__self__)
        if isinstance(method, MethodType) and (isinstance(owner, type) or shape_of(kind).layout >= at.ENUM):
            function = self.function(method.__func__, kind)
        elif shape_of(kind).layout in (at.LIST, at.TUPLE, at.DICT, at.SET) and not isinstance(method, MethodType):
            if (member := member_of(kind, method.__name__)).how != at.BOUND:
                return self._host(method)
            function = self.word(member.what)
        else:
            return self._host(method)
        made = self._new(method, [at.A_METHOD, function, at.NONE])
        self.space.put(made, at.RECEIVER, self.word(owner))
        return made

    def _steadiness(self, words: list[int]) -> int:
        """The flag for something unchangeable that holds these: SHARED, FROZEN, or 0 if any of them can change."""
        heads = [self.space.get(word) for word in words if word and not word & 3]
        return (
            at.SHARED
            if all(h & at.SHARED for h in heads)
            else at.FROZEN * all(h & (at.SHARED | at.FROZEN) for h in heads)
        )

    def _sequence(self, items: Any, head: int) -> int:
        made = self._new(items, [head, len(items), data := self.space.reserve(len(items)), len(items)])
        self.space.write(data, words := [self.word(item) for item in items])
        if head & 0xFF == at.TUPLE:
            self.space.put(made, 0, head | self._steadiness(words))
        return made

    def _identity(self, thing: Any) -> int:
        """The top half of a head. It tells where Python's own hash of the thing's identity is kept."""
        return at.FROM_PYTHON + (self.space.heap - self.space.place([object.__hash__(thing)]) >> 3) << 32

    def _dict(self, table: Any, head: int) -> int:
        # Keys seldom collide in a roomy index.
        room = max(8, (4 if len(table) < 256 else 1) << len(table).bit_length())
        block, index, spare = self.space.reserve(5 * room), [0] * 4 * room, [0] * (room - len(table))
        made = self._new(table, [head, len(table), block, 0, block + 8 * room, 0, block + 24 * room, 4 * room - 1, 0])
        hashes = [hash(key) for key in table]
        for place, probe in enumerate(hashes, 1):
            while index[probe % len(index)]:
                probe += 1
            index[probe % len(index)] = place
        keys, values = [self.word(key) for key in table], [self.word(value) for value in table.values()]
        self.space.write(
            block, [*keys, *spare, *values, *spare, *hashes, *spare, *array("q", array("I", index).tobytes())]
        )
        self.space.put(made, at.FACTORY, self.word(getattr(table, "default_factory", None)))
        return made

    def _set(self, members: Any, head: int) -> int:
        """Copies CPython's own table, since the order and the emptied entries cannot be told otherwise."""
        fill, used, mask, table, _, finger = (ctypes.c_ssize_t * 6).from_address(id(members) + object.__basicsize__)
        made = self._new(members, [head, used, data := self.space.reserve(2 * mask + 2), fill, finger, 0, mask])
        entries, by_address = (
            list((ctypes.c_ssize_t * (2 * mask + 2)).from_address(table)),
            {id(one): one for one in members},
        )
        entries[::2] = [self.word(by_address[key]) if key in by_address else key and at.ABSENT for key in entries[::2]]
        self.space.write(data, entries)
        return made

    def _instance(self, thing: Any, kind: type) -> int:
        kind = _fixed(thing) if kind in (Adapter, Teams) else kind
        shape, head = shape_of(kind), self.head(kind) | (at.LAZY | at.SHARED) * is_steelyards(kind)
        held = {} if head & at.LAZY else _attributes(thing)
        if any(member_of(kind, name).how > at.CONSTANT for name in held.keys() - shape.slots.keys()):
            return self._host(thing)  # An attribute of its own hides a method.
        made = self._new(thing, [head | self._identity(thing), *[0] * (shape.size - 1)])
        if shape.layout != at.OBJECT:
            plain = next((bare(thing) for base, bare in _MIXINS.items() if isinstance(thing, base)), None)
            self.space.write(made + 8 * at.HASH, [hash(thing), self.word(plain)])
        if head & at.LAZY:
            return made
        words = {shape.slots[name]: self.word(held.pop(name)) for name in shape.slots if name in held}
        for place, word in (words | ({at.EXTRA: self.word(held)} if held else {})).items():
            self.space.put(made, place, word)
        options = getattr(kind, "__dataclass_params__", None)
        if options and options.frozen and options.eq and not held and self._steadiness(list(words.values())):
            self.space.put(made, 0, self.space.get(made) | at.FROZEN)
        return made


_MIXINS: dict[type, Any] = {int: int.__int__, str: str.__str__, float: float.__float__, Row: lambda row: row.__place__}


def _attributes(thing: Any) -> dict[str, Any]:
    if isinstance(thing, deque):
        return {"held": list(thing), "maxlen": thing.maxlen, "changes": 0}
    slotted = [name for name in shape_of(type(thing)).slots if ismemberdescriptor(getattr(type(thing), name, None))]
    return getattr(thing, "__dict__", {}) | {name: getattr(thing, name) for name in slotted if hasattr(thing, name)}


def _fixed(thing: Any) -> type:
    """A class for this one object. Its methods are then compiled for it alone, with its attributes as constants."""
    held = {name: getattr(thing, name) for name in shape_of(type(thing)).slots}
    name = repr([getattr(one, "__qualname__", None) or one is True for one in held.values()])
    return type(name, (type(thing),), {"__module__": __name__, "fixed": held})
