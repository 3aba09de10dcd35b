"""One batch of games."""

import json
from collections.abc import Callable
from pathlib import Path

from steelyard.analysis.inputs import Count, Rules, count_games, make_setup, read_path
from steelyard.analysis.run import Run
from steelyard.analysis.runner import Runner
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Setup
from steelyard.simulator.records import records_of
from steelyard.simulator.store import belongs_to_a_run
from steelyard.strategies.seating import Strategies


def simulate(
    game: str,
    *,
    games: Count = 10_000,
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
    out: str | Path | None = None,
    records: str | Path | None = None,
) -> Run:
    """Plays a batch of games. `out` keeps the run in a folder, and `records` writes every game to a file."""
    setup, count = make_setup(game, rules, players, strategy, seed), count_games(games)
    out, records = read_path(out, "--out"), read_path(records, "--records")
    if out and records and belongs_to_a_run(records, out, setup):
        raise InputError(f"{records} is a part of the run that --out keeps. Choose another --records.")
    write = _recorder(setup, records) if records else lambda chunk: None
    with Runner(workers) as runner:
        runner.plan(count)
        return runner.run(setup, count, out=out, watch=count if records else 0, each=write)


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
