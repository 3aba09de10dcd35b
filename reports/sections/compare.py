"""The words, tables and chart for `compare`: what does a change do?"""

from collections.abc import Iterator, Sequence

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, change, change_cells, change_dot, clear, rate, rows_of, who
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command, flags
from steelyard.reports.text.words import listed, lower_first, phrase, points_interval, seat_name, team_word
from steelyard.simulator.game import Json
from steelyard.simulator.options import setting

PLACE = 20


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


def tables(result: Result) -> Iterator[Table]:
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
    rows = rows_of(result, "seats")
    return draw.dots([change_dot(row, who(row, rows)) for row in rows], draw.CHANGE, scale="points")


def sections(result: Result) -> Iterator[Section]:
    rows, [length], metadata = rows_of(result, "seats"), rows_of(result, "length"), result.metadata
    (row, is_clear), effect = _largest(rows), f"no {team_word(metadata.teams)} clearly gains"
    if metadata.teams.is_cooperative:
        effect = "the win rate does not clearly change"
    if is_clear:
        verb, name = "gives" if row["change"] > 0 else "costs", phrase(row["seat"], metadata.teams)
        effect = f"that {verb} {name} {change(row).lstrip('+-')} points of win rate"
    title = f"If {metadata.given['change_in_words']}, {effect}"
    changes = [
        f"{change(row)} ({points_interval(row['low'], row['high'])}) for {phrase(row['seat'], metadata.teams)}"
        for row in rows
    ]
    text = [
        f"In points of win rate, the change is {listed(changes)}.",
        f"The mean length goes from {length['before']:.1f} to {length['after']:.1f} {metadata.unit}.",
        *_tell_factions(result),
    ]
    again = command("compare", metadata, *flags("--change", (setting(*pair) for pair in result.changes.items())))
    how = "Both versions play the same deals. A line well clear of zero is a real change."
    yield Section.of(result, title, text, (chart(result), how), tables(result), again)
