"""What does a change do? The game is played with and without it (the two arms), on the same deals."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Unpack

import numpy as np

from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.request.values import as_played
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import Estimate, mean_interval, mean_of, paired, variance_of
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.payoff import payoff
from steelyard.simulator.tally import histogram

Outcome = tuple[str, int]
"""A game's ending, and a bit for each of its winners."""


def compare(game: str, *, change: Mapping[str, Any], games: Count | None = None, **common: Unpack[Common]) -> Result:
    """The effect of a change of rules or strategies. See `.sides`, `.seats`, `.length` and `.ends`."""
    if not change or not isinstance(change, Mapping):
        raise InputError("Say what to change, as in --change farmer_reveals=5.")
    return ask(game, lambda config: plan_compare(config, dict(change), games), **common)


def plan_compare(config: Config, change: Json, asked: Count | None) -> Question:
    setups = config.setup, (changed := FairnessTarget().changed(config, change)).setup
    games = min(config.games(asked), changed.games(asked))
    told = {name: as_played(changed, name, value) for name, value in change.items()}

    def solve(runner: Runner) -> Answer:
        pairs = Pairs(list(config.game.endings))
        for before, after in runner.together(setups, games):
            pairs.add(before, after)
        runs = [runner.result(setup) for setup in setups]
        old, new = (run.to_dict() for run in runs)
        both = [side for side in old["sides"] if side in new["sides"]]
        seats = {side: [[n for n, name in enumerate(s.sides) if name == side] for s in setups] for side in both}
        sides = {side: pairs.wins(*in_arms) for side, in_arms in seats.items()}
        shared_seats = enumerate(zip(*(setup.sides for setup in setups), strict=False))
        tables = {
            "sides": [{"side": side} | row for side, row in sides.items()],
            "seats": [{"seat": seat, "side": side} | pairs.wins([seat], [seat]) for seat, (side, _) in shared_seats],
            "length": [{"before": old["mean_length"], "after": new["mean_length"]} | pairs.length().named("change")],
            "ends": [{"end": end} | pairs.ending(end) for end in pairs.endings if end in old["ends"] | new["ends"]],
        }
        return answer(tables, runs, before=old, after=new, sides=sides, changes=told)

    given = {"games": games, "change_in_words": config.game.tell_changes(told)}
    return Question("compare", config, [Job(setup, games) for setup in setups], solve, {"change": told}, given)


class Pairs:
    """Counts the pairs of outcomes when the same deals are played before and after a change."""

    def __init__(self, endings: list[str]) -> None:
        self.endings = endings
        self._outcomes, self._lengths = Counter[int](), Counter[int]()

    def add(self, before: Chunk, after: Chunk) -> None:
        old, new = (chunk.end.astype(np.int64) << 16 | chunk.winners for chunk in (before, after))
        self._outcomes.update(histogram(old << 32 | new))
        self._lengths.update(histogram(after.length - before.length))

    def _count(self, measure: Callable[[Outcome, Outcome], float]) -> Counter[float]:
        counts = Counter[float]()
        for key, count in self._outcomes.items():
            old, new = ((self.endings[part >> 16], part & 0xFFFF) for part in divmod(key, 1 << 32))
            counts[measure(old, new)] += count
        return counts

    def _row(self, before: Callable[[Outcome], float], after: Callable[[Outcome], float]) -> Json:
        old, new = self._count(lambda a, _: before(a)), self._count(lambda _, b: after(b))
        changes = self._count(lambda a, b: after(b) - before(a))
        spread = variance_of(changes)
        # How many times the games two unpaired runs would need, for the same precision.
        saving = (variance_of(old) + variance_of(new)) / spread if spread else None
        return {"before": mean_of(old), "after": mean_of(new), **paired(changes).named("change"), "saving": saving}

    def wins(self, old_seats: list[int], new_seats: list[int]) -> Json:
        """The change in these seats' win rate. Unfinished games widen its interval: they could go either way."""

        def share(seats: list[int], unfinished: int) -> Callable[[Outcome], float]:
            def part(game: Outcome) -> float:
                return float(sum(payoff(game[1], seat, game[1].bit_length(), Fraction(1)) for seat in seats))

            return lambda game: unfinished if game[0] == "unfinished" else part(game)

        worst = self._row(share(old_seats, 1), share(new_seats, 0))
        best = self._row(share(old_seats, 0), share(new_seats, 1))
        return self._row(share(old_seats, 0), share(new_seats, 0)) | {"low": worst["low"], "high": best["high"]}

    def ending(self, name: str) -> Json:
        return self._row(*[lambda game: int(game[0] == name)] * 2)

    def length(self) -> Estimate:
        count, mean = self._lengths.total(), mean_of(self._lengths)
        return mean_interval(mean, variance_of(self._lengths) * count / max(1, count - 1), count)
