"""What a player remembers of the face-down tiles."""

from typing import Any

import numpy as np
from pydantic import Field

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.jit import Record, Word, index, kernel
from steelyard.simulator.compiled.streams import below, mix, uniform
from steelyard.simulator.games.coraxis.options import MAX_TILES
from steelyard.strategies.family import Parameters

_AGES = 64


class Memory(Parameters):
    capacity: int = Field(MAX_TILES, ge=0, le=MAX_TILES)
    """The most tiles held in mind as a turn begins. Those seen longest ago drop out."""
    decay: float = Field(0, ge=0, le=1)
    """The chance of forgetting a tile in each turn, anyone's, after the one in which it was seen."""
    confusion: float = Field(0, ge=0, le=1)
    """The chance of taking the tile next to the remembered one that was meant."""


RECALL_FIELDS: dict[str, Any] = {
    "capacity": "i8",
    "decay": "f8",
    "confusion": "f8",
    "keeps": ("f4", _AGES),  # by age in turns: the chance that a tile is still remembered
    "clock": "i4",  # the table's clock when memory was last brought up to date
    "turn": "i4",  # that turn, counted from 1
    "held": "u8",  # the spots remembered
    "spots": ("u8", 16),  # the same, by kind of tile
    "order": ("i4", MAX_TILES + 8),
}


def prime(agent_state: Record, parameters: Memory, rules: object) -> None:
    agent_state.keeps = (1 - parameters.decay) ** np.maximum(0, np.arange(_AGES) - 1)


@kernel
def recall(table: Record, agent_state: Record) -> None:
    """Updates which face-down tiles the player remembers, `agent_state.held` and `.spots`. It acts once a turn."""
    if agent_state.turn == table.length + 1:
        return
    candidates = agent_state.held
    for spot in range(MAX_TILES):
        candidates |= np.uint64(table.seen[spot] > agent_state.clock) << np.uint64(spot)
    candidates &= table.down
    agent_state.turn, agent_state.clock = table.length + 1, table.clock

    # Each sighting of a tile has one fixed random roll. It is forgotten once the chance to keep it falls below that.
    count = 0
    while candidates:
        spot = bits.lowest(candidates) & 63
        candidates = bits.without_lowest(candidates)
        sighting, age = table.seen[spot] * MAX_TILES + spot, table.length - table.seen_turn[spot]
        keeps = agent_state.keeps[age & 63] if age < _AGES else (1 - agent_state.decay) ** (age - 1)
        agent_state.order[count & 63] = sighting
        count += np.int64(mix(agent_state.key, sighting) >> np.uint64(32)) < keeps * 2.0**32

    for pad in range(8):  # With zeros up to a multiple of 8, the sightings are compared in whole vectors.
        agent_state.order[index(count) + pad] = 0
    held = bits.NONE
    for tile in range(len(agent_state.spots)):
        agent_state.spots[tile] = bits.NONE
    for n in range(count):
        sighting, later = agent_state.order[n], np.int32(0)
        if count > agent_state.capacity:
            for other in range((count + 7) & ~7):
                later = np.int32(later + (agent_state.order[other] > sighting))
        kept = np.uint64(later < agent_state.capacity) << np.uint64(sighting & 63)
        agent_state.spots[table.known[sighting & 63] & 15] |= kept
        held |= kept
    agent_state.held = held


@kernel
def any_of(spots: Word, agent_state: Record) -> int:
    return bits.nth(spots, below(agent_state, bits.size(spots)))


@kernel
def reach_for(spots: Word, table: Record, agent_state: Record) -> int:
    """Picks one of `spots` at random or, with the chance `confusion`, the face-down spot before or after it."""
    spot = any_of(spots, agent_state)
    if uniform(agent_state) >= agent_state.confusion:
        return spot
    count = bits.size(table.down)
    place = bits.size(table.down & (bits.bit(spot) - bits.ONE))
    return bits.nth(table.down, (place + count + 2 * below(agent_state, 2) - 1) % count)
