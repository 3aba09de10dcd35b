"""Splitting CSV text into rows of clean cells, and noticing a stray quote that swallows other cells or lines."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from steelyard.simulator.errors import InputError

SEPARATORS = ",;\t|"
STRAY_QUOTE = (
    'a quote (") here takes in the cells or rows after it. Remove or close it, and write out what a ditto mark '
    "stands for. If it opens a note of several lines, put the note on one line."
)


@dataclass(frozen=True)
class Record:
    """One row of a sheet. It takes up several lines if a quoted cell holds a line break."""

    number: int
    """The row's number, as a spreadsheet shows it."""
    cells: list[str]
    """The cells in lower case, without stray spaces."""
    written: list[str]
    """The cells as the file has them."""
    lines: list[str]
    """The row's lines in the file, without the blank ones."""
    separator: str

    def lines_alone(self) -> Iterator[list[list[str]]]:
        """For each line, the cells it would have as a row of its own: with its quotes, and without."""
        for line in self.lines:
            yield [next(records(text + "\n", "", self.separator)).cells for text in (line, line.replace('"', ""))]

    def has_stray_quote(self, width: int) -> bool:
        """Whether a stray quote mark has swallowed other lines, or other cells of a row `width` cells wide."""
        if not any('"' in line for line in self.lines):
            return False
        if len(self.lines) > 1:
            return not (self._quotes_pair_up() and any(self.cells))
        pieces = [piece.strip() for piece in self.lines[0].split(self.separator)]
        lost_cells, ditto = len(self.cells) < min(len(pieces), width), '"' in pieces
        return (lost_cells and ditto) if self._quotes_pair_up() else (lost_cells or ditto)

    def _quotes_pair_up(self) -> bool:
        """Whether each quote that opens a cell is closed at the end of a cell."""
        unpadded = [re.sub(f'" +(?=[{self.separator}]|$)', '"', line) for line in self.lines]
        try:
            list(csv.reader(unpadded, delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return False
        return True


def records(text: str, source: str, separator: str) -> Iterator[Record]:
    lines = io.StringIO(text, newline=None).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, 1):
            its_lines = [line for line in lines[start : reader.line_num] if line.strip()]
            yield Record(number, list(map(_clean, cells)), cells, its_lines, separator)
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"{source}, row {number + 1}: {error}. Is a quote left open?") from None


def _clean(cell: str) -> str:
    plain = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", cell))
    # A spreadsheet marks a cell as text with a leading apostrophe, or as ="...". Two apostrophes are a ditto mark.
    return " ".join(re.sub(r"""^\s*(?:'(?!')|="(.*)"\s*$)""", r"\1", plain).casefold().split())
