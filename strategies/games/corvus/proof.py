"""Proves wins within three plies. The real rules play each move that might win, so proofs hold under every option."""

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.intrinsics.pointers import copy, scratch
from steelyard.simulator.compiled.jit import Record, kernel, large_kernel
from steelyard.simulator.games.corvus.board import ROYAL, move_at, nth_slide, squares_of
from steelyard.simulator.games.corvus.captures import closed_sides
from steelyard.simulator.games.corvus.region import Region, anywhere, around, both, either, region, without
from steelyard.simulator.games.corvus.rules import make_move
from steelyard.simulator.games.corvus.state import ATTACKERS, BITS, BOARD, DEFENDERS, EDGE, WORDS
from steelyard.strategies.games.corvus.survey import anvils, beyond, count, empty_squares, repeats, seen, sight


@large_kernel
def try_move(rules: Record, board: Record, past: Record, after: Record, move: int) -> None:
    copy(after, board)
    make_move(rules, after, past, move)


@kernel
def is_lost(rules: Record, board: Record, past: Record) -> bool:
    """Whether every move of the side to move loses at once, or lets the other side win in one."""
    after = scratch(BOARD)
    for n in range(0 if board.end else board.moves):
        try_move(rules, board, past, after, nth_slide(board, n))
        if not (after.winners >> after.seat & 1 or can_win(rules, after, past)):
            return False
    return not board.end


@kernel
def can_win(rules: Record, board: Record, past: Record) -> bool:
    """Whether the side to move can win in one."""
    return winning_move(rules, board, past) != 0


@large_kernel
def winning_move(rules: Record, board: Record, past: Record) -> int:
    """A move that wins at once, or 0."""
    after, targets = scratch(BOARD), decisive_squares(rules, board)
    repeating_wins = rules.repetition_winners >> board.seat & 1
    for word in range(0 if board.end else WORDS):
        reach = board.reach[word]
        while reach:
            move = move_at(board, word, bits.lowest(reach))
            source, target = squares_of(move)
            decisive = anywhere(both(targets, region(BITS[target])))
            if decisive or (repeating_wins and repeats(board, past, source, target)):
                try_move(rules, board, past, after, move)
                if after.winners >> board.seat & 1:
                    return move
            reach = bits.without_lowest(reach)
    return 0


@kernel
def decisive_squares(rules: Record, board: Record) -> Region:
    """The squares where a move might stop and win at once, repetition aside. A new ending must be added here."""
    free, edge, king = empty_squares(rules, board), region(rules.edge), region(board.pieces[ROYAL])
    enemy = region(board.pieces[1 - board.seat])
    # A move that captures nothing fills one square, so it leaves a move to an enemy that had two.
    if count(both(around(enemy), both(free, region(rules.stops[0])))) < 2:
        return free
    flanks = seen(beyond(anvils(rules, board, board.seat), enemy), free)
    captures = either(flanks, both(around(both(enemy, edge)), edge))
    if board.seat == DEFENDERS:
        lines = sight(king, free)
        if rules.exit_fort and rules.terrain[board.king] & EDGE:
            # No fort is sealed while an attacker faces the king along an open line.
            return either(captures, seen(lines, free)) if anywhere(seen(lines, enemy)) else free
        return either(captures, seen(lines, edge))
    if closed_sides(rules, board, board.king) == 4:
        return free
    if rules.encirclement and not anywhere(both(enemy, edge)):
        ground = without(region(rules.on_board), region(board.pieces[ATTACKERS]))
        # One attacker stands across four straight lines to the edge at most.
        if count(seen(sight(enemy, ground), both(edge, ground))) <= 4:
            return free
    return either(captures, around(king))
