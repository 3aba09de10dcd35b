"""A first look at a game, from which a net knows how to read it."""

from statistics import fmean
from typing import Any

from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.plain.rng import SharedRng, copy_of
from steelyard.strategies.learning.imagining import imagine
from steelyard.strategies.learning.network import Sight, lead_of
from steelyard.strategies.learning.survey import survey

_LOOKS, _LONGEST = 16, 3000
"""About how many positions of a game are looked at; and the moves after which it is given up."""


def look_over(game: PlainGame, rules: Any, seed: int, halt: Halt) -> tuple[Sight, int]:
    """How to read a game, from some random games in Python; and the moves of the longest of those."""
    adapter, teams, rng = game.adapter, game.teams(rules), SharedRng(seed)
    seats, seen, scores, leads, features, finals, longest = len(teams.sides), [], [], [], [], [], 0
    mixes = not adapter.has_no_secrets

    def choose(state: Any, seat: int, moves: list[Any]) -> int:
        nonlocal mixes
        mixes = mixes or adapter.first_mover(state, seats) < 0
        if rng.random() * game.profile.moves < _LOOKS:
            halt.check()
            seat = seat if rng.random() < 0.5 else rng.randrange(seats)
            world = copy_of(imagine(adapter, state, seat, rng), rng)
            seen.append(world.view(seat) if adapter.has_view else world)
            scores.append(adapter.scores(world, seats))
            leads.append(lead_of(teams, scores[-1], seat))
            features.append(world.features(seat) if adapter.has_features else None)
        return rng.randrange(len(moves))

    with game.playing, adapter.blaming(lambda: " in a game that a player learns from"):
        for index in range(max(24, min(200, int(400 / game.profile.moves)))):
            state, picks = adapter.new(dict(game.rules_at(rules, seed, index)), rng), list[int]()
            adapter.play_on(state, rng, picks, min(rules.max_moves, _LONGEST), choose, [None] * seats)
            finals += [lead_of(teams, adapter.scores(state, seats), seat) for seat in range(seats)]
            longest = max(longest, len(picks))
    # A team without a rival has no lead, so its score is measured by how it varies.
    middle = fmean(finals) if teams.is_cooperative else 0
    spread = max(1, round(fmean(abs(final - middle) for final in finals)))
    view = survey(seen, seats, is_relative=adapter.has_view)
    by_seat, lead, named = (survey(some, seats, is_relative=True) for some in (scores, leads, features))
    return Sight(view, by_seat, lead, named, spread, round(middle), mixes and len(teams) > 1), longest
