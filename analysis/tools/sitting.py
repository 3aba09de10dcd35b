"""For `play`: one game in which people hold some seats, and bots the others."""

import codecs
import json
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_records import PERSON, PLAYED_BY
from steelyard.analysis.running.schooling import teach_now
from steelyard.analysis.tools.disclosure import Pick
from steelyard.analysis.tools.sights import Secrecy
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json, Match
from steelyard.simulator.players import Player
from steelyard.simulator.reading.text import read_lines
from steelyard.simulator.storage.records import LONGEST_LINE, parse_record
from steelyard.strategies.seating.specs import seats_of

Seats = int | str | Sequence[int | str] | None
Witness = Callable[[Match, Sequence[Pick]], None]
"""Is told of each whole turn, with a copy of the match as it was before."""


@dataclass
class Played:
    """How a game of `play` stands. Until it ends, `end` is None, and so are `scores`, which may hold secret points."""

    game: str
    seed: int
    played_by: list[str]
    winners: list[int]
    end: str | None
    length: int
    scores: list[int] | None
    record: Json = field(repr=False)
    """The game as `replay` reads it, with the whole deal."""

    def to_dict(self) -> Json:
        return {name: value for name, value in vars(self).items() if name != "record"}


class Sitting:
    """The game is the first of a run with the same seed, and the bots play it as they would there."""

    def __init__(self, config: Config, seats: Seats) -> None:
        sides = config.game.sides(config.rules)
        asked = [seats] if isinstance(seats, int | str) or not isinstance(seats, Collection | None) else seats or [0]
        self.people = sorted({seat for who in asked for seat in seats_of(who, sides)})
        self._config, self._advisers = config, dict[int, Player]()
        self.setup = self._without(self.people).setup
        self.moves: list[str] = []
        self.secrecy, self.metadata = Secrecy.of(config, self._after([])), self.setup.describe(fully=False)
        self.match = self._after([])  # The checks played other games, and a class may keep state of its own.
        self._turn: list[Pick] = []
        self._before: Match | None = None
        self._minds: dict[int, Any] = {}
        self._choices: list[tuple[int, list[Pick], Match | None, dict[int, Any]]] = []
        """For each move of a person, all that `undo` needs to go back to it."""

    def _without(self, seats: Collection[int]) -> Config:
        """The configuration with stand-ins in these seats, which need no training and suit any game."""
        return self._config.changed({f"strategy.{seat}": "random" for seat in seats})

    def _after(self, moves: Sequence[str]) -> Match:
        match = self.setup.deal(0)
        for move in moves:
            match.play(move)
        return match

    def train(self) -> None:
        teach_now(self.setup.strategies)
        self.match = self._after(self.moves)

    @property
    def played_by(self) -> list[str]:
        return [PERSON if seat in self.people else one.name for seat, one in enumerate(self.setup.strategies)]

    def play_bots(self, witness: Witness) -> None:
        """Plays on until a person is to move, or the game is over."""
        while self.match.moves() and (seat := self.match.seat) not in self.people:
            move, mind = self.match.decide(self.setup.strategies[seat], self.setup.seed, self._minds.get(seat))
            self._minds = self._minds | {seat: mind}
            self._play(move, witness)

    def play(self, move: str, witness: Witness) -> None:
        """Makes a person's move."""
        self._choices.append((len(self.moves), self._turn, self._before, self._minds))
        self._play(move, witness)

    def _play(self, move: str, witness: Witness) -> None:
        if not self._turn and self.secrecy.can_copy:
            self._before = self.match.copy()
        turn = [*self._turn, Pick(self.match.seat, move.strip())]
        self.match.play(move)
        self.moves.append(move)
        self._turn = turn if self.match.is_waiting else []
        if not self._turn:
            witness(self._before or self._after(self.moves[: -len(turn)]), turn)
            if not self.secrecy.can_copy:  # Play on a faulty copy may have changed the real game.
                self.match = self._after(self.moves)

    def undo(self) -> bool:
        """Goes back to before the last move of a person, if there is one. So do the dice, and the bots' minds."""
        if not self._choices:
            return False
        count, self._turn, self._before, self._minds = self._choices.pop()
        del self.moves[count:]
        self.match = self._after(self.moves)
        return True

    def hint(self) -> tuple[str, str]:
        """The strategy that the seat to move would have had, and its move. Raises `InputError` if it cannot play."""
        seat = self.match.seat
        if seat not in self._advisers:
            others = [other for other in range(len(self.setup.sides)) if other != seat]
            try:
                adviser = self._without(others).setup.strategies[seat]
                if self.secrecy.is_blind and adviser.code:
                    raise InputError(f"{adviser.name} would be shown the game's secrets.")
                teach_now([adviser])
            finally:
                self.match = self._after(self.moves)
            self._advisers[seat] = adviser
        seed = (self.setup.seed + len(self.moves)) % 2**63
        return self._advisers[seat].name, self.match.suggest(self._advisers[seat], seed)

    def played(self) -> Played:
        """The game so far. It is played again from its deal, since Ctrl-C may have cut a move in two."""
        game, seed, match = self.setup.game, self.setup.seed, self._after(self.moves)
        name, result = game.spec or game.name, match.result()
        lineup = {"factions": self.setup.lineups.named(0)} if self.setup.lineups else {}
        record = {"game": name, "rules": self.setup.rules.changed() | lineup, "name": f"seed {seed}"}
        record |= {PLAYED_BY: self.played_by} | ({"start": match.start} if match.start else {})
        record |= {"moves": list(self.moves), "result": result}
        shown = result if result["end"] else result | {"scores": None}
        return Played(name, seed, self.played_by, **shown, record=record)


def open_records(path: Path) -> None:
    """Refuses a file to which a record cannot be added, so that no game is played and then lost."""
    advice = "--records adds to a file of records, so give it another name."
    for number, line in enumerate(read_lines(path, LONGEST_LINE) if path.is_file() else (), 1):
        try:
            if line.strip():
                parse_record(line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} {advice}") from None
    _append(path, "")


def add_record(path: Path, record: Json) -> None:
    _append(path, json.dumps(record) + "\n")


def _append(path: Path, line: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            size = file.tell()
            file.seek(0)
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise InputError(f"{path} is in UTF-16. Save it as UTF-8, so that records can be added to it.")
            file.seek(max(0, size - 1))
            is_open_ended = bool(line) and file.read() not in (b"", b"\n")
            file.seek(0, os.SEEK_END)
            file.write(b"\n" * is_open_ended + line.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
