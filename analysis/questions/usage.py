"""How often does each rule, and each reading of the rules, come into play?"""

from typing import Unpack

from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.deals import Wins, learner_effect
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName
from steelyard.simulator.tally import DISTINCT_AMONG


def usage(game: GameName, *, games: Count | None = None, **common: Unpack[Common]) -> Result:
    """How often each rule applies (`.rules`), and a game goes otherwise under each reading (`.readings`)."""
    return ask(game, lambda config: plan_usage(config, config.games(games)), **common)


def in_report(scope: ReportScope) -> Parts:
    yield "usage", plan_usage(scope.config, scope.games)


def plan_usage(config: Config, games: int) -> Question:
    readings, compared = config.readings(), min(games, DISTINCT_AMONG)
    jobs = [Job(config.setup, games), *(Job(reading.setup, compared) for reading in readings.values())]

    def rate(count: int, among: int, effect: float = 1) -> Json:
        return {"games": among} | Wins(count, among).over(max(effect, config.setup.rotations)).named("rate")

    def solve(runner: Runner) -> Answer:
        run, *others = runner.runs(jobs)
        tally, labels = run.tally, config.game.counter_labels(config.rules)
        played = [own.total() for own in tally.by_learner]
        effects = [learner_effect(list(zip(own, played, strict=True))) for own in tally.counter_games_by_learner.T]
        counted = zip(run.metadata.counters, tally.counter_sums, tally.counter_games, effects, strict=True)
        rules = [
            {"counter": name, "rule": labels[name], "mean": total / run.games} | rate(int(count), run.games, effect)
            for name, total, count, effect in counted
            if name in labels
        ]
        differing = [int((other.tally.hashes != tally.hashes)[:compared].sum()) for other in others]
        changed = [{"reading": label} | rate(count, compared) for label, count in zip(readings, differing, strict=True)]
        return answer(
            {"rules": rules, "readings": changed}, [run], switched_off=list(config.game.switched_off(config.rules))
        )

    return Question("usage", config, jobs, solve, given={"games": games})
