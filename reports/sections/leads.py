"""The words, tables and chart for `leads`: does the leader run away with it, and how close are the games?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import rate, rate_cells, rate_dot, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import call
from steelyard.simulator.game import Json

PLACE = 60
_BASELINE = "if being ahead did not help"
_STAGES = {0.25: "Early", 0.5: "Mid-game", 0.75: "Late"}


def _baseline(row: Json) -> str:
    return "" if row["baseline"] is None else rate(row, "baseline")


def chart(result: Result) -> draw.Figure | None:
    given = [rate_dot(row, f"{row['at']:.0%} of the way", mark=row["baseline"]) for row in rows_of(result, "leaders")]
    return draw.dots(given, "How often the leader wins, with its 95% interval", mark=_BASELINE) if given else None


def sections(result: Result) -> Iterator[Section]:
    if not (leaders := rows_of(result, "leaders")):
        yield Section.of(result, "Leads are not measured", [], (None, ""), [], call("leads", result.metadata))
        return
    # The title and the text speak of one stage: the earliest, among those that run away if any do.
    row = min(leaders, key=lambda row: (not row["runaway"], row["at"]))
    changes, close = rows_of(result, "course")
    title = f"{_STAGES[row['at']]} leads {'tend' if row['runaway'] else 'are not shown'} to run away"
    usual = _baseline(row) and f" If being ahead made no difference to later gains, that would be {_baseline(row)}."
    text = [
        f"Whoever leads {row['at']:.0%} of the way through wins {rate(row)} of the time.{usual} "
        f"The lead is judged by {result.progress}.",
        f"The lead changes {changes['value']:.1f} times a game, and in {rate(close, 'value')} of games "
        "the runner-up ends within a tenth of the leader, or one step behind.",
    ]
    table = [
        {"at": f"{row['at']:.0%}", "games": row["games"]} | rate_cells(row) | {_BASELINE: _baseline(row)}
        for row in leaders
    ]
    course = {"lead changes a game": f"{changes['value']:.1f}", "close finishes": rate(close, "value")}
    tables = [("How often the leader wins", table), ("The course of a game", [course])]
    how = "Leaders usually win even at dice, so compare each dot with its tick. A dot well to the right is a runaway."
    yield Section.of(result, title, text, (chart(result), how), tables, call("leads", result.metadata))
