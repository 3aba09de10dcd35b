"""Opening a designer's file of any format, and choosing the sheet of a workbook."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from steelyard.simulator.errors import InputError, hint
from steelyard.simulator.reading.archives import Archive
from steelyard.simulator.reading.cells import Exact, Value, tidy
from steelyard.simulator.reading.grids import Grid, Place, text_grid
from steelyard.simulator.reading.ods import CONTENT, Ods
from steelyard.simulator.reading.outline import holds_table
from steelyard.simulator.reading.text import MEGABYTE, read_text
from steelyard.simulator.reading.xlsx import BOOK, Xlsx

MAX_FILE, MAX_UNPACKED, MAX_XML = 64 * MEGABYTE, 128 * MEGABYTE, 32 * MEGABYTE
_WORKBOOKS, _OTHERS = (".xlsx", ".xlsm", ".ods"), (".xls", ".xlsb", ".numbers", ".fods", ".gsheet")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
"""How an .xls file begins, and also an .xlsx that has a password."""
_SAVE_AS = "Save it as .xlsx, .ods or CSV, without a password."


def is_workbook(path: str | Path) -> bool:
    """Whether a file's name says that it is a spreadsheet's own, and not text."""
    return Path(path).suffix.lower() in _WORKBOOKS + _OTHERS


def read_grid(path: str | Path, sheet: str | None, prefer: tuple[str, ...]) -> Grid:
    if is_workbook(path):
        return Workbook(path).grid(sheet, prefer)
    if sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}.")
    return text_grid(read_text(path), str(path))


def read_bytes(path: str | Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(data) > MAX_FILE:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE // MEGABYTE} MB.")
    return data


class Workbook:
    """A workbook as it was when it was opened. python-calamine gives its values, and its XML the rest."""

    def __init__(self, path: str | Path) -> None:
        from python_calamine import CalamineWorkbook  # Most commands read no workbook.

        self._path = str(path)
        if (suffix := Path(path).suffix.lower()) in _OTHERS:
            raise InputError(f"{path}: {suffix} files cannot be read. {_SAVE_AS}")
        if (data := read_bytes(path)).startswith(_OLD_OFFICE):
            raise InputError(f"{path} has a password, or is in Excel's old format. {_SAVE_AS}")
        if not data:
            raise InputError(f"{path} is empty. If it is still being saved, try again.")
        with self._or_damaged():
            self._archive = self._unzip(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    @contextmanager
    def _or_damaged(self) -> Iterator[None]:
        from python_calamine import CalamineError

        # The zip module and lxml have many ways to say that a file is not what it should be.
        unfit = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, LookupError, ValueError
        try:
            yield
        except InputError:
            raise
        except (CalamineError, StopIteration, TypeError, *unfit):
            cause = "It may be damaged, only partly saved, or of another format than its name says."
            raise InputError(f"{self._path} is not a workbook that can be read. {cause} {_SAVE_AS}") from None

    def _unzip(self, data: bytes) -> Archive:
        archive = zipfile.ZipFile(io.BytesIO(data))
        for endings, limit, what in (("", MAX_UNPACKED, "contents"), ((".xml", ".rels"), MAX_XML, "sheets")):
            if sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(endings)) > limit:
                raise InputError(f"{self._path}: unpacked, its {what} pass the limit of {limit // MEGABYTE} MB.")
        names, manifest = archive.namelist(), "META-INF/manifest.xml"
        if manifest in names and b"encryption-data" in archive.read(manifest):
            raise InputError(f"{self._path} has a password. {_SAVE_AS}")
        if archive.testzip() or not {BOOK, CONTENT} & set(names):
            raise zipfile.BadZipFile
        return (Xlsx if BOOK in names else Ods)(archive, self._path)

    def grid(self, sheet: str | None, prefer: tuple[str, ...]) -> Grid:
        """The sheet of that name, or else the first of `prefer`, or else the only one that holds a table."""
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        sheets = [one for one in self._book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        by_folded = {tidy(one.name).casefold(): one.name for one in sheets}
        for wanted in prefer if sheet is None else (sheet,):
            if name := by_folded.get(tidy(wanted).casefold()):
                return self._read(name)
        if sheet is not None:
            raise InputError(f"{self._path} has no sheet {sheet!r}. {hint(sheet, by_folded.values())}")
        grids = [self._read(one.name) for one in sheets if one.visible == SheetVisibleEnum.Visible]
        tables = [grid for grid in grids if holds_table(grid)] or [grid for grid in grids if any(map(any, grid.rows))]
        if not tables:
            raise InputError(f"{self._path} holds no table: its sheets are empty or hidden.")
        if len(tables) > 1:
            first, listed = tables[0].sheet, ", ".join(repr(grid.sheet) for grid in tables)
            advice = f"Choose one, with sheet={first!r} in Python or as {Path(self._path).name}#{first} in a rule."
            raise InputError(f"{self._path} has several sheets that may hold the table: {listed}. {advice}")
        return tables[0]

    def mended(self, sheet: str, cells: Mapping[Place, Value]) -> bytes:
        with self._or_damaged():
            return self._archive.mended(sheet, cells)

    def _read(self, name: str) -> Grid:
        grid = Grid(self._archive.source(name), [], name)
        with self._or_damaged():
            misread, merged = self._archive.survey(grid)
            values = self._book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        grid.rows = rows = [[_cell(value) for value in row] for row in values]
        for (row, at), cell in misread.items():
            rows += [[] for _ in range(len(rows), row + 1)]
            rows[row] += [""] * (at + 1 - len(rows[row]))
            rows[row][at] = cell
        # A cell that is merged down several rows speaks for each of them that holds anything else.
        for (top, at), height in merged.items():
            below = [row for row in range(top + 1, len(rows))[: height - 1] if any(rows[row]) and at < len(rows[row])]
            for row in below:
                rows[row][at] = rows[top][at]
                grid.joined |= {(top, at), (row, at)}
        return grid


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    # A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
    return Exact(f"{value:.15g}") if isinstance(value, int | float) and math.isfinite(value) else tidy(str(value))
