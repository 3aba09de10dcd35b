"""`--watch`: answering a question again whenever the game, or a file that it reads, is saved.

After a save there is first a glance: a few seconds of games, with the players that there are. The full answer follows,
with players trained for the change, unless another save comes first.
"""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from steelyard.analysis.methods.worth import Card, Scales
from steelyard.analysis.question import ask
from steelyard.analysis.questions.cards import plan_cards
from steelyard.analysis.questions.simulate import simulate
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.request.inputs import count_games, read_path
from steelyard.analysis.results.load import load
from steelyard.analysis.results.moved import Figures, figures_of, moved, parts_in
from steelyard.analysis.results.result import Result
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.saves import Droppable, Saves
from steelyard.analysis.running.schooling import teach_now
from steelyard.analysis.running.shelf import is_kept
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.players import Player
from steelyard.simulator.reading.typed import split_sheet
from steelyard.simulator.tables.cells import grid_of
from steelyard.strategies.learning.family import is_trained_here, standing_in

_GLANCE_SECONDS, _QUICK_SECONDS, _FEWEST_GAMES = 2.5, 4, 32
"""The play that goes into a glance; and the time of a full answer below which there is no need for one."""
_MOST_GAMES = 20_000
_UNTRAINED = "mcts_novice"
_FULL_ONLY = "out", "cluster", "workers", "precision", "effort", "playtests"


@dataclass
class Saved:
    paths: list[str]


@dataclass
class Update:
    """An answer, or a first look at one."""

    found: Run | Result
    is_full: bool
    is_trained: bool
    """Whether its players, if they learn, were trained for these very rules."""
    folder: Path | None = None
    moved: list[Json] | None = None
    """What differs from the last full answer beyond noise, if there was one."""


@dataclass
class _Memory:
    """What is known from the answers so far."""

    figures: Figures | None = None
    rules: Json = field(default_factory=dict)
    cards: list[Json] = field(default_factory=list)
    players: dict[str, Player] = field(default_factory=dict)
    seconds: float = _QUICK_SECONDS
    pace: float | None = None
    """The seconds that one core takes for a game."""


def watch(
    question: Callable[..., Any], arguments: Callable[[], Json], paths: list[str | None]
) -> Generator[Update | Saved | BaseException, None, None]:
    """Asks a question for ever. `arguments` gives its arguments afresh, and `paths` are further files to watch."""
    saves, memory, is_first = Saves(), _Memory(), True
    saves.add(filter(None, paths))
    while True:
        work, start = Droppable(_answers(question, arguments, saves, memory, is_first)), time.perf_counter()
        try:
            while not (saved := saves.changed()):
                if isinstance(step := work.wait(), Update):
                    step.moved = moved(memory.figures, figures := figures_of(step.found))
                    if step.is_full:
                        memory.figures, memory.seconds = figures, time.perf_counter() - start
                        memory.pace = work.runners[-1].pace or memory.pace
                        memory.cards = [row for part in parts_in(step.found) for row in part.to_dict().get("cards", ())]
                        memory.rules = step.found.metadata.rules
                    start = time.perf_counter()
                if step is not None:
                    yield step
        finally:
            work.drop()
        for runner in work.runners:
            memory.players |= runner.taught
        is_first = False
        yield Saved(saved)


def _answers(
    question: Callable[..., Any], arguments: Callable[[], Json], saves: Saves, memory: _Memory, is_first: bool
) -> Iterator[Update]:
    given = arguments()
    named = [given.get("playtests", ""), *map(str, given["rules"].values())]
    saves.add(path for path, _ in map(split_sheet, named) if os.path.splitext(path)[1] and "\n" not in path)
    config = Config.read(given["game"], given["rules"], None, given.get("strategy"), given.get("seed", 0))
    is_trained = all(map(is_kept, config.setup.strategies))
    if not is_first and (memory.seconds >= _QUICK_SECONDS or not is_trained):
        with suppress(InputError):  # If the fault is not only one of so few games, the full answer tells of it.
            yield Update(_glance(question, given, config, memory, is_trained), False, is_trained)
    is_report, folder = question.__name__ == "report", None
    if out := read_path(given.get("out", f"{config.game.name}-report" if is_report else None), "--out"):
        folder = given["out"] = next(path for n in count(1) if not (path := out / f"watch-{n}").exists())
    found = question(**given)
    yield Update(load(found.parent) if is_report else found, True, True, folder)


def _glance(question: Callable[..., Any], given: Json, config: Config, memory: _Memory, is_trained: bool) -> Any:
    """The question from a few games, on one core, since other processes take seconds to start."""
    players = config.setup.strategies
    if is_trained:
        teach_now(players)
    ready = standing_in([one if is_trained else memory.players.get(one.name, one) for one in players])
    stand_ins = {seat: ready.get(seat, _UNTRAINED) for seat, one in enumerate(players) if is_trained_here(one)}
    strategy: Any = dict(config.assignments) | stand_ins
    seated = Config.read(given["game"], given["rules"], None, strategy, config.seed)
    pace = (_UNTRAINED not in stand_ins.values() and memory.pace) or 4 * replace(seated.setup, engine="auto").pace
    games = min(max(_FEWEST_GAMES, round_down(_GLANCE_SECONDS / pace)), count_games(given.get("games", _MOST_GAMES)))
    quick = {name: value for name, value in given.items() if name not in _FULL_ONLY}
    quick |= {"strategy": strategy, "games": games, "workers": 1}
    common = {name: quick[name] for name in ("rules", "strategy", "seed", "engine", "workers") if name in quick}
    if question.__name__ == "cards" or (memory.cards and _edited_cards(config, memory.rules)):
        scales = Scales.read(seated, games, given.get("margin"), given.get("basis")).rough()
        scales = scales.trying({row["kind"] for row in memory.cards}, 1)
        scales = scales.focused_on(config, _edited_cards(config, memory.rules), memory.cards)
        return ask(given["game"], lambda config: plan_cards(config, scales), **common)
    return simulate(given["game"], games=games, **common) if question.__name__ == "report" else question(**quick)


def _edited_cards(config: Config, before: Json) -> list[Card]:
    """The components whose row is new, or differs from that in earlier rules."""
    edited = {
        id_
        for name, text in config.rules.table_texts().items()
        for id_, row in grid_of(text).rows.items()
        if "\n" in str(before.get(name)) and grid_of(before[name]).rows.get(id_) != row
    }
    return [card for card in config.game.components(config.rules) if str(card[1]) in edited]


def refuse_unless_watchable(given: Json) -> None:
    if given.get("records"):
        raise InputError("--records writes one file, and --watch plays many runs. Leave one of them out.")
    if Path(given["game"]).is_dir():
        raise InputError(f"{given['game']} is kept work, which does not change. Give --watch the game.")
