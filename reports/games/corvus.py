"""Drawing Corvus."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from steelyard.reports.games import Pictures, svg
from steelyard.simulator.game import Json
from steelyard.simulator.games.corvus.position import read_position
from steelyard.simulator.metadata import Metadata

if TYPE_CHECKING:
    from steelyard.analysis.results.result import Result
    from steelyard.reports.section import Section

SCORE = "Soldiers captured"
_COLOURS = {"t": "#0072B2", "T": "#FFFFFF", "K": "#E69F00"}


def caption(move: str, before: Json, after: Json) -> str:
    captured = sum(after["scores"]) - sum(before["scores"])
    return f"{move}, capturing {captured}" if captured else move


def as_text(frame: Json) -> str:
    ranks = read_position(frame["position"])
    lines = [f"{number:>2} {' '.join(rank)}" for number, rank in enumerate(ranks, 1)]
    return "\n".join([*reversed(lines), "   " + " ".join("abcdefghijk"[: len(ranks)])])


def _square(name: str) -> tuple[int, int]:
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def pictures(metadata: Metadata, frames: Sequence[Json], moves: Sequence[str]) -> Pictures:
    size = len(read_position(frames[0]["position"]))

    def corner(file: int, rank: int) -> tuple[int, int]:
        return 22 + 40 * file, 2 + 40 * (size - 1 - rank)

    board = ""
    for file, rank in product(range(size), repeat=2):
        is_corner = metadata.rules["escape"] == "corner" and {file, rank} <= {0, size - 1}
        fill = "#D9CBA8" if is_corner or file == rank == size // 2 else svg.PAPER
        board += svg.box(*corner(file, rank), 40, 40, fill, "#B9B09C")
    for n in range(size):
        board += svg.text(42 + 40 * n, 40 * size + 14, "abcdefghijk"[n], 13)
        board += svg.text(10, corner(0, n)[1] + 20, n + 1, 13)
    drawn, before = [], read_position(frames[0]["position"])
    for frame, move in zip(frames, ["", *moves], strict=True):
        ranks, touched = read_position(frame["position"]), [_square(name) for name in move.split("-") if name]
        shapes = [board, *(svg.box(*corner(*square), 40, 40, "#F0E442", fill_opacity=0.55) for square in touched)]
        for file, rank in product(range(size), repeat=2):
            (x, y), piece = (side + 20 for side in corner(file, rank)), ranks[rank][file]
            if piece != ".":
                crown = svg.text(x, y, "K", 20, font_weight="bold") if piece == "K" else ""
                shapes.append(svg.disc(x, y, 17 if crown else 14, _COLOURS[piece]) + crown)
            elif before[rank][file] != "." and (file, rank) not in touched:
                shapes.append(svg.text(x, y, "×", 32, svg.MARK))
        drawn.append(shapes)
        before = ranks
    return (40 * size + 24, 40 * size + 26), drawn


def sections(run: "Result") -> Iterator["Section"]:
    from steelyard.reports.games import corvus_people, corvus_places  # Slow to import, and of no use in a terminal.

    yield corvus_people.section(run)
    if any(run.places.values()):
        yield corvus_places.section(run)
