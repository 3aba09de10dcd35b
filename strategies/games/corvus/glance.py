"""What a player makes out in a position, as sets of squares. All of it follows from the rule options.

It only guides a choice, so it ignores shieldwalls and most of what a move uncovers.
"""

from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.board import ROYAL
from steelyard.simulator.games.corvus.options import Rules
from steelyard.simulator.games.corvus.state import (
    ATTACKERS,
    CLOSES,
    CORNER,
    DEFENDERS,
    EDGE,
    ESCAPE,
    HOSTILE,
    ON_BOARD,
    STRONG,
    THRONE,
    square_at,
)
from steelyard.strategies.games.corvus.squares import DIRECTIONS, RANKS, Direction, Reader, Squares, back, twice, union

Rays = dict[Direction, Squares]


@dataclass(frozen=True)
class Terrain:
    """The sets that the rules fix. A rule that is on or off is the whole board or none of it."""

    board: Squares
    edge: Squares
    throne: Squares
    corners: Squares
    escapes: Squares
    hostile: Squares
    strong: Squares
    king_stops: Squares
    closed_east: Squares
    """The squares where the terrain closes that side of a king."""
    closed_west: Squares
    closed_north: Squares
    closed_south: Squares
    king_armed: Squares
    shieldwall: Squares
    exit_fort: Squares
    encirclement: Squares
    repeating_loses: Squares


TERRAIN_FIELDS: dict[str, Any] = {"terrain": ("u2", (len(fields(Terrain)), RANKS))}


@lru_cache(maxsize=256)
def terrain_of(rules: Rules) -> Array:
    """The planes of `Terrain`, in its order."""
    ranks, files = np.indices((rules.size, rules.size))
    flags = GAME.packed(rules).terrain
    here = flags[square_at(files, ranks)]  # type: ignore[arg-type]
    sets = [here & flag for flag in (ON_BOARD, EDGE, THRONE, CORNER, ESCAPE, HOSTILE, STRONG)]
    sets.append((here & THRONE == 0) | rules.throne_reentry)
    sets += [flags[square_at(files + right, ranks + up)] & CLOSES for right, up in DIRECTIONS]  # type: ignore[arg-type]
    switches = rules.king_armed, rules.shieldwall, rules.exit_fort, rules.encirclement
    sets += [here * on for on in (*switches, rules.repetition == "defenders_lose")]
    planes = np.zeros((len(sets), RANKS), np.uint16)
    planes[:, : rules.size] = ((np.array(sets) != 0) << files).sum(axis=2)
    return planes


def joining(one: Rays, other: Rays) -> Squares:
    """The squares that lie on a line between two sets: the open stretch, or a lone blocker."""
    return union(one[way] & other[back(way)] for way in DIRECTIONS)


@dataclass(frozen=True)
class Army:
    """What one side can do to the other's soldiers with its next move."""

    soldiers: Squares
    rays: Rays
    reach: Squares
    """Where it can bring a piece that captures."""
    anvils: Squares
    """What can be the far side of its captures: its armed pieces, and hostile squares."""
    prey: Squares

    @cached_property
    def captures(self) -> list[Squares]:
        """By direction, where a piece would capture by arriving."""
        return [(self.anvils.moved(*way) & self.prey).moved(*way) for way in DIRECTIONS]

    @cached_property
    def covers(self) -> Squares:
        """Where it could capture an enemy soldier at once."""
        return union(self.anvils.moved(*way) & self.reach.moved(*back(way)) for way in DIRECTIONS)

    @cached_property
    def threats(self) -> Squares:
        """Where a piece would stand beside an enemy soldier whose far side a friend can reach."""
        return union((self.reach.moved(*way) & self.prey).moved(*way) for way in DIRECTIONS)


class Glance:
    def __init__(self, pieces: Reader, terrain: Reader) -> None:
        self.terrain = ground = Terrain(*map(terrain, range(len(fields(Terrain)))))
        attackers, defending, king = (pieces(row) & ground.board for row in (ATTACKERS, DEFENDERS, ROYAL))
        defenders, self.king = defending - king, king
        self.free = free = ground.board - attackers - defending
        self.unwalled = ground.board - attackers
        """Where the king could go if his own soldiers made way."""
        stops, hostile = free - ground.throne - ground.corners, ground.hostile & free

        self.king_rays = king.rays(free)
        self.king_moves = union(self.king_rays.values()) & free & ground.king_stops
        rays = attackers.rays(free)
        self.attack = Army(attackers, rays, union(rays.values()) & stops, attackers | hostile, defenders)
        rays = defenders.rays(free)
        reach = union(rays.values()) & stops | self.king_moves & ground.king_armed
        self.defence = Army(defenders, rays, reach, defenders | king & ground.king_armed | hostile, attackers)

        self.escape_rays = (ground.escapes & free).rays(free | king)
        self.lines = union(self.escape_rays.values()) & free
        """The free squares with an open line to an escape."""

    @cached_property
    def rings(self) -> list[Squares]:
        """The edge, and the next three rings of squares inward."""
        rings, inside = [self.terrain.edge], self.terrain.board
        while len(rings) < 4:
            inside -= rings[-1]
            rings.append(rings[-1].near() & inside)
        return rings

    @cached_property
    def closed(self) -> Rays:
        """By direction, the squares where that side of a king would be closed."""
        ground = self.terrain
        sides = ground.closed_east, ground.closed_west, ground.closed_north, ground.closed_south
        return {way: side | self.attack.soldiers.moved(*back(way)) for way, side in zip(DIRECTIONS, sides, strict=True)}

    @cached_property
    def last_side(self) -> Rays:
        """By direction, the squares where an attacker who arrived on that side would capture a king."""
        ground, sides = self.terrain, {}
        for way in DIRECTIONS:
            first, second, third = (self.closed[other] for other in DIRECTIONS if other != way)
            flanked = (self.attack.soldiers | ground.corners).moved(*way)
            sides[way] = ground.strong & first & second & third | flanked - ground.strong
        return sides

    @cached_property
    def deadly(self) -> Squares:
        """Where the attackers could capture the king at once."""
        return union(self.last_side[way] & self.attack.reach.moved(*back(way)) for way in DIRECTIONS)

    @cached_property
    def breakouts(self) -> Squares:
        """Where the king could not be stopped: he has two lines to an escape, or one that no attacker can block."""
        clear = (self.free | self.king) - self.attack.reach
        return (twice(self.escape_rays.values()) | (self.terrain.escapes & clear).reach(clear)) - self.deadly

    @cached_property
    def king_range(self) -> list[Squares]:
        """Where the king can safely be within one move, two and three, if nothing else moves."""
        ranges = [self.king_moves - self.deadly]
        while len(ranges) < 3:
            ranges.append(ranges[-1] | ranges[-1].reach(self.free) - self.deadly)
        return ranges

    @cached_property
    def land(self) -> list[Squares]:
        """Where he could be within one to four moves if his own soldiers made way."""
        lands = [self.king]
        while len(lands) < 5:
            lands.append(lands[-1] | lands[-1].reach(self.unwalled))
        return lands[1:]

    def way_to(self, goals: Squares) -> Squares:
        """Where a piece stands, or would stand, alone in the way of the king's move to one of `goals`."""
        goals &= self.free
        return joining(self.king_rays, goals.rays(self.free)) | self.king_moves & goals

    def way_on(self, starts: Squares, goals: Rays) -> Squares:
        """The same for his move after that, from one of `starts` to the squares whose rays are `goals`."""
        return joining(starts.rays(self.free), goals)
