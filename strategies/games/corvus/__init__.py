"""Corvus players."""

from steelyard.strategies.family import Preset, Roster, random_family
from steelyard.strategies.games.corvus.alphabeta import ALPHABETA
from steelyard.strategies.games.corvus.analyst import ANALYST
from steelyard.strategies.games.corvus.heuristic import HEURISTIC
from steelyard.strategies.games.corvus.imitator import IMITATOR

_STEADY = (
    "heuristic,material=5.7,danger=-2.1,rescue=2.3,threat=0.4,blocking=40,cutting=5.4,king_contact=0.2,"
    "approach=0.37,corner_guard=4.9,ring=0.5,fencing=0.85,clearing=1.2,advance=0.37,king_distance=-0.25,"
    "king_routes=3.3,king_lines=4,king_breakout=30,king_crowding=-1,king_danger=-10,"
    "repetition=-15,noise=0.02"
)

ROSTER = Roster(
    families=[random_family(3.6e-5), HEURISTIC, IMITATOR, ALPHABETA, ANALYST],
    presets={
        "novice": Preset(
            "heuristic,material=4,danger=-1,blocking=20,king_contact=2,approach=0.1,king_distance=-0.5,"
            "king_lines=5,king_danger=-5,repetition=-10,noise=0.1",
            "Grabs pieces, runs with the king or crowds him, and sees only immediate threats.",
        ),
        "casual": Preset("imitator", "Is fitted to people's games: plays their kind of move, and has their lapses."),
        "expert": Preset("analyst", "Searches the moves that people play, and misses no win within three plies."),
        "steady": Preset(
            _STEADY, "Looks after its pieces, guards corners, and sees the king's routes two moves ahead."
        ),
        "tactician": Preset("alphabeta", "Searches as expert does, but judges positions by a few chosen weights."),
        "king_hunt": Preset(
            f"{_STEADY},king_contact=1,cutting=7,corner_guard=6,"
            "king_distance=-0.6,king_routes=4,king_lines=4,clearing=2",
            "Plays for the king: attackers crowd him, and defenders run with him early.",
        ),
        "slow_ring": Preset(
            f"{_STEADY},ring=1,fencing=1.5,approach=0.45,advance=0.5,king_distance=-0.1",
            "Plays for space: attackers link up and close in, and defenders get out before the king does.",
        ),
        "material": Preset(
            f"{_STEADY},material=10,danger=-3,rescue=2.5,threat=1,corner_guard=6",
            "Plays for soldiers: takes them, threatens them and keeps its own safe.",
        ),
    },
    styles=("king_hunt", "slow_ring", "material"),
    restrictions={"capturing": "casual,greed=-1000"},
    former_rungs={"casual": "steady", "expert": "tactician"},
    former_restrictions={"capturing": "casual,material=-1000,threat=0"},
)
