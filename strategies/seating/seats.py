"""From strategy specs, such as `memory,capacity=6`, to players in seats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from typing import Any, cast

from steelyard.simulator.compiled.driver import KernelPlayer
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Game
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.setups import Player
from steelyard.simulator.user.contract import UserGame
from steelyard.strategies.family import Roster
from steelyard.strategies.search.compiled import mcts_family
from steelyard.strategies.seating.plain import own_roster, refuse_open_cards
from steelyard.strategies.user import at_compiled as hosting
from steelyard.strategies.user import at_plain as plain_hosting
from steelyard.strategies.user.strategy import find_strategy, is_strategy

DEFAULT, EVERYONE = "casual", "all"
Spec = str | Callable[..., Any]
Strategies = Spec | Sequence[Spec] | Mapping[Any, Spec] | None
"""One spec for all, a spec per seat, or specs by side, seat number or "all", of which later ones win."""
SeatAssignment = tuple[Any, Spec | dict[str, str]]
"""For whom, and either a strategy or parameters to set in the one that they have."""


@lru_cache(maxsize=32)
def roster_of(game: Game) -> Roster:
    roster: Roster = (
        own_roster(game)
        if isinstance(game, UserGame)
        else import_module(f"steelyard.strategies.games.{game.name}").ROSTER
    )
    if isinstance(game, CompiledGame):
        return replace(roster, families=[*roster.families, mcts_family(game.state, _random_cost(roster))])
    return roster


def _random_cost(roster: Roster) -> float:
    return next(family.cost(None) for family in roster.families if family.name == "random")


def parse_spec(spec: str) -> tuple[str, dict[str, str]]:
    if not isinstance(spec, str):
        raise InputError(f"A strategy is named by text, such as 'casual', not by {brief(spec)}.")
    name, *settings = (part.strip() for part in spec.split(","))
    parameters = {}
    for setting in filter(None, settings):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"In the strategy {brief(spec)}, write {brief(setting)} as PARAMETER=VALUE.")
        parameters[key] = value
    return name, parameters


def write_spec(name: str, parameters: Mapping[str, Any]) -> str:
    return ",".join([name, *(f"{key}={value}" for key, value in parameters.items())])


def make_player(game: Game, rules: Any, spec: Spec, more: Mapping[str, str] | None = None) -> Player:
    roster = roster_of(game)
    name, given = ("", {}) if callable(spec) else parse_spec(spec)
    given |= more or {}
    label = write_spec(name, given)
    in_its_file = isinstance(game, UserGame) and is_strategy(getattr(game.source.module, name, None))
    if callable(spec) or ":" in name or in_its_file:
        named = spec if callable(spec) else (cast(UserGame, game).source, name) if in_its_file else name
        strategy = find_strategy(named, label, given)
        if isinstance(game, PlainGame):
            return plain_hosting.host(game, strategy, _random_cost(roster))
        return hosting.host(cast(CompiledGame, game), strategy, _random_cost(roster))
    if name.lower().endswith(".py"):
        raise InputError(f"Name the function too, as in {name}:choose.")
    name = name.lower()
    families = {family.name: family for family in roster.families}
    advice = f"Run `steelyard games {game.spec or game.name}` to list its strategies."
    if name in roster.presets:
        name, preset = parse_spec(roster.presets[name].spec)
        given = preset | given
    if name not in families:
        raise InputError(
            f"{game.name} has no strategy {brief(name)}. {hint(name, [*roster.presets, *families])}\n{advice}"
        )
    family = families[name]
    parameters = family.parameters.read(given, name, "parameter", advice)
    if isinstance(game, UserGame) and family.choose:
        refuse_open_cards(game, rules, label)
    common: dict[str, Any] = {
        "name": label,
        "spec": write_spec(name, parameters.model_dump(mode="json", exclude_unset=True)),
        "identity": {"family": name, "version": family.version, "parameters": parameters.model_dump(mode="json")},
        "cost": family.cost(parameters),
    }
    if isinstance(game, PlainGame):
        return plain_hosting.host_family(game, rules, family, parameters, **common)
    return KernelPlayer(**common, choose=family.choose, agent_state=family.new_agent_state(parameters, rules))


def seats_of(who: object, sides: list[str]) -> list[int]:
    """The seats that a side's name, a seat's number or "all" stands for."""
    word = str(who).strip().casefold()
    seats = [seat for seat, side in enumerate(sides) if word in (EVERYONE, side.casefold(), str(seat))]
    if not seats:
        known = f"The sides are {', '.join(dict.fromkeys(sides))}, and the seats are 0 to {len(sides) - 1}."
        raise InputError(f"There is no side or seat {brief(who)}. {known}")
    return seats


def assignments_of(strategies: Strategies) -> tuple[SeatAssignment, ...]:
    if isinstance(strategies, list | tuple):
        return tuple(enumerate(strategies))
    if isinstance(strategies, Mapping):
        return tuple(strategies.items())
    return () if strategies is None else ((EVERYONE, cast(Spec, strategies)),)


def seat_players(game: Game, rules: Any, assignments: Sequence[SeatAssignment]) -> tuple[Player, ...]:
    sides = game.sides(rules)
    seated: list[tuple[Spec, dict[str, str]]] = [(DEFAULT, {})] * len(sides)
    for who, order in assignments:
        for seat in seats_of(who, sides):
            seated[seat] = (seated[seat][0], seated[seat][1] | order) if isinstance(order, dict) else (order, {})
        if not isinstance(order, dict):
            make_player(game, rules, order)  # A wrong spec is refused even if a later one replaces it.
    return tuple(make_player(game, rules, spec, more) for spec, more in seated)
