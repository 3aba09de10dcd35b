"""`Findings`: the parts of a balance report, sorted out for the sections that draw on several of them."""

from functools import cached_property

from steelyard.analysis.fairness import UNFAIR, verdict_of
from steelyard.analysis.questions.ranges import SAMPLING
from steelyard.analysis.results.result import Result
from steelyard.analysis.study import parts_of
from steelyard.reports import repairs
from steelyard.reports.advice import Fix
from steelyard.reports.rows import grouped, rows_of
from steelyard.reports.text.commands import call
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import listed


class Findings:
    def __init__(self, report: Result) -> None:
        self.report, self.parts, self.labels = report, parts_of(report), Labels(report.metadata)
        self.players = len(report.metadata.sides)
        """The number of players that the first screen is about."""
        self.ranges = {len(part.metadata.sides): part for part in self.parts["ranges"]}
        self.cases = {n: [row | {"players": n} for row in rows_of(part, "shares")] for n, part in self.ranges.items()}
        """For each number of players, the shares as asked, at each level of skill and by each reading."""
        self.headlines = {players: grouped(rows, "source")[SAMPLING] for players, rows in self.cases.items()}
        self.every_headline = [row for rows in self.headlines.values() for row in rows]
        self.command = "\n".join(call("ranges", part.metadata) for part in self.ranges.values())
        """The calls that give all of `cases` again."""
        sweeps = self.parts.get("sweep", [])
        self.levels = next((part for part in sweeps if "strategy" in part.varied), None)
        self.variants = [part for part in sweeps if "strategy" not in part.varied]
        """The sweeps over one rule each."""
        self.tune = self.repair("seats")

    def part(self, kind: str) -> Result | None:
        return next(iter(self.parts.get(kind, ())), None)

    def repair(self, aim: str) -> Result | None:
        return next((part for part in self.parts.get("tune", ()) if part.figures.get("aim", "seats") == aim), None)

    @cached_property
    def fixes(self) -> list[Fix]:
        """The best change for each scope of the search. One that is fair throughout leads, and else the headline's."""
        if not self.tune:
            return []
        overall, *each = (Fix(self.tune, scope, len(self.ranges) > 1) for scope in ("all", *self.tune.best_at))
        each.sort(key=lambda fix: fix.counts != [self.players])
        return [overall, *each] if overall.is_fair else [*each, overall]

    def helps(self, fix: Fix) -> bool:
        is_unfair = any(verdict_of(self.headlines[players]) == UNFAIR for players in fix.counts)
        return fix.helps(is_unfair, self.part("compare"))

    @cached_property
    def advice(self) -> Fix | None:
        """The one change of rules that the report advises, if any."""
        return next((fix for fix in self.fixes if self.helps(fix) and not fix.hurt_faction), None)

    @cached_property
    def mended(self) -> list[Result]:
        """The searches for factions and for cards whose changes the report advises."""
        return [part for aim in ("factions", "cards") if (part := self.repair(aim)) and repairs.helps(part)]

    @property
    def one_at_a_time(self) -> str:
        """A caution, if several fixes are advised. Even cards may take away the very edge that a bonus makes up for."""
        aims = ["the seating"] * bool(self.advice) + [f"the {part.aim}" for part in self.mended]
        return (
            f"The fixes for {listed(aims)} were tested apart, and together they may overshoot. "
            "Make one, and then run the report again."
        ) * (len(aims) > 1)
