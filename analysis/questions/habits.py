"""Which moves have the players learned to take, or to shun? Only a report asks this; `learn` tells it of one player."""

import pandas as pd

from steelyard.analysis.methods.habits import Habit, Watched, move_habits
from steelyard.analysis.question import Parts, Question, ReportScope
from steelyard.analysis.results.result import Answer, answer
from steelyard.analysis.running.runner import Job, Runner

_MOST_MOVES, _FEWEST_GAMES = 10_000, 40
"""The games are stepped through in Python, so only so many moves are watched, unless that makes too few games."""


def in_report(scope: ReportScope) -> Parts:
    setup = scope.config.setup

    def solve(runner: Runner) -> Answer:
        sample, watched, moves = runner.run(setup, scope.games).sample, list[Watched](), 0
        for log in sample.move_logs if sample else ():
            if moves < _MOST_MOVES or len(watched) < _FEWEST_GAMES:
                watched.append(Watched(setup, log, range(len(setup.sides))))
                moves += len(log.moves)
        return answer({"habits": pd.DataFrame(move_habits(watched), columns=Habit._fields)}, [], games=len(watched))

    if scope.config.trains:
        yield "habits", Question("habits", scope.config, [Job(setup, scope.games)], solve)
