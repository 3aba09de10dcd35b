"""A player who tries out the next few placements of their hand and the market, and times the end.

The search is of the player's own area alone. The rivals only set the turns left and the total to beat.
"""

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.choosing import BEST_FIELDS, begin, consider, halted
from steelyard.simulator.compiled.intrinsics.pointers import copy, scratch
from steelyard.simulator.compiled.jit import Record, kernel, routine, signed
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout
from steelyard.simulator.compiled.streams import uniform
from steelyard.simulator.games.codex.area import can_pay, lay, spot
from steelyard.simulator.games.codex.cards import LIMIT
from steelyard.simulator.games.codex.dealing import PILE, pull_any
from steelyard.simulator.games.codex.moves import DECK_TOP, move_of, parts_of
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.games.codex.state import BACK, DRAW, HAND, INDEX, MARKET, NOTHING, PLACE
from steelyard.strategies.family import Family
from steelyard.strategies.games.codex import features
from steelyard.strategies.games.codex.heuristic import weigh_set_up
from steelyard.strategies.games.codex.outlook import POSITION, Outlook, judge, total_to_beat, turns_left
from steelyard.strategies.games.codex.weights import CASUAL, WEIGHT_FIELDS, Share, Weight, Weights, learn_discounts

_WIDEST = 32
_SHORTLIST = layout(size="i8", moves=("i8", _WIDEST + 1), values=("f8", _WIDEST + 1))
_CLEAR_LEAD = 3
_VARIETY = 0.7
"""The bonus for each card side's best spot in a shortlist of placements, which one side would otherwise fill."""


class Plan(Outlook):
    depth: int = Field(3, ge=1, le=4)
    """Placements looked ahead. A draw looks one fewer, and at least one."""
    width: int = Field(6, ge=1, le=_WIDEST)
    """Placements tried for the present turn. Each later turn tries half as many."""
    samples: int = Field(5, ge=1, le=LIMIT)
    """Unseen cards tried as the top of a deck."""
    trust: Share = 0.8
    """How far a planned turn counts, since the cards to come may change the plan."""
    turn: Weight = 1
    """What a turn is expected to add to the outlook. A plan counts for what it adds beyond that."""
    risk: Weight = 1
    """The cost of planning on a market card, which a rival may take first."""
    blind: Weight = 0
    """Drawing the top of a deck."""


def choose(rules: Record, public: Record, private: Record, agent_state: Record) -> int:
    table, prices, position = public.table, scratch(features.PRICES), scratch(POSITION)
    if table.phase < PLACE:
        features.price_symbols(rules, public.areas[private.seat], private, private.hand, agent_state.casual, prices)
        begin(agent_state)
        weigh_set_up(rules, public, private, agent_state.casual, prices, agent_state)
        return int(agent_state.move)
    copy_area(position.area, public.areas[private.seat])
    for n in range(HAND + MARKET):
        position.cards[n] = private.hand[n] if n < HAND else table.market[n - HAND]
    agent_state.rival = total_to_beat(rules, public, private, prices.survey, agent_state)
    agent_state.triggered = table.trigger
    turns, options = turns_left(rules, public, private.seat, agent_state), scratch(_SHORTLIST)
    if table.phase == PLACE:
        agent_state.first, agent_state.last = 0, agent_state.depth - 1
        search(rules, private, agent_state, position, prices, options, signed(0), turns)
    else:
        agent_state.first, agent_state.last = 1, max(1, agent_state.depth - 1)
        weigh_draws(rules, table, private, agent_state, position, prices, options, turns)
    begin(agent_state)
    for n in range(options.size):
        consider(agent_state, options.moves[n], options.values[n])
    return int(agent_state.move)


@kernel
def weigh_draws(
    rules: Record,
    table: Record,
    private: Record,
    agent_state: Record,
    position: Record,
    prices: Record,
    options: Record,
    turns: float,
) -> None:
    pile, replies = scratch(PILE), scratch(_SHORTLIST)
    options.size = 0
    for source in range(MARKET + 2):
        if source < MARKET:
            drawn = pile.items[0] = table.market[source]
            pile.size, position.cards[HAND + source] = drawn != NOTHING, NOTHING
        else:
            drawn, pile.size, back = DECK_TOP + source - MARKET, 0, table.tops[source - MARKET]
            for card in range(rules.cards):
                if rules.backs[card] == back and not (table.seen[card] or private.component_events[card]):
                    pile.items[pile.size] = card
                    pile.size += 1
        tries, value = min(pile.size, agent_state.samples), 0.0
        for _ in range(tries):
            position.cards[table.held[private.seat]] = pull_any(pile, agent_state)
            value += search(rules, private, agent_state, position, prices, replies, signed(1), turns - 1)
        if tries:
            options.moves[options.size] = move_of(DRAW, drawn, 0, 0)
            options.values[options.size] = value / tries + agent_state.blind * (source >= MARKET)
            options.size += 1
        if source < MARKET:
            position.cards[HAND + source] = drawn


