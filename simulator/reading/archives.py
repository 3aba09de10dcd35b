"""What .xlsx and .ods have in common: each is a zip archive of XML parts."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import copy
from typing import Any

from steelyard.simulator.reading.cells import Value
from steelyard.simulator.reading.grids import Grid, Place

Element = Any
"""An element of lxml's, which has no type annotations."""
CONSTANTS = ("TRUE()", "FALSE()")
"""The formulas as which LibreOffice saves plain truth values."""


class Archive(ABC):
    """A workbook's XML. It tells what python-calamine does not, and lets single cells be changed."""

    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        self.archive, self.path = archive, path
        self._parts: dict[str, Element] = {}

    def source(self, sheet: str) -> str:
        return f"{self.path}, sheet {sheet!r}"

    def part(self, name: str) -> Element:
        from lxml import etree  # Most commands read no workbook.

        if name not in self._parts:
            self._parts[name] = etree.fromstring(self.archive.read(name), etree.XMLParser(resolve_entities=False))
        return self._parts[name]

    @abstractmethod
    def survey(self, grid: Grid) -> tuple[dict[Place, str], dict[Place, int]]:
        """Checks a sheet's size, and notes its formulas in `grid`.

        Gives the cells that python-calamine would misread, such as errors, and the height of each merged cell.
        """

    @abstractmethod
    def mended(self, sheet: str, cells: Mapping[Place, Value]) -> bytes:
        """The whole file, with these values in place of those of a sheet."""

    def packed(self, changed: list[str], dropped: str | None = None) -> bytes:
        """The archive with the `changed` parts as they now are. The parts keep their order, dates and compression."""
        from lxml import etree

        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as packed:
            for entry in self.archive.infolist():
                if entry.filename in changed:
                    tree = self.part(entry.filename).getroottree()
                    packed.writestr(copy(entry), etree.tostring(tree, xml_declaration=True, encoding="UTF-8"))
                elif entry.filename != dropped:
                    packed.writestr(copy(entry), self.archive.read(entry))
        return out.getvalue()
