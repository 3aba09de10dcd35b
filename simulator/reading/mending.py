"""A copy of a designer's file, in its own format, in which only some cells differ."""

import codecs
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path

from steelyard.simulator.errors import InputError, brief, counted, hint
from steelyard.simulator.reading.cells import COPIES, Value, guarded, is_literal, readings
from steelyard.simulator.reading.columns import marks_of, read_column
from steelyard.simulator.reading.grids import Grid, Place
from steelyard.simulator.reading.outline import Outline, find_table
from steelyard.simulator.reading.workbooks import Workbook, is_workbook, read_bytes, read_grid

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def mended_copy(
    path: str | Path, sheet: str | None, changes: Mapping[tuple[str, str], Value], *, prefer: tuple[str, ...] = ()
) -> tuple[bytes, list[str]]:
    """The bytes of the copy, and warnings. `changes` gives each new value by its row's id and its column."""
    book = Workbook(path) if is_workbook(path) else None
    table = find_table(book.grid(sheet, prefer) if book else read_grid(path, sheet, prefer))
    rows = _rows(table, {id_ for id_, _ in changes})
    cells = {(rows[id_], _column(table, name)): value for (id_, name), value in changes.items()}
    if not book:
        texts = {(row, table.places[name]): _spelt(table, row, name, value) for (row, name), value in cells.items()}
        return _mended_text(read_bytes(path), table.grid, _like_formulas(table) | texts), []
    if not cells:
        return read_bytes(path), []
    values, warnings = {(row, table.places[name]): value for (row, name), value in cells.items()}, []
    for row, name in cells:
        if (row, table.places[name]) in table.grid.joined:
            raise table.fault(row, name, "it is merged with other cells, or shares their array formula. Split them.")
        if (row, table.places[name]) in table.grid.formulas:
            warnings.append(f"{table.at(row, name)}: the copy has the new value in place of this cell's formula.")
    return book.mended(str(table.grid.sheet), values), warnings + _other_formulas(table, values)


def _rows(table: Outline, wanted: set[str]) -> dict[str, int]:
    """The row of each wanted id."""
    for ids in _spellings(table):
        if all(ids.count(id_) == 1 for id_ in wanted):
            return {id_: table.body[ids.index(id_)] for id_ in wanted}
    ids = max(_spellings(table), key=lambda ids: len(wanted & set(ids)))
    id_ = min(id_ for id_ in wanted if ids.count(id_) != 1)
    if id_ in ids:
        raise InputError(f"{table.grid.source} has several rows named {brief(id_)}, so none can be changed alone.")
    raise InputError(f"{table.grid.source} has no row {brief(id_)}. {hint(id_, ids)}")


def _spellings(table: Outline) -> Iterator[list[str]]:
    """The rows' ids, in each way that a game may know them."""
    yield list(map(str, read_column(table, table.id_column, ())))
    yield table.column(table.id_column)  # The game may read them as text.
    # Codex goes by `id` even if the designer has added names, and a starter has a row for each side.
    if "id" in table.places:
        yield (ids := list(map(str, read_column(table, "id", ()))))
        if "side" in table.places:
            sides = [side.lower().replace("center", "centre") for side in table.column("side")]
            yield [f"{id_}/{side}" for id_, side in zip(ids, sides, strict=True)]


def _column(table: Outline, name: str) -> str:
    for candidate in (name, *COPIES) if name in COPIES else (name,):
        if candidate in table.places:
            return candidate
    advice = "Add one, with 1 in each row." if name in COPIES else hint(name, table.places)
    raise InputError(f"{table.grid.source} has no column {brief(name)}. {advice}")


def _other_formulas(table: Outline, changed: Mapping[Place, Value]) -> list[str]:
    kept = table.grid.formulas - set(changed)
    own = [(row, name) for row in table.body for name, at in table.places.items() if (row, at) in kept]
    if own:
        return [
            f"{table.grid.source}: the table has {counted(len(own), 'other formula')}, in "
            f"{', '.join(dict.fromkeys(table.cell(table.header, name) for _, name in own))}. Any that uses a changed "
            "cell keeps its old value until a spreadsheet calculates it again, and the table is then a different one."
        ]
    stale = "its formulas outside the table, such as totals, keep their old values until they are calculated again."
    return [f"{table.grid.source}: {stale}"] if kept else []


def _like_formulas(table: Outline) -> dict[Place, str]:
    """Guarded text for each id of a text file that a spreadsheet would run, and for any other cell with a leading =."""
    found = {}
    for row in table.body:
        for at, cell in enumerate(map(str.strip, table.grid.records[row].written)):
            signs = "=+-@" if at == table.places[table.id_column] else "="
            if cell.startswith(tuple(signs)) and not is_literal(cell) and not cell.startswith('="'):
                found[row, at] = guarded(cell)
    return found


def _spelt(table: Outline, row: int, name: str, value: Value) -> str:
    """A value as this text file would write it: with its decimal mark, and the old cell's unit."""
    if isinstance(value, str | bool):
        return guarded(value) if isinstance(value, str) else str(value).upper()
    old, marks = table.cell(row, name), marks_of(table, name)
    before, after = (found[0] if (found := re.search(unit, old)) else "" for unit in ("^[$€£¥] ?", " ?[%$€£¥]$"))
    mark = min(marks) if len(marks) == 1 else "," if table.grid.records[row].separator == ";" else "."
    digits = format((Decimal(str(value)) * (100 if "%" in after else 1)).normalize(), "f").replace(".", mark)
    # A fourth decimal keeps 1.125 from being taken for a thousand and more.
    return before + digits + "0" * (len(set(readings(digits).values())) > 1) + after


def _mended_text(data: bytes, grid: Grid, texts: Mapping[Place, str]) -> bytes:
    """Puts new text in some cells of a CSV file, and leaves every other byte."""
    from ftfy import guess_bytes  # Slow to import.

    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    # With a line feed, ftfy guesses as it does for the reader, and not MacRoman.
    encoding = _MARKS.get(mark) or guess_bytes(data + b"\n")[1].removesuffix("-variants")
    # Latin-1 gives any bytes back as they were, and the separators are ASCII in every encoding but UTF-16.
    lossless, separator = encoding if "16" in encoding else "latin-1", grid.records[0].separator
    text, plain = data[len(mark) :].decode(lossless), f"[^{separator}\r\n]*"
    start = len(re.split("(?<=\n)|(?<=\r)(?!\n)", text, maxsplit=1)[0]) if grid.hidden_lines else 0
    rows: list[list[str]] = [[]]
    ends = []
    for cell, end in re.findall(f'( *"(?:[^"]|"")*+"{plain}|{plain})([{separator}]|\r\n?|\n|\\Z)', text[start:]):
        rows[-1].append(cell)
        if end != separator:
            rows.append([])
            ends.append(end)
    for (row, at), new in texts.items():
        rows[row] += [""] * (at + 1 - len(rows[row]))
        old = rows[row][at]
        if old.lstrip(" ").startswith('"') or re.search(f'[{separator}"\r\n]', new):
            new = '"{}"'.format(new.replace('"', '""'))
        try:
            rows[row][at] = old[: len(old) - len(old.lstrip(" "))] + new.encode(encoding).decode(lossless)
        except UnicodeError:
            raise InputError(
                f"{grid.at(row)}: the file's encoding cannot hold {brief(new)}. Save it as UTF-8."
            ) from None
    lines = (separator.join(cells) + end for cells, end in zip(rows, ends, strict=False))
    return mark + (text[:start] + "".join(lines)).encode(lossless)
