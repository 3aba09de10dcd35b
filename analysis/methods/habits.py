"""A player's habits, in the game's own words: moves that it takes or shuns, and what it ends a game with.

They are looked for in one half of the games. Those that the other half bears out are told, with that half's figures.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean, stdev
from typing import NamedTuple, cast

from steelyard.analysis.stats.intervals import mean_interval
from steelyard.simulator.chunk import MoveLog
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.setups import Setup
from steelyard.strategies.learning.codes import words_in

STAGES = "Early in", "In the middle of", "Late in"
_MOST_MOVES, _MOST_HOLDINGS, _FEWEST_CHANCES, _MARKED = 5, 2, 30, 0.1
"""How many habits of each sort are told; and the chances, and the gap in a rate, that make one."""


class Watched(NamedTuple):
    """One game, with the seats of the player whose habits are wanted."""

    setup: Setup
    log: MoveLog
    seats: Sequence[int]


class Habit(NamedTuple):
    """How often a player takes a move when it may, in a third of the game (`stage` 0 to 2) or in all of it (None)."""

    move: str
    stage: int | None
    chances: int
    rate: float
    low: float
    high: float
    usual: float


class _Choices(NamedTuple):
    """One game's counts for a move: its chances, how often it was taken, and how often random play would take it."""

    chances: float = 0
    taken: float = 0
    at_random: float = 0

    def plus(self, other: Sequence[float]) -> "_Choices":
        return _Choices(*(one + more for one, more in zip(self, other, strict=True)))


