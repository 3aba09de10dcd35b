"""Is it fair?"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from steelyard.analysis.config import Config
from steelyard.analysis.fairness import INCONCLUSIVE, Standard, Targets, verdict_of
from steelyard.analysis.inputs import Count, count_games
from steelyard.analysis.intervals import looks
from steelyard.analysis.playtests import plan_playtests
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.result import Result, answer
from steelyard.analysis.run import Run
from steelyard.analysis.runner import Job, Runner


def check(
    game: str,
    *,
    games: Count = 100_000,
    target: Targets = None,
    band: float = 0.1,
    playtests: str | Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Plays until it knows whether the game is fair, or until `games`. See `.verdict` and `.shares`.

    `playtests` is a CSV file of real games, which `.playtests` sets beside each rung of the ladder.
    """
    standard, most = Standard.read(target, band), count_games(games)

    def pose(config: Config) -> Question:
        standard.targets(config.setup.sides)
        real = plan_playtests(config, playtests, min(most, 10_000)) if playtests is not None else None

        def solve(runner: Runner) -> Result:
            run = until_known(lambda count: runner.run(config.setup, count), most, standard)
            shares = standard.shares(run, run._alpha)
            result = answer({"shares": shares}, [], **run.to_dict(), verdict=verdict_of(shares))
            result.warnings = result._figures.pop("warnings")
            if real:
                beside = real.answer(runner)
                result.tables |= beside.tables
                result.warnings += beside.warnings
            return result

        jobs = [Job(config.setup, most), *(real.jobs if real else ())]
        given = {"most_games": most, "playtests": [str(playtests)] if real else []}
        return Question("check", config, jobs, solve, standard.describe(), given, more=0)

    return ask(game, pose, **common)


def until_known(play: Callable[[int], Run], most: int, standard: Standard) -> Run:
    """Looks at doubling sizes, which share the 5% of error evenly."""
    sizes = looks(most)
    for games in sizes:
        run = replace(play(games), _alpha=0.05 / len(sizes))
        if verdict_of(standard.shares(run, run._alpha)) != INCONCLUSIVE:
            break
    return run
