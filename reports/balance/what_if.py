"""The what-if of a report: its runs by number of players, skill and rule, and commands for the rest."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from steelyard.analysis.fairness import INCONCLUSIVE, verdict_on
from steelyard.analysis.methods.candidates import FRESH
from steelyard.analysis.questions.ranges import READINGS, SKILL
from steelyard.reports import shares, verdicts
from steelyard.reports.advice import changes_in
from steelyard.reports.balance.findings import Findings
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.rows import grouped, rows_of, share_cells
from steelyard.reports.section import Section
from steelyard.reports.text.commands import command, flags, played_by
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import as_typed, setting

_AS_IS = "As they are"


@dataclass
class _Case:
    """One run that was played."""

    players: int
    skill: str
    """The name of everyone's strategy, or "" for the players that were asked for."""
    changes: Json
    rows: Sequence[Json]
    seed_offset: int = 0


def _cases(found: Findings) -> Iterator[_Case]:
    for players, rows in found.cases.items():
        readings = found.ranges[players].figures.get("readings", {})
        for label, own in grouped(rows, "label").items():
            if own[0]["source"] != READINGS:
                yield _Case(players, str(label) * (own[0]["source"] == SKILL), {}, own)
            elif label in readings:
                yield _Case(players, "", readings[label], own)
    for part in filter(None, [found.levels, *found.variants]):
        for own in share_cells(part):
            cell = dict(own[0]["varied"])
            yield _Case(cell.pop("players", found.players), cell.pop("strategy", ""), cell, own)
    if tune := found.tune:
        rules = {(row["scope"], row["rank"]): row["rules"] for row in rows_of(tune, "candidates")}
        runs = [
            row | {"run": (row["scope"], row["rank"], row["at"], row["players"])} for row in rows_of(tune, "shares")
        ]
        for first, *others in grouped(runs, "run").values():
            players = int(first["at"].removeprefix("players=") or len(tune.metadata.sides))
            changes = changes_in(rules[first["scope"], first["rank"]], tune.metadata)
            own = [
                row | {end: row.get(f"uncorrected_{end}", row[end]) for end in ("low", "high")}
                for row in (first, *others)
            ]
            yield _Case(players, "" if first["players"] == "asked" else first["players"], changes, own, FRESH)


