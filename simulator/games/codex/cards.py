"""The three tables of cards: reading them, checking them, and writing them in one clean form."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from steelyard.simulator.errors import brief
from steelyard.simulator.reading.tables import Layout, Row, Table, read_table

LIMIT = 256  # The most cards that a table may hold, and likewise starters and objectives.
MAX_ID, MAX_POINTS, MAX_COUNT, MAX_OFFSET, MAX_SPAN = 999_999, 999, 99, 20, 10

KINGDOMS = ("fungi", "plant", "animal", "insect")
ITEMS = ("quill", "inkwell", "manuscript")
SYMBOLS = KINGDOMS + ITEMS
DECKS = ("resource", "gold")
CORNERS = ("top_left", "top_right", "bottom_left", "bottom_right")
STARTER_SIDES = ("corners", "centre")

Symbols = dict[str, int]


class Card(NamedTuple):
    id: int
    deck: str
    kingdom: str
    corners: tuple[str, ...]
    points: int
    points_per: str
    cost: Symbols


class StarterSide(NamedTuple):
    id: int
    side: str
    corners: tuple[str, ...]
    centre: Symbols


class Objective(NamedTuple):
    id: int
    points: int
    kind: str
    symbols: Symbols
    pattern: list[tuple[str, int, int]]


def _card(row: Row) -> Card:
    return Card(
        row.whole("id", 1, MAX_ID),
        row.choice("deck", DECKS),
        row.choice("kingdom", KINGDOMS),
        _corners(row),
        row.whole("points", 0, MAX_POINTS),
        row.choice("points_per", ("", "corner", *ITEMS)),
        _symbols(row, "cost", KINGDOMS),
    )


def _starter_side(row: Row) -> StarterSide:
    side = row.choice("side", STARTER_SIDES, row.cells["side"].replace("center", "centre"))
    return StarterSide(row.whole("id", 1, MAX_ID), side, _corners(row), _symbols(row, "centre", SYMBOLS))


def _objective(row: Row) -> Objective:
    head = (row.whole("id", 1, MAX_ID), row.whole("points", 0, MAX_POINTS), row.choice("kind", ("pattern", "symbols")))
    if head[2] == "pattern":
        return Objective(*head, {}, _pattern(row))
    if not (symbols := _symbols(row, "spec", SYMBOLS)):
        raise row.fault("spec", "it is empty. List the symbols of one set, such as fungi:3.")
    return Objective(*head, symbols, [])


def _corners(row: Row) -> tuple[str, ...]:
    return tuple(row.choice(corner, ("none", "empty", *SYMBOLS)) for corner in CORNERS)


def _parts(row: Row, column: str) -> list[str]:
    return re.sub(r" ?([:@]) ?", r"\1", row.cells[column]).split()


def _symbols(row: Row, column: str, known: tuple[str, ...]) -> Symbols:
    counts: Symbols = {}
    for part in _parts(row, column):
        symbol, colon, count = part.rstrip(",;").partition(":")
        if not colon:
            raise row.fault(column, f"write {brief(part)} as symbol:count, such as fungi:2.")
        if row.choice(column, known, symbol) in counts:
            raise row.fault(column, f"it names {symbol} twice.")
        counts[symbol] = row.whole(column, 1, MAX_COUNT, count)
    return counts


def _pattern(row: Row) -> list[tuple[str, int, int]]:
    found = [re.fullmatch(r"(.*)@(.*):(.*?)[,;]?", part) for part in _parts(row, "spec")]
    if len(found) != 3 or not all(found):
        raise row.fault("spec", "a pattern is three cards, such as fungi@0:0 fungi@0:-2 plant@1:-3.")
    pattern = []
    for kingdom, *place in (part.groups() for part in found if part):
        x, y = (row.whole("spec", -MAX_OFFSET, MAX_OFFSET, offset) for offset in place)
        pattern.append((row.choice("spec", KINGDOMS, kingdom), x, y))
    if len({(x, y) for _, x, y in pattern}) < 3:
        raise row.fault("spec", "two of the pattern's cards lie on the same spot.")
    # Scoring a pattern that is spread wider could take minutes.
    if any(max(axis) - min(axis) > MAX_SPAN for axis in list(zip(*pattern, strict=True))[1:]):
        raise row.fault("spec", f"the pattern's cards lie more than {MAX_SPAN} apart.")
    if len({(x + y) % 2 for _, x, y in pattern}) > 1:
        raise row.fault("spec", "cards cannot lie so. Those that share a corner differ by 1 in both x and y.")
    return pattern


_TABLES: dict[str, tuple[tuple[str, ...], Callable[[Row], Any]]] = {
    "cards": (("id", "deck", "kingdom", *CORNERS, "points", "points_per", "cost"), _card),
    "starters": (("id", "side", *CORNERS, "centre"), _starter_side),
    "objectives": (("id", "points", "kind", "spec"), _objective),
}
TABLES = tuple(_TABLES)


def _is_row(row: Row) -> bool:
    """Whether a line is a row of data and not prose: it names a deck, a side or a kind in the right column."""
    kind = row.cells.get("deck") or row.cells.get("side") or row.cells.get("kind")
    return kind in (*DECKS, *STARTER_SIDES, "center", "pattern", "symbols")


@lru_cache(maxsize=32)
def sheet(table: str, text: str, source: str) -> Table:
    """Splits the text of the table `cards`, `starters` or `objectives` into unchecked rows, with any warnings."""
    rows_each = len(STARTER_SIDES) if table == "starters" else 1
    return read_table(text, source, Layout(_TABLES[table][0], _is_row), limit=LIMIT * rows_each)


@lru_cache(maxsize=32)
def read(table: str, text: str, source: str = "the table") -> list[Any]:
    """Parses a table into cards, starter sides or objectives, sorted by id so that row order changes no game."""
    _, read_row = _TABLES[table]
    entries: dict[tuple[int, str], tuple[Any, Row]] = {}
    for row in sheet(table, text, source).rows:
        entry = read_row(row)
        key = entry.id, getattr(entry, "side", "")
        if key in entries:
            raise row.fault("id", f"{entry.id} is already in row {entries[key][1].number}.")
        entries[key] = entry, row
    for (number, side), (_, row) in entries.items():
        if side and not all((number, other) in entries for other in STARTER_SIDES):
            raise row.fault("side", f"starter {number} needs a row for each of its sides, corners and centre.")
    return [entries[key][0] for key in sorted(entries)]


def write(table: str, entries: list[Any]) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, dict):
            return " ".join(f"{symbol}:{count}" for symbol, count in value.items())
        if isinstance(value, list):
            return " ".join(f"{kingdom}@{x}:{y}" for kingdom, x, y in value)
        return ",".join(value) if isinstance(value, tuple) else str(value)

    rows = [(*e[:3], e.symbols or e.pattern) if isinstance(e, Objective) else e for e in entries]
    return "".join(",".join(map(cell, row)) + "\n" for row in [_TABLES[table][0], *rows])


@lru_cache
def built_in(table: str) -> str:
    return Path(__file__).with_name(f"{table}.csv").read_text(encoding="utf-8")
