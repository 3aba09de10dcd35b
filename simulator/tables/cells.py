"""The cells of a table as rule options, such as `cards.Dragon.points`. They are changed in the table's clean CSV."""

import csv
import io
import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.reading.outline import id_column_among
from steelyard.simulator.reading.typed import COPIES, column_name, csv_of, guarded, unguarded

_MOST_LISTED = 30


class Cell(NamedTuple):
    table: str
    row: str
    column: str

    @classmethod
    def split(cls, name: str) -> "Cell":
        """The parts of a name, as they were typed. A row's id may hold dots of its own."""
        table, _, rest = name.partition(".")
        row, _, column = rest.rpartition(".")
        if not (row.strip() and column.strip()):
            raise InputError(f"Name a cell as TABLE.ROW.COLUMN, as in {table}.Dragon.points, and not as {brief(name)}.")
        return cls(table, row.strip(), column.strip())

    def __str__(self) -> str:
        return ".".join(self)


def number_in(text: object) -> int | float | None:
    with suppress(ValueError):
        if math.isfinite(number := float(str(text))) and "_" not in str(text):
            return int(number) if number.is_integer() else number
    return None


class Grid:
    """A table's cells as text, by the id of the row and the name of the column."""

    def __init__(self, text: str) -> None:
        self.columns, *lines = csv.reader(io.StringIO(text))
        self.id_column = id_column_among(self.columns)
        ids = [unguarded(line[self.columns.index(self.id_column)]) for line in lines]
        if max(Counter(ids).values()) > 1:  # A card has a row for each of its sides.
            ids = [f"{id_}/{line[1]}" for id_, line in zip(ids, lines, strict=True)]
        self.rows = {id_: dict(zip(self.columns, line, strict=True)) for id_, line in zip(ids, lines, strict=True)}
        self.copies_column = next((name for name in self.columns if name in COPIES), None)
        self.numbers = [
            name
            for name in self.columns
            if name != self.id_column and all(number_in(row[name]) is not None for row in self.rows.values())
        ]
        """The columns that hold numbers."""

    def row_of(self, table: str, typed: str) -> str:
        found = [typed] if typed in self.rows else [id_ for id_ in self.rows if id_.casefold() == typed.casefold()]
        if len(found) == 1:
            return found[0]
        advice = hint(typed, self.rows)
        if advice.startswith("Choose") and len(self.rows) > _MOST_LISTED:
            advice = f"Rows go by their {self.id_column}, such as {brief(next(iter(self.rows)))}."
        raise InputError(f"The table {table} has no row {brief(typed)}. {advice}")

    def column_of(self, table: str, typed: str) -> str:
        if (name := column_name(typed)) in self.columns:
            return name
        if name in COPIES:
            return self.copies_column or COPIES[0]
        raise InputError(f"The table {table} has no column {brief(typed)}. {hint(name, self.columns)}")

    def find(self, cell: Cell) -> Cell:
        """A cell that a user has named, with its row and column as the table spells them."""
        return Cell(cell.table, self.row_of(cell.table, cell.row), self.column_of(cell.table, cell.column))

    def holds_numbers(self, column: str) -> bool:
        return column in self.numbers or column not in self.columns

    def value(self, row: str, column: str) -> int | float | str:
        text = self.rows[row].get(column, "1")  # Only a column of copies may be missing.
        number = number_in(text) if self.holds_numbers(column) else None
        return unguarded(text) if number is None else number

    def text_with(self, values: Mapping[Cell, object]) -> str:
        """The table's text, with other values in some cells."""
        rows, columns = {id_: dict(row) for id_, row in self.rows.items()}, dict.fromkeys(self.columns)
        for cell, value in values.items():
            number = number_in(value) if self.holds_numbers(cell.column) else None
            if number is None and self.holds_numbers(cell.column):
                raise InputError(f"{cell} cannot be {brief(value)}: that column holds numbers.")
            rows[cell.row][cell.column] = guarded(str(value).strip()) if number is None else str(number)
            columns[cell.column] = None
        return csv_of([list(columns), *([row.get(name, "1") for name in columns] for row in rows.values())])


@lru_cache(maxsize=64)
def grid_of(text: str) -> Grid:
    return Grid(text)


def grid_named(tables: Mapping[str, str], name: str, owner: str) -> Grid:
    """One of a game's tables, given the text of each."""
    if name in tables:
        return grid_of(tables[name])
    how = 'A table is a rule if it is the default of a parameter, as in `cards=steelyard.table("cards.csv")`.'
    raise InputError(f"{owner} has no table {brief(name)}. {hint(name, tables) if tables else how}")


def with_cells(tables: Mapping[str, str], given: Mapping[str, object], owner: str) -> dict[str, str]:
    """The new text of each table that has a cell among these options."""
    values: dict[str, dict[Cell, object]] = {}
    for name, value in given.items():
        grid = grid_named(tables, name.partition(".")[0], owner)
        values.setdefault((cell := grid.find(Cell.split(name))).table, {})[cell] = value
    return {table: grid_of(tables[table]).text_with(cells) for table, cells in values.items()}
