"""Kernels that serve every compiled game: the driver's loop, and single steps for Python.

`jit.entry` binds `game` to a module of rules, which holds these kernels:

    set_up(rules, state, chance)            deals a new game from the stream `chance`
    status(public)                          the record with the fields of `layouts.STATUS`
    private(state, seat)                    the record of what a seat sees besides `state.public`
    count_moves(rules, public, private)     at least 1 while the game runs
    nth_move(rules, public, private, n)     a move, as an integer
    play(rules, state, move)
    tally(rules, state, scores, counters, component_events)   writes a finished game's figures into its row
    progress(rules, public, seat)           how far a seat has visibly come
    resample_hidden(rules, public, private, stream, state)   writes a random state that agrees with the view
"""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.intrinsics.pointers import call, peek, record_at
from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import AGENT_STATE, layout
from steelyard.simulator.compiled.streams import CHANCE, draw, key_of, scaled, uniform

game: Any = None

RANDOM, OUTSIDE = 0, -1
"""Values of a seat's `choose` that are no address: the loop picks its moves at random, or Python is asked for them."""
SEAT = layout(choose="i8", agent_state="i8", blank_words="i8")
"""Who plays a seat: the address of its strategy, the byte offset of its agent state among those of a slot, and how
many words of that are set as a game begins."""

FREE, GIVEN, PLAYING, WAITING, ANSWERED = range(5)
"""A slot's phases: empty, given a state to start from, in play, waiting for Python, holding Python's `move`."""
SLOT = layout(counter="u8", trace="u8", row="i8", move="i8", phase="i8")
"""One game in progress. `counter` is the state of the random stream that deals it; `row` is where its result goes."""

LOOP_STATE = layout(
    seed="i8", repeats="i8", first="i8", log_first="i8", halt="i8", started="i8", done="i8", logged="i8", slot="i8"
)
"""What `advance` keeps between calls: its settings, counts of games and logged moves, and the slot that it is at."""
_TRACE = np.uint64(0xD1342543DE82EF95)


