"""From a designer's class to a game."""

import inspect
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.own.contract import OPTIONAL, REQUIRED, declarations, read_options
from steelyard.simulator.own.dice import GLOBAL_CHANCE, Dice, Taped, generators_in
from steelyard.simulator.own.match import Unwritable, by_text
from steelyard.simulator.own.plain import Habits, PlainGame
from steelyard.simulator.stream import Stream
from steelyard.simulator.usercode import Source, global_streams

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

    game = PlainGame(**declarations(kind, options, source, spec, str), kind=kind, new=new, move=kind, getters={})
    with game.blaming(lambda: " while setting up"):
        state = new(dict(options()), Taped(0))
        _require(state, f"The class {kind.__name__} in {spec}")
        getters = {
            name: _getter(state, name)
            for name in ("seat", "moves", "winners", "ending", "scores", "counters")
            if hasattr(state, name)
        }
        counters = list(map(str, getters["counters"](state))) if "counters" in getters else []
        decks = getattr(kind, "components", {})
        piles = decks.items() if isinstance(decks, Mapping) else [("card", decks)]
        components = [(str(deck), id_) for deck, ids in piles for id_ in dict.fromkeys(ids)]
    ids = [id_ for _, id_ in components]
    if not all(isinstance(id_, int | str) for id_ in ids) or len(set(ids)) < len(ids):
        raise InputError(f"In {spec}, each of the components should be a word or a whole number, in one deck only.")
    takes_dice = len(inspect.signature(state.play).parameters) > 1
    game = replace(
        game,
        getters=getters,
        move=kind.play if takes_dice else lambda state, move, dice: state.play(move),
        counters=lambda rules: counters,
        rule_counters={name: name.replace("_", " ").capitalize() for name in counters},
        components=lambda rules: components,
        progress="a seat's score" if "scores" in getters else None,
    )
    return _with_habits(game)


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


@dataclass
class _Probe:
    """What one random game showed."""

    choices: list[int] = field(default_factory=list)
    result: Json | None = None
    tape: list[Any] = field(default_factory=list)
    shuffles: bool = False
    keeps_dice: bool = False
    flaw: str | None = None


def _probe(game: PlainGame, changes: Json, seed: int) -> _Probe:
    probe, rng, before = _Probe(), Stream(seed), global_streams()
    with suppress(Exception):  # A faulty game must still load, so that `verify` can say what is wrong with it.
        match = game.deal(game.options(**changes), 0, seed)
        probe.tape, probe.shuffles = match.dice.tape, bool(match.dice.tape)
        with suppress(InputError):
            while match.length < _PROBE_MOVES and (moves := match.moves()):
                try:
                    by_text(game.moves_of(match.state))
                except Unwritable as error:
                    return _Probe(flaw=str(error))
                probe.choices.append(len(moves))
                match.play(rng.choice(moves))
            probe.result = match.result()
        probe.shuffles |= match.dice.shuffled
        held = generators_in(match.state)
        probe.keeps_dice = bool(held)
        if not all(isinstance(own, Dice) for own in held):
            probe.flaw = "The game keeps a random generator of its own. Keep the `rng` that it is given instead."
    if global_streams() != before:
        probe.flaw = GLOBAL_CHANCE
    return probe


def _with_habits(game: PlainGame) -> PlainGame:
    usual = [_probe(game, {}, seed) for seed in range(_PROBES)]
    # An option may bring in a shuffle that the usual rules do without.
    choices = game.options.choices().items()
    every = usual + [_probe(game, {name: value}, 0) for name, values in choices for value in values]
    flaw = next((probe.flaw for probe in every if probe.flaw), None)
    if not flaw and _probe(game, {}, 0) != usual[0]:
        flaw = "The same seed gave another game. Does it keep something between games, as in a class attribute?"
    features: tuple[str, ...] = ()
    if hasattr(game.kind, "features"):
        with game.blaming(lambda: " while setting up"):
            features = tuple(game.new(dict(game.options()), Dice()).features(0).keys())
    results = [probe.result for probe in usual if probe.result]
    habits = Habits(
        moves=fmean([result["length"] for result in results] or [20]) or 1,
        rolls=fmean(sum(type(draw) is int for draw in probe.tape) for probe in usual),
        branching=fmean([count for probe in usual for count in probe.choices] or [4]),
        score_spread=fmean([max(own["scores"]) - min(own["scores"]) for own in results] or [1]) or 1,
        shuffles=any(probe.shuffles for probe in every),
        keeps_dice=any(probe.keeps_dice for probe in every),
        features=features,
        flaw=flaw,
    )
    return replace(game, habits=habits, has_deal=any(probe.tape for probe in usual))
