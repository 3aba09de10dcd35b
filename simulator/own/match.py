"""One game of a plain Python class, stepped through by hand."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from steelyard.simulator.errors import brief, counted
from steelyard.simulator.game import IllegalMove, Json, Match
from steelyard.simulator.halt import interruptibly
from steelyard.simulator.own.contract import Broken
from steelyard.simulator.own.dice import Dice, Taped
from steelyard.simulator.own.plain import PlainGame, PlainPlayer, Turn, pick_move
from steelyard.simulator.setups import Player
from steelyard.simulator.stream import Stream, keys_of

_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")


class Unwritable(Broken):
    """Records and searches tell moves apart by their text."""


def by_text(moves: Sequence[Any]) -> Json:
    written: Json = {}
    for move in moves:
        if _ADDRESS.search(text := str(move).strip()):
            raise Unwritable(f"The move {brief(text)} has no readable text. Make its class a dataclass.")
        if written.setdefault(text, move) is not move and _contents(written[text]) != _contents(move):
            raise Unwritable(f"Two different moves are both written {brief(text)}. Give each its own str().")
    return written


class PlainMatch(Match):
    def __init__(self, game: PlainGame, rules: Any, dice: Taped) -> None:
        self.game, self.rules, self.dice = game, rules, dice
        self.seats, self.length = len(game.sides(rules)), 0
        with self._blaming():
            self.state = game.new(dict(rules), dice)

    def _blaming(self) -> Any:
        return self.game.blaming(lambda: f" after {counted(self.length, 'move')}")

    @property
    def start(self) -> Json | None:  # type: ignore[override]
        return {"chance": self.dice.tape.copy()} if self.dice.tape else None

    @property
    def seat(self) -> int:
        with self._blaming():
            return self.game.seat_of(self.state, self.seats) if self._running() else 0

    def _running(self) -> bool:
        return self.game.winners_of(self.state, self.seats) is None and self.length < self.rules.max_moves

    def moves(self) -> list[str]:
        with self._blaming():
            return list(map(str, self.game.moves_of(self.state))) if self._running() else []

    def play(self, move: str) -> None:
        with self._blaming():
            if not self._running():
                raise IllegalMove("the game has already ended")
            self.game.seat_of(self.state, self.seats)
            legal = by_text(self.game.moves_of(self.state))
            if move.strip() not in legal:
                raise IllegalMove(f"the legal moves are {brief(list(legal))}")
            self.game.move(self.state, legal[move.strip()], self.dice)
        self.length += 1

    def result(self) -> Json:
        with self._blaming():
            winners = self.game.winners_of(self.state, self.seats)
            end = None if self._running() else self.game.ending_of(self.state, winners)
            scores = self.game.scores_of(self.state, self.seats)
        return {"winners": winners or [], "end": end, "length": self.length, "scores": scores}

    def counters(self) -> list[int]:
        with self._blaming():
            return self.game.counters_of(self.state, self.game.counters(self.rules))

    def frame(self) -> Json:
        with self._blaming():
            text = _fields(self.state) if self.game.kind.__str__ is object.__str__ else str(self.state)
        return {"seat": self.seat, "scores": self.result()["scores"], "text": _ADDRESS.sub(">", text)}

    def view(self, seat: int) -> object:
        with self._blaming():
            if hasattr(self.game.kind, "view"):
                return _contents(self.state.view(seat))
        return None if hasattr(self.game.kind, "sample") else self.contents()

    def contents(self) -> object:
        return _contents(self.state)

    def copy(self) -> "PlainMatch":
        twin = object.__new__(PlainMatch)
        vars(twin).update(vars(self), dice=Taped(self.dice.counter))
        with self._blaming():
            twin.state = self.game.copier(self.state, twin.dice)()
        return twin

    def redealt(self, seed: int) -> "PlainMatch | None":
        if not hasattr(self.game.kind, "sample"):
            return None
        twin = self.copy()
        with self._blaming():
            if twin.state.sample(self.seat, Dice(seed)) not in (None, twin.state):
                raise Broken("sample() should change the game in place, and return nothing.")
        return twin

    def check(self) -> None:
        with self._blaming():
            if hasattr(self.game.kind, "check") and self.state.check() is False:
                raise Broken("check() gave False.")
            self.game.scores_of(self.state, self.seats)

    def suggest(self, player: Player, seed: int = 0) -> str:
        with self._blaming():
            moves, rng = self.game.moves_of(self.state), Dice(int(keys_of(seed, np.array([0]), self.seat)[0]))
            head = self.game, self.state, self.seat, self.seats, moves, rng
            own = cast(PlainPlayer, player)
            return str(moves[interruptibly(lambda halt: pick_move(own, Turn(*head, halt, 0, self.length)))])


def _attributes(thing: Any) -> Json:
    slots = {name: getattr(thing, name, None) for name in getattr(thing, "__slots__", ())}
    return {
        name: value for name, value in (slots | getattr(thing, "__dict__", {})).items() if not isinstance(value, Stream)
    }


def _fields(state: Any) -> str:
    return "\n".join(f"{name}: {value}" for name, value in _attributes(state).items())


def _contents(thing: Any, depth: int = 12) -> Any:
    """Nested plain values, which compare equal if two things hold the same."""
    if isinstance(thing, np.ndarray):
        return thing.tolist()
    if isinstance(thing, set | frozenset):
        return sorted(repr(_contents(own, depth)) for own in thing)
    if isinstance(thing, str | int | float | bytes) or thing is None:
        return thing
    if not depth or callable(thing):
        return None
    if isinstance(thing, Mapping):
        return {repr(_contents(key, depth - 1)): _contents(value, depth - 1) for key, value in thing.items()}
    if isinstance(thing, Sequence):
        return [_contents(own, depth - 1) for own in thing]
    return _contents(_attributes(thing), depth - 1)
