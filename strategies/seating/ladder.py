"""The rungs of a designer's game: which strategies `novice`, `casual` and `expert` stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from steelyard.simulator.metadata import Metadata
from steelyard.simulator.players import Player
from steelyard.strategies.family import LADDER, Family, Parameters, Preset, Roster
from steelyard.strategies.learning.family import NAME, TRAINING, is_trained_here
from steelyard.strategies.search.tree import PlainSearch
from steelyard.strategies.seating.specs import parse_spec

_SEARCHES = "Glances at a move or two, and often slips.", "Tries a few lines of play.", "Tries many lines of play."
_SEARCH_PARAMETERS = PlainSearch.model_fields.keys() - Parameters.model_fields.keys()


def _searching(prefix: str, *settings: str) -> dict[str, Preset]:
    named = zip(("novice", "casual", "expert"), settings, _SEARCHES, strict=True)
    return {prefix + rung: Preset(f"mcts,{parameters}", meaning) for rung, parameters, meaning in named}


COMPILED_RUNGS = _searching("", "playouts=10,noise=0.15", "playouts=60", "playouts=3000")
SPIEL_RUNGS = _searching("", "playouts=8,noise=0.15", "playouts=40,nodes=200", "playouts=300,nodes=3000")
PLAIN_RUNGS = {
    "novice": Preset("learned,slips=0.2,challenger=mcts_novice", "Has learned the game, and often slips."),
    "casual": Preset(
        "learned,challenger=mcts_casual", "Has learned the game by playing itself, and does not plan ahead."
    ),
    "expert": Preset(
        "learned,rollouts=64,depth=4,proofs=8000,challenger=mcts_expert",
        "Has learned the game, and tries its likeliest moves.",
    ),
    **_searching(
        "mcts_",
        "playouts=4,horizon=4,noise=0.15",
        "playouts=16,horizon=4,nodes=100",
        "playouts=120,horizon=8,nodes=4000",
    ),
}


@dataclass(frozen=True)
class Ladder:
    """What all the rungs and learned players of one command have in common."""

    searches: bool = False
    """Whether each rung stands for its `mcts_` player."""
    training: Mapping[str, str] = field(default_factory=dict)
    """Parameters for every learned player that does not set them itself."""
    across: tuple[Any, ...] = ()
    """Several sets of rules, if the nets are to learn all of those, and not only the rules that they then play."""
    former: bool = False
    """Whether each rung of a built-in game stands for the player that had it in a release."""

    def like(self, players: Sequence[Player]) -> Self:
        """The ladder whose rungs are trained as these players are or, if those only search, not at all."""
        for player in filter(is_trained_here, players):
            return replace(self, training=training_in(player.spec))
        return replace(self, searches=self.searches or any(_is_mcts(player.identity) for player in players))

    def name_for(self, name: str, given: Mapping[str, str], roster: Roster) -> tuple[str, str]:
        """The name to show for a strategy, and the one to look up.

        A rung with a parameter of `mcts` searches. One with its former player's parameters is that player.
        """
        if (former := former_player(roster, name, given)) and (given or self.former):
            return name, former
        if (searcher := f"mcts_{name.lower()}") not in roster.presets:
            return name, name.lower()
        if given.keys() & _SEARCH_PARAMETERS:
            return name, searcher
        return (searcher, searcher) if self.searches else (name, name.lower())


USUAL = Ladder()


def training_in(spec: str | None) -> dict[str, str]:
    """The parameters that decide the nets, in a `Player.spec`."""
    name, given = parse_spec(spec or "")
    return {key: value for key, value in given.items() if key in TRAINING and name == NAME}


def _is_mcts(identity: Mapping[str, Any]) -> bool:
    return identity.get("family") == "mcts" and "version" in identity  # A designer's function has no version.


def was_a_searching_rung(name: str, identity: Mapping[str, Any]) -> bool:
    """Whether a player of kept work is `mcts` under a name that now stands for a learned player in a plain game."""
    rung, given = parse_spec(name)
    return _is_mcts(identity) and rung.lower() in LADDER and not given.keys() & _SEARCH_PARAMETERS


def family_of(roster: Roster, preset: str) -> Family:
    return next(family for family in roster.families if family.name == parse_spec(roster.presets[preset].spec)[0])


def former_player(roster: Roster, name: str, given: Mapping[str, str]) -> str | None:
    """The preset that had this rung in a release, if there is one and it takes these parameters."""
    former = roster.former_rungs.get(name.lower())
    return former if former and given.keys() <= family_of(roster, former).parameters.model_fields.keys() else None


def is_former(roster: Roster, name: str, identity: Mapping[str, Any]) -> bool:
    """Whether a player is the former one of the rung that its name shows."""
    former = former_player(roster, *parse_spec(name))
    return bool(former and identity.get("family") == family_of(roster, former).name and "version" in identity)


def had_former_rungs(roster: Roster, kept: Metadata) -> bool:
    """Whether a rung with no parameters stood for its former player in some work."""
    seats = zip(kept.strategies, kept.players, strict=False)
    return any(name.lower() in LADDER and is_former(roster, name, identity) for name, identity in seats)
