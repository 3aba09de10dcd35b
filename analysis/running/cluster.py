"""Playing chunks on a Dask cluster."""

import hashlib
import logging
import pickle
import zlib
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cloudpickle

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt
from steelyard.simulator.setups import Setup

_PATIENCE = 15
"""Seconds to wait for the scheduler, and then for its first worker."""


@cache
def edition() -> str:
    """The version, and a hash of all that decides how games go."""
    root, key = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(
        (path for layer in ("simulator", "strategies") for path in (root / layer).rglob("*")), key=Path.as_posix
    ):
        if path.suffix in (".py", ".csv", ".json"):
            key.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('steelyard')}+{key.hexdigest()[:8]}"


@lru_cache(maxsize=64)
def _unpack(parcel: bytes) -> Setup:
    setup: Setup = pickle.loads(zlib.decompress(parcel))
    return setup


def play(expected: str, parcel: bytes, first: int, count: int, log_first: int) -> Chunk:
    """Runs on a worker, which may have joined since the others were checked."""
    _refuse_another_edition({"that joined later": edition()}, expected)
    setup = _unpack(parcel)
    return setup.play(first, count, log_first=log_first, halt=Halt())


def _refuse_another_edition(editions: dict[str, Any], expected: str) -> None:
    for worker, found in editions.items():
        if found != expected:
            has = f"steelyard {found}" if isinstance(found, str) else "no steelyard that it can import"
            raise InputError(
                f"The worker {worker} has {has}, and this is {expected}. Install the same one on every worker."
            )


class Cluster:
    """A setup travels whole, with users' files and tables in it, so workers need no shared disk."""

    def __init__(self, address: str, workers: int, halt: Halt) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask. In steelyard's folder, run: pip install '.[cluster]'") from None
        self._halt, self._parcels = halt, dict[object, bytes]()
        with ExitStack() as stack:
            scheduler: Any = address
            if address == "local":
                loopback = {
                    "host": "127.0.0.1",
                    "dashboard_address": "127.0.0.1:0",
                    "worker_dashboard_address": "127.0.0.1:0",
                }
                quiet = {"silence_logs": logging.CRITICAL, "scheduler_kwargs": {"dashboard": False}}
                scheduler = stack.enter_context(
                    distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **loopback, **quiet)
                )
            try:
                self._client = stack.enter_context(
                    distributed.Client(scheduler, timeout=_PATIENCE, set_as_default=False)
                )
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
        if setup.identity not in self._parcels:
            self._parcels[setup.identity] = zlib.compress(cloudpickle.dumps(setup))
        future = self._client.submit(
            play, edition(), self._parcels[setup.identity], first, count, log_first, pure=False
        )
        while True:
            self._halt.check()
            try:
                chunk: Chunk = future.result(timeout=0.5)
                return chunk
            except TimeoutError:
                continue
            except self._lost:
                raise InputError(f"Several workers died on the games from {first:,}. They may lack memory.") from None
            except (CancelledError, OSError):
                raise InputError(
                    "The cluster's scheduler was lost. What --out keeps is safe: run the command again."
                ) from None
