"""Trying a game under given parameters in a process of its own, since bad ones can make OpenSpiel abort or hang.

The games are seeded and counted, so that every machine finds the same.
"""

import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from statistics import fmean
from typing import Any

from steelyard.simulator.errors import Broken, InputError
from steelyard.simulator.openspiel.library import Loaded, Parameters, own_seed
from steelyard.simulator.openspiel.position import Position
from steelyard.simulator.openspiel.sampling import SAMPLERS, TERMINAL, fault_of

_SECONDS, _BYTES = 60, 4 << 30
_MOST_SEATS, _MOST_GAMES, _MOVES, _LONGEST, _DECISIONS = 16, 200, 3000, 10_000, 60
_UNSEEDED = "it draws on a generator of its own that cannot be seeded, so a seed would not give the same games again"
_SAMPLER_FAULTS = {
    "fails": "it has hidden information, and no working way to deal again what a seat cannot see",
    "leaks": "it has hidden information, and dealing that again would keep some of it",
}


@dataclass(frozen=True)
class Findings:
    """What some random games showed."""

    moves: float
    branching: float
    returns: list[list[float]]
    """Those of each game that ended."""
    first_movers: set[int]
    has_deal: bool
    rolls_in_play: bool
    remarks: tuple[str, ...] = ()
    """OpenSpiel's own warnings about the game."""


class _Counting(Random):
    draws = 0

    def random(self) -> float:
        self.draws += 1
        return super().random()


def _turns(position: Position, dice: Random, rng: Random) -> Iterator[dict[int, list[Any]]]:
    """Plays at random. Before each turn, it gives the moves of each seat that is to move."""
    for _ in range(_LONGEST):
        if position.player == TERMINAL:
            return
        movers = position.seat()
        legal = {seat: position.moves(seat) for seat in (movers if isinstance(movers, list) else [movers])}
        if not legal or not all(legal.values()):
            raise Broken("it comes to a position that is not the end, and has no legal move")
        yield legal
        picks = {seat: rng.choice(moves) for seat, moves in legal.items()}
        position.play(picks if isinstance(movers, list) else picks[movers], dice)


def _outcome(loaded: Loaded, seed: int) -> str:
    """Plays one game, as a person or a strategy would see it, and tells how it went."""
    position = Position(loaded, rng := Random(seed))
    for legal in _turns(position, rng, rng):
        position.view(min(legal)), position.scores()
    return f"{position.state.history()} {position.state.returns()}"


def _survey(name: str, parameters: Parameters) -> Findings:
    loaded = Loaded(name, parameters)
    if loaded.is_mean_field:
        raise Broken("it is a mean-field game, which has a crowd in place of seats, and so no winner")
    if not 1 <= loaded.seats <= _MOST_SEATS:
        raise Broken(f"it has {loaded.seats} players, and steelyard seats 1 to {_MOST_SEATS}")
    if loaded.rolls_itself and not own_seed(name):
        raise Broken(_UNSEEDED)
    lengths, choices, returns, first_movers, has_deal, rolls = list[int](), list[int](), [], set(), False, False
    for seed in range(1 if loaded.solver_seconds else _MOST_GAMES):
        position = Position(loaded, dice := _Counting(seed), has_texts=False)
        dealt, before = dice.draws, len(choices)
        if position.player == TERMINAL:
            raise Broken("it can be over before its first move")
        first_movers.add(position.player)
        choices += [len(moves) for legal in _turns(position, dice, Random(~seed)) for moves in legal.values()]
        lengths.append(len(choices) - before)
        returns += [position.state.returns()] if position.player == TERMINAL else []
        has_deal, rolls = has_deal or dealt > 0, rolls or dice.draws > dealt
        if len(choices) > _MOVES and seed >= 3:
            break
    # One copy of the game has played others before, and one is fresh.
    for seed in range(_MOST_GAMES, _MOST_GAMES + min(len(lengths), 1 + int(100 / fmean(lengths)), 12)):
        if _outcome(loaded, seed) != _outcome(Loaded(name, parameters), seed):
            raise Broken(_UNSEEDED)
    return Findings(fmean(lengths), fmean(choices), returns, first_movers, has_deal, rolls)


def _judge_sampler(name: str, parameters: Parameters, sampler: str) -> str | None:
    loaded, rng, left = Loaded(name, parameters), Random(0), _DECISIONS
    while left > 0:
        position = Position(loaded, rng, has_texts=False)
        met = [(position.state.clone(), seat) for legal in _turns(position, rng, rng) for seat in legal]
        for state, seat in rng.sample(met, min(len(met), 10)):
            if fault := fault_of(sampler, loaded, state, seat, rng):
                return fault
            left -= 1
    return None


def _plainly(error: Exception) -> str:
    """An error of OpenSpiel's on one line, without the place in its source or a list of all that it knows."""
    text = re.sub(r"\S+\.(cc|h):\d+ ", "", str(error)).partition("Available games are")[0]
    return " ".join(text.split())[:300].rstrip(".") or type(error).__name__


def _apart(work: Callable[..., Any], *arguments: Any) -> tuple[Any, str | None, str]:
    """Calls a function in a new process. Gives its result, or why there is none; and what OpenSpiel printed."""
    command, parcel = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"], (work, arguments)
    try:
        run = subprocess.run(command, input=pickle.dumps(parcel), capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        return None, f"OpenSpiel had not played a few games of it after {_SECONDS} seconds", ""
    printed = run.stderr.decode(errors="replace")
    if run.returncode or not (lines := run.stdout.split()):
        last = printed.strip().rpartition("\n")[2][:200]
        return None, "OpenSpiel crashes on it" + f" ({last})" * bool(last), printed
    result, failure = pickle.loads(bytes.fromhex(lines[-1].decode()))
    return result, failure, printed


def serve() -> None:
    """The other end of `_apart`."""
    with suppress(ImportError, ValueError):  # Not every system can limit a process.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_BYTES, _BYTES))
    work, arguments = pickle.load(sys.stdin.buffer)
    try:
        reply = work(*arguments), None
    except (Broken, InputError) as error:
        reply = None, str(error).rstrip(".")
    except MemoryError:
        reply = None, f"it needs more than {_BYTES >> 30} GB of memory"
    except Exception as error:
        reply = None, f"OpenSpiel says: {_plainly(error)}"
    print("\n", pickle.dumps(reply).hex())  # A game may print too.


@lru_cache(maxsize=1024)
def survey(name: str, parameters: Parameters) -> Findings | str:
    """What random games show, or a clause that says why the game cannot be played."""
    found, failure, printed = _apart(_survey, name, parameters)
    remarks = dict.fromkeys(re.findall(r"^Warning! (.*?\.)", printed, re.MULTILINE))
    return failure or Findings(**vars(found) | {"remarks": tuple(remarks)})


@lru_cache(maxsize=1024)
def find_sampler(name: str, parameters: Parameters) -> tuple[str | None, str]:
    """The first of `SAMPLERS` that passes the test, for a game that hides something; or None, and why none does."""
    faults = []
    for sampler in SAMPLERS:
        fault, failure, _ = _apart(_judge_sampler, name, parameters, sampler)
        if not (fault or failure):
            return sampler, ""
        faults.append(fault)
    return None, _SAMPLER_FAULTS["leaks" if "leaks" in faults else "fails"]
