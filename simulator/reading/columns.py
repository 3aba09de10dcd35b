"""Giving each column of a table one type, and refusing the cells that do not fit it."""

import re
from collections.abc import Collection
from decimal import Decimal

from steelyard.simulator.errors import brief
from steelyard.simulator.reading.cells import COPIES, DITTO, NOTES, TRUTHS, Unsaved, Value, readings
from steelyard.simulator.reading.outline import Outline

_ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]|#N/A|#NV|Err:[0-9]{3}|#{3,}")
_IN_PLACE_OF_A_NUMBER = re.compile(
    r"[-–—−?]+|n/?a|tb[acd]"
    # What a spreadsheet makes of 1/2 or 3-4: a date or a time.
    r"|[0-9]{1,4}([-/.][0-9]{1,4}){2}( [0-9:.]+)?|[0-9]+(:[0-9]{2}){2}"
    r"|[0-9]{1,2}[-. ]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.IGNORECASE,
)
_PLAIN_ID = re.compile(r"-?(0|[1-9][0-9]*)([.,]00?)?")
"""An id that loses nothing by being a number, unlike 007, 1.10 or 2E1."""
_TOO_LARGE = 10**18
_MOST_NAMED = 5


def decimal_marks(cells: list[str]) -> set[str]:
    """The decimal marks that these cells prove, by being numbers with one mark and not with the other."""
    return {mark for found in map(readings, cells) if len(found) == 1 for mark in found}


def marks_of(table: Outline, name: str) -> set[str]:
    """The decimal marks that a column proves, or else that the other columns of numbers do."""
    others = (table.column(other) for other in table.places if other != table.id_column and not NOTES.fullmatch(other))
    numbers = (cells for cells in others if all(readings(cell) for cell in cells if cell))
    return decimal_marks(table.column(name)) or {mark for cells in numbers for mark in decimal_marks(cells)}


def read_column(table: Outline, name: str, text: Collection[str], is_clean: bool = False) -> list[Value]:
    """A column's values. In clean text, a point is a decimal point and no cell is taken for a slip."""
    cells, is_notes = table.column(name), bool(NOTES.fullmatch(name))
    if not (is_clean or is_notes):
        _refuse_slips(table, name, cells, name in text)
    filled = {row: cell for row, cell in zip(table.body, cells, strict=True) if cell}
    numbers = {row for row, cell in filled.items() if readings(cell)}
    truths = {row for row, cell in filled.items() if cell.lower() in TRUTHS}
    fitting = numbers if len(numbers) >= len(truths) or name in COPIES else truths
    strays = {row: cell for row, cell in filled.items() if row not in fitting}
    is_id_text = name == table.id_column and not all(map(_PLAIN_ID.fullmatch, cells))
    if name not in COPIES and (name in text or not fitting or is_id_text or (strays and is_notes)):
        return list(map(str, cells))
    if strays:
        row, kind = min(strays), "numbers" if fitting is numbers else "TRUE and FALSE"
        advice = f"If the column is text, say so with text={(name,)!r}."
        if name in COPIES:
            raise table.fault(row, name, f"the copies should be a whole number, and are {brief(strays[row])}.")
        words = [cell for cell in strays.values() if not _IN_PLACE_OF_A_NUMBER.fullmatch(cell)]
        if not words or (len(words) <= max(1, len(filled) / 4) and len(words) < len(fitting)):
            raise table.fault(row, name, f"{brief(strays[row])} stands in a column of {kind}. {advice}")
        if 2 * len(fitting) >= len(strays):
            cause = f"{brief(strays[row])} and others stand among {kind}, so the whole column is read as text."
            table.warnings.append(f"{table.at(row, name)}: {cause} {advice}")
        return list(map(str, cells))
    if fitting is truths:
        return [TRUTHS.get(cell.lower(), False) for cell in cells]
    if name not in COPIES:
        _warn_of_gaps(table, name, [row for row in table.body if row not in filled])
    values = _numbers(table, name, filled, is_clean)
    kind_of = round if all(float(value).is_integer() for value in values.values()) else float
    return [kind_of(values.get(row) or 0) for row in table.body]


def _refuse_slips(table: Outline, name: str, cells: list[str], is_text: bool) -> None:
    for row, cell in zip(table.body, cells, strict=True):
        if isinstance(cell, Unsaved):
            cause = "the file holds its formula, but no value. Open the file in a spreadsheet, and save it again."
            raise table.fault(row, name, cause)
        if not is_text and _ERROR.fullmatch(cell):
            raise table.fault(row, name, f"it holds the error {cell}. Mend it in the spreadsheet.")
        if not is_text and DITTO.fullmatch(cell):
            raise table.fault(row, name, "it is a ditto mark. Write out what it stands for.")


def _warn_of_gaps(table: Outline, name: str, empty: list[int]) -> None:
    """Warns of empty cells in a column that is nearly full. In a sparse one, they are surely meant."""
    if 0 < len(empty) <= max(1, len(table.body) / 4):
        rows = ", ".join(str(row + 1) for row in empty[1:_MOST_NAMED]) + " and more" * (len(empty) > _MOST_NAMED)
        others = f" So is its cell in row{'s' * (len(empty) > 2)} {rows}." if rows else ""
        table.warnings.append(f"{table.at(empty[0], name)}: it is empty, and is read as 0.{others}")


def _numbers(table: Outline, name: str, filled: dict[int, str], is_clean: bool) -> dict[int, Decimal]:
    found = {row: readings(cell) for row, cell in filled.items()}
    proofs = {mark: row for row, one in reversed(found.items()) if len(one) == 1 for mark in one}
    if len(proofs) > 1:
        first, row = sorted(proofs.values())
        cause = f"{filled[row]} and {filled[first]} (row {first + 1}) have different decimal marks. Use one of them."
        raise table.fault(row, name, cause)
    doubtful = [row for row, one in found.items() if len(set(one.values())) > 1]
    marks = set(proofs) or (marks_of(table, name) if doubtful and not is_clean else {"."})
    if len(marks) != 1:
        low, high = (format(value.normalize(), "f") for value in sorted(found[doubtful[0]].values(), key=abs))
        advice = "Write it without a mark between the thousands, or with a fourth decimal."
        raise table.fault(doubtful[0], name, f"{filled[doubtful[0]]} could be {low} or {high}. {advice}")
    (mark,) = marks
    for row, one in found.items():
        if abs(float(one[mark])) >= _TOO_LARGE:
            raise table.fault(row, name, f"{filled[row]} is too large. If it is text, say so with text={(name,)!r}.")
    return {row: one[mark] for row, one in found.items()}
