"""A designer's table, with a type for each column."""

import csv
import io
import keyword
import re
from pathlib import Path
from typing import NamedTuple

from steelyard.simulator.reading.text import read_text

Value = int | float | bool | str
COPIES = ("copies", "count", "qty", "quantity")


class Sheet(NamedTuple):
    columns: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    id_column: str
    copies_column: str | None
    warnings: tuple[str, ...]
    sheet: str | None


def read_sheet(
    path: str | Path, sheet: str | None = None, *, text: tuple[str, ...] = (), prefer: tuple[str, ...] = ()
) -> Sheet:
    return parse_sheet(read_text(path), str(path), text=text)


def parse_sheet(csv_text: str, source: str, *, text: tuple[str, ...] = ()) -> Sheet:
    header, *body = (row for row in csv.reader(io.StringIO(csv_text)) if row)
    names = tuple(map(column_name, header))
    columns = [_typed(cells, name in text) for name, *cells in zip(names, *body, strict=True)]
    id_column = next(name for name in ("name", "id", names[0]) if name in names)
    copies = next((name for name in names if name in COPIES), None)
    return Sheet(names, tuple(zip(*columns, strict=True)), id_column, copies, (), None)


def _typed(cells: list[str], as_text: bool) -> list[Value]:
    for kind in () if as_text else (int, float):
        try:
            return [kind(cell) for cell in cells]
        except ValueError:
            pass
    return [unguarded(cell) for cell in cells]


def clean_text(sheet: Sheet) -> str:
    out = io.StringIO()
    rows = [[guarded(v) if isinstance(v, str) else v for v in row] for row in sheet.rows]
    csv.writer(out, lineterminator="\n").writerows([sheet.columns, *rows])
    return out.getvalue()


def column_name(heading: str) -> str:
    name = re.sub(r"\W+", "_", heading.lower()).strip("_")
    return name + "_" * keyword.iskeyword(name) if name.isidentifier() else f"column_{name}"


def guarded(text: str) -> str:
    return "'" + text if text.startswith(tuple("=+-@'")) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'")


def split_sheet(given: str) -> tuple[str, str | None]:
    found = re.fullmatch(r"(.*?\.(?:xlsx|xlsm|ods))#(.+)", given, re.IGNORECASE)
    return (found[1], found[2]) if found and not Path(given).exists() else (given, None)