class _Notes:
    """What some games showed. Keys end with True for the player, and False for its rivals."""

    def __init__(self, games: Sequence[Watched]) -> None:
        self.games = len(games)
        self.choices = defaultdict[tuple[str, int | None, bool], dict[int, _Choices]](dict)
        """By move, stage (None for all) and player: the counts of each game."""
        self.holdings = defaultdict[str, list[tuple[float, float]]](list)
        """For each of the game's `features`: its final value for the player and for its rivals, game by game."""
        for number, game in enumerate(games):
            self._watch(number, game)

    def _watch(self, number: int, game: Watched) -> None:
        match, length = cast(PlainMatch, game.setup.deal(game.log.index)), len(game.log.moves)
        for made, move in enumerate(game.log.moves):
            if move.strip() not in (legal := [text.strip() for text in match.moves()]):
                return  # The game loops over a set, and went another way in the process that played it.
            options = defaultdict[str, list[str]](list)
            for text in legal:
                for name in _names_of(text):
                    options[name].append(text)
            for name, texts in options.items():
                for stage in (None, 3 * made // length) if len(texts) < len(legal) else ():
                    counts = self.choices[name, stage, match.seat in game.seats]
                    counts[number] = counts.get(number, _Choices()).plus(
                        (1, move.strip() in texts, len(texts) / len(legal))
                    )
            match.play(move)
        rivals = [seat for seat in range(match.seats) if seat not in game.seats]
        if match.adapter.has_features and rivals:
            with match.adapter.blaming():
                held = [match.state.features(seat) for seat in range(match.seats)]
            for name in held[0]:
                own, theirs = (fmean(held[seat].get(name, 0) for seat in seats) for seats in (game.seats, rivals))
                self.holdings[name].append((own, theirs))

    def total(self, name: str, stage: int | None = None, is_own: bool = True) -> _Choices:
        return _Choices(*map(sum, zip(*self.choices[name, stage, is_own].values(), strict=True)))

    def rate(self, name: str, stage: int | None = None, is_own: bool = True) -> float | None:
        total = self.total(name, stage, is_own)
        return total.taken / total.chances if total.chances >= _FEWEST_CHANCES else None

    def usual(self, name: str, stage: int | None) -> float:
        """The rate to set the player's against: its rivals', or else that of random play."""
        theirs, own = self.rate(name, stage, is_own=False), self.total(name, stage)
        return own.at_random / own.chances if theirs is None else theirs

    def excess(self, name: str, stage: int | None) -> list[float]:
        """In each game, how much oftener than usual the player took a move. It is empty if that is not marked."""
        if (rate := self.rate(name, stage)) is None or abs(rate - (usual := self.usual(name, stage))) < _MARKED:
            return []
        has_rivals = self.rate(name, stage, is_own=False) is not None
        if not has_rivals and self.rate(name, None, is_own=False) is not None:
            return []  # The whole game gives the better comparison.
        own, theirs = self.choices[name, stage, True], self.choices[name, stage, False]
        # The rivals' rate is an estimate too, so their own ups and downs count against the player's.
        weight = self.total(name, stage).chances / self.total(name, stage, False).chances if has_rivals else 0
        games = [(own.get(game, _Choices()), theirs.get(game, _Choices())) for game in range(self.games)]
        return [
            one.taken - usual * one.chances - weight * (other.taken - usual * other.chances) for one, other in games
        ]

    def habit(self, name: str, stage: int | None) -> Habit:
        """A move's figures. Choices within one game are not independent, so the interval goes by games."""
        total, own = self.total(name, stage), self.choices[name, stage, True].values()
        rate, each = total.taken / total.chances, total.chances / len(own)
        variance = fmean(((one.taken - rate * one.chances) / each) ** 2 for one in own)
        # The added 3 / games keeps a move that was always taken from looking certain.
        _, low, high = mean_interval(rate, variance + 3 / len(own), max(2, len(own)))
        return Habit(name, stage, round(total.chances), rate, max(0, low), min(1, high), self.usual(name, stage))

    def gaps(self, name: str) -> list[float]:
        return [own - theirs for own, theirs in self.holdings[name]]


@lru_cache(maxsize=4096)
def _names_of(text: str) -> list[str]:
    """What a move counts as: itself and, if it begins with a word and goes on, any move that begins so."""
    first, *others = words_in(text) or [""]
    return [text, f"{first} …"] if others and first.isalpha() else [text]


def _bears_out(found: list[float], again: list[float], tests: int) -> bool:
    if len(again) < 3:
        return False
    _, low, high = mean_interval(fmean(again), stdev(again) ** 2, len(again), 0.05 / tests)
    return low > 0 if fmean(found) > 0 else high < 0


def habits_in(games: Sequence[Watched], rival: str | None) -> list[str]:
    """Sentences on the habits of a player. `rival` names whoever had the other seats, if any."""
    first, second = _Notes(games[::2]), _Notes(games[1::2])
    return [*_of_moves(first, second, rival), *_of_holdings(first, second, rival)]


def move_habits(games: Sequence[Watched]) -> list[Habit]:
    """The figures of a player's habits in choosing moves, the most marked first."""
    first, second = _Notes(games[::2]), _Notes(games[1::2])
    return [second.habit(name, stage) for name, stage in _borne_out(first, second)]


def _borne_out(first: _Notes, second: _Notes) -> Iterator[tuple[str, int | None]]:
    """The moves, each with its stage, that stand out most in the first games, and do so again in the second."""
    leads = dict[str, tuple[float, int | None]]()
    for name, stage, is_own in list(first.choices):
        if is_own and (excess := first.excess(name, stage)):
            # What a player does says more than what it leaves, and the whole game a little more than a part.
            weight = abs(mean := fmean(excess)) * (1 if mean > 0 else 0.25) * (1 if stage is None else 1.3)
            leads[name] = max(leads.get(name, (0, None)), (weight, stage), key=lambda lead: lead[0])
    for name in sorted(leads, key=lambda name: -leads[name][0])[:_MOST_MOVES]:
        stage = leads[name][1]
        if _bears_out(first.excess(name, stage), second.excess(name, stage), _MOST_MOVES + _MOST_HOLDINGS):
            yield name, stage


def _of_moves(first: _Notes, second: _Notes, rival: str | None) -> Iterator[str]:
    for name, stage in _borne_out(first, second):
        when = "" if stage is None else f"{STAGES[stage]} the game, it chooses"
        sentence = f"{when or 'It chooses'} “{name}” in {second.rate(name, stage):.0%} of its chances"
        later, other = "", None if stage is None else 0 if stage == 2 else 2
        if other is not None and (rate := second.rate(name, other)) is not None:
            later = f". {STAGES[other]} the game, it does so in {rate:.0%}"
        who = "random play" if second.rate(name, stage, is_own=False) is None else rival
        against = f", against {second.usual(name, stage):.0%} for {who}"
        yield f"{sentence}{against}{later}."


def _of_holdings(first: _Notes, second: _Notes, rival: str | None) -> Iterator[str]:
    gaps = {name: gaps for name in list(first.holdings) if len(gaps := first.gaps(name)) > 2 and any(gaps)}
    sizes = {name: abs(fmean(gaps[name])) / (stdev(gaps[name]) + 1) for name in gaps}
    for name in sorted(sizes, key=lambda name: -sizes[name])[:_MOST_HOLDINGS]:
        if _bears_out(gaps[name], second.gaps(name), _MOST_MOVES + _MOST_HOLDINGS):
            own, theirs = map(fmean, zip(*second.holdings[name], strict=True))
            yield f"It ends a game with “{name}” at {own:.1f} on average, against {theirs:.1f} for {rival}."
