"""Corvus players."""

from steelyard.strategies.corvus.heuristic import HEURISTIC
from steelyard.strategies.family import Preset, Roster, random_family

ROSTER = Roster(
    families=[random_family(3.6e-5), HEURISTIC],
    presets={
        "casual": Preset(
            "heuristic,material=4,danger=-3,king_distance=-0.5,king_lines=6,blocking=20,king_contact=2,"
            "corner_guard=3,approach=0.1,noise=0.05",
            "Takes pieces, avoids hanging its own, runs for open lines with the king and blocks them.",
        ),
    },
    scale="strategy",
    levels={"random": "random", "casual": "casual"},
)
