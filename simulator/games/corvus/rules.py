"""The rules of Corvus."""

from typing import Any

from steelyard.simulator.compiled.intrinsics.pointers import copy
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.games.corvus.board import find_moves, nth_slide, slide, squares_of
from steelyard.simulator.games.corvus.captures import capture_soldiers, king_is_captured
from steelyard.simulator.games.corvus.endings import has_exit_fort, is_encircled, occurrences
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    ATTACKERS,
    CORNER,
    DEFENDERS,
    EDGE_ESCAPES,
    ENCIRCLED,
    ENCIRCLEMENTS,
    ESCAPE,
    EXIT_FORT,
    EXIT_FORTS,
    KING_CAPTURED,
    KING_ESCAPED,
    KINGS_TRAPPED_BY_EDGE,
    KINGS_TRAPPED_BY_THRONE,
    KINGS_TRAPPED_ON_OWN_MOVE,
    NO_MOVE,
    REPETITION,
    REPETITIONS,
    STEPS,
    STRONG,
    THRONE,
    THRONE_RETURNS,
    UNFINISHED,
    WEAK_KINGS_CAPTURED,
)


@kernel
def set_up(rules: Record, state: Record, chance: Record) -> None:
    copy(state.public, rules.opening)


@kernel
def count_moves(rules: Record, board: Record, past: Record) -> int:
    return int(board.moves)


@kernel
def nth_move(rules: Record, board: Record, past: Record, n: int) -> int:
    return nth_slide(board, n)


@kernel
def play(rules: Record, state: Record, move: int) -> None:
    make_move(rules, state.public, state.past, move)


@kernel
def make_move(rules: Record, board: Record, past: Record, move: int) -> None:
    """Plays a move on `board`: slides the piece, makes its captures, and ends the game if a rule says so."""
    mover = board.seat
    source, target = squares_of(move)
    # A search may share one `past` among its boards: each writes only at its own ply, and reads below it.
    past.hashes[board.length] = board.hash
    board.length += 1
    slide(board, source, target)
    board.counters[THRONE_RETURNS] += rules.terrain[target] & THRONE != 0
    capture_soldiers(rules, board, mover, target)
    board.seat = 1 - mover
    find_moves(rules, board)

    if rules.terrain[board.king & 255] & ESCAPE:
        finish(board, KING_ESCAPED, DEFENDERS)
    elif king_is_captured(rules, board, mover, target):
        finish(board, KING_CAPTURED, ATTACKERS)
    elif not board.moves:
        finish(board, NO_MOVE, mover)
    elif rules.exit_fort and mover == DEFENDERS and has_exit_fort(rules, board):
        finish(board, EXIT_FORT, DEFENDERS)
    elif rules.encirclement and mover == ATTACKERS and is_encircled(rules, board):
        finish(board, ENCIRCLED, ATTACKERS)
    elif rules.repetition and occurrences(board, past) >= 3:
        board.end, board.winners = REPETITION, rules.repetition_winners
    elif board.length == rules.max_plies:
        board.end = UNFINISHED


@kernel
def finish(board: Record, ending: int, winner: int) -> None:
    board.end, board.winners = ending, 1 << winner


@kernel
def status(board: Record) -> Record:
    return board


@kernel
def private(state: Record, seat: int) -> Record:
    """A seat's private record. Corvus has no secrets, so it holds past positions, which a search then need not copy."""
    return state.past


@kernel
def tally(rules: Record, state: Record, scores: Any, counters: Any, component_events: Any) -> None:
    board, ground = state.public, rules.terrain[state.public.king]
    scores[ATTACKERS], scores[DEFENDERS] = board.scores[ATTACKERS], board.scores[DEFENDERS]
    for counter in range(len(board.counters)):
        counters[counter] = board.counters[counter]
    counters[EDGE_ESCAPES] = board.end == KING_ESCAPED and not ground & CORNER
    counters[EXIT_FORTS], counters[ENCIRCLEMENTS] = board.end == EXIT_FORT, board.end == ENCIRCLED
    counters[REPETITIONS] = board.end == REPETITION
    if board.end == KING_CAPTURED:
        counters[WEAK_KINGS_CAPTURED] = not ground & STRONG
        counters[KINGS_TRAPPED_ON_OWN_MOVE] = board.seat == ATTACKERS
        for step in STEPS:
            if ground & STRONG and board.cells[board.king + step] != ATTACKER:
                by_throne = rules.terrain[board.king + step] & THRONE
                counters[KINGS_TRAPPED_BY_THRONE if by_throne else KINGS_TRAPPED_BY_EDGE] = 1


@kernel
def progress(rules: Record, board: Record, seat: int) -> float:
    """The share of the other side's soldiers that a side has captured."""
    return float(board.scores[seat] / max(1, rules.soldiers[1 - seat]))


@kernel
def resample_hidden(rules: Record, board: Record, past: Record, stream: Record, state: Record) -> None:
    copy(state.public, board)
    if rules.repetition:
        for ply in range(board.last_capture, board.length):
            state.past.hashes[ply] = past.hashes[ply]
