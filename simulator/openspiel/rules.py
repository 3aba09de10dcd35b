"""A game's parameters as rule options.

OpenSpiel's list gives stand-ins for some defaults, and others follow from other parameters. So the options that the
user leaves out take the values that the loaded game reports.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

from pydantic import Field, create_model

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.openspiel.library import Parameters, listed_type, loaded, own_seed, quietly
from steelyard.simulator.options import Options

OURS = "max_moves", "win_at"
"""The options that are no parameters of OpenSpiel's."""
_PLAYERS = "players", "num_players", "numPlayers"
_WHOLE = {"ge": -(2**31), "lt": 2**31}


class Naming:
    """The rule options of one game, and their way to and from its parameters."""

    def __init__(self, name: str) -> None:
        self.name, self.kind = name, listed_type(name)
        listed = {key: value for key, value in self.kind.parameter_specification.items() if key != own_seed(name)}
        self.keys = {_option_for(key): key for key in sorted(listed)}
        """The parameter for each option."""
        self.listed: Json = {
            name: "" if isinstance(listed[key], dict) else listed[key] for name, key in self.keys.items()
        }
        """The default of each option in OpenSpiel's list."""

    def required(self) -> list[str]:
        """The options that name what the game is made from: another game, or a file."""
        listed = self.kind.parameter_specification
        return [name for name, key in self.keys.items() if key == "filename" or isinstance(listed[key], dict)]

    def parameters(self, values: Mapping[str, Any]) -> Parameters:
        """The parameters that give these values. A blank stands for no value, as for a file that is not needed."""
        return tuple((key, values[name]) for name, key in self.keys.items() if values.get(name, "") != "")

    def completed(self, values: Mapping[str, Any]) -> Json:
        """These values, with those that the game then has for its other options. It must have passed its trial."""
        found = loaded(self.name, self.parameters(values))
        with quietly():
            found.game.new_initial_state()  # Some parameters are read only now.
        used = found.game.get_parameters()
        known = {name: used[key] for name, key in self.keys.items() if not isinstance(used.get(key, {}), dict)}
        best = {"win_at": round(found.game.max_utility(), 9)} if found.has_one_side else {}
        return known | best | dict(values) | ({"players": found.seats} if "players" in self.keys else {})


def _option_for(key: str) -> str:
    return "players" if key in _PLAYERS else f"game_{key}" if key in OURS or hasattr(Options, key) else key


class SpielRules(Options):
    naming: ClassVar[Naming]
    typed: ClassVar[Json]
    """The values that were given in brackets after the game's name."""
    unread: ClassVar[Json]
    """The options that the game does not report, with the stand-ins for their defaults, which it must not be given."""
    find_again: ClassVar[Callable[[], Any]]
    """Gives the game that has these options, so that they can be unpickled in a worker."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_again, (type(self).find_again, self.model_dump())

    @classmethod
    def meant(cls, values: Mapping[str, Any]) -> Json:
        """What these values come to, with those in brackets and without any stand-in."""
        return {name: value for name, value in (cls.typed | dict(values)).items() if cls.unread.get(name) != value}

    @classmethod
    def completed(cls, values: Mapping[str, Any]) -> Any:
        every = cls.naming.completed(cls.meant(values))
        return cls.model_validate({name: value for name, value in every.items() if name in cls.model_fields})

    def parameters(self) -> Parameters:
        return self.naming.parameters(self.meant(dict(self)))

    def changed(self) -> Json:
        kept, usual = self.model_dump(mode="json"), type(self)()
        # Those at their defaults go first. What is left is then near to rules that have passed their trial.
        for name in sorted(kept, key=lambda name: kept[name] != getattr(usual, name)):
            without = {key: value for key, value in kept.items() if key != name}
            with suppress(Exception):  # OpenSpiel refuses the others without this one.
                kept = without if self.completed(without) == self else kept
        return kept


def _rules_again(find_game: Callable[[], Any], values: Json) -> Any:
    return find_game().options.model_validate(values)


def model_of(naming: Naming, defaults: Mapping[str, Any], may_have_one_side: bool = False) -> type[SpielRules]:
    fields: Json = {}
    for name, listed in naming.listed.items():
        limits: Json = dict(_WHOLE) if type(listed) is int else {}
        meaning = f"OpenSpiel's parameter {naming.keys[name]}." if name != naming.keys[name] else ""
        if name == "players":
            limits, meaning = {"ge": naming.kind.min_num_players, "le": min(16, naming.kind.max_num_players)}, ""
        fields[name] = type(listed), Field(type(listed)(defaults.get(name, listed)), description=meaning, **limits)
    if may_have_one_side:
        meaning = "The return that counts as a win. It applies if all play on one side, and is the highest unless set."
        fields["win_at"] = float, Field(float(defaults.get("win_at", 0)), description=meaning)
    meaning = "After this many moves the game ends as unfinished."
    fields["max_moves"] = int, Field(10_000, ge=1, le=1_000_000, description=meaning)
    model: type[SpielRules] = create_model("Rules", __base__=SpielRules, **fields)
    return model


def by_option(naming: Naming, given: Mapping[str, Any], in_brackets: bool = False) -> Json:
    """Values by the names of their options. OpenSpiel's own names do too, and in brackets they come first."""
    if (seed := own_seed(naming.name)) in given:
        raise InputError(f"Each game of {naming.name} gets its own {seed}. Leave it out, and use --seed.")
    options = {key: name for name, key in naming.keys.items() if in_brackets or key not in OURS}
    renamed = {options.get(name, name): value for name, value in given.items()}
    if len(renamed) < len(given):
        raise InputError(f"The number of players of {naming.name} is given twice. Use --players alone.")
    return renamed
