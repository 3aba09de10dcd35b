"""How good a position is: a small neural net over the sizes of planes, fitted by self-play under many sets of rules.

Its sums are taken in a fixed order, so every machine gets the same bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, intrinsic, kernel, large_kernel
from steelyard.strategies.games.corvus.glance import TERRAIN_FIELDS, Army, Glance, joining
from steelyard.strategies.games.corvus.squares import DIRECTIONS, RANKS, Reader, Squares, plane_writer, twice, union

SIGNS, WIDE, NARROW = 112, 64, 16
LAYERS = {"first": (SIGNS + 1, WIDE), "second": (WIDE + 1, NARROW), "third": (NARROW + 1, 2)}
"""The shape of each layer's weights. The last row is the bias."""
APPRAISAL_FIELDS: dict[str, Any] = TERRAIN_FIELDS | {
    **{name: ("f4", (2, *shape)) for name, shape in LAYERS.items()},  # by the side to move
    "signs": ("u8", (SIGNS, RANKS // 4)),
    **{name: ("f4", size) for name, size in (("sizes", SIGNS), ("wide", WIDE), ("narrow", NARROW), ("hopes", 2))},
}
CERTAIN = 100.0
"""The hope of a side that has won, or is to move and can escape with the king or capture him."""


def _army_signs(at: Glance, army: Army, enemy: Army) -> list[Squares]:
    soldiers, corners, (edge, second, third, _) = army.soldiers, at.terrain.corners, at.rings
    safe, guard_posts = army.reach - enemy.covers, corners.near(2, 0) | corners.near(1, 1)
    close = at.king.near(2, 0) | at.king.near(2, 1)
    return [
        *(soldiers, soldiers & edge, soldiers & second, soldiers & third),
        *(soldiers & guard_posts, soldiers & corners.near(2, 1), safe & guard_posts),
        *(soldiers & at.king.near(), soldiers & at.king.near(1, 1), soldiers & close, safe & at.king.near()),
        *(soldiers & soldiers.near(), soldiers & soldiers.near(1, 1), soldiers & twice(soldiers.images(1, 1))),
        *(soldiers & army.prey.near(), army.reach, army.reach & edge),
        *(army.prey & army.covers, safe & union(army.captures), army.reach & twice(army.captures), safe & army.threats),
        soldiers & at.way_to(at.terrain.escapes),
        soldiers & at.way_to(at.lines),
    ]


def list_signs(pieces: Reader, terrain: Reader) -> list[Squares]:
    """The first two hold a square if the attackers, or the defenders, would win were it their move."""
    at = Glance(pieces, terrain)
    ground, king, attack, defence = at.terrain, at.king, at.attack, at.defence
    escapes, (soon, later, last), land = ground.escapes, at.king_range, at.land
    # The lines to an escape that there would be if the defending soldiers made way.
    far_rays = (escapes & at.unwalled).rays(at.unwalled)
    far_lines, far_forks = union(far_rays.values()), twice(far_rays.values())
    by_escape = escapes.near() | escapes.near(1, 1) | escapes.near(2, 0)
    stoppers = at.way_to(at.breakouts) | at.way_on(soon & at.breakouts, at.escape_rays)
    blocks, safe, loose = at.way_to(escapes), attack.reach - defence.covers, attack.soldiers & defence.covers
    leaks = joining(defence.soldiers.rays(at.unwalled), (ground.edge & at.unwalled).rays(at.unwalled))
    switches = ground.king_armed, ground.shieldwall, ground.exit_fort, ground.encirclement, ground.repeating_loses
    return [
        *(king & at.deadly, at.king_moves & escapes),
        *(ground.board, escapes, ground.strong, ground.hostile, *(king & switch for switch in switches)),
        *_army_signs(at, attack, defence),
        *_army_signs(at, defence, attack),
        # Where the king stands, and how hard he is pressed.
        *(king & ring for ring in at.rings),
        *(king & ground.strong, king & by_escape, king & by_escape.near(1, 1), king & union(at.last_side.values())),
        *(king & union(at.closed.values()), king & twice(at.closed.values()), king.near() & at.free),
        king & union(attack.reach.moved(*a) & attack.reach.moved(*b) for a, b in (DIRECTIONS[:2], DIRECTIONS[2:])),
        # His ways out, and what the attackers can do about them.
        *(king & at.breakouts, blocks & attack.reach, blocks & safe, blocks & loose),
        *(at.king_moves, soon, soon & at.lines, soon & at.breakouts, soon & ground.edge, soon - attack.reach.near()),
        *(later, later & escapes, later & at.lines, later & at.breakouts, later & ground.edge),
        *(last, last & escapes, last & at.breakouts),
        *(stoppers & attack.reach, stoppers & safe, at.way_to(at.lines) & loose, at.way_to(at.breakouts) - at.free),
        *(at.lines, at.breakouts & at.free),
        # The same if his soldiers made way, and the ring around them all.
        *(land[0], land[0] & escapes, land[0] & far_lines, land[0] & far_forks),
        *(land[1], land[1] & escapes, land[1] & far_forks, land[2] & escapes),
        *(land[3], land[3] & escapes, land[3] & ground.edge, defence.soldiers - land[3]),
        *(land[3].near() & attack.soldiers, land[3].near() & loose, leaks & ground.edge.near() - attack.soldiers),
        *(defence.soldiers & union(ground.edge.rays(at.unwalled).values()), attack.soldiers - land[3].near()),
        *(attack.soldiers & far_lines, defence.soldiers & far_lines),
    ]


write_signs = plane_writer(list_signs)


@intrinsic
def _layer(_: Any, inputs: Any, weights: Any, outputs: Any) -> Any:
    """Fills `outputs` with the bias plus the weighted sum of `inputs`, in which a negative one counts as 0."""
    (count,), (width,) = inputs.shape, outputs.shape
    vector, zero = ir.VectorType(ir.FloatType(), width), ir.FloatType()(0)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        source, rows, target = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args, args, strict=True)
        )

        def row(number: Any) -> Any:
            place = builder.gep(rows, [builder.mul(number, cgutils.intp_t(width))])
            return builder.load(builder.bitcast(place, vector.as_pointer()), align=4)

        total = cgutils.alloca_once_value(builder, row(cgutils.intp_t(count)))
        with cgutils.for_range(builder, cgutils.intp_t(count)) as loop:
            one = builder.load(builder.gep(source, [loop.index]))
            one = builder.select(builder.fcmp_ordered(">", one, zero), one, zero)
            spread = builder.insert_element(vector(None), one, ir.IntType(32)(0))
            spread = builder.shuffle_vector(spread, spread, ir.VectorType(ir.IntType(32), width)(None))
            builder.store(builder.fadd(builder.load(total), builder.fmul(spread, row(loop.index))), total)
        builder.store(builder.load(total), builder.bitcast(target, vector.as_pointer()), align=4)

    return types.void(inputs, weights, outputs), emit


