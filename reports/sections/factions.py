"""The words, tables and charts for `factions`: which faction is strongest, apart from its seat?"""

from collections.abc import Iterator
from dataclasses import replace

from steelyard.analysis.fairness import UNFAIR, verdict_of
from steelyard.analysis.results.result import Result
from steelyard.reports import factions, shares, verdicts
from steelyard.reports.charts import draw
from steelyard.reports.rows import Namer, Table, rate, rate_cells, rate_over_interval, rows_of, who
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import command
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import figure
from steelyard.reports.text.words import interval
from steelyard.simulator.game import Json

PLACE = 5
_MOST_IN_GRID, _MOST_PRINTED = 10, 30
_METHOD = "Each faction played from every place at the table, so no faction owes its rate to where it sat."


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


def tables(result: Result, most: int | None = _MOST_PRINTED, who: Namer = who) -> Iterator[Table]:
    yield factions.table(rows_of(result, "factions"))
    pairs = [
        {"faction": row["faction"], "against": row["against"], "won by either": row["games"]} | rate_cells(row)
        for row in _matchups(result)
    ]
    cut = f" (the {most} clearest of {len(pairs):,})" if most and len(pairs) > most else ""
    yield f"Match-ups: a faction's part of the wins that go to either{cut}", pairs[:most]
    yield shares.table(_seats(result), title="Each seat's share, with the factions' effect taken out", who=who)


def _named(result: Result, table: str) -> list[Json]:
    """A table's rows, with the factions' labels in place of their names."""
    label, keys = Labels(result.metadata).name, ("name", "faction", "against")
    return [row | {key: label(row[key]) for key in keys if key in row} for row in rows_of(result, table)]


def chart(result: Result) -> draw.Figure:
    return factions.chart(_named(result, "factions"))


def _tell_pairs(pairs: list[Json]) -> Iterator[str]:
    if pairs and (row := max(pairs, key=lambda row: row["low"]))["low"] > 0.5:
        yield (
            f"The clearest uneven match-up: when {row['faction']} meets {row['against']} and one of them wins, "
            f"it is {row['faction']} {figure(row, 'rate')} of the time."
        )
    elif pairs:
        is_even = all(row["high"] <= 0.55 for row in pairs)
        yield "Every match-up is close to even." if is_even else "These games cannot tell whether a match-up is uneven."


def sections(result: Result) -> Iterator[Section]:
    metadata, rows, pairs = result.metadata, _named(result, "factions"), _named(result, "matchups")
    labels, again, seats = Labels(metadata), command("factions", metadata), _seats(result)
    text = [*factions.tell_each(rows), *_tell_pairs(pairs)]
    how = "A dot is a faction's win rate, and its line is the likely range. Fair is inside the green band."
    title, mark = factions.title(rows), verdicts.MARK_OF[verdict_of(rows)]
    if mark != LOOK and any(row["low"] > 0.55 for row in pairs):
        title, mark = f"{title}{', but' if mark == FINE else '. Even so,'} a match-up is uneven", LOOK
    section = Section.of(result, title, text, (chart(result), how), tables(result, None, labels.who), again, mark=mark)
    section.question, section.method = "Are the factions equally strong?", [_METHOD]
    section.method += [f"{verdicts.title(seats, labels)}. {verdicts.tell(seats, labels)}"] * (len(seats) > 1)
    names, by_names = [row["name"] for row in rows], {(row["faction"], row["against"]): row for row in pairs}
    if pairs and len(names) <= _MOST_IN_GRID:
        cells = [[by_names.get((name, other)) for other in names] for name in names]
        values = [[2 * row["rate"] - 1 if row else 0 for row in line] for line in cells]
        texts = [[rate_over_interval(row, "rate") if row else "" for row in line] for line in cells]
        how = "Match-ups: how often the faction on the left wins against the one below, over the likely range."
        section.charts = [*section.charts, (draw.grid(values, texts, names, names, ("Faction", "Against")), how)]
        section.charts_shown = 2
    if verdict_of(rows) == UNFAIR:
        section.next_command = command("tune", replace(metadata, given={}), "--aim", "factions")
    yield (
        section.unsettled(result.games, max(2 * result.games, len(rows) * verdicts.needed(rows) // len(metadata.sides)))
        if mark == OPEN
        else section
    )
