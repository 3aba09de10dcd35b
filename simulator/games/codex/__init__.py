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
    player_counts=(2, 3, 4),
    readings=Rules.readings,
    kernels=rules,
    state=state.STATE,
    pack=packing.pack,
    notation=notation,
    views=views,
)
