"""What `tune` hands back: the list of its changes, and a copy of the designer's table with those made."""

import os
from collections.abc import Callable, Collection, Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from steelyard.analysis.request.config import Config
from steelyard.analysis.results.result import Result
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.reading.mending import mended_copy
from steelyard.simulator.reading.typed import split_sheet
from steelyard.simulator.storage.files import portable, writing
from steelyard.simulator.tables.cells import Cell, grid_of


def changes_table(config: Config, changes: Json) -> pd.DataFrame:
    """A row for each change, with the value that it replaces."""
    rows = []
    for name, value in changes.items():
        cell = Cell.split(name)._asdict() if "." in name else dict.fromkeys(Cell._fields)
        before = "its table" if name in config.rules.table_texts() else config.rules.value_named(name)
        rows.append({"name": name, **cell, "before": before, "after": value})
    return pd.DataFrame(rows, columns=["name", *Cell._fields, "before", "after"], dtype=object)


def keeping_tables(config: Config, varied: Iterable[str]) -> Callable[[Result, Path], None]:
    """A `Question.keep` that writes each table with a varied cell, as the first candidate has it."""
    tables = list(dict.fromkeys(name.partition(".")[0] for name in varied if "." in name))

    def keep(result: Result, folder: Path) -> None:
        if tables:
            changes, taken = result.figures["candidates"][0]["changes"], [f"{name}.csv" for name in result.tables]
            result.figures["mended"], warnings = _write_mended(config, changes, tables, folder, taken)
            result.warnings += warnings

    return keep


def _write_mended(
    config: Config, changes: Json, tables: Collection[str], folder: Path, taken: Collection[str]
) -> tuple[dict[str, str], list[str]]:
    """Writes these tables as `changes` leave them, under no name that is `taken`. Gives each one's path, and warnings.

    Tables that are sheets of one workbook go into one copy of it.
    """
    given = {name: value for name, value in (config.given | changes).items() if "." not in name}
    in_files, wanted = config.game.make_rules(given).table_texts(), config.changed(changes).rules.table_texts()
    copies, warnings, places = dict[str, bytes](), list[str](), dict[str, tuple[str, str | None]]()
    for table in tables:
        path, sheet, prefer = _source(config, given, table)
        old, new = grid_of(in_files[table]), grid_of(wanted[table])
        cells = [(row, column) for row in new.rows for column in new.columns if row in old.rows]
        edits = {cell: new.value(*cell) for cell in cells if old.value(*cell) != new.value(*cell)}
        try:
            if path:
                copies[path], notes = _mend(path, copies.get(path), sheet, prefer, edits)
                places[table], warnings = (path, sheet), warnings + notes
                continue
        except InputError as error:
            warnings.append(f"The mended table is written as plain CSV, and not as a copy of yours. {error}")
        copies[f"{table}.csv"], places[table] = wanted[table].encode("utf-8-sig"), (f"{table}.csv", None)
    written = {path: _write(folder, portable(os.path.basename(path)), data, taken) for path, data in copies.items()}
    for table, (path, sheet) in places.items():
        swapped = config.game.make_rules(given | {table: str(written[path]) + f"#{sheet}" * bool(sheet)})
        if swapped.table_texts()[table] != wanted[table]:
            warnings.append(
                f"{path} was edited meanwhile, so {written[path]} is not just the table that was confirmed."
            )
    return {table: str(written[path]) for table, (path, _) in places.items()}, warnings


def _source(config: Config, given: Json, table: str) -> tuple[str | None, str | None, tuple[str, ...]]:
    """The file of a table, if it has one; its sheet; and the sheets to look for, if none is named."""
    path, sheet = config.game.options.table_files.get(table, (None, None))
    if table not in given:
        return path, sheet, ()
    other, other_sheet = split_sheet(os.path.expanduser(str(given[table])))
    return other if os.path.isfile(other) else None, other_sheet, (*filter(None, [sheet]), table)


def _mend(
    path: str, so_far: bytes | None, sheet: str | None, prefer: tuple[str, ...], edits: dict[tuple[str, str], Any]
) -> tuple[bytes, list[str]]:
    if so_far is None:
        return mended_copy(path, sheet, edits, prefer=prefer)
    with TemporaryDirectory() as scratch:
        (draft := Path(scratch, os.path.basename(path))).write_bytes(so_far)
        return mended_copy(draft, sheet, edits, prefer=prefer)


def _write(folder: Path, name: str, data: bytes, taken: Collection[str]) -> Path:
    """Writes a file under its name or, if something else has that, under the first free one like it."""
    names = (name if not n else f"{Path(name).stem}-mended{f'-{n}' * (n > 1)}{Path(name).suffix}" for n in count())
    paths = (folder / one for one in names if one.casefold() not in taken)
    path = next(one for one in paths if not one.exists() or (one.is_file() and one.read_bytes() == data))
    if not path.exists():
        with writing(path) as draft:
            draft.write_bytes(data)
    return path
