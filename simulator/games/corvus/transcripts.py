"""Reading games of Corvus as people write them down: rows of a game archive, and typed lists of moves.

An archive row is `d1-d3 e5-e2xd2,0,1,White`: the moves with their captures, each side's count of
capture marks, and the result. Any other lines hold moves, and run on until the numbering starts again at 1.
"""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from steelyard.simulator.compiled.game import CompiledMatch
from steelyard.simulator.errors import BadLine, brief
from steelyard.simulator.game import IllegalMove, Json, Match
from steelyard.simulator.games.corvus.options import SIDES
from steelyard.simulator.games.corvus.places import play_and_capture
from steelyard.simulator.storage.records import GameRecord

_SQUARE = r"[a-z][0-9]{1,2}(?![0-9])"
_TOKEN = re.compile(
    rf"(?P<source>{_SQUARE})\s*[-–—]?\s*(?P<target>{_SQUARE})(?P<captures>(?:\s?[x×]\s?{_SQUARE})*)[+#!?]*"
    r"|(?P<number>[0-9]{1,9})(?:[.):]?\s?(?P<reply>\.\.+|…)|[.):]+|(?=\s))|timeout|[^\s,;]+"
)
_ROW = re.compile(r"(.*?)\s*([,;\t]) *([0-9]{1,9})(?:[.,]0+)? *\2 *([0-9]{1,9})(?:[.,]0+)? *(?:\2 *([a-z]*))?[\s,;]*")
_SPOILT_ROW = re.compile(r"[,;\t] *(?:black|white|draw|ongoing)[\s,;]*$")
_COMMENT = re.compile(r"(?:^|\s)#.*|^sep=.$")
_WINNERS = {"black": [0], "white": [1], "draw": [], "ongoing": None, "": None}


class Transcript(GameRecord):
    game: str = "corvus"
    lines: list[int]
    captures: list[list[str] | None]
    """The squares written after each move. None where a typed move has none, which is not checked."""
    marks: list[int] | None = None
    recorded: str = ""
    timed_out: bool = False

    def line_of(self, move: int) -> int | None:
        return self.lines[move - 1]

    def play(self, match: Match, move: int) -> None:
        captured = play_and_capture(match, self.moves[move - 1])
        written = self.captures[move - 1]
        # Archives sometimes name a captured square twice.
        if written is not None and set(written) != captured:
            said, found = (" and ".join(sorted(set(squares))) or "nothing" for squares in (written, captured))
            raise IllegalMove(f"it captures {found}, but is written as capturing {said}")

    def disagreements(self, outcome: Json, match: Match) -> Iterator[str]:
        winners = _WINNERS[self.recorded]
        if outcome["end"] and winners is not None and outcome["winners"] != winners:
            yield f"the rules end it as {outcome['end']}, but its result is given as {self.recorded.title()}"
        first = SIDES.index(cast(CompiledMatch, match).rules.first_move)
        counted = [sum(len(written or ()) for written in self.captures[side ^ first :: 2]) for side in (0, 1)]
        if self.marks not in (None, counted):
            yield f"its moves carry {counted} capture marks, but its counts say {self.marks}"


def read_transcripts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, GameRecord]]:
    typed = Transcript(moves=[], lines=[], captures=[])
    for number, line in lines:
        text = _COMMENT.sub("", line.lower().replace('"', "").strip())
        if row := len(text) < 10**6 and _ROW.fullmatch(text):
            if typed.moves:
                yield typed.lines[0], typed
                typed = Transcript(moves=[], lines=[], captures=[])
            if (row[5] or "") not in _WINNERS:
                raise BadLine(f"line {number}: the result is Black, White, Draw or Ongoing, not {brief(row[5])}.")
            game = Transcript(moves=[], lines=[], captures=[], marks=[int(row[3]), int(row[4])], recorded=row[5] or "")
            for token in _TOKEN.finditer(row[1]):
                _add(game, number, token, unmarked=[])
            yield number, game
        elif _SPOILT_ROW.search(text[-100:]):
            raise BadLine(
                f"line {number}: an archive row holds the moves, two whole counts of capture marks and the result, "
                "as in d1-d3 e5-e2,0,0,White."
            )
        else:
            for token in _TOKEN.finditer(text + " "):
                if int(token["number"] or 0) == 1 and typed.moves and not token["reply"]:
                    yield typed.lines[0], typed
                    typed = Transcript(moves=[], lines=[], captures=[])
                _add(typed, number, token, unmarked=None)
    if typed.moves:
        yield typed.lines[0], typed


def _add(game: Transcript, line: int, token: re.Match[str], unmarked: list[str] | None) -> None:
    if token["source"]:
        if game.timed_out:
            raise BadLine(f"line {line}: move {len(game.moves) + 1} follows a timeout, which ends the game.")
        game.moves.append(f"{token['source']}-{token['target']}")
        game.lines.append(line)
        game.captures.append(re.findall(_SQUARE, token["captures"]) or unmarked)
    elif token[0] == "timeout":
        game.timed_out = True
    elif not token["number"]:
        raise BadLine(
            f"line {line}: move {len(game.moves) + 1}, {brief(token[0])}, is not a Corvus move such as d1-d3, "
            "and the line is not a JSON record either."
        )
