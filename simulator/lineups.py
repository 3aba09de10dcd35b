"""`Lineups`: which faction sits in which seat, deal by deal.

A run takes one line-up after another, and plays each in all its rotations on the same deal:

    game 0   ember/tide/stone      game 3   gale/ember/tide
    game 1   tide/stone/ember      game 4   ember/tide/gale
    game 2   stone/ember/tide      game 5   tide/gale/ember

So each faction has each seat equally often. Kept runs do not store their line-ups, so this order must never change.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.stream import Stream, keys_of

ANY = "any"
"""The value of the rule `factions` under which a run goes through all line-ups."""
_MOST_LISTED = 500
_STREAM = 200


@dataclass(frozen=True)
class Lineups:
    factions: tuple[str, ...]
    seats: int
    seed: int

    def at(self, index: int) -> list[int]:
        """The index of each seat's faction in the game with this index."""
        number, turned = divmod(index, self.seats)
        cycle, place = divmod(number, len(_cycle(self, 0)))
        lineup = _cycle(self, cycle)[place]
        return [*lineup[turned:], *lineup[:turned]]

    def table(self, indices: Array) -> Array:
        """The index of the faction, by game and seat."""
        return np.array([self.at(index) for index in indices.tolist()], np.int64).reshape(-1, self.seats)

    def named(self, index: int) -> str:
        """A game's line-up as the rule `factions` writes it."""
        return "/".join(self.factions[faction] for faction in self.at(index))


@lru_cache(maxsize=64)
def _cycle(lineups: Lineups, number: int) -> list[tuple[int, ...]]:
    """A list of line-ups in which every faction plays equally often: all that there are, or else a sample."""
    count, seats = len(lineups.factions), lineups.seats
    rng = Stream(int(keys_of(lineups.seed, np.array([number]), _STREAM)[0]))
    if math.perm(count, seats) // seats <= _MOST_LISTED:
        # Of the rotations of one line-up, only the one that starts with its lowest faction is listed.
        found = [lineup for lineup in permutations(range(count), seats) if lineup[0] == min(lineup)]
        rng.shuffle(found)
        return found
    # The factions stand in a shuffled ring, which is cut into tables until a cut falls where the first one did.
    rng.shuffle(ring := list(range(count)))
    starts = range(0, math.lcm(count, seats), seats)
    return [tuple(ring[(start + seat) % count] for seat in range(seats)) for start in starts]
