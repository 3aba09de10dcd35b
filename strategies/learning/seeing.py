"""Turning what a seat sees into features, as a `Reading` says.

    {"hand": ["rose", "rose"], "coins": 3}    gives "a rose in hand" twice, "coins are 3", and "coins", with an amount

It is translated to machine code with the game, so it keeps to what compiles.
"""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, Any

from pydantic import Field

from steelyard.simulator.lanes import FARTHEST, LARGEST, MOST_ITEMS, ONE, SEAT_STEP, feature
from steelyard.strategies.learning.boards import read_board
from steelyard.strategies.learning.codes import code_of, code_to_depth, mix, spelling, text_code, word

BAG, PLACES, SEATS = range(3)
"""How a list is read: as counts of what it holds; place by place; or seat by seat, from the seat that looks."""
FLOAT_STEPS = 16
"""A float is read in steps of one over this."""
_BITS = 128
Small = Annotated[int, Field(ge=-(2**40), le=2**40)]
Side = Annotated[int, Field(ge=3, le=19)]


@dataclass
class Reading:
    """How to read whatever lies at one place of a game, such as `hands[seat]`. `survey` works it out."""

    # For a number:
    usual: Small = 0
    """Amounts are counted from here."""
    is_quiet: bool = False
    """Whether the usual value gives no feature."""
    is_noted: bool = False
    """Whether it is a feature that a number is there at all, as in a box of a score sheet."""
    scale: Annotated[int, Field(ge=0, le=2**20)] = 0
    """256 times the amount that each 1 above the usual gives."""
    shift: Annotated[int, Field(ge=0, le=32)] = 0
    """Numbers that differ only in so many low bits share a feature."""
    share: Annotated[int, Field(ge=0, le=127)] = ONE
    """The amount of the feature for one value, or for one count of items."""
    is_bits: bool = False
    is_spelled: bool = False
    """Whether the words of a text are features too, as the rank and the suit of `10S` are."""
    by_seat: bool = False
    """Whether a value may mean something else to each seat, as the mark on a square does."""
    # For anything that has parts:
    way: Annotated[int, Field(ge=BAG, le=SEATS)] = BAG
    is_counted: bool = False
    """Whether the number of its items is a feature."""
    is_dice: bool = False
    """Whether it is a few small numbers, of which it matters how many are alike."""
    is_named: bool = False
    """Whether the whole of it is a feature, as a card is."""
    board: tuple[Side, Side, Small, Small, Small] | None = None
    """If it is a board: its width and height, its lowest row and column, and the code of an empty square."""
    each: "Reading | None" = None
    """The reading of its items, and of any values that `keys` does not list. With None, they are passed over."""
    keys: "dict[str, Reading | None]" = field(default_factory=dict)
    attributes: "dict[Annotated[str, Field(pattern='^_?([^_]|$)')], Reading]" = field(default_factory=dict)

    @property
    def plan(self) -> tuple[Any, ...]:
        """The reading as `simulator/native/runtime/features.py` takes it."""
        numbers = self.usual, self.is_quiet, self.scale, self.shift, self.is_bits, self.by_seat, self.way
        flags = (
            self.is_counted,
            self.is_named,
            bool(self.board or self.is_spelled or self.is_dice),
            self.share,
            self.is_noted,
        )
        keys = {key: part and part.plan for key, part in self.keys.items()}
        parts = tuple((name, text_code(name), part.plan) for name, part in self.attributes.items())
        return *map(int, numbers + flags), self.each and self.each.plan, keys, parts, self, read_any, code_to_depth


class Reader:
    """A reading that is ready for use."""

    def __init__(self, reading: Reading, name: str) -> None:
        self.reading, self.plan, self.code = reading, reading.plan, text_code(name)

    def read(self, thing: Any, seat: int, out: list[int]) -> None:
        """Adds to `out` the features of a thing, as a seat sees it."""
        read_any(thing, self.reading, self.code, seat, out)


def new_features() -> list[int]:
    return []


def plainer(thing: Any) -> Any:
    """A value of a rarer class as one of the common ones, or else the thing itself."""
    if isinstance(thing, Enum):
        return str(thing.name)
    if isinstance(thing, type):
        return thing.__name__
    if isinstance(thing, float):
        return int(max(-1e9, min(1e9, thing)) * FLOAT_STEPS)
    if isinstance(thing, deque | range | bytes | bytearray):
        return list(thing)
    if isinstance(thing, int | str):
        return int(thing) if isinstance(thing, int) else str(thing)
    return thing.tolist() if hasattr(thing, "tolist") else thing


