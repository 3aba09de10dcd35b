"""Games that part at one choice, to measure how much that choice matters.

The `repeats` games of a deal all follow one random game up to a choice, picked at random among its real choices. There
the player chooses twice, with new luck of its own. Half the games go on from each choice, each with its own dice.
A row's `length` is the number of real choices in the game that was followed, for which this one stands. It is 0, and
nothing is played, if the player chose the same both times.
"""

from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.game import PlainGame, PlainPlayer, Turn, pick_move
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
from steelyard.simulator.setups import Setup
from steelyard.simulator.stream import keys_of

_FOLLOWED, _PICKED, _CHOSEN, _GOING_ON = range(4)
"""The purposes for which streams are keyed."""


class _Table:
    """One game in progress."""

    def __init__(self, game: PlainGame, setup: Setup, deal: int, halt: Halt, picks: list[int]) -> None:
        self.game, self.setup, self.deal, self.halt = game, setup, deal, halt
        self.dice, self.picks, self.seats = ChanceRng(), list[int](), len(setup.strategies)
        self.reseed(deal, _FOLLOWED)
        self.state = game.new(dict(setup.rules), self.dice)
        for pick in picks:
            self.play(pick)

    def reseed(self, index: int, purpose: int) -> None:
        keys = SharedRng(int(keys_of(self.setup.seed, np.array([index]), 100 + purpose)[0]))
        self.dice.counter, self.dice.gauss_next = keys.getrandbits(64), None
        self.streams = [SharedRng(keys.getrandbits(64)) for _ in range(self.seats)]

    def choose(self) -> int:
        seat, moves = self.game.seat_of(self.state, self.seats), self.game.moves_of(self.state)
        turn = Turn(
            self.game, self.state, seat, self.seats, moves, self.streams[seat], self.halt, self.deal, len(self.picks)
        )
        return pick_move(cast(PlainPlayer, self.setup.strategies[seat]), turn)

    def play(self, pick: int) -> None:
        self.game.move(self.state, self.game.moves_of(self.state)[pick], self.dice)
        self.picks.append(pick)

    def finish(self) -> list[int]:
        """Plays to the end, and gives the number of each move that was a real choice."""
        choices = []
        while self.winners() is None and len(self.picks) < self.setup.rules.max_moves:
            choices += [len(self.picks)] * (len(self.game.moves_of(self.state)) > 1)
            self.play(self.choose())
        return choices

    def winners(self) -> Any:
        return self.game.winners_of(self.state, self.seats)


def play_forks(game: PlainGame, setup: Setup, first: int, count: int, halt: Halt) -> Chunk:
    chunk, forks = game.blank_chunk(setup.rules, first, count), dict[int, tuple[int, list[int], list[int]]]()
    with game.blaming():
        for row, index in enumerate(chunk.index.tolist()):
            halt.check()
            deal, arm = divmod(2 * index // setup.repeats, 2)
            weight, shared, picks = forks[deal] = forks.get(deal) or _fork(game, setup, deal, halt)
            if weight:
                table = _Table(game, setup, deal, halt, shared)
                table.reseed(index, _GOING_ON)
                table.play(picks[arm])
                table.finish()
                chunk.length[row], chunk.winners[row] = weight, sum(1 << seat for seat in table.winners() or ())
    return chunk


def _fork(game: PlainGame, setup: Setup, deal: int, halt: Halt) -> tuple[int, list[int], list[int]]:
    """The number of real choices, the moves before one of them, and the two that are chosen there."""
    followed = _Table(game, setup, deal, halt, [])
    if not (choices := followed.finish()):
        return 0, [], []
    followed.reseed(deal, _PICKED)
    shared, picks = followed.picks[: followed.dice.choice(choices)], []
    table = _Table(game, setup, deal, halt, shared)
    for arm in range(2):
        table.reseed(2 * deal + arm, _CHOSEN)
        picks.append(table.choose())
    return len(choices) * (picks[0] != picks[1]), shared, picks
