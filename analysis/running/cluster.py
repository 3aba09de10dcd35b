"""Playing chunks on a Dask cluster, one to a task, or many that the worker sums up."""

import asyncio
import hashlib
import logging
import pickle
import zlib
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, InvalidStateError, wait
from contextlib import ExitStack, suppress
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import cloudpickle

from steelyard.analysis.running.summary import Summary
from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt, Halted
from steelyard.simulator.setups import Setup
from steelyard.simulator.tally import Tally

_PATIENCE = 15
"""Seconds to wait for the scheduler, and then for its first worker."""
_SECONDS_A_CORE = 0.05
"""A task lasts this long for each core, so tasks end some 20 times a second on any large cluster."""
_LEAST_SECONDS, _TASKS_A_CORE = 1.0, 4
T = TypeVar("T")


@cache
def edition() -> str:
    """The version, with a hash of all code and data that decide how games go. Every worker must have the same."""
    root, key = Path(__file__).parents[2], hashlib.sha256()
    paths = [path for layer in ("simulator", "strategies") for path in (root / layer).rglob("*")]
    for path in sorted(paths, key=Path.as_posix):
        if path.suffix in (".py", ".csv", ".json"):
            key.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('steelyard')}+{key.hexdigest()[:8]}"


@lru_cache(maxsize=64)
def _unpack(parcel: bytes) -> Setup:
    return cast(Setup, pickle.loads(zlib.decompress(parcel)))


def play(expected: str, parcel: bytes, first: int, count: int, log_first: int) -> Chunk:
    """Plays a chunk on a worker. It checks the edition first, as the worker may have joined since the last check."""
    _refuse_another_edition({"that joined later": edition()}, expected)
    return _unpack(parcel).play(first, count, log_first=log_first, halt=Halt())


def sum_up(expected: str, parcel: bytes, first: int, count: int, blank: bytes) -> Summary:
    """Plays a run of chunks on a worker, and adds them to a blank tally. It gives up if the client has left."""
    from distributed import get_worker

    _refuse_another_edition({"that joined later": edition()}, expected)
    setup, summary, stop = _unpack(parcel), Summary(pickle.loads(zlib.decompress(blank))), first + count
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    while first < stop:
        if task.state == "cancelled":  # Dask cannot interrupt a task.
            raise Halted
        end = min(stop, first - first % setup.piece_size + setup.piece_size)
        summary.add(setup.play(first, end - first, log_first=0, halt=Halt()))
        first = end
    return summary


def _refuse_another_edition(editions: dict[str, Any], expected: str) -> None:
    for worker, found in editions.items():
        if found != expected:
            has = f"steelyard {found}" if isinstance(found, str) else "no steelyard that it can import"
            advice = "Install the same one on every worker."
            raise InputError(f"The worker {worker} has {has}, and this is {expected}. {advice}")


class Cluster:
    """A Dask cluster that plays chunks. Setups are sent with users' files and tables, so no shared disk is needed."""

    def __init__(self, address: str, workers: int) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask. In steelyard's folder, run: pip install '.[cluster]'") from None
        self._parcels, self._blanks = dict[object, bytes](), dict[object, bytes]()
        self._stopped = Future[None]()
        with ExitStack() as stack:
            scheduler: Any = address
            if address == "local":
                dashboards = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
                loopback = {"host": "127.0.0.1", **dashboards}
                quiet = {"silence_logs": logging.CRITICAL, "scheduler_kwargs": {"dashboard": False}}
                local = distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **loopback, **quiet)
                scheduler = stack.enter_context(local)
            try:
                client = distributed.Client(scheduler, timeout=_PATIENCE, set_as_default=False)
                self._client = stack.enter_context(client)
            except (OSError, ValueError, TypeError, RuntimeError):
                raise InputError(f"No Dask scheduler answers at {address}. Give tcp://HOST:PORT, or local.") from None
            try:
                self._client.wait_for_workers(1, timeout=_PATIENCE)
            except TimeoutError:
                raise InputError(f"The cluster at {address} has no workers.") from None
            # A lambda travels as code, so even a worker without steelyard can answer.
            ask = lambda: __import__("steelyard.analysis.running.cluster", fromlist=["edition"]).edition()  # noqa: E731
            _refuse_another_edition(self._client.run(ask, on_error="return"), edition())
            self.threads: int = sum(self._client.nthreads().values())
            self._lost = distributed.KilledWorker
            self.close = stack.pop_all().close

    @staticmethod
    def task_seconds(work: float, cores: int) -> float:
        """How long a task should be, out of `work` seconds in all: long, but so that each core still gets several."""
        return min(max(_LEAST_SECONDS, _SECONDS_A_CORE * cores), work / (_TASKS_A_CORE * cores))

    def stop(self) -> None:
        """Has every call that waits for a worker raise `Halted`."""
        with suppress(InvalidStateError):
            self._stopped.set_result(None)

    def play(self, setup: Setup, first: int, count: int, log_first: int) -> Chunk:
        return self._ask(play, setup, first, count, log_first)

    def sum_up(self, setup: Setup, first: int, count: int, like: Tally) -> Summary:
        """The totals of some games, in a tally of the same shape as `like`."""
        if setup.identity not in self._blanks:
            self._blanks[setup.identity] = zlib.compress(pickle.dumps(like.emptied()))
        return self._ask(sum_up, setup, first, count, self._blanks[setup.identity])

    def _ask(self, task: Callable[..., T], setup: Setup, first: int, *more: Any) -> T:
        if (key := (setup.identity, setup.engine)) not in self._parcels:
            self._parcels[key] = zlib.compress(cloudpickle.dumps(setup))
        if self._stopped.done():
            raise Halted
        future = self._client.submit(task, edition(), self._parcels[key], first, *more, pure=False)
        # Dask fetches several results in one request, and a timeout of its own would cancel that for them all.
        gathering = self._client.gather(future, asynchronous=True)
        fetched = asyncio.run_coroutine_threadsafe(gathering, self._client.loop.asyncio_loop)
        wait([fetched, self._stopped], return_when=FIRST_COMPLETED)  # A thousand threads may wait, so none polls.
        if self._stopped.done():
            raise Halted
        try:
            return cast(T, fetched.result())
        except self._lost:
            raise InputError(f"Several workers died on the games from {first:,}. They may lack memory.") from None
        except (CancelledError, OSError):
            advice = "What --out keeps is safe: run the command again."
            raise InputError(f"The cluster's scheduler was lost. {advice}") from None
