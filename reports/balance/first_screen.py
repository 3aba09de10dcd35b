"""The first screen of a balance report: the verdict, how sure it is, what to change, and who played."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from steelyard.analysis.fairness import FAIR, UNFAIR, verdict_of
from steelyard.analysis.questions.ranges import READINGS, SKILL
from steelyard.analysis.results.result import Result
from steelyard.reports import repairs, shares, verdicts
from steelyard.reports.balance.findings import Findings
from steelyard.reports.cases import cases_of, tell_cases, tell_other_verdicts
from steelyard.reports.rows import Table, clear, grouped, rate_cells, rows_of
from steelyard.reports.section import LOOK, OPEN, Section
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import figure
from steelyard.reports.text.words import listed, lower_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

PROGRAMS = "Computer programs played these games, not people."
_GROUNDS = {"skill": "other levels of skill", "levels": "other kinds of player", "assumptions": "other readings"}


def section(found: Findings, others: Mapping[str, Section]) -> Section:
    labels, rows, several = found.labels, found.headlines[found.players], len(found.headlines) > 1
    title, everything = verdicts.title(rows, labels), found.every_headline
    flagged = [others[name] for name in ("factions", "cards") if name in others and others[name].mark == LOOK]
    if flagged:  # "The game is fair" would then say too much.
        title = title.replace("The game is fair", "The seating is fair").replace(
            "whether it is", "whether the seating is"
        )
    table = shares.table(everything, *["players"] * several, who=labels.who)
    drawn = [(shares.by_seat(rows, labels), shares.how_to_read(labels.metadata))]
    title = f"With {counted(found.players, 'player')}, {lower_first(title)}" if several else title
    first = Section(
        "verdict", title, [verdicts.tell(rows, labels)], drawn, [table], {"": pd.DataFrame(everything)}, found.command
    )
    first = verdicts.with_bars(first, rows, labels)
    [(sure, told)] = first.facts
    if any(one.name == "cards" for one in flagged):
        told = f"The finding on the cards is sure. For the seating, {lower_first(told)}"
    told = " ".join([told, *_other_counts(found, others), *_other_players(found, others)])
    players = " ".join([*who_played(found.report), *_strength(found), *_beside_people(others)])
    facts = [(sure, told), ("What should I change?", " ".join(_advice(found, others))), ("Who played?", players)]
    # What is surely wrong leads, ahead of a question that is still open.
    headings = [first.title, *(one.title for one in flagged)]
    headings = [*headings[1:], headings[0]] if first.mark == OPEN else headings
    text = [*(one.text[0] for one in flagged if one.name == "cards"), *first.text]
    return replace(first, facts=facts, headings=headings, text=text, tables=[*first.tables, *bot_tables(found.report)])


def _other_counts(found: Findings, others: Mapping[str, Section]) -> Iterator[str]:
    """What is wrong at other numbers of players, with the figure for the worst if that is not the headline's."""
    if "difficulty" in others and others["difficulty"].mark == LOOK:
        yield f"{others['difficulty'].title}."
    if "players" in others and others["players"].mark == LOOK:
        named = {n: verdicts.focus(rows) for n, rows in found.headlines.items() if verdict_of(rows) == UNFAIR}
        players, row = max(named.items(), key=lambda pair: abs(pair[1]["share"] - pair[1]["target"]))
        worst = f". With {players}, {figure(row)} of the wins go to {found.labels.of(row, found.headlines[players])}"
        yield f"{others['players'].title}{worst * (players != found.players)}."


def _other_players(found: Findings, others: Mapping[str, Section]) -> Iterator[str]:
    """How skill changes the headline, and whether another reading of the rules overturns it."""
    cases, labels = found.cases[found.players], found.labels
    if other_verdicts := tell_other_verdicts(cases, labels):
        yield f"Skill matters: {lower_first(other_verdicts)}"
    elif verdicts.spread(cases_of(cases, SKILL)) == verdicts.DIFFER:
        yield f"Skill matters: {lower_first(tell_cases(cases, SKILL, labels))}"
    elif "skill" in others and others["skill"].mark == LOOK:
        yield f"{others['skill'].title}."
    if any(case[0]["disagrees"] for case in cases_of(cases, READINGS)):
        yield "Another way to read the rulebook gives another verdict."


