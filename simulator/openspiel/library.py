"""Finding and loading games in OpenSpiel, and what must be known of some that they do not declare."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any

from steelyard.simulator.errors import InputError, brief, hint

Parameters = tuple[tuple[str, bool | int | float | str], ...]
"""Parameters by OpenSpiel's names, in a form that can be hashed. One that is itself a game is given as its text."""

PARTNERSHIPS = {"bridge", "euchre", "python_team_dominoes", "spades", "tiny_bridge_4p"}
"""In these, seats 0 and 2 play against seats 1 and 3."""
COMMON_PAYOFF = {"lewis_signaling", "trade_comm"}
"""These say that they are general-sum, but always give every seat the same."""
SOLVER_SECONDS = {"bridge": 0.4, "bridge_uncontested_bidding": 2, "tiny_bridge_2p": 0.02}
"""Roughly how long these take to score one game, which they do by solving the play of the cards."""

_redirecting = threading.Lock()


def pyspiel() -> Any:
    try:
        return import_module("pyspiel")
    except ImportError:
        advice = 'In your clone of steelyard, run: pip install ".[openspiel]"'
        raise InputError(f"OpenSpiel's games need the extra `openspiel`. {advice}") from None


@lru_cache(maxsize=256)
def listed_type(name: str) -> Any:
    """What OpenSpiel's list says of a game. That of a loaded game may differ, as with its parameters."""
    if name not in pyspiel().registered_names():
        import_module("open_spiel.python.games")  # This adds those that are written in Python.
    types = {kind.short_name: kind for kind in pyspiel().registered_games()}
    if name not in types:
        near = [one for one in sorted(types) if name in one] or sorted(types)
        raise InputError(f"OpenSpiel has no game {brief(name)}. {hint(name, near)}")
    return types[name]


def own_seed(name: str) -> str | None:
    """The parameter that seeds a game which draws some chance itself, and not at chance nodes."""
    return (
        "seed" if name == "hanabi" else "rng_seed" if "rng_seed" in listed_type(name).parameter_specification else None
    )


def split_call(text: str) -> tuple[str, dict[str, str]]:
    """The name and the parameters in `goofspiel(num_cards=4)`. OpenSpiel's own reader allows no spaces or quotes."""
    found = re.fullmatch(r"\s*([^()]*?)\s*(?:\((.*)\))?\s*", text, re.DOTALL)
    if not found or text.count("(") != text.count(")"):
        raise InputError(f"The brackets in {brief(text)} do not match. Write it as in goofspiel(num_cards=4).")
    parts = [""]
    for piece in re.split(r"(,(?=\s*\w+\s*=))", found[2] or ""):  # Other commas belong to a value.
        if piece == "," and parts[-1].count("(") == parts[-1].count(")"):
            parts.append("")
        else:
            parts[-1] += piece
    given = {}
    for part in filter(str.strip, parts):
        name, equals, value = part.partition("=")
        if not equals or name.strip() in given:
            raise InputError(f"In {brief(text)}, write each parameter once, as NAME=VALUE.")
        given[name.strip()] = value.strip(" ,").strip("'\"")
    return found[1].lower(), given


def load(name: str, parameters: Parameters) -> Any:
    return pyspiel().load_game(name, _as_arguments(name, dict(parameters)))


def _as_arguments(name: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    usual, arguments = listed_type(name).parameter_specification, dict[str, Any]()
    for key, value in parameters.items():
        if isinstance(usual.get(key), dict):
            inner, given = split_call(value)
            arguments[key] = {"name": inner, **_as_arguments(inner, given)}
        elif isinstance(value, str) and not isinstance(usual.get(key, ""), str):
            arguments[key] = value.lower() == "true" if isinstance(usual[key], bool) else type(usual[key])(value)
        else:
            arguments[key] = value
    return arguments


@contextmanager
def quietly() -> Iterator[None]:
    """Drops what OpenSpiel's C++ prints on standard error. The trial has passed that on already, once."""
    with _redirecting, open(os.devnull, "wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


class Loaded:
    """A game of OpenSpiel's with its parameters set, and what kind of game that makes it."""

    def __init__(self, name: str, parameters: Parameters) -> None:
        self.name, self.parameters = name, parameters
        self.game = load(name, parameters)
        kind, self.seats = self.game.get_type(), int(self.game.num_players())
        # A game may be wrapped in others.
        names = {name, *(word for _, value in parameters for word in re.findall(r"\w+", str(value)))}
        self.is_mean_field: bool = kind.dynamics.name == "MEAN_FIELD"
        self.hides: bool = kind.information.name == "IMPERFECT_INFORMATION"
        self.rolls_itself: bool = kind.chance_mode.name == "SAMPLED_STOCHASTIC"
        self.rolls_itself |= dict(parameters).get("random_start_player") is True  # Hanabi does not own up to this.
        self.scores_in_play: bool = kind.reward_model.name == "REWARDS"
        self.is_general_sum: bool = kind.utility.name == "GENERAL_SUM"
        self._has_partners = bool(names & PARTNERSHIPS)
        self._shares_returns = kind.utility.name == "IDENTICAL" or bool(names & COMMON_PAYOFF)
        self.second_seat_opens = self.seats == 2 and self.game.new_initial_state().current_player() == 1
        """As in chess, where White is player 1. A page would otherwise call Black the first player."""
        self.has_one_side = len(set(self.sides(self.seats))) == 1
        self.solver_seconds = max(SOLVER_SECONDS.get(one, 0) for one in names)
        if dict(parameters).get("use_double_dummy_result") is False:
            self.solver_seconds = 0
        # An information state has all that a seat has seen. Where nothing is hidden, it is a bare list of numbers.
        views = [
            *["information_state_string"] * kind.provides_information_state_string,
            *["observation_string"] * kind.provides_observation_string,
        ]
        self.view_method: str | None = views[0 if self.hides else -1] if views else None

    def sides(self, seats: int) -> list[str]:
        """The side of each seat, if there are so many."""
        if seats > 1 and (self._shares_returns or (self.name, seats) == ("coin_game", 2)):
            return ["team"] * seats
        if seats == 2 and self.second_seat_opens:
            return ["second_mover", "first_mover"]
        return (
            ["north_south", "east_west"] * 2
            if self._has_partners and seats == 4
            else [f"seat{n}" for n in range(seats)]
        )

    def start(self, seed: int | None) -> Any:
        """A state before anything has happened. A game that `rolls_itself` needs a seed, and is loaded anew."""
        game = self.game if seed is None else load(self.name, (*self.parameters, (str(own_seed(self.name)), seed)))
        return game.new_initial_state()

    def view(self, state: Any, seat: int) -> str:
        if self.view_method:
            return str(getattr(state, self.view_method)(seat))
        return "" if self.hides else str(state)


@lru_cache(maxsize=256)
def loaded(name: str, parameters: Parameters) -> Loaded:
    with quietly():
        return Loaded(name, parameters)
