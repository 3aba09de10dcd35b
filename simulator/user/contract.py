"""What both kinds of designer's game share: their options, their declarations and their errors."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import BeforeValidator, Field, create_model

from steelyard.simulator.errors import Broken, GameCrash, InputError, RulesRefused, brief
from steelyard.simulator.game import Game, IllegalMove
from steelyard.simulator.halt import Halted
from steelyard.simulator.options import Options
from steelyard.simulator.origins import class_named
from steelyard.simulator.reading.typed import column_name
from steelyard.simulator.tables.cells import Cell
from steelyard.simulator.tables.rows import Table
from steelyard.simulator.teams import MAX_SEATS, Teams
from steelyard.simulator.user.source import Source, is_deliberate, tell

_UNFINISHED = {"unfinished": "The game reached max_moves."}
REQUIRED = {
    "seat": "def seat(self): the seat to move, counted from 0, or a list of seats that choose at once",
    "moves": "def moves(self): a list of the legal moves",
    "play": "def play(self, move, rng): makes a move",
    "winners": "def winners(self): a list of seats, empty for a draw, or None while the game runs",
}
OPTIONAL = {
    "scores": "def scores(self): a whole number for each seat",
    "counters": "def counters(self): a dict of whole numbers",
    "features": "def features(self, seat): a dict of numbers",
    "view": "def view(self, seat): all that a seat may know",
    "sample": "def sample(self, seat, rng): deals again all that a seat cannot see",
    "dealt": "def dealt(self, seat): the components that were dealt to a seat",
    "ending": "def ending(self): one of the names in `endings`",
    "check": "def check(self): asserts what must always hold",
    "copy": "def copy(self): an independent copy of the game",
}


@dataclass(frozen=True)
class GameFile:
    source: Source
    spec: str
    """The path of the game's file, as the user gave it."""
    load: Callable[[], Game]
    """Gives the game again. It can be pickled, and so stands for the game on the way to a worker."""

    @property
    def name(self) -> str:
        return class_named(self.spec) or Path(self.spec).stem

    @contextmanager
    def blaming(self, where: Callable[[], str] = lambda: "") -> Iterator[None]:
        """A context that reports whatever goes wrong inside as the fault of the designer's file."""
        try:
            yield
        except (InputError, IllegalMove, Halted):
            raise
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, Broken) else tell(error, self.source.path)
            kind = RulesRefused if isinstance(error, ValueError) and is_deliberate(error) else GameCrash
            raise kind(f"{self.spec} failed{where()}.\n{cause}") from None


@dataclass(frozen=True, kw_only=True, eq=False)
class UserGame(Game):
    """A game from a designer's file, whichever back end plays it."""

    file: GameFile
    must_end = True

    def __reduce__(self) -> tuple[Any, ...]:
        return self.file.load, ()

    @property
    def code(self) -> Source:
        return self.file.source


