"""The three tables of cards: reading them, checking them, and writing them in one clean form."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from steelyard.simulator.errors import brief
from steelyard.simulator.reading.cells import COPIES, readings
from steelyard.simulator.reading.tables import Layout, Row, Table, read_table

LIMIT = 256  # The most cards that a table may hold, copies included, and likewise starters and objectives.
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


def _is_note(row: Row) -> bool:
    """Whether a line is a section's heading, a note or a total: it has no id, and words in one cell at most."""
    words = [cell for cell in row.cells.values() if cell and not readings(cell)]
    return len(words) < 2 and not readings(row.cells["id"])


@lru_cache(maxsize=32)
def sheet(table: str, text: str, source: str) -> Table:
    """Splits the text of the table `cards`, `starters` or `objectives` into unchecked rows, with any warnings."""
    rows_each = len(STARTER_SIDES) if table == "starters" else 1
    layout = Layout(_TABLES[table][0], _is_row, {name: [name] for name in COPIES})
    rows, warnings = read_table(text, source, layout, limit=LIMIT * rows_each)
    notes = [
        f"{source}, row {row.number} is passed over as a heading, a note or a total." for row in filter(_is_note, rows)
    ]
    return Table([row for row in rows if not _is_note(row)], warnings + notes)


def _copies(row: Row) -> int:
    columns = [name for name in COPIES if name in row.cells]
    if len(columns) > 1:
        raise row.fault(columns[1], f"both it and {columns[0]} give the copies. Rename one.")
    return row.whole(columns[0], 0, LIMIT) if columns else 1


@lru_cache(maxsize=32)
def read(table: str, text: str, source: str = "the table") -> list[tuple[Any, int]]:
    """Parses a table into cards, starter sides or objectives, each with its number of copies.

    They are sorted by id, so that the order of the rows changes no game.
    """
    _, read_row = _TABLES[table]
    entries: dict[tuple[int, str], tuple[Any, Row]] = {}
    for row in sheet(table, text, source).rows:
        entry = read_row(row)
        key = entry.id, getattr(entry, "side", "")
        if key in entries:
            raise row.fault("id", f"{entry.id} is already in row {entries[key][1].number}.")
        entries[key] = entry, row
    total = 0
    for (number, side), (_, row) in entries.items():
        if side and not all((number, other) in entries for other in STARTER_SIDES):
            raise row.fault("side", f"starter {number} needs a row for each of its sides, corners and centre.")
        column = next((name for name in COPIES if name in row.cells), "id")
        if side and _copies(row) != _copies(entries[number, "centre"][1]):
            raise row.fault(column, f"both sides of starter {number} need the same number of copies.")
        if (total := total + _copies(row) * (side != "centre")) > LIMIT:
            raise row.fault(column, f"the copies come to more than the limit of {LIMIT}.")
    return [(entry, _copies(row)) for _, (entry, row) in sorted(entries.items())]


def write(table: str, entries: list[tuple[Any, int]]) -> str:
    """A table's clean text. It has a column of copies only if it needs one."""

    def cell(value: Any) -> str:
        if isinstance(value, dict):
            return " ".join(f"{symbol}:{count}" for symbol, count in value.items())
        if isinstance(value, list):
            return " ".join(f"{kingdom}@{x}:{y}" for kingdom, x, y in value)
        return ",".join(value) if isinstance(value, tuple) else str(value)

    rows = [(*e[:3], e.symbols or e.pattern, n) if isinstance(e, Objective) else (*e, n) for e, n in entries]
    end = None if any(copies != 1 for _, copies in entries) else -1
    return "".join(",".join(map(cell, row[:end])) + "\n" for row in [(*_TABLES[table][0], "copies"), *rows])


@lru_cache
def built_in(table: str) -> str:
    return Path(__file__).with_name(f"{table}.csv").read_text(encoding="utf-8")
