"""Turning specs into players, and putting them in their seats."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from steelyard.simulator.errors import CannotSearch, InputError, brief, hint
from steelyard.simulator.game import Game
from steelyard.simulator.origins import class_named
from steelyard.simulator.players import Player, learners_of
from steelyard.strategies.family import Preset, Roster
from steelyard.strategies.learning.family import NAME as LEARNED
from steelyard.strategies.learning.family import LearnedPlayer
from steelyard.strategies.seating.back_ends import SEATINGS, Seating
from steelyard.strategies.seating.ladder import USUAL, Ladder
from steelyard.strategies.seating.specs import DEFAULT, SeatAssignment, Spec, parse_spec, seats_of, write_spec
from steelyard.strategies.user.strategy import find_strategy, is_strategy


@lru_cache(maxsize=32)
def _seating_of(game: Game) -> Seating:
    return SEATINGS[type(game)](game)


def roster_of(game: Game) -> Roster:
    return _seating_of(game).roster


def strategies_beside(game: Game) -> list[str]:
    """The names of the functions in a designer's game file that can be seated."""
    source = _seating_of(game).source
    return [name for name, thing in vars(source.module).items() if is_strategy(thing)] if source else []


def bots_of(game: Game) -> list[str]:
    """Those of `strategies_beside` that may be seated unasked: not private, nor imported, nor asking a person."""
    module = source.module if (source := _seating_of(game).source) else None
    functions = {name: getattr(module, name) for name in strategies_beside(game) if not name.startswith("_")}
    own = {name: one for name, one in functions.items() if one.__globals__ is vars(module)}
    return [name for name, one in own.items() if "input" not in one.__code__.co_names]


def bot_presets(game: Game) -> dict[str, Preset]:
    """Each of `strategies_beside`, which hide presets of their names. The meaning is a docstring's first line."""
    module = source.module if (source := _seating_of(game).source) else None
    docs = {name: getattr(module, name).__doc__ or "" for name in strategies_beside(game)}
    return {name: Preset(name, doc.strip().partition("\n")[0]) for name, doc in docs.items()}


def make_player(
    game: Game, rules: Any, spec: Spec | Player, more: Mapping[str, str] | None = None, ladder: Ladder = USUAL
) -> Player:
    """The player for a spec, with `more` parameters on top of those that the spec sets."""
    if isinstance(spec, Player):  # It stands in for one that is not trained yet.
        return spec
    seating, roster = _seating_of(game), roster_of(game)
    name, given = ("", {}) if callable(spec) else parse_spec(spec)
    given |= more or {}
    label = write_spec(name, given)
    if seating.source and is_strategy(getattr(seating.source.module, name, None)):
        return seating.host(find_strategy((seating.source, name), label, given))
    if name.lower().endswith(".json"):
        player = seating.load(name, rules, given, label)
        _require_sampler(game, rules, label)
        return player
    if name.lower().endswith(".py"):
        raise InputError(f"Name the function too, as in {name}:choose.")
    if callable(spec) or ":" in name:
        return seating.host(find_strategy(spec if callable(spec) else name, label, given))
    shown, name = ladder.name_for(name, given, roster)
    families = {family.name: family for family in roster.families}
    advice = f"Run `{game.manual}` to list its strategies."
    name, preset = parse_spec(roster.presets[name].spec) if name in roster.presets else (name, {})
    label, given = write_spec(shown, given), {**preset, **(ladder.training if name == LEARNED else {}), **given}
    if name not in families:
        known = [*roster.presets, *families]
        if class_named(game.spec or ""):
            advice += "\nGive a strategy of your own as the function itself, without quotes."
        raise InputError(f"{game.name} has no strategy {brief(name)}. {hint(name, known)}\n{advice}")
    family = families[name]
    parameters = family.parameters.read(given, name, "parameter", advice)
    if family.choose:
        _require_sampler(game, rules, label)
    spec = write_spec(name, parameters.model_dump(mode="json", exclude_unset=True))
    identity = {"family": name, "version": family.version, "parameters": parameters.model_dump(mode="json")}
    cost = family.cost(parameters)
    player = seating.seat(family, parameters, rules, name=label, spec=spec, identity=identity, cost=cost)
    return player.across(ladder.across) if isinstance(player, LearnedPlayer) and ladder.across else player


def _require_sampler(game: Game, rules: Any, label: str) -> None:
    """A search plays on copies of the game, which would show it whatever is hidden."""
    if signature := _seating_of(game).missing_sampler(rules):
        raise CannotSearch(
            f"{game.spec} has a deal or hidden information, and no way to sample it, so {label} would see the cards.\n"
            f"Add `{signature}`, which deals again all that the given seat cannot see "
            "(it may do nothing, if all lies open)."
        )


def seat_players(
    game: Game, rules: Any, assignments: Sequence[SeatAssignment], ladder: Ladder = USUAL
) -> tuple[Player, ...]:
    sides = game.sides(rules)
    seated: list[tuple[Spec, dict[str, str]]] = [(DEFAULT, {})] * len(sides)
    for who, strategy in assignments:
        for seat in seats_of(who, sides):
            spec, more = seated[seat]
            seated[seat] = (spec, more | strategy) if isinstance(strategy, dict) else (strategy, {})
        if not isinstance(strategy, dict):
            make_player(game, rules, strategy)  # A wrong spec is refused even if a later one replaces it.
    players = tuple(make_player(game, rules, spec, more, ladder) for spec, more in seated)
    if len({learners_of(player.identity) for player in players} - {1}) > 1:
        raise InputError("Give the learned players of one run the same number of learners, or 1.")
    return players