@routine
def search(
    rules: Record,
    private: Record,
    agent_state: Record,
    position: Record,
    prices: Record,
    options: Record,
    ply: int,
    turns: float,
) -> float:
    """Fills `options` with the most promising placements, values each by looking ahead, and returns the best value.

    `ply` counts turns from the present one, and `turns` are those that follow this placement.
    """
    options.size = 0
    if halted(agent_state):
        return 0.0
    shortlist(rules, private, agent_state, position, prices, options, ply)
    after, replies, best = scratch(POSITION), scratch(_SHORTLIST), -np.inf
    for n in range(options.size):
        _, card, side, place = parts_of(options.moves[n])
        copy_area(after.area, position.area)
        lay(rules, after.area, features.face_of(rules, card, side), place)
        value, left = 0.0, turns
        for slot in range(HAND + MARKET):
            after.cards[slot] = NOTHING if position.cards[slot] == card else position.cards[slot]
            value -= agent_state.risk * (position.cards[slot] == card and slot >= HAND)
        ends = not agent_state.triggered and position.area.points < rules.target_points <= after.area.points
        if ends:
            left = min(turns, rules.extra_round)
        bonus, hopes = judge(rules, after, private, prices.survey, agent_state, left)
        standing = after.area.points + agent_state.objectives * bonus + hopes
        if left > 0 and ply < agent_state.last:
            later = search(rules, private, agent_state, after, prices, replies, ply + 1, left - 1)
            standing += agent_state.trust * min(1.0, left) * (later - agent_state.turn - standing)
        if ends:
            lead = (after.area.points + bonus - agent_state.rival - agent_state.pace * ply) / _CLEAR_LEAD
            value += (agent_state.unspent + agent_state.ending * max(-1.0, min(1.0, lead))) * min(1.0, turns - left)
        options.values[n] = value + standing
        best = max(best, options.values[n])
    # With no spot or no card left, nothing more is scored.
    return best if options.size else float(position.area.points)


@kernel
def shortlist(
    rules: Record, private: Record, agent_state: Record, position: Record, prices: Record, options: Record, ply: int
) -> None:
    """Fills `options` with the placements that the casual weights rate highest, best first."""
    area, casual, width = position.area, agent_state.casual, max(1, agent_state.width >> ply)
    features.price_symbols(rules, area, private, position.cards, casual, prices)
    features.price_spots(rules, area, private, casual, prices)
    for n in range(area.spot_count):
        prices.spots[n] += 1e-6 * uniform(agent_state)  # Of equal spots, any may make the list.
    for way in range(2 * (HAND if ply == agent_state.first else HAND + MARKET)):
        card, side = position.cards[way >> 1], way & 1
        if card == NOTHING or not (side == BACK or can_pay(area, rules.faces[card])):
            continue
        face = rules.faces[features.face_of(rules, card, side)]
        in_market = way >= 2 * HAND
        anywhere = features.values_anywhere(rules, area, card, casual, prices)[side] - agent_state.risk * in_market
        best, where = -np.inf, 0
        for n in range(area.spot_count):
            value, other = anywhere + features.value_at(area, face, n, casual, prices), n
            if value > best:
                best, where, value, other = value, n, best, where
            if n:
                enlist(options, width, move_of(PLACE, card, side, spot(area, other).place), value)
        if area.spot_count:
            enlist(options, width, move_of(PLACE, card, side, spot(area, where).place), best + _VARIETY)


@kernel
def enlist(options: Record, width: int, move: int, value: float) -> None:
    at = options.size
    while at and options.values[at - 1] < value:
        options.moves[at], options.values[at] = options.moves[at - 1], options.values[at - 1]
        at -= 1
    options.moves[at], options.values[at], options.size = move, value, min(width, options.size + 1)


@kernel
def copy_area(target: Record, source: Record) -> None:
    """Copies a play area, skipping the unused ends of its arrays, which are most of it."""
    target.shows[0], target.shows[1], target.points = source.shows[0], source.shows[1], source.points
    target.cell_count, target.spot_count, target.laid_count = (source.cell_count, source.spot_count, source.laid_count)
    for entry in range(INDEX):
        target.index[entry] = source.index[entry]
    for n in range(source.cell_count):
        copy(target.cells[n], source.cells[n])
    for n in range(source.spot_count):
        target.spots[n] = source.spots[n]
    for n in range(source.laid_count):
        target.laid[n] = source.laid[n]


def prime(agent_state: Record, plan: Plan, rules: Rules) -> None:
    for name, weight in Weights(**CASUAL):
        if name in WEIGHT_FIELDS:
            agent_state["casual"][name] = weight
    learn_discounts(agent_state["casual"])
    learn_discounts(agent_state)


def cost(plan: Plan) -> float:
    """The estimated seconds that a game takes with this plan, in proportion to the positions judged in a turn."""
    widths = [max(1, plan.width >> ply) for ply in range(max(2, plan.depth))]
    placing, drawing = np.cumprod(widths[: plan.depth]).sum(), np.cumprod(widths[1:]).sum()
    return 2e-5 * float(placing + (MARKET + 2 * min(plan.samples, 8)) * drawing)


PLANNER = Family(
    name="planner",
    meaning="Searches its next placements and draws, and times the end of the game.",
    parameters=Plan,
    choose=choose,
    agent_state=layout(
        **AGENT_FIELDS | {name: "i8" if field.annotation is int else "f8" for name, field in Plan.model_fields.items()},
        **BEST_FIELDS,
        casual=layout(**WEIGHT_FIELDS),  # the casual weights, which settle the set-up and order the search
        discounts=WEIGHT_FIELDS["discounts"],
        rival="f8",  # the total to beat
        triggered="i8",  # nonzero once the end of the game is triggered
        first="i8",  # the ply at which the search starts; `last` is the ply at which it stops
        last="i8",
    ),
    prime=prime,
    cost=cost,
)
