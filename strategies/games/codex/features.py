"""What symbols, spots and cards are worth to a player with given weights."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, index, kernel, signed
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.codex.area import count_of, points_for, shortfall, spot
from steelyard.simulator.games.codex.objectives import count_sets
from steelyard.simulator.games.codex.state import BACK, BACKS, FLAT, GOLD, HAND, NO_CORNER, NOTHING, PER_CORNER
from steelyard.strategies.games.codex.patterns import CELLS, SURVEY, count_finished, find_openings
from steelyard.strategies.games.codex.weights import DISCOUNTS

SYMBOLS, KINGDOMS = 7, 4
PRICES = layout(
    gain=("f8", SYMBOLS),  # what one more of a symbol is worth
    loss=("f8", SYMBOLS),  # what one fewer costs
    kingdoms=("f8", KINGDOMS),  # what a card of a kingdom is worth to the patterns, wherever it lies
    spots=("f8", CELLS),  # what it costs to use a spot
    survey=SURVEY,
)
_USUAL_TIMES = np.array([{PER_CORNER: 1.5, FLAT: 1.0}.get(per, 0.0) for per in range(FLAT + 1)])
"""By what a face's points are per: how often it usually scores them. For an item, those showing are counted instead."""
_DEAREST_RESOURCE = 3.0


@kernel
def goal_of(private: Record, n: int) -> int:
    return signed(private.secret if n == 2 else private.common[n])


@kernel
def total(counts: Any, values: Any) -> float:
    value = 0.0
    for symbol in range(SYMBOLS):
        value += values[symbol] * count_of(counts, symbol)
    return value


@kernel
def may_show(rules: Record, weights: Record, card: int) -> bool:
    return bool(weights.gold_fronts if rules.backs[index(card)] >> 2 == GOLD else weights.resource_fronts)


@kernel
def prospects(face: Record, area: Record, weights: Record) -> float:
    """The points that a card's front is likely to score, cut by `readiness` for each resource missing from its cost."""
    items = (count_of(area.shows, face.per) + count_of(face.shows, face.per)) & -signed(face.per < SYMBOLS)
    likely, lacking = face.points * (items + _USUAL_TIMES[index(face.per)]), shortfall(area, face)
    # However much a rich card lacks, it is worth the turns that it takes to gather that.
    return float(max(likely * discount(weights, lacking), likely - _DEAREST_RESOURCE * lacking))


@kernel
def discount(weights: Record, lacking: int) -> float:
    """`readiness ** lacking`. A table holds all that the printed cards need, and is much faster than a loop."""
    result: float = weights.discounts[index(min(lacking, DISCOUNTS - 1))]
    while lacking >= DISCOUNTS:
        result, lacking = result * weights.readiness, lacking - 1
    return result


@kernel
def price_symbols(rules: Record, area: Record, private: Record, hand: Any, weights: Record, prices: Record) -> None:
    for symbol in range(SYMBOLS):
        prices.gain[symbol] = prices.loss[symbol] = weights.symbols
    for kingdom in range(KINGDOMS):
        prices.kingdoms[kingdom] = 0
    for n in range(HAND):
        face = rules.faces[hand[n] & 255]
        if hand[n] != NOTHING and face.cost[0] and may_show(rules, weights, signed(hand[n])):
            worth = weights.gold_progress * prospects(face, area, weights)
            for symbol in range(KINGDOMS):
                have, needed = count_of(area.shows, symbol), count_of(face.cost, symbol)
                prices.gain[symbol] += worth * (have < needed)
                prices.loss[symbol] += worth * (have <= needed)
    for n in range(3):
        if goal_of(private, n) == NOTHING:
            continue
        goal = rules.goals[index(goal_of(private, n))]
        worth = weights.objectives * goal.points
        if goal.is_pattern:
            for role in range(3):
                prices.kingdoms[index(goal.kingdoms[role])] += worth * weights.pattern_start / 3
            continue
        worth, sets = worth / goal.set_size, count_sets(goal, area)
        for kind in range(goal.kinds):
            symbol = signed(goal.symbols[kind])
            spare = count_of(area.shows, symbol) - (sets + 1) * goal.needs[symbol]
            prices.gain[symbol] += worth * (spare < 0)
            prices.loss[symbol] += worth * (spare <= 0)


@kernel
def price_spots(rules: Record, area: Record, private: Record, weights: Record, prices: Record) -> None:
    fits = prices.survey.fits
    for n in range(area.spot_count + 1):
        for kingdom in range(KINGDOMS):
            fits[n, kingdom] = 0
    patterns = bits.NONE
    for n in range(3):
        patterns |= np.uint64(rules.goals[index(goal_of(private, n))].is_pattern << n)
    while patterns:
        goal, patterns = rules.goals[index(goal_of(private, bits.lowest(patterns)))], bits.without_lowest(patterns)
        worth = weights.objectives * goal.points
        count_finished(goal, area, prices.survey)
        find_openings(goal, area, prices.survey, worth * weights.pattern_pair, worth)
    for n in range(area.spot_count):
        cell, wanted = spot(area, n), fits[n + 1, 0] + fits[n + 1, 1] + fits[n + 1, 2] + fits[n + 1, 3]
        cost = total(cell.under, prices.loss) + weights.open_corners * cell.covers
        prices.spots[n] = cost + weights.pattern_block * wanted


@kernel
def face_of(rules: Record, card: int, side: int) -> int:
    return index(BACKS + rules.backs[index(card)] if side else card)


@kernel
def face_value(face: Record, weights: Record, prices: Record) -> float:
    corners = 0
    for corner in range(4):
        corners += face.corners[corner] != NO_CORNER
    return float(total(face.shows, prices.gain) + weights.open_corners * corners)


@kernel
def values_anywhere(rules: Record, area: Record, card: int, weights: Record, prices: Record) -> tuple[float, float]:
    """The part of a placement's value that does not depend on its spot, for a card's front and for its back."""
    front, back = rules.faces[index(card)], rules.faces[face_of(rules, card, BACK)]
    kingdom, spent = index(front.kingdom), 0.0
    if may_show(rules, weights, card):
        # The resource on a card's back is no progress towards its own front.
        short = count_of(area.shows, kingdom) < count_of(front.cost, kingdom)
        spent = (weights.keep + weights.gold_progress * short) * prospects(front, area, weights)
    return (
        face_value(front, weights, prices) + prices.kingdoms[kingdom] - spent,
        face_value(back, weights, prices) + prices.kingdoms[kingdom] - spent,
    )


@kernel
def value_at(area: Record, face: Record, n: int, weights: Record, prices: Record) -> float:
    """The part of a placement's value that depends on its spot, for a face laid on the area's n-th spot."""
    fit = prices.survey.fits[np.uint32(n + 1), np.uint8(face.kingdom)] * (1 + weights.pattern_block)
    points = face.points if face.per == FLAT else points_for(area, face, spot(area, n))  # The test leaves the loop.
    return float(weights.points * points + fit - prices.spots[np.uint32(n)])
