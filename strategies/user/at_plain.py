"""Hosting a user's strategy at a plain Python game."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from steelyard.simulator.errors import InputError, counted
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import copy_of
from steelyard.simulator.players import Player
from steelyard.strategies.user.decorators import kind_of
from steelyard.strategies.user.strategy import UserStrategy


@dataclass(frozen=True, kw_only=True)
class _Hosted(PlainPlayer):
    made_from: tuple[UserStrategy, float]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker makes `choose` again, since the function that it holds cannot be imported there by name."""
        return host, self.made_from


def host(strategy: UserStrategy, random_cost: float) -> Player:
    if kind_of(strategy.function) == "batched":
        raise InputError(f"{strategy.label} is a batch strategy, which needs a compiled game.")
    ask, made_from = _asking(strategy), (strategy, random_cost)
    return _Hosted(**strategy.as_player(), cost=10 * random_cost, noise=strategy.noise, choose=ask, made_from=made_from)


def _asking(strategy: UserStrategy) -> Callable[[Turn], int]:
    function, parameters, takes_seat = strategy.function, dict(strategy.parameters), strategy.takes_seat

    def ask(turn: Turn) -> int:
        turn.halt.check()
        view, moves = turn.adapter.view(turn.state, turn.seat, turn.rng), copy_of(list(turn.moves), turn.rng)
        named = parameters | {"seat": turn.seat} if takes_seat else parameters
        try:
            choice = function(view, list(moves), turn.rng, **named) if named else function(view, list(moves), turn.rng)
        except (Exception, SystemExit) as error:
            raise _failure(strategy, turn, error) from None
        if choice not in moves:
            raise _failure(strategy, turn, strategy.not_a_move(choice, moves))
        return int(moves.index(choice))

    return ask


def _failure(strategy: UserStrategy, turn: Turn, cause: BaseException | str) -> InputError:
    return strategy.failure(turn.game_index, f"as seat {turn.seat}, after {counted(turn.length, 'move')}", cause)
