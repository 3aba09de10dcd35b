"""The records of a game of Corvus.

A square is an index into a grid 16 wide, with two ranks and files of margin. The board is also kept as
bitboards in four orientations, a line to 16 bits and four lines to a word, so that every slide runs
towards the high bits and one addition finds the moves on four lines at once.
"""

import numpy as np

from steelyard.simulator.compiled.records import STATUS, layout

ATTACKERS, DEFENDERS = 0, 1
EMPTY, ATTACKER, DEFENDER, KING = range(4)
PIECES = ".tTK"

ROW, MARGIN, LARGEST, SQUARES, WORDS = 16, 2, 11, 256, 12
STEPS = (1, -1, ROW, -ROW)
"""The direction in which pieces slide in each orientation."""

# What a square is, as flags.
ON_BOARD, THRONE, ESCAPE, HOSTILE = 1, 2, 4, 8

ENDINGS = {
    "king_escaped": "The king reached a corner.",
    "king_captured": "The attackers captured the king.",
    "no_move": "The side to move had no legal move, and lost.",
    "unfinished": "The game reached max_plies.",
}
KING_ESCAPED, KING_CAPTURED, NO_MOVE, UNFINISHED = range(1, 5)

BOARD = layout(
    **STATUS,
    king="i4",
    moves="i4",  # legal moves of the side to move
    scores=("i4", 2),
    pieces=("u8", (3, WORDS)),  # the attackers, the defenders with their king, and the king alone
    reach=("u8", WORDS),  # where the side to move can go; each bit is one move
    before=("i2", WORDS + 4),  # moves in the earlier words of `reach`
    cells=("i1", SQUARES),
)
STATE = layout(public=BOARD)

RULES = layout(
    size="i4",
    max_plies="i4",
    soldiers=("i4", 2),  # of each side, at the start
    opening=BOARD,
    on_board=("u8", WORDS),
    stops=("u8", (2, WORDS)),  # where a soldier may stop, and where the king may
    terrain=("i1", SQUARES),
)


def square_at(file: int, rank: int) -> int:
    return (rank + MARGIN) * ROW + file + MARGIN


BITS = np.zeros((SQUARES, WORDS), np.uint64)
"""By square: its one bit in each orientation."""
SQUARE_OF = np.zeros((WORDS, 64), np.int16)
for _file, _rank in np.ndindex(LARGEST, LARGEST):
    _far = LARGEST - 1
    _places = (_rank, _file), (_rank, _far - _file), (_file, _rank), (_file, _far - _rank)
    for _orientation, (_line, _along) in enumerate(_places):
        _word, _bit = 3 * _orientation + _line // 4, 16 * (_line % 4) + _along
        BITS[square_at(_file, _rank), _word] = 1 << _bit
        SQUARE_OF[_word, _bit] = square_at(_file, _rank)
