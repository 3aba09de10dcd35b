"""What a finished game is worth to each seat. Estimates and tree searches all go by this one rule."""

from collections.abc import Iterable
from typing import Any


def payoff(winners: Any, seat: Any, seats: int, prize: Any = 1) -> Any:
    """A seat's part of the prize, which the winners split evenly. `winners` has a bit for each winning seat.

    It is only arithmetic, so that it serves arrays and kernels too, and is exact if `prize` is a `Fraction`.
    """
    sharers = winners & 1
    for other in range(1, seats):
        sharers = sharers + (winners >> other & 1)
    return prize * (winners >> seat & 1) / (sharers + (sharers == 0))


def mask_of(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def seats_in(mask: int) -> list[int]:
    return [seat for seat in range(mask.bit_length()) if mask >> seat & 1]
