"""Rates from games that share deals, as the rotations of a line-up of factions do. The deal is the unit."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from steelyard.analysis.stats.intervals import Estimate, rate_interval


class Wins(NamedTuple):
    """Wins among some games, scaled to the number of independent games that those are worth."""

    wins: float
    games: float
    unfinished: float = 0

    @property
    def rate(self) -> float | None:
        return self.wins / self.games if self.games else None

    def interval(self, alpha: float = 0.05) -> tuple[float, float]:
        return rate_interval(*self, alpha)

    def named(self, name: str, alpha: float = 0.05) -> dict[str, Any]:
        """The rate under this name, with `low` and `high`."""
        low, high = self.interval(alpha)
        return {name: self.rate, "low": low, "high": high}

    def over(self, divisor: float) -> "Wins":
        return Wins(*(count / divisor for count in self))


def design_effect(deals: Mapping[tuple[float, float], int], most: int) -> float:
    """How many times the variance of a rate exceeds that of independent games (Kish's design effect).

    `deals` counts the deals with each (wins, games). The result lies between 1 and `most`, the games of a deal, which
    it reaches if all of them end alike. One deal won throughout and one lost are added, so that few deals never look
    better than they are.
    """
    sums = [*deals.items(), ((most, most), 1), ((0, most), 1)]
    wins, games = (math.fsum(deal[n] * count for deal, count in sums) for n in (0, 1))
    rate, size = wins / games, sum(count for _, count in sums)
    spread = math.fsum((won - rate * played) ** 2 * count for (won, played), count in sums) * size / (size - 1)
    return min(most, max(1, spread / (games * rate * (1 - rate))))


def widened(estimate: Estimate, games_a_deal: int, least: float = 0, most: float = 1) -> Estimate:
    """An estimate that took its games for independent, widened to hold however alike those of one deal are."""
    if games_a_deal == 1:
        return estimate
    (value, low, high), times = estimate, math.sqrt(games_a_deal)
    return Estimate(value, max(least, value - times * (value - low)), min(most, value + times * (high - value)))
