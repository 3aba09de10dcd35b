"""What every question shares: `Question`, a plan of the games to play, and `ask`, which plays and keeps it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Rules, read_path
from steelyard.analysis.results.result import Answer, Result, save
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.standings import against_bots
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName
from steelyard.simulator.storage.manifest import claim
from steelyard.simulator.storage.store import copy_files
from steelyard.strategies.seating.specs import Strategies


class Common(TypedDict, total=False):
    """The keyword arguments that every question takes, as `simulate` does."""

    players: int | None
    rules: Rules
    strategy: Strategies
    seed: int
    workers: int | None
    engine: str
    cluster: str | None
    out: str | Path | None


class Unanswerable(Exception):
    """Raised if a method does not suit this game, or these few games. The message says why, and no figure is given."""


@dataclass
class Question:
    """A question that has been checked and planned, but not yet played."""

    kind: str
    """The question's name, such as `sweep`. Its module in `reports/sections` has the same name."""
    config: Config
    jobs: Sequence[Job]
    """The runs that must be played to answer it, as far as they are known beforehand."""
    solve: Callable[[Runner], Answer]
    """The function that has a runner play the jobs, and works out the answer from them."""
    asked: Json = field(default_factory=dict)
    """The arguments that define the question, such as the band. A folder kept with other values is refused."""
    given: Json = field(default_factory=dict)
    """The arguments that may change when kept work is resumed, such as `games`. Pages print them in its command."""
    more: int | None = None
    """The most games that it may play beyond `jobs`, for a question that decides as it goes what to play."""
    reads_games: bool = False
    """Whether it needs each game's row, and not only totals. A report asks these first, so others reuse their games."""
    claims: Config | None = None
    """What sets its folder apart from other work, if that is not `config`."""
    keep: Callable[[Result, Path], None] | None = None
    """A function that writes further files into the folder, and notes them in the result before that is saved."""

    def answer(self, runner: Runner) -> Result:
        found = self.solve(runner)
        metadata = replace(self.config.setup.describe(), asked=self.asked, given=self.given)
        return Result(self.kind, metadata, found.tables, found.figures, found.warnings)


@dataclass(frozen=True)
class ReportScope:
    """What a balance report covers. It is passed to `in_report` in each question's module that has that function."""

    config: Config
    counts: list[Config]
    """The configuration at each player count that the report covers."""
    fairness: FairnessTarget
    games: int
    fewer_games: int
    """The smaller number of games per run, for questions that need many runs."""
    effort: str
    left_out: list[str]
    """Sentences on what the report cannot cover, and why. A question may add one."""


Parts = Iterator[tuple[str, Question]]
"""What a module's `in_report` gives: the questions to ask, each with the name under which its result is kept."""


def ask(
    game: GameName,
    pose: Callable[[Config], Question],
    *,
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
    engine: str = "auto",
    cluster: str | None = None,
    out: str | Path | None = None,
) -> Result:
    """Answers a question: reads the arguments, has `pose` plan it, plays it, and keeps the result in `out`, if any."""
    config, folder = Config.read(game, rules, players, strategy, seed), read_path(out, "--out")
    question = pose(config.going_on_with(folder))
    with Runner(workers, cluster, folder, engine=engine) as runner:
        if folder:
            setup = (question.claims or question.config).setup
            claim(folder, question.kind, replace(setup.describe(), asked=question.asked), setup)
            copy_files(setup, folder / "rules")
        jobs = sorted(question.jobs, key=lambda job: job.games)
        longest = {job.setup.identity: job.games * job.setup.games_each for job in jobs}
        runner.progress.plan(sum(longest.values()) + (question.more or 0), at_most=question.more is not None)
        runner.expect(question.jobs)
        result = runner.attempt(lambda: question.answer(runner))
        if folder:
            if question.keep:
                question.keep(result, folder)
            save(result, folder)
        bots, warnings = against_bots(question.config, runner)
        result.figures |= {"bots": bots} if bots else {}
        result.warnings += warnings
        if folder and (bots or warnings):
            save(result, folder)
    return result
