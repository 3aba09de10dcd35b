"""Codex Naturalis players."""

from steelyard.strategies.codex.heuristic import HEURISTIC
from steelyard.strategies.codex.planner import PLANNER
from steelyard.strategies.codex.weights import CASUAL
from steelyard.strategies.family import Preset, Roster, random_family

_CASUAL = ",".join(["heuristic", *(f"{name}={weight}" for name, weight in CASUAL.items())])

ROSTER = Roster(
    families=[random_family(1.2e-5), HEURISTIC, PLANNER],
    presets={
        "novice": Preset("heuristic,points=1,symbols=0.1,objectives=0.2", "Scores what it can."),
        "casual": Preset(_CASUAL, "Works towards its objectives and the gold cards in its hand."),
        "expert": Preset(
            "planner", "Plans three placements ahead over its hand and the market, and times the end."
        ),
        "greedy": Preset("heuristic,points=1", "Takes the most points now, and is otherwise random."),
    },
)
