"""How ready people are to play each move: its log odds, as a sum of weights that are fitted to their games.

Each plane has a weight for stopping in it and one for leaving it, for each kind of mover. The length of the move has
one too. No plane changes when the board is turned or reflected.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, index, intrinsic, kernel
from steelyard.simulator.games.corvus.board import move_at, squares_of
from steelyard.simulator.games.corvus.state import LARGEST, MARGIN, WORDS
from steelyard.strategies.games.corvus.glance import TERRAIN_FIELDS, Army, Glance, joining
from steelyard.strategies.games.corvus.squares import DIRECTIONS, RANKS, Reader, Squares, plane_writer, twice, union

CUES = 88
ROLES = 4
"""A plane's weights are for a soldier who stops in it, one who leaves it, and the king who stops in it or leaves it."""
_FILES = 16  # LLVM makes slow code of a vector whose length is no power of two.
HABIT_FIELDS: dict[str, Any] = TERRAIN_FIELDS | {
    "habits": ("i2", (2, CUES, ROLES)),  # by side, in hundredths
    "strides": ("i2", (2, 2, LARGEST)),  # the same, by side, by whether the king moves, and by the move's length
    "cues": ("u2", (CUES, RANKS)),
    "appeal": ("i2", (LARGEST, _FILES, ROLES)),  # by rank and file: the sum over the planes that hold the square
}


def _army_cues(army: Army, free: Squares) -> list[Squares]:
    soldiers, across, along = army.soldiers, *(army.rays[a] & army.rays[b] for a, b in (DIRECTIONS[:2], DIRECTIONS[2:]))
    captures = union(army.captures)
    shapes = [soldiers.images(*step) for step in ((1, 0), (1, 1), (2, 0), (2, 1))]
    return [
        *(gather(shape) for shape in shapes for gather in (union, twice)),
        *(union(army.rays.values()), twice(army.rays.values()), across | along),
        *(captures, twice(army.captures), army.covers, army.threats),
        # Where the other side can stop a capture: on its square, or in the way to it.
        *(captures & army.reach, joining(army.rays, (captures & army.reach).rays(free))),
        (army.covers & army.prey).near(),
    ]


def list_cues(pieces: Reader, terrain: Reader) -> list[Squares]:
    at = Glance(pieces, terrain)
    ground, king, (soon, later, _), attackers = at.terrain, at.king, at.king_range, at.attack.soldiers
    gates, prospects, lines = soon & at.lines, later & at.lines, at.lines.rays(at.free)
    blocks, wall = at.way_to(ground.escapes), at.land[3].near() & attackers
    by_corner = (1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (3, 1), (2, 2)
    by_king = (1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (2, 2), (3, 1)
    edge_rays = (ground.edge & at.free).rays(at.free)
    return [
        *(*at.rings, ground.throne, ground.throne.near(), ground.escapes),
        *(ground.corners.near(*step) for step in by_corner),
        *(king.near(*step) for step in by_king),
        *_army_cues(at.attack, at.free),
        *_army_cues(at.defence, at.free),
        # The king's ways out, and the squares that cut them.
        *(at.lines, union(lines.values()), at.breakouts, (at.breakouts & at.free).reach(at.free)),
        *(blocks, blocks.near(), at.way_to(at.lines), at.way_to(at.breakouts)),
        *(at.way_on(gates, at.escape_rays), at.way_on(soon & at.breakouts, at.escape_rays)),
        *(at.way_on(soon, lines), at.way_on(prospects, at.escape_rays), at.way_on(soon, at.breakouts.rays(at.free))),
        *(union(at.king_rays.values()), later, at.land[0], at.land[1], at.land[3], wall),
        joining(king.rays(at.unwalled), (ground.edge & at.unwalled).rays(at.unwalled)),
        # Danger to him.
        *(at.deadly, union(at.last_side.values()), twice(at.closed.values()) & ground.strong),
        union((king & at.last_side[way]).moved(*way) for way in DIRECTIONS),
        union((at.attack.reach.moved(*way) & king - ground.strong).moved(*way) for way in DIRECTIONS),
        # The ring around the defenders.
        *(joining(at.defence.rays, edge_rays), union(edge_rays.values())),
        *(ground.edge & union(at.defence.rays.values()), at.defence.reach.reach(at.free)),
        *(attackers.near(1, 1) & at.defence.soldiers.near(), attackers.near(1, 1) & union(at.defence.rays.values())),
    ]


write_cues = plane_writer(list_cues)


@intrinsic
def _add_up(_: Any, cues: Any, rank: Any, weights: Any, sums: Any) -> Any:
    """Fills `sums`, by file and role, with the total of `weights` over the planes that hold each square of a rank."""
    lanes = _FILES * ROLES
    vector, order = ir.VectorType(ir.IntType(16), lanes), ir.VectorType(ir.IntType(32), lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def pointer(argument: int, offset: Any, kind: Any) -> Any:
            start = context.make_array(signature.args[argument])(context, builder, args[argument]).data
            return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())

        def repeated(argument: int, offset: Any, count: int) -> Any:
            few = builder.load(pointer(argument, offset, ir.VectorType(ir.IntType(16), count)), align=2)
            return builder.shuffle_vector(few, few, order([lane % count for lane in range(lanes)]))

        total, files = cgutils.alloca_once_value(builder, vector(0)), vector([1 << n // ROLES for n in range(lanes)])
        with cgutils.for_range(builder, cgutils.intp_t(CUES)) as loop:
            row = repeated(0, builder.add(builder.mul(loop.index, cgutils.intp_t(RANKS)), args[1]), 1)
            held = builder.icmp_unsigned("==", builder.and_(row, files), files)
            gains = builder.select(held, repeated(2, builder.mul(loop.index, cgutils.intp_t(ROLES)), ROLES), vector(0))
            builder.store(builder.add(builder.load(total), gains), total)
        builder.store(builder.load(total), pointer(3, cgutils.intp_t(0), vector), align=2)

    return types.void(cues, types.intp, weights, sums), emit


@kernel
def rank_and_file(square: int) -> tuple[int, int]:
    return index((square >> 4) - MARGIN), index((square & 15) - MARGIN)


@kernel
def list_by_habit(rules: Record, board: Record, agent_state: Record, listed: Record) -> None:
    """Writes the legal moves and their log odds to a record with `heuristic.LIST_FIELDS`."""
    side, appeal, n = board.seat & 1, agent_state.appeal, 0
    write_cues(board.pieces, agent_state.terrain, agent_state.cues)
    for rank in range(rules.size):
        _add_up(agent_state.cues, rank, agent_state.habits[side], appeal[rank])
    for word in range(WORDS):
        reach = board.reach[word]
        while reach:
            move = move_at(board, word, bits.lowest(reach))
            source, target = squares_of(move)
            (from_rank, from_file), (rank, file) = rank_and_file(source), rank_and_file(target)
            royal, length = index(source == board.king), abs(rank - from_rank + file - from_file)
            odds = appeal[rank, file, 2 * royal] + appeal[from_rank, from_file, 2 * royal + 1]
            odds += agent_state.strides[side, royal, length]
            listed.moves[index(n)], listed.values[index(n)] = move, np.float32(odds) * np.float32(0.01)
            reach, n = bits.without_lowest(reach), n + 1
