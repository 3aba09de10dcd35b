"""Coraxis players. Their memories are assumptions, not measurements of people."""

from steelyard.strategies.family import Preset, Roster, random_family
from steelyard.strategies.games.coraxis.memory import MEMORY
from steelyard.strategies.games.coraxis.planner import PLANNER

ROSTER = Roster(
    families=[random_family(6e-6), MEMORY, PLANNER],
    presets={
        "novice": Preset(
            "memory,capacity=4,decay=0.15,confusion=0.2",
            "Holds about four tiles in mind, soon forgets them, and often reaches for the wrong one.",
        ),
        "casual": Preset(
            "memory,capacity=10,decay=0.05,confusion=0.1",
            "Holds about ten tiles in mind, forgets slowly, and now and then reaches for the wrong one.",
        ),
        "expert": Preset(
            "planner", "Remembers every tile, and plans when to explore, cash in, feed worms or wake a cat."
        ),
        "selfish": Preset(
            "planner,raven_explore=-0.055,raven_gift=0.016,raven_stock=0,raven_next=0.033,raven_ravens=0.053,"
            "raven_rivals=-0.63,raven_eating=0.036,raven_threat=-1.45",
            "An expert who, as a raven player, leaves it to the others to hold the farmer back.",
        ),
    },
    restrictions={"memory": "casual,capacity=0"},
    scale="memory",
    levels={
        "no memory": "memory,capacity=0",
        "novice": "novice",
        "casual": "casual",
        "good memory": "memory,capacity=20,decay=0.02,confusion=0.05",
        "perfect memory": "memory",
    },
)
