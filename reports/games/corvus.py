"""Drawing Corvus."""

from steelyard.simulator.game import Json
from steelyard.simulator.games.corvus.position import read_position


def caption(move: str, before: Json, after: Json) -> str:
    captured = sum(after["scores"]) - sum(before["scores"])
    return f"{move}, capturing {captured}" if captured else move


def as_text(frame: Json) -> str:
    ranks = read_position(frame["position"])
    lines = [f"{number:>2} {' '.join(rank)}" for number, rank in enumerate(ranks, 1)]
    return "\n".join([*reversed(lines), "   " + " ".join("abcdefghijk"[: len(ranks)])])
