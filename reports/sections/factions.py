"""The words, tables and charts for `factions`: which faction is strongest, apart from its seat?"""

from collections.abc import Iterator

from steelyard.analysis.fairness import verdict_of
from steelyard.analysis.results.result import Result
from steelyard.reports import factions, shares
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, rate, rate_cells, rate_over_interval, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.words import interval
from steelyard.simulator.game import Json

PLACE = 5
_MOST_IN_GRID, _MOST_PRINTED = 10, 30


def _seats(result: Result) -> list[Json]:
    return [row | {"share": row["rate"]} for row in rows_of(result, "seats")]


def _matchups(result: Result) -> list[Json]:
    """Each pair once, the one that does better first, and the most surely lopsided pairs first."""
    rows = rows_of(result, "matchups")
    pairs = {frozenset((row["faction"], row["against"])): row for row in sorted(rows, key=lambda row: row["rate"])}
    return sorted(pairs.values(), key=lambda row: -row["low"])


def _tell_matchups(result: Result) -> list[str]:
    if not (rows := _matchups(result)):
        return []
    if (row := rows[0])["low"] <= 0.5:
        return ["No match-up is shown to be uneven."]
    figures = f"{rate(row)} of the wins that go to either ({interval(row['low'], row['high'])})"
    return [f"The clearest uneven match-up: {row['faction']} takes {figures} against {row['against']}."]


def _text(result: Result) -> list[str]:
    seats = _seats(result)
    told = [factions.tell(rows_of(result, "factions")), *_tell_matchups(result)]
    if len(seats) > 1:
        told.append(
            f"The seats, apart from their factions, are {verdict_of(seats)}. {shares.tell(seats, result.metadata)}"
        )
    return told


def sentence(result: Result) -> str:
    return " ".join([f"{factions.title(rows_of(result, 'factions'))}.", *_text(result)])


def tables(result: Result, most: int | None = _MOST_PRINTED) -> Iterator[Table]:
    yield factions.table(rows_of(result, "factions"))
    pairs = [
        {"faction": row["faction"], "against": row["against"], "won by either": row["games"]} | rate_cells(row)
        for row in _matchups(result)
    ]
    cut = f" (the {most} clearest of {len(pairs):,})" if most and len(pairs) > most else ""
    yield f"Match-ups: a faction's part of the wins that go to either{cut}", pairs[:most]
    yield shares.table(_seats(result), title="Each seat's share, with the factions' effect taken out")


def chart(result: Result) -> draw.Figure:
    return factions.chart(rows_of(result, "factions"))


def sections(result: Result) -> Iterator[Section]:
    rows, again = rows_of(result, "factions"), command("factions", result.metadata)
    how = "A dot is a faction's win rate, over all seats alike. Fair is inside the shaded band."
    section = Section.of(result, factions.title(rows), _text(result), (chart(result), how), tables(result, None), again)
    names, pairs = [row["name"] for row in rows], {(r["faction"], r["against"]): r for r in rows_of(result, "matchups")}
    if pairs and len(names) <= _MOST_IN_GRID:
        cells = [[pairs.get((name, other)) for other in names] for name in names]
        values = [[2 * row["rate"] - 1 if row else 0 for row in line] for line in cells]
        texts = [[rate_over_interval(row, "rate") if row else "" for row in line] for line in cells]
        how = "Each cell is the row's part of the wins that went to either, over its interval. Blue is above 50%."
        section.charts = [*section.charts, (draw.grid(values, texts, names, names, ("Faction", "Against")), how)]
    yield section
