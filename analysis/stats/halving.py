"""Successive halving: many candidates get a few games, and the better half twice as many."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
FINALISTS = 5
_FEWEST_GAMES = 100


def schedule(candidates: int, games: int, kept: int = FINALISTS) -> list[tuple[int, int]]:
    """The number of candidates and the games for each, round by round. The last round has half of `games`."""
    sizes = []
    while candidates > kept:
        sizes.append(candidates)
        candidates = max(kept, (candidates + 1) // 2)
    return [(size, min(games, max(_FEWEST_GAMES, games >> len(sizes) - n))) for n, size in enumerate(sizes)]


def finalists(
    candidates: Sequence[T], games: int, badness: Callable[[Sequence[T], int], list[float]], kept: int = FINALISTS
) -> list[T]:
    """The few least bad candidates, by successive halving. Their scores here flatter them, so measure them again."""
    left = list(candidates)
    for _, count in schedule(len(left), games, kept):
        ranked = sorted(zip(badness(left, count), range(len(left)), strict=True))
        left = [left[n] for _, n in ranked[: max(kept, (len(left) + 1) // 2)]]
    return left
