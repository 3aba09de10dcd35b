"""Confidence intervals and tests for rates, means and differences, and corrections for making many of them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, ndtr, ndtri, stdtrit

from steelyard.simulator.chunk import Array


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, "low": self.low, "high": self.high}


def rate_interval(wins: float, games: float, unfinished: float = 0, alpha: float = 0.05) -> tuple[float, float]:
    """A win rate's Clopper-Pearson interval. Unfinished games count as lost for the low end, and won for the high.

    A fractional count, from shared wins, errs on the wide side.
    """
    most = wins + unfinished
    low = betaincinv(wins, games - wins + 1, alpha / 2) if wins > 0 else 0
    high = betaincinv(most + 1, games - most, 1 - alpha / 2) if most < games else 1
    return float(low), float(high)


def chance_of_at_least(wins: float, games: float, rate: float) -> float:
    """The chance of `wins` or more in `games` at this `rate`: the exact binomial test that matches `rate_interval`."""
    return float(betainc(wins, games - wins + 1, min(1, max(0, rate)))) if wins > 0 else 1.0


def chance_of_at_most(wins: float, games: float, rate: float) -> float:
    return chance_of_at_least(games - wins, games, 1 - rate)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """The estimate of `one` minus `other`, with an interval that combines theirs (Newcombe's method).

    It treats the two as independent, which errs on the wide side for runs that share deals.
    """
    change = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(change, change - below, change + above)


def mean_interval(mean: float, variance: float, count: int, alpha: float = 0.05) -> Estimate:
    """A mean with its Student's t interval. `variance` is that of one observation. With only one, the ends are NaN."""
    half = stdtrit(count - 1, 1 - alpha / 2) * math.sqrt(max(0, variance) / count) if count > 1 else math.nan
    return Estimate(float(mean), float(mean - half), float(mean + half))


def paired(differences: Mapping[float, int]) -> Estimate:
    """The mean difference in wins over pairs of games, with its interval: Bonett-Price, or t if wins are shared.

    Both add one gain and one loss. Without them, t is far too narrow when few games differ.
    """
    mean, padded = mean_of(differences), Counter(differences) + Counter({1: 1, -1: 1})
    centre, variance, count = mean_of(padded), variance_of(padded), padded.total()
    if set(differences) <= {-1, 0, 1}:
        half = ndtri(0.975) * math.sqrt(variance / count)
        low, high = centre - half, centre + half
    else:
        _, low, high = mean_interval(centre, variance * count / (count - 1), count)
    return Estimate(mean, float(max(-1, min(low, mean))), float(min(1, max(high, mean))))


def mean_of(histogram: Mapping[Any, int]) -> float:
    return float(sum(value * times for value, times in histogram.items()) / sum(histogram.values()))


def variance_of(histogram: Mapping[Any, int]) -> float:
    count, mean = sum(histogram.values()), mean_of(histogram)
    return float(sum((value - mean) ** 2 * times for value, times in histogram.items()) / count)


class Moments:
    """The running mean and covariance of vectors."""

    def __init__(self, size: int) -> None:
        self.count, self._sums, self._products = 0, np.zeros(size), np.zeros((size, size))

    def add(self, rows: Array) -> None:
        self.count += len(rows)
        self._sums += rows.sum(axis=0)
        self._products += np.einsum("gi,gj->ij", rows, rows)

    @property
    def mean(self) -> Array:
        return self._sums / self.count

    @property
    def covariance(self) -> Array:
        return (self._products - np.outer(self._sums, self.mean)) / max(1, self.count - 1)


def holm(p_values: Sequence[float], alpha: float = 0.05) -> Array:
    """Holm's correction: whether each p-value is significant, with at most `alpha` chance of any false finding.

    The one in statsmodels runs the garbage collector on each call, which can take longer than the games.
    """
    ordered = np.sort(p_values).astype(float)
    failing = ordered[ordered * np.arange(len(ordered), 0, -1) > alpha]
    return np.asarray(np.less(p_values, failing.min(initial=np.inf)))


def stand_out(effects: Sequence[Estimate], mirrored: bool = False) -> list[bool]:
    """Which effects, each given with its 95% interval, differ significantly from zero, corrected for multiple tests.

    A sentence that picks among them is then wrong at most 5% of the time. Two `mirrored` ones count as one.
    """
    arms = [value - low if value > 0 else high - value for value, low, high in effects]
    sizes = [abs(effect.value) for effect in effects]
    scores = [size / arm * ndtri(0.975) if arm > 0 else 0 for size, arm in zip(sizes, arms, strict=True)]
    return list(map(bool, holm([2 * ndtr(-score) for score in scores], 0.1 if mirrored else 0.05)))


def looks(most: int, first: int = 256) -> list[int]:
    """The numbers of games at which to check whether to stop: doubling from `first` to `most`, and fixed beforehand."""
    return [*(first << n for n in range(64) if first << n < most), most]
