"""Corvus's options, as the record that kernels read."""

import numpy as np

from steelyard.simulator.compiled.jit import Record, run
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.errors import InputError
from steelyard.simulator.games.corvus import rules as kernels
from steelyard.simulator.games.corvus.board import ROYAL, find_moves
from steelyard.simulator.games.corvus.options import SIDES, Rules
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    ATTACKERS,
    BITS,
    CLOSES,
    CORNER,
    DEFENDER,
    EDGE,
    ESCAPE,
    HOSTILE,
    KING,
    ON_BOARD,
    PIECES,
    RULES,
    SQUARES,
    STRONG,
    THRONE,
    square_at,
)

_STRONG_WITHIN = {"strong": SQUARES, "strong_by_throne": 1, "strong_on_throne": 0, "weak": -1}


def pack(rules: Rules) -> Record:
    packed, ranks = new(RULES), rules.ranks
    for name in ("size", "max_plies", "shieldwall", "exit_fort", "encirclement"):
        packed[name] = getattr(rules, name)
    packed.capture_on_any_move = rules.king_capture_on == "any_move"
    packed.repetition = rules.repetition != "none"
    packed.repetition_winners = (rules.repetition == "defenders_lose") << ATTACKERS
    packed.fighters = 1 << ATTACKER, 1 << DEFENDER | rules.king_armed << KING
    board, terrain = packed.opening, packed.terrain
    terrain[:] = CLOSES * rules.edge_traps_king
    for file, rank in np.ndindex(rules.size, rules.size):
        board.cells[square_at(file, rank)] = PIECES.index(ranks[rank][file])
        terrain[square_at(file, rank)] = _terrain(rules, file, rank)

    packed.on_board, packed.edge = _bitboard(terrain & ON_BOARD), _bitboard(terrain & EDGE)
    packed.corners, packed.hostile = _bitboard(terrain & CORNER), _bitboard(terrain & HOSTILE)
    packed.stops[0] = packed.on_board & ~_bitboard(terrain & (THRONE | CORNER))
    packed.stops[1] = packed.on_board & ~_bitboard(terrain & THRONE * (not rules.throne_reentry))
    board.pieces[0], board.pieces[1] = _bitboard(board.cells == ATTACKER), _bitboard(board.cells >= DEFENDER)
    board.pieces[ROYAL] = _bitboard(board.cells == KING)
    packed.soldiers = [np.sum(board.cells == soldier) for soldier in (ATTACKER, DEFENDER)]
    board.king, board.seat = np.argmax(board.cells == KING), SIDES.index(rules.first_move)
    run(find_moves, kernels, packed, board)
    if not board.moves:
        raise InputError(f"corvus cannot be played this way: the {rules.first_move} start and have no move.")
    return packed


def _terrain(rules: Rules, file: int, rank: int) -> int:
    from_throne = rules.steps_from_throne(file, rank)
    flags = ON_BOARD | EDGE * bool(rules.edges_at(file, rank)) | ESCAPE * rules.is_escape(file, rank)
    flags |= STRONG * (from_throne <= _STRONG_WITHIN[rules.king_strength])
    if from_throne == 0:
        flags |= THRONE | (HOSTILE | CLOSES) * rules.throne_hostile
    if rules.is_corner(file, rank):
        flags |= CORNER | HOSTILE | CLOSES * rules.edge_traps_king
    return flags


def _bitboard(squares: Record) -> Record:
    return np.bitwise_or.reduce(BITS[squares != 0], axis=0)


def invariants(rules: Rules, state: Record) -> dict[str, bool]:
    board = state["public"]
    cells, (defenders_lost, attackers_lost) = board["cells"], board["scores"]
    soldiers = [np.sum(cells == ATTACKER) + attackers_lost, np.sum(cells == DEFENDER) + defenders_lost]
    return {
        "each soldier is on the board or captured": soldiers == [rules.setup.count(piece) for piece in "tT"],
        "there is one king": np.flatnonzero(cells == KING).tolist() == [board["king"]],
        "the bitboards show the board": bool((board["pieces"][0] == _bitboard(cells == ATTACKER)).all()),
    }
