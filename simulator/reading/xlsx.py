"""The XML of an .xlsx workbook."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import product

from steelyard.simulator.reading.archives import CONSTANTS, Archive, Element
from steelyard.simulator.reading.cells import Unsaved, Value
from steelyard.simulator.reading.grids import MAX_COLUMNS, MAX_ROWS, Grid, Place, check_size, letters

BOOK, _LINKS, _TYPES = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "[Content_Types].xml"
_CHAIN = "xl/calcChain.xml"


class Xlsx(Archive):
    def _part_of(self, sheet: str) -> str:
        entry = next(entry for entry in self.part(BOOK).iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        target: str = next(one.get("Target") for one in self.part(_LINKS) if one.get("Id") == link)
        return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")

    def survey(self, grid: Grid) -> tuple[dict[Place, str], dict[Place, int]]:
        root, misread = self.part(self._part_of(str(grid.sheet))), dict[Place, str]()
        for number, row in _rows(root):
            for at, cell in _cells(row):
                if not len(cell):
                    continue
                check_size(grid.source, number, at)
                formula, value = cell.find("{*}f"), cell.findtext("{*}v")
                if cell.get("t") == "e":
                    misread[number, at] = value or "#N/A"
                if formula is not None:
                    if formula.text not in CONSTANTS:
                        grid.formulas.add((number, at))
                    if not value and (value is None or cell.get("t") != "str"):
                        misread[number, at] = Unsaved(f"={formula.text or ''}")
                    if formula.get("t") in ("array", "dataTable") and ":" in formula.get("ref", ""):
                        grid.joined.update(product(*_span(formula.get("ref"))))
        merged = [_span(one.get("ref")) for one in root.iterfind("{*}mergeCells/{*}mergeCell")]
        return misread, {(rows.start, columns.start): len(rows) for rows, columns in merged}

    def mended(self, sheet: str, cells: Mapping[Place, Value]) -> bytes:
        root, had_formula = self.part(name := self._part_of(sheet)), False
        rows = dict(_rows(root))
        for (number, at), value in cells.items():
            cell = _cell(rows[number], number, at)
            if (formula := cell.find("{*}f")) is not None:
                had_formula = True
                if formula.get("t") == "shared" and formula.text:
                    _unshare(root, formula, cell.get("r"))
            _fill(cell, value)
        changed, dropped = [name], None
        if (settings := self.part(BOOK).find("{*}calcPr")) is not None:
            settings.set("fullCalcOnLoad", "1")  # Else Excel shows the saved values of formulas that use these cells.
            changed.append(BOOK)
        if had_formula and _CHAIN in self.archive.namelist():
            # Excel calls a file damaged if this list of formulas names a cell without one. It makes the list anew.
            for listing in map(self.part, (_LINKS, _TYPES)):
                listing[:] = [one for one in listing if not any(v.endswith("calcChain.xml") for v in one.values())]
            changed, dropped = [*changed, _LINKS, _TYPES], _CHAIN
        return self.packed(changed, dropped)


def _place(reference: str) -> Place:
    column = 0
    for letter in re.sub("[^A-Z]", "", reference.upper()):
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(re.sub("[^0-9]", "", reference)) - 1, column - 1


def _span(reference: str) -> tuple[range, range]:
    """The rows and the columns of a range such as B2:C9, as far as they lie within the limits."""
    (top, left), (bottom, right) = _place(reference.split(":")[0]), _place(reference.split(":")[-1])
    return range(top, min(bottom + 1, MAX_ROWS)), range(left, min(right + 1, MAX_COLUMNS))


def _rows(root: Element) -> Iterator[tuple[int, Element]]:
    """Each row with its index. A row or a cell that does not state its place follows the one before it."""
    number = -1
    for row in root.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 2)) - 1
        yield number, row


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    at = -1
    for cell in row.iterfind("{*}c"):
        at = _place(cell.get("r"))[1] if cell.get("r") else at + 1
        yield at, cell


def _cell(row: Element, number: int, at: int) -> Element:
    """A row's cell, which is added if the file leaves it out for being empty."""
    cells = dict(_cells(row))
    if at not in cells:
        cells[at] = row.makeelement(row.tag.removesuffix("row") + "c")
        row.insert(sum(other < at for other in cells), cells[at])
        row.attrib.pop("spans", None)
    cells[at].set("r", f"{letters(at)}{number + 1}")
    return cells[at]


def _unshare(root: Element, shared: Element, origin: str) -> None:
    """Gives a formula of its own to each cell that borrows the one at `origin`."""
    from openpyxl.formula.translate import Translator  # Slow to import.

    translator, group = Translator(f"={shared.text}", origin), shared.get("si")
    for number, row in _rows(root):
        for at, cell in _cells(row):
            if (formula := cell.find("{*}f")) is not None and formula.get("si") == group:
                formula.attrib.clear()
                formula.text = translator.translate_formula(f"{letters(at)}{number + 1}")[1:]


def _fill(cell: Element, value: Value) -> None:
    """Puts a value in a cell, which keeps only its place and its style."""
    kept, space = {key: cell.get(key) for key in ("r", "s") if cell.get(key)}, cell.tag.removesuffix("c")
    cell.clear(keep_tail=True)
    cell.attrib.update(kept | {"t": "inlineStr" if isinstance(value, str) else "b" if isinstance(value, bool) else "n"})
    for tag in ("is", "t") if isinstance(value, str) else ("v",):
        cell.append(cell.makeelement(space + tag))
        cell = cell[0]
    cell.text = str(int(value) if isinstance(value, bool) else value)
