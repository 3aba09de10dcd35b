"""Playing a chunk of a plain game as machine code."""

import hashlib
import threading
import zlib
from functools import cache
from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import DEALT, Array, Chunk, MoveLog
from steelyard.simulator.halt import Halt
from steelyard.simulator.native import driver
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.native.machine import Machine
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import keys_of

_ROOM, _BATCH = 1 << 17, 4096
"""The words of courses after which they are hashed, and the most games between two looks at a machine's wear."""
_LONGEST_GAME = 1 << 27
"""No more moves than this fit in the heap."""
_machine, _lock, _last = cache(Machine), threading.Lock(), list[object]()
"""A process has one machine, so that steelyard's own functions are translated only once. `_last` is its game."""


def play_natively(game: PlainGame, setup: Conditions, chunk: Chunk, log_first: int, halt: Halt) -> dict[int, Bail]:
    """Fills a blank chunk's rows and move logs. It gives the games that it left for Python, by index."""
    with _lock:
        _machine().refresh()
        if _last != [game.adapter]:
            _last[:] = [game.adapter]
            _machine().forgive()
        return _play_forks(game, setup, chunk, halt) if setup.forked else _play(game, setup, chunk, log_first, halt)


def _starts(game: PlainGame, setup: Conditions, chunk: Chunk) -> tuple[Array, list[Any]]:
    """`Table.starts` and `Table.rules`."""
    deals, rules_at = chunk.index // setup.repeats, game.arguments(setup)
    numbers: Array = np.zeros(len(chunk), np.uint64)
    rules: list[Any] = [(rules_at(0), ())]
    if game.factions:
        names, numbers = np.unique([rules_at(deal)["factions"] for deal in deals.tolist()], return_inverse=True)
        rules = [(rules_at(0) | {"factions": name}, (zlib.crc32(name.encode()),)) for name in names.tolist()]
    keys = [keys_of(setup.seed, chunk.index, seat) for seat in range(len(setup.strategies))]
    columns = chunk.index, game.chance_keys(setup.rules, setup.seed, deals), numbers, *keys
    return np.column_stack([column.astype(np.uint64) for column in columns]), rules


def _play(game: PlainGame, setup: Conditions, chunk: Chunk, log_first: int, halt: Halt) -> dict[int, Bail]:
    seats, limit, (starts, rules) = len(setup.strategies), setup.rules.max_moves, _starts(game, setup, chunk)
    widths = np.cumsum([driver.SCORES, seats, chunk.counters.shape[1], chunk.component_events[0].size]).tolist()
    rows, progress = np.zeros((len(chunk), widths[-1]), np.int64), np.zeros(2, np.int64)
    courses, bails = np.empty(_ROOM + min(limit, _LONGEST_GAME) + 2, np.uint64), dict[int, Bail]()
    table = driver.Table(
        game.adapter,
        cast(Any, setup.strategies),
        halt,
        limit,
        list(game.counters(setup.rules)),
        {name: number for number, name in enumerate(game.endings)},
        game.component_numbers(setup.rules) if game.adapter.has_dealt else {},
        rules,
        progress.ctypes.data,
        starts.ctypes.data,
        rows.ctypes.data,
        courses.ctypes.data,
        widths[-1],
        _ROOM,
    )
    while (first := int(progress[driver.NOW])) < len(chunk):
        keeps_log, progress[driver.USED] = chunk.first + first < log_first, 0
        stop = min(len(chunk), first + (1 if keeps_log else _BATCH))
        result = _machine().call(driver.play_games, table, stop, keeps_log, halt=halt)
        stop = int(progress[driver.NOW])
        chunk.trace[first:stop] = _traces(courses, rows[first:stop, driver.COURSE_END])
        if isinstance(result, Bail):
            is_grave = result.lasting or result.runaway
            bails |= dict.fromkeys(
                range(chunk.first + stop, chunk.stop if is_grave else chunk.first + stop + 1), result
            )
            progress[driver.NOW] = len(chunk) if is_grave else stop + 1
        elif result:
            moves, movers, scores = map(list, zip(*result, strict=True))
            chunk.move_logs.append(MoveLog(chunk.first + first, moves, np.array(scores, np.float32), movers))
    fixed, chunk.scores[:], chunk.counters[:], dealt = np.split(rows, widths[:-1], axis=1)
    chunk.winners[:], chunk.end[:], chunk.length[:] = fixed.T[: driver.COURSE_END]
    chunk.component_events[:] = DEALT * dealt.reshape(chunk.component_events.shape)
    return bails


def _traces(courses: Array, ends: Array) -> Array:
    words, stops, hashed = courses.data, ends.tolist(), hashlib.blake2b
    digests = [
        hashed(words[start:stop], digest_size=8).digest() for start, stop in zip([0, *stops], stops, strict=False)
    ]
    return np.frombuffer(b"".join(digests), "<u8")


def _play_forks(game: PlainGame, setup: Conditions, chunk: Chunk, halt: Halt) -> dict[int, Bail]:
    def run(function: Any, *arguments: Any) -> Any:
        if isinstance(result := _machine().call(function, *arguments, halt=halt), Bail):
            raise _Bailed(result)
        return result

    try:
        game.fill_forked(setup, chunk, halt, run)
    except _Bailed as bailed:
        return dict.fromkeys(chunk.index.tolist(), bailed.args[0])
    return {}


class _Bailed(Exception):
    pass
