"""Rows of a result, as cells of a table and as dots of a chart."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from steelyard.analysis.results.result import Result, records
from steelyard.analysis.stats.intervals import Estimate, stand_out
from steelyard.reports.charts.draw import Dot
from steelyard.reports.text.prose import whole
from steelyard.reports.text.words import interval, percent, points, points_interval, seat_name
from steelyard.simulator.game import Json

Table = tuple[str, list[Json]]
"""A table to show: a title, and rows of text. One without rows is not shown."""
Namer = Callable[[Json, Sequence[Json]], str]
"""What names a row's seat: `who` for a terminal, and `Labels.who` for a page."""


def rows_of(result: Result, name: str) -> list[Json]:
    return records(result.tables[name]) if name in result.tables else []


def cells_of(sweep: Result) -> list[list[Json]]:
    """For each cell of a sweep, its rows of seats, with what was varied under `varied`.

    An option may be named like a column, such as `target`, and then the column does not hold its value.
    """
    seats = rows_of(sweep, "seats")
    starts = [n for n, row in enumerate(seats) if row["seat"] == 0]
    spans = zip(sweep.figures["cells"], pairwise([*starts, len(seats)]), strict=True)
    return [[row | {"varied": cell["changes"]} for row in seats[start:stop]] for cell, (start, stop) in spans]


def share_cells(sweep: Result) -> list[list[Json]]:
    """The same, with the intervals of the seats' shares in place of those of their win rates."""
    return [[row | {"low": row["share_low"], "high": row["share_high"]} for row in rows] for rows in cells_of(sweep)]


def share_rows(sweep: Result) -> list[Json]:
    return [row for rows in share_cells(sweep) for row in rows]


def grouped(rows: Sequence[Json], key: str) -> dict[object, list[Json]]:
    groups: dict[object, list[Json]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def who(row: Json, rows: Sequence[Json]) -> str:
    """The name of a row's seat: its side, with its number too if `rows` have several seats on that side."""
    on_its_side = {other["seat"] for other in rows if other["side"] == row["side"]}
    return seat_name(row["seat"], row["side"], len(on_its_side) > 1)


def rate(row: Json, name: str = "rate") -> str:
    return percent(row[name], row["low"], row["high"])


def hedged(row: Json, name: str = "rate") -> str:
    """A row's rate as a percentage, followed by its interval if that is over ten points wide."""
    return rate(row, name) + (f" ({interval(row['low'], row['high'])})" if row["high"] - row["low"] > 0.1 else "")


def band_of(row: Json) -> tuple[float, float] | None:
    """The ends of a row's fair band, or None if it has no target."""
    return None if row["fair_low"] is None else (row["fair_low"], min(1, row["fair_high"]))


def band(row: Json) -> str:
    return f"{ends[0]:.1%} to {ends[1]:.1%}" if (ends := band_of(row)) else ""


def clear(rows: Sequence[Json], name: str = "change", prefix: str = "", zero: float = 0) -> list[Json]:
    """The rows whose effect (column `name`) differs significantly from `zero`, corrected for multiple tests."""
    effects = [Estimate(*(row[key] - zero for key in (name, f"{prefix}low", f"{prefix}high"))) for row in rows]
    # Without draws, what one of two seats gains the other loses.
    totals = (sum(row.get(arm, 0) for row in rows) for arm in ("before", "after"))
    mirrored = len(rows) == 2 and all(abs(total - 1) < 1e-9 for total in totals)
    return [row for row, is_sure in zip(rows, stand_out(effects, mirrored), strict=True) if is_sure]


def change(row: Json, name: str = "change") -> str:
    return points(row[name], row["low"], row["high"])


def rate_cells(row: Json, name: str = "rate") -> Json:
    return {name: rate(row, name), "95% interval": interval(row["low"], row["high"])}


def change_cells(row: Json, name: str = "change") -> Json:
    return {name: change(row, name), "95% interval": points_interval(row["low"], row["high"])}


def is_rough(row: Json) -> bool:
    """Whether a rate is known too roughly for a grid to show it."""
    return bool(row["high"] - row["low"] > 0.25)


def rate_over_interval(row: Json, name: str) -> str:
    """A rate with its interval on a second line, as the text of a cell in a chart's grid."""
    value = "?" if row[name] is None or is_rough(row) else f"{row[name]:.0%}"
    return f"{value}\n{100 * row['low']:.0f}–{100 * row['high']:.0f}"


def rate_dot(row: Json, label: str, panel: str = "", mark: float | None = None) -> Dot:
    return Dot(label, row["rate"], row["low"], row["high"], whole(row["rate"]), "", panel, mark=mark)


def change_dot(row: Json, label: str, panel: str = "") -> Dot:
    return Dot(label, row["change"], row["low"], row["high"], points(row["change"], 0, 1), "", panel)