class _WhatIf:
    def __init__(self, found: Findings) -> None:
        self.found, self.labels, strategies = found, found.labels, found.report.metadata.strategies
        self.cases = list(_cases(found))
        if len(set(strategies)) == 1:
            self.cases = [replace(case, skill="") if case.skill == strategies[0] else case for case in self.cases]
        names = {spec: label for label, spec in found.report.levels.items()}
        skills = dict.fromkeys(case.skill for case in self.cases)
        self.skills = {
            one: names.get(one) or self.labels.strategy(one) if one else self.labels.players() for one in skills
        }
        self.choices = self._choices()

    def _differing(self, players: int, changes: Json) -> dict[str, str]:
        """Those of some changes that change anything with so many players."""
        now = self.found.ranges[players].metadata.rules
        return {
            name: as_typed(value) for name, value in sorted(changes.items()) if as_typed(now[name]) != as_typed(value)
        }

    def _choices(self) -> list[tuple[str, str, dict[int, Json]]]:
        """What may be picked as the rules: a heading, a label, and the changes for each number of players."""
        counts, main = self.found.ranges, self.found.players
        readings = {players: part.figures.get("readings", {}) for players, part in counts.items()}
        found = [
            ("Other readings", label, {players: readings[players].get(label, {}) for players in counts})
            for label in dict.fromkeys(label for own in readings.values() for label in own)
        ]
        levers = [
            {name: value} for name, values in self.found.report.figures.get("levers", {}).items() for value in values
        ]
        taken = [self._differing(players, changes) for *_, each in found for players, changes in each.items()]
        offered = [one for one in levers if self._differing(main, one)]
        for changes in [*offered, *(case.changes for case in self.cases if case.changes)]:
            if (typed := {name: as_typed(value) for name, value in sorted(changes.items())}) not in taken:
                taken.append(typed)
                heading = self.labels.option(next(iter(changes))) if len(changes) == 1 else "Several at once"
                found.append((heading, upper_first(self.labels.changes(changes)), dict.fromkeys(counts, changes)))
        return [("", _AS_IS, {players: {} for players in counts}), *found]

    def _metadata(self, players: int, skill: str) -> Metadata:
        part = self.found.ranges[players]
        metadata = played_by(part, skill, self.found.report.figures.get("presets", {})) if skill else part.metadata
        return replace(metadata, given={})

    def _command(self, metadata: Metadata, *more: str) -> str:
        has_target = self.found.headlines[self.found.players][0]["target"] is not None
        asked = metadata if has_target else replace(metadata, asked={})
        words = [word for word in more if has_target or word != "--all-games"]
        return command("check" if has_target else "simulate", asked, *words).partition("\n")[0]

    def _flags(self, players: int, changes: Json) -> str:
        return shlex.join(flags("--rule", (setting(*change) for change in self._differing(players, changes).items())))

    def played(self) -> Iterator[Json]:
        """Each run once, the largest if there are several, with all that the page shows of it."""
        keyed: dict[tuple[int, str, str], _Case] = {}
        for case in self.cases:
            key = case.players, case.skill, self._flags(case.players, case.changes)
            if key not in keyed or (case.changes and case.rows[0]["games"] > keyed[key].rows[0]["games"]):
                keyed[key] = case
        for (players, skill, rules), case in keyed.items():
            metadata, is_undeclared = self._metadata(players, skill), self.found.headlines[players][0].get("undeclared")
            rows: list[Json] = [
                row | {"verdict": INCONCLUSIVE if is_undeclared else verdict_on(row)} for row in case.rows
            ]
            labels, games = Labels(metadata), rows[0]["games"]
            again = replace(metadata, given={"games": games}, seed=(metadata.seed + case.seed_offset) % 2**63)
            yield {
                "key": json.dumps(
                    [players, list(self.skills).index(skill), rules], separators=(",", ":"), ensure_ascii=False
                ),
                "title": verdicts.title(rows, labels),
                "bars": verdicts.bars(rows, labels, exact=True),
                "games": f"From {counted(games, 'game')}.{shares.tell_draws(rows[0])}",
                "command": self._command(again, *shlex.split(rules), "--all-games"),
                "rows": [
                    row
                    | {"players": players, "skill": self.skills[skill]}
                    | {"rules": labels.changes(self._differing(players, case.changes)) or _AS_IS.lower()}
                    for row in rows
                ],
            }

    def html(self, played: Sequence[Json]) -> Markup:
        counts = list(self.found.ranges)
        rules = {n: [self._flags(n, each[n]) for *_, each in self.choices] for n in counts}
        tables = {n: [self._metadata(n, skill) for skill in self.skills] for n in counts}
        commands = {n: [[self._command(one, *shlex.split(r)) for r in rules[n]] for one in tables[n]] for n in counts}
        data = {"commands": commands, "flags": rules}
        groups = grouped(
            [{"of": of, "number": n, "label": label} for n, (of, label, _) in enumerate(self.choices)], "of"
        )
        facts = {
            "counts": counts,
            "players": self.found.players,
            "skills": list(self.skills.values()),
            "groups": groups,
        }
        key = verdicts.bars_key(self.found.headlines[self.found.players])
        return Markup(TEMPLATES.get_template("what_if.html").render(played=played, data=data, key=key, **facts))


def section(found: Findings) -> Section:
    what_if = _WhatIf(found)
    played = list(what_if.played())
    rows = [row for case in played for row in case["rows"]]
    table = shares.table(rows, "players", "skill", "rules", title="Everything that was played", who=found.labels.who)
    text = ["Only what was played is shown. For anything else, you get the command that plays it."]
    return Section("what_if", "What if?", text, tables=[table], html=what_if.html(played))
