"""A player who scores each move by a weighted sum of its features, and looks no further."""

import numpy as np

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.intrinsics.pointers import scratch
from steelyard.simulator.compiled.jit import Record, index, kernel, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.games.codex.area import can_pay, count_of, spot
from steelyard.simulator.games.codex.moves import DECK_TOP, move_of
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.games.codex.state import (
    BACK,
    DRAW,
    FRONT,
    GOLD,
    HAND,
    MARKET,
    NOTHING,
    OBJECTIVE,
    PLACE,
    STARTER,
    STARTER_FACES,
)
from steelyard.strategies.family import Family
from steelyard.strategies.games.codex import features
from steelyard.strategies.games.codex.patterns import CELLS
from steelyard.strategies.games.codex.weights import WEIGHT_FIELDS, Weights, learn_backs, learn_discounts

_OPTIONS = layout(moves=("i8", 2 * HAND * CELLS), values=("f8", 2 * HAND * CELLS))
"""Moves and their values. All are valued before any is compared, since a processor guesses comparisons badly."""
_WAYS = layout(moves=("i8", 2 * HAND), values=("f8", 2 * HAND))
_FAR = 1e-3
"""A gap between two values that no run of ties can close."""


def choose(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    area, prices, options = public.areas[index(private.seat)], scratch(features.PRICES), scratch(_OPTIONS)
    features.price_symbols(rules, area, private, private.hand, agent_state, prices)
    begin(agent_state)
    if public.table.phase == PLACE:
        features.price_spots(rules, area, private, agent_state, prices)
        count = list_placements(rules, area, private, prices, agent_state, options)
    elif public.table.phase == DRAW:
        count = list_draws(rules, public.table, area, prices, agent_state, options)
    else:
        count = 0
        weigh_set_up(rules, public, private, agent_state, prices, agent_state)
    for n in range(count):
        consider(agent_state, options.moves[n], options.values[n])
    return int(agent_state.move)


@kernel
def put(options: Record, n: int, move: int, value: float) -> None:
    options.moves[index(n)], options.values[index(n)] = move, value


@kernel
def list_placements(
    rules: Record, area: Record, private: Record, prices: Record, weights: Record, options: Record
) -> int:
    """Lists the placements in `options`, but for those that an earlier one clearly beats, and counts them."""
    ways, way_count = scratch(_WAYS), 0
    for n in range(HAND):
        card = signed(private.hand[n])
        if card != NOTHING:
            front, back = features.values_anywhere(rules, area, card, weights, prices)
            put(ways, way_count, 2 * card + FRONT, front)
            way_count += can_pay(area, rules.faces[index(card)]) & features.may_show(rules, weights, card)
            put(ways, way_count, 2 * card + BACK, back)
            way_count += 1
    count, best = 0, -np.inf
    for at in range(way_count):
        way, anywhere = index(ways.moves[at]), ways.values[at]
        card, side = way >> 1, way & 1
        face = rules.faces[features.face_of(rules, card, side)]
        for n in range(area.spot_count):
            value = anywhere + features.value_at(area, face, n, weights, prices)
            put(options, count, move_of(PLACE, card, side, signed(spot(area, n).place)), value)
            count, best = count + (value >= best - _FAR), max(best, value)
    return count


@kernel
def list_draws(rules: Record, table: Record, area: Record, prices: Record, weights: Record, options: Record) -> int:
    count = 0
    for deck in range(2):
        if table.deck_sizes[deck]:
            back, kingdom = index(table.tops[deck]), table.tops[deck] & 3
            points, shows = 0.0, 1.0
            if weights.gold_fronts if deck == GOLD else weights.resource_fronts:
                lacking = max(0, weights.usual_cost[back] - count_of(area.shows, kingdom))
                points = weights.usual_points[back] * features.discount(weights, lacking)
                shows = weights.usual_shows[back]
            symbols = shows * prices.gain[kingdom] + prices.kingdoms[kingdom]
            value = weights.draw_blind + weights.draw_points * points + weights.draw_symbols * symbols
            put(options, count, move_of(DRAW, DECK_TOP + deck, 0, 0), value)
            count += 1
    for slot in range(MARKET if weights.market or not count else 0):
        card = signed(table.market[slot])
        if card != NOTHING:
            face = rules.faces[features.face_of(rules, card, 1 - features.may_show(rules, weights, card))]
            symbols = features.total(face.shows, prices.gain) + prices.kingdoms[index(face.kingdom)]
            value = weights.draw_points * features.prospects(face, area, weights)
            put(options, count, move_of(DRAW, card, 0, 0), value + weights.draw_symbols * symbols)
            count += 1
    return count


@kernel
def weigh_set_up(
    rules: Record, public: Record, private: Record, weights: Record, prices: Record, agent_state: Record
) -> None:
    for n in range(2):
        if public.table.phase == STARTER:
            face = rules.faces[STARTER_FACES + 2 * public.table.starters[private.seat] + n]
            move = move_of(STARTER, 0, n, 0)
            value = features.face_value(face, weights, prices) + weights.starter_centre * (n == BACK)
        else:
            move = move_of(OBJECTIVE, signed(private.offers[n]), 0, 0)
            value = secret_value(rules, rules.goals[private.offers[n]], public.areas[private.seat], private, weights)
        consider(agent_state, move, value)


@kernel
def secret_value(rules: Record, goal: Record, area: Record, private: Record, weights: Record) -> float:
    size = 3 if goal.is_pattern else goal.set_size
    supplied = features.total(area.shows, goal.needs) / size
    for n in range(HAND):
        face = rules.faces[private.hand[n]]
        for role in range(3 * goal.is_pattern):
            supplied += 0.5 * (goal.kingdoms[role] == face.kingdom)
        supplied += features.total(face.shows, goal.needs) / size
    kind = weights.secret_pattern if goal.is_pattern else weights.secret_symbols / size
    return float(goal.points * (kind + weights.secret_match * supplied / size))


def prime(agent_state: Record, parameters: Weights, rules: Rules) -> None:
    learn_discounts(agent_state)
    learn_backs(agent_state, rules)


HEURISTIC = Family(
    name="heuristic",
    meaning="Plays the move with the highest weighted sum of features.",
    version=3,
    parameters=Weights,
    choose=choose,
    agent_state=layout(**AGENT_FIELDS, **WEIGHT_FIELDS, **BEST_FIELDS),
    prime=prime,
    cost=lambda parameters: 3.3e-5,
)
