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
from steelyard.simulator.openspiel.sampling import SAMPLERS, TERMINAL, is_honest

_SECONDS, _BYTES = 60, 4 << 30
_MOST_SEATS, _MOST_GAMES, _MOVES, _LONGEST, _DECISIONS = 16, 200, 3000, 10_000, 60
_UNSEEDED = "it draws on a generator of its own that cannot be seeded, so a seed would not give the same games again"


@dataclass(frozen=True)
class Findings:
    """What some random games showed."""

    moves: float
    branching: float
    outcomes: float
    """How many outcomes of chance there are to choose among, for each move."""
    returns: list[list[float]]
    """Those of each game that ended."""
    first_movers: set[int]
    has_deal: bool
    rolls_in_play: bool
    remarks: tuple[str, ...] = ()
    """OpenSpiel's own warnings about the game."""


class _Counting(Random):
    """Counts the draws of a game, and the outcomes that they chose among."""

    draws = outcomes = 0

    def random(self) -> float:
        self.draws += 1
        return super().random()

    def choice(self, seq: Any) -> Any:
        self.outcomes += len(seq)
        return super().choice(seq)

    def choices(self, population: Any, *given: Any, **named: Any) -> list[Any]:
        self.outcomes += len(population)
        return super().choices(population, *given, **named)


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
    if name == "chat_game":
        raise Broken("it needs a language model, and would otherwise be scored by a mock of one")
    if not 1 <= loaded.seats <= _MOST_SEATS:
        raise Broken(f"it has {loaded.seats} players, and steelyard seats 1 to {_MOST_SEATS}")
    if loaded.rolls_itself and not own_seed(name):
        raise Broken(_UNSEEDED)
    lengths, choices, returns, first_movers, has_deal, rolls = list[int](), list[int](), [], set(), False, False
    dice = _Counting(0)
    for seed in range(1 if loaded.solver_seconds else _MOST_GAMES):
        dice.draws, before = 0, len(choices)
        position = Position(loaded, dice, has_texts=False)
        dealt = dice.draws
        if position.player == TERMINAL:
            raise Broken("it can be over before its first move")
        first_movers.add(position.player)
        choices += [len(moves) for legal in _turns(position, dice, Random(seed + 1)) for moves in legal.values()]
        lengths.append(len(choices) - before)
        returns += [[*map(float, position.state.returns())]] if position.player == TERMINAL else []
        has_deal, rolls = has_deal or dealt > 0, rolls or dice.draws > dealt
        if len(choices) > _MOVES and seed >= 3:
            break
    # One copy of the game has played others before, and one is fresh.
    for seed in range(min(len(lengths) - 1, 1 + int(100 / fmean(lengths)), 8)):
        if _outcome(loaded, seed) != _outcome(Loaded(name, parameters), seed):
            raise Broken(_UNSEEDED)
    return Findings(
        fmean(lengths), fmean(choices), dice.outcomes / len(choices), returns, first_movers, has_deal, rolls
    )


def _is_sound(name: str, parameters: Parameters, sampler: str) -> bool:
    """Whether a sampler passes its test at many decisions. If it never changes a thing, the secrets lie elsewhere."""
    loaded, rng, tested, varies = Loaded(name, parameters), Random(0), 0, False
    while tested < _DECISIONS:
        position = Position(loaded, rng, has_texts=False)
        met = [(position.state.clone(), seat) for legal in _turns(position, rng, rng) for seat in legal]
        for state, seat in rng.sample(met, min(len(met), 10)):
            if not is_honest(sampler, loaded, state, seat, rng):
                return False
            tested, varies = (
                tested + 1,
                varies or SAMPLERS[sampler](loaded, state, seat, rng).history() != state.history(),
            )
    return varies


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
        reply: tuple[Any, str | None] = work(*arguments), None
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
def find_sampler(name: str, parameters: Parameters) -> str | None:
    """The first of `SAMPLERS` that passes its test, in a game that hides something."""
    return next((sampler for sampler in SAMPLERS if _apart(_is_sound, name, parameters, sampler)[0]), None)
