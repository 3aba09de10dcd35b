"""How much is luck, and how much is skill?"""

from itertools import pairwise
from typing import Unpack

import pandas as pd

from steelyard.analysis.methods.chance import COLUMNS, plan_chance
from steelyard.analysis.question import Common, Parts, Question, ReportScope, Unanswerable, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import difference
from steelyard.simulator.games import GameName

_FACTIONS_ARE_DEALT = (
    "Who gets which faction counts as luck here. To leave it out, fix a line-up with --rule factions=."
)


def luck(game: GameName, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """How much chance decides (`.deal`), and how each level of skill does against the one below it (`.skill`)."""
    return ask(game, lambda config: plan_luck(config, config.games(games)), **common)


def in_report(scope: ReportScope) -> Parts:
    # With one side, each step in skill is a run that the verdict has played already.
    yield "luck", plan_luck(scope.config, scope.games if scope.config.setup.teams.is_cooperative else scope.fewer_games)


def plan_luck(config: Config, games: int) -> Question:
    steps = [(upper, lower, seat) for lower, upper in pairwise(config.rungs) for seat in config.roles]
    pairs = [(config.played_by(lower, seat, upper), config.played_by(lower)) for upper, lower, seat in steps]
    jobs = [Job(case.setup, config.games_for(case, games)) for pair in pairs for case in pair]
    chance = plan_chance(config, games)

    def solve(runner: Runner) -> Answer:
        runs, skill = runner.runs(jobs), []
        for (upper, lower, seat), better, base in zip(steps, runs[::2], runs[1::2], strict=True):
            rate, usual = better.win_rate(seat), base.win_rate(seat)
            gain = difference(rate, usual)
            skill.append(
                {"rung": upper, "against": lower, "seat": seat, "side": config.setup.sides[seat], "games": better.games}
                | rate.named("rate")
                | {"usual": usual.value, "gain": gain.value, "gain_low": gain.low, "gain_high": gain.high}
            )
        try:
            tables, notes = {"deal": pd.DataFrame([row])} if (row := chance.measure(runner)) else {}, []
        except Unanswerable as reason:
            tables = {"deal": pd.DataFrame(columns=COLUMNS)}
            notes = [f"The part that luck plays is not measured: {reason}."]
        notes += [_FACTIONS_ARE_DEALT] * bool(config.setup.lineups and len(tables.get("deal", ())))
        return answer(tables | {"skill": skill}, runs, notes + config.missing_rungs)

    return Question("luck", config, [*jobs, *chance.jobs], solve, given={"games": games})
