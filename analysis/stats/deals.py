"""Rates from games that are not independent: they share a deal, as the rotations of factions do, or a learner."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import variance
from typing import Any, NamedTuple

from scipy.special import ndtri, stdtr, stdtrit

from steelyard.analysis.stats.intervals import Estimate, mean_interval, rate_interval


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


def learner_effect(learners: Sequence[Sequence[float]], alpha: float = 0.05) -> float:
    """The design effect of a rate that several learners share, given the (wins, games) of each. It is at least 1.

    A few learners show their own spread only roughly, so it is raised by the square of Student's t over the normal
    quantile at `alpha`, as Korn and Graubard do for surveys with few clusters.
    """
    played = [(wins, games) for wins, games in learners if games]
    wins, games, count = sum(one[0] for one in played), sum(one[1] for one in played), len(played)
    if count < 2 or not 0 < wins < games:
        return 1.0
    spread = math.fsum((won - wins / games * own) ** 2 for won, own in played) * count / (count - 1)
    caution = stdtrit(count - 1, 1 - alpha / 2) / ndtri(1 - alpha / 2)
    return max(1.0, float(caution**2 * spread / (wins * (1 - wins / games))))


def learner_p_value(gap: float, values: Iterable[float | None]) -> float:
    """The two-sided p-value for a figure that lies `gap` beyond some bound, by the spread of the learners' own."""
    known = _known(values)
    if len(known) < 2 or not variance(known):
        return 0.0
    return min(1.0, 2 * float(stdtr(len(known) - 1, -gap / math.sqrt(variance(known) / len(known)))))


def _known(values: Iterable[float | None]) -> list[float]:
    return [float(value) for value in values if value is not None and math.isfinite(value)]


def across_learners(
    found: Estimate, values: Iterable[float | None], least: float = -math.inf, most: float = math.inf
) -> Estimate:
    """An estimate, widened to hold the interval that the spread of the learners' own figures gives."""
    if len(known := _known(values)) < 2:
        return found
    _, low, high = mean_interval(found.value, variance(known), len(known))
    return Estimate(found.value, min(found.low, max(least, low)), max(found.high, min(most, high)))
