"""The rules of Codex Naturalis."""

from typing import Any

import numpy as np

from steelyard.simulator.chunk import DEALT, DREW, KEPT, PLAYED, PLAYED_BACK, SHARED
from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, index, kernel, routine, signed
from steelyard.simulator.games.codex.area import can_pay, lay, spot
from steelyard.simulator.games.codex.dealing import pick_up, show_top
from steelyard.simulator.games.codex.dealing import resample_hidden as resample_hidden
from steelyard.simulator.games.codex.dealing import set_up as set_up
from steelyard.simulator.games.codex.moves import DECK_TOP, move_of, parts_of
from steelyard.simulator.games.codex.objectives import worth
from steelyard.simulator.games.codex.state import (
    BACK,
    BACKS,
    BLOCKED,
    COUNTERS,
    DECKS_EMPTY,
    DRAW,
    FRONT,
    GOLD,
    HAND,
    MARKET,
    NOTHING,
    OBJECTIVE,
    PLACE,
    POINTS,
    REFILLS_FROM_OTHER_DECK,
    RESOURCE,
    SKIPPED_TURNS,
    STARTER,
    STARTER_FACES,
    TIE_BREAKS,
)

_COUNTERS = len(COUNTERS)


@kernel
def first(rules: Record, card: int) -> int:
    """The number of a card's first copy, by which moves are listed. NOTHING stays NOTHING."""
    return signed(rules.first_cards[card & 511]) if rules.has_copies else signed(card)


@kernel
def playable_sides(rules: Record, public: Record, private: Record) -> Any:
    """A bit set of the ways to play a card from the hand: bit 2 * n + side, if the n-th card may show that side."""
    sides = bits.NONE
    for n in range(HAND):
        # The cost may be paid with a symbol that this card is about to cover.
        payable = can_pay(public.areas[index(private.seat)], rules.faces[private.hand[n] & 255])
        sides |= bits.bit(2 * n + BACK) | (bits.bit(2 * n + FRONT) if payable else bits.NONE)
    if rules.has_copies:  # Two copies of a card give the same moves, which are listed once.
        a, b, c = first(rules, private.hand[0]), first(rules, private.hand[1]), first(rules, private.hand[2])
        sides &= ~np.uint64(0b1100 * (b == a) | 0b110000 * ((c == a) | (c == b)))
    return sides & bits.bit(2 * public.table.held[index(private.seat)]) - bits.ONE


@kernel
def sources(table: Record) -> Any:
    """A bit set of where a card can be drawn from: the four market slots, then the two decks."""
    found = bits.NONE
    for slot in range(MARKET):
        found |= bits.bit(slot) if table.market[slot] != NOTHING else bits.NONE
    for deck in range(2):
        found |= bits.bit(MARKET + deck) if table.deck_sizes[deck] else bits.NONE
    return found


@kernel
def draws(rules: Record, table: Record) -> Any:
    """The `sources` that differ: of the copies of a card in the market, only the first."""
    found = sources(table)
    if rules.has_copies:
        a, b = first(rules, table.market[0]), first(rules, table.market[1])
        c, d = first(rules, table.market[2]), first(rules, table.market[3])
        found &= ~np.uint64(2 * (b == a) | 4 * ((c == a) | (c == b)) | 8 * ((d == a) | (d == b) | (d == c)))
    return found


@kernel
def count_moves(rules: Record, public: Record, private: Record) -> int:
    if public.table.phase == PLACE:
        return int(bits.size(playable_sides(rules, public, private)) * public.areas[index(private.seat)].spot_count)
    if public.table.phase == OBJECTIVE:
        return 1 if rules.first_objectives[private.offers[0]] == rules.first_objectives[private.offers[1]] else 2
    return bits.size(draws(rules, public.table)) if public.table.phase == DRAW else 2


@kernel
def nth_move(rules: Record, public: Record, private: Record, n: int) -> int:
    table, area = public.table, public.areas[index(private.seat)]
    if table.phase == PLACE:
        way, where = divmod(np.uint32(n), np.uint32(area.spot_count))
        side = bits.nth(playable_sides(rules, public, private), signed(way))
        return move_of(PLACE, first(rules, private.hand[side >> 1]), side & 1, spot(area, signed(where)).place)
    if table.phase == DRAW:
        source = bits.nth(draws(rules, table), n)
        card = first(rules, table.market[source]) if source < MARKET else DECK_TOP + source - MARKET
        return move_of(DRAW, card, 0, 0)
    if table.phase == STARTER:
        return move_of(STARTER, 0, n, 0)
    return move_of(OBJECTIVE, rules.first_objectives[private.offers[n]], 0, 0)


