"""Does the leader run away with it, and how close are the games?"""

from typing import Any, Unpack

import numpy as np

from steelyard.analysis.config import Config
from steelyard.analysis.inputs import Count
from steelyard.analysis.intervals import mean_interval, rate_interval
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.result import Result, answer
from steelyard.analysis.runner import Job, Runner
from steelyard.simulator.chunk import SAMPLE, Array
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json

STAGES, CLOSE = 12, 0.1
_SHUFFLES, _BINS = 16, 10


def leads(game: str, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """How often the early leader wins (`.leaders`), lead changes and close finishes (`.course`).

    It follows at most 1,000 games move by move.
    """
    return ask(game, lambda config: plan_leads(config, config.games(games, SAMPLE)), **common)


def plan_leads(config: Config, games: int) -> Question:
    if not config.game.progress:
        raise InputError(f"{config.game.title} has no scores, so nobody can be seen to lead.")
    job = Job(config.setup, min(games, SAMPLE))

    def solve(runner: Runner) -> Result:
        runner.watch(config.setup)
        [run] = runner.runs([job])
        assert run._sample
        decided = [story for story in run._sample.stories if run._sample.winners[story.index]]
        if not decided:
            return answer({}, [run], progress=config.game.progress)
        stops = np.arange(1, STAGES + 1) / STAGES
        progress = np.array([story.progress[np.ceil(stops * len(story.moves)).astype(int) - 1] for story in decided])
        shares = run._sample.shares()[[story.index for story in decided]]
        return answer(course(progress.astype(float), shares), [run], progress=config.game.progress)

    return Question("leads", config, [job], solve, given={"games": job.games})


def course(progress: Array, shares: Array) -> dict[str, list[Json]]:
    """`progress` is by game, stage and seat, and `shares` each seat's part of each win."""
    imagined, chances = _independent(progress, shares)
    leaders = []
    for quarter in (1, 2, 3):
        stage = quarter * STAGES // 4 - 1
        wins, expected = _leader_wins(progress[:, stage], shares), _leader_wins(imagined[:, stage], chances)
        if len(wins) and len(expected):
            low, high = rate_interval(wins.sum(), len(wins))
            surely = rate_interval(wins.sum(), len(wins), alpha=0.05 / 3)[0]
            leaders.append(
                {"at": quarter / 4, "games": len(wins), "rate": wins.mean(), "low": low, "high": high}
                | {"baseline": expected.mean(), "runaway": bool(surely > max(expected.mean(), 1 / shares.shape[1]))}
            )
    gains = np.diff(progress, axis=1, prepend=0)
    step = gains[gains > 1e-6].min() if (gains > 1e-6).any() else 0
    changes, close = _lead_changes(progress), _is_close(progress, step)
    counted = mean_interval(changes.mean(), changes.var() * len(changes) / max(1, len(changes) - 1), len(changes))
    low, high = rate_interval(close.sum(), len(close))
    rows: list[Json] = [
        {"measure": "lead_changes"} | counted.named("value") | {"baseline": _lead_changes(imagined).mean()},
        {
            "measure": "close_finishes",
            "value": close.mean(),
            "low": low,
            "high": high,
            "baseline": _is_close(imagined, step).mean(),
        },
    ]
    return {"leaders": leaders, "course": rows}


def _independent(progress: Array, shares: Array) -> tuple[Array, Array]:
    """Games pieced together from stages of different real ones, in which a lead earns nothing but itself.

    Each seat wins them as often as it wins real games that it ends so far ahead or behind.
    """
    random, (games, _, seats) = np.random.default_rng(0), progress.shape
    gains = np.diff(progress, axis=1, prepend=0)
    imagined = gains[random.integers(games, size=(_SHUFFLES * games, STAGES)), np.arange(STAGES)].cumsum(axis=1)
    real_margins, margins = _margins(progress[:, -1]), _margins(imagined[:, -1])
    chances = np.zeros_like(margins)
    for seat in range(seats):
        edges = np.unique([-1e-6, 1e-6, *np.quantile(real_margins[:, seat], np.arange(1, _BINS) / _BINS) + 1e-6])
        bins = np.searchsorted(edges, real_margins[:, seat])
        seen = np.unique(bins)
        rates = np.bincount(bins, shares[:, seat])[seen] / np.bincount(bins)[seen]
        chances[:, seat] = np.interp(np.searchsorted(edges, margins[:, seat]), seen, rates)
    return imagined, chances


def _margins(standing: Array) -> Any:
    """How far each seat is ahead of the best other one."""
    second, best = np.moveaxis(np.sort(standing)[..., -2:, None], -2, 0)
    return np.round(standing - np.where(standing == best, second, best), 5)


def _leader_wins(standing: Array, shares: Array) -> Array:
    """In each game that has a sole leader: that seat's part of the win."""
    wins: Array = shares[_margins(standing) > 0]
    return wins


def _lead_changes(progress: Array) -> Array:
    ahead = _margins(progress) > 0
    changes, leader = np.zeros(len(progress)), np.full(len(progress), -1)
    for stage in range(STAGES):
        now = np.where(ahead[:, stage].any(axis=1), ahead[:, stage].argmax(axis=1), leader)
        changes, leader = changes + ((now != leader) & (leader >= 0)), now
    return changes


def _is_close(progress: Array, step: float) -> Any:
    """Within `CLOSE` of the best, or one step behind: where the goal is nine cards, nobody can come closer."""
    final = progress[:, -1]
    return _margins(final).max(axis=1) <= np.maximum(step, CLOSE * np.abs(final.max(axis=1))) + 1e-4
