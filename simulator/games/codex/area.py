"""A player's area of laid cards: where the next card may go, and which symbols are showing."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record, index, kernel, signed
from steelyard.simulator.games.codex.state import CLOSED, FLAT, INDEX, NO_CORNER, NOTHING, PER_CORNER, STEPS

_GUARDS = np.uint64(0x8000_8000_8000_8000)


@kernel
def count_of(counts: Any, symbol: int) -> int:
    return int(np.int64(counts[symbol >> 2 & 1] >> np.uint64(16 * (symbol & 3))) & 0xFFFF)


@kernel
def can_pay(area: Record, face: Record) -> bool:
    # One subtraction compares all four resources: a count that is too small borrows the guard bit above it.
    return bool(((area.shows[0] | _GUARDS) - face.cost[0]) & _GUARDS == _GUARDS)


@kernel
def shortfall(area: Record, face: Record) -> int:
    """How many resources a play area lacks to pay for a face."""
    gaps = (face.cost[0] | _GUARDS) - area.shows[0]
    short = gaps & _GUARDS  # The guard bit survives where the cost is at least the count.
    gaps &= short - (short >> np.uint64(15))
    return signed(gaps * (_GUARDS >> np.uint64(15)) >> np.uint64(48))  # The product's top field is the sum of the four.


@kernel
def points_for(area: Record, face: Record, cell: Record) -> int:
    """The points for laying a face on a cell. Points per item count those showing afterwards, the card's included."""
    if face.per == FLAT:
        return int(face.points)
    if face.per == PER_CORNER:
        return int(face.points * cell.covers)
    items = count_of(area.shows, face.per) + count_of(face.shows, face.per) - count_of(cell.under, face.per)
    return int(face.points * items)


@kernel
def entry_of(area: Record, place: int) -> int:
    """The position of a place in the hash table `area.index` or, if it is absent, the free position for it."""
    entry = place & (INDEX - 1)
    # One test for "in use, and by another place", which is rare. Whether an entry is in use at all is hard to guess.
    while area.index[entry] * (area.cells[index(area.index[entry])].place - place):
        entry = (entry + 1) & (INDEX - 1)
    return entry


@kernel
def cell_at(area: Record, place: int) -> Record:
    return area.cells[index(area.index[entry_of(area, place)])]


@kernel
def spot(area: Record, n: int) -> Record:
    return area.cells[index(area.spots[index(n)])]


@kernel
def empty(area: Record) -> None:
    """Resets a play area to no cards and one free spot, at (0, 0), for the starter."""
    for entry in range(INDEX):
        area.index[entry] = 0
    area.shows[0] = area.shows[1] = 0
    area.points = area.spot_count = area.laid_count = 0
    area.cell_count = 1
    area.cells[0].kingdom = NOTHING
    open_spot(area, 0)


@kernel
def open_spot(area: Record, place: int) -> int:
    """The number of the cell at a place. If there is none yet, one is added, as a spot where a card may go."""
    entry = entry_of(area, place)
    found, fresh, spots = index(area.index[entry]), index(area.cell_count), index(area.spot_count)
    # A new cell is written in any case, past the last, and only counted if it is needed. That is faster than a branch.
    cell, is_new = area.cells[fresh], signed(found == 0)
    cell.under[0] = cell.under[1] = 0
    cell.place, cell.spot, cell.face, cell.covers, cell.kingdom = place, spots + 1, NOTHING, 0, NOTHING
    number = found | fresh & -is_new
    area.index[entry], area.spots[spots] = number, fresh
    area.cell_count, area.spot_count = fresh + is_new, spots + is_new
    return number


@kernel
def close_spot(area: Record, cell: Record) -> None:
    if cell.spot != CLOSED:
        area.spot_count -= 1
        last = area.spots[index(area.spot_count)]
        area.spots[index(cell.spot - 1)], area.cells[index(last)].spot = last, cell.spot
        cell.spot = CLOSED


@kernel
def lay(rules: Record, area: Record, face_number: int, place: int) -> int:
    """Lays a card in a play area with the given face up, and returns the points that it scores."""
    face, number = rules.faces[index(face_number)], area.index[entry_of(area, place)]
    cell = area.cells[index(number)]
    points = points_for(area, face, cell)
    area.points += points
    area.laid[index(area.laid_count)] = number
    area.laid_count += 1
    cell.face, cell.kingdom = face_number, face.kingdom
    close_spot(area, cell)
    for word in range(2):
        area.shows[word] += face.shows[word] - cell.under[word]
    for corner in range(4):
        beside = area.cells[index(open_spot(area, place + STEPS[corner]))]
        beside.covers += 1
        for word in range(2):
            beside.under[word] += face.corner_shows[corner, word]
        if face.corners[corner] == NO_CORNER:
            close_spot(area, beside)
    return points
