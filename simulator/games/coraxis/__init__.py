"""Coraxis & Co.: a game of memory, in which a farmer plays against one to four ravens."""

from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games.coraxis import notation, rules, state, views
from steelyard.simulator.games.coraxis.options import Rules

GAME = CompiledGame(
    name="coraxis",
    title="Coraxis & Co.",
    version=1,
    options=Rules,
    endings=state.ENDINGS,
    unit="turns",
    sides=lambda chosen: ["farmer"] + ["ravens"] * (chosen.players - 1),
    counters=lambda chosen: state.COUNTERS,
    warnings=Rules.warnings,
    player_counts=(2, 3, 4, 5),
    readings=Rules.readings,
    kernels=rules,
    state=state.STATE,
    pack=state.pack,
    notation=notation,
    views=views,
)
