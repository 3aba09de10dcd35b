"""The words, tables and chart for `compare`: what does a change do?"""

from collections.abc import Iterator, Sequence

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Namer, Table, change, change_cells, change_dot, clear, rate, rows_of, who
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import command, flags
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import enough, gained, in_100
from steelyard.reports.text.words import listed, lower_first, points_interval, seat_name, upper_first
from steelyard.simulator.game import Json
from steelyard.simulator.options import setting

PLACE = 20
_LITTLE = 0.03
"""A change in a win rate that a table of players would not notice."""


def _largest(rows: Sequence[Json]) -> tuple[Json, bool]:
    """The row with the largest change that is surely not zero, or else with the largest; and whether it is sure."""
    sure = clear(rows)
    return max(sure or rows, key=lambda row: (round(abs(row["change"]), 9), row["change"])), bool(sure)


def _picked(row: Json) -> str:
    return ": the largest of several changes often excludes zero by luck" * bool(row["low"] > 0 or row["high"] < 0)


def sentence(result: Result) -> str:
    changes = listed(setting(name, value) for name, value in result.changes.items())
    row, is_clear = _largest(rows_of(result, "sides"))
    doubt = "" if is_clear else f" No side clearly gains or loses{_picked(row)}."
    saving = f" Pairing the deals saved {max(0, 1 - 1 / row['saving']):.0%} of the games." if row["saving"] else ""
    told = [*_tell_factions(result), f"The win rate of {seat_name(0, row['side'], False)} {_changes_by(row)}."]
    return f"With {changes}, {lower_first(' '.join(told))}{doubt}{saving}"


def _changes_by(row: Json) -> str:
    return f"changes by {change(row)} points ({points_interval(row['low'], row['high'])})"


def _tell_factions(result: Result) -> list[str]:
    if not (rows := rows_of(result, "factions")):
        return []
    row, is_clear = _largest(rows)
    if not is_clear:
        return ["No faction clearly gains or loses."]
    return [f"The share of the faction {row['name']} {_changes_by(row)}."]


def tables(result: Result, who: Namer = who) -> Iterator[Table]:
    def cells(row: Json) -> Json:
        return {arm: rate(row, arm) for arm in ("before", "after")} | change_cells(row)

    seats, [length] = rows_of(result, "seats"), rows_of(result, "length")
    together = [row for row in rows_of(result, "sides") if sum(seat["side"] == row["side"] for seat in seats) > 1]
    rows = [{"who": who(row, seats)} | cells(row) for row in seats]
    rows += [{"who": f"{row['side']}, together"} | cells(row) for row in together]
    yield "Win rates, and their change in points", rows
    yield "Factions' shares", [{"faction": row["name"]} | cells(row) for row in rows_of(result, "factions")]
    yield "Endings", [{"ending": row["end"]} | cells(row) for row in rows_of(result, "ends")]
    span = "" if length["low"] is None else f"{length['low']:+.2f} to {length['high']:+.2f}"
    figures = {name: round(length[name], 2) for name in ("before", "after", "change")}
    yield f"Mean length in {result.metadata.unit}", [figures | {"95% interval": span}]


def chart(result: Result) -> draw.Figure:
    rows, labels = rows_of(result, "seats"), Labels(result.metadata)
    return draw.dots([change_dot(row, labels.who(row, rows)) for row in rows], draw.CHANGE, scale="points")


def sections(result: Result) -> Iterator[Section]:
    rows, [length], metadata = rows_of(result, "seats"), rows_of(result, "length"), result.metadata
    labels, (row, is_clear) = Labels(metadata), _largest(rows)
    widest = max(max(-one["low"], one["high"]) for one in rows)
    text = [f"{upper_first(labels.of(one, rows))} would win {gained(one)}." for one in clear(rows)]
    if is_clear:
        verb = "gives" if row["change"] > 0 else "costs"
        effect, mark = f"that {verb} {labels.of(row, rows)} {in_100(row['change'])} wins in 100 games", LOOK
    elif widest <= _LITTLE:
        effect, mark = "that makes little difference to who wins", FINE
        text.append(f"No win rate moves by more than {in_100(widest)} games in 100.")
    else:
        effect, mark = "these games cannot tell what that does", OPEN
    if length["low"] is not None and (length["low"] > 0 or length["high"] < 0):
        text.append(f"The average game goes from {length['before']:.1f} to {length['after']:.1f} {labels.unit}.")
    if (own := rows_of(result, "factions")) and (top := _largest(own))[1]:
        text.append(f"The faction {labels.name(top[0]['name'])} would win {gained(top[0])}.")
    again = command("compare", metadata, *flags("--change", (setting(*pair) for pair in result.changes.items())))
    how = "A dot is the change in a win rate, and its line is the likely range. A line clear of zero is a real change."
    title, drawn = f"If {labels.changes(result.changes)}, {effect}", (chart(result), how)
    section = Section.of(result, title, text, drawn, tables(result, labels.who), again, mark=mark)
    games = metadata.given["games"]
    yield section.unsettled(games, enough(games, row, _LITTLE / 2)) if mark == OPEN else section
