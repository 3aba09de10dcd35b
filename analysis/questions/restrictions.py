"""Does a mechanism matter? Measures what a player loses by doing without it."""

from typing import Unpack

from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import difference
from steelyard.simulator.errors import InputError
from steelyard.simulator.games import GameName


def restrictions(game: GameName, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """What it costs a casual player not to use each of the game's mechanisms. See `.restrictions`."""
    return ask(game, lambda config: plan_restrictions(config, config.games(games)), **common)


def in_report(scope: ReportScope) -> Parts:
    if scope.config.restrictions:
        yield "restrictions", plan_restrictions(scope.config, scope.fewer_games)


def plan_restrictions(config: Config, games: int) -> Question:
    if not (mechanisms := config.restrictions):
        raise InputError(f"{config.game.title} names no mechanism that a player could do without.")
    cases = [(name, seat) for name in mechanisms for seat in config.roles]
    # The seat is casual in both arms, whoever else plays, so that the mechanism is all that differs.
    arms = [config.changed({f"strategy.{seat}": spec}) for name, seat in cases for spec in (mechanisms[name], "casual")]
    jobs = [Job(arm.setup, config.games_for(arm, games)) for arm in arms]

    def solve(runner: Runner) -> Answer:
        runs, rows = runner.runs(jobs), []
        for (name, seat), without, free in zip(cases, runs[::2], runs[1::2], strict=True):
            before, after = free.win_rate(seat), without.win_rate(seat)
            head = {"mechanism": name, "seat": seat, "side": config.setup.sides[seat], "games": without.games}
            rows.append(
                head | {"with": before.value, "without": after.value} | difference(after, before).named("change")
            )
        return answer({"restrictions": rows}, runs)

    return Question("restrictions", config, jobs, solve, given={"games": games})
