"""Pieces on the board, and where they can slide. A move is `source * 256 + target`."""

import numpy as np

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.intrinsics.lanes import load, store
from steelyard.simulator.compiled.jit import Record, Word, kernel
from steelyard.simulator.games.corvus.state import ATTACKER, BITS, EMPTY, HASHES, KING, SQUARE_OF, WORDS

ROYAL = 2  # The row of `board.pieces` that holds the king alone.


@kernel
def move_of(source: int, target: int) -> int:
    return source << 8 | target


@kernel
def squares_of(move: int) -> tuple[int, int]:
    return move >> 8 & 255, move & 255


@kernel
def side_of(piece: int) -> int:
    return int(piece != ATTACKER)


@kernel
def slide(board: Record, source: int, target: int) -> None:
    piece, seat = board.cells[source], board.seat & 1
    board.cells[source], board.cells[target] = EMPTY, piece
    board.hash ^= HASHES[piece & 3, source] ^ HASHES[piece & 3, target]
    store(board.pieces[seat], load(board.pieces[seat]) ^ load(BITS[source]) ^ load(BITS[target]))
    if piece == KING:
        board.king = target
        store(board.pieces[ROYAL], load(BITS[target]))


@kernel
def remove(board: Record, square: int) -> None:
    """Takes the captured soldier on `square` off the board, and scores it for the other side."""
    side = side_of(board.cells[square])
    board.hash ^= HASHES[board.cells[square], square]
    board.scores[1 - side] += 1
    board.last_capture = board.length
    board.cells[square] = EMPTY
    store(board.pieces[side], load(board.pieces[side]) ^ load(BITS[square]))


@kernel
def slides(movers: Word, free: Word) -> Word:
    """The free squares that the pieces in `movers` can slide to, going towards the high bits.

    An addition's carry runs through each stretch of free squares. It takes one word of a bitboard, or all at once.
    """
    return ((free + (movers << bits.ONE & free)) ^ free) & free


@kernel
def free_squares(rules: Record, board: Record, word: int) -> Word:
    return rules.on_board[word] & ~(board.pieces[0, word] | board.pieces[1, word])


@kernel
def find_moves(rules: Record, board: Record) -> None:
    """Stores where the side to move can go in `board.reach`, and counts those moves without listing them."""
    movers = load(board.pieces[board.seat & 1])
    free = load(rules.on_board) ^ load(board.pieces[0]) ^ load(board.pieces[1])
    royal = slides(load(board.pieces[ROYAL]) & movers, free) & load(rules.stops[1])
    store(board.reach, slides(movers, free) & load(rules.stops[0]) | royal)
    total = 0
    for word in range(WORDS):
        board.before[word] = total
        total += bits.size(board.reach[word])
    board.moves = total


@kernel
def move_at(board: Record, word: int, place: int) -> int:
    """The move to the square that bit `place` of `board.reach[word]` marks as reachable, by the piece sliding there."""
    behind = board.pieces[board.seat & 1, word] & (bits.bit(place) - bits.ONE)
    return move_of(SQUARE_OF[word, bits.highest(behind) & 63], SQUARE_OF[word, place & 63])


@kernel
def nth_slide(board: Record, n: int) -> int:
    passed = 0
    for later in range(1, WORDS):
        passed += board.before[later] <= np.int16(n)
    return move_at(board, passed, bits.nth(board.reach[passed], n - board.before[passed]))
