"""Coraxis players. Their memories are assumptions, not measurements of people."""

from steelyard.strategies.coraxis.memory import MEMORY
from steelyard.strategies.family import Preset, Roster, random_family

ROSTER = Roster(
    families=[random_family(6e-6), MEMORY],
    presets={
        "casual": Preset(
            "memory,capacity=10,decay=0.05,confusion=0.1",
            "Holds about ten tiles in mind, forgets slowly, and now and then reaches for the wrong one.",
        ),
    },
    scale="memory",
    levels={
        "none": "memory,capacity=0",
        "weak": "memory,capacity=4,decay=0.15,confusion=0.2",
        "casual": "casual",
        "strong": "memory,capacity=20,decay=0.02,confusion=0.05",
        "perfect": "memory",
    },
)
