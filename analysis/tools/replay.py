"""The `replay` command: playing a file of game records through the rules, to see whether they agree."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from steelyard.analysis.request.inputs import Rules, given_rules, read_seed
from steelyard.analysis.results.run import frame
from steelyard.analysis.running.schooling import teach_now
from steelyard.simulator.errors import GameCrash, InputError, SteelyardWarning
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.games import NAMES, find_game
from steelyard.simulator.players import Conditions
from steelyard.simulator.storage.records import GameRecord, read_records
from steelyard.strategies.seating.seats import make_player
from steelyard.strategies.seating.specs import Spec

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ("line", "name", "winners", "end", "length", "scores", "final", "illegal", "reason", "ok", "problem")
_STATED = ("stated_winners", "stated_end")


@dataclass
class Replayed:
    line: int
    """The line of the file at which the record starts or, if a move is refused, at which that move stands."""
    name: str | None
    outcome: Json
    """The result, or the number of the move that was refused and why."""
    problem: str | None
    """How the outcome differs from what the record expects."""
    counters: Json = field(default_factory=dict)
    stated: str | None = None
    """How the players ended a game that the rules did not, as in "the attackers resigned, so the defenders won"."""
    warnings: list[str] = field(default_factory=list)


def replay(file: str | Path, *, rules: Rules = None, suggest: Spec | None = None, seed: int = 0) -> "DataFrame":
    """Plays a file of records, and gives a row for each. `ok` is false where the rules disagree with it.

    `rules` apply where a record does not set that option itself. `suggest` is a strategy to ask for the
    next move of each game that is still running.
    """
    rows = []
    for game in Replay(file, rules, suggest, seed):
        head = {"line": game.line, "name": game.name, "ok": not game.problem, "problem": game.problem}
        rows.append(dict.fromkeys(_COLUMNS + _STATED) | head | game.outcome | game.counters)
    return frame(rows, "line").astype({"length": "Int64", "illegal": "Int64"})


@dataclass
class Replay:
    """A file of records, played one at a time as it is iterated. It counts them as it goes."""

    file: str | Path
    rules: Rules = None
    suggest: Spec | None = None
    seed: int = 0
    played: int = 0
    agreed: int = 0

    def __iter__(self) -> Iterator[Replayed]:
        given, warned = given_rules(self.rules), set()
        for line, record in read_records(self.file, map(find_game, NAMES)):
            try:
                if (replayed := _play(line, record, given, self.suggest, read_seed(self.seed))).problem:
                    game = find_game(record.game)  # A faulty game is no verdict on the record.
                    game.vet(Conditions(rules=game.make_rules(given | record.rules)))
            except InputError as error:
                raise InputError(f"{self.file}, line {line}: {error}") from None
            for warning in replayed.warnings:
                if warning not in warned:  # Once is enough for a file of many games.
                    warned.add(warning)
                    warnings.warn(f"{self.file}, line {line}: {warning}", SteelyardWarning, stacklevel=3)
            self.played, self.agreed = self.played + 1, self.agreed + (not replayed.problem)
            yield replayed
        if not self.played:
            raise InputError(f"{self.file} holds no records.")


def _play(line: int, record: GameRecord, given: Json, suggest: Spec | None, seed: int) -> Replayed:
    game = find_game(record.game)
    rules = game.make_rules(given | record.rules)
    match = game.begin(rules, record.start)
    for number, move in enumerate(record.moves, 1):
        try:
            record.play(match, number)
        except (IllegalMove, InputError) as error:
            if isinstance(error, GameCrash) or (isinstance(error, InputError) and record.illegal != number):
                raise InputError(f"move {number}: {error}") from None
            problem = None if record.illegal == number else f"move {number} is illegal ({move}: {error})"
            outcome = {"illegal": number, "reason": f"{move}: {error}"}
            doubts = list(record.warnings(outcome, match, given))
            return Replayed(record.line_of(number) or line, record.name, outcome, problem, warnings=doubts)
    final = match.final()
    outcome = match.result() | ({"final": final} if final else {})
    if suggest:
        player = make_player(game, rules, suggest)
        game.vet(Conditions(rules=rules, strategies=(player,) * len(game.sides(rules))))
        teach_now([player])
        outcome["suggestion"] = None if outcome["end"] else match.suggest(player, seed)
    problems = [f"move {record.illegal} should be refused, and is not"] if record.illegal else []
    problems += record.disagreements(outcome, match)
    counters = dict(zip(game.counters(rules), match.counters(), strict=True))
    stated, words = record.stated(outcome, match)
    doubts = list(record.warnings(outcome, match, given))
    return Replayed(line, record.name, outcome | stated, "; ".join(problems) or None, counters, words, doubts)
