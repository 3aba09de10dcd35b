"""The words, table and chart for `restrictions`: does a mechanism matter?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, change, change_cells, change_dot, clear, grouped, rate, rows_of
from steelyard.reports.section import FINE, LOOK, MARKS, OPEN, Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.prose import enough, in_100
from steelyard.reports.text.words import listed, team_names

PLACE = 70
_LITTLE = 0.03
"""A loss in win rate that shows a mechanism to be hardly needed."""


def chart(result: Result) -> draw.Figure:
    rows, labels = rows_of(result, "restrictions"), Labels(result.metadata)
    given = [change_dot(row, heading(labels.team(row["seat"])), f"Without {row['mechanism']}") for row in rows]
    return draw.dots(given, draw.CHANGE, scale="points")


def sentence(result: Result) -> str:
    if not (costs := [row for row in clear(rows_of(result, "restrictions")) if row["change"] < 0]):
        return "No mechanism is shown to be needed."
    row = min(costs, key=lambda row: row["high"])
    return f"Doing without {row['mechanism']} costs up to {change(row).lstrip('-')} points of win rate."


def tables(result: Result, names: list[str] | None = None) -> Iterator[Table]:
    names = names or team_names(result.metadata.teams)
    rows = [
        {"without": row["mechanism"], "who": names[row["seat"]], "games": row["games"]}
        | {"usual": rate(row, "with"), "restricted": rate(row, "without"), **change_cells(row)}
        for row in rows_of(result, "restrictions")
    ]
    yield "Win rates", rows


def sections(result: Result) -> Iterator[Section]:
    rows, labels, groups = rows_of(result, "restrictions"), Labels(result.metadata), dict[str, list[str]]()
    costs, text = [row for row in clear(rows) if row["change"] < 0], []
    for name, own in grouped(rows, "mechanism").items():
        if row := min((row for row in own if row in costs), key=lambda row: row["high"], default=None):
            who = labels.team(row["seat"])
            text.append(f"Doing without {name} costs {who} {in_100(row['change'])} wins in 100 games.")
        mark = FINE if row else LOOK if all(one["low"] >= -_LITTLE for one in own) else OPEN
        groups.setdefault(mark, []).append(str(name))
    title, mark = f"Players need {listed(groups.get(FINE, ()))}", next(mark for mark in MARKS if mark in groups)
    if mark == LOOK:
        title = f"Players lose little without {listed(groups[LOOK], 'or')}"
    elif mark == OPEN:
        title = f"These games cannot tell whether players need {listed(groups[OPEN], 'or')}"
    text.append("In each test one casual player does without it, while the others play as usual.")
    drawn = chart(result), "The further left of zero, the more a player loses without it."
    names, again = (
        [heading(labels.team(seat)) for seat in range(len(result.metadata.sides))],
        command("restrictions", result.metadata),
    )
    section = Section.of(result, title, text, drawn, tables(result, names), again, mark=mark)
    section.question, games = f"Do players need {listed(grouped(rows, 'mechanism'))}?", rows[0]["games"]
    yield section.unsettled(games, max(enough(games, row, _LITTLE / 2) for row in rows)) if mark == OPEN else section
