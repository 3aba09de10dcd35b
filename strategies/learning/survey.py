"""Working out how to read a game, from what seats saw in some random games.

A list that always has an entry for each seat is turned so that the seat that looks comes first. One that keeps its
length is read place by place, and any other as counts of what it holds. What never changes is passed over.
"""

import math
from collections import Counter
from itertools import chain
from typing import Any

from steelyard.simulator.contents import contents
from steelyard.simulator.lanes import ONE
from steelyard.strategies.learning.boards import is_a_square, squares
from steelyard.strategies.learning.codes import code_of, fields_of, words_in
from steelyard.strategies.learning.seeing import BAG, PLACES, SEATS, Reading, plainer

_DEEPEST, _MOST_SAMPLES, _MOST_KEYS = 7, 1500, 64
_MOST_NAMES, _FEW_NAMES = 400, 48
"""With so many kinds of card, each is a feature; and with so few, that is all that is read of one."""
_HINT = 6
"""The amount of the feature for one value of a number that has many. Its size says more, and is learned sooner."""
_SCALARS = int, bool, str, type(None)


def survey(seen: list[Any], seats: int, is_relative: bool) -> Reading:
    """The reading for things like those `seen`. A game's own view `is_relative`: it may speak of "me" and "them"."""
    first = _Survey(seats, by_seat=False)
    reading = first.of(seen, 0)
    if not (is_relative or first.turns_something):  # Then each seat must learn which parts are its own.
        reading = _Survey(seats, by_seat=True).of(seen, 0)
    return reading or Reading()


class _Survey:
    def __init__(self, seats: int, by_seat: bool) -> None:
        self.seats, self.by_seat, self.turns_something = seats, by_seat, False

    def of(self, values: list[Any], depth: int, within: int | None = None, is_optional: bool = False) -> Reading | None:
        """The reading for a place at which these lay, `within` a list that is read that way. None passes it over."""
        values = [plainer(value) for value in _thinned(values)]
        if depth > _DEEPEST:
            return None
        reading = Reading(by_seat=self.by_seat)
        numbers = [value for value in values if type(value) is int]
        if numbers:
            _scale(reading, numbers, within != BAG and not is_optional and len(numbers) == len(values))
            reading.is_noted = within != BAG and not reading.is_quiet and max(numbers) - min(numbers) > 2
            # It may be a seat's number, or the mark of one.
            reading.by_seat |= within != SEATS and len({*numbers}) > 1 and {*numbers} <= {*range(-1, self.seats)}
        texts = {value for value in values if type(value) is str}
        reading.is_spelled = len(texts) > 12 and 1.5 * len({*chain.from_iterable(map(words_in, texts))}) < len(texts)
        whole = [value for value in values if type(value) not in _SCALARS and not callable(value)]
        if not whole:
            return reading
        if len(whole) == len(values) and within is None and not is_optional and _is_a_fixed_table(whole):
            return None
        lists = [value for value in whole if isinstance(value, list | tuple)]
        tables = [value for value in whole if isinstance(value, dict)]
        groups = [value for value in whole if isinstance(value, set | frozenset)]
        objects = [value for value in whole if not isinstance(value, list | tuple | dict | set | frozenset)]
        if within in (BAG, PLACES) and not groups and all(isinstance(one, tuple) for one in lists):
            is_one_thing = all(type(part) in _SCALARS for one in lists for part in one)
            reading.is_named = is_one_thing and len({*map(code_of, whole)}) <= _MOST_NAMES
        sizes = [len(one) for one in (*lists, *tables, *groups)]
        reading.is_counted, reading.share = len({*sizes}) > 1, _HINT
        reading.scale = reading.scale or 256 * 32 // max(2, *sizes, 0)
        if len(sizes) == len(values) and not reading.is_named:
            reading.board = _board(whole, self.seats)
        if lists:
            self._lists(reading, lists, depth, within)
        elif tables:
            self._tables(reading, tables, depth, within)
        if objects:
            reading.attributes = self._fields(reading, objects, list(map(fields_of, objects)), depth, within)
        return reading

    def _lists(self, reading: Reading, lists: list[Any], depth: int, within: int | None) -> None:
        sizes = Counter(map(len, lists))
        size, count = sizes.most_common(1)[0]
        is_tuple = all(isinstance(one, tuple) for one in lists)
        if len(sizes) == 1 and size == self.seats > 1 and within != BAG and not (is_tuple and within is not None):
            reading.way, self.turns_something = SEATS, True
        elif size == max(sizes) and count >= 0.6 * (len(lists) - sizes[0]) and (is_tuple or within != BAG):
            reading.way = PLACES
        items = list(chain.from_iterable(lists))
        if reading.way == PLACES and _is_a_pile(lists, items):
            reading.way = BAG
        are_faces = all(type(item) is int and 0 < item <= 20 for item in items) and len({*items}) > 3
        reading.is_dice = are_faces and 2 < max(sizes) <= 8 and reading.way != SEATS and within is None
        reading.each = self.of(items, depth + 1, BAG if within == BAG else reading.way)
        if reading.each and reading.way == PLACES and within != SEATS and (size > 8 or reading.board):
            reading.each.by_seat = True

    def _tables(self, reading: Reading, tables: list[Any], depth: int, within: int | None) -> None:
        keys = dict.fromkeys(chain.from_iterable(tables))
        is_optional = any(len(table) < len(keys) for table in tables)
        if not is_optional and self.seats > 1 and keys.keys() == set(range(self.seats)):
            reading.way, self.turns_something = SEATS, True
        is_record = not is_optional and len(keys) <= _MOST_KEYS and all(type(key) is str for key in keys)
        if is_record:
            reading.keys = dict.fromkeys(keys) | self._fields(reading, tables, tables, depth, within)
        else:
            values = [value for table in tables for value in table.values()]
            reading.each = self.of(values, depth + 1, SEATS if reading.way == SEATS else PLACES, is_optional)

    def _fields(
        self, reading: Reading, things: list[Any], fields: list[dict[str, Any]], depth: int, within: int | None
    ) -> dict[str, Reading]:
        """The reading of each attribute or key. One that follows from a card's name is left out, if names are few."""
        found, names = {}, [code_of(thing) for thing in things] if reading.is_named else []
        for name in sorted({name for held in fields for name in held if not name.startswith("__")}):
            values = [held.get(name) for held in fields]
            if 0 < len({*names}) <= _FEW_NAMES and len({*zip(names, map(code_of, values), strict=True)}) == len(
                {*names}
            ):
                continue
            if part := self.of(values, depth + 1, BAG if within == BAG else None):
                part.is_quiet |= within == BAG and part.usual == 0
                found[name] = part
        return found


