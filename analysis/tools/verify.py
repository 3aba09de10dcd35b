"""The `verify` command: searching for a game that breaks the rules' own promises, and shrinking it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, assume, errors, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st

from steelyard.analysis.request.inputs import Count, Rules, count_games, given_rules, read_path, read_seed
from steelyard.analysis.results.shown import Shown
from steelyard.analysis.tools.trial import Fault, Trial
from steelyard.simulator.errors import GameCrash, InputError, RulesRefused
from steelyard.simulator.game import Game, IllegalMove, Json
from steelyard.simulator.games import GameName, find_game
from steelyard.simulator.players import Player
from steelyard.simulator.storage.files import write_text
from steelyard.strategies.seating.ladder import Ladder
from steelyard.strategies.seating.seats import make_player

_SHRINKING_MOVES = 10_000


@dataclass(repr=False)
class Verification(Shown):
    """What `verify` found. It is true if there was no fault, so a test can `assert steelyard.verify("mygame.py")`."""

    games: int = 0
    problem: str | None = None
    record: Json | None = None
    """The smallest game found that shows the problem."""
    path: str | None = None
    """Where that record was written."""
    unreached: list[str] = field(default_factory=list)
    """Endings and counters that no game showed, so that nothing is known of them."""
    warnings: list[str] = field(default_factory=list)
    """What may be a fault, although it cannot be shown to be one."""

    def __bool__(self) -> bool:
        return self.problem is None

    def __repr__(self) -> str:
        if self.problem is None:
            missed = f"\nNever reached: {', '.join(self.unreached)}." if self.unreached else ""
            warned = "".join(f"\nWarning: {warning}" for warning in self.warnings)
            return f"No fault was found in {self.games:,} games.{missed}{warned}"
        told = f"A fault was found. {self.problem}"
        if self.record:
            moves = self.record["moves"]
            told += f"\nRules: {self.record['rules'] or 'the defaults'}."
            told += f"\nMoves: {', '.join(moves[:30]) or 'none'}{f' and {len(moves) - 30:,} more' * (len(moves) > 30)}."
        return told + (f"\nThe game is in {self.path}, for `steelyard replay`." if self.path else "")

    def to_dict(self) -> Json:
        return {"ok": bool(self), **vars(self)}


def verify(
    game: GameName,
    *,
    games: Count = 100,
    players: int | None = None,
    rules: Rules = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Verification:
    """Searches for faults in the rules, by playing random options, deals and moves. Options that are given stay fixed.

    If it finds a fault, it writes the game into the folder `out`, if there is one.
    """
    found, fixed, folder = find_game(game), given_rules(rules, players), read_path(out, "--out")
    base = found.make_rules(fixed)
    choices = {name: values for name, values in found.options.choices(base).items() if name not in fixed}
    outcome, reached, spare = Verification(), set[str](), _SHRINKING_MOVES
    faults: list[tuple[tuple[int, int], str, Json | None]] = []  # Each with its size.

    @seeded(read_seed(seed))
    @settings(
        max_examples=count_games(games),
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(_some_of(choices), st.integers(0, 2**32), st.lists(st.integers(0, 255), max_size=30))
    def holds(options: Json, deal: int, picks: list[int]) -> None:
        nonlocal spare
        if spare < 0:
            raise Fault
        try:
            chosen = found.make_rules(fixed | options)
        except InputError as error:
            assume(isinstance(error, GameCrash) and not isinstance(error, RulesRefused))  # A refusal is no fault.
            faults.append(((0, len(options)), f"With the rules {options}, {error}", None))
            raise Fault from None
        trial = Trial(found, chosen, deal)
        try:
            reached.update(trial.run(picks))
        except (Fault, InputError, IllegalMove) as error:
            faults.append(((len(trial.moves), len(options)), str(error), trial.record()))
            raise Fault from None
        finally:
            spare -= len(trial.moves) if faults else 0
        outcome.games += not faults

    with suppress(Fault, errors.Flaky):
        holds()
    for deal, chosen, player in () if faults else _guided(found, fixed, choices, count_games(games) // 5):
        trial = Trial(found, chosen, read_seed(seed) % 2**32 + deal)
        try:
            reached.update(trial.run([], player))
        except (Fault, InputError, IllegalMove) as error:
            faults.append(((0, 0), str(error), trial.record()))
            break
    if faults:
        _, outcome.problem, outcome.record = min(faults, key=lambda fault: fault[0])
    if outcome:
        outcome.problem, outcome.warnings = found.audit(base)
    reachable = *found.endings, *found.counter_labels(base)
    outcome.unreached = [name for name in reachable if name not in {*reached, "unfinished"}]
    if outcome.record and folder:
        names = (folder / f"{found.name}-fault{f'-{n}' * (n > 1)}.jsonl" for n in count(1))
        text = json.dumps(outcome.record) + "\n"
        path = next(name for name in names if not name.exists() or name.read_bytes() == text.encode())
        write_text(path, text)
        outcome.path = str(path)
    return outcome


def _guided(game: Game, fixed: Json, choices: Json, games: int) -> Iterator[tuple[int, Any, Player]]:
    """The number, rules and player of further games, if the game has only one side. Random play seldom wins it."""
    counts = [{"players": count} for count in choices.get("players", ())] or [{}]
    for number, change in zip(range(games), cycle(counts)):
        with suppress(InputError):  # These rules are refused, or the game cannot be searched.
            if game.teams(rules := game.make_rules(fixed | change)).is_cooperative:
                yield number, rules, make_player(game, rules, "casual", ladder=Ladder(searches=True))


def _some_of(choices: dict[str, list[Any]]) -> st.SearchStrategy[Json]:
    changes = [(name, value) for name, values in choices.items() for value in values]
    return st.lists(st.sampled_from(changes), max_size=4).map(dict) if changes else st.just({})
