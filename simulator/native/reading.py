"""The machine's values as Python's objects: results, and the arguments of calls that Python makes.

Reader(constants).value(word)    gives ("buy", 2) for the address of that tuple
"""

import struct
from collections import deque
from collections.abc import Iterator
from typing import Any

from steelyard.simulator.native.constants import Constants
from steelyard.simulator.native.library.marks import NOTHING, Refusal
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.native.shapes import is_steelyards, shape_of

_SMALL = {at.NONE: None, at.FALSE: False, at.TRUE: True, at.ABSENT: NOTHING}


def _in_order(base: Any, members: list[Any]) -> Any:
    """A set that is looped over and written in the order that machine code has it, whatever its history."""

    def written(_: Any) -> str:
        inside = "{" + ", ".join(map(repr, members)) + "}"
        return f"{base.__name__}({inside * bool(members)})" if base is frozenset or not members else inside

    def each(_: Any) -> Iterator[Any]:
        return iter(members)

    made = base(members)
    return (
        made if list(made) == members else type(base.__name__, (base,), {"__repr__": written, "__iter__": each})(made)
    )


class Reader:
    def __init__(self, constants: Constants) -> None:
        self._constants, self._space, self._made = constants, constants.space, dict[int, Any]()
        self.met_object = False
        """Whether it has made an object of the designer's, which is only a copy of the one that the game has."""

    def value(self, word: int) -> Any:
        if word & 3:
            return word >> 1 if word & 1 else _SMALL[word]
        if word < self._space.heap:
            return self._constants.things[word]
        if word not in self._made:
            self._made[word] = self._object(word)
        return self._made[word]

    def _values(self, address: int, where: int = at.DATA) -> list[Any]:
        return [
            self.value(word)
            for word in self._space.read(self._space.get(address, where), self._space.get(address, at.LEN))
        ]

    def _object(self, address: int) -> Any:
        space = self._space
        head, first, second, *_ = space.read(address, 3)
        layout, kind = head & 0xFF, self._constants.kinds[head >> 8 & 0xFFFF]
        if layout == at.LIST:
            list.extend(made := list.__new__(kind), self._values(address))
            return made
        if layout == at.TUPLE:
            return tuple.__new__(kind, self._values(address))
        if layout == at.FLOAT:
            return struct.unpack("d", struct.pack("q", first))[0]
        if layout == at.WIDE:
            return first % 2**64 + (second << 64)
        if layout == at.RANGE:
            return range(second, space.get(address, at.STOP), space.get(address, at.STEP))
        if layout == at.DICT:
            factory = self.value(space.get(address, at.FACTORY))
            made = kind() if factory is None else kind(factory)
            for key, value in zip(self._values(address), self._values(address, at.VALUES), strict=True):
                made[key] = value
            return made
        if layout == at.SET:
            keys = space.read(second, 2 * space.get(address, at.SET_MASK) + 2)[::2]
            return _in_order(kind, [self.value(key) for key in keys if key not in (0, at.ABSENT)])
        if layout != at.OBJECT or is_steelyards(kind):
            raise Refusal("it hands a view of a dict, a function or a generator to code that runs in Python")
        extra, *slots = space.read(address + 8, shape_of(kind).size - 1)
        held = {name: self.value(word) for name, word in zip(shape_of(kind).slots, slots, strict=True) if word}
        if kind is deque:
            return deque(held["held"], held["maxlen"])
        made, self.met_object = kind.__new__(kind), True
        for name, value in (held | (self.value(extra) if extra else {})).items():
            object.__setattr__(made, name, value)
        return made
