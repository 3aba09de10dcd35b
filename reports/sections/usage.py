"""The words, tables and chart for `usage`: how often does each rule, and each reading of the rules, come into play?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import hedged, rate_cells, rate_dot, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import call

PLACE = 80


def chart(result: Result) -> draw.Figure | None:
    given = [rate_dot(row, row["rule"], "Rules") for row in rows_of(result, "rules") if row["rate"]]
    given += [rate_dot(row, row["reading"], "Games changed by another reading") for row in rows_of(result, "readings")]
    return draw.dots(given, draw.OF_GAMES) if given else None


def sections(result: Result) -> Iterator[Section]:
    rules, readings = rows_of(result, "rules"), rows_of(result, "readings")
    if used := [row for row in rules if row["rate"]]:
        rarest = min(used, key=lambda row: row["rate"])
        title = f"{rarest['rule']} in {hedged(rarest)} of games"
        text = "Of the rules that were counted and came up at all, that is the rarest."
    elif readings:
        title = "How often another reading changes a game"
        text = "The chart gives the share of games that each reading changes."
    else:
        return
    applied = [{"rule": row["rule"], "times a game": round(row["mean"], 2)} | rate_cells(row) for row in rules]
    changed = [{"reading": row["reading"]} | rate_cells(row) for row in readings]
    tables = [("Rules", applied), ("Games that go otherwise on the same deal", changed)]
    how = "For a rule, how often it applies. For another reading, how often any move or the result differs."
    yield Section.of(result, title, [text], (chart(result), how), tables, call("usage", result.metadata))
