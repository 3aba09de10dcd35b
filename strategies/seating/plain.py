"""The players of a designer's own game: a generic ladder, and the strategies in its file."""

from typing import Any

from steelyard.simulator.errors import CannotSearch
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.user.contract import UserGame
from steelyard.strategies.family import Preset, Roster, random_family
from steelyard.strategies.search.plain import plain_families


def own_roster(game: UserGame) -> Roster:
    if isinstance(game, PlainGame):
        specs = (
            "mcts,playouts=4,horizon=4,noise=0.15",
            "mcts,playouts=16,horizon=4,nodes=100",
            "mcts,playouts=120,horizon=8,nodes=4000",
        )
        families = [random_family(3e-6 * game.profile.moves), *plain_families(game)]
    else:
        specs = "mcts,playouts=10,noise=0.15", "mcts,playouts=60", "mcts,playouts=3000"
        families = [random_family(1e-6)]
    meanings = ("Glances at a move or two, and often slips.", "Tries a few lines of play.", "Tries many lines of play.")
    presets = dict(zip(("novice", "casual", "expert"), map(Preset, specs, meanings), strict=True))
    return Roster(families=families, presets=presets)


def refuse_open_cards(game: UserGame, rules: Any, strategy: str) -> None:
    """A search plays on copies of the game, which would show it whatever is hidden."""
    if isinstance(game, PlainGame):
        hides = hasattr(game.kind, "view") or game.profile.shuffles or game.profile_under(rules).shuffles
        can_sample = hasattr(game.kind, "sample")
        signature = "def sample(self, seat, rng)"
    else:
        module = game.source.module
        hides, can_sample = (hasattr(module, "PRIVATE") or hasattr(module, "HIDDEN"), hasattr(module, "imagine"))
        signature = "def imagine(rules, state, rng)"
    if hides and not can_sample:
        raise CannotSearch(
            f"{game.spec} has a deal or hidden information, and no way to sample it, "
            f"so {strategy} would see the cards.\n"
            f"Add `{signature}`, which deals again all that the seat to move cannot see "
            "(it may do nothing, if all lies open)."
        )
