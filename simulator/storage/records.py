"""Records: whole games as lines of JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import BadLine, InputError, brief
from steelyard.simulator.game import Game, Json, Match
from steelyard.simulator.reading.text import MEGABYTE, read_lines
from steelyard.simulator.setups import Setup

LONGEST_LINE = 64 * MEGABYTE
_JSON = re.compile(r"""\s*(?:\{\s*(?:["'}]|\w+\s*:\s*["'\[{]|$)|\[\s*(?:["'\[\]{]|[0-9]+\s*[,\]]|$))""")
"""The start of JSON, sound or not. A written game may start with a bracket too, as a tag or a comment does."""


class Expected(BaseModel):
    """The result that a record says its game has. It may leave out what its writer does not know."""

    model_config = ConfigDict(extra="forbid", defer_build=True)
    winners: list[int] = []
    end: str | None = None
    length: int = 0
    scores: list[int] = []


class GameRecord(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)
    game: str
    name: str | None = None
    rules: dict[str, Any] = {}
    start: dict[str, Any] | None = None
    moves: list[str]
    result: Expected | None = None
    final: str | None = None
    illegal: int | None = Field(default=None, ge=1)

    def line_of(self, move: int) -> int | None:
        """The line that holds a move, counted from 1, if the record spans several."""
        return None

    def play(self, match: Match, move: int) -> None:
        match.play(self.moves[move - 1])

    def disagreements(self, outcome: Json, match: Match) -> Iterator[str]:
        """How the outcome of all its moves differs from what the record says."""
        expected = self.result.model_dump(exclude_unset=True) if self.result else {}
        for key, value in (expected | ({"final": self.final} if self.final else {})).items():
            if outcome.get(key) != (sorted(value) if key == "winners" else value):
                yield f"{key} is {outcome.get(key)}, and the record says {value}"

    def stated(self, outcome: Json, match: Match) -> tuple[Json, str | None]:
        """A result that the players gave, as by resigning: as keys, and in words if the rules did not end the game."""
        return {}, None

    def warnings(self, outcome: Json, match: Match, given: Json) -> Iterator[str]:
        """Doubts about how the record was read. `given` are the rules that the user asked for."""
        yield from ()


def read_records(path: str | Path, games: Iterable[Game]) -> Iterator[tuple[int, GameRecord]]:
    """Each record with the number of its line. A file that is not JSON goes to the first of `games` with a notation."""
    lines = ((number, line) for number, line in enumerate(read_lines(path, LONGEST_LINE), 1) if line.strip())
    if not (first := list(islice(lines, 2))):
        raise InputError(f"{path} holds no records.")
    read: Any = _read_json
    if not _JSON.match(" ".join(line[:1000] for _, line in first)):
        read = next(game.read_written for game in games if game.read_written)
    try:
        yield from read(chain(first, lines))
    except BadLine as error:
        raise InputError(f"{path}, {error}") from None


def _read_json(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, GameRecord]]:
    for number, line in lines:
        try:
            yield number, parse_record(line)
        except InputError as error:
            raise BadLine(f"line {number}: {error}") from None


def parse_record(line: str) -> GameRecord:
    if line.lstrip().startswith("["):
        raise InputError("this is a JSON array. A record is one JSON object, on one line, with no [ ] around them all.")
    try:
        fields = json.loads(line.strip())
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg.lower()} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"this is not JSON ({cause}). A record is one JSON object, on one line.") from None
    if not isinstance(fields, dict):
        raise InputError("a record is one JSON object, on one line.")
    for key in fields.keys() - GameRecord.model_fields.keys():
        if key in (*Expected.model_fields, "position", "seat"):
            raise InputError(f"{key!r} belongs inside {'result' if key in Expected.model_fields else 'start'!r}.")
        if near := get_close_matches(key.lower(), GameRecord.model_fields, n=1, cutoff=0.8):
            raise InputError(f"a record has no key {brief(key)}. Did you mean {near[0]!r}?")
    try:
        return GameRecord.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise InputError(f"the record has no {place!r}.") from None
        raise InputError(f"the record's {place!r} cannot be {brief(first['input'])}: {first['msg'].lower()}.") from None


def records_of(setup: Setup, chunk: Chunk) -> Iterator[Json]:
    """A record for each game of the chunk that has a move log."""
    game, changed = setup.game, setup.rules.changed()
    for log in chunk.move_logs:
        start = game.start_of(setup.deal(log.index), log.moves)
        lineup = {"factions": setup.lineups.named(log.index // setup.repeats)} if setup.lineups else {}
        yield {
            "game": game.spec or game.name,
            "rules": changed | lineup,
            "name": f"seed {setup.seed}, game {log.index}",
            **({"start": start} if start else {}),
            "moves": list(log.moves),
            "result": chunk.result(log.index - chunk.first, list(game.endings)),
        }
