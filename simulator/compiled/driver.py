"""The driver: plays a chunk of a compiled game in a batch of slots."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, cast

import numpy as np

from steelyard.simulator.chunk import Array, Chunk, MoveLog
from steelyard.simulator.compiled import loop
from steelyard.simulator.compiled.contract import CompiledRules
from steelyard.simulator.compiled.jit import Record, address, entry, ready, ready_or_swap
from steelyard.simulator.compiled.layouts import AGENT_STATE, new
from steelyard.simulator.halt import Halt
from steelyard.simulator.memory import aligned
from steelyard.simulator.players import Conditions, Player

MOST_SLOTS, _BATCH_BYTES, _LOG = 1024, 32 << 20, 1 << 16
_addresses: dict[tuple[Any, ...], int] = {}


def known_address(compiled: Any, *records: Record) -> int:
    """`jit.address`, remembered. Numba takes milliseconds to work out the records' types, and each chunk asks."""
    if not compiled.overloads:  # Only the address of code that exists is worth keeping.
        return address(compiled, *records)
    if (key := (compiled, *(record.dtype for record in records))) not in _addresses:
        _addresses[key] = address(compiled, *records)
    return _addresses[key]


@dataclass(frozen=True, kw_only=True)
class KernelPlayer(Player):
    """A player whose strategy is a kernel, which the compiled loop calls without returning to Python."""

    choose: Callable[..., int] | None
    """A kernel of (rules, public, private, agent_state) that returns a legal move. None plays at random."""
    agent_state: Record
    """The agent state with which it begins each game."""

    def address(self, game: CompiledRules, *arguments: Record) -> int:
        return known_address(entry(self.choose, game.kernels), *arguments) if self.choose else loop.RANDOM

    def blame(self, batch: "Batch", seat: int, slot: int, error: Exception) -> NoReturn:
        """Raises the error to report when the loop fails on this player's move. A subclass may explain it."""
        raise error


@dataclass(frozen=True, kw_only=True)
class BatchPlayer(Player):
    """A player whose strategy runs in Python, and is asked at once for all the games of the batch that wait on it."""

    choose: Callable[["Batch", int, Array], Array]
    """A function of (batch, seat, waiting slots) that returns a legal move for each slot."""
    noise: float = 0
    holds_gil = True


