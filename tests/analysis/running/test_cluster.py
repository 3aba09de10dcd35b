import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.analysis.running import cluster
from steelyard.analysis.running.runner import Job, Runner
from steelyard.simulator.halt import Halted

DASK = [sys.executable, "-m", "dask"]
CHUNK = 16_384
EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A real scheduler and two workers on loopback, in a folder that holds none of the user's files."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    lines = [["scheduler", "--port", str(port)], *[["worker", address, "--nthreads", "1", "--no-nanny"]] * 2]
    quiet = {"cwd": tmp_path_factory.mktemp("dask"), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    children = [subprocess.Popen([*DASK, *line, *local], **quiet) for line in lines]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=children[0], workers=children[1:])
    finally:
        for child in children:
            child.kill()
            child.wait()


def test_the_digest_is_the_local_one(dask):
    asked = {"games": 20_000, "strategy": {"farmer": "random"}}
    assert (
        steelyard.simulate("coraxis", cluster=dask.address, **asked).digest
        == steelyard.simulate("coraxis", **asked).digest
    )


@pytest.fixture
def tasks(monkeypatch):
    """Notes the (first, count) of each task that a worker sums up."""
    seen, sum_up = [], cluster.Cluster.sum_up

    def watched(self, setup, first, count, like):
        seen.append((first, count))
        return sum_up(self, setup, first, count, like)

    monkeypatch.setattr(cluster.Cluster, "sum_up", watched)
    return seen


@pytest.fixture
def long_tasks(monkeypatch):
    """Tasks of five chunks of `random` Coraxis, however short the run."""
    pace = Config.read("coraxis", {}, None, "random", 0).setup.pace
    monkeypatch.setattr(cluster.Cluster, "task_seconds", staticmethod(lambda work, cores: 5.5 * CHUNK * pace))


def figures(run):
    return run.to_dict() | {"seconds": 0}


def test_workers_sum_up_runs_of_chunks_to_the_local_figures(dask, tasks):
    asked = {"games": 24 * CHUNK + 5, "strategy": "random"}
    run = steelyard.simulate("coraxis", cluster=dask.address, **asked)
    assert sorted(tasks) == [*((first, 3 * CHUNK) for first in range(0, 24 * CHUNK, 3 * CHUNK)), (24 * CHUNK, 5)]
    assert figures(run) == figures(steelyard.simulate("coraxis", **asked))


def test_a_small_run_still_spreads_over_the_workers(dask, tasks):
    steelyard.simulate("coraxis", games=3 * CHUNK, strategy="random", cluster=dask.address)
    assert sorted(tasks) == [(0, CHUNK), (CHUNK, CHUNK), (2 * CHUNK, CHUNK)]


def test_tasks_grow_with_the_cluster_and_shrink_with_the_work():
    assert [cluster.Cluster.task_seconds(1e9, cores) for cores in (2, 100, 500)] == [1, 5, 25]
    assert cluster.Cluster.task_seconds(4000, 500) == 2


def test_shorter_runs_move_logs_and_progress_are_exact_among_summed_tasks(dask, tasks, long_tasks):
    setup = Config.read("coraxis", {"max_turns": 5}, None, "random", 0).setup
    jobs, found, advances = [Job(setup, games) for games in (700, 40_001, 2 * CHUNK, 9 * CHUNK)], [], []
    for address in (dask.address, None):
        with Runner(2, address) as runner:
            runner.progress.advance = advances.append
            runner.log_moves(setup)
            runner.expect(jobs)
            found.append([(figures(run), [log.moves for log in run.sample.move_logs]) for run in runner.runs(jobs)])
    assert found[0] == found[1]
    assert [(run["games"], len(logs)) for run, logs in found[0]] == [(job.games, min(job.games, 1000)) for job in jobs]
    assert [first for first, _ in sorted(tasks)] == [CHUNK, 2 * CHUNK, 40_001, 7 * CHUNK]
    assert sum(advances) == 2 * 9 * CHUNK


