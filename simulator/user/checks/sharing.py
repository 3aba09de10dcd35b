"""Checks for state that is shared between games of a plain Python class, or between copies of one game.

Sharing is harmless in a memo or a log. So each check plays the same game twice, once after or while something else
is played, and reports only a game that then goes differently.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from inspect import signature
from types import FunctionType
from typing import Any

from steelyard.simulator.contents import attributes, contents, named_values
from steelyard.simulator.errors import GameCrash, InputError
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.players import Conditions
from steelyard.simulator.user.checks.probing import CRASH, play_out, probe, seeds
from steelyard.simulator.user.checks.set_order import study_set_order
from steelyard.simulator.user.class_game import ClassGame

_MOVES, _MOVES_BETWEEN, _LOOK_AHEAD = 200, 3000, 3
_ADVICE = "Keep all that changes on `self`, and make it anew in `__init__` for each game."
_COPY_ADVICE = "Remove `copy`, or have it copy that too: a slice copies no inner lists, and no NumPy array."
_KEEPS = "The same seed gave another game, since it keeps {} between games. " + _ADVICE


@lru_cache(maxsize=256)
def carried_over(game: ClassGame, rules: Any) -> str | None:
    """Tests whether a game depends on those played before it. Gives a message that names the cause, or None."""
    before = outside(game)
    first = [probe(game, rules, seed) for seed in seeds(game, _MOVES)]
    changed = _listed(_differing(before, outside(game)))
    for seed in seeds(game, _MOVES_BETWEEN, most=1001) if changed else ():  # What is carried may take a while to tell.
        probe(game, rules, len(first) + seed)
    # Twice in a row, since what alternates may have come round to where it was.
    repeated = sorted([*range(len(first)), *range(len(first) if changed else 1)])
    again = ((seed, probe(game, rules, seed)) for seed in repeated)
    if all(course == first[seed] for seed, course in again):
        return None
    doubt = "Does it keep something between games, as in a class attribute, or draw on anything but its `rng`?"
    return _KEEPS.format(changed) if changed else f"The same seed gave another game. {doubt}"


def filled_up(game: ClassGame, pristine: dict[str, Any], plays_the_same: Callable[[], bool]) -> str | None:
    """Tests whether the first games after loading fill a cache that changes play. Gives a message, or None."""
    changed = _listed(_differing(pristine, outside(game)))
    return _KEEPS.format(changed) if changed and not plays_the_same() else None


@lru_cache(maxsize=256)
def faulty_copies(game: ClassGame, rules: Any) -> str | None:
    """Tests that a copy of a game is independent and plays the same, as searches need. Gives a message, or None."""
    if shared := _disturbs(game, rules, _look_ahead):
        advice = _COPY_ADVICE if shared.startswith("`self.") else _ADVICE
        return f"Copies of the game share {shared}, so a player who thinks ahead changes the real game. {advice}"
    # The order of a set may differ in a copy, which is no fault of the copy.
    for seed in seeds(game, _MOVES) if study_set_order(game, rules) is None else ():
        with suppress(GameCrash):
            if _copy_plays_otherwise(game, rules, seed):
                cause = "Does it compare a piece or a card of the module's with `is`, or by `==` without an `__eq__`?"
                cause = "Does `copy` leave something out?" if game.adapter.copies_itself else cause
                return f"A copy of the game goes on differently from the game, with the same moves and dice. {cause}"
    return None


def changed_by_player(game: ClassGame, setup: Conditions) -> str | None:
    """Tests whether a user's strategy changes the real game through the copy it is shown. Gives a message, or None."""

    def ask(match: PlainMatch) -> None:
        if (player := setup.strategies[match.seat]).code:
            with suppress(InputError):
                match.suggest(player)

    if faulty_copies(game, setup.rules) and (shared := _disturbs(game, setup.rules, ask)):
        return f"The copy that a strategy is shown shares {shared} with the real game, and changes it. {_ADVICE}"
    return None


def _look_ahead(match: PlainMatch) -> None:
    adapter, dice = match.adapter, SharedRng(match.length)
    with suppress(Exception):
        state = adapter.resample_hidden(adapter.copier(match.state, dice)(), match.seat, dice)
        # Now and then to the end, where the winners and bonuses are set.
        adapter.play_randomly(state, match.seats, dice, _LOOK_AHEAD if match.length % 50 else 300)


def _disturbs(game: ClassGame, rules: Any, think: Callable[[PlainMatch], None]) -> str | None:
    """The names of what `think` touches, if calling it before each move changes how a game goes; otherwise None."""
    disturbed = (seed for seed in seeds(game, _MOVES) if probe(game, rules, seed, think) != probe(game, rules, seed))
    if (seed := next(disturbed, None)) is None:
        return None
    touched: dict[str, None] = {}

    def think_and_compare(match: PlainMatch) -> None:
        before = _everything(game, match)
        think(match)
        touched.update(dict.fromkeys(_differing(before, _everything(game, match))))

    probe(game, rules, seed, think_and_compare)
    return _listed(list(touched)) or "something"


def _copy_plays_otherwise(game: ClassGame, rules: Any, seed: int) -> bool:
    def part_way() -> PlainMatch:
        match, rng = game.deal(rules, 0, seed), SharedRng(seed)
        for _ in range(rng.randrange(int(min(100, game.profile.moves)) + 1)):
            if moves := match.moves():
                match.play(rng.choice(moves))
        return match

    copied = play_out(part_way().copy(), seed)
    return CRASH not in copied and copied != play_out(part_way(), seed)


def outside(game: ClassGame) -> dict[str, Any]:
    """All that the designer's modules hold: globals, class attributes and default arguments."""
    found = {}
    for prefix, module in game.code.modules():
        for name, value in named_values(module).items():
            if not isinstance(value, FunctionType):
                found[prefix + name] = contents(value, 6)
            elif value.__defaults__ or value.__kwdefaults__:
                for parameter in signature(value).parameters.values():
                    found[f"{prefix}{name}({parameter.name}=...)"] = contents(parameter.default, 6)
    return found


def _everything(game: ClassGame, match: PlainMatch) -> dict[str, Any]:
    return outside(game) | {f"self.{name}": contents(value) for name, value in attributes(match.state).items()}


def _differing(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return [name for name in before | after if repr(before.get(name)) != repr(after.get(name))]


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names[:4])
