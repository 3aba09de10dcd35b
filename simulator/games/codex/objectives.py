"""What an objective is worth in a play area.

A pattern scores the largest set of its occurrences that share no card. For the printed patterns the
occurrences overlap only in chains, which `most_disjoint` settles greedily. A designer's pattern of one kingdom
can overlap in a lattice, and that takes a search.
"""

import numpy as np

from steelyard.simulator.compiled.intrinsics.pointers import clear, copy, scratch
from steelyard.simulator.compiled.jit import Record, Word, index, kernel, routine, signed
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.compiled.streams import mix
from steelyard.simulator.games.codex.area import cell_at, count_of
from steelyard.simulator.games.codex.cards import LIMIT

_WEB = layout(  # The occurrences of one pattern, as a graph: two are rivals if they share a card.
    salt="u8",
    count="i8",
    gaps=("i4", 3),  # two occurrences share a card if they lie one of these apart
    places=("i4", LIMIT),
    degrees=("i2", LIMIT),
    rivals=("i2", (LIMIT, 6)),
    queue=("i2", LIMIT),
)
_SET = layout(has=("i1", LIMIT))
_VALUE = np.uint64(0xFF)


@kernel
def worth(goal: Record, area: Record, memo: Record) -> int:
    return int(goal.points * (count_patterns(goal, area, memo) if goal.is_pattern else count_sets(goal, area)))


@kernel
def count_sets(goal: Record, area: Record) -> int:
    sets = 1 << 16
    for n in range(goal.kinds):
        symbol = signed(goal.symbols[n])
        sets = min(sets, count_of(area.shows, symbol) // index(goal.needs[symbol]))
    return sets


@kernel
def count_patterns(goal: Record, area: Record, memo: Record) -> int:
    web = scratch(_WEB)
    web.count = 0
    for n in range(area.laid_count):
        first = area.cells[index(area.laid[n])]
        if (
            first.kingdom == goal.kingdoms[0]
            and cell_at(area, first.place + goal.offsets[1]).kingdom == goal.kingdoms[1]
            and cell_at(area, first.place + goal.offsets[2]).kingdom == goal.kingdoms[2]
        ):
            at = web.count
            while at and web.places[at - 1] > first.place:
                web.places[at] = web.places[at - 1]
                at -= 1
            web.places[at] = first.place
            web.count += 1
    if web.count < 2:
        return int(web.count)

    web.salt = mix(mix(np.uint64(0), goal.offsets[1]), goal.offsets[2])
    for n in range(3):
        web.gaps[n] = abs(goal.offsets[n] - goal.offsets[(n + 1) % 3])
    left = scratch(_SET)
    for one in range(web.count):
        left.has[one], web.degrees[one] = 1, 0
        for other in range(web.count):
            if overlap(web, one, other):
                web.rivals[one, web.degrees[one]] = other
                web.degrees[one] += 1
    return most_disjoint(web, left, memo)


@kernel
def overlap(web: Record, one: int, other: int) -> bool:
    gap = abs(web.places[one] - web.places[other])
    return bool(gap == web.gaps[0] or gap == web.gaps[1] or gap == web.gaps[2])


@routine
def most_disjoint(web: Record, left: Record, memo: Record) -> int:
    """The most occurrences of a pattern, of those in the set `left`, that share no card. It empties `left`."""
    taken, before = 0, -1
    while taken > before:
        before = taken
        for one in range(web.count):
            if left.has[one] and costs_at_most_one(web, left, one):
                take(web, left, one)
                taken += 1

    # Each connected part is solved alone: with its topmost occurrence, and without.
    with_it, without_it = scratch(_SET), scratch(_SET)
    for one in range(web.count):
        if left.has[one]:
            key = split_off(web, left, one, with_it) & ~_VALUE
            entry = signed(key >> np.uint64(32)) & (len(memo.entries) - 1)
            if memo.entries[entry] & ~_VALUE != key:
                copy(without_it, with_it)
                without_it.has[one] = 0
                take(web, with_it, one)
                best = max(1 + most_disjoint(web, with_it, memo), most_disjoint(web, without_it, memo))
                memo.entries[entry] = key | np.uint64(best)
            taken += signed(memo.entries[entry] & _VALUE)
    return taken


@kernel
def costs_at_most_one(web: Record, left: Record, one: int) -> bool:
    """Whether a pattern's occurrence `one` is safe to pick greedily: all that overlap it also overlap each other."""
    for a in range(web.degrees[one]):
        for b in range(a):
            first, second = web.rivals[one, a], web.rivals[one, b]
            if left.has[first] and left.has[second] and not overlap(web, first, second):
                return False
    return True


@kernel
def take(web: Record, left: Record, one: int) -> None:
    left.has[one] = 0
    for n in range(web.degrees[one]):
        left.has[web.rivals[one, n]] = 0


@kernel
def split_off(web: Record, left: Record, start: int, part: Record) -> Word:
    """Moves the pattern occurrences that overlaps connect to `start` from `left` to `part`. Returns their hash."""
    clear(part)
    key, waiting = np.uint64(0), 1
    web.queue[0], left.has[start] = start, 0
    while waiting:
        waiting -= 1
        one = web.queue[waiting]
        part.has[one] = 1
        key += mix(web.salt, web.places[one])
        for n in range(web.degrees[one]):
            if left.has[web.rivals[one, n]]:
                web.queue[waiting], left.has[web.rivals[one, n]] = web.rivals[one, n], 0
                waiting += 1
    return key
