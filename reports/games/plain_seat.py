"""What a person who holds a seat is shown of a designer's game, and is told of its moves."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from steelyard.analysis.tools.disclosure import Pick, disclosed, knows_mover
from steelyard.analysis.tools.sights import HIDDEN, Secrecy, as_words, common, leaves
from steelyard.reports.text.menus import WIDTH, as_typed
from steelyard.simulator.game import Match
from steelyard.simulator.tables.rows import Row

KEY = ""


def as_seen(match: Match, seat: int, secrecy: Secrecy) -> str:
    if secrecy.is_blind:
        return ""
    seen = secrecy.seen(match, seat)
    if secrecy.has_view:
        return "\n".join([*filter(None, [match.public_picture()]), *_lines("", seen), *_cards(seen, match)])
    # The game's own picture and its scores may rest on secrets, so they are shown only if all samples agree on them.
    frame = common([_face(world) for world in secrecy.worlds(match, seat)] or [_face(match)])
    lines = list(_lines("", seen)) if frame["text"] in (HIDDEN, None) else [frame["text"]]
    scores = [f"Scores: {as_words(frame['scores'])}"] * any(score not in (0, HIDDEN) for score in frame["scores"])
    return "\n".join([*lines, *scores, *_cards(seen, match)])


def _face(match: Match) -> dict[str, Any]:
    frame = match.frame()
    return {"text": None if frame.get("text_lists_fields") else frame["text"], "scores": frame["scores"]}


def _lines(name: str, part: Any) -> Iterator[str]:
    """A tree as lines. Each entry at the top gets its own, and so does each of a list of lists, such as hands."""
    is_deep = isinstance(part, dict | list | tuple) and any(
        isinstance(inner, dict | list) for inner in (part.values() if isinstance(part, dict) else part)
    )
    if isinstance(part, dict) and (is_deep or not name or name in ("public", "private")):
        for key, inner in part.items():
            yield from _lines(f"{name} {key}".strip(), inner)
    elif is_deep:
        for number, inner in enumerate(part):
            yield from _lines(f"{name or 'view'}[{number}]", inner)
    elif isinstance(part, str) and (not name or "\n" in part):
        yield f"{name}:\n" * bool(name) + part.rstrip()
    elif name or part is not None:
        yield from textwrap.wrap(f"{name or 'view'}: {as_words(part)}", WIDTH, subsequent_indent="    ")


def _cards(seen: Any, match: Match) -> list[str]:
    """The cells of each card in sight that a legal move names or, if the moves name none, of all in sight."""
    moves, lines = "\n".join(match.moves()), []
    rows = list(dict.fromkeys(leaf for leaf in leaves(seen) if isinstance(leaf, Row) and moves))
    for row in [row for row in rows if re.search(rf"(?<!\w){re.escape(str(row))}(?!\w)", moves)] or rows:
        cells = {name: getattr(row, name) for name in row.__columns__}
        is_id = next((name for name, cell in cells.items() if str(cell) == str(row)), None)
        told = (f"{name} {cell}" for name, cell in cells.items() if name != is_id and cell not in ("", None))
        lines += textwrap.wrap(f"  {row}: {', '.join(told)}", WIDTH, subsequent_indent="    ")
    return ["Cards:", *lines] if lines else []


def as_told(before: Match, picks: Sequence[Pick], at: int, seat: int, secrecy: Secrecy) -> str | None:
    with redirect_stdout(StringIO()):  # A game that prints would tell of moves that were only tried.
        if picks[at].seat != seat and not knows_mover(secrecy, before, seat):
            return None
        move = disclosed(secrecy, before, picks, at, seat)
    return "(a move that you cannot see)" if move is None else as_typed(move)


def split_move(move: str) -> tuple[str, str]:
    cut = max(move.rfind(" "), *(dash.start() for dash in re.finditer(r"(?<=\w)-", move)), -1) + 1
    return move[:cut], move[cut:]