def _thinned(values: list[Any]) -> list[Any]:
    """Some of the values, picked at uneven steps, so that no place of a list is always missed."""
    if len(values) <= _MOST_SAMPLES:
        return values
    return [values[n * 1_000_003 % len(values)] for n in range(_MOST_SAMPLES)]


def _scale(reading: Reading, numbers: list[int], is_always_there: bool) -> None:
    low, high = min(numbers), max(numbers)
    if high - low >= 1 << 20 or max(-low, high) >= 1 << 40:
        reading.is_bits = True
        return
    reading.usual, reading.is_quiet = Counter(numbers).most_common(1)[0][0] * is_always_there, is_always_there
    spread = math.isqrt(256 * sum((number - reading.usual) ** 2 for number in numbers) // len(numbers))
    reading.scale = 256 * 10 * ONE // max(24, spread) if high - low > 2 or high == low else 0
    reading.share = _HINT if high - low > 2 else ONE
    reading.shift = ((high - low) // 40).bit_length()


def _is_a_fixed_table(things: list[Any]) -> bool:
    """Whether it is something large that no game changed, such as a table of cards."""
    first = contents(things[0], 2 * _DEEPEST)
    return repr(first).count(",") > 8 and all(contents(thing, 2 * _DEEPEST) == first for thing in things)


def _is_a_pile(lists: list[Any], items: list[Any]) -> bool:
    """Whether a long list holds so many kinds of thing that their places would only be noise, as in a deck."""
    return len(lists[0]) > 20 and len({*map(code_of, _thinned(items))}) > 12 and type(items[0]) is not int


def _are_piles(things: list[Any], seats: int) -> bool:
    """Whether lists of lists are hands or piles. Those grow and shrink, but so do columns of the seats' pieces."""
    rows = [row for thing in things for row in thing]
    kinds = {code_of(item) for row in rows for item in row}
    return len({*map(len, rows)}) > 1 and (len(things[0]) == seats or len(kinds) > seats)


def _board(things: list[Any], seats: int) -> tuple[int, int, int, int, int] | None:
    """`Reading.board`, if these are boards on which few kinds of piece lie."""
    width = 1
    if all(isinstance(thing, dict | set | frozenset) for thing in things):
        if not all(is_a_square(key) for thing in things for key in thing):
            return None
    elif (
        not all(isinstance(thing, list | tuple) for thing in things)
        or len(sizes := {*map(len, things)}) > 1
        or len(kinds := {isinstance(item, list | tuple) for thing in things for item in thing}) != 1
    ):
        return None
    elif kinds == {False}:
        size = max(1, sizes.pop())
        width = next(wide for wide in range(math.isqrt(size - 1) + 1, size + 1) if size % wide == 0)
    elif _are_piles(things, seats):
        return None
    found = [square for thing in things[:: 1 + len(things) // 200] for square in squares(thing, width)]
    if not found:
        return None
    rows, columns, held = zip(*found, strict=True)
    width, height, kinds_held = max(columns) - min(columns) + 1, max(rows) - min(rows) + 1, Counter(map(code_of, held))
    if not (3 <= min(width, height) <= max(width, height) <= 19) or len(kinds_held) > 2 * seats + 1:
        return None
    if not all(type(plainer(one)) in _SCALARS for one in held):
        return None
    lists_all = all(len(squares(thing, width)) == width * height for thing in things[:20])
    return width, height, min(rows), min(columns), kinds_held.most_common(1)[0][0] if lists_all else -1
