"""The rules of Corvus."""

from typing import Any

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.pointers import copy
from steelyard.simulator.games.corvus.board import find_moves, nth_slide, remove, slide, squares_of
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    ATTACKERS,
    DEFENDER,
    DEFENDERS,
    EMPTY,
    ESCAPE,
    HOSTILE,
    KING_CAPTURED,
    KING_ESCAPED,
    NO_MOVE,
    STEPS,
    THRONE,
    UNFINISHED,
)


@kernel
def set_up(rules: Record, state: Record, chance: Record) -> None:
    copy(state.public, rules.opening)


@kernel
def count_moves(rules: Record, board: Record, private: Record) -> int:
    return int(board.moves)


@kernel
def nth_move(rules: Record, board: Record, private: Record, n: int) -> int:
    return nth_slide(board, n)


@kernel
def play(rules: Record, state: Record, move: int) -> None:
    board, mover = state.public, state.public.seat
    source, target = squares_of(move)
    slide(board, source, target)
    for step in STEPS:
        if flanks(rules, board, mover, target, step):
            remove(board, target + step & 255)
            board.scores[mover] += 1
    board.length += 1
    board.seat = 1 - mover
    find_moves(rules, board)

    if rules.terrain[board.king & 255] & ESCAPE:
        finish(board, KING_ESCAPED, DEFENDERS)
    elif king_is_surrounded(rules, board):
        finish(board, KING_CAPTURED, ATTACKERS)
    elif not board.moves:
        finish(board, NO_MOVE, mover)
    elif board.length == rules.max_plies:
        board.end = UNFINISHED


@kernel
def flanks(rules: Record, board: Record, side: int, square: int, step: int) -> bool:
    """Whether a piece of `side` that arrives on `square` captures the soldier one step on."""
    victim, beyond = board.cells[square + step & 255], square + 2 * step & 255
    partner = board.cells[beyond]
    friend = partner == ATTACKER if side == ATTACKERS else partner >= DEFENDER
    hostile = (partner == EMPTY) & (rules.terrain[beyond] & HOSTILE != 0)
    return bool((victim == DEFENDER - side) & (friend | hostile))


@kernel
def king_is_surrounded(rules: Record, board: Record) -> bool:
    closed = 0
    for step in STEPS:
        beside = board.king + step & 255
        closed += (board.cells[beside] == ATTACKER) | (rules.terrain[beside] & THRONE != 0)
    return closed == 4


@kernel
def finish(board: Record, ending: int, winner: int) -> None:
    board.end, board.winners = ending, 1 << winner


@kernel
def status(board: Record) -> Record:
    return board


@kernel
def private(state: Record, seat: int) -> Record:
    return state.public


@kernel
def tally(rules: Record, state: Record, scores: Any, counters: Any, marks: Any) -> None:
    scores[ATTACKERS], scores[DEFENDERS] = state.public.scores[ATTACKERS], state.public.scores[DEFENDERS]


@kernel
def progress(rules: Record, board: Record, seat: int) -> float:
    """The share of the other side's soldiers that a side has captured."""
    return float(board.scores[seat] / max(1, rules.soldiers[1 - seat]))


@kernel
def imagine(rules: Record, board: Record, private: Record, stream: Record, state: Record) -> None:
    copy(state.public, board)
