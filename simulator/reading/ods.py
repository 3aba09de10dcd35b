"""The XML of an .ods workbook, in which one element stands for a whole run of equal rows or cells."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from itertools import product

from steelyard.simulator.errors import InputError
from steelyard.simulator.reading.archives import CONSTANTS, Archive, Element
from steelyard.simulator.reading.cells import TRUTHS, Unsaved, Value
from steelyard.simulator.reading.grids import MAX_COLUMNS, MAX_ROWS, Grid, Place, check_size

CONTENT = "content.xml"
_OFFICE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text")
)
_TYPE, _FORMULA = f"{_OFFICE}value-type", f"{_TABLE}formula"
_OWN_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
"""LibreOffice's own note of a cell's type, which alone tells an error from text."""
_ROWS, _COLUMNS = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"
_MAX_CELLS = 2 * MAX_ROWS * MAX_COLUMNS


class Ods(Archive):
    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        super().__init__(archive, path)
        sheets = self.part(CONTENT).iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
        self._sheets = {sheet.get(f"{_TABLE}name"): sheet for sheet in sheets}
        # python-calamine lays out every sheet as it opens the file, so all must be of a fit size.
        cells = 0
        for name, sheet in self._sheets.items():
            ends = [(rows[-1], columns[-1]) for rows, columns, _ in _filled(sheet)]
            for end in ends:
                check_size(self.source(name), *end)
            cells += max((row + 1 for row, _ in ends), default=0) * max((at + 1 for _, at in ends), default=0)
        if cells > _MAX_CELLS:
            raise InputError(f"{path} has more cells than the limit of {_MAX_CELLS:,}.")

    def survey(self, grid: Grid) -> tuple[dict[Place, str], dict[Place, int]]:
        misread, merged = dict[Place, str](), dict[Place, int]()
        for rows, columns, cell in _filled(self._sheets[grid.sheet]):
            shown = " ".join("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p"))
            is_blank = not any(key.startswith(_OFFICE) and key != _TYPE for key in cell.attrib)
            for place in product(rows, columns):
                if formula := cell.get(_FORMULA):
                    if formula.removeprefix("of:=") not in CONSTANTS:
                        grid.formulas.add(place)
                    if is_blank and cell.find(f"{_TEXT}p") is None:
                        misread[place] = Unsaved(formula.removeprefix("of:"))
                # LibreOffice may save a truth value as a number, and only show it as TRUE.
                if cell.get(_OWN_TYPE) == "error" or shown.lower() in TRUTHS or (shown and not cell.get(_TYPE)):
                    misread[place] = shown or "#N/A"
                merged[place] = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
            if cell.get(f"{_TABLE}number-matrix-rows-spanned"):
                high, wide = (int(cell.get(f"{_TABLE}number-matrix-{way}-spanned", 1)) for way in ("rows", "columns"))
                spanned = range(rows[0], MAX_ROWS)[:high], range(columns[0], MAX_COLUMNS)[:wide]
                grid.joined.update(product(*spanned) if high * wide > 1 else ())
        return misread, merged

    def mended(self, sheet: str, cells: Mapping[Place, Value]) -> bytes:
        for (number, at), value in cells.items():
            row = _alone(self._sheets[sheet].iter(f"{_TABLE}table-row"), _ROWS, number)
            if (short := at + 1 - sum(len(run) for run, _ in _runs(_cells(row), _COLUMNS))) > 0:
                row.append(row.makeelement(f"{_TABLE}table-cell", {_COLUMNS: str(short)}))
            _fill(_alone(_cells(row), _COLUMNS, at), value)
        return self.packed([CONTENT])


def _cells(row: Element) -> Iterable[Element]:
    cells: Iterable[Element] = row.iterchildren(f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
    return cells


def _runs(elements: Iterable[Element], repeats: str) -> Iterator[tuple[range, Element]]:
    """Each row or cell, with the indexes that it stands for."""
    run = range(0)
    for element in elements:
        run = range(run.stop, run.stop + int(element.get(repeats, 1)))
        yield run, element


def _filled(sheet: Element) -> Iterator[tuple[range, range, Element]]:
    """Each cell that holds something, with its rows and its columns."""
    for rows, row in _runs(sheet.iter(f"{_TABLE}table-row"), _ROWS):
        for columns, cell in _runs(_cells(row), _COLUMNS):
            if cell.get(_FORMULA) or any(key.startswith(_OFFICE) for key in cell.attrib) or cell.findtext(f"{_TEXT}p"):
                yield rows, columns, cell


def _alone(elements: Iterable[Element], repeats: str, index: int) -> Element:
    """The row or cell at an index, after splitting it off from the others of its run."""
    run, element = next((run, element) for run, element in _runs(elements, repeats) if index in run)
    element.attrib.pop(repeats, None)
    for count, add in ((index - run.start, element.addprevious), (run.stop - index - 1, element.addnext)):
        if count:
            add(others := deepcopy(element))
            others.set(repeats, str(count))
    return element


def _fill(cell: Element, value: Value) -> None:
    """Puts a value in a cell, which keeps its style and its comment."""
    if isinstance(value, str):
        new = {_TYPE: "string", f"{_OFFICE}string-value": value}
    elif isinstance(value, bool):
        new = {_TYPE: "boolean", f"{_OFFICE}boolean-value": str(value).lower()}
    else:
        kind = cell.get(_TYPE) if cell.get(_TYPE) in ("percentage", "currency") else "float"
        new = {_TYPE: kind, f"{_OFFICE}value": str(value)}
    for key in list(cell.attrib):
        if key.endswith(("value", "value-type")) or key == _FORMULA or "number-matrix" in key:
            del cell.attrib[key]
    cell.attrib.update(new)
    cell[:] = [*(child for child in cell if child.tag != f"{_TEXT}p"), cell.makeelement(f"{_TEXT}p")]
    cell[-1].text = str(value).upper() if isinstance(value, bool) else str(value)
