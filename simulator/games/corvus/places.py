"""Finds the squares where soldiers fall and where the king's escape starts, for a report's maps of the board."""

from collections.abc import Iterator, Sequence
from typing import cast

from steelyard.simulator.compiled.game import CompiledMatch
from steelyard.simulator.game import Match
from steelyard.simulator.games.corvus.notation import name_of


def play_and_capture(match: Match, move: str) -> set[str]:
    """Plays a move such as d1-d3, and returns the squares of the soldiers that it captures."""
    cells = cast(CompiledMatch, match).state["public"]["cells"]
    before = cells != 0
    match.play(move)
    return set(map(name_of, (before & (cells == 0)).nonzero()[0].tolist())) - {move.split("-")[0]}


def places(match: Match, moves: Sequence[str]) -> Iterator[tuple[str, str]]:
    for move in moves:
        yield from (("falls", square) for square in sorted(play_and_capture(match, move)))
    if match.result()["end"] == "king_escaped":
        yield "escapes", moves[-1].split("-")[0]
