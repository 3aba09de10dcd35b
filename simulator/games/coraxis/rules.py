"""The rules of Coraxis & Co. A move is the spot to reveal."""

from typing import Any

import numpy as np

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.intrinsics.pointers import clear, copy
from steelyard.simulator.compiled.jit import Record, index, kernel, signed
from steelyard.simulator.compiled.streams import below, shuffle
from steelyard.simulator.games.coraxis.state import (
    CAT,
    CAT_TURNS,
    COUNTERS,
    EATING_RAVENS_CAUGHT,
    EMPTY,
    FARMER,
    FARMER_SEAT,
    FRUITS,
    LEAF,
    LEAVES_BLOWN,
    NEST_FULL,
    RAVEN,
    RAVENS_CAUGHT,
    RAVENS_CHASED,
    TILES,
    UNFINISHED,
    UNKNOWN,
    WIFE,
    WIND,
    WORM,
    WORM_MEALS,
)

_COUNTERS, _KINDS = len(COUNTERS), len(TILES)


@kernel
def set_up(rules: Record, state: Record, chance: Record) -> None:
    for n in range(len(state.tiles)):
        state.tiles[n], state.cards[n] = rules.unshuffled_tiles[n], rules.unshuffled_cards[n]
    shuffle(chance, state.tiles, rules.tiles)
    shuffle(chance, state.cards, rules.cards)
    lay_out(rules, state)


@kernel
def lay_out(rules: Record, state: Record) -> None:
    """Starts the game from the shuffled tiles and nest cards."""
    table = state.public
    clear(table)
    table.seat = rules.starting_seat
    table.down = ~bits.NONE >> np.uint64(64 - rules.tiles)
    for spot in range(len(table.known)):
        table.known[spot] = UNKNOWN if spot < rules.tiles else EMPTY
    for seat in range(1, rules.players):
        for card in range(rules.nest_size):
            table.wanted[seat, state.cards[(seat - 1) * rules.nest_size + card]] += 1


@kernel
def count_moves(rules: Record, table: Record, private: Record) -> int:
    # Never zero: the farmer or his wife lies face down until the game is over.
    return bits.size(table.down)


@kernel
def nth_move(rules: Record, table: Record, private: Record, n: int) -> int:
    return bits.nth(table.down, n)


@kernel
def play(rules: Record, state: Record, spot: int) -> None:
    table, spot = state.public, index(spot)
    tile = index(state.tiles[spot])
    reveal(table, spot, tile)
    if not rules.unwatched:
        note_sighting(table, spot, tile)
    if tile == CAT:
        chase_ravens(table)
    elif table.revealed < rules.reveals[index(table.seat)] and table.down:
        return
    else:
        feed_ravens(state)
        if table.seat == FARMER_SEAT:
            catch_ravens(rules, state)
        else:
            fetch_fruit(rules, state)
        blow_leaves(state)
    end_turn(rules, table)


@kernel
def note_sighting(table: Record, spot: int, tile: int) -> None:
    """Keeps what the players may remember of a reveal. No rule reads it."""
    table.clock += 1
    table.found[tile] += table.known[spot] == UNKNOWN
    table.known[spot], table.seen[spot], table.seen_turn[spot] = tile, table.clock, table.length


@kernel
def reveal(table: Record, spot: int, tile: int) -> None:
    table.open[index(table.revealed)] = spot
    table.order |= np.uint64(tile + 1) << np.uint64(8 * table.revealed)
    table.up |= bits.bit(spot)
    table.revealed += 1
    table.down ^= bits.bit(spot)
    table.shown += bits.bit(4 * tile)


@kernel
def chase_ravens(table: Record) -> None:
    table.counters[CAT_TURNS] += 1
    table.counters[RAVENS_CHASED] += table.eating
    for meal in range(table.eating):
        spot = table.meals[meal]
        table.down |= bits.bit(spot)
        table.seen[spot], table.seen_turn[spot] = table.clock, table.length
    table.eating = 0


@kernel
def feed_ravens(state: Record) -> None:
    table = state.public
    for _ in range(min(shown(table, RAVEN), shown(table, WORM))):
        raven, worm = take_first(table, RAVEN), take_first(table, WORM)
        move_tile(state, raven, worm)
        table.meals[table.eating] = worm
        table.eating += 1
        table.counters[WORM_MEALS] += 1


