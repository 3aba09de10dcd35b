"""Interval estimates."""

from scipy.special import betaincinv


def rate_interval(wins: float, games: int, unfinished: int = 0, alpha: float = 0.05) -> tuple[float, float]:
    """Clopper-Pearson. Unfinished games count as lost for the low end and as won for the high end.

    A fractional count, from shared wins, errs on the wide side.
    """
    most = wins + unfinished
    low = betaincinv(wins, games - wins + 1, alpha / 2) if wins > 0 else 0
    high = betaincinv(most + 1, games - most, 1 - alpha / 2) if most < games else 1
    return float(low), float(high)
