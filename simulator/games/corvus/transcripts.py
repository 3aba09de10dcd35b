"""A game of Corvus that someone wrote down, and checking it against the rules."""

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from pydantic import Field

from steelyard.simulator.compiled.game import CompiledMatch
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import IllegalMove, Json, Match
from steelyard.simulator.games.corvus.claims import Claim, Claims
from steelyard.simulator.games.corvus.opentafl import Gap, Turn, square_of
from steelyard.simulator.games.corvus.options import SIDES
from steelyard.simulator.games.corvus.places import play_and_capture
from steelyard.simulator.games.corvus.position import read_position
from steelyard.simulator.games.corvus.state import SHIELDWALLS
from steelyard.simulator.options import setting
from steelyard.simulator.storage.records import GameRecord

_EARLY = 4
"""A game on another board meets an illegal move within so many."""


class Transcript(GameRecord):
    game: str = "corvus"
    moves: list[str] = Field(default_factory=list)
    lines: list[int] = Field(default_factory=list)
    captures: list[list[str] | None] = Field(default_factory=list)
    """The squares written after each move, with `?` for a bare `x`. None where a typed move has none: no check."""
    pieces: dict[int, str] = Field(default_factory=dict)
    """The letter, `k` or `t`, of each move that is written with one."""
    marks: list[int] | None = None
    recorded: str = ""
    """The result in an archive row."""
    claims: list[Claim] = Field(default_factory=list)
    gaps: list[Gap] = Field(default_factory=list)
    unread: list[str] = Field(default_factory=list)
    """Warnings about tags that may hold a rule."""

    def line_of(self, move: int) -> int | None:
        return self.lines[move - 1]

    def play(self, match: Match, move: int) -> None:
        text, written, piece = self.moves[move - 1], self.captures[move - 1], self.pieces.get(move)
        turn = _turn(match, text) if self.gaps or piece else None
        if turn and piece and turn.piece.lower() != piece:
            raise IllegalMove(f"it is written as a move of {'the king' if piece == 'k' else 'a soldier'}, and is not")
        walls = match.counters()[SHIELDWALLS] if turn else 0
        try:
            captured = play_and_capture(match, text)
        except IllegalMove:
            self._mind_the_gaps(turn)
            raise
        if turn:
            turn.captured, turn.shieldwall = bool(captured), match.counters()[SHIELDWALLS] > walls
            turn.end = match.result()["end"]
            self._mind_the_gaps(turn)
        if written is not None and set(written) != captured:  # Archives sometimes name a captured square twice.
            _check_captures(match, written, captured)

    def _mind_the_gaps(self, turn: Turn | None) -> None:
        if turn and (met := [gap.rule for gap in self.gaps if gap.bears_on(turn)]):
            raise InputError(f"Corvus lacks the rule {' and the rule '.join(met)}, which bears on this move.")

    def _claims(self, outcome: Json, match: Match) -> Claims:
        return Claims(self.claims, outcome, (_first(match) + len(self.moves)) % 2)

    def stated(self, outcome: Json, match: Match) -> tuple[Json, str | None]:
        claims = self._claims(outcome, match)
        return claims.stated(), claims.told()

    def disagreements(self, outcome: Json, match: Match) -> Iterator[str]:
        yield from self._claims(outcome, match).disagreements()
        counted = [sum(len(written or ()) for written in self.captures[side ^ _first(match) :: 2]) for side in (0, 1)]
        if self.marks not in (None, counted):
            yield f"its moves carry {counted} capture marks, but its counts say {self.marks}"

    def warnings(self, outcome: Json, match: Match, given: Json) -> Iterator[str]:
        yield from self.unread
        for gap in self.gaps:
            yield f"Corvus lacks the rule {gap.rule}. It bears on none of the moves that were played."
        if self.rules and given:
            with suppress(InputError):  # What was asked for may be playable only together with the game's own rules.
                yield from self._overruled(cast(CompiledMatch, match), given)
        if "illegal" not in outcome:
            yield from self._claims(outcome, match).warnings()
        elif not (self.rules or given) and outcome["illegal"] <= _EARLY:
            yield "It names no rules, so Corvus's own are used, on 11 by 11. For others, add --rule preset=NAME."

    def _overruled(self, match: CompiledMatch, given: Json) -> Iterator[str]:
        both = dict(match.rules), dict(match.game.make_rules(given))
        names = [name for name in self.rules if (name in given or "preset" in given) and both[0][name] != both[1][name]]
        if names:
            own, asked = (", ".join(setting(name, rules[name]) for name in names) for rules in both)
            yield f"The game's own rules count: it is played with {own}, and not with {asked}."


def _first(match: Match) -> int:
    return SIDES.index(cast(CompiledMatch, match).rules.first_move)


def _turn(match: Match, move: str) -> Turn | None:
    """The move on the board, or None if no rule of any tafl game could allow it."""
    source, target = map(square_of, move.split("-"))
    turn, way = Turn(read_position(match.frame()["position"]), source, target), target - source
    is_plausible = turn.piece in ("t", "TK")[match.seat] and turn.at(turn.target) == "." and not way.real * way.imag
    return turn if is_plausible and not match.result()["end"] else None


def _check_captures(match: Match, written: list[str], captured: set[str]) -> None:
    """A captured king stays on the board, and his capture may be written or not."""
    named, fallen = set(written) - {"?"}, set(captured)
    if match.result()["end"] == "king_captured":
        board = Turn(read_position(match.frame()["position"]), 0, 0)
        fallen |= {square for square in named if square == "k" or board.at(square_of(square)) == "K"} or {"k"}
    unnamed = fallen - named
    if named <= fallen and (len(unnamed) >= written.count("?") if "?" in written else unnamed <= {"k"}):
        return
    words = {"k": "the king", "?": "a piece"}
    said, found = (
        " and ".join(words.get(one, one) for one in squares) or "nothing"
        for squares in (sorted(named) + ["?"] * written.count("?"), sorted(fallen))
    )
    raise IllegalMove(f"it captures {found}, but is written as capturing {said}")
