"""What a user's Corvus strategy is shown. These fields are public: add to them, and never rename one."""

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.corvus.board import squares_of
from steelyard.simulator.games.corvus.captures import fights_for, flanks
from steelyard.simulator.games.corvus.state import ESCAPE, KING, LARGEST, MARGIN, ROW, STEPS

CONSTANTS = {"EMPTY": 0, "ATTACKER": 1, "DEFENDER": 2, "KING": 3}
VIEW = layout(
    **dict.fromkeys(("seat", "size", "ply", "king_file", "king_rank"), "i4"),
    scores=("i4", 2),
    board=("i4", (LARGEST, LARGEST)),
    **dict.fromkeys(CONSTANTS, "i4"),
)
MOVE = layout(from_file="i4", from_rank="i4", to_file="i4", to_rank="i4", piece="i4", flanks="i4", escapes="?")
MOST_MOVES = 4 * LARGEST**2


@kernel
def file_and_rank(square: int) -> tuple[int, int]:
    return square % ROW - MARGIN, square // ROW - MARGIN


@kernel
def look(rules: Record, board: Record, past: Record, view: Record) -> None:
    view.seat, view.size, view.ply = board.seat, rules.size, board.length
    view.king_file, view.king_rank = file_and_rank(board.king)
    view.scores[0], view.scores[1] = board.scores[0], board.scores[1]
    for file in range(LARGEST):
        for rank in range(LARGEST):
            view.board[file, rank] = board.cells[(rank + MARGIN) * ROW + file + MARGIN]


@kernel
def describe(rules: Record, board: Record, past: Record, code: int, move: Record) -> None:
    source, target = squares_of(code)
    move.from_file, move.from_rank = file_and_rank(source)
    move.to_file, move.to_rank = file_and_rank(target)
    piece, victims = board.cells[source], 0
    for step in STEPS:
        victims += flanks(rules, board, board.seat, target, step)
    move.piece, move.flanks = piece, victims * fights_for(rules, board.seat, piece)
    move.escapes = (piece == KING) & (rules.terrain[target] & ESCAPE != 0)
