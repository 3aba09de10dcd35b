"""The game as a seat may imagine it, and trying a move there."""

import operator
from typing import Any

from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.strategies.learning.codes import by_code
from steelyard.strategies.search.proof import try_move


class _Unordered:
    """An `rng` for `sample` that first sorts what it is to shuffle, so that no trace of the real order is left."""

    def __init__(self, rng: Any) -> None:
        self.rng = rng

    def shuffle(self, items: Any) -> None:
        if type(items) is list:
            items[:] = by_code(items)
        self.rng.shuffle(items)

    def sample(self, population: Any, k: int, **more: Any) -> Any:
        return self.rng.sample(population if more else _in_order(population), k, **more)

    def choice(self, items: Any) -> Any:
        return self.rng.choice(_in_order(items))

    def __reduce__(self) -> tuple[Any, ...]:
        """If a game keeps it, the game's copies get the stream itself."""
        return operator.getitem, ([self.rng], 0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rng, name)


def _in_order(items: Any) -> Any:
    return by_code(items) if type(items) is list else items


def new_dice(turn: Turn) -> SharedRng:
    return SharedRng(int(turn.rng.random() * 1e15))


def imagine(adapter: Adapter, state: Any, seat: int, dice: SharedRng) -> Any:
    """The game with all that a seat cannot see dealt again. With no secrets it is the game itself, so only read it."""
    if adapter.has_sample:
        state = adapter.copy(state, dice)
        state.sample(seat, _Unordered(dice))
    return state


def _is_a_value(move: Any) -> bool:
    """Whether a move holds no part of the game, so that any copy can play it."""
    if type(move) is tuple:
        for part in move:
            if not _is_a_value(part):
                return False
        return True
    return type(move) is str or type(move) is int or move is None


def after(turn: Turn, world: Any, pick: int, dice: SharedRng, at_once: bool) -> Any:
    """A copy of `world` in which one of the turn's moves has been played."""
    state, move = turn.adapter.copy(world, dice), turn.moves[pick]
    if not at_once and _is_a_value(move):
        turn.adapter.play(state, move, dice)
    else:
        try_move(turn, state, pick, dice)
    return state
