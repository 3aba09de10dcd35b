"""Corvus players."""

from steelyard.strategies.corvus.alphabeta import ALPHABETA
from steelyard.strategies.corvus.heuristic import HEURISTIC
from steelyard.strategies.family import Preset, Roster, random_family

_CASUAL = (
    "heuristic,material=6,danger=-4,rescue=3,threat=1,blocking=40,cutting=3,king_contact=1.5,approach=0.1,"
    "corner_guard=2,ring=0.5,fencing=0.5,clearing=1,advance=0.1,king_distance=-0.3,king_routes=2,king_lines=5,"
    "king_breakout=30,king_crowding=-0.5,king_danger=-10,noise=0.02"
)

ROSTER = Roster(
    families=[random_family(3.6e-5), HEURISTIC, ALPHABETA],
    presets={
        "novice": Preset(
            "heuristic,material=4,danger=-1,blocking=20,king_contact=2,approach=0.1,king_distance=-0.5,"
            "king_lines=5,king_danger=-5,noise=0.1",
            "Grabs pieces, runs with the king or crowds him, and sees only immediate threats.",
        ),
        "casual": Preset(
            _CASUAL, "Keeps its pieces safe, guards corners, and sees the king's routes two moves ahead."
        ),
        "expert": Preset(
            "alphabeta", "Searches the moves that people play, and misses no win within three plies."
        ),
    },
)
