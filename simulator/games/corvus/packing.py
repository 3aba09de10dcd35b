"""Corvus's options, as the record that kernels read."""

import numpy as np

from steelyard.simulator.compiled.jit import Record, run
from steelyard.simulator.compiled.records import new
from steelyard.simulator.errors import InputError
from steelyard.simulator.games.corvus import rules as kernels
from steelyard.simulator.games.corvus.board import ROYAL, find_moves
from steelyard.simulator.games.corvus.options import SIDES, Rules
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    BITS,
    DEFENDER,
    ESCAPE,
    HOSTILE,
    KING,
    ON_BOARD,
    PIECES,
    RULES,
    THRONE,
    square_at,
)


def pack(rules: Rules) -> Record:
    packed, ranks = new(RULES), rules.ranks
    packed.size, packed.max_plies = len(ranks), rules.max_plies
    board, terrain, last = packed.opening, packed.terrain, len(ranks) - 1
    for file, rank in np.ndindex(len(ranks), len(ranks)):
        square = square_at(file, rank)
        board.cells[square] = PIECES.index(ranks[rank][file])
        terrain[square] = ON_BOARD
        if file == rank == last // 2:
            terrain[square] |= THRONE | HOSTILE
        if file in (0, last) and rank in (0, last):
            terrain[square] |= ESCAPE | HOSTILE

    packed.on_board = packed.stops[1] = _bitboard(terrain != 0)
    packed.stops[0] = _bitboard(terrain == ON_BOARD)
    board.pieces[0], board.pieces[1] = _bitboard(board.cells == ATTACKER), _bitboard(board.cells >= DEFENDER)
    board.pieces[ROYAL] = _bitboard(board.cells == KING)
    packed.soldiers = [np.sum(board.cells == soldier) for soldier in (ATTACKER, DEFENDER)]
    board.king, board.seat = np.argmax(board.cells == KING), SIDES.index(rules.first_move)
    run(find_moves, kernels, packed, board)
    if not board.moves:
        raise InputError(f"corvus cannot be played this way: the {rules.first_move} start and have no move.")
    return packed


def _bitboard(squares: Record) -> Record:
    return np.bitwise_or.reduce(BITS[squares], axis=0)
