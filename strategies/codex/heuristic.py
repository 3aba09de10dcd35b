"""A player who scores each move by a weighted sum of its features, and looks no further."""

from typing import Any

from steelyard.simulator.compiled import bits
from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.records import MIND_FIELDS, layout
from steelyard.simulator.games.codex.area import cell_at, count_of, points_for, spot
from steelyard.simulator.games.codex.moves import DECK_TOP, move_of, parts_of
from steelyard.simulator.games.codex.rules import count_moves, nth_move, playable_sides
from steelyard.simulator.games.codex.state import (
    BACKS,
    CLOSED,
    DRAW,
    FLAT,
    HAND,
    NO_CORNER,
    NOTHING,
    PLACE,
    STARTER,
    STARTER_FACES,
)
from steelyard.strategies.family import Family, Parameters


class Weights(Parameters):
    points: float = 0
    """Points that a placement scores now."""
    objectives: float = 0
    """Points' worth of progress on the three objectives."""
    gold_progress: float = 0
    """Resources gained that the cards in hand need, less those covered."""
    symbols: float = 0
    """Symbols gained, less those covered."""
    open_corners: float = 0
    """Open corners gained, less those covered."""
    draw_points: float = 0
    """The likely points of a card to draw. Its symbols count as for a placement."""
    draw_shortfall: float = 0
    """Resources still missing from the cost of a card to draw."""
    draw_blind: float = 0
    """The card is the top of a deck."""
    starter_centre: float = 0
    """Symbols in the centre of a starter's side, which can never be covered."""
    objective_match: float = 0
    """How well the hand and the starter suit a secret objective, times its points."""


def choose(rules: Record, public: Record, own: Record, mind: Record) -> int:
    area = public.areas[own.seat]
    value_symbols(rules, public, own, mind)
    begin(mind)
    if public.table.phase == PLACE:
        weigh_placements(rules, public, own, mind)
        return int(mind.move)
    for n in range(count_moves(rules, public, own)):
        move = nth_move(rules, public, own, n)
        kind, card, side, _ = parts_of(move)
        if kind == STARTER:
            face = rules.faces[STARTER_FACES + 2 * public.table.starters[own.seat] + side]
            value = face_value(face, mind) + mind.starter_centre * centre_symbols(face)
        elif kind != DRAW:
            value = mind.objective_match * suitability(rules, rules.goals[card], area, own)
        elif card >= DECK_TOP:
            value = mind.draw_blind + face_value(
                rules.faces[BACKS + public.table.tops[card - DECK_TOP]], mind
            )
        else:
            value = draw_value(rules.faces[card], area, mind)
        consider(mind, move, value)
    return int(mind.move)


@kernel
def value_symbols(rules: Record, public: Record, own: Record, mind: Record) -> None:
    """What one more of each symbol is worth, and what one fewer costs."""
    area = public.areas[own.seat]
    for symbol in range(7):
        have, needed = count_of(area.shows, symbol), 0
        for n in range(public.table.held[own.seat]):
            needed = max(needed, count_of(rules.faces[own.hand[n]].cost, symbol))
        mind.gain[symbol] = mind.symbols + mind.gold_progress * (have < needed)
        mind.loss[symbol] = mind.symbols + mind.gold_progress * (have <= needed)
    for number in (own.common[0], own.common[1], own.secret):
        if number != NOTHING and not rules.goals[number].is_pattern:
            goal, size = rules.goals[number], 0
            for symbol in range(7):
                size += goal.needs[symbol]
            for symbol in range(7):
                share = mind.objectives * goal.points / size * (goal.needs[symbol] > 0)
                mind.gain[symbol] += share
                mind.loss[symbol] += share


@kernel
def total(counts: Any, values: Any) -> float:
    value = 0.0
    for symbol in range(7):
        value += values[symbol] * count_of(counts, symbol)
    return value


@kernel
def face_value(face: Record, mind: Record) -> float:
    corners = 0
    for corner in range(4):
        corners += face.corners[corner] != NO_CORNER
    return float(total(face.shows, mind.gain) + mind.open_corners * corners)


@kernel
def centre_symbols(face: Record) -> int:
    count = 0
    for symbol in range(7):
        count += count_of(face.shows, symbol)
    for corner in range(4):
        count -= face.corners[corner] < 7
    return count


@kernel
def weigh_placements(rules: Record, public: Record, own: Record, mind: Record) -> None:
    area, sides = public.areas[own.seat], playable_sides(rules, public, own)
    for way in range(2 * public.table.held[own.seat]):
        card = own.hand[way >> 1]
        mind.faces[way] = BACKS + rules.backs[card] if way & 1 else card
        mind.face_values[way] = face_value(rules.faces[mind.faces[way]], mind)
    for n in range(area.spot_count):
        cell = spot(area, n)
        cost = total(cell.under, mind.loss) + mind.open_corners * cell.covers
        value_patterns(rules, area, own, mind, cell.place)
        for way in range(2 * HAND):
            if bits.has(sides, way):
                face = rules.faces[mind.faces[way]]
                value = mind.face_values[way] - cost + mind.patterns[face.kingdom]
                value += mind.points * points_for(area, face, cell)
                consider(mind, move_of(PLACE, own.hand[way >> 1], way & 1, cell.place), value)


@kernel
def value_patterns(rules: Record, area: Record, own: Record, mind: Record, place: int) -> None:
    """What a card of each kingdom at a place would add to the patterns that can still be finished."""
    for kingdom in range(4):
        mind.patterns[kingdom] = 0
    for number in (own.common[0], own.common[1], own.secret):
        goal = rules.goals[number]
        for role in range(3 * goal.is_pattern):
            share = mind.objectives * goal.points
            for other in ((role + 1) % 3, (role + 2) % 3):
                cell = cell_at(area, place + goal.offsets[other] - goal.offsets[role])
                if cell.kingdom != goal.kingdoms[other]:
                    share *= 0.0 if cell.spot == CLOSED else 0.3
            mind.patterns[goal.kingdoms[role]] = max(mind.patterns[goal.kingdoms[role]], share)


@kernel
def draw_value(face: Record, area: Record, mind: Record) -> float:
    missing = 0
    for symbol in range(4):
        missing += max(0, count_of(face.cost, symbol) - count_of(area.shows, symbol))
    times = 1 if face.per == FLAT else 1 + count_of(area.shows, face.per) if face.per < 7 else 1.5
    return float(
        face_value(face, mind) + mind.draw_points * face.points * times + mind.draw_shortfall * missing
    )


@kernel
def suitability(rules: Record, goal: Record, area: Record, own: Record) -> float:
    fit, size = 0.0, 3 * goal.is_pattern
    for symbol in range(7):
        size += goal.needs[symbol]
        fit += count_of(area.shows, symbol) * (goal.needs[symbol] > 0)
    for n in range(HAND):
        kingdom = rules.faces[own.hand[n]].kingdom
        fit += goal.needs[kingdom] > 0
        for role in range(3 * goal.is_pattern):
            fit += 0.5 * (goal.kingdoms[role] == kingdom)
    return float(goal.points * (1 + fit) / size)


HEURISTIC = Family(
    name="heuristic",
    meaning="Plays the move with the highest weighted sum of features.",
    parameters=Weights,
    choose=choose,
    mind=layout(
        **MIND_FIELDS | dict.fromkeys(Weights.model_fields, "f8"),
        **BEST_FIELDS,
        gain=("f8", 7),
        loss=("f8", 7),
        patterns=("f8", 4),
        faces=("i8", 2 * HAND),
        face_values=("f8", 2 * HAND),
    ),
    cost=lambda parameters: 7e-5,
)
