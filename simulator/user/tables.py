"""`steelyard.table`, and the rule option that a table becomes when it is the default of a parameter."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator

from steelyard.simulator.errors import InputError
from steelyard.simulator.reading.typed import column_name, parse_sheet, read_sheet, split_sheet
from steelyard.simulator.tables.cells import Cell, grid_of
from steelyard.simulator.tables.rows import Row, Table, table_from
from steelyard.simulator.user.reads import digest, note_table
from steelyard.simulator.user.source import Source, sent_tables

Components = list[tuple[str, int | str]]


def table(path: str | Path, sheet: str | None = None, *, text: Iterable[str] | str = ()) -> Table:
    """Reads a table of cards from a CSV, TSV, `.xlsx` or `.ods` file. The path is relative to the file that calls it.

    `sheet` names a workbook's sheet. `text` names columns to read as text, although they mostly hold numbers.
    """
    caller = sys._getframe(1)
    folder = os.path.dirname(caller.f_globals.get("__file__") or "")
    path = os.path.abspath(os.path.join(folder, os.path.expanduser(path)))
    note_table(caller, path, sheet)
    as_text = tuple(map(column_name, [text] if isinstance(text, str) else text))
    if (path, sheet) in sent_tables and not os.path.exists(path):
        return Table(parse_sheet(sent_tables[path, sheet], path, text=as_text), as_text, path, sheet)
    return _read(path, sheet, as_text, ())


def as_saved_now(table: Table) -> Table:
    """A table as its file now is, if it has one."""
    origin = table.origin
    return (
        _read(origin.path, origin.sheet, origin.as_text, ()) if origin.path and os.path.isfile(origin.path) else table
    )


def _read(path: str, sheet: str | None, as_text: tuple[str, ...], prefer: tuple[str, ...]) -> Table:
    return _as_saved(path, sheet, as_text, prefer, digest(path))


@lru_cache(maxsize=64)
def _as_saved(path: str, sheet: str | None, as_text: tuple[str, ...], prefer: tuple[str, ...], then: object) -> Table:
    found = Table(read_sheet(path, sheet, text=as_text, prefer=prefer), as_text, path, sheet)
    if digest(path) != then:
        raise InputError(f"{path} was saved while it was being read. Run the command again.")
    return found


def table_option(name: str, default: Table) -> tuple[Any, Any]:
    """The type and the field of a table's rule option. Rules store its text, and so do not need its file."""
    kind = Annotated[Any, PlainValidator(partial(_swapped, name, default)), PlainSerializer(lambda t: t.origin.text)]
    cell = Cell(name, str(next(iter(default))), [*grid_of(default.origin.text).numbers, default.columns[-1]][0])
    meaning = f"A table. Name another file, or change a cell: {cell}=VALUE."
    return kind, Field(default_factory=lambda: default, description=meaning)


def _swapped(name: str, default: Table, given: object) -> Table:
    as_text = default.origin.as_text
    if isinstance(given, Table):
        return table_from(given.origin.text, as_text)
    if not isinstance(given, str | Path):
        raise ValueError("it should name a spreadsheet")
    if "\n" in str(given):
        return table_from(f"{given}\n", as_text)
    path, sheet = split_sheet(os.path.expanduser(given))
    prefer = (*filter(None, [default.origin.sheet]), name)
    return _read(os.path.abspath(path), sheet, as_text, prefer)


def listed_components(listed: Any, spec: str) -> Components:
    """The deck and the id of each of a class's own `components`."""
    piles = listed.items() if isinstance(listed, Mapping) else [("card", listed)]
    found = [(str(deck), id_) for deck, ids in piles for id_ in dict.fromkeys(map(_id_of, ids))]
    ids = [id_ for _, id_ in found]
    if not all(isinstance(id_, int | str) for id_ in ids) or len(set(ids)) < len(ids):
        raise InputError(f"In {spec}, each of the components should be a word or a whole number, in one deck only.")
    return found


def _id_of(card: Any) -> Any:
    return card.__id__ if isinstance(card, Row) else card


def numbered(components: Components, tables: Mapping[str, Table]) -> dict[Any, int]:
    """The index of each component, by all that may stand for it: its id, and its row of a table."""
    numbers, owners = dict[Any, int](), Counter(id_ for _, id_ in components)
    for number, (deck, id_) in enumerate(components):
        rows = [own[id_] for own in ([tables[deck]] if deck in tables else tables.values()) if id_ in own]
        # Two tables may share an id, and then only a row tells which is meant.
        ids = [id_, *map(str, rows)] * (owners[id_] == 1)
        numbers |= dict.fromkeys([*ids, *rows], number)
    return numbers


def unlisted(name: str, table: Table, default: Table, numbers: Mapping[Any, int]) -> list[str]:
    """A warning, if a table has been given new rows that the class's own `components` do not list."""
    new = [str(row) for row in table if row.__id__ not in default and row not in numbers]
    return [f"The class's `components` leave out {', '.join(new)}, which the table {name} now has."] * bool(new)


def stale_reads(source: Source, kind: type, name: str, default: Table) -> Iterator[tuple[bool, str]]:
    """Each place at which a game's file reads a table through a global, and so would miss a change to the rule.

    It gives whether that is within the game's class, and a sentence.
    """
    for in_class, place, alias in source.reads_of(kind, default):
        yield in_class, f"{place} reads {alias}, which keeps the file's values when the rule {name} is changed."
