"""`--watch`: answering a question again whenever the game, or a file that it reads, is saved.

After a save there is first a glance: a few seconds of games, with the players that there are. The full answer follows,
with players trained for the change, unless another save comes first.
"""

import os
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from steelyard.analysis.methods.worth import Scales
from steelyard.analysis.question import ask
from steelyard.analysis.questions.cards import plan_cards
from steelyard.analysis.questions.simulate import simulate
from steelyard.analysis.request.config import Config, round_down
from steelyard.analysis.request.inputs import count_games, read_path
from steelyard.analysis.results.load import load
from steelyard.analysis.results.moved import Figures, figures_of, moved, parts_in
from steelyard.analysis.results.result import Result
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Runner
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
    moved: list[Json] | None
    """What differs from the last full answer beyond noise, if there was one."""
    folder: Path | None = None


@dataclass
class _Memory:
    """What is known from the answers so far."""

    figures: Figures | None = None
    tables: dict[str, str] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    """The kinds of move by which cards were judged."""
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
        work = Droppable(_answers(question, arguments, saves, memory, is_first))
        try:
            while not (saved := saves.changed()):
                if (step := work.wait()) is not None:
                    _remember(memory, work.runners)
                    yield step
        finally:
            work.drop()
        _remember(memory, work.runners)
        is_first = False
        yield Saved(saved)


def _remember(memory: _Memory, runners: list[Runner]) -> None:
    for runner in runners:
        memory.players |= runner.taught
        memory.pace = runner.pace or memory.pace


def _answers(
    question: Callable[..., Any], arguments: Callable[[], Json], saves: Saves, memory: _Memory, is_first: bool
) -> Iterator[Update]:
    given = arguments()
    named = [given.get("playtests", ""), *map(str, given["rules"].values())]
    saves.add(path for path, _ in map(split_sheet, named) if os.path.isfile(os.path.expanduser(path)))
    config = Config.read(given["game"], given["rules"], None, given.get("strategy"), given.get("seed", 0))
    saves.add(code.path for code in config.setup.codes.values())
    is_trained = all(map(is_kept, config.setup.strategies))
    if not is_first and (memory.seconds >= _QUICK_SECONDS or not is_trained):
        found = _glance(question, given, config, memory, is_trained)
        yield Update(found, False, is_trained, moved(memory.figures, figures_of(found)))
    is_report, folder, start = question.__name__ == "report", None, time.perf_counter()
    if out := read_path(given.get("out", f"{config.game.name}-report" if is_report else None), "--out"):
        folder = given["out"] = next(path for n in count(1) if not (path := out / f"watch-{n}").exists())
    found = question(**given)
    found = load(found.parent) if is_report else found
    figures, before = figures_of(found), memory.figures
    memory.figures, memory.tables, memory.seconds = figures, config.rules.table_texts(), time.perf_counter() - start
    tables = [part.tables["cards"] for part in parts_in(found) if part.kind == "cards"]
    memory.kinds = {kind for table in tables for kind in table["kind"].dropna()}
    yield Update(found, True, True, moved(before, figures), folder)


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
    if memory.kinds and (edited := _edited_cards(config, memory.tables)):
        scales = Scales.read(seated, games, given.get("margin"), given.get("basis")).trying(memory.kinds, 1)
        if focused := scales.focused_on(edited):
            return ask(given["game"], lambda config: plan_cards(config, focused), **common)
    return simulate(given["game"], games=games, **common) if question.__name__ == "report" else question(**quick)


def _edited_cards(config: Config, before: dict[str, str]) -> list[int]:
    """The index of each component whose row is new, or has changed."""
    edited = {
        id_
        for name, text in config.rules.table_texts().items()
        for id_, row in grid_of(text).rows.items()
        if name in before and grid_of(before[name]).rows.get(id_) != row
    }
    return [number for number, (_, id_) in enumerate(config.game.components(config.rules)) if str(id_) in edited]


def refuse_unless_watchable(given: Json) -> None:
    if given.get("records"):
        raise InputError("--records writes one file, and --watch plays many runs. Leave one of them out.")
    if Path(given["game"]).is_dir():
        raise InputError(f"{given['game']} is kept work, which does not change. Give --watch the game.")
