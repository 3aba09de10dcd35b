"""What every question shares: planning its games, playing them, and keeping the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Rules, read_path
from steelyard.analysis.results.result import Result, save
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.game import Json
from steelyard.simulator.storage.manifest import claim
from steelyard.simulator.storage.store import copy_files
from steelyard.strategies.seating.seats import Strategies


class Common(TypedDict, total=False):
    """The keyword arguments that every question takes, as `simulate` does."""

    players: int | None
    rules: Rules
    strategy: Strategies
    seed: int
    workers: int | None
    cluster: str | None
    out: str | Path | None


class Unanswerable(Exception):
    """A method does not suit this game, or these few games. The message says why, and no figure is given."""


@dataclass
class Question:
    """Checked and planned, but not yet played."""

    kind: str
    config: Config
    jobs: Sequence[Job]
    solve: Callable[[Runner], Result]
    asked: Json = field(default_factory=dict)
    """What sets it apart from other questions of its kind, besides the configuration and the number of games."""
    given: Json = field(default_factory=dict)
    """What else readers need in order to ask it again, such as `games`. Kept work may go on with other values."""
    more: int | None = None
    """If it decides as it goes what to play: the most games that it may add to its jobs."""

    def answer(self, runner: Runner) -> Result:
        result = self.solve(runner)
        result.kind = self.kind
        result.metadata = self.config.setup.describe_fully() | {"asked": self.asked} | self.given
        return result


def ask(
    game: str,
    pose: Callable[[Config], Question],
    *,
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    out: str | Path | None = None,
) -> Result:
    question, folder = pose(Config.read(game, rules, players, strategy, seed)), read_path(out, "--out")
    with Runner(workers, cluster, folder) as runner:
        if folder:
            claim(
                folder,
                question.kind,
                question.config.setup.describe_fully() | {"asked": question.asked},
                question.config.setup,
            )
            copy_files(question.config.setup, folder / "rules")
        longest = {job.setup.identity: job.games for job in sorted(question.jobs, key=lambda job: job.games)}
        runner.progress.plan(sum(longest.values()) + (question.more or 0), at_most=question.more is not None)
        runner.expect(question.jobs)
        result = question.answer(runner)
        if folder:
            save(result, folder)
    return result
