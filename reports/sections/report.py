"""The sections of a balance report: its verdict, what that verdict rests on, and then its other parts."""

from collections.abc import Iterator, Sequence

import pandas as pd

from steelyard.analysis.fairness import excess
from steelyard.analysis.questions.ranges import READINGS, SAMPLING, SKILL
from steelyard.analysis.results.result import Result
from steelyard.analysis.study import parts_of
from steelyard.reports import factions, shares
from steelyard.reports.charts import draw
from steelyard.reports.rows import grouped, hedged, rate_over_interval, rows_of
from steelyard.reports.section import Section
from steelyard.reports.sections import sweep, teller_of, tune
from steelyard.reports.sections.ranges import cases_of, holds
from steelyard.reports.shares import share
from steelyard.reports.text.commands import call
from steelyard.reports.text.words import interval, listed, lower_first, phrase, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json


def _headlines(parts: dict[str, list[Result]]) -> list[Json]:
    """The rows of shares from a report's `ranges` results, each marked with its number of players."""
    return [row | {"players": len(part.metadata.sides)} for part in parts["ranges"] for row in rows_of(part, "shares")]


def chart(report: Result) -> draw.Figure:
    return shares.by_seat([row for row in _headlines(parts_of(report)) if row["source"] == SAMPLING])


def sections(report: Result) -> Iterator[Section]:
    verdict, *grounds = _verdict(report, parts := parts_of(report))
    placed = [part for alike in parts.values() for part in alike if hasattr(teller_of(part), "PLACE")]
    placed.sort(key=lambda part: teller_of(part).PLACE)
    rest = [section for part in placed for section in teller_of(part).sections(part) if section.name != "verdict"]
    people = [section for section in rest if section.name == "people"]  # It says how far to trust the verdict.
    verdict.text = [*verdict.text, *(f"These intervals allow for chance alone. {one.title}." for one in people)]
    yield from (verdict, *grounds, *people, *(section for section in rest if section.name != "people"))


def _is_known(row: Json) -> bool:
    """Whether anything is known of a row's share. Nothing is if every game was drawn or cut off."""
    return row["share"] is not None and row["high"] - row["low"] < 1


def _spread(cases: Sequence[Json], name: str, word: str, measure: str = "share") -> str:
    def figure(row: Json) -> str:
        known = hedged(row, "share") if _is_known(row) else "unknown"
        return f"{known} {word.format(lower_first(row['label']))}"

    return f"The {measure} of {name} is {listed(map(figure, cases))}."


def _verdict(report: Result, parts: dict[str, list[Result]]) -> Iterator[Section]:
    metadata, everything = report.metadata, _headlines(parts)
    sides, by_count = metadata.sides, grouped(everything, "players")
    rows, several = by_count[len(sides)], len(by_count) > 1
    headline, ladder, readings = grouped(rows, "source")[SAMPLING], cases_of(rows, SKILL), cases_of(rows, READINGS)
    skill, reading = holds(rows, SKILL, "skill"), holds(rows, READINGS, "how the rules are read")
    first, is_cooperative = phrase(0, metadata.teams), metadata.teams.is_cooperative
    measure = "win rate" if is_cooperative else "share"
    told_skill = _spread(ladder, first, "for {} players", measure) if ladder else "No rung but random can play it."

    text = [shares.tell(headline, metadata)]
    if "factions" in parts:
        text.append(factions.tell(rows_of(parts["factions"][0], "factions")))
    if several and is_cooperative:
        by_players = cases_of(everything, SAMPLING)
        told = [f"{share(row)} ({interval(row['low'], row['high'])}) with {row['players']}" for row in by_players]
        text.append(f"By the number of players, it is won {listed(told)}.")
    elif several:
        counts = grouped(cases_of(everything, SAMPLING), "case_verdict")
        told = [f"{name} with {listed(row['players'] for row in rows)}" for name, rows in counts.items()]
        text.append(f"By player count, {'the seating' if metadata.factions else 'it'} is {listed(told)} players.")
    text.append(f"{skill}. {told_skill}")
    if readings:
        ends = sorted(filter(_is_known, [headline[0], *readings]), key=lambda row: row["share"])
        span = f" Across the readings, that share runs from {share(ends[0])} to {share(ends[-1])}." if ends else ""
        text.append(f"{reading}.{span}")
    if "tune" in parts:
        text += tune.tell_fix(parts["tune"][0], len(sides))

    again = "\n".join(call("ranges", part.metadata) for part in parts["ranges"])

    def section(name: str, title: str, told: list[str], sources: tuple[str, ...], how: str) -> Section:
        shown = [row for row in everything if row["source"] in sources]
        table = shares.table(shown, *["players"] * several, *["label"] * (name != "verdict"))
        drawn = shares.by_seat(shown) if name == "verdict" else shares.by_case(shown)
        title = f"With {counted(len(sides), 'player')}, {lower_first(title)}" if several else title
        notes = list({note: None for part in parts["ranges"] for note in part.warnings}) * (name == "skill")
        return Section(name, title, told, [(drawn, how)], [table], {"": pd.DataFrame(shown)}, again, notes)

    cases = {"skill": ladder, "the reading": readings}
    doubts = listed(name for name, rows in cases.items() if any(row["disagrees"] for row in rows))
    title = shares.title(headline, metadata) + (f", but that depends on {doubts}" if doubts else "")
    if "factions" in parts:
        title += f". {factions.title(rows_of(parts['factions'][0], 'factions'))}"
    yield section("verdict", title, text, (SAMPLING,), shares.how_to_read(metadata))
    told = [told_skill, "The chart also shows random play, which says nothing about people."]
    how = "In each row, all seats play at that level. Slower players get fewer games, and so longer lines."
    yield section("skill", skill, told, (SKILL,), how)
    if "sweep" in parts:
        yield _levels(parts["sweep"][0], report, first)
    if readings:
        told = ["The rulebook leaves some things open, so the rules as played are an assumption."]
        told.append(_spread(readings, first, "with the reading “{}”"))
        how = "Each row reads the rules in one other way. The further its dots move, the more that assumption matters."
        yield section("assumptions", reading, told, (SAMPLING, READINGS), how)


def _levels(part: Result, report: Result, name: str) -> Section:
    labels = {spec: label for label, spec in report.levels.items()}
    seats = [row | {report.scale: labels[row["strategy"]]} for row in sweep.share_rows(part)]
    lines = list(grouped([row for row in seats if row["seat"] == 0], "strategy").values())
    drawn = draw.grid(
        [[excess(row) for row in line] for line in lines],
        [[rate_over_interval(row, "share") for row in line] for line in lines],
        list(labels.values()),
        [f"{row.get('players', '')} players, fair {row['target']:.0%}" for row in lines[0]],
        (upper_first(report.scale), ""),
    )
    weakest, strongest = (
        next((row for row in line if row.get("players") == len(report.metadata.sides)), line[0])
        for line in (lines[0], lines[-1])
    )
    title = f"{report.scale} moves {name} from {hedged(weakest, 'share')} to {hedged(strongest, 'share')} of the wins"
    title = f"With {weakest['players']} players, {title}" if len(lines[0]) > 1 else upper_first(title)
    text = [f"Every seat has the same {report.scale}. These levels are assumptions, not measurements of people."]
    how = f"Each cell is the share of {name}, over its 95% interval. Orange is below a fair share, and blue above."
    table = shares.table(seats, *part.varied[:-1], report.scale)
    return Section("levels", title, text, [(drawn, how)], [table], {"": part.seats}, sweep.again(part))
