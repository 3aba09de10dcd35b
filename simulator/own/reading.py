"""From a designer's class to a game."""

import inspect
import operator
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from statistics import fmean
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.own.contract import REQUIRED, declarations, read_options
from steelyard.simulator.own.dice import Taped, holds_dice
from steelyard.simulator.own.plain import Habits, PlainGame
from steelyard.simulator.stream import Stream
from steelyard.simulator.usercode import Source

_PROBES, _PROBE_MOVES = 12, 2000


def plain_game(kind: Any, source: Source, spec: str) -> PlainGame:
    try:
        given = inspect.signature(kind, eval_str=True).parameters
    except NameError as error:
        raise InputError(f"In {spec}, the type of a rule option cannot be read: {error}.") from None
    options = read_options([own for name, own in given.items() if name != "rng"], source, spec)
    names = [name for name in given if name != "rng"]

    def new(rules: Json, dice: Stream) -> Any:
        arguments = {name: rules[name] for name in names}
        return kind(rng=dice, **arguments) if "rng" in given else kind(**arguments)

    game = PlainGame(
        **declarations(kind, options, source, spec, str), kind=kind, new=new, move=kind, getters={}
    )
    with game.blaming(lambda: " while setting up"):
        state = new(dict(options()), dice := Taped(0))
        _require(state, f"The class {kind.__name__} in {spec}")
        getters = {
            name: getattr(kind, name)
            if inspect.isfunction(getattr(kind, name, None))
            else operator.attrgetter(name)
            for name in ("seat", "moves", "winners", "ending", "scores", "counters")
            if hasattr(state, name)
        }
        counters = list(map(str, getters["counters"](state))) if "counters" in getters else []
        decks = getattr(kind, "components", {})
        piles = decks.items() if isinstance(decks, Mapping) else [("card", decks)]
        components = [(str(deck), id_) for deck, ids in piles for id_ in dict.fromkeys(ids)]
    ids = [id_ for _, id_ in components]
    if not all(isinstance(id_, int | str) for id_ in ids) or len(set(ids)) < len(ids):
        raise InputError(
            f"In {spec}, each of the components should be a word or a whole number, in one deck only."
        )
    takes_dice = len(inspect.signature(state.play).parameters) > 1
    game = replace(
        game,
        getters=getters,
        move=kind.play if takes_dice else lambda state, move, dice: state.play(move),
        counters=lambda rules: counters,
        rule_counters={name: name.replace("_", " ").capitalize() for name in counters},
        components=lambda rules: components,
        progress="a seat's score" if "scores" in getters else None,
        has_deal=bool(dice.tape),
    )
    return _with_habits(game, bool(dice.tape))


def _require(state: Any, name: str) -> None:
    kind, needed = type(state), dict(REQUIRED)
    if hasattr(kind, "components"):
        needed["dealt"] = "def dealt(self, seat): the components that were dealt to a seat"
    if hasattr(kind, "endings"):
        needed["ending"] = "def ending(self): one of the names in `endings`"
    if missing := [told for method, told in needed.items() if not hasattr(state, method)]:
        raise InputError("\n  ".join([f"{name} still needs:", *missing]))
    for method in needed.keys() | {"scores", "counters", "view", "sample"}:
        if inspect.isfunction(getattr(kind, method, None)) and method in getattr(state, "__dict__", ()):
            raise InputError(
                f"{name} sets self.{method}, which hides its method of that name. Rename or drop one."
            )


def _with_habits(game: PlainGame, deals: bool) -> PlainGame:
    lengths, options, leads, shuffles, rolls, keeps, features = [], [], [], deals, deals, False, ()
    for seed in range(_PROBES):
        with suppress(
            Exception
        ):  # A faulty game must still load, so that `verify` can say what is wrong with it.
            match, rng = game.deal(game.options(), 0, seed), Stream(seed)
            keeps = holds_dice(match.state)
            features = tuple(match.state.features(0)) if hasattr(match.state, "features") else ()
            while match.length < _PROBE_MOVES and (moves := match.moves()):
                options.append(len(moves))
                match.play(rng.choice(moves))
                shuffles, rolls = shuffles or match.dice.shuffled, rolls or bool(match.dice.tape)
            lengths.append(match.length)
            leads.append(max(scores := match.result()["scores"]) - min(scores))
    habits = Habits(
        fmean(lengths or [20]) or 1,
        fmean(options or [4]),
        fmean(leads or [1]) or 1,
        shuffles,
        keeps,
        features,
    )
    return replace(game, habits=habits, has_deal=rolls)
