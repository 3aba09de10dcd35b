"""A player who scores each move by a weighted sum of its features, and looks no further."""

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider
from steelyard.simulator.compiled.intrinsics.pointers import scratch
from steelyard.simulator.compiled.jit import Record, kernel, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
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
from steelyard.strategies.family import Family
from steelyard.strategies.games.codex import features
from steelyard.strategies.games.codex.weights import WEIGHT_FIELDS, Weights, learn_backs


def choose(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    area, prices = public.areas[private.seat], scratch(features.PRICES)
    features.price_symbols(rules, area, private, private.hand, agent_state, prices)
    begin(agent_state)
    if public.table.phase == PLACE:
        features.price_spots(rules, area, private, agent_state, prices)
        weigh_placements(rules, area, private, prices, agent_state)
    elif public.table.phase == DRAW:
        weigh_draws(rules, public.table, area, prices, agent_state)
    else:
        weigh_set_up(rules, public, private, agent_state, prices, agent_state)
    return int(agent_state.move)


@kernel
def weigh_placements(rules: Record, area: Record, private: Record, prices: Record, agent_state: Record) -> None:
    for way in range(2 * HAND):
        card, side = signed(private.hand[way >> 1]), way & 1
        if card == NOTHING:
            continue
        face = rules.faces[features.face_of(rules, card, side)]
        if side == BACK or (can_pay(area, face) and features.may_show(rules, agent_state, card)):
            anywhere = features.value_anywhere(rules, area, card, side, agent_state, prices)
            for n in range(area.spot_count):
                value = anywhere + features.value_at(area, face, n, agent_state, prices)
                consider(agent_state, move_of(PLACE, card, side, signed(spot(area, n).place)), value)


@kernel
def weigh_draws(rules: Record, table: Record, area: Record, prices: Record, agent_state: Record) -> None:
    for deck in range(2):
        if table.deck_sizes[deck]:
            back, kingdom = table.tops[deck], table.tops[deck] & 3
            points, shows = 0.0, 1.0
            if agent_state.gold_fronts if deck == GOLD else agent_state.resource_fronts:
                lacking = agent_state.usual_cost[back] - count_of(area.shows, kingdom)
                points = agent_state.usual_points[back] * features.power(agent_state.readiness, lacking)
                shows = agent_state.usual_shows[back]
            symbols = shows * prices.gain[kingdom] + prices.kingdoms[kingdom]
            value = agent_state.draw_blind + agent_state.draw_points * points + agent_state.draw_symbols * symbols
            consider(agent_state, move_of(DRAW, DECK_TOP + deck, 0, 0), value)
    for slot in range(MARKET if agent_state.market or not agent_state.ties else 0):
        card = signed(table.market[slot])
        if card != NOTHING:
            face = rules.faces[features.face_of(rules, card, 1 - features.may_show(rules, agent_state, card))]
            symbols = features.total(face.shows, prices.gain) + prices.kingdoms[face.kingdom]
            value = agent_state.draw_points * features.prospects(face, area, agent_state.readiness)
            consider(agent_state, move_of(DRAW, card, 0, 0), value + agent_state.draw_symbols * symbols)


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
    size = 3 if goal.is_pattern else features.set_size(goal)
    supplied = features.total(area.shows, goal.needs) / size
    for n in range(HAND):
        face = rules.faces[private.hand[n]]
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
    agent_state=layout(**AGENT_FIELDS, **WEIGHT_FIELDS, **BEST_FIELDS),
    prime=lambda agent_state, parameters, rules: learn_backs(agent_state, rules),
    cost=lambda parameters: 3.3e-5,
)
