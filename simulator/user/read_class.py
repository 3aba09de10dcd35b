"""From a designer's class to a game."""

import inspect
import operator
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Chance, Json
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.plain.rng import RecordedRng
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.checks.profile import default_profile
from steelyard.simulator.user.contract import OPTIONAL, REQUIRED, declarations, read_options
from steelyard.simulator.user.source import Source


def plain_game(kind: Any, source: Source, spec: str) -> PlainGame:
    game = read_class(kind, source, spec)
    profile = default_profile(game)
    return replace(game, profile=profile, has_deal=profile.chance is not Chance.NONE)


def read_class(kind: Any, source: Source, spec: str) -> PlainGame:
    """The game, but for what only playing it can show."""
    try:
        given = inspect.signature(kind, eval_str=True).parameters
    except NameError as error:
        raise InputError(f"In {spec}, the type of a rule option cannot be read: {error}.") from None
    options = read_options([own for name, own in given.items() if name != "rng"], source, spec)
    names = [name for name in given if name != "rng"]

    def new(rules: Json, dice: Stream) -> Any:
        arguments = {name: rules[name] for name in names}
        return kind(rng=dice, **arguments) if "rng" in given else kind(**arguments)

    game = PlainGame(**declarations(kind, options, source, spec, str), kind=kind, new=new, move=kind, getters={})
    with game.blaming(lambda: " while setting up"):
        state = new(dict(options()), RecordedRng(0))
        _require(state, f"The class {kind.__name__} in {spec}")
        getters = {
            name: _getter(state, name)
            for name in ("seat", "moves", "winners", "ending", "scores", "counters")
            if hasattr(state, name)
        }
        decks = getattr(kind, "components", {})
        piles = decks.items() if isinstance(decks, Mapping) else [("card", decks)]
        components = [(str(deck), id_) for deck, ids in piles for id_ in dict.fromkeys(ids)]
    ids = [id_ for _, id_ in components]
    if not all(isinstance(id_, int | str) for id_ in ids) or len(set(ids)) < len(ids):
        raise InputError(f"In {spec}, each of the components should be a word or a whole number, in one deck only.")
    takes_dice = len(inspect.signature(state.play).parameters) > 1

    @lru_cache(maxsize=256)
    def counters(rules: Any) -> list[str]:
        with game.blaming(lambda: " while setting up"):
            return (
                list(map(str, getters["counters"](new(dict(rules), RecordedRng(0))))) if "counters" in getters else []
            )

    return replace(
        game,
        getters=getters,
        move=kind.play if takes_dice else lambda state, move, dice: state.play(move),
        counters=counters,
        components=lambda rules: components,
        progress="a seat's score" if "scores" in getters else None,
    )


def _getter(state: Any, name: str) -> Callable[[Any], Any]:
    if inspect.isfunction(method := inspect.getattr_static(type(state), name, None)):
        return method
    return operator.methodcaller(name) if callable(getattr(state, name)) else operator.attrgetter(name)


def _require(state: Any, name: str) -> None:
    kind, told = type(state), REQUIRED | OPTIONAL
    needed = [*REQUIRED, *["dealt"] * hasattr(kind, "components"), *["ending"] * hasattr(kind, "endings")]
    if missing := [told[method] for method in needed if not hasattr(state, method)]:
        raise InputError("\n  ".join([f"{name} still needs:", *missing]))
    for method in (method for method in told if inspect.isfunction(getattr(kind, method, None))):
        if method in getattr(state, "__dict__", ()):
            raise InputError(f"{name} sets self.{method}, which hides its method of that name. Rename one.")
        signature, wanted = inspect.signature(getattr(state, method)), told[method].split(")")[0].count(",")
        given = list(signature.parameters)
        try:
            signature.bind(*range(1 if method == "play" and given[1:] != ["rng"] else wanted))
            fits = method != "play" or given[1:] in ([], ["rng"])
        except TypeError:
            fits = False
        if not fits:
            raise InputError(f"{name} has {method}({', '.join(given)}), and needs:\n  {told[method]}")
