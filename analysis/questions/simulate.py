"""Who wins? Plays one batch of games, of a given size or to a given precision."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TextIO, cast

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import MAX_GAMES, Count, Rules, fraction, read_path
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import look_into, read_sample
from steelyard.analysis.running.runner import Runner
from steelyard.analysis.standings import against_bots
from steelyard.analysis.stats.intervals import looks, rate_interval
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.games import GameName
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import write_json, writing
from steelyard.simulator.storage.records import records_of
from steelyard.simulator.storage.store import SAMPLE_FILE, belongs_to_a_run
from steelyard.strategies.seating.specs import Strategies

_LONG_SECONDS = 2


def simulate(
    game: GameName,
    *,
    games: Count | None = None,
    precision: float | None = None,
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
    engine: str = "auto",
    cluster: str | None = None,
    out: str | Path | None = None,
    records: str | Path | None = None,
) -> Run:
    """Plays a batch of games: unless told, 10,000, or fewer for slow players.

    With `precision`, it plays until every seat's interval is within that much of its rate, or until `games`.
    `out` keeps the run in a folder, and `records` writes every game to a file.
    """
    out, records = read_path(out, "--out"), read_path(records, "--records")
    config = Config.read(game, rules, players, strategy, seed).going_on_with(out)
    setup, count = config.setup, config.games(games)
    if precision is not None:
        precision = fraction(precision, "The precision")
        count = min(games_for_precision(precision), MAX_GAMES if games is None else count)
    if out and records and belongs_to_a_run(records, out, setup):
        raise InputError(f"{records} is a part of the run that --out keeps. Choose another --records.")
    with ExitStack() as stack:
        write = (recording := stack.enter_context(ExitStack())).enter_context(_recording(setup, records))
        runner = stack.enter_context(Runner(workers, cluster, out, single=True, engine=engine))
        runner.progress.plan(count, at_most=precision is not None, aloud=count * setup.cost > _LONG_SECONDS)
        runner.log_moves(setup, count if write else SAMPLE if out else 0)
        runner.listener = write
        run = runner.attempt(
            lambda: runner.run(setup, count) if precision is None else _until_precise(runner, setup, count, precision)
        )
        recording.close()
        sample = out / SAMPLE_FILE if out and run.games >= read_sample(out)["games"] else None
        facts = {name: getattr(run, name) for name in ("games", "alpha", "engine", "interpreted")}
        if sample:
            write_json(sample, facts := look_into(setup, run) | facts)
        run.bots, warnings = against_bots(config, runner)  # It comes last, so that Ctrl-C there loses nothing.
        run.notes += tuple(warnings)
        if sample and (run.bots or warnings):
            write_json(sample, facts | {"bots": run.bots, "warnings": warnings})
    return run


def games_for_precision(precision: float) -> int:
    """The number of games that measures any rate to within `precision`, allowing for the checks made on the way."""
    games = 256
    while 0.5 - rate_interval(games / 2, games, alpha=0.05 / len(looks(games)))[0] > precision:
        games *= 2
        if games > MAX_GAMES:
            raise InputError(f"A precision of {precision} could take more than the limit of {MAX_GAMES:,} games.")
    return games


def _until_precise(runner: Runner, setup: Setup, most: int, precision: float) -> Run:
    sizes = looks(most)
    for games in sizes:
        run = replace(runner.run(setup, games), alpha=0.05 / len(sizes))
        summary = run.to_dict()
        rows = [*summary["seats"], *summary["sides"].values()]
        reached = max(max(row["high"] - row["rate"], row["rate"] - row["low"]) for row in rows)
        if reached <= precision:
            return run
    return replace(run, notes=(f"After {most:,} games the precision is {reached:.2g}, and not {precision}.",))


@contextmanager
def _recording(setup: Setup, path: Path | None) -> Iterator[Callable[[Chunk], None] | None]:
    """Gives a function that writes records to `path`, if any. The file appears only once whole, so a rerun is safe."""
    if path and path.exists() and (not path.is_file() or path.stat().st_size):
        raise InputError(f"{path} already holds something, and is left as it is. Choose another --records.")
    with ExitStack() as stack:

        @cache
        def file() -> TextIO:
            # Opened late, since it may lie in the folder of --out, which must start empty.
            draft = stack.enter_context(writing(cast(Path, path)))
            return stack.enter_context(draft.open("w", encoding="utf-8", newline="\n"))

        def write(chunk: Chunk) -> None:
            if not chunk.first:  # The run may be starting again, in Python.
                file().seek(0)
                file().truncate()
            file().writelines(json.dumps(record) + "\n" for record in records_of(setup, chunk))

        yield write if path else None
