"""Playing a plain game on both engines: machine code first, and Python for the games that it gives up.

Python is the definition. So it also plays a few games that machine code finished, and those must be the same.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import cast
from weakref import WeakKeyDictionary

from steelyard.simulator.chunk import Chunk, Scattered
from steelyard.simulator.errors import CompilerFault, InputError, NeedsPython
from steelyard.simulator.game import Game
from steelyard.simulator.halt import Halt, Halted
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.players import Conditions
from steelyard.simulator.user.class_game import ClassGame
from steelyard.simulator.user.notebooks import file_name
from steelyard.simulator.user.runaways import AT_RANDOM, cause_of
from steelyard.simulator.user.source import Source

_ANYWAY = "If that is meant, use --engine python."
_RANDOM_GAMES, _ROUNDS = 32, 12
_ONE_IN, _ONE_IN_SEARCHES = 1021, 2039
"""How seldom Python checks a game of a run. They are primes, so that the checks go round all line-ups and repeats."""

_lasting: WeakKeyDictionary[Source, str] = WeakKeyDictionary()
"""The files whose games change what outlives them, each with the cause. Machine code would not see those changes."""


def play(game: ClassGame, setup: Conditions, first: int, count: int, log_first: int, halt: Halt) -> Chunk:
    """Plays a chunk as `Game.play` does, in machine code as far as that can."""
    chunk, bails = _natively(game, setup, first, count, log_first, halt)
    if bails:
        again = _in_python(game, setup, sorted(bails), log_first, halt)
        for name, column in chunk.columns():
            column[again.index - first] = getattr(again, name)
        logs = {log.index: log for log in (*chunk.move_logs, *again.move_logs)}
        chunk = replace(chunk, move_logs=[logs[index] for index in sorted(logs)], interpreted=bails)
    # The last of each stretch, so that a short run of slow games does not wait for Python.
    step = _ONE_IN_SEARCHES if any(cast(PlainPlayer, one).searches for one in setup.strategies) else _ONE_IN
    sampled = range(first + (-first - 1) % step, chunk.stop, step)
    _compare(game, setup, chunk, [index for index in sampled if index not in bails], log_first, halt)
    return chunk


@contextmanager
def leaving_no_mark(game: Game) -> Iterator[None]:
    """For games with a bot that the user did not seat. If it keeps a memory, others may still play in machine code."""
    source = game.code if isinstance(game, ClassGame) and game.code not in _lasting else None
    try:
        yield
    finally:
        if source:
            _lasting.pop(source, None)


def needs_python(source: Source) -> bool:
    return source in _lasting


def warm_up(game: ClassGame, setup: Conditions) -> None:
    _natively(game, _cut_short(setup, len(setup.strategies)), 0, 1, 0, Halt())


def rehearse(game: ClassGame, setup: Conditions, seconds: float, log_first: int, halt: Halt) -> list[str | None]:
    """Does `Game.rehearse`, with whole games at random, and then with games between the run's own players."""
    seats = len(setup.strategies)
    if not any(cast(PlainPlayer, player).choose for player in setup.strategies):
        return _whole_games(game, setup, seconds, log_first, halt)
    causes = _whole_games(game, replace(setup, strategies=(AT_RANDOM,) * seats), seconds / 2, log_first, halt)
    if all(causes):
        return causes
    # Nothing tells how slow a player is, so each game may be twice as long as the last, until the time is used.
    theirs, spent = list[str | None](), 0.0
    while len(theirs) < _ROUNDS and (spent < seconds / 4 or not theirs):
        short, index = _cut_short(setup, seats << len(theirs)), len(theirs) * setup.repeats
        chunk, bails = _natively(game, short, index, 1, log_first, halt)
        theirs.append(bails.get(index))
        spent += 0 if bails else _compare(game, short, chunk, [index], log_first, halt)
    return theirs if all(theirs) else causes + theirs


def _whole_games(game: ClassGame, setup: Conditions, seconds: float, log_first: int, halt: Halt) -> list[str | None]:
    chunk, bails = _natively(game, setup, 0, _RANDOM_GAMES, log_first, halt)
    for index in range(_RANDOM_GAMES):
        if index not in bails and (seconds := seconds - _compare(game, setup, chunk, [index], log_first, halt)) < 0:
            break
    return [bails.get(index) for index in range(_RANDOM_GAMES)]


def _cut_short(setup: Conditions, moves: int) -> Conditions:
    return replace(setup, rules=setup.rules.model_copy(update={"max_moves": min(moves, setup.rules.max_moves)}))


def _natively(
    game: ClassGame, setup: Conditions, first: int, count: int, log_first: int, halt: Halt
) -> tuple[Chunk, dict[int, str]]:
    """The games as machine code plays them, and the cause of each that it left for Python, by index."""
    if game.code in _lasting:
        raise NeedsPython(_lasting[game.code])
    chunk = game.blank_for(setup, first, count)
    try:
        from steelyard.simulator.native.playing import play_natively  # LLVM is slow to import.

        with game.playing:
            bails = play_natively(game, setup, chunk, log_first, halt)
    except Exception as error:
        if isinstance(error, Halted | InputError) or setup.engine == "native":
            raise
        raise CompilerFault(f"Compiling {game.spec} failed, with {type(error).__name__}: {error}.") from None
    causes = {bail: cause_of(game, bail) for bail in dict.fromkeys(bails[index] for index in sorted(bails))}
    for bail, cause in causes.items():
        if bail.runaway:
            raise InputError(f"{game.spec} cannot be played, because {cause}.\n{_ANYWAY}")
        if bail.lasting:
            # What a strategy keeps in a file of its own does not touch the game's other players.
            path = bail.path and os.path.abspath(file_name(bail.path))
            if path not in {player.code.path for player in setup.strategies if player.code} - {game.code.path}:
                _lasting[game.code] = cause
            raise NeedsPython(cause)
    return chunk, {index: causes[bail] for index, bail in bails.items()}


def _in_python(game: ClassGame, setup: Conditions, indices: Sequence[int], log_first: int, halt: Halt) -> Chunk:
    chunk = Scattered(**vars(game.blank_for(setup, indices[0], len(indices))), indices=indices)
    game.fill(setup, chunk, log_first, halt)
    return chunk


def _compare(game: ClassGame, setup: Conditions, chunk: Chunk, indices: list[int], log_first: int, halt: Halt) -> float:
    """Plays some of a chunk's games in Python, and raises if they differ. Gives the seconds that it took."""
    if not indices:
        return 0
    start = time.thread_time()
    try:
        again = _in_python(game, setup, indices, log_first, halt)
    except InputError:
        raise CompilerFault(f"Machine code finished a game of {game.spec} in which Python meets an error.") from None
    for row, index in enumerate(indices):
        if _account(chunk, index - chunk.first, index) != _account(again, row, index):
            raise CompilerFault(f"Machine code and Python differ on game {index:,} of {game.spec}.")
    return time.thread_time() - start


def _account(chunk: Chunk, row: int, index: int) -> list[object]:
    """All that a chunk says of one game, in a form that can be compared."""
    logs = [(list(log.moves), log.progress.tolist(), list(log.movers)) for log in chunk.move_logs if log.index == index]
    return [*(column[row].tolist() for _, column in chunk.columns()), logs]
