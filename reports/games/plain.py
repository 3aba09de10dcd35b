"""Drawing any game from its text alone. These are also the defaults for a built-in game's module."""

from collections.abc import Iterator, Sequence
from typing import Any

from steelyard.reports.games import Pictures, svg
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

SCORE = "Final score"
_MOST_LINES, _WIDEST = 60, 80


def caption(move: str, before: Json, after: Json) -> str:
    return f"{move} (at the same time)" if before.get("simultaneous") else move


def as_text(frame: Json) -> str:
    return str(frame["text"])


def pictures(metadata: Metadata, frames: Sequence[Json], moves: Sequence[str]) -> Pictures:
    pages = []
    for frame in frames:
        text = as_text(frame).splitlines()
        folded = [line[at : at + _WIDEST] for line in text for at in range(0, len(line) or 1, _WIDEST)]
        pages.append(folded[:_MOST_LINES])
    size = (20 + 10 * max([36, *(len(line) for page in pages for line in page)]), 20 + 22 * max(map(len, pages)))
    lines = [[svg.text(10, 21 + 22 * n, line, 16, class_="left mono") for n, line in enumerate(page)] for page in pages]
    return size, [[svg.box(0, 0, *size, svg.PAPER), *page] for page in lines]


def components(metadata: Metadata) -> Json:
    return {}


def sections(run: object) -> Iterator[Any]:
    yield from ()
