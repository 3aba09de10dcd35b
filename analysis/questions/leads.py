"""Does the leader run away with it, and how close are the games?"""

import math
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import ndtri

from steelyard.analysis.methods.piecing import Race, Races, leaders_gain_more, margins, piece_together
from steelyard.analysis.question import Common, Parts, Question, ReportScope, Unanswerable, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.deals import Wins, across_learners, learner_effect
from steelyard.analysis.stats.intervals import mean_interval
from steelyard.simulator.chunk import SAMPLE, Array, MoveLog
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.games import GameName
from steelyard.simulator.setups import Setup

CLOSE = 0.1
_QUARTERS, _SETS = (0.25, 0.5, 0.75), 16
"""The stages of a game at which the leader is judged, and the number of sets of pieced games for the baseline."""
_NO_BASELINE = (
    "Leads have no baseline here. Leaders win more often than in games pieced together from others, but are not shown "
    "to gain more, so such games are unlike this one. Do setbacks or the ending depend on the scores?"
)
_COLUMNS = {
    "leaders": ["at", "games", "rate", "low", "high", "baseline", "runaway"],
    "course": ["measure", "value", "low", "high", "baseline"],
}


def leads(game: GameName, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """How often the early leader wins (`.leaders`), lead changes and close finishes (`.course`).

    It follows at most 1,000 games move by move.
    """
    return ask(game, lambda config: plan_leads(config, config.games(games, SAMPLE)), **common)


def in_report(scope: ReportScope) -> Parts:
    if scope.config.game.progress and not scope.config.setup.teams.is_cooperative:
        yield "leads", plan_leads(scope.config, scope.games)


def plan_leads(config: Config, games: int) -> Question:
    if not config.game.progress:
        raise InputError(f"{config.game.title} has no scores, so nobody can be seen to lead.")
    if (teams := config.setup.teams).is_cooperative:
        raise InputError(f"{config.game.title} has only one side, so nobody leads anyone.")
    job = Job(config.setup, min(games, SAMPLE))

    def solve(runner: Runner) -> Answer:
        runner.log_moves(config.setup)
        [run] = runner.runs([job])
        assert run.sample
        try:
            races = [_race(config.setup, log) for log in run.sample.move_logs]
            learners = config.setup.learner_at(run.sample.index)
            tables, notes = course(races, run.sample.shares(teams), config.setup.rotations, learners), []
        except Unanswerable as reason:
            tables, notes = {}, [f"Leads are not measured: {reason}."]
        if any(row["baseline"] is None for row in tables.get("leaders", ())):
            notes.append(_NO_BASELINE)
        frames = {name: pd.DataFrame(tables.get(name), columns=columns) for name, columns in _COLUMNS.items()}
        frames["leaders"] = frames["leaders"].astype({"baseline": float})
        return answer(frames, [run], notes, progress=config.game.progress)

    return Question("leads", config, [job], solve, given={"games": job.games})


def _race(setup: Setup, log: MoveLog) -> Race:
    """A game as a race between its teams."""
    movers = [setup.teams.numbers[seat] for seat in _movers(setup, log)]
    return Race.of(movers, np.column_stack(setup.teams.scores(list(log.progress.T))))


def _movers(setup: Setup, log: MoveLog) -> Sequence[int]:
    if log.movers:
        return log.movers
    match, movers = setup.deal(log.index), []
    try:
        for move in log.moves:
            movers.append(match.seat)
            match.play(move)
    except IllegalMove:
        raise Unanswerable("a seed does not give the same game again, so the games cannot be followed") from None
    return movers


def course(
    played: Sequence[Race], shares: Array, rotations: int = 1, learners: Array | None = None
) -> dict[str, list[Json]]:
    """Makes the tables `leaders` (does the early leader win?) and `course` (lead changes and close finishes).

    `rotations` games in a row share a deal, and count as one for the intervals. `learners` says who played each.
    """
    if not shares.any():
        raise Unanswerable("no game had a winner")
    real, seats = Races.of(played, shares), shares.shape[1]  # Drawn games count only towards the baseline.
    pieced = piece_together(played, shares, _SETS)
    leaders, learners = [], np.zeros(len(played), int) if learners is None else learners

    def effect(hits: Array, among: Any, tests: int = 1) -> float:
        sums = np.column_stack([np.bincount(learners, column) for column in (hits, among)])
        return max(rotations, learner_effect(sums.tolist(), 0.05 / tests))

    for at in _QUARTERS:
        (wins, games), (expected, weights) = _leader_wins(real, at), _leader_wins(pieced, at)
        if (count := round(games.sum())) and weights.sum():
            rate, baseline = wins.sum() / count, expected.sum() / weights.sum()
            low, high = (won := Wins(wins.sum(), count)).over(effect(wins, games)).interval()
            surely, z = (
                won.over(effect(wins, games, 3)).interval(0.05 / 3)[0],
                ndtri(1 - 0.025 / 3) * math.sqrt(rotations),
            )
            doubt = math.hypot(rate - surely, z * _baseline_error(expected, weights))
            leaders.append(
                {"at": at, "games": count, "rate": rate, "low": low, "high": high, "baseline": baseline}
                | {"runaway": bool(rate - doubt > baseline and surely > 1 / seats)}
            )
    if not leaders:
        raise Unanswerable("no seat ever led at the end of a round before the last")
    if any(row["runaway"] for row in leaders) and not leaders_gain_more(played):
        leaders = [row | {"baseline": None, "runaway": False} for row in leaders]
    gains = np.concatenate([np.diff(race.standings, axis=0, prepend=0).ravel() for race in played])
    step, decided = gains[gains > 1e-6].min(initial=np.inf) if (gains > 1e-6).any() else 0, shares.any(axis=1)
    changes, close = real.lead_changes[decided], _is_close(real, step)[decided]
    variance = rotations * changes.var() * len(changes) / max(1, len(changes) - 1)
    counted = mean_interval(changes.mean(), variance, len(changes))
    own = learners[decided]
    counted = across_learners(counted, [changes[own == number].mean() for number in np.unique(own)], 0)
    low, high = Wins(close.sum(), len(close)).over(effect(_is_close(real, step) & decided, decided)).interval()
    decisive = pieced.decided.mean(axis=1)
    usual = [np.average(measure, weights=decisive) for measure in (pieced.lead_changes, _is_close(pieced, step))]
    rows: list[Json] = [
        {"measure": "lead_changes"} | counted.named("value") | {"baseline": usual[0]},
        {"measure": "close_finishes", "value": close.mean(), "low": low, "high": high, "baseline": usual[1]},
    ]
    return {"leaders": leaders, "course": rows}


def _leader_wins(races: Races, at: float) -> tuple[Array, Array]:
    """For each game, the part of the win taken by whoever leads alone at the fraction `at`, and whether anyone won."""
    ahead = margins(races.standing_at(at)) > 0
    return (races.shares * ahead).sum(axis=1), (races.decided * ahead).sum(axis=1)


def _baseline_error(wins: Array, weights: Array) -> float:
    """The baseline's standard error, from how its sets differ, each pieced from its own resample of the real games.

    They differ by the luck of piecing too, of which their mean keeps only a little.
    """
    residuals = (wins - weights * wins.sum() / weights.sum()).reshape(_SETS, -1) / (weights.sum() / _SETS)
    between, piecing = residuals.sum(axis=1).var(ddof=1), (residuals**2).sum(axis=1).mean()
    return math.sqrt(max(0, between - piecing) + between / _SETS)


def _is_close(races: Races, step: float) -> Any:
    """Whether each game ends close: the lead is at most `CLOSE` of the top score, or the smallest `step` in scores."""
    return margins(races.final).max(axis=1) <= np.maximum(step, CLOSE * np.abs(races.final.max(axis=1))) + 1e-4
