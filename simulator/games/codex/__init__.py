"""Codex Naturalis: two to four players lay cards corner to corner, for points and objectives."""

from collections.abc import Callable

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.compiled.streams import STREAM
from steelyard.simulator.games.codex import dealing, notation, packing, rules, state, views
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.players import Conditions


def _opening_deals(setup: Conditions) -> Callable[[Chunk], Array] | None:
    """As `Game.opening_deals`. A seat may be dealt two copies of a card, and a chunk's events tell only of one."""
    packed = GAME.packed(setup.rules)

    def count(chunk: Chunk) -> Array:
        copies, deals = np.zeros(chunk.component_events.shape, np.int32), chunk.index // setup.repeats
        GAME.step(dealing.count_dealt, packed, new(state.STATE), new(STREAM), setup.seed, deals, copies)
        return copies

    return count if packed.has_copies else None


GAME: CompiledGame = CompiledGame(
    name="codex",
    title="Codex Naturalis",
    version=1,
    options=Rules,
    endings=state.ENDINGS,
    unit="placements",
    sides=lambda chosen: [f"seat{seat}" for seat in range(chosen.players)],
    counters=lambda chosen: [
        *state.COUNTERS,
        *(f"{name}_{seat}" for seat in range(chosen.players) for name in state.SEAT_COUNTERS),
    ],
    components=Rules.components,
    files=Rules.files,
    warnings=Rules.warnings,
    player_counts=(2, 3, 4),
    readings=Rules.readings,
    levers=Rules.levers,
    phrases={
        "target_points": "the end is triggered at {} points",
        "extra_round=true": "an extra round is played",
        "extra_round=false": "no extra round is played",
    },
    rule_counters={
        "tie_breaks": "Objective points break a tie",
        "skipped_turns": "A player cannot place a card",
        "refills_from_other_deck": "The market is refilled from the other deck",
    },
    progress="a seat's points before objectives",
    invariants=packing.invariants,
    kernels=rules,
    state=state.STATE,
    pack=packing.pack,
    notation=notation,
    views=views,
    may_go_unwatched=True,
    count_copies=_opening_deals,
)
