"""Tests for the endings that depend on the whole board or its past: encirclement, exit forts and repetition."""

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.games.corvus.board import ROYAL, free_squares, slides
from steelyard.simulator.games.corvus.region import anywhere, between, both, either, flood, region, without
from steelyard.simulator.games.corvus.state import ATTACKERS, DEFENDERS, EDGE, WORDS


@kernel
def is_encircled(rules: Record, board: Record) -> bool:
    edge, open_ground = region(rules.edge), without(region(rules.on_board), region(board.pieces[ATTACKERS]))
    return not anywhere(both(flood(region(board.pieces[DEFENDERS]), open_ground, edge), edge))


@kernel
def has_exit_fort(rules: Record, board: Record) -> bool:
    return bool(rules.terrain[board.king] & EDGE and is_sealed_off(rules, board) and king_can_move(rules, board))


@kernel
def king_can_move(rules: Record, board: Record) -> bool:
    reach = bits.NONE
    for word in range(WORDS):
        reach |= slides(board.pieces[ROYAL, word], free_squares(rules, board, word)) & rules.stops[1, word]
    return bool(reach)


@kernel
def is_sealed_off(rules: Record, board: Record) -> bool:
    """Whether the attackers could never reach the king, even after taking every soldier that they could."""
    king, outside = region(board.pieces[ROYAL]), region(board.pieces[ATTACKERS])
    wall = without(region(board.pieces[DEFENDERS]), king)
    ground = without(region(rules.on_board), region(rules.corners))
    while True:
        outside = flood(outside, without(ground, wall), king)
        if anywhere(both(outside, king)):
            return False
        stands = both(outside, region(rules.stops[0]))
        loose = both(wall, between(stands, either(stands, region(rules.hostile))))
        if not anywhere(loose):
            return True
        wall = without(wall, loose)


@kernel
def occurrences(board: Record, past: Record) -> int:
    """How often this board has stood with this side to move, now included."""
    count = 1
    for ply in range(board.length - 4, board.last_capture - 1, -2):
        count += past.hashes[ply] == board.hash
    return count
