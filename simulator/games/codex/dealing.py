"""Dealing a game of Codex Naturalis, and resampling the cards and objectives that are hidden from a seat."""

from typing import Any

import numpy as np

from steelyard.simulator.chunk import DEALT
from steelyard.simulator.compiled.intrinsics.pointers import clear, copy, scratch
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.compiled.streams import CHANCE, below, key_of, shuffle
from steelyard.simulator.games.codex.area import empty
from steelyard.simulator.games.codex.cards import LIMIT
from steelyard.simulator.games.codex.state import GOLD, HAND, MARKET, NOTHING, PLACE, RESOURCE

PILE = layout(size="i8", items=("i2", LIMIT))


@kernel
def fill(pile: Record, size: int) -> None:
    pile.size = size
    for n in range(size):
        pile.items[n] = n


@kernel
def pull(pile: Record, n: int) -> int:
    item: int = pile.items[n]
    pile.size -= 1
    pile.items[n] = pile.items[pile.size]
    return item


@kernel
def pull_any(pile: Record, chance: Record) -> int:
    return pull(pile, below(chance, pile.size))


@kernel
def set_up(rules: Record, state: Record, chance: Record) -> None:
    deal, pile = state.deal, scratch(PILE)
    for deck in range(2):
        for n in range(rules.deck_sizes[deck]):
            deal.decks[deck, n] = rules.decks[deck, n]
        shuffle(chance, deal.decks[deck], rules.deck_sizes[deck])
    resource, gold = rules.deck_sizes[RESOURCE] - 2, rules.deck_sizes[GOLD] - 2
    for n in range(2):
        deal.market[n], deal.market[2 + n] = deal.decks[RESOURCE, resource + n], deal.decks[GOLD, gold + n]
    fill(pile, rules.starters)
    for seat in range(rules.players):
        resource, gold = resource - 2, gold - 1
        deal.hands[seat, 0], deal.hands[seat, 1] = (deal.decks[RESOURCE, resource], deal.decks[RESOURCE, resource + 1])
        deal.hands[seat, 2], deal.starters[seat] = deal.decks[GOLD, gold], pull_any(pile, chance)
    fill(pile, rules.objectives)
    for n in range(2):
        deal.common[n] = pull_any(pile, chance)
        for seat in range(rules.players):
            deal.offers[seat, n] = pull_any(pile, chance)
    lay_out(rules, state)


@kernel
def count_dealt(rules: Record, state: Record, chance: Record, seed: int, deals: Any, copies: Any) -> None:
    """Makes these deals again, and counts in `copies` what each seat gets, by deal, seat and component."""
    deal, starters, goals = state.deal, rules.cards, rules.cards + rules.starters
    for row in range(len(deals)):
        chance.counter = key_of(seed, deals[row], CHANCE)
        set_up(rules, state, chance)
        for seat in range(rules.players):
            copies[row, seat, rules.components[starters + deal.starters[seat]]] += 1
            for n in range(HAND):
                copies[row, seat, rules.components[deal.hands[seat, n]]] += 1
            for n in range(2):
                copies[row, seat, rules.components[goals + deal.offers[seat, n]]] += 1


@kernel
def lay_out(rules: Record, state: Record) -> None:
    """Starts the game from its deal. No seat has seen a hand or an objective yet."""
    table, deal = state.public.table, state.deal
    clear(table)
    table.deck_sizes[RESOURCE] = rules.deck_sizes[RESOURCE] - 2 - 2 * rules.players
    table.deck_sizes[GOLD] = rules.deck_sizes[GOLD] - 2 - rules.players
    for deck in range(2):
        show_top(rules, state, deck)
    for slot in range(MARKET):
        table.market[slot], table.seen[deal.market[slot]] = deal.market[slot], 1
    for seat in range(rules.players):
        private = state.private[seat]
        clear(private)
        private.seat, private.secret, table.starters[seat] = seat, NOTHING, deal.starters[seat]
        private.offers[0] = private.offers[1] = private.common[0] = private.common[1] = NOTHING
        for n in range(HAND):
            private.hand[n] = table.hand_backs[seat, n] = table.hand_known[seat, n] = NOTHING
        empty(state.public.areas[seat])


