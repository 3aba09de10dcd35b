"""Forks: games that are alike up to one choice and then part, to measure how much that choice matters.

The `repeats` games of a deal all follow one random game up to a choice, picked at random among its real choices. There
the player chooses twice, with new luck of its own. Half the games go on from each choice, each with its own dice.
A row's `length` is the number of real choices in the game that was followed, for which this one stands. It is 0, and
nothing is played, if the player chose the same both times.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.game import Json
from steelyard.simulator.halt import Halt
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import ChanceRng, SharedRng, key_of
from steelyard.simulator.players import Conditions

FOLLOWED, PICKED, CHOSEN, GOING_ON = range(4)
"""What a stream is for: the game followed, picking where it forks, the two choices there, and the games that go on."""


class Deal(NamedTuple):
    adapter: Adapter
    setup: Conditions
    limit: int
    rules: Json
    number: int
    halt: Halt


class Branch:
    """One game of a deal, which follows given moves and then goes its own way."""

    def __init__(self, deal: Deal) -> None:
        self.adapter, self.setup, self.limit, rules, self.deal, self.halt = deal
        self.dice, self.picks, self.seats = ChanceRng(), list[int](), len(self.setup.strategies)
        self.choices = list[int]()
        """The number of each move at which a player had several to choose from."""
        self.reseed(self.deal, FOLLOWED)
        self.state = self.adapter.new(rules, self.dice)

    def reseed(self, index: int, purpose: int) -> None:
        keys = SharedRng(key_of(self.setup.seed, index, 100 + purpose))
        self.dice.counter, self.dice.gauss_next = keys.getrandbits(64), None
        self.streams = [SharedRng(keys.getrandbits(64)) for _ in range(self.seats)]

    def choose(self, state: Any, seat: int, moves: list[Any]) -> int:
        length = len(self.picks)
        self.choices += [length] * (len(moves) > 1)
        turn = Turn(self.adapter, state, seat, self.seats, moves, self.streams[seat], self.halt, self.deal, length)
        return cast(PlainPlayer, self.setup.strategies[seat]).pick(turn)

    def play(self, shared: list[int], at_fork: Callable[..., int | None], then: Callable[..., int | None]) -> None:
        """Plays the moves with the `shared` indices, then the one that `at_fork` gives, if any, and those of `then`."""

        def choose(*turn: Any) -> int | None:
            if len(self.picks) < len(shared):
                return shared[len(self.picks)]
            return (at_fork if len(self.picks) == len(shared) else then)(*turn)

        self.adapter.play_on(self.state, self.dice, self.picks, self.limit, choose, [None] * self.seats)

    def go_on(self, shared: list[int], pick: int, index: int) -> None:
        """Plays the game with this index: the shared moves, `pick`, and then the rest with luck of its own."""

        def part(*_: Any) -> int:
            self.reseed(index, GOING_ON)
            return pick

        self.play(shared, part, self.choose)


def fill_forks(
    adapter: Adapter,
    setup: Conditions,
    rules_at: Callable[[int], Json],
    chunk: Chunk,
    halt: Halt,
    run: Callable[..., Any],
) -> None:
    """Fills a chunk with forked games. `rules_at` gives the rules of a deal, with its line-up of factions."""
    forks, limit = dict[int, tuple[Deal, tuple[int, list[int], list[int]]]](), setup.rules.max_moves
    for row, index in enumerate(chunk.index.tolist()):
        halt.check()
        number, arm = divmod(2 * index // setup.repeats, 2)
        if number not in forks:
            deal = Deal(adapter, setup, limit, rules_at(number), number, halt)
            forks[number] = deal, run(_fork, deal)
        deal, (weight, shared, picks) = forks[number]
        if weight:
            chunk.length[row], chunk.winners[row] = weight, run(_winners, deal, shared, picks[arm], index)


def _winners(deal: Deal, shared: list[int], pick: int, index: int) -> int:
    (branch := Branch(deal)).go_on(shared, pick, index)
    return mask_of(deal.adapter.winners(branch.state, branch.seats) or ())


def _fork(deal: Deal) -> tuple[int, list[int], list[int]]:
    """Picks a choice at which to fork a deal. Gives the number of choices, the moves before it, and two made at it."""
    (followed := Branch(deal)).play([], followed.choose, followed.choose)
    if not followed.choices:
        return 0, [], []
    followed.reseed(followed.deal, PICKED)
    shared, picks, branch = followed.picks[: followed.dice.choice(followed.choices)], list[int](), Branch(deal)

    def choose_twice(*turn: Any) -> None:
        for arm in range(2):
            branch.reseed(2 * branch.deal + arm, CHOSEN)
            picks.append(branch.choose(*turn))

    branch.play(shared, choose_twice, choose_twice)
    return len(followed.choices) * (len(set(picks)) > 1), shared, picks
