"""What a player sees at a glance, as *planes*: sets of squares, such as those where a move captures or is exposed.

Planes are found once for a position. They only guide a choice, so they ignore shieldwalls and what a move uncovers.
"""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, Word, kernel, large_kernel
from steelyard.simulator.games.corvus.board import ROYAL, slides
from steelyard.simulator.games.corvus.captures import closed_sides, fights_for, is_empty_corner
from steelyard.simulator.games.corvus.region import (
    Region,
    anywhere,
    around,
    between,
    both,
    east,
    either,
    north,
    region,
    south,
    west,
    without,
)
from steelyard.simulator.games.corvus.state import (
    ATTACKER,
    ATTACKERS,
    BITS,
    CLOSES,
    HASHES,
    KING,
    STEPS,
    STRONG,
    square_at,
)

PLANES = 14
WINS, TAKES, TAKES_TWO, EXPOSED, THREATENS, CONTACT, BLOCKS, CUTS, FENCES, LINKS, LINKS_TWO = range(11)
OPEN, UNSTOPPABLE, ROUTES = range(11, PLANES)
SURVEY_FIELDS: dict[str, Any] = {"planes": ("u8", (PLANES, 3))}
FIRST_SQUARE = square_at(0, 0)  # The square of a region's lowest bit.

_STRIDES = tuple(np.uint64(stride) for stride in (1, 2, 4, 8))

Sight = tuple[Region, Region]
"""Lines of sight from some squares, as two regions: the squares seen along ranks, and those seen along files."""


@kernel
def count(a: Region) -> int:
    return bits.size(a[0]) + bits.size(a[1]) + bits.size(a[2])


@large_kernel
def sight(start: Region, free: Region) -> Sight:
    """The squares in a straight line from `start`, up to and including the first that is not free."""
    ranks = along_ranks(start[0], free[0]), along_ranks(start[1], free[1]), along_ranks(start[2], free[2])
    up, down = north(start), south(start)
    files = either(up, down)
    while anywhere(either(up, down)):
        up, down = north(both(up, free)), south(both(down, free))
        files = either(files, either(up, down))
    return ranks, files


@kernel
def along_ranks(start: Word, free: Word) -> Word:
    """The squares seen east and west from `start`, up to and including the first not free, in one word of a region."""
    # Eastward, an addition's carry runs through the free squares. Westward, the fill doubles its stride.
    eastward = (start | slides(start, free)) << bits.ONE
    for stride in _STRIDES:
        start |= free & start >> stride
        free &= free >> stride
    return eastward | start >> bits.ONE


@kernel
def seen(lines: Sight, among: Region) -> Region:
    return both(either(lines[0], lines[1]), among)


@kernel
def joining(one: Sight, other: Sight) -> Region:
    """The squares that two pieces both see along one rank or file: the open stretch between them, or a lone blocker."""
    return either(both(one[0], other[0]), both(one[1], other[1]))


@kernel
def empty_squares(rules: Record, board: Record) -> Region:
    return without(region(rules.on_board), either(region(board.pieces[0]), region(board.pieces[1])))


@kernel
def escapes(rules: Record) -> Region:
    return region(rules.corners) if anywhere(region(rules.corners)) else region(rules.edge)


@kernel
def anvils(rules: Record, board: Record, side: int) -> Region:
    """The squares that can be the far side of a capture by `side`: its armed pieces, and hostile squares."""
    pieces, king = region(board.pieces[side]), region(board.pieces[ROYAL])
    squares = either(pieces, region(rules.hostile))
    return squares if fights_for(rules, side, KING) else without(squares, king)


@kernel
def beyond(anvil: Region, victims: Region) -> Sight:
    """The squares where a piece would sandwich one of `victims` against `anvil`, along ranks and along files."""
    across = either(east(both(east(anvil), victims)), west(both(west(anvil), victims)))
    return across, either(north(both(north(anvil), victims)), south(both(south(anvil), victims)))


