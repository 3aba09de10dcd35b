"""Forks: games that are alike up to one choice and then part, to measure how much that choice matters.

The `repeats` games of a deal all follow one random game up to a choice, picked at random among its real choices. There
the player chooses twice, with new luck of its own. Half the games go on from each choice, each with its own dice.
A row's `length` is the number of real choices in the game that was followed, for which this one stands. It is 0, and
nothing is played, if the player chose the same both times.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.game import Json
from steelyard.simulator.halt import Halt
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import keys_of

_FOLLOWED, _PICKED, _CHOSEN, _GOING_ON = range(4)
"""What a stream is for: the game followed, picking where it forks, the two choices there, and the games that go on."""


class _Branch:
    """One game of a deal, which follows given moves and then goes its own way."""

    def __init__(self, adapter: Adapter, setup: Conditions, rules: Json, deal: int, halt: Halt) -> None:
        self.adapter, self.setup, self.deal, self.halt = adapter, setup, deal, halt
        self.dice, self.picks, self.seats = ChanceRng(), list[int](), len(setup.strategies)
        self.choices = list[int]()
        """The number of each move at which a player had several to choose from."""
        self.reseed(deal, _FOLLOWED)
        self.state = adapter.new(rules, self.dice)

    def reseed(self, index: int, purpose: int) -> None:
        keys = SharedRng(int(keys_of(self.setup.seed, np.array([index]), 100 + purpose)[0]))
        self.dice.counter, self.dice.gauss_next = keys.getrandbits(64), None
        self.streams = [SharedRng(keys.getrandbits(64)) for _ in range(self.seats)]

    def choose(self, state: Any, seat: int, moves: list[Any]) -> int:
        length = len(self.picks)
        self.choices += [length] * (len(moves) > 1)
        turn = Turn(self.adapter, state, seat, self.seats, moves, self.streams[seat], self.halt, self.deal, length)
        return cast(PlainPlayer, self.setup.strategies[seat]).pick(turn)

    def play(self, shared: list[int], at_fork: Callable[..., int | None]) -> None:
        """Plays the moves with the `shared` indices, then the one that `at_fork` gives, if any, and on to the end."""

        def choose(*turn: Any) -> int | None:
            if len(self.picks) < len(shared):
                return shared[len(self.picks)]
            return (at_fork if len(self.picks) == len(shared) else self.choose)(*turn)

        limit = self.setup.rules.max_moves
        self.adapter.play_on(self.state, self.dice, self.picks, limit, choose, dict.fromkeys(range(self.seats)))

    def go_on(self, shared: list[int], pick: int, index: int) -> None:
        """Plays the game with this index: the shared moves, `pick`, and then the rest with luck of its own."""

        def part(*_: Any) -> int:
            self.reseed(index, _GOING_ON)
            return pick

        self.play(shared, part)


def play_forks(adapter: Adapter, setup: Conditions, rules_at: Callable[[int], Json], chunk: Chunk, halt: Halt) -> None:
    """Fills a chunk with forked games. `rules_at` gives the rules of a deal, with its line-up of factions."""
    forks = dict[int, tuple[int, list[int], list[int]]]()
    with adapter.blaming():
        for row, index in enumerate(chunk.index.tolist()):
            halt.check()
            deal, arm = divmod(2 * index // setup.repeats, 2)
            new = partial(_Branch, adapter, setup, rules_at(deal), deal, halt)
            weight, shared, picks = forks[deal] = forks.get(deal) or _fork(new)
            if weight:
                (branch := new()).go_on(shared, picks[arm], index)
                winners = adapter.winners(branch.state, branch.seats)
                chunk.length[row], chunk.winners[row] = weight, mask_of(winners or ())


def _fork(new: Callable[[], _Branch]) -> tuple[int, list[int], list[int]]:
    """Picks a choice at which to fork a deal. Gives the number of choices, the moves before it, and two made at it."""
    (followed := new()).play([], followed.choose)
    if not followed.choices:
        return 0, [], []
    followed.reseed(followed.deal, _PICKED)
    shared, picks, branch = followed.picks[: followed.dice.choice(followed.choices)], list[int](), new()

    def choose_twice(*turn: Any) -> None:
        for arm in range(2):
            branch.reseed(2 * branch.deal + arm, _CHOSEN)
            picks.append(branch.choose(*turn))

    branch.play(shared, choose_twice)
    return len(followed.choices) * (len(set(picks)) > 1), shared, picks
