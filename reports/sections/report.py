"""The sections of a balance report: its first screen, what the verdict rests on, and then its other parts."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from steelyard.analysis.questions.ranges import READINGS, SKILL
from steelyard.analysis.results.result import Result
from steelyard.reports import shares
from steelyard.reports.balance import breakdowns, first_screen, what_if
from steelyard.reports.balance.findings import Findings
from steelyard.reports.cases import holds
from steelyard.reports.charts import draw
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.sections import ranges, teller_of, tune
from steelyard.reports.text.commands import call
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import lower_first, upper_first
from steelyard.reports.verdicts import obstacle
from steelyard.simulator.errors import counted
from steelyard.strategies.family import LADDER

_ALWAYS_DRAWN = "players", "difficulty", "setting", "factions", "cards", "games"
"""The sections whose charts stay in sight even if all is fine."""


def chart(report: Result) -> draw.Figure:
    return shares.by_seat(
        [row for rows in Findings(report).headlines.values() for row in rows], Labels(report.metadata)
    )


def sections(report: Result) -> Iterator[Section]:
    found = Findings(report)
    placed = [part for alike in found.parts.values() for part in alike if hasattr(teller_of(part), "PLACE")]
    placed.sort(key=lambda part: teller_of(part).PLACE + 25 * (part.figures.get("aim") == "cards"))
    told = [section for part in placed for section in _sections_of(part, found)]
    grounds = [
        breakdowns.by_count(found),
        *(_ground(found, source) for source in (SKILL, READINGS)),
        breakdowns.by_level(found),
    ]
    # What to change, and the cards, come before what the verdict rests on. How near the players are to people follows.
    first = [one for one in told if one.name in ("tune", "compare") or one.name.startswith(("factions", "cards"))]
    people = [one for one in told if one.name == "people"]
    rest = [one for one in told if one.name not in {other.name for other in (*first, *people)}]
    worded = [part for part in found.variants if isinstance(report.metadata.rules[part.varied[0]], str)]
    settings = [breakdowns.by_setting(found, part) for part in worded if report.metadata.teams.is_cooperative]
    body = [one for one in (grounds[0], *settings, *first, *grounds[1:], *people, *rest) if one]
    why = obstacle(found.headlines[found.players])
    for one in body:
        if one.mark == FINE and not one.name.startswith(_ALWAYS_DRAWN):
            one.charts_shown = 0
        if one.mark == OPEN and why and one.name not in ("games", "usage"):  # Those do not rest on wins.
            one.settle, one.next_command = why, ""
    yield first_screen.section(found, {one.name: one for one in body})
    yield what_if.section(found)
    yield from body


def _sections_of(part: Result, found: Findings) -> Iterator[Section]:
    """A part's sections, as they stand in a report."""
    if part is found.tune:
        yield tune.in_report(found)
        return
    for section in teller_of(part).sections(part):
        if section.mark and section.name != "people" and len(found.ranges) > 1:
            section.question += f" ({counted(len(part.metadata.sides), 'player')})"
        if part.kind == "compare":  # It is a second test of a change, which means little unless that is advised.
            is_advised = found.advice is not None and found.advice.is_tested_by(part)
            where = f"With {len(part.metadata.sides)} players, " * (len(found.ranges) > 1)
            title = section.title.replace(
                f"If {found.labels.changes(part.changes)}, that", upper_first(f"{where}that change")
            )
            section = replace(section, title=title if is_advised else section.title, mark="", is_aside=not is_advised)
            yield replace(section, question="What else does that change do?")
        elif part.kind == "tournament" and set(part.strategies["name"]) <= {*LADDER, *(f"mcts_{r}" for r in LADDER)}:
            yield replace(section, title="the levels of skill against each other", mark="", is_aside=True)
        elif part.kind == "tune":
            yield replace(section, name=f"{part.aim}_fix")
        elif part.kind in ("cards", "factions") and found.repair(part.kind):
            yield replace(section, next_command="")
        elif section.name != "verdict":
            yield section


def _ground(found: Findings, source: str) -> Section | None:
    """A section of the headline's `ranges`, or of another player count's if only that shows something."""
    if not (section := ranges.ground(found.ranges[players := found.players], source)):
        return None
    for count, cases in found.cases.items():
        if section.mark != LOOK and holds(cases, source)[1] == LOOK:
            section, players = ranges.ground(found.ranges[count], source) or section, count
    if len(found.ranges) > 1:
        section.title = f"With {counted(players, 'player')}, {lower_first(section.title)}"
    sources = {row["source"] for row in section.data[""].to_dict("records")}
    rows = [row for rows in found.cases.values() for row in rows if row["source"] in sources]
    table = shares.table(rows, *["players"] * (len(found.cases) > 1), "label", who=found.labels.who)
    notes = list({note: None for part in found.ranges.values() for note in part.warnings}) * (source == SKILL)
    again = "\n".join(call("ranges", part.metadata) for part in found.ranges.values())
    return replace(section, tables=[table], data={"": pd.DataFrame(rows)}, command=again, notes=notes)