@kernel
def play(rules: Record, state: Record, move: int) -> None:
    table = state.public.table
    kind, card, side, place = parts_of(move)
    if kind == STARTER:
        face = STARTER_FACES + 2 * table.starters[index(table.seat)] + side
        lay(rules, state.public.areas[index(table.seat)], face, 0)
        pick_up(state, table.seat)
        table.phase = OBJECTIVE
        return
    if kind == OBJECTIVE:
        offers = state.private[index(table.seat)].offers
        is_first = rules.first_objectives[offers[0]] == rules.first_objectives[card]
        state.private[index(table.seat)].secret = offers[0 if is_first else 1]
        if table.seat + 1 < rules.players:
            table.seat, table.phase = table.seat + 1, STARTER
            return
        show_hands(rules, state)
    else:
        if kind == DRAW:
            draw_card(rules, state, card)
        else:
            place_card(rules, state, card, side, place)
            if sources(table):
                table.phase = DRAW
                return
        trigger_end(rules, state.public)
    pass_turn(rules, state)


@kernel
def show_hands(rules: Record, state: Record) -> None:
    for seat in range(rules.players):
        for n in range(HAND):
            state.public.table.hand_backs[seat, n] = rules.backs[state.private[seat].hand[n]]


@kernel
def place_card(rules: Record, state: Record, card: int, side: int, place: int) -> None:
    table, seat = state.public.table, index(state.public.table.seat)
    private, area, back = state.private[seat], state.public.areas[seat], index(rules.backs[card])
    if rules.has_copies:
        for slot in range(HAND - 1, -1, -1):
            card = signed(private.hand[slot]) if first(rules, private.hand[slot]) == first(rules, card) else card
    n, last = (private.hand[1] == card) + 2 * (private.hand[2] == card), index(table.held[seat] - 1)
    if not rules.unwatched:
        note_placement(state, index(card), back, side, n)
    private.hand[n] = private.hand[last]
    private.hand[last], table.held[seat] = NOTHING, last
    private.component_events[index(card)] |= PLAYED if side == FRONT else PLAYED_BACK
    table.length += 1
    table.deck_points[seat, back >> 2] += lay(rules, area, card if side == FRONT else BACKS + back, place)


@kernel
def note_placement(state: Record, card: int, back: int, side: int, n: int) -> None:
    """Keeps what the others see when the n-th card is about to leave a hand. No rule reads it."""
    table, seat = state.public.table, index(state.public.table.seat)
    backs, known, last = table.hand_backs[seat], table.hand_known[seat], index(table.held[seat] - 1)
    state.deal.buried[seat, index(state.public.areas[seat].laid_count)] = card
    table.seen[card] |= side == FRONT
    table.buried_backs[seat, back] += 1 - table.seen[card]
    backs[n], known[n] = backs[last], known[last]
    backs[last] = known[last] = NOTHING


@kernel
def draw_card(rules: Record, state: Record, card: int) -> None:
    table, seat, known = state.public.table, index(state.public.table.seat), NOTHING
    private, n = state.private[seat], index(table.held[seat])
    if card >= DECK_TOP:
        card = take_top(rules, state, index(card - DECK_TOP))
    else:
        if rules.has_copies:
            for slot in range(MARKET - 1, -1, -1):
                card = signed(table.market[slot]) if first(rules, table.market[slot]) == first(rules, card) else card
        known, slot = card, 0
        for later in range(1, MARKET):
            slot += later * (table.market[later] == card)
        refill(rules, state, slot)
    private.hand[n], private.component_events[index(card)], table.held[seat] = card, DREW, n + 1
    if not rules.unwatched:
        table.hand_backs[seat, n], table.hand_known[seat, n] = rules.backs[index(card)], known


