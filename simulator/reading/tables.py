"""Reads tables whose columns are known. It takes them as spreadsheets save them, and loses no row in silence."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.reading.cells import COPIES, DITTO
from steelyard.simulator.reading.sheets import SEPARATORS, STRAY_QUOTE, Record, records

_TITLE_ROWS = 50
_WIDE = 6
"""The columns that make a table wide: a line of prose is then unlikely to have as many cells as the header."""
_IRRELEVANT = re.compile(
    r"(notes?|comments?|remarks?|date|day|time|timestamp|duration|minutes|location|venue|session|(play_)?id|#|no"
    r"|(card_)?name|title|description|flavou?r(_text)?|art|artist|image)_?[0-9]*"
)


@dataclass(frozen=True)
class Row:
    source: str
    number: int
    """The row's number, as a spreadsheet shows it."""
    cells: dict[str, str]
    """Each column's cell, in lower case, without stray spaces."""
    headings: Mapping[str, str]
    """What the file calls each column."""

    def fault(self, column: str, cause: str) -> InputError:
        return InputError(f"{self.source}, row {self.number}, column {self.headings.get(column, column)}: {cause}")

    def choice(self, column: str, known: Sequence[str], text: str | None = None) -> str:
        """A column's cell, or `text` taken from it, after checking that it is one of the `known` words."""
        word = self.cells[column] if text is None else text
        if word in known:
            return word
        allowed = [choice for choice in known if choice]
        raise self.fault(column, f"{f'{brief(word)} is not known' if word else 'it is empty'}. {hint(word, allowed)}")

    def whole(self, column: str, low: int, high: int, text: str | None = None) -> int:
        """The cell, or a part of it, as a whole number. `3.0` and `3,00` are 3."""
        digits = (self.cells[column] if text is None else text).replace("−", "-")
        if re.fullmatch(r"[1-9][0-9]{0,2}[.,]000", digits) and int(digits[:-4]) * 1000 <= high:
            raise self.fault(column, f"{digits} could be {digits[:-4]} or {digits[:-4]}000. Write only its digits.")
        found = re.fullmatch(r"([+-]?[0-9]{1,12})([.,]0*)?", digits)
        if not found or not low <= int(found[1]) <= high:
            what = brief(digits) if digits else "empty"
            raise self.fault(column, f"it should be a whole number from {low:,} to {high:,}, and is {what}.")
        return int(found[1])


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of table."""

    required: Sequence[str]
    is_row: Callable[[Row], bool]
    """Whether a line found in a quoted cell, or above the header, holds data and not prose."""
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The headings that each of these columns may have. If a file has several of them, the first is read."""

    def places(self, headings: list[str]) -> dict[str, int]:
        """The index among these headings of each of the layout's columns that is there."""
        known = {name: [name] for name in self.required} | dict(self.optional)
        found = {name: [heading for heading in aliases if heading in headings] for name, aliases in known.items()}
        return {name: headings.index(present[0]) for name, present in found.items() if present}


class Table(NamedTuple):
    rows: list[Row]
    warnings: list[str]


@dataclass(frozen=True)
class _Header:
    source: str
    record: Record
    layout: Layout
    places: dict[str, int]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.layout.required if name not in self.places]

    def row(self, number: int, cells: list[str]) -> Row:
        cells = cells + [""] * len(self.record.cells)
        by_column, headings = ({name: of[at] for name, at in self.places.items()} for of in (cells, self.record.cells))
        return Row(self.source, number, by_column, headings)

    def hides_rows(self, record: Record, is_header: bool) -> bool:
        """Whether a quoted cell of several lines holds rows, and not a note or a long heading."""
        if len(record.lines) < 2:
            return False
        if not is_header:
            written = self.row(record.number, record.lines[0].split(record.separator))
            opens_with_ditto = any(written.cells[name].strip() == '"' for name in self.layout.required)
            return opens_with_ditto or sum(self.passing_lines(record)) > 1
        # If the quote is a stray one, the true header is the first line without it.
        _, cells = next(record.lines_alone())
        first = replace(record, cells=cells)
        return any(replace(self, record=first, places=self.layout.places(_headings(first))).passing_lines(record)[1:])

    def passing_lines(self, record: Record) -> list[bool]:
        """For each of a record's lines, whether it would pass for a row below this header."""
        if self.missing:
            return []

        def passes(cells: list[str]) -> bool:
            width, row = len(self.record.cells), self.row(record.number, cells)
            if len(record.lines) > 1 and len(cells) == width >= _WIDE:
                return True
            dittos = any(DITTO.fullmatch(row.cells[name]) for name in self.layout.required)
            return not any(cells[width:]) and (dittos or self.layout.is_row(row))

        return [any(map(passes, readings)) for readings in record.lines_alone()]


