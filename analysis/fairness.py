"""What fair means (`FairnessTarget`), and the verdict on a run: fair, unfair or inconclusive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import fraction
from steelyard.analysis.results.run import Run
from steelyard.analysis.stats.intervals import chance_of_at_least, chance_of_at_most, rate_interval
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.strategies.seating.specs import seats_of

FAIR, UNFAIR, INCONCLUSIVE = "fair", "unfair", "inconclusive"
BAND = 0.1
"""The default width of the fair band. The help in cli.py repeats it, so as not to import this."""
Targets = Mapping[Any, float | str] | None


@dataclass(frozen=True)
class FairnessTarget:
    """What counts as fair: each seat's share of the decided games is its target, give or take `band` of that target."""

    band: float = BAND
    wanted: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def read(cls, target: Targets, band: float | str) -> "FairnessTarget":
        wanted = {str(who): fraction(rate, f"The target for {who}") for who, rate in (target or {}).items()}
        return cls(fraction(band, "The band"), wanted)

    def describe(self) -> Json:
        return {"band": self.band, "target": dict(self.wanted)}

    def targets(self, sides: list[str]) -> list[float]:
        """Each seat's fair share. A side's target is split evenly among its seats, and the rest among the others."""
        named: dict[int, float] = {}
        for who, rate in self.wanted.items():
            seats = seats_of(who, sides)
            named |= dict.fromkeys(seats, rate / len(seats))
        left, others = 1 - sum(named.values()), len(sides) - len(named)
        if left < 1e-9 if others else abs(left) > 0.011:
            raise InputError(f"The targets add up to {1 - left:.3g}, but all seats' shares add up to 1.")
        return [named[seat] if seat in named else left / others for seat in range(len(sides))]

    def changed(self, config: Config, change: Json) -> Config:
        """`config` with a change made. If that is unplayable or cannot have these targets, the error names it."""
        try:
            self.targets((changed := config.changed(change)).setup.sides)
        except InputError as error:
            told = ", ".join(f"{name}={value}" for name, value in change.items())
            raise InputError(f"With {told}: {error}" if told else str(error)) from None
        return changed

    def shares(self, run: Run, alpha: float = 0.05) -> list[Json]:
        """A row per seat: its share of decided games, its fair band and a verdict. The intervals hold all at once."""
        sides, decided, rows = run.metadata.sides, run.games - run.draws, []
        for seat, target in enumerate(self.targets(sides)):
            wins = float(run.tally.wins([seat]))
            low, high = rate_interval(wins, decided, run.unfinished, alpha / _tests(sides))
            floor, ceiling = target * (1 - self.band), target * (1 + self.band)
            inside, outside = floor <= low and high <= ceiling, high < floor or ceiling < low
            rows.append(
                {"seat": seat, "side": sides[seat], "games": run.games, "share": wins / decided if decided else None}
                | {"low": low, "high": high, "target": target, "fair_low": floor, "fair_high": ceiling}
                | {"draws": run.draws, "ties": run.ties}
                | {"verdict": FAIR if inside else UNFAIR if outside else INCONCLUSIVE}
            )
        return rows

    def evidence(self, run: Run) -> tuple[str, float]:
        """The verdict that a run leans to, and its p-value: the least `alpha` at which `shares` would give it."""
        decided, fair, unfair = run.games - run.draws, 0.0, 1.0
        for row in self.shares(run):
            least = float(run.tally.wins([row["seat"]]))
            most = least + run.unfinished
            floor, ceiling = row["fair_low"], row["fair_high"]
            fair = max(fair, chance_of_at_least(least, decided, floor), chance_of_at_most(most, decided, ceiling))
            unfair = min(unfair, chance_of_at_most(most, decided, floor), chance_of_at_least(least, decided, ceiling))
        return (FAIR if fair < unfair else UNFAIR), min(1, 2 * _tests(run.metadata.sides) * min(fair, unfair))


def verdict_of(shares: Sequence[Mapping[Any, Any]]) -> str:
    verdicts = {row["verdict"] for row in shares}
    return UNFAIR if UNFAIR in verdicts else INCONCLUSIVE if INCONCLUSIVE in verdicts else FAIR


def excess(row: Json) -> float:
    """How far a seat's share is above its target, as a part of that target."""
    return float((row["share"] or 0) / row["target"] - 1)


def singled_out(shares: Sequence[Json]) -> Json:
    """The row that an unfair verdict names: the seat surely favoured most or, failing that, the one treated worst."""
    return max((row for row in shares if row["verdict"] == UNFAIR), key=lambda row: (excess(row) > 0, abs(excess(row))))


def miss(shares: Sequence[Json]) -> float:
    """How far the worst seat is from its target, in bands: up to 1 is fair. Unfinished games count against it."""
    if shares[0]["share"] is None:
        return 1e6
    undecided = max(0, 1 - sum(row["share"] for row in shares))
    gaps = [max(row["target"] - row["share"], row["share"] + undecided - row["target"]) for row in shares]
    return float(max(gap / (row["fair_high"] - row["target"]) for gap, row in zip(gaps, shares, strict=True)))


def _tests(sides: list[str]) -> int:
    """The number of tests to correct for: one for each seat, but one in all for two seats, which mirror each other."""
    return 1 if len(sides) == 2 else len(sides)
