"""The families of strategies for plain Python games: `heuristic`, which looks one move ahead, and `mcts`."""

from typing import Any

from pydantic import Field, create_model

from steelyard.simulator.game import Json
from steelyard.simulator.plain.game import GameProfile, PlainGame
from steelyard.simulator.plain.player import Turn
from steelyard.strategies.family import Family, Parameters
from steelyard.strategies.search.proof import best_at_once, best_of, sampler, try_move
from steelyard.strategies.search.tree import PlainSearch, tree_search

_WIN = 1e9


def look_ahead(turn: Turn, weights: Any, profile: GameProfile) -> int:
    adapter, sample, values = turn.adapter, sampler(turn, turn.rng), dict.fromkeys(range(len(turn.moves)), 0.0)
    teams = turn.teams
    for pick in [*values] * weights.samples * (len(values) > 1):
        turn.halt.check()
        try_move(turn, state := sample(), pick, turn.rng)
        if (winners := adapter.winners(state, turn.seats)) or (winners is not None and teams.is_cooperative):
            values[pick] += _WIN if turn.seat in winners else -_WIN
            continue
        scores = teams.scores(adapter.scores(state, turn.seats))
        lead = scores.pop(teams.numbers[turn.seat]) - max(scores, default=0)
        values[pick] += weights.scores * lead
        if profile.features:
            values[pick] += sum(getattr(weights, name, 0) * value for name, value in state.features(turn.seat).items())
    if len(winning := [pick for pick in values if values[pick] >= _WIN * weights.samples]) > 1:
        values = {pick: values[pick] for pick in best_at_once(turn, winning)[0]}  # Some may only have been lucky.
    return best_of(turn, values)


def plain_families(game: PlainGame) -> list[Family]:
    profile = game.profile
    fields: Json = {name: (float, Field(0, description="A feature of the game.")) for name in profile.features}
    fields["scores"] = float, Field(0, description="The lead in score over the best rival, or else the score.")
    fields["samples"] = int, Field(1, ge=1, le=10_000, description="Tries of each move, for a game of chance.")

    def search_cost(search: PlainSearch) -> float:
        playouts = search.playouts * (3e-5 + 3e-6 * min(search.horizon, profile.moves / 2))
        proofs = 2e-6 * search.nodes * (game.adapter.has_no_secrets and not game.has_deal)
        return profile.moves * (playouts + proofs + 1.5e-5 * profile.branching)

    return [
        Family(
            name="heuristic",
            meaning="Wins if it can, and otherwise plays the move after which the weighted features are highest.",
            version=2,
            parameters=create_model("Weights", __base__=Parameters, **fields),
            choose=look_ahead,
            cost=lambda weights: 1.2e-5 * profile.moves * profile.branching * weights.samples,
        ),
        Family(
            name="mcts",
            meaning="Knows only the rules: plays random games from each move, and samples what it cannot see.",
            version=2,
            parameters=PlainSearch,
            choose=tree_search,
            cost=search_cost,
        ),
    ]
