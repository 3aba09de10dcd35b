"""The record layouts of Corvus.

A square is an index into a grid 16 wide, with two ranks and files of margin. The board is also kept as
bitboards in four orientations, a line to 16 bits and four lines to a word, so that every slide runs
towards the high bits and one addition finds the moves on four lines at once.
"""

import hashlib

import numpy as np

from steelyard.simulator.compiled.layouts import STATUS, layout
from steelyard.simulator.games.corvus.options import MAX_PLIES

ATTACKERS, DEFENDERS = 0, 1
EMPTY, ATTACKER, DEFENDER, KING = range(4)
PIECES = ".tTK"

ROW, MARGIN, LARGEST, SQUARES, WORDS = 16, 2, 11, 256, 12
STEPS = (1, -1, ROW, -ROW)  # The step to each neighbouring square, and the way pieces slide in each orientation.

# What a square is, as flags. CORNER is a hostile corner. STRONG is where it takes four sides to capture the
# king, and CLOSES is a square, on the board or off it, that counts as one of them.
ON_BOARD, THRONE, ESCAPE, HOSTILE, CORNER, EDGE, STRONG, CLOSES = (1 << n for n in range(8))

ENDINGS = {
    "king_escaped": "The king escaped.",
    "king_captured": "The attackers captured the king.",
    "no_move": "The side to move had no legal move, and lost.",
    "exit_fort": "The defenders built an unbreakable fort around the king, on the edge.",
    "encircled": "The attackers cut every defender off from the edge.",
    "repetition": "A position arose for the third time.",
    "unfinished": "The game reached max_plies.",
}
KING_ESCAPED, KING_CAPTURED, NO_MOVE, EXIT_FORT, ENCIRCLED, REPETITION, UNFINISHED = range(1, 8)

COUNTERS = (
    *("throne_captures", "corner_captures", "king_aided_captures", "shieldwalls", "throne_returns"),
    *("kings_trapped_by_throne", "kings_trapped_by_edge", "kings_trapped_on_own_move", "weak_kings_captured"),
    *("edge_escapes", "exit_forts", "encirclements", "repetitions"),
)
THRONE_CAPTURES, CORNER_CAPTURES, KING_AIDED_CAPTURES, SHIELDWALLS, THRONE_RETURNS = range(5)
KINGS_TRAPPED_BY_THRONE, KINGS_TRAPPED_BY_EDGE, KINGS_TRAPPED_ON_OWN_MOVE, WEAK_KINGS_CAPTURED = range(5, 9)
EDGE_ESCAPES, EXIT_FORTS, ENCIRCLEMENTS, REPETITIONS = range(9, 13)

BOARD = layout(
    **STATUS,
    king="i4",
    moves="i4",  # legal moves of the side to move
    scores=("i4", 2),
    last_capture="i4",  # the ply of the latest capture; no position before it can come again
    counters=("i4", 5),  # the first five of COUNTERS; the rest follow from the ending
    hash="u8",  # of the pieces, as a change from the opening
    pieces=("u8", (3, WORDS)),  # the attackers, the defenders with their king, and the king alone
    reach=("u8", WORDS),  # where the side to move can go; each bit is one move
    before=("i2", WORDS + 4),  # moves in the earlier words of `reach`
    cells=("i1", SQUARES),
)
PAST = layout(hashes=("u8", MAX_PLIES))
STATE = layout(public=BOARD, past=PAST)

RULES = layout(
    size="i4",
    max_plies="i4",
    soldiers=("i4", 2),  # of each side, at the start
    opening=BOARD,
    on_board=("u8", WORDS),
    stops=("u8", (2, WORDS)),  # where a soldier may stop, and where the king may
    **dict.fromkeys(("edge", "corners", "hostile"), ("u8", WORDS)),  # bitboards of the squares with each flag
    terrain=("i2", SQUARES),  # by square: its flags
    fighters=("i4", 2),  # by side: a bit for each kind of piece that captures
    **dict.fromkeys(("capture_on_any_move", "shieldwall", "exit_fort", "encirclement", "repetition"), "?"),
    repetition_winners="i4",
)


def square_at(file: int, rank: int) -> int:
    return (rank + MARGIN) * ROW + file + MARGIN


BITS = np.zeros((SQUARES, WORDS), np.uint64)
"""By square: the bitboard of that square alone, which has one bit in each of the four orientations."""
SQUARE_OF = np.zeros((WORDS, 64), np.int16)  # By word and bit of a bitboard: the square.
for _file, _rank in np.ndindex(LARGEST, LARGEST):
    _far = LARGEST - 1
    _places = (_rank, _file), (_rank, _far - _file), (_file, _rank), (_file, _far - _rank)
    for _orientation, (_line, _along) in enumerate(_places):
        _word, _bit = 3 * _orientation + _line // 4, 16 * (_line % 4) + _along
        BITS[square_at(_file, _rank), _word] = 1 << _bit
        SQUARE_OF[_word, _bit] = square_at(_file, _rank)

HASHES = np.frombuffer(hashlib.shake_128(b"corvus").digest(8 * 4 * SQUARES), "<u8").reshape(4, SQUARES)
"""The Zobrist keys that hash a board: a fixed random word for each piece and square."""