def read_any(thing: Any, reading: Reading, code: int, seat: int, out: list[int]) -> None:
    """Reads the thing that lies at the place with this code."""
    if type(thing) is int:
        if thing != reading.usual or not reading.is_quiet:
            _read_number(thing, reading, code, seat, out)
    elif type(thing) is str:
        out.append(word(code, text_code(thing) + SEAT_STEP * seat * reading.by_seat))
        for part in spelling(thing) if reading.is_spelled else ():
            out.append(word(code, part))
    elif thing is not None and thing is not False:
        _read_parts(thing, reading, code, seat, out)


def _read_number(number: int, reading: Reading, code: int, seat: int, out: list[int]) -> None:
    if reading.by_seat:
        code = code + SEAT_STEP * seat & 0xFFFFFFFF
    if reading.is_noted:
        out.append(word(code, 2))
    if reading.is_bits:
        out += [word(code, bit) for bit in range(min(_BITS, number.bit_length())) if number >> bit & 1]
        return
    number = max(-LARGEST, min(LARGEST, number - reading.usual))
    out.append(word(code, 100 + max(-FARTHEST, min(FARTHEST, number >> reading.shift)), reading.share))
    if amount := number * reading.scale >> 8:
        out.append(feature(code, max(-127, min(127, amount))))


def _read_parts(thing: Any, reading: Reading, code: int, seat: int, out: list[int]) -> None:
    if thing is True:
        out.append(word(code, 1 + SEAT_STEP * seat * reading.by_seat))
        return
    if reading.is_named:
        out.append(word(code, code_of(thing)))
    if reading.board:
        read_board(thing, reading.board, code + seat, out)
    if isinstance(thing, list | tuple):
        _read_list(thing, reading, code, seat, out)
    elif isinstance(thing, dict):
        _read_dict(thing, reading, code, seat, out)
    elif isinstance(thing, set | frozenset):
        _count(len(thing), reading, code, out)
        out += sorted([word(code, code_of(member) + SEAT_STEP * seat * reading.by_seat) for member in thing])
    elif reading.attributes:
        for name, part in reading.attributes.items():
            read_any(getattr(thing, name, None), part, mix(code, text_code(name)), seat, out)
    elif not reading.is_named and (plain := plainer(thing)) is not thing:
        read_any(plain, reading, code, seat, out)


def _count(count: int, reading: Reading, code: int, out: list[int]) -> None:
    if count and reading.is_counted:
        out.append(word(code, -min(count, FARTHEST), reading.share))
        out.append(feature(code, min(127, count * reading.scale >> 8)))


def _read_list(items: Any, reading: Reading, code: int, seat: int, out: list[int]) -> None:
    count, each = len(items), reading.each
    _count(count, reading, code, out)
    if each is None or count > MOST_ITEMS:
        return
    if reading.is_dice:
        _read_dice(items, code, out)
    if reading.way == BAG:
        code = mix(code, 0)
        for item in items:
            read_any(item, each, code, seat, out)
        return
    place = -seat % count if reading.way == SEATS and count else 0
    for item in items:
        read_any(item, each, mix(code, place), seat, out)
        place = place + 1 if place + 1 < count else 0


def _read_dice(items: Any, code: int, out: list[int]) -> None:
    """Features such as "three sixes", and one for the pattern, such as "a pair and a triple"."""
    pattern = 0
    for place, face in enumerate(items):
        if type(face) is int and items.index(face) == place:
            alike = items.count(face)
            out.append(word(mix(code, 1000 + alike), code_of(face)))
            pattern += mix(0, alike)
    out.append(word(mix(code, 1000), pattern))


def _read_dict(table: Any, reading: Reading, code: int, seat: int, out: list[int]) -> None:
    _count(len(table), reading, code, out)
    keys, each = reading.keys, reading.each
    for key, value in table.items():
        if type(key) is str:
            part, number = keys.get(key, each), text_code(key)
        elif type(key) is int:
            part, number = each, (code_of(key) - seat) % len(table) if reading.way == SEATS else code_of(key)
        else:
            part, number = each, code_of(key)
        if part is not None:
            read_any(value, part, mix(code, number), seat, out)
