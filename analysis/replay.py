"""Playing records through the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from steelyard.analysis.inputs import Rules, given_rules
from steelyard.analysis.run import frame
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.games import find_game
from steelyard.simulator.records import GameRecord, read_records

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = (
    "line",
    "name",
    "winners",
    "end",
    "length",
    "scores",
    "final",
    "illegal",
    "reason",
    "ok",
    "problem",
)


@dataclass
class Replayed:
    line: int
    name: str | None
    outcome: Json = field(default_factory=dict)
    """The result, or the number of the move that was refused and why."""
    problem: str | None = None
    """How the outcome differs from what the record expects."""


def replay(file: str | Path, *, rules: Rules = None) -> "DataFrame":
    """Plays a file of records, and gives a row for each. `ok` is false where the rules disagree with it.

    `rules` apply where a record does not set that option itself.
    """
    rows = [
        dict.fromkeys(_COLUMNS) | vars(game) | game.outcome | {"ok": not game.problem}
        for game in replay_each(file, rules)
    ]
    return frame(rows, "line").drop(columns="outcome").astype({"length": "Int64", "illegal": "Int64"})


def replay_each(file: str | Path, rules: Rules) -> Iterator[Replayed]:
    given, empty = given_rules(rules), True
    for line, record in read_records(file):
        empty = False
        try:
            outcome = _play(record, given)
        except InputError as error:
            raise InputError(f"{file}, line {line}: {error}") from None
        yield Replayed(line, record.name, outcome, _disagreement(record, outcome))
    if empty:
        raise InputError(f"{file} holds no records.")


def _play(record: GameRecord, given: Json) -> Json:
    game = find_game(record.game)
    match = game.begin(game.make_rules(given | record.rules), record.start)
    for number, move in enumerate(record.moves, 1):
        try:
            match.play(move)
        except (IllegalMove, InputError) as error:
            if isinstance(error, InputError) and record.illegal != number:
                raise InputError(f"move {number}: {error}") from None
            return {"illegal": number, "reason": f"{move}: {error}"}
    final = match.final()
    return match.result() | ({"final": final} if final else {})


def _disagreement(record: GameRecord, outcome: Json) -> str | None:
    refused = outcome.get("illegal")
    if refused != record.illegal:
        if refused:
            return f"move {refused} is illegal ({outcome['reason']})"
        return f"move {record.illegal} should be refused, and is not"
    if refused:
        return None
    expected = record.result.model_dump(exclude_unset=True) if record.result else {}
    expected |= {"final": record.final} if record.final else {}
    wrong = [
        f"{key} is {outcome.get(key)}, and the record says {value}"
        for key, value in expected.items()
        if outcome.get(key) != (sorted(value) if key == "winners" else value)
    ]
    return "; ".join(wrong) or None
