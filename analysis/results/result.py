"""`Result`, the tidy tables that answer a question, and how it is saved as JSON and CSV."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from steelyard.analysis.results.run import Run
from steelyard.analysis.results.shown import Shown
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.storage.files import write_json, writing

RESULT = "result.json"


@dataclass(repr=False)
class Result(Shown):
    """The answer to a question. Each of its tables and single figures is also an attribute, as in `result.sides`."""

    kind: str
    """The name of the question."""
    metadata: Metadata
    """The game, rules, strategies and seed, and what else was asked."""
    tables: dict[str, pd.DataFrame]
    figures: Json
    """The values that `--json` prints besides the tables. One with a table's name is printed in that table's place."""
    warnings: list[str]

    def __getattr__(self, name: str) -> Any:
        found = vars(self).get("figures", {}) | vars(self).get("tables", {})
        if name not in found:
            raise AttributeError(f"This result has no {name!r}. It has {', '.join(found)}.")
        return found[name]

    def __dir__(self) -> list[str]:
        return [*vars(self), "to_dict", *self.figures, *self.tables]

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}\n{table}" for name, table in self.tables.items())

    def to_dict(self) -> Json:
        """The result as plain data, as `--json` prints it: each table's rows, the figures and the warnings."""
        tables = {name: records(table) for name, table in self.tables.items()}
        return tables | self.figures | {"warnings": self.warnings}


@dataclass
class Answer:
    """What a question works out. `Question.answer` makes a `Result` of it, by adding what was asked."""

    tables: dict[str, pd.DataFrame]
    figures: Json
    warnings: list[str]


def answer(tables: dict[str, Any], runs: Iterable[Run], warnings: Iterable[str] = (), **figures: Any) -> Answer:
    """Makes an `Answer` of tables (or lists of rows) and figures. The runs' warnings go first, with their players."""
    alike: dict[str, list[str]] = {}
    for run in runs:
        who = " against ".join(dict.fromkeys(run.metadata.strategies))
        for warning in run.warnings:
            # Many runs may warn of the same thing with other figures, and one example is enough.
            alike.setdefault(re.sub(r"[0-9.,%]+", "", warning), []).append(f"In a run with {who} players: {warning}")
    of_runs = [first + f" Other runs like it: {len(more):,}." * bool(more) for first, *more in alike.values()]
    return Answer({name: pd.DataFrame(table) for name, table in tables.items()}, figures, [*of_runs, *warnings])


def records(table: pd.DataFrame) -> list[Json]:
    """A table as a list of rows of plain Python values, with None for what is missing."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    plain: list[Json] = json.loads(json.dumps(rows, default=lambda value: value.item()))
    return plain


def card_name(row: Json) -> str:
    """The name of the card in a row. A mere number also gets its deck's."""
    return row["id"] if isinstance(row["id"], str) else f"{row['deck']} {row['id']}"


def write_csv(path: Path, table: pd.DataFrame) -> None:
    def as_text(value: Any) -> Any:
        """Puts a quote before text that starts like a formula, which a spreadsheet would otherwise run."""
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value

    with writing(path) as draft:
        # The byte-order mark is how spreadsheets know that a file is UTF-8.
        table.map(as_text).rename(columns=as_text).to_csv(draft, index=False, encoding="utf-8-sig")


def pack(result: Result) -> Json:
    """A result as `result.json` stores it."""
    tables = {name: {"columns": list(table), "rows": records(table)} for name, table in result.tables.items()}
    rest = {"figures": result.figures, "warnings": result.warnings, "kind": result.kind}
    return {"tables": tables, **rest, "about": result.metadata.to_json()}


def unpack(stored: Json) -> Result:
    tables = {name: pd.DataFrame(table["rows"], columns=table["columns"]) for name, table in stored["tables"].items()}
    return Result(stored["kind"], Metadata.from_json(stored["about"]), tables, stored["figures"], stored["warnings"])


def save(result: Result, folder: Path) -> None:
    for name, table in result.tables.items():
        write_csv(folder / f"{name}.csv", table)
    write_json(folder / RESULT, pack(result))
