"""Codex Naturalis players."""

from steelyard.strategies.family import Preset, Roster, random_family
from steelyard.strategies.games.codex.heuristic import HEURISTIC
from steelyard.strategies.games.codex.planner import PLANNER
from steelyard.strategies.games.codex.weights import CASUAL


def _casual(**changes: float | str) -> str:
    return ",".join(["heuristic", *(f"{name}={value}" for name, value in (CASUAL | changes).items())])


ROSTER = Roster(
    families=[random_family(1.2e-5), HEURISTIC, PLANNER],
    presets={
        "novice": Preset(
            "heuristic,points=1,objectives=0.3,pattern_pair=0.1,pattern_start=0,gold_progress=0.1,readiness=0.8,"
            "keep=0.2,symbols=0.15,draw_points=0.5,draw_symbols=1,secret_pattern=0.5,secret_symbols=1.5,noise=0.03",
            "Scores what it can, draws rich cards with little thought for their cost, and sometimes slips.",
        ),
        "casual": Preset(_casual(), "Works towards its objectives and the gold cards in its hand."),
        "expert": Preset("planner", "Plans three placements ahead over its hand and the market, and times the end."),
        "greedy": Preset("heuristic,points=1", "Takes the most points now, and is otherwise random."),
        "gold_rush": Preset(
            _casual(objectives=0.2, gold_progress=0.6, draw_points=0.9),
            "Races to the target with gold cards, and minds the objectives little.",
        ),
        "objectives_first": Preset(_casual(objectives=1.8), "Puts the objectives before points now."),
        "backs_only": Preset(
            _casual(resource_fronts="false", gold_fronts="false", pattern_pair=0.4, pattern_block=0.5),
            "Plays every card face down, and so scores by the objectives alone.",
        ),
    },
    styles=("gold_rush", "objectives_first", "backs_only"),
    restrictions={
        "gold cards": "casual,gold_fronts=false",
        "objectives": "casual,objectives=0,secret_match=0,secret_pattern=0,secret_symbols=0",
        "the market": "casual,market=false",
    },
)
