"""Codex Naturalis players."""

from steelyard.strategies.codex.heuristic import HEURISTIC
from steelyard.strategies.family import Preset, Roster, random_family

ROSTER = Roster(
    families=[random_family(1.2e-5), HEURISTIC],
    presets={
        "casual": Preset(
            "heuristic,points=1,objectives=0.8,gold_progress=0.4,symbols=0.15,open_corners=0.1,draw_points=0.8,"
            "draw_shortfall=-0.7,starter_centre=0.2,objective_match=1",
            "Scores what it can, and works towards its objectives and the gold cards in its hand.",
        ),
    },
    scale="strategy",
    levels={"random": "random", "casual": "casual"},
)
