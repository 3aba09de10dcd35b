"""What does a change do? The game is played with and without it (the two arms), on the same deals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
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
from steelyard.analysis.stats.deals import across_learners, widened
from steelyard.analysis.stats.intervals import Estimate, difference, mean_interval, mean_of, paired, variance_of
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName
from steelyard.simulator.players import learner_of
from steelyard.simulator.tally import histogram
from steelyard.simulator.teams import Teams

Outcome = tuple[str, int]
"""A game's ending, and a bit for each of its winners."""


def compare(
    game: GameName, *, change: Mapping[str, Any], games: Count | None = None, **common: Unpack[Common]
) -> Result:
    """The effect of a change of rules or strategies. See `.sides`, `.seats`, `.length`, `.ends`, `.factions`."""
    if not change or not isinstance(change, Mapping):
        raise InputError("Say what to change, as in --change farmer_reveals=5.")
    return ask(game, lambda config: plan_compare(config, dict(change), games), **common)


def plan_compare(config: Config, change: Json, asked: Count | None) -> Question:
    config = config.checked().as_baseline_of(change)
    setups = config.setup, (changed := FairnessTarget().changed(config, change)).setup
    games = min(config.games(asked), changed.games(asked))
    told = {name: as_played(changed, name, value) for name, value in change.items()}

    def solve(runner: Runner) -> Answer:
        rotations, learners = max(s.rotations for s in setups), max(s.learners for s in setups)
        pairs = Pairs(list(config.game.endings), [setup.teams for setup in setups], rotations, learners)
        for before, after in runner.together(setups, games):
            pairs.add(before, after)
        runs = [runner.result(setup) for setup in setups]
        old, new = (run.to_dict() for run in runs)
        both = [side for side in old["sides"] if side in new["sides"]]
        seats = {side: [[n for n, name in enumerate(s.sides) if name == side] for s in setups] for side in both}
        sides = {side: pairs.wins(*in_arms) for side, in_arms in seats.items()}
        shared_seats = [seat for seat in config.setup.teams.firsts if seat < len(changed.setup.sides)]
        tables = {
            "sides": [{"side": side} | row for side, row in sides.items()],
            "seats": [
                {"seat": seat, "side": setups[0].sides[seat]} | pairs.wins([seat], [seat]) for seat in shared_seats
            ],
            "length": [{"before": old["mean_length"], "after": new["mean_length"]} | pairs.length().named("change")],
            "ends": [{"end": end} | pairs.ending(end) for end in pairs.endings if end in old["ends"] | new["ends"]],
        }
        if factions := _factions(old, new):
            tables["factions"] = factions
        return answer(tables, runs, before=old, after=new, sides=sides, changes=told)

    given = {"games": games, "change_in_words": config.game.tell_changes(told)}
    return Question("compare", config, [Job(setup, games) for setup in setups], solve, {"change": told}, given)


def _factions(old: Json, new: Json) -> list[Json]:
    """The change in each faction's share, from the summaries of the two arms. They count as independent here."""
    before, after = (
        {row["name"]: Estimate(row["rate"], row["low"], row["high"]) for row in arm.get("factions", ()) if row["games"]}
        for arm in (old, new)
    )
    return [
        {"name": name, "before": rate.value, "after": after[name].value} | difference(after[name], rate).named("change")
        for name, rate in before.items()
        if name in after
    ]


class Pairs:
    """Counts the pairs of outcomes when the same deals are played before and after a change."""

    def __init__(self, endings: list[str], teams: Sequence[Teams], rotations: int = 1, learners: int = 1) -> None:
        """`teams` are those of each arm. `rotations` games in a row share a deal, which one of the `learners` plays."""
        self.endings, self._teams, self._rotations = endings, teams, rotations
        self._outcomes, self._lengths = Counter[int](), Counter[int]()
        self._by_learner: list[Pairs] = [Pairs(endings, teams) for _ in range(learners) if learners > 1]

    def add(self, before: Chunk, after: Chunk) -> None:
        old, new = (chunk.end.astype(np.int64) << 16 | chunk.winners for chunk in (before, after))
        self._outcomes.update(histogram(old << 32 | new))
        self._lengths.update(histogram(after.length - before.length))
        for number, pairs in enumerate(self._by_learner):
            own = learner_of(before.index // self._rotations, len(self._by_learner)) == number
            pairs.add(before.rows(own), after.rows(own))

    def _across_learners(self, found: Estimate, changes: Callable[["Pairs"], Mapping[Any, int]]) -> Estimate:
        """An estimate, widened to hold the interval that the spread of the learners' own mean changes gives."""
        return across_learners(found, [mean_of(own) for own in map(changes, self._by_learner) if own])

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
        change = widened(paired(changes), self._rotations, -1)
        value, low, high = self._across_learners(change, lambda own: own._count(lambda a, b: after(b) - before(a)))  # noqa: SLF001
        change = Estimate(value, max(-1, low), min(1, high))
        return {"before": mean_of(old), "after": mean_of(new), **change.named("change"), "saving": saving}

    def wins(self, old_seats: list[int], new_seats: list[int]) -> Json:
        """The change in these seats' win rate. Unfinished games widen its interval: they could go either way."""

        def share(arm: int, unfinished: int) -> Callable[[Outcome], float]:
            teams, seats = self._teams[arm], (old_seats, new_seats)[arm]
            return lambda game: (
                unfinished if game[0] == "unfinished" else float(teams.total(game[1], seats, Fraction(1)))
            )

        worst, best = self._row(share(0, 1), share(1, 0)), self._row(share(0, 0), share(1, 1))
        return self._row(share(0, 0), share(1, 0)) | {"low": worst["low"], "high": best["high"]}

    def ending(self, name: str) -> Json:
        return self._row(*[lambda game: int(game[0] == name)] * 2)

    def length(self) -> Estimate:
        count, mean = self._lengths.total(), mean_of(self._lengths)
        found = mean_interval(mean, self._rotations * variance_of(self._lengths) * count / max(1, count - 1), count)
        return self._across_learners(found, lambda own: own._lengths)  # noqa: SLF001