@kernel
def last_sides(rules: Record, board: Record) -> Region:
    """The squares beside the king where one more attacker would capture him."""
    squares, closed = (bits.NONE, bits.NONE, bits.NONE), closed_sides(rules, board, board.king)
    for step in STEPS:
        if rules.terrain[board.king] & STRONG:
            fatal = closed + (rules.terrain[board.king + step] & CLOSES == 0) >= 4
        else:
            behind = board.king - step
            fatal = board.cells[behind] == ATTACKER or is_empty_corner(rules, board, behind)
        if fatal:
            squares = either(squares, region(BITS[board.king + step]))
    return squares


@kernel
def repeats(board: Record, past: Record, source: int, target: int) -> bool:
    """Whether a move, unless it captures, brings back an earlier position."""
    piece = board.cells[source]
    after, found = board.hash ^ HASHES[piece, source] ^ HASHES[piece, target], False
    for ply in range(board.length - 3, board.last_capture - 1, -2):
        found |= past.hashes[ply] == after
    return found


@kernel
def note(agent_state: Record, plane: int, squares: Region) -> None:
    agent_state.planes[plane, 0], agent_state.planes[plane, 1], agent_state.planes[plane, 2] = squares


@kernel
def lies_in(agent_state: Record, plane: int, square: int) -> bool:
    place = square - FIRST_SQUARE
    return bits.has(agent_state.planes[plane, place >> 6], place & 63)


@large_kernel
def survey(rules: Record, board: Record, agent_state: Record) -> Region:
    """Fills `agent_state.planes` for the side to move, and returns the squares that this side holds or can reach."""
    side, king, free = board.seat, region(board.pieces[ROYAL]), empty_squares(rules, board)
    friends, enemy = region(board.pieces[side]), region(board.pieces[1 - side])
    stops, goals, victims = both(free, region(rules.stops[0])), escapes(rules), without(enemy, king)
    friend_sight, enemy_sight = sight(friends, free), sight(enemy, free)
    enemy_reach = seen(enemy_sight, stops)

    takes = beyond(anvils(rules, board, side), victims)
    note(agent_state, WINS, last_sides(rules, board) if side == ATTACKERS else goals)
    note(agent_state, TAKES, seen(takes, free))
    note(agent_state, TAKES_TWO, both(takes[0], takes[1]))
    note(agent_state, EXPOSED, between(anvils(rules, board, 1 - side), enemy_reach))
    note(agent_state, THREATENS, seen(beyond(seen(friend_sight, stops), victims), free))
    note(agent_state, CONTACT, around(king))

    king_sight, goal_sight = sight(king, free), sight(both(goals, free), free)
    king_reach, lines = seen(king_sight, free), seen(goal_sight, free)
    gates, next_sight = both(king_reach, lines), sight(king_reach, free)
    note(agent_state, BLOCKS, either(joining(king_sight, goal_sight), seen(king_sight, goals)))
    ways = either(joining(next_sight, goal_sight), joining(king_sight, sight(gates, free)))
    note(agent_state, CUTS, either(either(ways, gates), seen(next_sight, goals)))

    soldiers = without(friends, king)
    above, below = north(soldiers), south(soldiers)
    right, left = east(either(above, below)), west(either(above, below))
    note(agent_state, LINKS, either(right, left))
    note(agent_state, LINKS_TWO, either(both(right, left), both(around(both(above, below)), either(right, left))))
    edge, defenders_sight = region(rules.edge), enemy_sight if side == ATTACKERS else friend_sight
    note(agent_state, FENCES, joining(defenders_sight, sight(both(edge, free), free)))

    note(agent_state, OPEN, lines)
    unguarded = without(free, enemy_reach)
    note(agent_state, UNSTOPPABLE, seen(sight(both(goals, unguarded), unguarded), free))
    note(agent_state, ROUTES, seen(sight(lines, free), free))
    return either(friends, seen(friend_sight, free))
