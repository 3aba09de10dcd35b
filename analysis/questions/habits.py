"""Which moves do the players favour, and which do they shun?"""

from typing import Unpack

import pandas as pd

from steelyard.analysis.methods.habits import Habit, Watched, move_habits
from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.games import GameName

_MOST_MOVES, _FEWEST_GAMES, _MOST_GAMES = 6000, 40, 200
"""The games are stepped through in Python, so only so many moves are watched, unless that makes too few games."""


def habits(game: GameName, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """The moves that the players of a plain Python game take most markedly more or less than at random: `.habits`."""
    return ask(game, lambda config: plan_habits(config, config.games(games, _MOST_GAMES)), **common)


def in_report(scope: ReportScope) -> Parts:
    if scope.config.trains:
        yield "habits", plan_habits(scope.config, scope.games)


def plan_habits(config: Config, games: int) -> Question:
    if not config.game.has_engines:
        raise InputError(f"Habits are found only in a plain Python game, and {config.game.title} is not one.")
    job = Job(setup := config.setup, min(games, _MOST_GAMES))

    def solve(runner: Runner) -> Answer:
        runner.log_moves(setup)
        [run], watched, moves = runner.runs([job]), list[Watched](), 0
        for log in run.sample.move_logs[: job.games] if run.sample else ():
            if moves < _MOST_MOVES or len(watched) < _FEWEST_GAMES:
                watched.append(Watched(setup, log, range(len(setup.sides))))
                moves += len(log.moves)
        return answer({"habits": pd.DataFrame(move_habits(watched), columns=Habit._fields)}, [run], games=len(watched))

    return Question("habits", config, [job], solve, given={"games": job.games})
