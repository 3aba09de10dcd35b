"""Corvus: a tafl game, in which attackers besiege a king and his defenders."""

from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games.corvus import notation, packing, rules, state, transcripts, views
from steelyard.simulator.games.corvus.options import SIDES, Rules

GAME = CompiledGame(
    name="corvus",
    title="Corvus",
    version=1,
    options=Rules,
    endings=state.ENDINGS,
    unit="plies",
    sides=lambda chosen: list(SIDES),
    counters=lambda chosen: state.COUNTERS,
    readings=Rules.readings,
    read_written=transcripts.read_transcripts,
    kernels=rules,
    state=state.STATE,
    pack=packing.pack,
    notation=notation,
    views=views,
    position_start=lambda position: {"position": position},
)
