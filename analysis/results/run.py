"""`Run`: the win rates, endings, lengths and scores of one batch of games."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from steelyard.analysis.results.by_deal import faction_wins, seat_effect
from steelyard.analysis.results.by_learner import training_effect
from steelyard.analysis.results.shown import Shown
from steelyard.analysis.results.undeclared import undeclared_teams
from steelyard.analysis.stats.deals import Wins
from steelyard.analysis.stats.intervals import Estimate, mean_interval, mean_of, variance_of
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.tally import DISTINCT_AMONG, Tally

if TYPE_CHECKING:
    from pandas import DataFrame


def frame(rows: Any, index: str) -> "DataFrame":
    import pandas  # Slow to import, and the command line seldom needs it.

    return pandas.DataFrame(rows).set_index(index)


def _ends_so(wanted: str, end: str, _: int) -> bool:
    return end == wanted


@dataclass(repr=False)
class Run(Shown):
    """The figures of a batch of games, as tables. In each, `low` and `high` bound a rate's 95% interval."""

    metadata: Metadata
    """The game, rules, strategies and seed."""
    tally: Tally
    seconds: float = 0.0
    alpha: float = 0.05
    """The error rate of its intervals. It is lower if the run could stop early, since each look takes a part."""
    sample: Chunk | None = None
    """The first games, with their moves, if those were logged."""
    notes: tuple[str, ...] = ()
    engine: str | None = None
    """`python` if Python played all of a plain game's run, and else `native`. It is None if a folder does not say."""
    bots: list[Json] = field(default_factory=list)
    """How its learned players stand against each bot in the game's file."""

    def __dir__(self) -> list[str]:
        """The attributes that users may rely on. Those that only questions use are left out, to stay free to change."""
        return [name for name in super().__dir__() if name not in ("tally", "alpha", "sample", "notes", "undeclared")]

    def __repr__(self) -> str:
        return f"{self.metadata.title}, {self.games:,} games\n{self.sides}"

    @property
    def games(self) -> int:
        return self.tally.games

    @property
    def interpreted(self) -> int:
        """The number of games of a native run that Python had to play."""
        return self.tally.interpreted if self.engine == "native" else 0

    @property
    def digest(self) -> str:
        """A hash of all the games, in hexadecimal. It changes if any game's moves or result do."""
        return f"{self.tally.digest:016x}"

    @property
    def seats(self) -> "DataFrame":
        return frame(self._seat_rows(), "seat")

    @property
    def sides(self) -> "DataFrame":
        return frame([{"side": side, **row} for side, row in self._side_rows().items()], "side")

    @property
    def factions(self) -> "DataFrame":
        """Each faction's share of the decided games in which it sat, strongest first. It is empty if none rotate."""
        return frame(self._faction_rows() or {name: [] for name in ("name", "games", "rate", "low", "high")}, "name")

    @property
    def ends(self) -> "DataFrame":
        rows = []
        for end, count in self._ends().items():
            effect = training_effect(self.metadata, self.tally, partial(_ends_so, end))
            low, high = Wins(count, self.games).over(max(effect, self.metadata.rotations)).interval()
            rows.append({"end": end, "games": count, "rate": count / self.games, "low": low, "high": high})
        return frame(rows, "end")

    @property
    def lengths(self) -> "DataFrame":
        """The number of games of each length."""
        return frame([{"length": n, "games": count} for n, count in sorted(self.tally.lengths.items())], "length")

    @property
    def scores(self) -> "DataFrame":
        """A table of final scores: a row for each score, a column for each seat, and counts of games in the cells."""
        values = sorted(sum(self.tally.scores, Counter()))
        by_seat = {seat: [counts[value] for value in values] for seat, counts in enumerate(self.tally.scores)}
        return frame({"score": values} | by_seat, "score")

    @property
    def counters(self) -> "DataFrame":
        """The mean of each of the game's counters, and the share of games in which it is not zero."""
        means, rates = self.tally.counter_sums / self.games, self.tally.counter_games / self.games
        return frame({"counter": self.metadata.counters, "mean": means, "rate": rates}, "counter")

    @property
    def warnings(self) -> list[str]:
        """Sentences that give reasons not to take the figures at face value, such as many unfinished games."""
        found = [*self.metadata.warnings, *self.notes, *filter(None, [self.undeclared])]
        if self.unfinished > 0.01 * self.games:
            found.append(
                f"{self.unfinished / self.games:.1%} of the games were cut off unfinished. They are not "
                "draws: each interval's low end counts them as lost, and its high end as won."
            )
        sampled = min(self.games, DISTINCT_AMONG)
        distinct = len(set(self.tally.hashes[:sampled].tolist()))
        if 4 * distinct <= sampled and set(self.metadata.strategies) != {"random"}:
            found.append(
                f"Only {distinct:,} of the first {sampled:,} games differ, so the intervals say little "
                "about the game. Give the strategies some noise."
            )
        return found

    @property
    def undeclared(self) -> str | None:
        """A warning, if seats always win together and the game does not say so. Its shares then mean nothing."""
        return undeclared_teams(self.metadata, self.tally)

    def to_dict(self) -> Json:
        """The summary that `--json` prints."""
        return {
            **{key: getattr(self.metadata, key) for key in ("game", "rules", "strategies", "seed")},
            "games": self.games,
            "seats": self._seat_rows(),
            "sides": self._side_rows(),
            **({"factions": rows} if (rows := self._faction_rows()) else {}),
            **({"bots": self.bots} if self.bots else {}),
            "draws": self.draws,
            "losses": self.losses,
            "unfinished": self.unfinished,
            "ends": {end: count for end, count in self._ends().items() if count},
            "mean_length": mean_of(self.tally.lengths),
            "digest": self.digest,
            "engine": self.engine,
            "interpreted": self.interpreted,
            "seconds": round(self.seconds, 6),
            "warnings": self.warnings,
        }

    @property
    def unfinished(self) -> int:
        return self._ends().get("unfinished", 0)

    @property
    def draws(self) -> int:
        return self.tally.without_winners - self.unfinished - self.losses

    @property
    def losses(self) -> int:
        """The finished games without winners, in a co-operative or solo game. In any other they are draws."""
        return self.tally.without_winners - self.unfinished if self.metadata.teams.is_cooperative else 0

    @property
    def ties(self) -> int:
        """The number of games in which all rivals share the win. Such a game is like a draw, but evens out shares."""
        teams, outcomes = self.metadata.teams, self.tally.outcomes.items()
        return sum(count for (_, mask), count in outcomes if (mask & teams.first_bits).bit_count() == len(teams) > 1)

    def _ends(self) -> dict[str, int]:
        return {name: self.tally.ended(number) for number, name in enumerate(self.metadata.endings)}

    def _seat_rows(self) -> list[Json]:
        return [
            {"seat": seat, "side": side, **self._rate([seat]), "mean_score": mean_of(self.tally.scores[seat])}
            for seat, side in enumerate(self.metadata.sides)
        ]

    def _side_rows(self) -> dict[str, Json]:
        sides = self.metadata.sides
        return {side: self._rate([seat for seat, name in enumerate(sides) if name == side]) for side in sides}

    def _faction_rows(self) -> list[Json]:
        found = faction_wins(self.tally.rotations).items()
        return [{"name": name, "games": games} | wins.named("rate", self.alpha) for name, (games, wins) in found]

    def win_rate(self, seat: int) -> Estimate:
        row = self._rate([seat])
        return Estimate(row["rate"], row["low"], row["high"])

    def _rate(self, seats: list[int]) -> Json:
        teams, effect = self.metadata.teams, float(self.metadata.rotations)
        wins = self.tally.wins(seats, teams)
        if self.tally.rotations and set(seats) <= set(teams.of[seats[0]]):
            effect = seat_effect(self.tally.rotations, seats[0], with_draws=True)
        effect = max(effect, training_effect(self.metadata, self.tally, lambda _, mask: teams.total(mask, seats)))
        low, high = Wins(float(wins), self.games, self.unfinished).over(effect).interval(self.alpha)
        count = int(wins) if wins.denominator == 1 else float(wins)
        return {"wins": count, "rate": float(wins / self.games), "low": low, "high": high}


def mean_length(run: Run) -> Estimate:
    """The games of one deal count as one, since they may well be alike."""
    lengths, deals = run.tally.lengths, max(2, run.games // run.metadata.rotations)
    return mean_interval(mean_of(lengths), variance_of(lengths), deals)
