"""Packs a move's kind, card, side and place into one integer, and unpacks them."""

from steelyard.simulator.compiled.jit import kernel
from steelyard.simulator.games.codex.cards import LIMIT
from steelyard.simulator.games.codex.state import ROW

DECK_TOP = LIMIT  # A move that draws from a deck has DECK_TOP + deck as its card.
_ORIGIN = 1 << 22


@kernel
def move_of(kind: int, card: int, side: int, place: int) -> int:
    return kind | side << 2 | card << 3 | (place + _ORIGIN) << 12


@kernel
def parts_of(move: int) -> tuple[int, int, int, int]:
    return move & 3, move >> 3 & 511, move >> 2 & 1, (move >> 12) - _ORIGIN


@kernel
def coordinates(place: int) -> tuple[int, int]:
    y = (place + ROW // 2) // ROW
    return place - y * ROW, y
