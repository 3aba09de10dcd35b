"""A player who scores each move by a weighted sum of its features, and looks no further."""

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.simulator.compiled.layouts import MIND_FIELDS, layout
from steelyard.simulator.compiled.pointers import scratch
from steelyard.simulator.games.codex.area import can_pay, count_of, spot
from steelyard.simulator.games.codex.moves import DECK_TOP, move_of
from steelyard.simulator.games.codex.state import (
    BACK,
    DRAW,
    GOLD,
    HAND,
    MARKET,
    NOTHING,
    OBJECTIVE,
    PLACE,
    STARTER,
    STARTER_FACES,
)
from steelyard.strategies.codex import features
from steelyard.strategies.codex.weights import WEIGHT_FIELDS, Weights, learn_backs
from steelyard.strategies.family import Family


def choose(rules: Record, public: Record, own: Record, mind: Record) -> int:
    area, prices = public.areas[own.seat], scratch(features.PRICES)
    features.price_symbols(rules, area, own, own.hand, mind, prices)
    begin(mind)
    if public.table.phase == PLACE:
        features.price_spots(rules, area, own, mind, prices)
        weigh_placements(rules, area, own, prices, mind)
    elif public.table.phase == DRAW:
        weigh_draws(rules, public.table, area, prices, mind)
    else:
        weigh_set_up(rules, public, own, mind, prices, mind)
    return int(mind.move)


@kernel
def weigh_placements(rules: Record, area: Record, own: Record, prices: Record, mind: Record) -> None:
    for way in range(2 * HAND):
        card, side = signed(own.hand[way >> 1]), way & 1
        if card == NOTHING:
            continue
        face = rules.faces[features.face_of(rules, card, side)]
        if side == BACK or (can_pay(area, face) and features.may_show(rules, mind, card)):
            anywhere = features.value_anywhere(rules, area, card, side, mind, prices)
            for n in range(area.spot_count):
                value = anywhere + features.value_at(area, face, n, mind, prices)
                consider(mind, move_of(PLACE, card, side, signed(spot(area, n).place)), value)


@kernel
def weigh_draws(rules: Record, table: Record, area: Record, prices: Record, mind: Record) -> None:
    for deck in range(2):
        if table.deck_sizes[deck]:
            back, kingdom = table.tops[deck], table.tops[deck] & 3
            points, shows = 0.0, 1.0
            if mind.gold_fronts if deck == GOLD else mind.resource_fronts:
                lacking = mind.usual_cost[back] - count_of(area.shows, kingdom)
                points = mind.usual_points[back] * features.power(mind.readiness, lacking)
                shows = mind.usual_shows[back]
            symbols = shows * prices.gain[kingdom] + prices.kingdoms[kingdom]
            value = mind.draw_blind + mind.draw_points * points + mind.draw_symbols * symbols
            consider(mind, move_of(DRAW, DECK_TOP + deck, 0, 0), value)
    for slot in range(MARKET if mind.market or not mind.ties else 0):
        card = signed(table.market[slot])
        if card != NOTHING:
            face = rules.faces[features.face_of(rules, card, 1 - features.may_show(rules, mind, card))]
            symbols = features.total(face.shows, prices.gain) + prices.kingdoms[face.kingdom]
            value = mind.draw_points * features.prospects(face, area, mind.readiness)
            consider(mind, move_of(DRAW, card, 0, 0), value + mind.draw_symbols * symbols)


@kernel
def weigh_set_up(rules: Record, public: Record, own: Record, weights: Record, prices: Record, mind: Record) -> None:
    for n in range(2):
        if public.table.phase == STARTER:
            face = rules.faces[STARTER_FACES + 2 * public.table.starters[own.seat] + n]
            move = move_of(STARTER, 0, n, 0)
            value = features.face_value(face, weights, prices) + weights.starter_centre * (n == BACK)
        else:
            move = move_of(OBJECTIVE, signed(own.offers[n]), 0, 0)
            value = secret_value(rules, rules.goals[own.offers[n]], public.areas[own.seat], own, weights)
        consider(mind, move, value)


@kernel
def secret_value(rules: Record, goal: Record, area: Record, own: Record, weights: Record) -> float:
    size = 3 if goal.is_pattern else features.set_size(goal)
    supplied = features.total(area.shows, goal.needs) / size
    for n in range(HAND):
        face = rules.faces[own.hand[n]]
        for role in range(3 * goal.is_pattern):
            supplied += 0.5 * (goal.kingdoms[role] == face.kingdom)
        supplied += features.total(face.shows, goal.needs) / size
    kind = weights.secret_pattern if goal.is_pattern else weights.secret_symbols / size
    return float(goal.points * (kind + weights.secret_match * supplied / size))


HEURISTIC = Family(
    name="heuristic",
    meaning="Plays the move with the highest weighted sum of features.",
    version=3,
    parameters=Weights,
    choose=choose,
    mind=layout(**MIND_FIELDS, **WEIGHT_FIELDS, **BEST_FIELDS),
    prime=lambda mind, parameters, rules: learn_backs(mind, rules),
    cost=lambda parameters: 3.3e-5,
)
