"""Is the game fair? Plays until each seat's share of the wins gives a verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from steelyard.analysis.fairness import BAND, INCONCLUSIVE, FairnessTarget, Targets, verdict_of
from steelyard.analysis.methods.playtests import plan_playtests
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count, count_games
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.undeclared import undeclared_teams
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import looks
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName

_ENOUGH_WINS = 200
"""The joint wins of some seats after which more games would hardly show one of them winning alone."""


def check(
    game: GameName,
    *,
    games: Count = 100_000,
    target: Targets = None,
    band: float = BAND,
    playtests: str | Path | None = None,
    all_games: bool = False,
    **common: Unpack[Common],
) -> Result:
    """Plays until it knows whether the game is fair, or until `games`. See `.verdict` and `.shares`.

    A game with factions is fair only if they are too. A co-operative or solo game needs a `target`.
    `playtests` is a CSV file of real games, which `.playtests` sets beside each rung of the ladder.
    With `all_games` it does not stop early, and so gives the shares and intervals that a report gives.
    """
    fairness, most = FairnessTarget.read(target, band), count_games(games)

    def pose(config: Config) -> Question:
        fairness.require(config.setup.teams)
        real = plan_playtests(config, playtests, min(most, 10_000)) if playtests is not None else None

        def solve(runner: Runner) -> Answer:
            play = partial(runner.run, config.setup)
            run = play(most) if all_games else until_known(play, most, fairness)
            shares, factions = fairness.shares(run, run.alpha), fairness.factions(run, run.alpha)
            tables = {"shares": shares}
            figures: Json = run.to_dict() | {"verdict": verdict_of(shares + factions)}
            if factions:
                tables["factions"] = figures["factions"] = factions
            beside = real.solve(runner) if real else answer({}, [])
            return answer(tables | beside.tables, [], figures.pop("warnings") + beside.warnings, **figures)

        jobs = [Job(config.setup, most), *(real.jobs if real else ())]
        given = {"most_games": most, "playtests": [str(playtests)] if real else []}
        given |= {"all_games": True} if all_games else {}
        return Question("check", config, jobs, solve, fairness.describe(), given, more=0)

    return ask(game, pose, **common)


def until_known(play: Callable[[int], Run], most: int, fairness: FairnessTarget) -> Run:
    """Plays doubling numbers of games until there is a verdict, or `most`. The 5% error is split among the checks."""
    sizes = looks(most)
    for games in sizes:
        run = replace(play(games), alpha=0.05 / len(sizes))
        if fairness.verdict(run, run.alpha) != INCONCLUSIVE or undeclared_teams(run.metadata, run.tally, _ENOUGH_WINS):
            break
    return run