def read_table(text: str, source: str, *layouts: Layout, limit: int) -> Table:
    """The rows below the header, in the first of the layouts that fits. Titles and empty rows are passed over."""
    header = _find_header(text, source, layouts)
    headings, separator = _headings(header.record), header.record.separator
    for at in header.places.values():
        if headings.count(headings[at]) > 1:
            raise InputError(f"{source}, row {header.record.number}: there are two columns named {headings[at]}.")
    body = []
    for record in islice(records(text, source, separator), header.record.number - 1, None):
        is_header = _headings(record) == headings
        if header.hides_rows(record, is_header) or record.has_stray_quote(len(header.record.cells)):
            raise InputError(f"{source}, row {record.number}: {STRAY_QUOTE}")
        if is_header or not any(record.cells):
            continue
        if any(record.cells[len(header.record.cells) :]):
            cause = f"it has more cells than the header. Put quotes around a cell that holds {separator!r}."
            raise InputError(f"{source}, row {record.number}: {cause}")
        body.append(record)
        if len(body) > limit:
            raise InputError(f"{source} has more rows than the limit of {limit:,}.")
    if not body:
        raise InputError(f"{source} has no rows below its header.")
    rows = [header.row(record.number, record.cells) for record in body]
    for row in rows:
        for name, cell in row.cells.items():
            if DITTO.fullmatch(cell):
                raise row.fault(name, "it is a ditto mark. Write out what it stands for.")
    return Table(rows, list(_ignored(header, body)))


def _find_header(text: str, source: str, layouts: Sequence[Layout]) -> _Header:
    """Finds the header: the separator and the row that together name the most of the wanted columns."""
    found, needed = _headers(text, source, layouts), ", ".join(layouts[0].required)
    if not (whole := [header for header in found if not header.missing]):
        quoted = [number for number, line in enumerate(text.split("\n"), 1) if '"' in line]
        if quoted and any(not header.missing for header in _headers(text.replace('"', ""), source, layouts)):
            raise InputError(f"{source}, row {quoted[0]}: {STRAY_QUOTE}")
        if not found:
            raise InputError(f"{source} has no header row. It needs one with {needed}.")
        near = max(found, key=lambda header: len(header.places))
        cause = f"the header has no column {near.missing[0]}. It needs {needed}."
        raise InputError(f"{source}, row {near.record.number}: {cause}")
    best = max(whole, key=lambda header: (header.layout is whole[0].layout, len(header.places), -header.record.number))
    # What lies above it must be titles: not rows of its own, nor those of an earlier table.
    for header in (header for header in whole if header.record.number <= best.record.number):
        for record in islice(records(text, source, header.record.separator), best.record.number - 1):
            is_setting = header.layout.places(_headings(record)[:1])  # Such as `Players,3`.
            if not is_setting and any(header.passing_lines(record)):
                raise InputError(
                    f"{source}, row {record.number}: it holds data, but the header is in row {best.record.number}. "
                    "Keep one table in the file, with one header above all its rows."
                )
    return best


def _headers(text: str, source: str, layouts: Sequence[Layout]) -> list[_Header]:
    """The rows that may be the table's header: those near the top that name a required column of one of `layouts`."""
    top = [record for separator in SEPARATORS for record in islice(records(text, source, separator), _TITLE_ROWS)]
    found = [_Header(source, record, layout, layout.places(_headings(record))) for layout in layouts for record in top]
    return [header for header in found if len(header.missing) < len(header.layout.required)]


def _ignored(header: _Header, body: list[Record]) -> Iterator[str]:
    """A warning that names the columns which hold something, are not read, and may matter."""
    names = []
    for at, heading in enumerate(header.record.cells):
        cells = [record.cells[at] for record in body if any(record.cells[at : at + 1])]
        counts_rows = heading in ("", "game") and all(cell in (str(n), str(n + 1)) for n, cell in enumerate(cells))
        if cells and at not in header.places.values() and not (counts_rows or _IRRELEVANT.fullmatch(_heading(heading))):
            names.append(brief(header.record.written[at].strip()) if heading else f"{at + 1} (no heading)")
    if names:
        which = f"the column {names[0]} is" if len(names) == 1 else f"the columns {', '.join(names)} are"
        advice = "If that is not what you meant, see the manual for the columns that are read."
        once = "" if set(COPIES) & set(header.places) else " Every row counts once, whatever it holds there."
        yield f"{header.source}: {which} ignored.{once} {advice}"


def _headings(record: Record) -> list[str]:
    """A record's cells as names of columns, without the empty ones at its end."""
    last = max((at for at, cell in enumerate(record.cells, 1) if cell), default=0)
    return list(map(_heading, record.cells[:last]))


def _heading(cell: str) -> str:
    return re.sub(r"[ _.(-]+", "_", cell.rstrip(".)"))
