"""The words, tables and chart for `sweep`: how does the balance move with the rules and the players?"""

from collections import Counter
from collections.abc import Iterator

from steelyard.analysis.fairness import FAIR, miss
from steelyard.analysis.results.result import Result
from steelyard.reports import difficulty, shares
from steelyard.reports.charts import draw
from steelyard.reports.rows import (
    Namer,
    Table,
    cells_of,
    hedged,
    rate_cells,
    rows_of,
    share_cells,
    share_rows,
    who,
)
from steelyard.reports.section import Section
from steelyard.reports.text.commands import sweep_again
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import listed, upper_first
from steelyard.simulator.errors import counted

_MOST_CELLS = 100


def _lacks_target(result: Result) -> bool:
    return all(row["target"] is None for row in rows_of(result, "seats"))


def _verdicts(result: Result) -> list[str]:
    """Each cell's verdict. If it is only on a co-operative or solo game's win rate, it says too easy or too hard."""
    return [
        difficulty.verdict(rows[0] | {"verdict": cell["verdict"]})
        if len(rows) == 1 and "factions" not in result.tables
        else cell["verdict"]
        for cell, rows in zip(result.figures["cells"], share_cells(result), strict=True)
    ]


def sentence(result: Result) -> str:
    if _lacks_target(result):
        rows = sorted(share_rows(result), key=lambda row: row["share"])
        span = f"The win rate runs from {hedged(rows[0], 'share')} to {hedged(rows[-1], 'share')}."
        return f"{span} No rate is fair in itself, so there are no verdicts without --target."
    counts = Counter(_verdicts(result))
    told = (f"{count:,} {'is' if count == 1 else 'are'} {verdict}" for verdict, count in counts.most_common())
    both = " A verdict is on the seats and the factions alike." * ("factions" in result.tables)
    most = max(map(shares.drawn, rows_of(result, "cells")))
    draws = f" Verdicts leave out the draws, which come to {shares.part_drawn(most)} of the games at most." * (most > 0)
    ties = shares.tell_ties(max(rows_of(result, "seats"), key=shares.tied), "up to ")
    return f"Of {counts.total():,} configurations, {listed(told)}.{both}{draws}{ties}"


def tables(result: Result, who: Namer = who) -> Iterator[Table]:
    seats, varied = [row for rows in cells_of(result) for row in rows], result.varied
    rates = [row["varied"] | {"who": who(row, seats)} | rate_cells(row) for row in seats]
    yield "Win rates", rates
    factions = rows_of(result, "factions")
    yield "Factions' shares", [{name: row[name] for name in (*varied, "faction")} | rate_cells(row) for row in factions]
    has_draws, lacks_target = any(map(shares.drawn, rows_of(result, "cells"))), _lacks_target(result)
    cells = [
        {name: row[name] for name in (*varied, "games")}
        | ({} if lacks_target else {"verdict": verdict})
        | ({"drawn": shares.part_drawn(shares.drawn(row))} if has_draws else {})
        | {"mean length": round(row["mean_length"], 1)}
        for row, verdict in zip(rows_of(result, "cells"), _verdicts(result), strict=True)
    ]
    yield "Lengths" if lacks_target else "Verdicts", cells


def _in_words(name: str, value: object, labels: Labels) -> str:
    return counted(int(str(value)), "player") if name == "players" else upper_first(labels.setting(name, value))


def chart(result: Result) -> draw.Figure:
    (*outer, inner), labels = result.varied, Labels(result.metadata)
    cells = dict(enumerate(share_cells(result)))
    nearest = set(sorted(cells, key=lambda cell: miss(cells[cell]))[:_MOST_CELLS])
    shown = [row for cell, rows in cells.items() if cell in nearest for row in rows]
    given = [
        shares.dot(row, _in_words(inner, row["varied"][inner], labels), labels.who(row, shown), panel)
        for row in shown
        for panel in ["; ".join(_in_words(name, row["varied"][name], labels) for name in outer)]
    ]
    left_out = f" (the {_MOST_CELLS} of {len(cells):,} configurations that are nearest to fair)"
    return shares.plot(given, shown, left_out * (len(cells) > _MOST_CELLS))


def sections(result: Result) -> Iterator[Section]:
    cells = rows_of(result, "cells")
    fair = sum(row["verdict"] == FAIR for row in cells)
    title = f"{fair:,} of {len(cells):,} configurations {'is' if fair == 1 else 'are'} shown to be fair"
    if shares.is_difficulty(rows := share_rows(result)):
        title = (
            f"The win rate in {len(cells):,} configurations"
            if _lacks_target(result)
            else title.replace("fair", "on target")
        )
    _, *others = tables(result)
    # The chart is of shares, which leave out draws, so the table is too.
    shown = [shares.table(rows, *result.varied, who=Labels(result.metadata).who), *others]
    text = [sentence(result).replace("without --target", "without a target")]
    yield Section.of(
        result, title, text, (chart(result), shares.how_to_read(result.metadata)), shown, sweep_again(result)
    )
