"""Forks: games that are alike up to one choice and then part, to measure how much that choice matters.

The `repeats` games of a deal all follow one random game up to a choice, picked at random among its real choices. There
the player chooses twice, with new luck of its own. Half the games go on from each choice, each with its own dice.
A row's `length` is the number of real choices in the game that was followed, for which this one stands. It is 0, and
nothing is played, if the player chose the same both times.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import Chunk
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
    """One game in progress: a deal, after the moves with these indices."""

    def __init__(self, adapter: Adapter, setup: Conditions, deal: int, halt: Halt, picks: list[int]) -> None:
        self.adapter, self.setup, self.deal, self.halt = adapter, setup, deal, halt
        self.dice, self.picks, self.seats = ChanceRng(), list[int](), len(setup.strategies)
        self.choices = list[int]()
        """The number of each move at which a player had several to choose from."""
        self.reseed(deal, _FOLLOWED)
        self.state = adapter.new(dict(setup.rules), self.dice)
        self.follow(picks)

    def reseed(self, index: int, purpose: int) -> None:
        keys = SharedRng(int(keys_of(self.setup.seed, np.array([index]), 100 + purpose)[0]))
        self.dice.counter, self.dice.gauss_next = keys.getrandbits(64), None
        self.streams = [SharedRng(keys.getrandbits(64)) for _ in range(self.seats)]

    def choose(self, state: Any, seat: int, moves: list[Any]) -> int:
        length = len(self.picks)
        self.choices += [length] * (len(moves) > 1)
        turn = Turn(self.adapter, state, seat, self.seats, moves, self.streams[seat], self.halt, self.deal, length)
        return cast(PlainPlayer, self.setup.strategies[seat]).pick(turn)

    def follow(self, picks: list[int]) -> None:
        coming = iter(picks)
        self._play_on(len(picks), lambda *_: next(coming))

    def finish(self) -> None:
        self._play_on(self.setup.rules.max_moves - len(self.picks), self.choose)

    def _play_on(self, limit: int, choose: Callable[..., int]) -> None:
        self.adapter.play_on(self.state, self.dice, self.picks, limit, choose, dict.fromkeys(range(self.seats)))


def play_forks(adapter: Adapter, setup: Conditions, chunk: Chunk, halt: Halt) -> None:
    forks = dict[int, tuple[int, list[int], list[int]]]()
    with adapter.blaming():
        for row, index in enumerate(chunk.index.tolist()):
            halt.check()
            deal, arm = divmod(2 * index // setup.repeats, 2)
            weight, shared, picks = forks[deal] = forks.get(deal) or _fork(adapter, setup, deal, halt)
            if weight:
                branch = _Branch(adapter, setup, deal, halt, shared)
                branch.reseed(index, _GOING_ON)
                branch.follow([picks[arm]])
                branch.finish()
                winners = adapter.winners(branch.state, branch.seats)
                chunk.length[row], chunk.winners[row] = weight, mask_of(winners or ())


def _fork(adapter: Adapter, setup: Conditions, deal: int, halt: Halt) -> tuple[int, list[int], list[int]]:
    """Picks a choice at which to fork a deal. Gives the number of choices, the moves before it, and two made at it."""
    followed = _Branch(adapter, setup, deal, halt, [])
    followed.finish()
    if not followed.choices:
        return 0, [], []
    followed.reseed(deal, _PICKED)
    shared, picks = followed.picks[: followed.dice.choice(followed.choices)], []
    state = (branch := _Branch(adapter, setup, deal, halt, shared)).state
    for arm in range(2):
        branch.reseed(2 * deal + arm, _CHOSEN)
        picks.append(branch.choose(state, adapter.seat(state, branch.seats), adapter.moves(state)))
    return len(followed.choices) * (picks[0] != picks[1]), shared, picks