class UserOptions(Options):
    _load: ClassVar[Any]
    """The function that loads the game which has these options, so that they can be unpickled in a worker."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_again, (self._load, self.model_dump())

    def table_texts(self) -> dict[str, str]:
        return {name: value.origin.text for name, value in self if isinstance(value, Table)}

    def formula_warnings(self, cells: list[str]) -> list[str]:
        changed = {(cell.table, column_name(cell.column)) for cell in map(Cell.split, cells)}
        stale = {
            (name, other)
            for name, column in changed
            for other in getattr(self, name).origin.formulas
            if other != column
        }
        return [
            f"The formulas in {name}.{column} keep their saved values when a cell is changed here."
            for name, column in sorted(stale)
        ]


def _rules_again(load: Callable[[], Game], given: Mapping[str, Any]) -> Any:
    return load().options.model_validate(given)


def read_options(parameters: Sequence[inspect.Parameter], file: GameFile, **fields: Any) -> type[Options]:
    """A model of rule options, from parameters with defaults. `Annotated` may add a `range` and a line of help.

    `fields` are further options, each a type and a field.
    """
    spec = file.spec
    for parameter in parameters:
        kind, default, notes = parameter.annotation, parameter.default, list[Any]()
        if hasattr(Options, parameter.name) or parameter.name.startswith("_"):
            raise InputError(f"In {spec}, a rule option cannot be called {parameter.name!r}. Choose another name.")
        if parameter.name in fields:
            continue
        if not isinstance(default, bool | int | float | str):
            raise InputError(
                f"In {spec}, the rule option {parameter.name!r} needs a default that is a number, a word, "
                f"True or False, as in {parameter.name}: int = 3."
            )
        if get_origin(kind) is Annotated:
            kind, *notes = get_args(kind)
        limits: dict[str, Any] = {"description": next((note for note in notes if isinstance(note, str)), "")}
        if span := next((note for note in notes if isinstance(note, range)), None):
            if isinstance(default, str) or not min(span) <= default <= max(span):
                raise InputError(f"In {spec}, the default of {parameter.name!r} lies outside its {span}.")
            limits |= {"ge": min(span), "le": max(span)}
        if get_origin(kind) is Literal:
            choices = {str(choice).lower(): choice for choice in get_args(kind)}
            in_any_case = BeforeValidator(lambda value, known=choices: known.get(str(value).strip().lower(), value))
            kind = Annotated[kind, in_any_case]
        elif kind not in (bool, int, float, str):
            kind = type(default)
        fields[parameter.name] = kind, Field(default, **limits)
    meaning = "After this many moves the game ends as unfinished."
    fields.setdefault("max_moves", (int, Field(10_000, ge=1, le=1_000_000, description=meaning)))
    model: type[Options] = create_model("Rules", __base__=UserOptions, **fields)
    setattr(model, "_load", staticmethod(file.load))  # noqa: B010
    return model


def _usual_endings(teams: list[Teams]) -> dict[str, str]:
    """The endings of a game that names none, given its teams at each player count."""
    lost = {"lost": "The game was lost."} if any(each.is_cooperative for each in teams) else {}
    if all(each.is_cooperative for each in teams):
        return {"won": "The game was won."} | lost
    # A digest counts endings by their place, so that of `unfinished` does not depend on whether there is a solo game.
    return (
        {"won": f"A {'side' if teams[0].together else 'player'} won.", "draw": "The game was drawn."}
        | _UNFINISHED
        | lost
    )


def misspelt_labels(labels: Mapping[str, str], names: Sequence[str]) -> list[str]:
    """A warning for each label whose name is nearly one of the game's `names`. Others may be of a bot, or a counter."""
    near = {name: get_close_matches(name, names, 1, 0.85) for name in labels if name not in names}
    return [
        f"`labels` has {name!r}, which labels nothing. Did you mean {like[0]!r}?" for name, like in near.items() if like
    ]


def declarations(home: object, options: type[Options], file: GameFile, names: Callable[[str], str]) -> dict[str, Any]:
    """The arguments of `Game` that a class or module `home` declares. `names` gives the case of each attribute."""

    def declared(name: str, default: Any) -> Any:
        return getattr(home, names(name), default)

    together = declared("together", False) is True

    def sides(rules: Any) -> list[str]:
        named = [named] if isinstance(named := declared("sides", ()), str) and together else named
        count = getattr(rules, "players", declared("players", max(len(named), 2 * together) or 2))
        if type(count) is not int or not 1 <= count <= MAX_SEATS:
            raise InputError(f"{file.spec} should have 1 to {MAX_SEATS} players, not {brief(count)}.")
        # The last side takes every further seat.
        return [str(named[min(seat, len(named) - 1)]) if named else f"seat{seat}" for seat in range(count)]

    counts = [n for n in range(1, MAX_SEATS + 1) if options.is_bounded("players") and options.allows("players", n)]
    tables = [options(), *(SimpleNamespace(players=count) for count in counts)]
    endings = declared("endings", _usual_endings([Teams(tuple(sides(rules)), together) for rules in tables]))
    if not isinstance(endings, Mapping):
        endings = {name: f"{name.replace('_', ' ').capitalize()}." for name in endings}
    fixed = "players", "max_moves"
    # A game may have an attribute of this name for its own use, so anything else than words by name is left alone.
    labels = given.items() if isinstance(given := declared("labels", {}), Mapping) else ()
    return {
        "name": file.name,
        "spec": file.spec,
        "file": file,
        "title": str(declared("title", file.name)),
        "version": file.source.hash,
        "options": options,
        "endings": {**endings, **_UNFINISHED},
        "unit": "moves",
        "labels": {name: text.strip() for name, text in labels if isinstance(name, str) and isinstance(text, str)},
        "sides": sides,
        "together": together,
        "player_counts": counts,
        "levers": lambda rules: {name: values for name, values in options.choices(rules).items() if name not in fixed},
    }
