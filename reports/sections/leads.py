"""The words, tables and chart for `leads`: does the leader run away with it, and how close are the games?"""

import math
from collections.abc import Iterator
from dataclasses import replace

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import rate, rate_cells, rate_dot, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import call
from steelyard.reports.text.prose import figure, whole
from steelyard.simulator.chunk import SAMPLE
from steelyard.simulator.game import Json

PLACE = 60
_BASELINE = "if a lead did not grow by itself"
_STAGES = {0.25: "Early", 0.5: "Mid-game", 0.75: "Late"}
_WHEN = {0.25: "a quarter of the way", 0.5: "halfway", 0.75: "three quarters of the way"}
_LITTLE = 0.1
"""How much more often than the baseline a leader may win, at most, for leads to be called no runaways."""
_FEWEST = 100
"""The games with a leader below which the baseline is too rough for that."""
_QUESTION = "Does the leader run away with it?"
_METHOD = (
    "A leader wins more than an even share in any race, even one of pure dice. To see what that head start alone is "
    "worth, we piece games together from the turns of different real games, so that a lead cannot bring further gains. "
    "Leads run away only if real leaders surely win more often than that."
)


def chart(result: Result) -> draw.Figure | None:
    rows = rows_of(result, "leaders")
    given = [
        rate_dot(row, f"Ahead {_WHEN[row['at']]}", mark=row["baseline"] if row["runaway"] else None) for row in rows
    ]
    return draw.dots(given, "How often that player wins", mark=_BASELINE) if given else None


def _is_tame(row: Json) -> bool:
    """Whether leaders surely win little more than the baseline, which is taken to be as uncertain as their rate."""
    if row["baseline"] is None or row["games"] < _FEWEST:
        return False
    return bool(row["rate"] + math.sqrt(2) * (row["high"] - row["rate"]) <= row["baseline"] + _LITTLE)


def _finding(leaders: list[Json]) -> tuple[str, str, list[str]]:
    """A heading, a mark and sentences. They speak of one stage: the earliest, among those that run away if any do."""
    row = min(leaders, key=lambda row: (not row["runaway"], row["at"]))
    told = f"The player who is ahead {_WHEN[row['at']]} through goes on to win {figure(row, 'rate')} of the time."
    if row["runaway"]:
        usual = whole(row["baseline"])
        more = f"Being ahead helps in any race, but that explains only about {usual}: leaders also gain faster."
        return f"{_STAGES[row['at']]} leads tend to run away", LOOK, [f"{told} {more}"]
    if all(map(_is_tame, leaders)):
        return (
            "Leads do not run away",
            FINE,
            [f"{told} Being ahead helps in any race, and leaders gain little or nothing beyond that."],
        )
    return "These games cannot tell whether leads run away", OPEN, [told]


def sections(result: Result) -> Iterator[Section]:
    again, games = call("leads", result.metadata), result.metadata.given["games"]
    if not (leaders := rows_of(result, "leaders")):
        section = Section.of(result, "Leads are not measured", [], (None, ""), [], again, question=_QUESTION)
        yield replace(section, mark=OPEN, settle="That takes games that are won, and scores that change during play.")
        return
    (title, mark, text), (changes, close) = _finding(leaders), rows_of(result, "course")
    text.append(f"The lead changes hands about {changes['value']:.1f} times a game.")
    table = [
        {"at": f"{row['at']:.0%}", "games": row["games"]}
        | rate_cells(row)
        | {_BASELINE: "" if row["baseline"] is None else rate(row, "baseline")}
        for row in leaders
    ]
    course = {"lead changes a game": f"{changes['value']:.1f}", "close finishes": rate(close, "value")}
    tables = [("How often the leader wins", table), ("The course of a game", [course])]
    how = "A dot is how often the player who is ahead at that stage wins, and its line is the likely range."
    section = Section.of(result, title, text, (chart(result), how), tables, again, question=_QUESTION, mark=mark)
    section.method = [
        f"The lead is judged by {result.progress.replace('a seat', 'a player')}. {_METHOD}",
        "A finish is close if the runner-up ends within a tenth of the leader, or one step behind.",
    ]
    if mark == OPEN and (games >= SAMPLE or any(row["baseline"] is None for row in leaders)):
        section.settle = "More games would not settle it. Watch whether leaders pull away in your playtests."
    yield section.unsettled(games, SAMPLE) if mark == OPEN and not section.settle else section
