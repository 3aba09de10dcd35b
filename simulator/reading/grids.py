"""A sheet as a grid of cells, whatever its file's format, and the grid of CSV text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from steelyard.simulator.errors import InputError
from steelyard.simulator.reading.cells import COPIES, tidy, unguarded
from steelyard.simulator.reading.sheets import SEPARATORS, Record, records

MAX_ROWS, MAX_COLUMNS = 10_000, 256
TOP = 60
"""How many rows are searched for the separator and the header."""

Place = tuple[int, int]
"""A cell's row and column, both counted from 0."""


@dataclass
class Grid:
    source: str
    """What messages call it: the file, and the sheet of a workbook."""
    rows: list[list[str]]
    """The cells from A1 on, without stray spaces."""
    sheet: str | None = None
    records: list[Record] = field(default_factory=list)
    """The rows as a text file has them. A workbook has none."""
    hidden_lines: int = 0
    """The lines of a text file that lie above its first row."""
    formulas: set[Place] = field(default_factory=set)
    joined: set[Place] = field(default_factory=set)
    """The cells that share a value or a formula with others, and so cannot change alone."""

    def at(self, row: int, column: str | None = None) -> str:
        """How a message about a row, or a cell of it, begins."""
        return f"{self.source}, row {row + 1}" + (f", column {column}" if column else "")


def letters(column: int) -> str:
    """A column as a spreadsheet names it: A, B, ..., AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def check_size(source: str, row: int, column: int) -> None:
    """Refuses a filled cell that lies beyond the limits."""
    if row >= MAX_ROWS or column >= MAX_COLUMNS:
        raise InputError(
            f"{source}, row {row + 1}, column {letters(column)}: it lies beyond the limit of {MAX_ROWS:,} rows and "
            f"{MAX_COLUMNS} columns. If it is a stray cell, delete it."
        )


def text_grid(text: str, source: str) -> Grid:
    """The cells of CSV text, with whichever separator it has."""
    # Excel takes a first line such as `sep=;` for an instruction, and does not show it as a row.
    stated = re.match(r'"?sep=(.)"?[,;\t]*\r?\n', text, re.IGNORECASE)
    text = text[stated.end() if stated else 0 :].rstrip(f"{SEPARATORS} \r\n")
    separator = stated[1] if stated and stated[1] in SEPARATORS else _separator(text, source)
    grid = Grid(source, [], hidden_lines=int(bool(stated)))
    for record in records(text, source, separator):
        # A spreadsheet marks a cell as text with a leading apostrophe, or as ="...".
        cells = [unguarded(re.sub(r'^="([^"]*)"$', r"\1", tidy(cell))) for cell in record.written]
        check_size(source, len(grid.rows), max((at for at, cell in enumerate(cells) if cell), default=0))
        grid.rows.append(cells[:MAX_COLUMNS])
        grid.records.append(record)
    return grid


def _separator(text: str, source: str) -> str:
    """The separator that sets a usual heading apart, and else the one that gives the most rows of one width."""

    def merit(separator: str) -> tuple[bool, int, bool]:
        top = [record.cells for record in islice(records(text, source, separator), TOP) if any(record.cells)]
        split = [cells for cells in top if len(cells) > 1]
        if len(split) < (max(2, len(top) / 4) if len(top) > 1 else 1):
            return False, 0, separator == ","
        is_headed = any(cell in ("name", "id", *COPIES) for cells in split for cell in cells)
        # Commas also stand in prose and in numbers, so they lose a tie.
        return is_headed, max(Counter(map(len, split)).values()), separator != ","

    return max(SEPARATORS, key=merit)