def advance(
    rules: Record, loop: Record, seats: Any, slots: Any, states: Any, agent_states: Any, blank: Any, rows: Any, log: Any
) -> None:
    """Plays game after game in each slot, until the slot waits for Python or no game is left to start.

    It also returns when the log is full or the run is halted, and goes on from there when called again.
    `loop` is a `LOOP_STATE`, `blank` holds the agent states as a game begins, and `rows` the chunk's columns.
    """
    winners, end, length, scores, counters, component_events, traces = rows
    (logged, progress), halt = log, loop.halt
    for at in range(len(slots)):
        slot, state, agent_words = slots[at], states[at], agent_states[at]
        status, base = game.status(state.public), np.int64(agent_words.ctypes.data)
        loop.slot = at
        while slot.phase != WAITING:
            if slot.phase <= GIVEN:
                if loop.started == len(winners):
                    break
                if slot.phase == FREE:
                    slot.counter = key_of(loop.seed, (loop.first + loop.started) // loop.repeats, CHANCE)
                    game.set_up(rules, state, slot)
                slot.row, slot.trace, slot.phase = loop.started, 0, PLAYING
                loop.started += 1
                copied = 0
                for seat in range(len(seats)):
                    start, words = seats[seat].agent_state >> 3, seats[seat].blank_words
                    for n in range(words):
                        agent_words[np.uint64(start + n)] = blank[np.uint64(copied + n)]
                    copied += words
                    agent_state = record_at(base + seats[seat].agent_state, AGENT_STATE)
                    agent_state.counter = agent_state.key = key_of(loop.seed, loop.first + slot.row, seat)
                    if seats[seat].choose == RANDOM:
                        agent_state.next_word = draw(agent_state)

            is_logged = loop.first + slot.row < loop.log_first
            to_move = np.int64(-1)
            while not status.end:
                if peek(halt) or (is_logged and loop.logged == len(logged)):
                    return
                if status.seat != to_move:  # A seat often makes several moves in a row.
                    to_move = np.int64(np.uint32(status.seat))  # Known not to be negative, an index needs no wrapping.
                    choose = seats[to_move].choose
                    agent_state = record_at(base + seats[to_move].agent_state, AGENT_STATE)
                private = game.private(state, to_move)
                if slot.phase == ANSWERED:
                    move, slot.phase = slot.move, PLAYING
                elif choose == RANDOM or (agent_state.noise and uniform(agent_state) < agent_state.noise):
                    word = draw(agent_state)  # First, so that counting and picking can share their work.
                    if choose == RANDOM:  # It draws one word ahead, so that the move need not wait for the scrambling.
                        word, agent_state.next_word = agent_state.next_word, word
                    pick = scaled(word, game.count_moves(rules, state.public, private))
                    move = game.nth_move(rules, state.public, private, pick)
                elif choose == OUTSIDE:
                    slot.phase = WAITING
                    break
                else:
                    move = call(choose, rules, state.public, private, agent_state)
                    if peek(halt):
                        return
                game.play(rules, state, move)
                trace = (slot.trace + np.uint64(move + 1)) * _TRACE
                slot.trace = trace ^ (trace >> np.uint64(29))
                if is_logged:
                    logged[loop.logged, 0], logged[loop.logged, 1] = slot.row, move
                    for seat in range(len(seats)):
                        progress[loop.logged, seat] = game.progress(rules, state.public, seat)
                    loop.logged += 1

            if status.end:
                row = slot.row
                winners[row], end[row], length[row] = status.winners, status.end - 1, status.length
                traces[row] = slot.trace
                game.tally(rules, state, scores[row], counters[row], component_events[row])
                slot.phase = FREE
                loop.done += 1


def deal(rules: Record, state: Record, chance: Record, seed: int, index: int) -> None:
    chance.counter = key_of(seed, index, CHANCE)
    game.set_up(rules, state, chance)


def set_up(rules: Record, state: Record, chance: Record) -> None:
    game.set_up(rules, state, chance)


def resample_hidden(rules: Record, state: Record, stream: Record, other: Record) -> None:
    game.resample_hidden(rules, state.public, game.private(state, game.status(state.public).seat), stream, other)


def status_of(state: Record) -> tuple[int, int, int, int]:
    status = game.status(state.public)
    return status.seat, status.end, status.winners, status.length


def seats_to_move(states: Any, slots: Any, seats: Any) -> None:
    for n, slot in enumerate(slots):
        seats[n] = game.status(states[slot].public).seat


def private_of(state: Record, seat: int) -> Record:
    return game.private(state, seat)


def list_moves(rules: Record, state: Record, moves: Any) -> int:
    """Writes as many of the legal moves as fit, and returns how many there are."""
    status = game.status(state.public)
    private = game.private(state, status.seat)
    count: int = 0 if status.end else game.count_moves(rules, state.public, private)
    for n in range(min(count, len(moves))):
        moves[n] = game.nth_move(rules, state.public, private, n)
    return count


def play(rules: Record, state: Record, move: int) -> None:
    game.play(rules, state, move)


def tally(rules: Record, state: Record, scores: Any, counters: Any, component_events: Any) -> None:
    game.tally(rules, state, scores, counters, component_events)


def perft(rules: Record, states: Any, tried: Any, stream: Record, halt: int) -> int:
    """Counts the sequences of `len(states)` moves from `states[0]`, depth first."""
    nodes, depth = 0, 0
    while depth >= 0 and not peek(halt):
        state = states[depth]
        status = game.status(state.public)
        private = game.private(state, status.seat)
        count = 0 if status.end else game.count_moves(rules, state.public, private)
        if depth == len(states) - 1:
            nodes += count
            depth -= 1
        elif tried[depth] == count:
            depth -= 1
        else:
            game.resample_hidden(rules, state.public, private, stream, states[depth + 1])
            game.play(rules, states[depth + 1], game.nth_move(rules, state.public, private, tried[depth]))
            tried[depth] += 1
            depth += 1
            tried[depth] = 0
    return nodes
