"""Codex Naturalis players."""

from steelyard.strategies.codex.heuristic import HEURISTIC
from steelyard.strategies.family import Preset, Roster, random_family

_CASUAL = (
    "heuristic,points=1,objectives=0.8,gold_progress=0.4,symbols=0.15,open_corners=0.1,draw_points=0.8,"
    "draw_shortfall=-0.7,starter_centre=0.2,objective_match=1"
)

ROSTER = Roster(
    families=[random_family(1.2e-5), HEURISTIC],
    presets={
        "novice": Preset("heuristic,points=1,symbols=0.1,objectives=0.2", "Scores what it can."),
        "casual": Preset(_CASUAL, "Works towards its objectives and the gold cards in its hand."),
        "expert": Preset(f"{_CASUAL},symbols=0.2", "Weighs the same features with more care."),
        "greedy": Preset("heuristic,points=1", "Takes the most points now, and is otherwise random."),
    },
)
