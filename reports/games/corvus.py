"""Drawing Corvus."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from steelyard.analysis.tools.disclosure import Pick, played_on
from steelyard.analysis.tools.sights import Secrecy
from steelyard.reports.games import svg
from steelyard.reports.games.story import Story
from steelyard.reports.text.words import listed
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json, Match
from steelyard.simulator.games.corvus.position import read_position

if TYPE_CHECKING:
    from steelyard.analysis.results.result import Result
    from steelyard.reports.section import Section

SCORE = "Soldiers captured"
KEY = "t is an attacker, T a defender and K the king. A move is two squares, as in d1-d3."
_COLOURS = {"t": "#0072B2", "T": "#FFFFFF", "K": "#E69F00"}


def caption(move: str, before: Json, after: Json) -> str:
    captured = sum(after["scores"]) - sum(before["scores"])
    return f"{move}, capturing {captured}" if captured else move


def as_text(frame: Json) -> str:
    ranks = read_position(frame["position"])
    lines = [f"{number:>2} {' '.join(rank)}" for number, rank in enumerate(ranks, 1)]
    return "\n".join([*reversed(lines), "   " + " ".join("abcdefghijk"[: len(ranks)])])


def as_seen(match: Match, seat: int, secrecy: Secrecy) -> str:
    return as_text(match.frame())


def as_told(before: Match, picks: Sequence[Pick], at: int, seat: int, secrecy: Secrecy) -> str:
    return caption(picks[at].move, before.frame(), played_on(before, picks).frame())


def _square(name: str) -> tuple[int, int]:
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


class Telling(Story):
    FINAL_SCORES = "The captures came to"

    def _squares(self, step: int) -> list[tuple[int, int]]:
        """Where this step's move began and ended."""
        return [_square(name) for name in self.moves[step - 1].split("-")] if step else []

    def _pieces(self, step: int) -> dict[tuple[int, int], str]:
        ranks = enumerate(read_position(self.frames[step]["position"]))
        return {(file, rank): piece for rank, row in ranks for file, piece in enumerate(row) if piece != "."}

    def _captured(self, step: int) -> list[tuple[int, int]]:
        if not step or self.frames[step]["scores"] == self.frames[step - 1]["scores"]:
            return []
        return sorted(self._pieces(step - 1).keys() - self._pieces(step).keys() - {*self._squares(step)})

    def action(self, step: int) -> str:
        piece = "the king" if self._pieces(step - 1)[self._squares(step)[0]] == "K" else "a soldier"
        return f"moved {piece} from {self.moves[step - 1].replace('-', ' to ')}"

    def changes(self, step: int) -> list[str]:
        squares = [f"{'abcdefghijk'[file]}{rank + 1}" for file, rank in self._captured(step)]
        enemy = "attacker" if self.mover(step) else "defender"
        return [f"They captured {counted(len(squares), enemy)}, on {listed(squares)}."] if squares else []

    def picture(self, step: int) -> list[str]:
        size = len(read_position(self.frames[0]["position"]))
        shapes = [_board(size, self.metadata.rules["escape"] == "corner")]
        for square, dashes in zip(self._squares(step), ("4 3", "none"), strict=False):
            x, y = _middle(size, *square)
            shapes.append(svg.box(x - 19, y - 19, 38, 38, "#F7EF9A", svg.INK, stroke_width=2, stroke_dasharray=dashes))
        shapes += [_piece(*_middle(size, *square), piece) for square, piece in self._pieces(step).items()]
        shapes += [svg.text(*_middle(size, *square), "×", 30, svg.MARK) for square in self._captured(step)]
        return [*shapes, svg.END]

    def key(self) -> list[str]:
        goal = "a shaded corner" if self.metadata.rules["escape"] == "corner" else "the edge"
        return [
            "Dark discs are attackers, and white discs are defenders. K is the defenders' king.",
            "The last move went from the dashed square to the outlined one. A × marks a soldier just captured.",
            f"The shaded middle square is the throne. The king escapes at {goal}.",
        ]

    def score(self, step: int, seat: int) -> str:
        return f"{counted(self.frames[step]['scores'][seat], 'soldier')} captured"


def _middle(size: int, file: int, rank: int) -> tuple[int, int]:
    return 42 + 40 * file, 22 + 40 * (size - 1 - rank)


@cache
def _board(size: int, has_corners: bool) -> str:
    board = svg.start(0, 0, 40 * size + 24, 40 * size + 26, "The board", "board")
    for file, rank in product(range(size), repeat=2):
        is_shaded = file == rank == size // 2 or (has_corners and {file, rank} <= {0, size - 1})
        x, y = _middle(size, file, rank)
        board += svg.box(x - 20, y - 20, 40, 40, "#CDBB8F" if is_shaded else svg.PAPER, "#B9B09C")
    for n in range(size):
        board += svg.text(42 + 40 * n, 40 * size + 14, "abcdefghijk"[n], 14)
        board += svg.text(11, _middle(size, 0, n)[1], n + 1, 14)
    return board


@cache
def _piece(x: int, y: int, piece: str) -> str:
    crown = svg.text(x, y, "K", 20, font_weight="bold") if piece == "K" else ""
    return svg.disc(x, y, 17 if crown else 14, _COLOURS[piece]) + crown


def sections(run: "Result") -> Iterator["Section"]:
    from steelyard.reports.games import corvus_people, corvus_places  # Slow to import, and of no use in a terminal.

    yield corvus_people.section(run)
    if any(run.places.values()):
        yield corvus_places.section(run)
