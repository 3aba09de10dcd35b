"""Figures and names, as a reader should see them."""

import math


def percent(rate: float, low: float, high: float) -> str:
    """A rate with no more digits than its interval supports."""
    return f"{rate:.{_decimals(low, high)}%}"


def interval(low: float, high: float) -> str:
    decimals = _decimals(low, high)
    return f"{low:.{decimals}%} to {high:.{decimals}%}"


def _decimals(low: float, high: float) -> int:
    """The last digit shown is the first one that the interval's half-width touches."""
    half = 50 * (high - low)
    return min(4, max(0, -math.floor(math.log10(half)))) if half > 0 else 1


def seat_names(sides: list[str]) -> list[str]:
    """A side's name for a seat that has the side to itself; else the seat's number too."""
    return [side if sides.count(side) == 1 else f"{side}, seat {seat}" for seat, side in enumerate(sides)]
