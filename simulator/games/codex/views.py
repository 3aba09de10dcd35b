"""What a user's Codex strategy is shown. These fields are public: add to them, and never rename one."""

from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.codex.area import cell_at, count_of, points_for
from steelyard.simulator.games.codex.cards import LIMIT, SYMBOLS
from steelyard.simulator.games.codex.moves import DECK_TOP, coordinates, parts_of
from steelyard.simulator.games.codex.options import MAX_PLAYERS
from steelyard.simulator.games.codex.state import (
    BACKS,
    DRAW,
    FRONT,
    HAND,
    MARKET,
    NOTHING,
    OBJECTIVE,
    PLACE,
    STARTER,
    STARTER_FACES,
)

_SYMBOLS = len(SYMBOLS)
CONSTANTS = {"STARTER": STARTER, "OBJECTIVE": OBJECTIVE, "PLACE": PLACE, "DRAW": DRAW}
CONSTANTS |= {symbol.upper(): code for code, symbol in enumerate(SYMBOLS)}
VIEW = layout(
    **dict.fromkeys(("seat", "players", "phase", "target_points", "secret"), "i4"),
    points=("i4", MAX_PLAYERS),
    hand=("i4", HAND),
    market=("i4", MARKET),
    common=("i4", 2),
    deck_sizes=("i4", 2),
    laid=("i4", MAX_PLAYERS),
    symbols=("i4", (MAX_PLAYERS, _SYMBOLS)),
    x=("i4", (MAX_PLAYERS, LIMIT + 1)),
    y=("i4", (MAX_PLAYERS, LIMIT + 1)),
    kingdom=("i4", (MAX_PLAYERS, LIMIT + 1)),
    ending="?",
    **dict.fromkeys(CONSTANTS, "i4"),
)
_MOVE_NUMBERS = ("card", "points", "x", "y", "missing", *SYMBOLS, "kingdom", "covers")
MOVE = layout(**dict.fromkeys(_MOVE_NUMBERS, "i4"), front="?", gold="?")
MOST_MOVES = 2 * HAND * (3 * LIMIT + 4)


@kernel
def id_of(ids: Record, number: int) -> int:
    return 0 if number == NOTHING else int(ids[number])


@kernel
def look(rules: Record, public: Record, private: Record, view: Record) -> None:
    table = public.table
    view.seat, view.players, view.phase = private.seat, rules.players, table.phase
    view.target_points, view.ending = rules.target_points, table.trigger > 0
    view.secret = id_of(rules.objective_ids, private.secret)
    for n in range(HAND):
        view.hand[n] = id_of(rules.card_ids, private.hand[n])
    for n in range(MARKET):
        view.market[n] = id_of(rules.card_ids, table.market[n])
    for n in range(2):
        view.common[n], view.deck_sizes[n] = id_of(rules.objective_ids, private.common[n]), table.deck_sizes[n]
    for seat in range(rules.players):
        area = public.areas[seat]
        view.points[seat], view.laid[seat] = area.points, area.laid_count
        for symbol in range(_SYMBOLS):
            view.symbols[seat, symbol] = count_of(area.shows, symbol)
        for n in range(area.laid_count):
            cell = area.cells[area.laid[n]]
            view.x[seat, n], view.y[seat, n] = coordinates(cell.place)
            view.kingdom[seat, n] = cell.kingdom


@kernel
def describe(rules: Record, public: Record, private: Record, code: int, move: Record) -> None:
    kind, card, side, place = parts_of(code)
    area, move.front, move.kingdom = public.areas[private.seat], side == FRONT, NOTHING
    if kind == OBJECTIVE:
        move.card, move.points = rules.objective_ids[card], rules.goals[card].points
        return
    if kind == STARTER:
        starter = public.table.starters[private.seat]
        move.card, face = rules.starter_ids[starter], rules.faces[STARTER_FACES + 2 * starter + side]
    elif card >= DECK_TOP:
        move.front, move.gold = False, card > DECK_TOP
        face = rules.faces[BACKS + public.table.tops[card - DECK_TOP]]
    else:
        move.card, move.gold = rules.card_ids[card], rules.backs[card] >= 4
        face = rules.faces[card if side == FRONT else BACKS + rules.backs[card]]
    # Cell 0 touches no card, so it covers nothing.
    cell = cell_at(area, place) if kind == PLACE else area.cells[0]
    move.x, move.y = coordinates(place)
    move.kingdom, move.covers = face.kingdom, cell.covers
    move.points = points_for(area, face, cell) if kind == PLACE else face.points
    for symbol in range(4):
        move.missing += max(0, count_of(face.cost, symbol) - count_of(area.shows, symbol))
    move.fungi, move.plant, move.animal = gain(face, cell, 0), gain(face, cell, 1), gain(face, cell, 2)
    move.insect, move.quill = gain(face, cell, 3), gain(face, cell, 4)
    move.inkwell, move.manuscript = gain(face, cell, 5), gain(face, cell, 6)


@kernel
def gain(face: Record, cell: Record, symbol: int) -> int:
    return count_of(face.shows, symbol) - count_of(cell.under, symbol)
