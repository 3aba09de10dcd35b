"""A copy of a designer's file in which some cells are changed."""

from collections.abc import Mapping
from pathlib import Path

from steelyard.simulator.reading.typed import Value, clean_text, read_sheet


def mended_copy(
    path: str | Path, sheet: str | None, changes: Mapping[tuple[str, str], Value], *, prefer: tuple[str, ...] = ()
) -> tuple[bytes, list[str]]:
    table = read_sheet(path, sheet, prefer=prefer)
    at = table.columns.index(table.id_column)
    rows = tuple(
        tuple(changes.get((str(row[at]), name), value) for name, value in zip(table.columns, row, strict=True))
        for row in table.rows
    )
    return clean_text(table._replace(rows=rows)).encode(), []
