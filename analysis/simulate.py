"""One batch of games."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from steelyard.analysis.config import Config
from steelyard.analysis.inputs import MAX_GAMES, Count, Rules, count_games, fraction, read_path
from steelyard.analysis.intervals import looks, rate_interval
from steelyard.analysis.run import Run
from steelyard.analysis.runner import Runner
from steelyard.analysis.sample import SAMPLE_FILE, look_into
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Setup
from steelyard.simulator.records import records_of
from steelyard.simulator.store import belongs_to_a_run, write_json
from steelyard.strategies.seating import Strategies


def simulate(
    game: str,
    *,
    games: Count | None = None,
    precision: float | None = None,
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
    out: str | Path | None = None,
    records: str | Path | None = None,
) -> Run:
    """Plays a batch of games: unless told, 10,000, or fewer for slow players.

    With `precision`, it plays until every seat's interval is within that much of its rate, or until `games`.
    `out` keeps the run in a folder, and `records` writes every game to a file.
    """
    config = Config.read(game, rules, players, strategy, seed)
    setup, count = config.setup, config.affordable(30, 10_000) if games is None else count_games(games)
    if precision is not None:
        precision = fraction(precision, "The precision")
        count = min(games_for_precision(precision), MAX_GAMES if games is None else count)
    out, records = read_path(out, "--out"), read_path(records, "--records")
    if out and records and belongs_to_a_run(records, out, setup):
        raise InputError(f"{records} is a part of the run that --out keeps. Choose another --records.")
    write = _recorder(setup, records) if records else None
    with Runner(workers, (lambda _: out) if out else None) as runner:
        runner.progress.plan(count, count * setup.cost, at_most=precision is not None, always=False)
        runner.watch(setup, count if write else SAMPLE if out else 0)
        runner.listener = write
        run = (
            runner.run(setup, count) if precision is None else _until_precise(runner, setup, count, precision)
        )
        if out:
            write_json(out / SAMPLE_FILE, look_into(setup, run))
    return run


def games_for_precision(precision: float) -> int:
    """Enough for any rate, even with the error split among the looks that lead up to it."""
    games = 256
    while 0.5 - rate_interval(games / 2, games, alpha=0.05 / len(looks(games)))[0] > precision:
        games *= 2
        if games > MAX_GAMES:
            raise InputError(
                f"A precision of {precision} could take more than the limit of {MAX_GAMES:,} games."
            )
    return games


def _until_precise(runner: Runner, setup: Setup, most: int, precision: float) -> Run:
    sizes = looks(most)
    for games in sizes:
        run = replace(runner.run(setup, games), _alpha=0.05 / len(sizes))
        summary = run.to_dict()
        rows = [*summary["seats"], *summary["sides"].values()]
        reached = max(max(row["high"] - row["rate"], row["rate"] - row["low"]) for row in rows)
        if reached <= precision:
            return run
    return replace(
        run, _notes=(f"After {most:,} games the precision is {reached:.2g}, and not {precision}.",)
    )


def _recorder(setup: Setup, path: Path) -> Callable[[Chunk], None]:
    if path.is_file() and path.stat().st_size:
        raise InputError(f"{path} already holds something, and is left as it is. Choose another --records.")

    def write(chunk: Chunk) -> None:
        # Opened only now, since the file may lie in the folder of --out, which must start empty.
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", newline="\n") as file:
                file.writelines(json.dumps(record) + "\n" for record in records_of(setup, chunk))
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None

    return write
