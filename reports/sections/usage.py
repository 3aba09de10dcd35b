"""The words, tables and chart for `usage`: how often does each rule, and each reading of the rules, come into play?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import rate_cells, rate_dot, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import call
from steelyard.reports.text.prose import figure
from steelyard.reports.text.words import lower_first, some
from steelyard.simulator.game import Json

PLACE = 80
_RARE, _ENOUGH = 0.01, 5000
"""The part of the games below which an event is rare, and the games that usually show whether it is."""


def chart(result: Result) -> draw.Figure | None:
    given = [rate_dot(row, row["rule"], "Games with the event") for row in rows_of(result, "rules") if row["rate"]]
    given += [rate_dot(row, row["reading"], "Games changed by a reading") for row in rows_of(result, "readings")]
    return draw.dots(given, draw.OF_GAMES) if given else None


def _named(rows: list[Json]) -> str:
    return some([f"“{lower_first(row['rule'])}”" for row in rows], 4)


def _finding(rules: list[Json]) -> tuple[str, str, list[str]]:
    rare = [row for row in rules if row["high"] < _RARE]
    seldom, never = [row for row in rare if row["rate"]], [row for row in rare if not row["rate"]]
    text = [f"In under 1% of games: {_named(seldom)}."] * bool(seldom)
    text += [f"Never seen: {_named(never)}."] * bool(never)
    if rare:
        return (
            f"{len(rare)} of the {len(rules)} counted events {'is' if len(rare) == 1 else 'are'} rare or never seen",
            LOOK,
            text,
        )
    rarest = min(rules, key=lambda row: row["low"])
    if rarest["low"] < _RARE:
        return "These games cannot tell whether every counted event comes up", OPEN, []
    which = "The rarest, " if len(rules) > 1 else "The only one, "
    return (
        "Every counted event comes up",
        FINE,
        [f"{which}{_named([rarest])}, is in {figure(rarest, 'rate')} of games."],
    )


def sections(result: Result) -> Iterator[Section]:
    rules, readings = rows_of(result, "rules"), rows_of(result, "readings")
    if not (rules or readings):
        return
    in_use = [row for row in rules if row["rate"] or row["counter"] not in result.figures.get("switched_off", ())]
    title, mark, text = _finding(in_use) if in_use else ("How often another reading changes a game", "", [])
    applied = [{"event": row["rule"], "times a game": round(row["mean"], 2)} | rate_cells(row) for row in rules]
    changed = [{"reading": row["reading"]} | rate_cells(row) for row in readings]
    tables = [("Events", applied), ("Games that go otherwise on the same deal", changed)]
    how = "How often each event happens at least once in a game."
    how += " For a reading of the rules, how often any move differs." * bool(readings)
    section = Section.of(result, title, text, (chart(result), how), tables, call("usage", result.metadata), mark=mark)
    section.question, games = "Does every rule come into play?", result.metadata.given["games"]
    yield section.unsettled(games, max(_ENOUGH, 4 * games)) if mark == OPEN else section