def test_what_needs_rows_gets_them(dask, tasks, tmp_path):
    asked = {"strategy": "random", "rules": {"max_turns": 5}}
    for games in (CHUNK + 9, 3 * CHUNK):
        kept = steelyard.simulate("coraxis", games=games, cluster=dask.address, out=tmp_path / "run", **asked)
    steelyard.simulate("coraxis", games=30, cluster=dask.address, records=tmp_path / "records.jsonl", **asked)
    assert not tasks
    assert len((tmp_path / "records.jsonl").read_text().splitlines()) == 30
    local = steelyard.simulate("coraxis", games=3 * CHUNK, **asked)
    assert figures(kept) == figures(steelyard.load(tmp_path / "run")) == figures(local)


@pytest.mark.parametrize(
    ("question", "game", "asked"),
    [
        ("sweep", "coraxis", {"vary": {"farmer_reveals": [3, 4]}, "games": 5 * CHUNK}),
        ("check", "coraxis", {"games": 5 * CHUNK}),
        ("compare", "coraxis", {"change": {"farmer_reveals": 5}, "games": 2 * CHUNK}),
        ("factions", str(EXAMPLES / "guilds.py"), {"games": 3000, "engine": "python"}),
    ],
)
def test_questions_have_the_local_answers(dask, question, game, asked):
    there, here = (
        getattr(steelyard, question)(game, strategy="random", workers=1, cluster=address, **asked)
        for address in (dask.address, None)
    )
    assert there.tables.keys() == here.tables.keys() != set()
    for name, table in here.tables.items():
        assert table.equals(there.tables[name])


def test_a_file_that_differs_on_a_worker_is_noticed_in_a_summed_task(dask, tmp_path, monkeypatch, tasks):
    (data := tmp_path / "pick.txt").write_text("0")
    code = f"def choose(view, moves, rng):\n    return moves[int(open({str(data)!r}).read())]\n"
    (tmp_path / "own.py").write_text(code)
    sum_up = cluster.Cluster.sum_up

    def and_edit(*arguments):
        summary = sum_up(*arguments)
        data.write_text("-1")
        return summary

    monkeypatch.setattr(cluster.Cluster, "sum_up", and_edit)
    with pytest.raises(steelyard.InputError, match=r"pick\.txt changed while the games were being played"):
        steelyard.simulate("coraxis", games=2, strategy=f"{tmp_path}/own.py:choose", cluster=dask.address)


def test_stopping_frees_the_workers_from_long_tasks(dask, monkeypatch):
    """Each task would take hours, so the last wait ends only if the workers give them up."""
    monkeypatch.setattr(cluster.Cluster, "task_seconds", staticmethod(lambda work, cores: 1e4))
    setup = Config.read("coraxis", {}, None, "random", 0).setup

    def wait_for(client, busy):
        deadline = time.monotonic() + 120
        while sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values()) != busy:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with Client(dask.address, set_as_default=False) as client, ThreadPoolExecutor(1) as pool:
        with Runner(2, dask.address) as runner:
            running = pool.submit(runner.run, setup, 10**11)
            wait_for(client, busy=2)
            runner.stop()
            assert isinstance(running.exception(120), Halted)
        wait_for(client, busy=0)


def test_a_worker_killed_in_a_summed_task_changes_nothing(long_tasks):
    setup, games = Config.read("coraxis", {}, None, "random", 0).setup, 30 * CHUNK
    with Runner(2, "local") as runner, ThreadPoolExecutor(1) as pool:
        client = runner._cluster._client  # noqa: SLF001
        running, busy = pool.submit(runner.run, setup, games), []
        while not busy:
            assert not running.done()
            busy = [*filter(None, client.run(lambda dask_worker: dask_worker.active_threads and os.getpid()).values())]
        psutil.Process(busy[0]).kill()
        assert running.result().digest == steelyard.simulate("coraxis", games=games, strategy="random").digest