def _advice(found: Findings, others: Mapping[str, Section]) -> Iterator[str]:
    """The one change worth trying, or why there is none."""
    if fix := found.advice:
        yield from filter(None, [fix.tell(), fix.other_skill(), found.one_at_a_time])
        return
    if mended := found.mended:
        yield from filter(None, [repairs.advice(mended[0]), found.one_at_a_time])
    verdict = verdict_of(found.every_headline)
    flagged = [name for name in ("factions", "cards") if name in others and others[name].mark == LOOK]
    if flagged and not mended:
        were_tried = any(map(found.repair, flagged))
        why = "No fix for them is confirmed" if were_tried else "This report did not search for a fix for them"
        yield f"Look at the {listed(flagged)} named below. {why}."
    if verdict == UNFAIR:
        none = f"No small change of rules is confirmed to help{' the seating' * bool(flagged)}."
        yield none if found.tune else "The game names no rule to change."
    elif not flagged and found.headlines[found.players][0]["target"] is None:
        yield "That depends on how often you want it to be won. Name your target, and a report will look for a change."
        yield "The command is under “Method and tables”."
    elif not flagged:
        why = "since no unfairness is shown"
        if found.labels.metadata.teams.is_cooperative:
            why = "since it is not shown to be off target"
        doubts = [words for name, words in _GROUNDS.items() if name in others and others[name].mark == LOOK]
        whom = f"{found.labels.players()} players, but see below for {listed(doubts)}" if doubts else "balance"
        yield f"No change is needed for {whom}." if verdict == FAIR else f"No change is advised, {why}."


def who_played(result: Result) -> Iterator[str]:
    """Sentences that say that programs played, what kind, and how they stand against the designer's own."""
    labels, presets = Labels(result.metadata), result.figures.get("presets", {})
    yield PROGRAMS
    for name in dict.fromkeys(result.metadata.strategies):
        if name == "random":
            yield "The random program picks any legal move, so it says little about people."
        elif meaning := presets.get(name, {}).get("meaning"):
            is_verb = meaning.split()[0].removesuffix(",").endswith("s")
            yield f"The {labels.strategy(name)} program{' ' if is_verb else ': '}{lower_first(meaning)}"
    verbs = {"ahead": "beats", "behind": "loses to"}
    seated = [row for row in _bots(result) if row["player"] in result.metadata.strategies]
    for player, rows in grouped(seated, "player").items():
        told = [
            f"{verbs.get(str(standing), 'is not clearly better or worse than')} your bot{'s' * (len(own) > 1)} "
            + listed(f"“{labels.strategy(row['bot'])}”" for row in own)
            for standing, own in grouped(rows, "standing").items()
        ]
        who = (
            "It"
            if len(set(result.metadata.strategies)) == 1 and presets.get(player, {}).get("meaning")
            else f"The {labels.strategy(str(player))} program"
        )
        yield f"{who} {listed(told)}."


def _bots(result: Result) -> Sequence[Json]:
    rows: Sequence[Json] = result.figures.get("bots") or result.figures.get("summary", {}).get("bots", ())
    return rows


def bot_tables(result: Result) -> list[Table]:
    level = "the bot's rate" if result.metadata.teams.is_cooperative else "an even share"
    rows = [
        {name: row[name] for name in ("player", "bot", "games")} | rate_cells(row) | {level: f"{row['level']:.0%}"}
        for row in _bots(result)
    ]
    return [("The programs against your own bots. A draw counts as an even share", rows)] * bool(rows)


def _strength(found: Findings) -> Iterator[str]:
    """How the headline's level of skill stands against those beside it, as far as that is shown."""
    rows = rows_of(luck, "skill") if (luck := found.part("luck")) else []
    gains = [row for row in clear(rows, "gain", "gain_") if row["gain"] > 0]
    sure = [own[0] for own in grouped(rows, "rung").values() if all(row in gains for row in own)]
    name, strategy = found.report.metadata.strategies[0], found.labels.strategy
    told = [f"better than our {strategy(row['against'])} one" for row in sure if row["rung"] == name]
    told += [f"worse than our {strategy(row['rung'])} one" for row in sure if row["against"] == name]
    if told and len(set(found.report.metadata.strategies)) == 1:
        yield f"{'It' if found.report.presets.get(name, {}).get('meaning') else 'The program'} plays {listed(told)}."


def _beside_people(others: Mapping[str, Section]) -> Iterator[str]:
    yield f"{others['people'].title}." if "people" in others else "How much like people they play is not known."
