"""The sections of a balance report: its first screen, what the verdict rests on, and then its other parts."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from steelyard.analysis.fairness import SEATS_ALONE
from steelyard.analysis.questions.ranges import READINGS, SKILL
from steelyard.analysis.results.result import Result
from steelyard.reports import repairs, shares
from steelyard.reports.balance import breakdowns, first_screen, what_if
from steelyard.reports.balance.findings import Findings
from steelyard.reports.cases import holds
from steelyard.reports.charts import draw
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.sections import ranges, teller_of, tune
from steelyard.reports.text.words import lower_first, upper_first
from steelyard.reports.verdicts import obstacle
from steelyard.simulator.errors import counted
from steelyard.strategies.family import LADDER

_ORDER = (
    *("players", "difficulty", "setting", "tune", "compare", "factions", "factions_fix", "cards", "cards_fix"),
    *("skill", "assumptions", "levels", "people"),
)
"""What to change comes first, and then what the verdict rests on. Other sections follow, by their modules' `PLACE`."""
_ALWAYS_DRAWN = "players", "difficulty", "setting", "factions", "cards", "games"
"""The sections whose charts stay in sight even if all is fine."""


def chart(report: Result) -> draw.Figure:
    found = Findings(report)
    return shares.by_seat(found.every_headline, found.labels)


def sections(report: Result) -> Iterator[Section]:
    found = Findings(report)
    placed = [part for alike in found.parts.values() for part in alike if hasattr(teller_of(part), "PLACE")]
    placed.sort(key=lambda part: teller_of(part).PLACE)
    told = [section for part in placed for section in _sections_of(part, found)]
    grounds = [*breakdowns.sections(found), *(_ground(found, source) for source in (SKILL, READINGS))]
    body = sorted(filter(None, [*grounds, *told]), key=_place)
    why = obstacle(found.headlines[found.players])
    for one in body:
        one.notes = [note for note in one.notes if note != SEATS_ALONE or not found.part("factions")]
        if one.mark == FINE and not one.name.startswith(_ALWAYS_DRAWN):
            one.charts_shown = 0
        if one.mark == OPEN and why and one.name not in ("games", "usage"):  # Those do not rest on wins.
            one.settle, one.next_command = why, ""
    yield first_screen.section(found, {one.name: one for one in body})
    yield what_if.section(found)
    yield from body


def _place(section: Section) -> int:
    name = "setting" if section.name.startswith("setting_") else section.name
    return _ORDER.index(name) if name in _ORDER else len(_ORDER)


def _sections_of(part: Result, found: Findings) -> Iterator[Section]:
    """A part's sections, as they stand in a report."""
    if part is found.tune:
        yield tune.in_report(found)
        return
    for section in teller_of(part).sections(part):
        if section.mark and section.name != "people" and len(found.ranges) > 1:
            section.question += f" ({counted(len(part.metadata.sides), 'player')})"
        if part.kind == "compare":
            yield _second_test(section, part, found)
        elif part.kind == "tournament" and set(part.strategies["name"]) <= {*LADDER, *(f"mcts_{r}" for r in LADDER)}:
            yield replace(section, title="the levels of skill against each other", mark="", is_aside=True)
        elif part.kind == "tune":
            caution = [found.one_at_a_time] * bool(found.one_at_a_time and repairs.helps(part))
            yield replace(section, name=f"{part.aim}_fix", text=[*section.text[:2], *caution, *section.text[2:]])
        elif part.kind in ("cards", "factions") and found.repair(part.kind):
            yield replace(section, next_command="")
        elif section.name != "verdict":
            yield section


def _second_test(section: Section, part: Result, found: Findings) -> Section:
    """The section of a `compare`. Unless its change is advised, it is an aside, and its heading claims nothing."""
    change = found.labels.changes(part.changes)
    if not (found.advice and found.advice.is_tested_by(part)):
        return replace(section, title=f"a test in which {change}", mark="", is_aside=True)
    where = f"with {len(part.metadata.sides)} players, " * (len(found.ranges) > 1)
    title = section.title.replace(f"If {change}, that", upper_first(f"{where}that change"))
    return replace(section, title=title, mark="", question="What else does that change do?")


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
    return replace(section, tables=[table], data={"": pd.DataFrame(rows)}, command=found.command, notes=notes)
