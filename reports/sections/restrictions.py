"""Does a mechanism matter?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import kinds as charts
from steelyard.reports.rows import change, change_cells, change_dot, clear, rate, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import call
from steelyard.reports.text.words import seat_names

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def chart(result: Result) -> "Figure":
    rows, names = rows_of(result, "restrictions"), seat_names(result.metadata["sides"])
    given = [change_dot(row, names[row["seat"]], f"Without {row['mechanism']}") for row in rows]
    return charts.dots(given, charts.CHANGE, scale="points")


def sections(result: Result) -> Iterator[Section]:
    rows, names = rows_of(result, "restrictions"), seat_names(result.metadata["sides"])
    title = "No mechanism is shown to be needed"
    if costs := [row for row in clear(rows) if row["change"] < 0]:
        row = min(costs, key=lambda row: row["high"])
        title = f"Doing without {row['mechanism']} costs up to {change(row).lstrip('-')} points of win rate"
    table = [
        {"without": row["mechanism"], "who": names[row["seat"]], "games": row["games"]}
        | {"usual": rate(row, "with"), "restricted": rate(row, "without")}
        | change_cells(row)
        for row in rows
    ]
    text = ["One casual player does without a mechanism, while the others play as usual."]
    how = "The further left of zero, the more that mechanism matters."
    again = call("restrictions", result.metadata)
    yield Section.of(result, title, text, (chart(result), how), [("Win rates", table)], again)