@kernel
def pick_up(state: Record, seat: int) -> None:
    """Shows a seat its dealt hand and the objectives, by copying them into its private record."""
    private, deal = state.private[seat], state.deal
    state.public.table.held[seat] = HAND
    for n in range(HAND):
        private.hand[n], private.component_events[deal.hands[seat, n]] = deal.hands[seat, n], DEALT
    for n in range(2):
        private.offers[n], private.common[n] = deal.offers[seat, n], deal.common[n]


@kernel
def show_top(rules: Record, state: Record, deck: int) -> None:
    table = state.public.table
    left = table.deck_sizes[deck]
    table.tops[deck] = rules.backs[state.deal.decks[deck, left - 1]] if left else NOTHING


@kernel
def resample_hidden(rules: Record, public: Record, private: Record, stream: Record, state: Record) -> None:
    copy(state.public.table, public.table)
    for seat in range(rules.players):
        copy(state.public.areas[seat], public.areas[seat])
        copy(state.private[seat], private)
    resample_cards(rules, private, stream, state)
    resample_objectives(rules, private, stream, state)
    copy(state.private[private.seat], private)  # A seat that has yet to pick up its cards still has not seen them.


@kernel
def pull_like(rules: Record, pile: Record, back: int, stream: Record, whole_deck: bool) -> int:
    """Removes and returns a random card of the pile that has this back or, with `whole_deck`, just the same deck."""
    while True:
        n = below(stream, pile.size)
        if rules.backs[pile.items[n]] ^ back < (4 if whole_deck else 1):
            return pull(pile, n)


@kernel
def resample_cards(rules: Record, private: Record, stream: Record, state: Record) -> None:
    table, deal, pile = state.public.table, state.deal, scratch(PILE)
    pile.size = 0
    for card in range(rules.cards):
        if not (table.seen[card] or private.component_events[card]):
            pile.items[pile.size] = card
            pile.size += 1
    for deck in range(2):
        if table.deck_sizes[deck]:
            deal.decks[deck, table.deck_sizes[deck] - 1] = pull_like(rules, pile, table.tops[deck], stream, False)
    for seat in range(rules.players):
        other = state.private[seat]
        other.seat = seat
        if seat == private.seat and table.held[seat] + table.length:
            continue
        for n in range(HAND if table.phase < PLACE else table.held[seat]):
            card = table.hand_known[seat, n]
            if table.phase < PLACE:
                card = pull_like(rules, pile, 4 * (n // 2), stream, True)
            elif card == NOTHING:
                card = pull_like(rules, pile, table.hand_backs[seat, n], stream, False)
            deal.hands[seat, n] = other.hand[n] = card
        for back in range(8):
            for _ in range(table.buried_backs[seat, back]):
                pull_like(rules, pile, back, stream, False)
    # What is left fills the decks below their top cards.
    filled = np.int64(0), np.int64(0)
    while pile.size:
        card = pull_any(pile, stream)
        deck = rules.backs[card] >> 2
        deal.decks[deck, filled[deck]] = card
        filled = filled[0] + 1 - deck, filled[1] + deck


@kernel
def resample_objectives(rules: Record, private: Record, stream: Record, state: Record) -> None:
    table, deal, pile = state.public.table, state.deal, scratch(PILE)
    pile.size = 0
    offers, common = private.offers, private.common
    for goal in range(rules.objectives):
        if goal != offers[0] and goal != offers[1] and goal != common[0] and goal != common[1]:
            pile.items[pile.size] = goal
            pile.size += 1
    for n in range(2):
        deal.common[n] = pull_any(pile, stream) if common[n] == NOTHING else common[n]
    for seat in range(rules.players):
        other = state.private[seat]
        if seat != private.seat or offers[0] == NOTHING:
            for n in range(2):
                deal.offers[seat, n] = other.offers[n] = pull_any(pile, stream)
                other.common[n] = deal.common[n]
            other.secret = other.offers[0] if table.phase >= PLACE or seat < table.seat else NOTHING
