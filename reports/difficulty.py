"""How often a co-operative or solo game is won, in words. Its shares are one row, whose target may be None."""

from steelyard.analysis.fairness import FAIR, UNFAIR, excess
from steelyard.reports.rows import band, rate
from steelyard.reports.text.words import interval, listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

AXIS = "Games won"
HOW_TO_READ = "A dot is how often the game is won, and its line is the likely range."
ON_TARGET = "on target"


def verdict(row: Json) -> str:
    """A row's verdict, in the words of difficulty."""
    if row["target"] is None:
        return "without a target"
    if row["verdict"] == UNFAIR:
        return "too easy" if excess(row) > 0 else "too hard"
    return ON_TARGET if row["verdict"] == FAIR else str(row["verdict"])


def tell(row: Json, metadata: Metadata) -> str:
    players = counted(len(metadata.sides), f"{listed(dict.fromkeys(metadata.strategies))} player")
    told = f"With {players}, {rate(row, 'share')} of the games are won ({interval(row['low'], row['high'])})."
    if row["target"] is None:
        return f"{told} No rate is fair in itself, so there is no verdict without --target."
    return f"{told} On target is {band(row)}."
