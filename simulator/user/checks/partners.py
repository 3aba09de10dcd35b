"""Which seats of a plain Python game never win apart in random play, and so may be partners."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.teams import alike
from steelyard.simulator.user.checks.probing import seeds
from steelyard.simulator.user.class_game import ClassGame

_MOVES = 3000


@lru_cache(maxsize=256)
def never_apart(game: ClassGame, rules: Any) -> list[list[int]]:
    teams, results = game.teams(rules), set[int]()
    seats, adapter = len(teams.sides), game.adapter
    with suppress(InputError), adapter.blaming():  # The run itself tells of a crash.
        for seed in seeds(game, _MOVES, most=60):
            if len(alike([list(range(seats))], results)) == len(teams):
                break
            match = game.deal(rules, 0, seed)
            adapter.play_randomly(match.state, seats, SharedRng(seed), min(_MOVES, rules.max_moves))
            results.add(mask_of(adapter.winners(match.state, seats) or ()))
    return alike([list(range(seats))], results)