class Batch:
    """Plays one chunk: it holds the slots, states and agent states on which `loop.advance` works."""

    def __init__(
        self, game: CompiledRules, setup: Conditions, first: int, count: int, log_first: int, halt: Halt
    ) -> None:
        self.game, self.setup, self.halt, self.rules = game, setup, halt, game.packed(setup.rules)
        self.seats, self.blank, words = self._seat_players()
        if game.may_go_unwatched and np.all(self.seats["choose"] == loop.RANDOM):
            self.rules = self.rules.copy()  # The packed rules are shared.
            self.rules["unwatched"] = True
        # If no game waits for Python, one slot plays them all and stays in the processor's cache.
        slots = MOST_SLOTS if any(isinstance(player, BatchPlayer) for player in setup.strategies) else 1
        slots = max(1, min(slots, count, _BATCH_BYTES // (game.state.itemsize + 8 * words)))
        self.slots = aligned(slots, loop.SLOT)
        self.states = aligned(slots, game.state)
        self.agent_states = aligned(slots * words, self.blank.dtype).reshape(slots, -1)
        self.chunk = game.blank_chunk(setup.rules, first, count)
        self.loop_state = loop_state = new(loop.LOOP_STATE)
        loop_state.seed, loop_state.repeats, loop_state.halt = setup.seed, setup.repeats, halt.flag.ctypes.data
        loop_state.first, loop_state.log_first = first, log_first
        room = _LOG if log_first > first else 1
        self.log = np.zeros((room, 2), np.int64), np.zeros((room, len(self.seats)), np.float32)
        self.advance = entry(loop.advance, game.kernels)
        if not self.advance.overloads:
            (ready_or_swap if game.loop_compiles_sooner else ready)(self.advance, *self._arguments())

    def _seat_players(self) -> tuple[Array, Array, int]:
        """Builds a `loop.SEAT` record for each seat, and their starting agent states, laid end to end as words.

        Those leave out each `workspace`. The last value is the number of words that they take with it.
        """
        state = new(self.game.state)
        view = state.public, self.game.step(loop.private_of, state, 0)
        seats, blanks, size = np.zeros(len(self.setup.strategies), loop.SEAT), [], 0
        for seat, player in enumerate(self.setup.strategies):
            if isinstance(player, KernelPlayer):
                agent_state = player.agent_state
                choose = player.address(self.game, self.rules, *view, agent_state)
            else:
                agent_state, choose = new(AGENT_STATE), loop.OUTSIDE
                agent_state.noise = cast(BatchPlayer, player).noise
            fields = agent_state.dtype.fields
            end = fields["workspace"][1] if "workspace" in fields else agent_state.nbytes
            blank = np.frombuffer(agent_state, np.uint64, end // 8).copy()
            head = np.frombuffer(blank, AGENT_STATE, 1)
            head["seat"], head["seats"], head["halt"] = seat, len(seats), self.halt.flag.ctypes.data
            seats[seat] = choose, size, len(blank)
            blanks.append(blank)
            size += agent_state.nbytes
        return seats, np.concatenate(blanks), size // 8

    def _arguments(self) -> tuple[Any, ...]:
        chunk = self.chunk
        rows = chunk.winners, chunk.end, chunk.length, chunk.scores, chunk.counters, chunk.component_events, chunk.trace
        memory = self.seats, self.slots, self.states, self.agent_states, self.blank
        return self.rules, self.loop_state, *memory, rows, self.log

    def warm_up(self) -> None:
        """Compiles what the batch players use, by asking them about no games."""
        for seat, player in enumerate(self.setup.strategies):
            if isinstance(player, BatchPlayer):
                player.choose(self, seat, np.zeros(0, np.int64))

    def streams(self, seat: int) -> Array:
        """The counter of a seat's stream, in each slot."""
        return self.agent_states[:, self.seats["agent_state"][seat] // 8]

    def _advance(self) -> None:
        try:
            self.advance(*self._arguments())
        except Exception as error:
            slot = int(self.loop_state.slot)
            seat = self.game.step(loop.status_of, self.states[slot])[0]
            if isinstance(player := self.setup.strategies[seat], KernelPlayer):
                player.blame(self, seat, slot, error)
            raise
        self.halt.check()

    def play(self) -> Chunk:
        pages = []
        while self.loop_state.done < len(self.chunk):
            self._advance()
            if self.loop_state.logged:
                pages.append([column[: self.loop_state.logged].copy() for column in self.log])
                self.loop_state.logged = 0
            self._ask_batch_players()
        if pages:
            self._write_move_logs(*(np.concatenate(column) for column in zip(*pages, strict=True)))
        return self.chunk

    def next_move(self, state: Record) -> int:
        """The move that the seat to move would make in `state`, found by running the loop until it has logged one."""
        self.states[0], self.slots["phase"][0] = state, loop.GIVEN
        self.log = self.log[0][:1], self.log[1][:1]
        while not self.loop_state.logged:
            self._advance()
            self._ask_batch_players()
        return int(self.log[0][0, 1])

    def _ask_batch_players(self) -> None:
        waiting = np.flatnonzero(self.slots["phase"] == loop.WAITING)
        if not len(waiting):
            return
        to_move = np.zeros(len(waiting), np.int64)
        self.game.step(loop.seats_to_move, self.states, waiting, to_move)
        for seat, player in enumerate(self.setup.strategies):
            if isinstance(player, BatchPlayer) and len(its_slots := waiting[to_move == seat]):
                self.slots["move"][its_slots] = player.choose(self, seat, its_slots)
        self.slots["phase"][waiting] = loop.ANSWERED

    def _write_move_logs(self, log: Array, progress: Array) -> None:
        order = np.argsort(log[:, 0], kind="stable")
        rows, starts = np.unique(log[order, 0], return_index=True)
        codes, places = np.unique(log[:, 1], return_inverse=True)
        words = np.array([self.game.notation.write_move(self.setup.rules, int(c)) for c in codes], object)
        for game, at in zip((self.chunk.first + rows).tolist(), np.split(order, starts[1:]), strict=True):
            self.chunk.move_logs.append(MoveLog(game, words[places[at]].tolist(), progress[at]))