@kernel
def refill(rules: Record, state: Record, slot: int) -> None:
    table, deck = state.public.table, index(slot // 2)
    if not table.deck_sizes[deck]:
        deck = index(1 - deck)
        table.counters[REFILLS_FROM_OTHER_DECK] += table.deck_sizes[deck] > 0
    table.market[slot] = NOTHING
    if table.deck_sizes[deck]:
        table.market[slot] = card = take_top(rules, state, deck)
        if not rules.unwatched:
            table.seen[card] = 1


@kernel
def take_top(rules: Record, state: Record, deck: int) -> int:
    left = state.public.table.deck_sizes[deck] = index(state.public.table.deck_sizes[deck] - 1)
    if not rules.unwatched:
        show_top(rules, state, deck)
    return index(state.deal.decks[deck, left])


@kernel
def trigger_end(rules: Record, public: Record) -> None:
    table = public.table
    if not table.trigger:
        if public.areas[index(table.seat)].points >= rules.target_points:
            table.trigger = POINTS
        elif not table.deck_sizes[RESOURCE] + table.deck_sizes[GOLD]:
            table.trigger = DECKS_EMPTY
        table.rounds_left = 1 + rules.extra_round


@kernel
def pass_turn(rules: Record, state: Record) -> None:
    """Moves on to the next seat that can place a card, or ends the game."""
    table = state.public.table
    table.phase = PLACE
    for _ in range(rules.players):
        table.seat += 1
        if table.seat == rules.players:
            table.seat = 0
            table.rounds_left -= table.trigger > 0
            if table.trigger and not table.rounds_left:
                break
        if table.held[index(table.seat)] and state.public.areas[index(table.seat)].spot_count:
            return
        table.counters[SKIPPED_TURNS] += 1
    table.end = table.trigger if table.trigger else BLOCKED
    find_winners(rules, state)


@routine
def score_objectives(rules: Record, state: Record) -> None:
    for seat in range(rules.players):
        state.bonus[seat, 0] = state.bonus[seat, 1] = 0
        for n, goal in enumerate((state.deal.common[0], state.deal.common[1], state.private[seat].secret)):
            if goal != NOTHING:
                state.bonus[seat, n // 2] += worth(rules.goals[goal], state.public.areas[seat], state.memo)


@kernel
def find_winners(rules: Record, state: Record) -> None:
    """Sets `table.winners` to the seats with the highest total. Objective points break a tie, or else it is shared."""
    score_objectives(rules, state)
    table, best, leaders = state.public.table, (-1, -1), 0
    for seat in range(rules.players):
        bonus = state.bonus[seat, 0] + state.bonus[seat, 1]
        rank = state.public.areas[seat].points + bonus, bonus
        if rank[0] >= best[0]:
            leaders = 1 << seat | (leaders if rank[0] == best[0] else 0)
        if rank >= best:
            table.winners = 1 << seat | (table.winners if rank == best else 0)
            best = rank
    table.counters[TIE_BREAKS] = leaders != table.winners


@kernel
def status(public: Record) -> Record:
    return public.table


@kernel
def private(state: Record, seat: int) -> Record:
    return state.private[seat]


@kernel
def tally(rules: Record, state: Record, scores: Any, counters: Any, component_events: Any) -> None:
    table, starters, goals = state.public.table, rules.cards, rules.cards + rules.starters
    if not table.end:
        score_objectives(rules, state)
    for counter in range(_COUNTERS):
        counters[counter] = table.counters[counter]
    for seat in range(rules.players):
        private, area = state.private[seat], state.public.areas[seat]
        scores[seat] = area.points + state.bonus[seat, 0] + state.bonus[seat, 1]
        row = component_events[seat]
        if rules.has_copies:
            for card in range(index(rules.cards)):
                row[rules.components[card]] |= private.component_events[card]
        else:  # The same, as one fast copy.
            for card in range(index(rules.cards)):
                row[card] = private.component_events[card]
        for n in range(2):
            counters[_COUNTERS + 4 * seat + n] = table.deck_points[seat, n]
            counters[_COUNTERS + 4 * seat + 2 + n] = state.bonus[seat, n]
            offer = state.deal.offers[seat, n]
            row[rules.components[goals + offer]] |= DEALT | (KEPT if offer == private.secret else 0)
            row[rules.components[goals + state.deal.common[n]]] |= SHARED
        if area.laid_count:
            side = (area.cells[area.laid[0]].face - STARTER_FACES) & 1
            row[rules.components[starters + table.starters[seat]]] = DEALT | (PLAYED if side == FRONT else PLAYED_BACK)


@kernel
def progress(rules: Record, public: Record, seat: int) -> float:
    return float(public.areas[seat].points / rules.target_points)
