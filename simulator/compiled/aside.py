"""Compiling strategies in other processes while this one compiles the loop, since Numba uses one core in each.

All that such a process hands back is a file in the cache. If it fails in any way, that file is missing, and the
strategy is compiled here as usual. It is a new interpreter that runs this module, and so nothing of the user's.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from steelyard.simulator.compiled import jit
from steelyard.simulator.cores import all_cores
from steelyard.simulator.halt import end_with

# -P keeps the current folder off the path, since a user's random.py may lie there.
_COMMAND = sys.executable or "", "-P", "-m", __name__


class _Aside:
    def __init__(self) -> None:
        self.orders: dict[jit.Order, bool] = {}
        """Each order that was taken, with whether it has been handed out."""
        self.children: list[subprocess.Popen[bytes]] = []

    def take(self, order: jit.Order) -> bool:
        is_built_in = all(module.startswith("steelyard.") for module in (order.module, order.game))
        if is_built_in and len(self.orders) < all_cores() - 1:
            self.orders.setdefault(order, False)
        return order in self.orders

    def swap(self, order: jit.Order) -> jit.Order:
        for own in [own for own, is_out in self.orders.items() if not is_out]:
            self.orders[order] = self.orders.pop(own)
            return own
        return order

    def start(self) -> None:
        for order in [order for order, is_out in self.orders.items() if not is_out]:
            self.orders[order], quiet = True, subprocess.DEVNULL
            with suppress(OSError):
                self.children.append(subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet))
                pickle.dump((os.getpid(), order), pipe := cast(IO[bytes], self.children[-1].stdin))
                pipe.flush()


@contextmanager
def strategies_aside() -> Iterator[None]:
    """Within this block, `jit.address` may leave a strategy for later, and give an address that must not be called.

    Processes are started for those strategies only if this one has something else to compile. The block waits for them.
    """
    token = jit.helper.set(aside := _Aside())
    try:
        yield
        for child in aside.children:
            child.wait()
    finally:
        jit.helper.reset(token)
        for child in aside.children:
            child.kill()
            with suppress(OSError):
                child.communicate()


def _serve() -> None:
    parent, order = pickle.load(sys.stdin.buffer)
    end_with(parent)
    gc.set_threshold(50_000)  # Collecting garbage as often as usual would take a tenth of the time.
    jit.fill(order)
    os._exit(0)  # The parent need not wait for Python to tidy up.


if __name__ == "__main__":
    _serve()
