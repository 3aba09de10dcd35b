"""Hosting a user's strategy at a plain Python game."""

from functools import partial

from steelyard.simulator.errors import InputError, counted
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import copier
from steelyard.simulator.players import Player
from steelyard.strategies.user.decorators import kind_of
from steelyard.strategies.user.strategy import UserStrategy


def host(strategy: UserStrategy, random_cost: float) -> Player:
    if kind_of(strategy.function) == "batched":
        raise InputError(f"{strategy.label} is a batch strategy, which needs a compiled game.")
    ask = partial(_ask, strategy)
    return PlainPlayer(**strategy.as_player(), cost=10 * random_cost, noise=strategy.noise, choose=ask)


def _ask(strategy: UserStrategy, turn: Turn) -> int:
    turn.halt.check()
    view = turn.adapter.view(turn.state, turn.seat, turn.rng)
    moves = copier(list(turn.moves), turn.rng)()
    where = f"as seat {turn.seat}, after {counted(turn.length, 'move')}"
    named = dict(strategy.parameters) | ({"seat": turn.seat} if strategy.takes_seat else {})
    try:
        choice = strategy.function(view, moves.copy(), turn.rng, **named)
    except (Exception, SystemExit) as error:
        raise strategy.failure(turn.game_index, where, error) from None
    if choice not in moves:
        raise strategy.failure(turn.game_index, where, strategy.not_a_move(choice, moves))
    return int(moves.index(choice))
