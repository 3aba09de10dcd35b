"""The words, table and chart for `restrictions`: does a mechanism matter?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, change, change_cells, change_dot, clear, rate, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.words import team_names

PLACE = 70


def chart(result: Result) -> draw.Figure:
    rows, names = rows_of(result, "restrictions"), team_names(result.metadata.teams)
    given = [change_dot(row, names[row["seat"]], f"Without {row['mechanism']}") for row in rows]
    return draw.dots(given, draw.CHANGE, scale="points")


def sentence(result: Result) -> str:
    if not (costs := [row for row in clear(rows_of(result, "restrictions")) if row["change"] < 0]):
        return "No mechanism is shown to be needed."
    row = min(costs, key=lambda row: row["high"])
    return f"Doing without {row['mechanism']} costs up to {change(row).lstrip('-')} points of win rate."


def tables(result: Result) -> Iterator[Table]:
    names = team_names(result.metadata.teams)
    rows = [
        {"without": row["mechanism"], "who": names[row["seat"]], "games": row["games"]}
        | {"usual": rate(row, "with"), "restricted": rate(row, "without"), **change_cells(row)}
        for row in rows_of(result, "restrictions")
    ]
    yield "Win rates", rows


def sections(result: Result) -> Iterator[Section]:
    text = ["One casual player does without a mechanism, while the others play as usual."]
    drawn = chart(result), "The further left of zero, the more that mechanism matters."
    again = command("restrictions", result.metadata)
    yield Section.of(result, sentence(result)[:-1], text, drawn, tables(result), again)
