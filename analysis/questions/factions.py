"""Which faction is strongest, apart from its seat, and how does each do against each other?"""

from typing import Unpack

import pandas as pd

from steelyard.analysis.fairness import BAND, FairnessTarget, Targets
from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.by_deal import matchup_wins
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName

_MATCHUP_COLUMNS = ["faction", "against", "games", "rate", "low", "high"]


def factions(
    game: GameName, *, games: Count | None = None, target: Targets = None, band: float = BAND, **common: Unpack[Common]
) -> Result:
    """Each faction's share of the wins, strongest first, with the seats' effect taken out.

    See `.factions`, `.matchups`, `.seats` and `.verdict`.
    """
    fairness = FairnessTarget.read(target, band)
    return ask(game, lambda config: plan_factions(config, config.games(games, 20_000), fairness), **common)


def in_report(scope: ReportScope) -> Parts:
    try:
        if scope.config.game.factions:
            yield "factions", plan_factions(scope.config, scope.games, scope.fairness)
    except InputError as error:
        scope.left_out.append(f"The factions are not compared. {error}")


def plan_factions(config: Config, games: int, fairness: FairnessTarget) -> Question:
    fairness.require_factions(config, games)
    setup = config.setup

    def solve(runner: Runner) -> Answer:
        run = runner.run(setup, games)
        seats = [
            {("rate" if key == "share" else key): value for key, value in row.items()} for row in fairness.shares(run)
        ]
        tables = {
            "factions": fairness.factions(run),
            "matchups": pd.DataFrame(_matchups(run), columns=_MATCHUP_COLUMNS),
        }
        return answer(tables | {"seats": seats}, [run], verdict=fairness.verdict(run), games=run.games)

    return Question("factions", config, [Job(setup, games)], solve, fairness.describe(), {"games": games})


def _matchups(run: Run) -> list[Json]:
    """For each two factions that met: the first one's part of their wins. The intervals hold all at once."""
    assert run.tally.rotations
    found = matchup_wins(run.tally.rotations)
    return [
        {"faction": name, "against": other, "games": games} | wins.named("rate", 0.05 / (len(found) / 2))
        for (name, other), (games, wins) in found.items()
    ]
