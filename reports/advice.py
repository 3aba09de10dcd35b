"""Whether a change that `tune` found may be advised, and the words for it.

It may only if the game is shown to be unfair, the change is shown to bring it nearer to fair, a second test agrees
where there is one, and the factions are not shown to suffer.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from steelyard.analysis.fairness import FAIR, UNFAIR, excess, verdict_of
from steelyard.analysis.results.result import Result
from steelyard.analysis.stats.intervals import Estimate
from steelyard.reports import shares, verdicts
from steelyard.reports.rows import grouped, rows_of
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import figure, point
from steelyard.reports.text.words import listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata


def worst(rows: Sequence[Json], name: str, aim: Callable[[Json], tuple[float, float]]) -> Estimate:
    """How far the worst row is from its aim, with the least and the most that the intervals allow.

    `aim` gives the value that a row should have, and the distance that counts as 1.
    """
    ends = []
    for row in rows:
        centre, unit = aim(row)
        low, high = (row["low"] - centre) / unit, (row["high"] - centre) / unit
        ends.append((abs(row[name] - centre) / unit, max(low, -high, 0), max(-low, high)))
    return Estimate(*map(max, zip(*ends, strict=True)))


def in_bands(row: Json) -> tuple[float, float]:
    return row["target"], row["fair_high"] - row["target"]


def is_nearer(after: Estimate, before: Estimate) -> bool:
    """Whether one of two independent distances from `worst` is surely the smaller."""
    return before.value - after.value > math.hypot(before.value - before.low, after.high - after.value)


def changes_in(rules: str, metadata: Metadata) -> Json:
    """The changes of a candidate, from its `rules`: "a=1 cards.Red Fox.cost=2"."""
    names = "|".join(map(re.escape, metadata.rules))
    _, *parts = re.split(rf"(?:^| )((?:{names})(?:\.[^=]+)?)=", rules)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def shares_of(result: Result, candidate: Json, players: str = "asked") -> list[Json]:
    wanted = candidate["scope"], candidate["rank"], players
    return [row for row in rows_of(result, "shares") if (row["scope"], row["rank"], row["players"]) == wanted]


@dataclass
class Fix:
    """The best change of a `tune` for one scope: "all", or one value of `--across`, such as "players=4"."""

    tune: Result
    scope: str
    has_other_counts: bool = False
    """Whether the page is also about other numbers of players than the search was."""

    def __post_init__(self) -> None:
        rows = grouped(rows_of(self.tune, "candidates"), "scope")[self.scope]
        self.best, self.unchanged = rows[0], next(row for row in rows if not row["rules"])
        self.labels, self.changes = Labels(self.tune.metadata), changes_in(rows[0]["rules"], self.tune.metadata)
        self.before, self.after = shares_of(self.tune, self.unchanged), shares_of(self.tune, self.best)

    @property
    def counts(self) -> list[int]:
        """The numbers of players with which it was tried."""
        places = [str(at) for at in grouped(self.after, "at")]
        return [int(at[8:]) for at in places if at.startswith("players=")] or [len(self.tune.metadata.sides)]

    @property
    def is_fair(self) -> bool:
        return bool(self.best["verdict"] == FAIR)

    def helps(self, is_unfair: bool | None = None, second: Result | None = None) -> bool:
        """Whether the shares are shown to gain. A report gives its own verdict, and its `compare` as a second test."""
        is_unfair = self.unchanged["verdict"] == UNFAIR if is_unfair is None else is_unfair
        if not (is_unfair and self.changes) or self.best.get("adds_draws") or self.best.get("length_verdict") == UNFAIR:
            return False
        if any(verdict_of(after) != FAIR and _is_nearer(before, after) for before, after in self._cases()):
            return False  # It helps in one case, at the cost of another.
        return (self.is_fair or _is_nearer(self.after, self.before)) and not (second and self._fails(second))

    def _cases(self) -> list[tuple[list[Json], list[Json]]]:
        """The shares before and after, for each value of `--across`."""
        return list(zip(*(grouped(rows, "at").values() for rows in (self.before, self.after)), strict=True))

    @property
    def where(self) -> str:
        """The words that limit a sentence to the case in which it was tried, after a space, or none."""
        if self.scope != "all":
            return f" {place(self.scope, self.labels)}"
        return f" with {counted(self.counts[0], 'player')}" * (self.has_other_counts and len(self.counts) == 1)

    def is_tested_by(self, second: Result) -> bool:
        same = {name: str(value).lower() for name, value in second.changes.items()}
        return same == {n: v.lower() for n, v in self.changes.items()} and len(second.metadata.sides) in self.counts

    def _fails(self, second: Result) -> bool:
        """Whether a second test of this change does not show that it moves the worst seat the right way."""
        rows = [row for row in self.before if row["at"] in ("", f"players={len(second.metadata.sides)}")]
        if not self.is_tested_by(second):
            return False
        row = max(rows, key=lambda row: abs(excess(row)))
        moved = next(one for one in rows_of(second, "seats") if one["seat"] == row["seat"])
        return not (moved["high"] < 0 if excess(row) > 0 else moved["low"] > 0)

    def _runs(self) -> tuple[list[Json], list[Json]]:
        """The summaries of the runs before and after, one for each value of `--across` in this scope."""
        found = self.tune.figures
        before = next(one for one in found["candidates"] if not one["changes"])["runs"]
        if self.scope == "all":
            return before, found["candidates"][0]["runs"]
        return [before[list(found["best_at"]).index(self.scope)]], found["best_at"][self.scope]["runs"]

    @property
    def hurt_faction(self) -> str | None:
        """The faction that is furthest from the average after the change, if that surely makes them less even."""
        for old, new in zip(*self._runs(), strict=True):
            if all(arms := [[row for row in run.get("factions", ()) if row["games"]] for run in (old, new)]):
                (was, _), (now, name) = map(_unevenness, arms)
                if is_nearer(was, now):
                    return name
        return None

    @property
    def in_words(self) -> str:
        return self.labels.changes(self.changes)

    def tell(self) -> str:
        """What to try, and what it does to the share that was furthest off."""
        old = [run["rules"] for run in self._runs()[0]]
        now = {row["name"]: row["before"] for row in rows_of(self.tune, "changes") if row["table"]}
        now |= {name: value for name, value in old[0].items() if all(rules[name] == value for rules in old)}
        change = listed(self.labels.setting(name, value, now.get(name)) for name, value in self.changes.items())
        return f"Try this{self.where}: {change}. {self.effect()}"

    def effect(self) -> str:
        before, after = max(self._cases(), key=lambda case: max(abs(excess(row)) for row in case[0]))
        old, is_difficulty = verdicts.focus(before), shares.is_difficulty(before)
        new = next(row for row in after if row["seat"] == old["seat"])
        is_several, aim = len(self._cases()) > 1, "on target" if is_difficulty else "fair"
        result = f"makes the game {aim}{' in every case' * is_several}"
        if not self.is_fair:
            result = f"is better, and may be {aim}, though these games cannot confirm that"
        if verdict_of(self.after) == UNFAIR:
            result = f"is better, though not {aim} in every case"
        if verdict_of(after) == UNFAIR:
            result = f"is better, though {self._still_off(after)}"
        elif verdicts.is_on_the_edge(after) and not is_several:
            result = "puts the game on the edge of its target" if is_difficulty else "puts the game on the edge of fair"
        where = f" {place(old['at'], self.labels)}" if is_several else ""
        return f"In new test games{where}, {self._what(old)} went from {point(old)} to {point(new)}. That {result}."

    @property
    def hurt_skill(self) -> str:
        """The label of another level of skill, if the change surely leaves it a game that is less fair, and unfair."""
        rung = self.tune.other_rung
        before, after = (shares_of(self.tune, candidate, rung) for candidate in (self.unchanged, self.best))
        return self.labels.strategy(rung) if self.best["other_verdict"] == UNFAIR and _is_nearer(before, after) else ""

    def other_skill(self) -> str:
        """What the change leaves for players of another skill, if that is known."""
        rung, verdict = self.tune.other_rung, self.best["other_verdict"]
        if verdict not in (FAIR, UNFAIR):
            return ""
        players, after = self.labels.strategy(rung), shares_of(self.tune, self.best, rung)
        if self.hurt_skill:
            new = max(after, key=lambda row: abs(excess(row)))
            [old] = (
                row
                for row in shares_of(self.tune, self.unchanged, rung)
                if (row["at"], row["seat"]) == (new["at"], new["seat"])
            )
            return f"But for {players} players it is worse: {self._what(new)} goes from {figure(old)} to {figure(new)}."
        aim = "on target" if shares.is_difficulty(after) else "fair"
        return f"For {players} players it is " + (
            f"{aim}{' too' * self.is_fair}." if verdict == FAIR else f"then not {aim}."
        )

    def _still_off(self, after: Sequence[Json]) -> str:
        """Every share that a change surely leaves outside its band, the worst first. Of two rivals, one says it all."""
        off = sorted((row for row in after if row["verdict"] == UNFAIR), key=lambda row: -abs(excess(row)))
        return listed(
            f"{self._what(row)} is {'then ' * (row is off[0])}too {'high' if excess(row) > 0 else 'low'} ({point(row)})"
            for row in (off if len(after) > 2 else off[:1])
        )

    def _what(self, row: Json) -> str:
        rows = [one for one in self.before if one["at"] == row["at"]]
        return "the win rate" if shares.is_difficulty(rows) else f"the share of {self.labels.of(row, rows)}"


def place(at: str, labels: Labels) -> str:
    """A value of `--across`, such as "players=4", as words that say when."""
    name, _, value = at.partition("=")
    return f"with {counted(int(value), 'player')}" if name == "players" else f"when {labels.setting(name, value)}"


def _is_nearer(after: Sequence[Json], before: Sequence[Json]) -> bool:
    if not (after and before) or any(row["share"] is None for row in (*after, *before)):
        return False
    return is_nearer(worst(after, "share", in_bands), worst(before, "share", in_bands))


def _unevenness(factions: Sequence[Json]) -> tuple[Estimate, str]:
    mean = sum(row["rate"] for row in factions) / len(factions)
    return worst(factions, "rate", lambda _: (mean, 1)), max(factions, key=lambda row: abs(row["rate"] - mean))["name"]
