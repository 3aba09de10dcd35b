"""A player of a plain Python game, and the decision that it is asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.players import Player
from steelyard.simulator.stream import Stream
from steelyard.simulator.teams import Teams


class Turn(NamedTuple):
    """A decision, as a strategy of a plain game is asked for it. It holds no other seat's simultaneous pick."""

    adapter: Adapter
    state: Any
    seat: int
    seats: int
    moves: Sequence[Any]
    rng: Stream
    halt: Halt
    game_index: int
    length: int

    @property
    def teams(self) -> Teams:
        return self.adapter.teams(self.seats)


@dataclass(frozen=True, kw_only=True)
class PlainPlayer(Player):
    choose: Callable[[Turn], int] | None
    """The strategy: a function that gives the index of one of a turn's moves. None plays at random."""
    noise: float = 0
    holds_gil = True

    @property
    def searches(self) -> bool:
        """Whether this is a built-in strategy that thinks ahead on copies of the game."""
        return bool(self.choose and not self.code)

    def pick(self, turn: Turn) -> int:
        """The index of the player's move: its strategy's choice or, with the chance `noise`, a random one."""
        if not self.choose or (self.noise and turn.rng.random() < self.noise):
            return turn.rng.randrange(len(turn.moves))
        return briefly(self.choose, turn)


def briefly(choose: Callable[[Turn], int], turn: Turn) -> int:
    """Asks a strategy. In machine code, this also frees all that it made, such as its copies of the game."""
    return choose(turn)
