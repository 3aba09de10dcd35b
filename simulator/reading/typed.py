"""A designer's table, with a type for each column: reading it from a file, and holding it as clean text."""

import csv
import io
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.reading.cells import COPIES as COPIES
from steelyard.simulator.reading.cells import Value as Value
from steelyard.simulator.reading.cells import column_name as column_name
from steelyard.simulator.reading.cells import guarded as guarded
from steelyard.simulator.reading.cells import is_literal, tidy
from steelyard.simulator.reading.cells import unguarded as unguarded
from steelyard.simulator.reading.columns import read_column
from steelyard.simulator.reading.grids import Grid, check_size, text_grid
from steelyard.simulator.reading.outline import Outline, find_table
from steelyard.simulator.reading.workbooks import read_grid

MAX_COPIES = 100_000
_LIKE_COPIES = re.compile(r"(\w+_)?(copies|qty|quantity)(_\w+)?|card_count|anzahl")


class Sheet(NamedTuple):
    columns: tuple[str, ...]
    """The names of the attributes, in the file's order."""
    rows: tuple[tuple[Value, ...], ...]
    id_column: str
    """`name`, else `id`, else the first that does not hold the copies."""
    copies_column: str | None
    warnings: tuple[str, ...]
    sheet: str | None
    """The workbook's sheet that was read."""
    formulas: tuple[str, ...] = ()
    """The columns in which a cell holds one."""


def read_sheet(
    path: str | Path, sheet: str | None = None, *, text: tuple[str, ...] = (), prefer: tuple[str, ...] = ()
) -> Sheet:
    """The table in a file. The columns in `text` are text whatever they hold.

    Without `sheet`, a workbook gives the first of `prefer` that it has, or else its only sheet with a table.
    """
    return _typed(find_table(read_grid(path, sheet, prefer)), text)


def parse_sheet(csv_text: str, source: str, *, text: tuple[str, ...] = ()) -> Sheet:
    """The table in CSV text. If that has the form of `clean_text`, every line below the first is a row."""
    try:
        header, *rows = csv.reader(io.StringIO(csv_text), strict=True)
    except (csv.Error, ValueError):
        header, rows = [], []
    places = {column_name(heading): at for at, heading in enumerate(header)}
    is_one_to_a_line = header and len(rows) == csv_text.removesuffix("\n").count("\n")
    if not (rows and is_one_to_a_line and list(places) == header and all(len(row) == len(header) for row in rows)):
        return _typed(find_table(text_grid(csv_text, source)), text)
    check_size(source, len(rows), len(header) - 1)
    grid = Grid(source, [header, *([unguarded(tidy(cell)) for cell in row] for row in rows)])
    marked = tuple(name for name, *cells in zip(header, *rows, strict=True) if _is_marked_as_text(cells))
    return _typed(Outline(grid, 0, places, list(range(1, len(grid.rows))), []), text + marked, is_clean=True)


def _is_marked_as_text(cells: list[str]) -> bool:
    """Whether most of what looks like a number or a truth value in a column has an apostrophe before it."""
    marked = sum(is_literal(cell[1:]) for cell in cells if cell.startswith("'"))
    return marked > 0 and marked >= sum(map(is_literal, cells))


def clean_text(sheet: Sheet) -> str:
    """A table in the one form in which rules hold it. `parse_sheet` gives back its columns, rows and types."""

    def cell(value: Value) -> str:
        if isinstance(value, str):
            return f"'{value}" if is_literal(value) else guarded(value)
        return str(value).upper() if isinstance(value, bool) else str(value)

    return csv_of([list(sheet.columns), *([cell(value) for value in row] for row in sheet.rows)])


def csv_of(rows: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def split_sheet(given: str) -> tuple[str, str | None]:
    """Splits `book.xlsx#Sheet name` into the path and the sheet. Any other # belongs to the path."""
    found = re.fullmatch(r"(.*?\.(?:xlsx|xlsm|ods))#([^/\\]+)", given, re.IGNORECASE)
    return (found[1], found[2]) if found and not os.path.exists(os.path.expanduser(given)) else (given, None)


def _typed(table: Outline, text: Collection[str], is_clean: bool = False) -> Sheet:
    grid, text = table.grid, [column_name(name) for name in text]
    for name in text:
        if name not in table.places:
            raise InputError(f"{grid.source} has no column {name!r} to read as text. {hint(name, table.places)}")
    copies = [name for name in table.places if name in COPIES]
    if len(copies) > 1:
        raise InputError(f"{grid.at(table.header)}: both {copies[0]} and {copies[1]} give the copies. Rename one.")
    columns = {name: read_column(table, name, text, is_clean) for name in table.places}
    _check_ids(table, columns[table.id_column])
    if copies:
        _check_copies(table, copies[0], columns[copies[0]])
    elif near := next(filter(_LIKE_COPIES.fullmatch, table.places), None):
        cause = "it is not read as the copies, so each row counts once. For that, name it copies."
        table.warnings.append(f"{table.at(table.header, near)}: {cause}")
    rows = tuple(zip(*columns.values(), strict=True))
    formulas = tuple(name for name, at in table.places.items() if any((row, at) in grid.formulas for row in table.body))
    return Sheet(
        tuple(columns), rows, table.id_column, next(iter(copies), None), tuple(table.warnings), grid.sheet, formulas
    )


def _check_ids(table: Outline, ids: list[Value]) -> None:
    name, rows = table.id_column, dict[Value, int]()
    advice = "" if name in ("name", "id") else " The first column names the rows, unless one is headed name or id."
    for row, id_ in zip(table.body, ids, strict=True):
        if not table.cell(row, name):
            raise table.fault(row, name, f"it is empty, and each row needs a name of its own.{advice}")
        if rows.setdefault(id_, row) != row:
            raise table.fault(row, name, f"{brief(id_)} is already in row {rows[id_] + 1}.{advice}")


def _check_copies(table: Outline, name: str, copies: list[Value]) -> None:
    total = 0.0
    for row, count in zip(table.body, map(float, copies), strict=True):
        if not (cell := table.cell(row, name)) or count < 0 or not count.is_integer():
            what = brief(str(cell)) if cell else "empty"
            raise table.fault(row, name, f"the copies should be a whole number, 0 or more, and are {what}.")
        if (total := total + count) > MAX_COPIES:
            raise table.fault(row, name, f"the copies come to more than the limit of {MAX_COPIES:,}.")
