"""Features of a board that are the same wherever they lie on it: what each short line of squares holds.

`. X X X .` is one feature in any row, column or diagonal, so a player learns once what an open three is worth.
"""

from typing import Any

from steelyard.simulator.lanes import feature
from steelyard.strategies.learning.codes import code_of, mix

_AMOUNT, _EDGE, _KINDS = 6, 1, 1021


def is_a_square(key: Any) -> bool:
    return isinstance(key, tuple) and len(key) == 2 and type(key[0]) is int and type(key[1]) is int


def squares(board: Any, width: int) -> list[tuple[int, int, Any]]:
    """The row, the column and the content of each square that a board lists, in any of the usual ways."""
    if isinstance(board, dict):
        return [(key[0], key[1], held) for key, held in board.items() if is_a_square(key)]
    if isinstance(board, set | frozenset):
        return [(key[0], key[1], True) for key in board if is_a_square(key)]
    if not isinstance(board, list | tuple):
        return []
    if board and isinstance(board[0], list | tuple):
        lines = [(row, line) for row, line in enumerate(board) if isinstance(line, list | tuple)]
        return [(row, column, held) for row, line in lines for column, held in enumerate(line)]
    return [(place // width, place % width, held) for place, held in enumerate(board)]


def read_board(board: Any, shape: tuple[int, int, int, int, int], code: int, out: list[int]) -> None:
    width, height, top, left, empty = shape
    # A margin lies all round, so that no line needs a test for the edge.
    stride = width + 4
    margin = 4 * stride + 4
    grid, taken = [_EDGE] * (stride * height + 2 * margin), []
    for row in range(height):
        for place in range(margin + row * stride, margin + row * stride + width):
            grid[place] = 0
    for row, column, held in squares(board, width):
        if (kind := code_of(held)) != empty and 0 <= row - top < height and 0 <= column - left < width:
            grid[place := margin + (row - top) * stride + column - left] = 2 + kind % (_KINDS - 2)
            taken.append(place)
    taken.sort()  # A set has no order that every process shares.
    length = min(5, max(width, height))
    for step in (1, stride, stride - 1, stride + 1):
        for place in taken:
            # Each line is read once: from its first piece.
            for start in range(place, place - length * step, -step):
                if start != place and grid[start]:
                    break
                forth = back = pieces = edges = 0
                for n in range(length):
                    held = grid[start + n * step]
                    forth, back = forth * _KINDS + held, back * _KINDS + grid[start + (length - 1 - n) * step]
                    pieces, edges = pieces + (held > _EDGE), edges + (held == _EDGE)
                if pieces > 1 and edges < 2:
                    out.append(feature(mix(code, min(forth, back) % 0xFFFFFFB), _AMOUNT))
