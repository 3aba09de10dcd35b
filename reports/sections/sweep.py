"""The words, tables and chart for `sweep`: how does the balance move with the rules and the players?"""

from collections.abc import Iterator

from steelyard.analysis.fairness import FAIR, miss
from steelyard.analysis.results.result import Result
from steelyard.reports import shares
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, grouped, rate_cells, rows_of, who
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command, varying
from steelyard.reports.text.words import listed
from steelyard.simulator.game import Json

_MOST_CELLS = 100


def sentence(result: Result) -> str:
    counts = result.tables["cells"]["verdict"].value_counts()
    told = (f"{count:,} {'is' if count == 1 else 'are'} {verdict}" for verdict, count in counts.items())
    most = max(map(shares.drawn, rows_of(result, "cells")))
    draws = f" Verdicts leave out the draws, which come to {shares.part_drawn(most)} of the games at most." * (most > 0)
    ties = shares.tell_ties(max(rows_of(result, "seats"), key=shares.tied), "up to ")
    return f"Of {counts.sum():,} configurations, {listed(told)}.{draws}{ties}"


def tables(result: Result) -> Iterator[Table]:
    seats, varied = rows_of(result, "seats"), result.varied
    rates = [{name: row[name] for name in varied} | {"who": who(row, seats)} | rate_cells(row) for row in seats]
    yield "Win rates", rates
    has_draws = any(map(shares.drawn, rows_of(result, "cells")))
    cells = [
        {name: row[name] for name in (*varied, "games", "verdict")}
        | ({"drawn": shares.part_drawn(shares.drawn(row))} if has_draws else {})
        | {"mean length": round(row["mean_length"], 1)}
        for row in rows_of(result, "cells")
    ]
    yield "Verdicts", cells


def share_rows(result: Result) -> list[Json]:
    return [row | {"low": row["share_low"], "high": row["share_high"]} for row in rows_of(result, "seats")]


def chart(result: Result) -> draw.Figure:
    *outer, inner = result.varied
    cells = grouped([row | {"cell": str([row[name] for name in result.varied])} for row in share_rows(result)], "cell")
    nearest = set(sorted(cells, key=lambda cell: miss(cells[cell]))[:_MOST_CELLS])
    shown = [row for cell, rows in cells.items() if cell in nearest for row in rows]
    given = [
        shares.dot(row, f"{inner} {row[inner]}", who(row, shown), ", ".join(f"{name} {row[name]}" for name in outer))
        for row in shown
    ]
    left_out = f" (the {_MOST_CELLS} of {len(cells):,} configurations that are nearest to fair)"
    return draw.dots(given, shares.AXIS + left_out * (len(cells) > _MOST_CELLS))


def again(result: Result) -> str:
    cells = rows_of(result, "cells")
    vary = varying({name: [row[name] for row in cells] for name in result.varied})
    return command("sweep", result.metadata, *vary, without=result.varied)


def sections(result: Result) -> Iterator[Section]:
    cells = rows_of(result, "cells")
    fair = sum(row["verdict"] == FAIR for row in cells)
    title = f"{fair:,} of {len(cells):,} configurations {'is' if fair == 1 else 'are'} shown to be fair"
    _, verdicts = tables(result)
    # The chart is of shares, which leave out draws, so the table is too.
    shown = [shares.table(share_rows(result), *result.varied), verdicts]
    yield Section.of(result, title, [sentence(result)], (chart(result), shares.HOW_TO_READ), shown, again(result))