def test_users_files_travel_with_the_work(dask, tmp_path, monkeypatch):
    strategy, game = tmp_path / "own.py", tmp_path / "race.py"
    strategy.write_text("def choose(view, moves, rng):\n    return rng.choice(moves[::-1])\n")
    steelyard.new(game)
    steelyard.games("codex", export=tmp_path)
    table = tmp_path / "cards.csv"
    table.write_text(table.read_text().replace("none,0,,", "none,1,,"))
    cases = [
        ("codex", {"strategy": f"{strategy}:choose", "rules": {"cards": str(table)}}),
        (str(game), {"strategy": "daredevil"}),
    ]
    sum_up = cluster.Cluster.sum_up

    def without_the_files(self, *arguments):
        for path in (strategy, table) if arguments[0].game.name == "codex" else (game,):
            path.unlink(missing_ok=True)
        return sum_up(self, *arguments)

    monkeypatch.setattr(cluster.Cluster, "sum_up", without_the_files)
    for name, asked in cases:
        local = steelyard.simulate(name, games=20, workers=1, **asked)
        assert steelyard.simulate(name, games=20, cluster=dask.address, **asked).digest == local.digest
    assert not any(path.exists() for path in (strategy, table, game))


def test_a_strategys_failure_on_a_worker_is_told_as_usual(dask):
    with pytest.raises(steelyard.InputError, match=r"failed in game 0(.|\n)*It returned 3"):
        steelyard.simulate("codex", games=1, strategy=lambda view, moves, rng: 3, cluster=dask.address)


def test_a_worker_with_another_version_is_refused(dask, monkeypatch):
    with pytest.raises(steelyard.InputError, match="joined later"):
        cluster.play("0.0.1", b"", 0, 1, 0)
    with pytest.raises(steelyard.InputError, match="joined later"):
        cluster.sum_up("0.0.1", b"", 0, 1, b"")
    monkeypatch.setattr(cluster, "edition", lambda: "0.0.1")
    with pytest.raises(steelyard.InputError, match=r"has steelyard .*, and this is 0\.0\.1"):
        steelyard.simulate("coraxis", games=1, cluster=dask.address)


def test_results_that_are_slow_to_arrive_change_nothing(dask, monkeypatch):
    fetch, delays = Client._gather_remote, [1.5]  # noqa: SLF001

    async def slowly(*arguments):
        await asyncio.sleep(delays.pop() if delays else 0)
        return await fetch(*arguments)

    monkeypatch.setattr(Client, "_gather_remote", slowly)
    asked = {"games": 4 * 16_384, "strategy": "random"}
    run = steelyard.simulate("coraxis", cluster=dask.address, **asked)
    assert not delays
    assert run.digest == steelyard.simulate("coraxis", **asked).digest


def test_a_worker_killed_part_way_changes_nothing(dask, tmp_path):
    kept_at_the_kill = []

    def kill_one():
        for _ in range(30_000):
            if kept := list(tmp_path.glob("games/[0-9]*.parquet")):
                dask.workers[0].kill()
                kept_at_the_kill.append(len(kept))
                break
            time.sleep(0.01)

    threading.Thread(target=kill_one, daemon=True).start()
    asked = {"games": 16 * 16_384, "strategy": "random"}
    run = steelyard.simulate("coraxis", cluster=dask.address, out=tmp_path, **asked)
    assert kept_at_the_kill[0] < 12
    assert run.digest == steelyard.simulate("coraxis", **asked).digest


def test_a_lost_scheduler_is_named(dask, monkeypatch):
    """This ends the cluster, so it is the last test to use it."""
    submit = Client.submit

    def and_lose_it(*arguments, **named):
        future = submit(*arguments, **named)
        dask.scheduler.kill()
        return future

    monkeypatch.setattr(Client, "submit", and_lose_it)
    with pytest.raises(steelyard.InputError, match="scheduler was lost"):
        steelyard.simulate("coraxis", games=1000, cluster=dask.address)


def test_a_local_cluster_gives_the_same_digest():
    line = [
        sys.executable,
        "-m",
        "steelyard.cli",
        "simulate",
        "coraxis",
        "--games",
        "50",
        "--cluster",
        "local",
        "--workers",
        "1",
    ]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert steelyard.simulate("coraxis", games=50).digest in done.stdout


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(steelyard.InputError, match=r"pip install '\.\[cluster\]'"):
        steelyard.simulate("coraxis", games=1, cluster="local")
