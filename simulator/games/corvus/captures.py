"""Capturing soldiers and the king."""

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.games.corvus.board import remove, side_of
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    ATTACKERS,
    CLOSES,
    CORNER,
    CORNER_CAPTURES,
    DEFENDER,
    EDGE,
    EMPTY,
    HOSTILE,
    KING,
    KING_AIDED_CAPTURES,
    ON_BOARD,
    SHIELDWALLS,
    STEPS,
    STRONG,
    THRONE_CAPTURES,
)


@kernel
def fights_for(rules: Record, side: int, piece: int) -> bool:
    return bool(rules.fighters[side & 1] >> piece & 1)


@kernel
def flanks(rules: Record, board: Record, side: int, square: int, step: int) -> bool:
    """Whether a fighter of `side` that arrives on `square` captures the soldier one step on."""
    victim, beyond = board.cells[square + step & 255], square + 2 * step & 255
    partner = board.cells[beyond]
    hostile = (partner == EMPTY) & (rules.terrain[beyond] & HOSTILE != 0)
    return bool((victim == DEFENDER - side) & (fights_for(rules, side, partner) | hostile))


@kernel
def capture_soldiers(rules: Record, board: Record, side: int, square: int) -> None:
    if not fights_for(rules, side, board.cells[square]):
        return
    for step in STEPS:
        if flanks(rules, board, side, square, step):
            beyond = square + 2 * step
            if board.cells[beyond] == EMPTY:
                board.counters[CORNER_CAPTURES if rules.terrain[beyond] & CORNER else THRONE_CAPTURES] += 1
            board.counters[KING_AIDED_CAPTURES] += board.king == square or board.king == beyond
            remove(board, square + step)
    if rules.shieldwall and rules.terrain[square] & EDGE:
        before = board.scores[side]
        for inward in STEPS:
            if not rules.terrain[square - inward] & ON_BOARD:
                break_shieldwall(rules, board, side, square, inward)
        board.counters[SHIELDWALLS] += board.scores[side] > before


@kernel
def break_shieldwall(rules: Record, board: Record, side: int, square: int, inward: int) -> None:
    """Captures any shieldwall, a bracketed row of enemies on the edge, beside `square`. `inward` steps off the edge."""
    along = STEPS[2] if abs(inward) == 1 else 1
    for step in (along, -along):
        end = square + step
        while (
            board.cells[end] != EMPTY
            and side_of(board.cells[end]) != side
            and fights_for(rules, side, board.cells[end + inward])
        ):
            end += step
        bracketed = fights_for(rules, side, board.cells[end]) or is_empty_corner(rules, board, end)
        if bracketed and (end - square) // step > 2:
            for victim in range(square + step, end, step):
                if board.cells[victim] != KING:
                    remove(board, victim)


@kernel
def is_empty_corner(rules: Record, board: Record, square: int) -> bool:
    return bool(rules.terrain[square & 255] & CORNER and board.cells[square & 255] == EMPTY)


@kernel
def closed_sides(rules: Record, board: Record, square: int) -> int:
    """How many of a square's four neighbours would help to trap a king on it: attackers, and terrain that CLOSES."""
    closed = 0
    for step in STEPS:
        beside = square + step & 255
        closed += (board.cells[beside] == ATTACKER) | (rules.terrain[beside] & CLOSES != 0)
    return closed


@kernel
def king_is_captured(rules: Record, board: Record, side: int, square: int) -> bool:
    """Whether the king falls, now that a piece of `side` has moved to `square`."""
    step = board.king - square
    approached = (side == ATTACKERS) & ((abs(step) == 1) | (abs(step) == STEPS[2]))
    if rules.terrain[board.king & 255] & STRONG:
        return bool(closed_sides(rules, board, board.king) == 4 and (approached or rules.capture_on_any_move))
    beyond = board.king + step & 255
    return bool(approached and (board.cells[beyond] == ATTACKER or is_empty_corner(rules, board, beyond)))
