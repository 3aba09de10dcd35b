"""Does a mechanism matter, and how often does a rule come into play?"""

from typing import Unpack

from steelyard.analysis.config import Config
from steelyard.analysis.inputs import Count, count_games
from steelyard.analysis.intervals import difference, rate_interval
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.ranges import readings_of
from steelyard.analysis.result import Result, answer
from steelyard.analysis.runner import Job, Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.tally import DISTINCT_AMONG


def restrictions(game: str, *, games: Count = 10_000, **common: Unpack[Common]) -> Result:
    """What it costs a casual player not to use each of the game's mechanisms. See `.restrictions`."""
    return ask(game, lambda config: plan_restrictions(config, count_games(games)), **common)


def plan_restrictions(config: Config, games: int) -> Question:
    if not (mechanisms := config.roster.restrictions):
        raise InputError(f"{config.game.title} names no mechanism that a player could do without.")
    cases = [(name, seat) for name in mechanisms for seat in config.roles]
    # The seat is casual in both arms, whoever else plays, so that the mechanism is all that differs.
    arms = [config.changed({f"strategy.{seat}": spec}) for name, seat in cases for spec in (mechanisms[name], "casual")]
    jobs = [Job(arm.setup, config.games_for(arm, games)) for arm in arms]

    def solve(runner: Runner) -> Result:
        runs, rows = runner.runs(jobs), []
        for (name, seat), without, free in zip(cases, runs[::2], runs[1::2], strict=True):
            before, after = free._win_rate(seat), without._win_rate(seat)
            head = {"mechanism": name, "seat": seat, "side": config.setup.sides[seat], "games": without.games}
            rows.append(
                head | {"with": before.value, "without": after.value} | difference(after, before).named("change")
            )
        return answer({"restrictions": rows}, runs)

    return Question("restrictions", config, jobs, solve)


def usage(game: str, *, games: Count = 10_000, **common: Unpack[Common]) -> Result:
    """How often each rule applies (`.rules`), and a game goes otherwise under each reading (`.readings`)."""
    return ask(game, lambda config: plan_usage(config, count_games(games)), **common)


def plan_usage(config: Config, games: int) -> Question:
    readings, compared = readings_of(config), min(games, DISTINCT_AMONG)
    jobs = [Job(config.setup, games), *(Job(reading.setup, compared) for reading in readings.values())]

    def rate(count: int, among: int) -> Json:
        low, high = rate_interval(count, among)
        return {"games": among, "rate": count / among, "low": low, "high": high}

    def solve(runner: Runner) -> Result:
        run, *others = runner.runs(jobs)
        tally, labels = run._tally, config.game.rule_counters
        rules = [
            {"counter": name, "rule": labels[name], "mean": total / run.games} | rate(int(count), run.games)
            for name, total, count in zip(run._about["counters"], tally.counter_sums, tally.counter_games, strict=True)
            if name in labels
        ]
        differing = [int((other._tally.hashes != tally.hashes)[:compared].sum()) for other in others]
        changed = [{"reading": label} | rate(count, compared) for label, count in zip(readings, differing, strict=True)]
        return answer({"rules": rules, "readings": changed}, [run])

    return Question("usage", config, jobs, solve)
