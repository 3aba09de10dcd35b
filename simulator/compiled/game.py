"""`CompiledGame` and `CompiledMatch`: the `Game` and `Match` of a game whose rules are Numba kernels."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.compiled import loop
from steelyard.simulator.compiled.aside import strategies_aside
from steelyard.simulator.compiled.contract import CompiledRules
from steelyard.simulator.compiled.driver import Batch
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import AGENT_STATE, STATUS, new
from steelyard.simulator.compiled.streams import STREAM
from steelyard.simulator.errors import InputError, brief, tell_legal
from steelyard.simulator.game import IllegalMove, Json, Match
from steelyard.simulator.halt import Halt, interruptibly
from steelyard.simulator.payoff import seats_in
from steelyard.simulator.players import Conditions, Player


@dataclass(frozen=True, kw_only=True, eq=False)
class CompiledGame(CompiledRules):
    """A compiled game that can be played: in chunks by the driver, or move by move as a `CompiledMatch`."""

    count_copies: Callable[[Conditions], Callable[[Chunk], Array] | None] = lambda setup: None
    """`opening_deals`, for a game in which a seat may be dealt several copies of a component."""

    def opening_deals(self, setup: Conditions) -> Callable[[Chunk], Array] | None:
        return self.count_copies(setup)

    def start_at(self, position: str) -> Json:
        return self.position_start(position) if self.position_start else super().start_at(position)

    def deal(self, rules: Any, seed: int, index: int) -> "CompiledMatch":
        state = new(self.state)
        self.step(loop.deal, self.packed(rules), state, new(STREAM), seed, index)
        return CompiledMatch(self, rules, state, self.notation.write_start(rules, state))

    def begin(self, rules: Any, start: Json | None) -> "CompiledMatch":
        if not isinstance(start, dict | None):
            raise InputError(f"A record's start is a JSON object, not {brief(start)}.")
        return CompiledMatch(self, *self.notation.read_start(rules, start), start)

    def perft(self, rules: Any, start: Json | None, depth: int) -> int:
        if not self.position_start:
            return super().perft(rules, start, depth)
        match = self.begin(rules, start)
        if depth == 0:
            return 1
        states = np.zeros(depth, self.state)
        states[0] = match.state
        arguments = self.packed(match.rules), states, np.zeros(depth, np.int64), new(STREAM)
        return int(interruptibly(lambda halt: self.step(loop.perft, *arguments, halt.flag.ctypes.data)))

    def prepare(self, setup: Conditions) -> None:
        with strategies_aside():
            Batch(self, setup, 0, 1, log_first=0, halt=Halt())  # This one only compiles, and cannot play.
        Batch(self, setup, 0, 1, log_first=0, halt=Halt()).warm_up()

    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        return Batch(self, setup, first, count, log_first=log_first, halt=halt).play()


class _Decision(Batch):
    """A batch of one game, in which one seat makes one move."""

    def make(self, state: Record, seat: int, mind: bytes | None) -> tuple[int, bytes]:
        """The move, and the seat's agent state after it. That is compressed, as most of it may be an empty tree."""
        words = np.split(self.agent_states[0], self.seats["agent_state"][1:] // 8)[seat]
        if mind is None:
            move = self.next_move(state)
        else:
            words[:] = np.frombuffer(zlib.decompress(mind), words.dtype)
            np.frombuffer(words, AGENT_STATE, 1)["halt"] = self.halt.flag.ctypes.data
            self.states[0], self.slots["phase"][0], self.loop_state.started = state, loop.PLAYING, 1
            self.log = self.log[0][:1], self.log[1][:1]
            while not self.loop_state.logged:
                self._advance()
                self._ask_batch_players()
            move = int(self.log[0][0, 1])
        return move, zlib.compress(words.tobytes(), 1)


@dataclass
class CompiledMatch(Match):
    game: CompiledGame
    rules: Any
    state: Record
    start: Json | None

    def _step(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.game.step(function, self.game.packed(self.rules), self.state, *arguments)

    def _legal(self) -> Array:
        moves = np.zeros(256, np.int64)
        while (count := self._step(loop.list_moves, moves)) > len(moves):
            moves = np.zeros(count, np.int64)
        return moves[:count]

    @property
    def seat(self) -> int:
        return int(self.game.step(loop.status_of, self.state)[0])

    @property
    def has_view(self) -> bool:
        """A designer's game without PRIVATE has the field `nothing` in its place."""
        fields: Any = self.game.state.fields
        return "hidden" in fields or ("private" in fields and fields["private"][0].base.names != ("nothing",))

    @property
    def has_sample(self) -> bool:
        return self.has_view

    def moves(self) -> list[str]:
        return [self.game.notation.write_move(self.rules, move) for move in self._legal().tolist()]

    def play(self, move: str) -> None:
        code, legal = self.game.notation.read_move(self.rules, move), self._legal()
        if not len(legal):
            raise IllegalMove(f"the game has already ended, as {self.result()['end']}")
        if code not in legal:
            why = self.game.notation.why_illegal(self.rules, self.state, code)
            raise IllegalMove(f"{why}; {tell_legal(self.moves())}")
        self._step(loop.play, code)

    def result(self) -> Json:
        _, end, winners, length = self.game.step(loop.status_of, self.state)
        ending = list(self.game.endings)[end - 1] if end else None
        return {"winners": seats_in(winners), "end": ending, "length": length, "scores": self._row().scores[0].tolist()}

    def counters(self) -> list[int]:
        return list(self._row().counters[0].tolist())

    def _row(self) -> Chunk:
        row = self.game.blank_chunk(self.rules, 0, 1)
        self._step(loop.tally, row.scores[0], row.counters[0], row.component_events[0])
        return row

    def frame(self) -> Json:
        status = {"seat": self.seat, "scores": self.result()["scores"]}
        return status | self.game.notation.frame(self.rules, self.state)

    def view(self, seat: int) -> bytes:
        return bytes(self.state.public.tobytes() + self.game.step(loop.private_of, self.state, seat).tobytes())

    def sight(self, seat: int) -> Json:
        records = {"public": self.state.public, "private": self.game.step(loop.private_of, self.state, seat)}
        return {
            kind: {name: record[name] for name in record.dtype.names if name not in (*STATUS, "nothing")}
            for kind, record in records.items()
        }

    def public_picture(self) -> str | None:
        frame = self.frame()
        return None if frame.get("text_lists_fields") else frame.get("text")

    def contents(self) -> bytes:
        return bytes(self.state.tobytes())

    def copy(self) -> "CompiledMatch":
        state = np.frombuffer(bytearray(self.contents()), self.game.state).view(np.recarray)[0]
        return replace(self, state=state)

    def resample_hidden(self, seed: int, seat: int | None = None) -> "CompiledMatch":
        twin, asked, stream = self.copy(), self.copy().state, new(STREAM)
        stream.counter, status = seed, self.game.kernels.status
        status(asked.public).seat = self.seat if seat is None else seat  # The kernel deals for the seat to move.
        self.game.step(loop.resample_hidden, self.game.packed(self.rules), asked, stream, twin.state)
        if seat is not None:
            status(twin.state.public).seat = self.seat
        return twin

    def check(self) -> None:
        for promise, holds in self.game.invariants(self.rules, self.state).items():
            if not holds:
                raise InputError(f"It no longer holds that {promise}.")

    def decide(self, player: Player, seed: int, mind: Any = None) -> tuple[str, Any]:
        setup = Conditions(rules=self.rules, strategies=(player,) * len(self.game.sides(self.rules)), seed=seed)
        move, mind = interruptibly(
            lambda halt: _Decision(self.game, setup, 0, 1, log_first=1, halt=halt).make(self.state, self.seat, mind)
        )
        return self.game.notation.write_move(self.rules, move), mind

    def final(self) -> str | None:
        return self.frame()["position"] if self.game.position_start else None
