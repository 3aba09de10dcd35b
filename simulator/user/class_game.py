"""Reading a designer's class: its rule options, what it declares, and whether it has the methods that it needs."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.plain.rng import RecordedRng
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.contract import OPTIONAL, REQUIRED, GameFile, UserGame, declarations, read_options


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassGame(UserGame, PlainGame):
    """A designer's class as a game that can be played. `UserPlainGame` adds the experiments of `checks` to it."""


def read_class(kind: Any, file: GameFile) -> ClassGame:
    try:
        given = inspect.signature(kind, eval_str=True).parameters
    except NameError as error:
        raise InputError(f"In {file.spec}, the type of a rule option cannot be read: {error}.") from None
    names, takes_rng = [name for name in given if name != "rng"], "rng" in given
    options = read_options([given[name] for name in names], file)

    def new(rules: Json, dice: Stream) -> Any:
        arguments = {name: rules[name] for name in names}
        return kind(rng=dice, **arguments) if takes_rng else kind(**arguments)

    declared = declarations(kind, options, file, str)
    with file.blaming(lambda: " while setting up"):
        state = new(dict(options()), RecordedRng(0))
        _require(state, f"The class {kind.__name__} in {file.spec}")
        adapter = Adapter(kind, new, state, declared["endings"], file.blaming)
        decks = getattr(kind, "components", {})
        piles = decks.items() if isinstance(decks, Mapping) else [("card", decks)]
        components = [(str(deck), id_) for deck, ids in piles for id_ in dict.fromkeys(ids)]
    ids = [id_ for _, id_ in components]
    if not all(isinstance(id_, int | str) for id_ in ids) or len(set(ids)) < len(ids):
        advice = "each of the components should be a word or a whole number, in one deck only."
        raise InputError(f"In {file.spec}, {advice}")

    @lru_cache(maxsize=256)
    def counters(rules: Any) -> list[str]:
        with file.blaming(lambda: " while setting up"):
            return adapter.counter_names(new(dict(rules), RecordedRng(0))) if adapter.has_counters else []

    progress = "a seat's score" if adapter.has_scores else None
    return ClassGame(**declared, adapter=adapter, counters=counters, components=lambda _: components, progress=progress)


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
