"""Codex Naturalis: two to four players lay cards corner to corner, for points and objectives."""

from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games.codex import notation, packing, rules, state, views
from steelyard.simulator.games.codex.options import Rules

GAME = CompiledGame(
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
)
