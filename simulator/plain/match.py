"""One game of a plain Python class, which the caller steps through move by move."""

import re
from collections.abc import Callable, Sequence
from typing import Any, cast

from steelyard.simulator.contents import attributes, contents
from steelyard.simulator.errors import Broken, brief, counted, tell_legal
from steelyard.simulator.game import IllegalMove, Json, Match
from steelyard.simulator.halt import interruptibly
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.fields import readable
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import RecordedRng, SharedRng, key_of
from steelyard.simulator.players import Player
from steelyard.simulator.stream import Stream

_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")


class Unwritable(Broken):
    """A move has no readable text, or shares it with another. Records and searches tell moves apart by their text."""


def by_text(moves: Sequence[Any]) -> Json:
    written: Json = {}
    for move in moves:
        if _ADDRESS.search(text := str(move).strip()):
            raise Unwritable(f"The move {brief(text)} has no readable text. Make its class a dataclass.")
        if written.setdefault(text, move) is not move and contents(written[text]) != contents(move):
            raise Unwritable(f"Two different moves are both written {brief(text)}. Give each its own str().")
    return written


class PlainMatch(Match):
    def __init__(
        self, adapter: Adapter, rules: Any, seats: int, counter_names: Callable[[], Sequence[str]], dice: RecordedRng
    ) -> None:
        self.adapter, self.rules, self.seats, self.dice, self.length = adapter, rules, seats, dice, 0
        self._counter_names = counter_names
        self.held: dict[int, str] = {}
        """The picks made so far in a simultaneous turn, by seat. The state knows nothing of them."""
        with self._blaming():
            self.state = adapter.new(dict(rules), dice)

    def _blaming(self) -> Any:
        return self.adapter.blaming(lambda: f" after {counted(self.length, 'move')}")

    @property
    def start(self) -> Json | None:  # type: ignore[override]
        return {"chance": self.dice.tape.copy()} if self.dice.tape else None

    @property
    def seat(self) -> int:
        with self._blaming():
            return self._turn()[0][len(self.held)] if self._running() else 0

    @property
    def is_simultaneous(self) -> bool:
        with self._blaming():
            return self._running() and self._turn()[1]

    @property
    def is_waiting(self) -> bool:
        return bool(self.held)

    @property
    def has_view(self) -> bool:
        return self.adapter.has_view

    @property
    def has_sample(self) -> bool:
        return self.adapter.has_sample

    def _turn(self) -> tuple[list[int], bool]:
        return self.adapter.movers(self.state, self.seats)

    def _running(self) -> bool:
        return self.adapter.winners(self.state, self.seats) is None and self.length < self.rules.max_moves

    def listed(self, seat: int | None = None) -> list[Any]:
        """The moves of the seat to move, or of another one in this simultaneous turn, as the game gives them."""
        movers, at_once = self._turn()
        return self.adapter.moves(self.state, movers[len(self.held)] if seat is None else seat, at_once)

    def legal(self, seat: int | None = None) -> Json:
        """Those moves by their text."""
        return by_text(self.listed(seat))

    def moves(self) -> list[str]:
        with self._blaming():
            return list(map(str, self.listed())) if self._running() else []

    def play(self, move: str, wrap: Callable[[dict[int, Any]], dict[int, Any]] = dict) -> None:
        """Makes a move, or holds a pick. `wrap` makes the dict of picks that the game is given, once all are in."""
        with self._blaming():
            if not self._running():
                raise IllegalMove("the game has already ended")
            (movers, at_once), legal = self._turn(), self.legal()
            if move.strip() not in legal:
                raise IllegalMove(f"seat {self.seat} picks now, and " * at_once + tell_legal(list(legal)))
            if not at_once:
                self.adapter.play(self.state, legal[move.strip()], self.dice)
            elif len(self.held) < len(movers) - 1:
                self.held[movers[len(self.held)]] = move.strip()
            else:
                picks = {seat: self.legal(seat)[text] for seat, text in self.held.items()}
                self.adapter.play_picks(self.state, wrap(picks | {movers[-1]: legal[move.strip()]}), self.dice)
                self.held = {}
        self.length += 1

    def result(self) -> Json:
        with self._blaming():
            winners = self.adapter.winners(self.state, self.seats)
            end = None if self._running() else self.adapter.ending(self.state, winners, self.seats)
            scores = self.adapter.scores(self.state, self.seats)
        return {"winners": winners or [], "end": end, "length": self.length, "scores": scores}

    def counters(self) -> list[int]:
        with self._blaming():
            return self.adapter.counters(self.state, self._counter_names())

    def frame(self) -> Json:
        has_text = self.adapter.kind.__str__ is not object.__str__
        with self._blaming():
            text = str(self.state) if has_text else _fields(self.state)
        frame = {"seat": self.seat, "scores": self.result()["scores"], "text": _ADDRESS.sub(">", text)}
        flags = {"simultaneous": self.is_simultaneous, "waiting": self.held, "text_lists_fields": not has_text}
        return frame | {name: True for name, is_so in flags.items() if is_so}

    def details(self) -> Json:
        """The state as readable rows, and how many times chance has been drawn on so far."""
        return {"fields": readable(attributes(self.state), self.state), "draws": len(self.dice.tape)}

    def view(self, seat: int) -> object:
        with self._blaming():
            if self.adapter.has_view:
                return contents(self.state.view(seat))
        return None if self.adapter.has_sample else self.contents()

    def sight(self, seat: int) -> object:
        with self._blaming():
            return self.state.view(seat) if self.adapter.has_view else self.state

    def contents(self) -> object:
        return contents(self.state)

    def copy(self, copier: Callable[[Any, Stream], Callable[[], Any]] | None = None) -> "PlainMatch":
        """An independent copy of the match. Its state is copied by `copier` if given, or else as a search copies it."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), dice=RecordedRng(self.dice.counter), held=self.held.copy())
        twin.dice.gauss_next = self.dice.gauss_next
        with self._blaming():
            twin.state = (copier or self.adapter.copier)(self.state, twin.dice)()
        return twin

    def resample_hidden(self, seed: int, seat: int | None = None) -> "PlainMatch | None":
        if not self.adapter.has_sample:
            return None
        twin = self.copy()
        with self._blaming():
            if twin.state.sample(self.seat if seat is None else seat, SharedRng(seed)) not in (None, twin.state):
                raise Broken("sample() should change the game in place, and return nothing.")
            rng = SharedRng(seed)
            twin.held = {other: rng.choice(list(twin.legal(other))) for other in self.held}
        return twin

    def standing(self) -> tuple[Any, ...]:
        """What play depends on, and is judged by: the seat to move, its moves, the winners and the scores."""
        result = self.result()
        return self.seat, sorted(self.moves()), result["winners"], result["scores"]

    def check(self) -> None:
        with self._blaming():
            self.adapter.check(self.state)
            self.adapter.scores(self.state, self.seats)

    def decide(self, player: Player, seed: int, mind: Any = None) -> tuple[str, Any]:
        with self._blaming():
            moves, rng = self.listed(), SharedRng(key_of(seed, 0, self.seat))
            rng.counter, rng.gauss_next = mind or (rng.counter, None)
            head = self.adapter, self.state, self.seat, self.seats, moves, rng
            pick = cast(PlainPlayer, player).pick
            move = moves[interruptibly(lambda halt: pick(Turn(*head, halt, 0, self.length)))]
            return str(move), (rng.counter, rng.gauss_next)


def _fields(state: Any) -> str:
    return "\n".join(f"{name}: {value}" for name, value in attributes(state).items())
