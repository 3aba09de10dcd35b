"""What a user's Coraxis strategy is shown. These fields are public: add to them, and never rename one."""

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.coraxis.options import MAX_TILES
from steelyard.simulator.games.coraxis.rules import shown
from steelyard.simulator.games.coraxis.state import FRUITS, TILES, UNKNOWN

CONSTANTS = {name.upper(): code for code, name in enumerate((*TILES, "unknown", "empty"))}
VIEW = layout(
    **dict.fromkeys(("seat", "players", "turn", "reveals_left", "catch_size", "eating"), "i4"),
    scores=("i4", 5),
    tiles=("i4", MAX_TILES),
    face_down=("i4", MAX_TILES),
    shown=("i4", len(TILES)),
    wanted=("i4", (5, FRUITS)),
    **dict.fromkeys(CONSTANTS, "i4"),
)
MOVE = layout(age="i4", spot="i4", tile="i4", wanted="?")
MOST_MOVES = MAX_TILES


@kernel
def look(rules: Record, table: Record, private: Record, view: Record) -> None:
    view.seat, view.players, view.turn = table.seat, rules.players, table.length
    view.reveals_left = rules.reveals[table.seat] - table.revealed
    view.catch_size, view.eating = rules.catch_size, table.eating
    for spot in range(MAX_TILES):
        view.tiles[spot], view.face_down[spot] = table.known[spot], bits.has(table.down, spot)
    for tile in range(len(view.shown)):
        view.shown[tile] = shown(table, tile)
    for seat in range(rules.players):
        view.scores[seat] = table.scores[seat]
        for fruit in range(FRUITS):
            view.wanted[seat, fruit] = table.wanted[seat, fruit]


@kernel
def describe(rules: Record, table: Record, private: Record, spot: int, move: Record) -> None:
    move.spot, move.tile = spot, table.known[spot]
    move.age = -1 if move.tile == UNKNOWN else table.length - table.seen_turn[spot]
    move.wanted = table.wanted[table.seat, move.tile] > shown(table, move.tile)
