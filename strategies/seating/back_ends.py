"""A seating object for each back end. No other code above the simulator asks what kind of game it has."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Protocol

from steelyard.simulator.compiled.driver import KernelPlayer
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.errors import InputError
from steelyard.simulator.openspiel.game import SpielGame
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.players import Player
from steelyard.simulator.user.checks.profile import profile_under
from steelyard.simulator.user.compiled_game import UserCompiledGame
from steelyard.simulator.user.plain_game import UserPlainGame
from steelyard.simulator.user.source import Source
from steelyard.strategies.family import Family, Parameters, Roster, random_family
from steelyard.strategies.learning.family import Learning, Thinking, from_file, learned_family, untrained
from steelyard.strategies.search.compiled import mcts_family
from steelyard.strategies.search.plain import plain_families
from steelyard.strategies.search.tree import PlainSearch
from steelyard.strategies.seating import openspiel as at_spiel
from steelyard.strategies.seating.ladder import COMPILED_RUNGS, PLAIN_RUNGS, SPIEL_RUNGS
from steelyard.strategies.seating.specs import parse_spec
from steelyard.strategies.user import at_compiled, at_plain
from steelyard.strategies.user.strategy import UserStrategy


class Seating(Protocol):
    """How the players of one game are made."""

    roster: Roster
    source: Source | None
    """The designer's file, which may hold strategies too."""

    def seat(self, family: Family, parameters: Parameters, rules: Any, **common: Any) -> Player:
        """A player from one of the roster's families. `common` holds the arguments that every `Player` takes."""

    def host(self, strategy: UserStrategy) -> Player:
        """A player that asks a user's function for its moves."""

    def load(self, path: str, rules: Any, given: Mapping[str, str], label: str) -> Player:
        """The trained player in a file."""
        raise InputError(f"{path} would be a trained player, and only a plain Python game can seat one.")

    def missing_sampler(self, rules: Any) -> str | None:
        """The signature of what the designer must add, if the game has secrets and no way to resample them."""


class CompiledSeating(Seating):
    def __init__(self, game: CompiledGame, roster: Roster, source: Source | None = None) -> None:
        self._game, self.source = game, source
        mcts = mcts_family(game.state, roster.random_cost, game.teams)
        self.roster = replace(roster, families=[*roster.families, mcts])

    def seat(self, family: Family, parameters: Parameters, rules: Any, **common: Any) -> Player:
        return KernelPlayer(**common, choose=family.choose, agent_state=family.new_agent_state(parameters, rules))

    def host(self, strategy: UserStrategy) -> Player:
        return at_compiled.host(self._game, strategy, self.roster.random_cost)

    def missing_sampler(self, rules: Any) -> str | None:
        names = vars(self.source.module) if self.source else {}
        lacks = {"PRIVATE", "HIDDEN"} & names.keys() and "imagine" not in names
        return "def imagine(rules, state, rng)" if lacks else None


class PlainSeating(Seating):
    def __init__(self, game: UserPlainGame) -> None:
        self._game, self.source = game, game.code
        families = [random_family(3e-6 * game.profile.moves), *plain_families(game), learned_family(game)]
        self.roster = Roster(families=families, presets=PLAIN_RUNGS)

    def seat(self, family: Family, parameters: Parameters, rules: Any, **common: Any) -> Player:
        if isinstance(parameters, Learning):
            preset = self.roster.presets.get(parameters.challenger)
            challenger = PlainSearch.read(parse_spec(preset.spec)[1], "mcts", "parameter") if preset else None
            return untrained(self._game, rules, parameters, challenger, profile_under(self._game, rules), **common)
        if not (choose := family.choose):
            return PlainPlayer(**common, noise=parameters.noise, choose=None)
        settings, profile = SimpleNamespace(**dict(parameters)), profile_under(self._game, rules)
        return PlainPlayer(**common, noise=parameters.noise, choose=lambda turn: choose(turn, settings, profile))

    def host(self, strategy: UserStrategy) -> Player:
        return at_plain.host(strategy.beside(self.source), self.roster.random_cost)

    def load(self, path: str, rules: Any, given: Mapping[str, str], label: str) -> Player:
        return from_file(self._game, rules, path, Thinking.read(given, "A trained player", "parameter"), label)

    def missing_sampler(self, rules: Any) -> str | None:
        game = self._game
        hides = game.adapter.has_view or game.profile.shuffles or profile_under(game, rules).shuffles
        return "def sample(self, seat, rng)" if hides and not game.adapter.has_sample else None


class SpielSeating(Seating):
    """OpenSpiel's states cannot be read as features, so nothing learns them, and the rungs are searches."""

    def __init__(self, game: SpielGame) -> None:
        self._game, self.source = game, None
        families = [random_family(at_spiel.random_cost(game, game.options())), *plain_families(game)]
        self.roster = Roster(families=families, presets=SPIEL_RUNGS)

    def seat(self, family: Family, parameters: Parameters, rules: Any, **common: Any) -> Player:
        return at_spiel.player(self._game, family, parameters, rules, common)

    def host(self, strategy: UserStrategy) -> Player:
        return at_plain.host(strategy, self.roster.random_cost)


SEATINGS: dict[type, Callable[[Any], Seating]] = {
    CompiledGame: lambda game: CompiledSeating(game, import_module(f"steelyard.strategies.games.{game.name}").ROSTER),
    UserCompiledGame: lambda game: CompiledSeating(
        game, Roster(families=[random_family(1e-6)], presets=COMPILED_RUNGS), game.code
    ),
    UserPlainGame: PlainSeating,
    SpielGame: SpielSeating,
}
