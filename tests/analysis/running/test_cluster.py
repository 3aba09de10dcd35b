import asyncio
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from distributed import Client

import steelyard
from steelyard.analysis.running import cluster

DASK = [sys.executable, "-m", "dask"]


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
    play = cluster.Cluster.play

    def without_the_files(self, *arguments):
        for path in (strategy, table) if arguments[0].game.name == "codex" else (game,):
            path.unlink(missing_ok=True)
        return play(self, *arguments)

    monkeypatch.setattr(cluster.Cluster, "play", without_the_files)
    for name, asked in cases:
        local = steelyard.simulate(name, games=20, workers=1, **asked)
        assert steelyard.simulate(name, games=20, cluster=dask.address, **asked).digest == local.digest


def test_a_strategys_failure_on_a_worker_is_told_as_usual(dask):
    with pytest.raises(steelyard.InputError, match=r"failed in game 0(.|\n)*It returned 3"):
        steelyard.simulate("codex", games=1, strategy=lambda view, moves, rng: 3, cluster=dask.address)


def test_a_worker_with_another_version_is_refused(dask, monkeypatch):
    with pytest.raises(steelyard.InputError, match="joined later"):
        cluster.play("0.0.1", b"", 0, 1, 0)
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
