"""Playing chunks on a Dask cluster."""

import asyncio
import hashlib
import logging
import pickle
import zlib
from concurrent.futures import CancelledError, wait
from contextlib import ExitStack
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import cloudpickle

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt
from steelyard.simulator.setups import Setup

_PATIENCE = 15
"""Seconds to wait for the scheduler, and then for its first worker."""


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


def _refuse_another_edition(editions: dict[str, Any], expected: str) -> None:
    for worker, found in editions.items():
        if found != expected:
            has = f"steelyard {found}" if isinstance(found, str) else "no steelyard that it can import"
            advice = "Install the same one on every worker."
            raise InputError(f"The worker {worker} has {has}, and this is {expected}. {advice}")


class Cluster:
    """A Dask cluster that plays chunks. Setups are sent with users' files and tables, so no shared disk is needed."""

    def __init__(self, address: str, workers: int, halt: Halt) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask. In steelyard's folder, run: pip install '.[cluster]'") from None
        self._halt, self._parcels = halt, dict[object, bytes]()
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

    def play(self, setup: Setup, first: int, count: int, log_first: int) -> Chunk:
        if (key := (setup.identity, setup.engine)) not in self._parcels:
            self._parcels[key] = zlib.compress(cloudpickle.dumps(setup))
        parcel = self._parcels[key]
        self._halt.check()
        future = self._client.submit(play, edition(), parcel, first, count, log_first, pure=False)
        # Dask fetches several results in one request, and a timeout of its own would cancel that for them all.
        gathering = self._client.gather(future, asynchronous=True)
        fetched = asyncio.run_coroutine_threadsafe(gathering, self._client.loop.asyncio_loop)
        while not wait([fetched], timeout=0.5).done:
            self._halt.check()
        try:
            return cast(Chunk, fetched.result())
        except self._lost:
            raise InputError(f"Several workers died on the games from {first:,}. They may lack memory.") from None
        except (CancelledError, OSError):
            advice = "What --out keeps is safe: run the command again."
            raise InputError(f"The cluster's scheduler was lost. {advice}") from None
