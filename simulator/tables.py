"""The one reader of users' tables, which takes them as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steelyard.simulator.errors import InputError, brief, hint

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50


@dataclass(frozen=True)
class Row:
    source: str
    number: int
    """As a spreadsheet numbers it."""
    cells: dict[str, str]
    """By column: in lower case, without stray spaces."""

    def fault(self, column: str, cause: str) -> InputError:
        return InputError(f"{self.source}, row {self.number}, column {column}: {cause}")

    def choice(self, column: str, known: Sequence[str], text: str | None = None) -> str:
        """The cell, or a part of it, which must be one of these words."""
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


def read_table(
    text: str, source: str, required: Sequence[str], optional: Sequence[str] = (), *, limit: int
) -> list[Row]:
    """The rows below the header. Titles above it, empty rows and other columns are passed over."""
    separator, header_number, header = _find_header(text, source, required, optional)
    places = {name: header.index(name) for name in (*required, *optional) if name in header}
    for name in places:
        if header.count(name) > 1:
            raise InputError(f"{source}, row {header_number}: there are two columns named {name}.")
    rows = []
    for number, cells in _split(text, source, separator):
        if number <= header_number or not any(cells) or list(map(_heading, cells)) == header:
            continue
        if any(cells[len(header) :]):
            cause = f"it has more cells than the header. Put quotes around a cell that holds {separator!r}."
            raise InputError(f"{source}, row {number}: {cause}")
        cells += [""] * len(header)
        rows.append(Row(source, number, {name: cells[place] for name, place in places.items()}))
        if len(rows) > limit:
            raise InputError(f"{source} has more rows than the limit of {limit:,}.")
    if not rows:
        raise InputError(f"{source} has no rows below its header.")
    return rows


def _find_header(
    text: str, source: str, required: Sequence[str], optional: Sequence[str]
) -> tuple[str, int, list[str]]:
    """The separator and the row that together name the most of the wanted columns."""
    best, most = (",", 1, [""]), 0
    for separator in _SEPARATORS:
        for number, cells in _split(text, source, separator):
            header = list(map(_heading, cells))
            score = 100 * len(set(required) & set(header)) + len(set(optional) & set(header))
            if score > most:
                best, most = (separator, number, header), score
            if number == _TITLE_ROWS:
                break
    if most < 100:
        raise InputError(f"{source} has no header row. It needs one with {', '.join(required)}.")
    if missing := [name for name in required if name not in best[2]]:
        raise InputError(
            f"{source}, row {best[1]}: the header has no column {missing[0]}. It needs {', '.join(required)}."
        )
    return best


def _split(text: str, source: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, list(map(_clean, cells))
    except csv.Error as error:
        raise InputError(f"{source}, line {reader.line_num}: {error}. Is a quote left open?") from None


def _clean(cell: str) -> str:
    plain = re.sub("[\u200b-\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", cell))
    # A spreadsheet marks a cell as text with a leading apostrophe, or as ="...".
    return " ".join(re.sub(r"""^\s*(?:'|="(.*)"\s*$)""", r"\1", plain).casefold().split())


def _heading(cell: str) -> str:
    return re.sub(r"[ _-]+", "_", cell)
