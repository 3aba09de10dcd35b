"""The built-in players at a game of OpenSpiel's: what they cost there, and when they are refused."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from steelyard.simulator.errors import CannotSearch
from steelyard.simulator.game import Json
from steelyard.simulator.openspiel.game import SpielGame, sampler_for
from steelyard.simulator.openspiel.sampling import SIMULTANEOUS
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.strategies.family import LADDER, Family, Parameters

_SLOWEST_RUNG = 6
"""The most seconds that a rung may take over a game, by its declared cost. A search with set playouts has no limit."""
_WHOLE_PLAYOUT, _IN_PYTHON = 1000, 10
_SAMPLE_STEPS = {None: 0, "openspiel": 1, "replay": 5}
"""What a sample costs, in random games."""


class NoSearch(CannotSearch):
    """Unlike a designer's file, this game is not the user's to mend."""

    def __str__(self) -> str:
        return f"{self.cause}\nUse --strategy random, or a strategy of your own."


def _step_cost(game: SpielGame, rules: Any) -> float:
    found = game.findings(rules)
    return (2.5e-6 + 3e-8 * found.branching + 2e-7 * found.outcomes) * (
        _IN_PYTHON if "python_" in str(game.spec) else 1
    )


def random_cost(game: SpielGame, rules: Any) -> float:
    return 2e-5 + game.findings(rules).moves * _step_cost(game, rules) + game.loaded(rules).solver_seconds


def player(game: SpielGame, family: Family, parameters: Parameters, rules: Any, common: Json) -> PlainPlayer:
    at_random = PlainPlayer(**common, noise=parameters.noise, choose=None)
    if not (choose := family.choose):
        return replace(at_random, cost=random_cost(game, rules))
    name, loaded, profile = common["name"], game.loaded(rules), game.profile_under(rules)
    if loaded.solver_seconds:
        raise NoSearch(
            f"{name} cannot play {game.spec}: each game that it tried out would need a slow solver to score it."
        )
    sampler, fault = sampler_for(loaded)
    if fault:
        raise NoSearch(f"{name} cannot play {game.spec}: {fault}.")
    settings = SimpleNamespace(**dict(parameters))
    if profile.hides:  # A proof reads the real state, and not a sample.
        settings.nodes = 0
    if not loaded.scores_in_play:  # There is nothing to judge a playout by before its end.
        settings.horizon = _WHOLE_PLAYOUT
    step = _step_cost(game, rules)
    copy = 4 * step + _SAMPLE_STEPS[sampler] * step * profile.moves
    decision = profile.branching * (copy + step) * getattr(settings, "samples", 1)
    if family.name == "mcts":
        playouts = settings.playouts * (4 if SIMULTANEOUS in game.findings(rules).first_movers else 1)
        decision += playouts * (2 * copy + step * min(settings.horizon, profile.moves / 2)) + settings.nodes * 2 * step
    if (cost := profile.moves * decision) > _SLOWEST_RUNG and name.lower() in LADDER:
        raise NoSearch(
            f"{name} cannot play {game.spec} in a useful time: a game would take it roughly {cost:,.0f} seconds. "
            f"To wait for that, name its search: --strategy {common['spec']}"
        )

    def search(turn: Turn) -> int:
        state = turn.state.copy()
        state.has_texts, state.sampler = False, sampler
        return choose(turn._replace(state=state, moves=state.moves(turn.seat)), settings, profile)

    return replace(at_random, cost=cost, choose=search)