@large_kernel
def appraise(rules: Record, board: Record, agent_state: Record, side: int) -> float:
    """A side's *hope* in a running game: the log odds that it wins, where a win counts for less the further off it is.

    It leaves both sides' in `agent_state.hopes`, and the net's inputs in `sizes`: the square root of each plane's size.
    """
    mover, signs, hopes = board.seat & 1, agent_state.signs, agent_state.hopes
    write_signs(board.pieces, agent_state.terrain, signs)
    if signs[mover, 0] | signs[mover, 1] | signs[mover, 2]:
        hopes[mover], hopes[1 - mover] = CERTAIN, -CERTAIN
    else:
        for sign in range(SIGNS):
            size = bits.size(signs[sign, 0]) + bits.size(signs[sign, 1]) + bits.size(signs[sign, 2])
            agent_state.sizes[sign] = np.sqrt(np.float32(size))
        _layer(agent_state.sizes, agent_state.first[mover], agent_state.wide)
        _layer(agent_state.wide, agent_state.second[mover], agent_state.narrow)
        _layer(agent_state.narrow, agent_state.third[mover], hopes)
    return float(hopes[side])


@kernel
def is_threatened(rules: Record, board: Record, agent_state: Record) -> bool:
    """Whether the other side could escape with the king, or capture him, were it to move."""
    appraise(rules, board, agent_state, board.seat & 1)
    wins = agent_state.signs[1 - board.seat & 1]
    return bool(wins[0] | wins[1] | wins[2])


@kernel
def exp(power: Any) -> Any:
    """Nearly e to a power, by operations that give the same bits on every machine, as a C library's do not."""
    result = 1 + power / 4096
    for _ in range(12):
        result = result * result
    return result


@kernel
def chance_of(log_odds: Any) -> Any:
    return 1 / (1 + exp(-log_odds))
