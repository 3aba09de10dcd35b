"""Stopping the checks on loading when a game loops or grows without end.

Those checks run in Python, which cannot tell an endless loop from a slow one. Machine code can, since it gets through
minutes of Python's work in a second. So if the checks are slow, it plays some games beside them.
"""

import copy
import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.halt import Halt
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.players import Conditions
from steelyard.simulator.user.class_game import ClassGame
from steelyard.simulator.user.notebooks import file_name

_PATIENCE_SECONDS, _GAMES = 2, 500
AT_RANDOM = PlainPlayer(name="random", identity={}, cost=0, choose=None)


class _Stop(BaseException):
    """Raised in the thread that runs the checks. Like Ctrl-C, it passes through any `except Exception`."""


def cause_of(game: ClassGame, bail: Bail) -> str:
    place = os.path.basename(file_name(bail.path or game.code.path)) + f", line {bail.line}" * bool(bail.line)
    return f"{' '.join(bail.why.split())} ({place})"


def _runaway(game: ClassGame, rules: Any, halt: Halt) -> Bail | None:
    from steelyard.simulator.native.playing import play_natively  # LLVM is slow to import.

    twin = replace(game, adapter=copy.copy(game.adapter))  # Loading may yet change the adapter.
    setup = Conditions(rules=rules, strategies=(AT_RANDOM,) * len(game.sides(rules)))
    bails = play_natively(twin, setup, game.blank_chunk(rules, 0, _GAMES), 0, halt)
    return next((bail for bail in bails.values() if bail.runaway), None)


@contextmanager
def stopping_runaways(game: ClassGame, rules: Any) -> Iterator[None]:
    halt, thread, found = Halt(), ctypes.c_ulong(threading.get_ident()), list[Bail]()

    def look() -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(1e-5)  # Or each of LLVM's many calls would wait for the game to let go of Python.
        with suppress(Exception):  # Whatever else is amiss, the checks or the run will tell.
            if (bail := _runaway(game, rules, halt)) and not halt.flag[0]:
                found.append(bail)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Stop))
        sys.setswitchinterval(usual)

    (timer := threading.Timer(_PATIENCE_SECONDS, look)).start()
    try:
        yield
    except _Stop:
        raise InputError(f"{game.spec} cannot be played, because {cause_of(game, found[0])}.") from None
    finally:
        halt.set()
        timer.cancel()