@kernel
def catch_ravens(rules: Record, state: Record) -> None:
    table = state.public
    loose = min(shown(table, RAVEN), rules.catch_size)
    eating = rules.catch_size - loose
    if eating > table.eating or not shown(table, FARMER) + shown(table, WIFE):
        return
    for _ in range(loose):
        table.known[take_first(table, RAVEN)] = EMPTY
    for meal in range(table.eating):
        if meal < eating:
            table.known[table.meals[meal]] = EMPTY
        else:
            table.meals[meal - eating] = table.meals[meal]
    table.eating -= eating
    table.counters[EATING_RAVENS_CAUGHT] += eating
    table.known[take(table, min(first(table, FARMER), first(table, WIFE)))] = EMPTY
    table.scores[FARMER_SEAT] += rules.catch_size
    if table.scores[FARMER_SEAT] == 2 * rules.catch_size:
        table.end, table.winners = RAVENS_CAUGHT, 1 << FARMER_SEAT


@kernel
def fetch_fruit(rules: Record, state: Record) -> None:
    table, seat = state.public, index(state.public.seat)
    while shown(table, RAVEN):
        place = 8
        for fruit in range(FRUITS):
            # Adding 8 rules out an unwanted fruit, with no branch for the processor to guess.
            place = min(place, first(table, fruit) + 8 * (table.wanted[seat, fruit] == 0))
        if place == 8:
            return
        spot = index(table.open[index(place)])
        table.wanted[seat, index(state.tiles[spot])] -= 1
        take(table, place)
        move_tile(state, take_first(table, RAVEN), spot)
        table.down |= bits.bit(spot)
        table.scores[seat] += 1
        if table.scores[seat] == rules.nest_size:
            table.end, table.winners = NEST_FULL, 1 << seat


@kernel
def blow_leaves(state: Record) -> None:
    table = state.public
    for _ in range(min(shown(table, WIND), shown(table, LEAF))):
        wind, leaf = take_first(table, WIND), take_first(table, LEAF)
        move_tile(state, wind, leaf)
        table.down |= bits.bit(leaf)
        table.counters[LEAVES_BLOWN] += 1


@kernel
def end_turn(rules: Record, table: Record) -> None:
    table.down |= table.up
    table.revealed, table.shown, table.order, table.up = 0, bits.NONE, bits.NONE, bits.NONE
    table.length += 1
    table.seat = table.seat + 1 if table.seat + 1 < rules.players else 0
    if table.length == rules.max_turns and not table.end:
        table.end = UNFINISHED


@kernel
def shown(table: Record, tile: int) -> int:
    """How many tiles of one kind were revealed in this turn and have not been used yet."""
    return int(np.int64(table.shown >> np.uint64(4 * tile)) & 15)


@kernel
def first(table: Record, tile: int) -> int:
    """Which of this turn's reveals, counted from 0, is the first unused tile of one kind; 8 if there is none."""
    return bits.first_byte(table.order, tile + 1)


@kernel
def take(table: Record, place: int) -> int:
    """Marks this turn's reveal number `place` as used, and returns its tile's spot on the table."""
    spot, shift = index(table.open[index(place)]), np.uint64(8 * place)
    tile = signed(table.order >> shift) % 256 - 1
    table.order &= ~(np.uint64(255) << shift)
    table.up ^= bits.bit(spot)
    table.shown -= bits.bit(4 * tile)
    return spot


@kernel
def take_first(table: Record, tile: int) -> int:
    return take(table, first(table, tile))


@kernel
def move_tile(state: Record, source: int, target: int) -> None:
    table = state.public
    state.tiles[target] = table.known[target] = state.tiles[source]
    table.known[source] = EMPTY


@kernel
def status(table: Record) -> Record:
    return table


@kernel
def private(state: Record, seat: int) -> Record:
    return state.public


@kernel
def tally(rules: Record, state: Record, scores: Any, counters: Any, component_events: Any) -> None:
    for seat in range(rules.players):
        scores[seat] = state.public.scores[seat]
    for counter in range(_COUNTERS):
        counters[counter] = state.public.counters[counter]


@kernel
def progress(rules: Record, table: Record, seat: int) -> float:
    return float(table.scores[seat] / (2 * rules.catch_size if seat == FARMER_SEAT else rules.nest_size))


@kernel
def resample_hidden(rules: Record, table: Record, private: Record, stream: Record, state: Record) -> None:
    """Fills `state` with a copy of the table in which the tiles never revealed are shuffled among their spots."""
    copy(state.public, table)
    left = 0
    for tile in range(_KINDS):
        for _ in range(rules.counts[tile] - table.found[tile]):
            state.cards[left] = tile
            left += 1
    for spot in range(rules.tiles):
        state.tiles[spot] = table.known[spot]
        if table.known[spot] == UNKNOWN:
            pick = below(stream, left)
            left -= 1
            state.tiles[spot], state.cards[pick] = state.cards[pick], state.cards[left]
