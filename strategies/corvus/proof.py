"""Wins within three plies, found by playing every move, so that they hold under every rule option."""

from steelyard.simulator.compiled import bits
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.pointers import copy, scratch
from steelyard.simulator.games.corvus.board import move_at, nth_slide
from steelyard.simulator.games.corvus.rules import make_move
from steelyard.simulator.games.corvus.state import BOARD, WORDS

NO_WIN = 0


@kernel
def win_in_one(rules: Record, board: Record, past: Record) -> int:
    after = scratch(BOARD)
    for word in range(0 if board.end else WORDS):
        reach = board.reach[word]
        while reach:
            move = move_at(board, word, bits.lowest(reach))
            copy(after, board)
            make_move(rules, after, past, move)
            if after.winners >> board.seat & 1:
                return move
            reach = bits.without_lowest(reach)
    return NO_WIN


@kernel
def is_lost(rules: Record, board: Record, past: Record) -> bool:
    """Whether every move loses at once or allows a win in one."""
    after = scratch(BOARD)
    for n in range(0 if board.end else board.moves):
        copy(after, board)
        make_move(rules, after, past, nth_slide(board, n))
        if not (after.winners >> after.seat & 1 or win_in_one(rules, after, past)):
            return False
    return not board.end
