"""A designer's compiled game: their functions, run by the same driver as the built-in games."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.compiled import loop
from steelyard.simulator.compiled.driver import KernelPlayer
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.compiled.jit import Record, checked_kernel, kernel, tell_typing
from steelyard.simulator.compiled.layouts import AGENT_STATE, STATUS, layout, new
from steelyard.simulator.compiled.streams import STREAM
from steelyard.simulator.contents import contents, named_values
from steelyard.simulator.errors import Broken, InputError, brief
from steelyard.simulator.game import Chance, Json
from steelyard.simulator.halt import Halt, Halted, interruptibly
from steelyard.simulator.plain.fields import readable
from steelyard.simulator.players import Conditions
from steelyard.simulator.reading.text import read_text
from steelyard.simulator.stream import Stream
from steelyard.simulator.teams import MAX_SEATS, alike
from steelyard.simulator.user import kernels as templates
from steelyard.simulator.user.contract import GameFile, UserGame, declarations, read_options
from steelyard.simulator.user.source import hash_text

_REQUIRED = {
    "set_up": "def set_up(rules, state, rng): deals a new game",
    "count_moves": "def count_moves(rules, public, private): the number of legal moves",
    "nth_move": "def nth_move(rules, public, private, n): the n-th of them, as a whole number",
    "play": "def play(rules, state, move, rng): makes a move",
}
_FIELD_TYPES = {bool: "?", int: "i8", float: "f8"}
_MOST_MOVES = 4096


@dataclass(frozen=True, kw_only=True, eq=False)
class UserCompiledGame(UserGame, CompiledGame):
    @contextmanager
    def _telling(self, rules: Record) -> Iterator[None]:
        with self.file.blaming():
            try:
                yield
            except numba.core.errors.NumbaError as error:
                place, _, cause = (told := tell_typing(error)).rpartition("\n")
                if os.path.basename(self.code.path) not in place:
                    self._play_uncompiled(rules)
                    told = cause
                raise Broken(f"It cannot be compiled.\n{told}") from None
            except (InputError, Halted):
                raise
            except Exception:
                # Compiled code has no line numbers, but Python usually fails alike.
                self._play_uncompiled(rules)
                raise

    def _play_uncompiled(self, rules: Record) -> None:
        user, rng = self.code.module, Stream()
        for _ in range(200):
            state = new(self.state)
            user.set_up(rules, state, rng)
            for _ in range(min(2000, rules.max_moves)):
                if state.public.end or not 0 <= state.public.seat < rules.players:
                    break
                view = rules, state.public, state.private[state.public.seat]
                if (count := int(user.count_moves(*view))) > 0:
                    user.play(rules, state, user.nth_move(*view, rng.randrange(count)), rng)
                state.public.length += 1

    def step(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._telling(self.packed(self.options())):
            return super().step(function, *arguments)

    def chance(self, rules: Any) -> Chance:
        found, rng = Chance.NONE, Stream()
        for index in range(100):
            match = self.deal(rules, 0, index)
            dealt = int(match.state.chance.counter)
            found = found if dealt == int(match.state.origin) else Chance.DEAL
            for _ in range(200):
                if not (moves := match.moves()):
                    break
                match.play(rng.choice(moves))
                if int(match.state.chance.counter) != dealt:
                    return Chance.DURING_PLAY
        return found

    def never_apart(self, rules: Any) -> list[list[int]]:
        seats, results = len(self.sides(rules)), list[int]()
        anyone = KernelPlayer(name="random", identity={}, cost=0, choose=None, agent_state=new(AGENT_STATE))
        setup = Conditions(rules=rules, strategies=(anyone,) * seats)
        with suppress(InputError):  # The run itself tells of a crash.
            results = interruptibly(lambda halt: self.play(setup, 0, 64, log_first=0, halt=halt)).winners.tolist()
        return alike([list(range(seats))], results)

    def prepare(self, setup: Conditions) -> None:
        with self._telling(self.packed(setup.rules)):
            super().prepare(setup)

    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        with self._telling(self.packed(setup.rules)):
            chunk = super().play(setup, first, count, log_first=log_first, halt=halt)
        with self.file.blaming():
            for winners in np.unique(chunk.winners).tolist() if self.together else ():
                self.teams(setup.rules).check(winners)
        return chunk


@dataclass
class _Numbers:
    """The `Notation` of a designer's compiled game: a move is its number, and a start is the key of its chance."""

    game: Callable[[], UserCompiledGame]

    def read_start(self, rules: Any, start: Json | None) -> tuple[Any, Record]:
        game, key = self.game(), (start or {}).get("chance", "0")
        if not re.fullmatch("[0-9a-f]{1,16}", str(key)) or set(start or {}) - {"chance"}:
            raise InputError('The start of this game\'s record is {"chance": up to 16 hexadecimal digits}.')
        state, chance = new(game.state), new(STREAM)
        chance.counter = int(str(key), 16)
        game.step(loop.set_up, game.packed(rules), state, chance)
        return rules, state

    def write_start(self, rules: Any, state: Record) -> Json:
        return {"chance": f"{state.origin:016x}"}

    def read_move(self, rules: Any, text: str) -> int:
        if not re.fullmatch("-?[0-9]{1,18}", text.strip()):
            raise InputError(f"{brief(text)} is not a move of this game. Write its number.")
        return int(text)

    def write_move(self, rules: Any, move: int) -> str:
        return str(move)

    def why_illegal(self, rules: Any, state: Record, move: int) -> str:
        return "it is not among the legal moves"

    def frame(self, rules: Any, state: Record) -> Json:
        public = {name: state.public[name] for name in state.public.dtype.names if name not in STATUS}
        private = state.private[: len(self.game().sides(rules))]
        unseen = {f"private {name}": private[name] for name in private.dtype.names}
        unseen |= {"hidden": state.hidden} if "hidden" in state.dtype.names else {}
        frame = {"fields": readable(public | unseen)}
        if show := getattr(self.game().code.module, "show", None):
            with self.game().file.blaming():
                return frame | {"text": str(show(state.public))}
        text = "\n".join(f"{name}: {value}" for name, value in public.items())
        return frame | {"text": text, "text_lists_fields": True}


def _constants(module: ModuleType) -> Json:
    """A module's numbers, strings and arrays, which Numba copies into the machine code, wherever they came from."""
    kinds = int, float, str, tuple, np.ndarray, np.generic
    return {name: contents(value) for name, value in named_values(module).items() if isinstance(value, kinds)}


def compiled_game(file: GameFile) -> UserCompiledGame:
    source, spec, module = file.source, file.spec, file.source.module
    if missing := [told for name, told in _REQUIRED.items() if not hasattr(module, name)]:
        raise InputError("\n  ".join([f"{spec} still needs:", *missing]))
    if not hasattr(module, "ENDINGS"):
        raise InputError(f'{spec} still needs its ENDINGS, such as ENDINGS = ["line", "full_board"].')
    given = inspect.signature(getattr(module, "options", lambda: None), eval_str=True).parameters
    options = read_options(list(given.values()), file)
    declared = declarations(module, options, file, str.upper)
    try:
        public, private, hidden = (layout(**getattr(module, name, {})) for name in ("PUBLIC", "PRIVATE", "HIDDEN"))
        public, private = (layout(**STATUS, **module.PUBLIC), private if private.itemsize else layout(nothing="i1"))
        fields = {name: _FIELD_TYPES[type(value)] for name, value in options()} | {"players": "i8"}
    except (TypeError, ValueError, KeyError) as error:
        advice = "Give fields as a dict, such as {'board': ('i1', 9)}, and options as numbers, True or False."
        raise InputError(f"In {spec}, a field or an option cannot be used: {error}. {advice}") from None
    secret = {"hidden": hidden} if hidden.itemsize else {}
    state = layout(public=public, private=(private, MAX_SEATS), **secret, origin="u8", chance=STREAM)

    def pack(rules: Any) -> Record:
        record = new(layout(**fields))
        for name, value in (dict(rules) | {"players": len(declared["sides"](rules))}).items():
            record[name] = value
        return record

    user = ModuleType(f"{module.__name__}_functions")
    defaults = {"score": kernel(templates.no_score), "imagine": kernel(templates.nothing_hidden), "GOAL": 1}
    vars(user).update(defaults | {name: value for name, value in vars(module).items() if not name.startswith("__")})
    for name in (name for name in (*_REQUIRED, "score", "imagine") if hasattr(module, name)):
        checked_kernel(getattr(module, name))

    # The name keys the cached machine code, which must also change with the templates, and with the designer's data.
    baked_in = read_text(templates.__file__), sorted(map(str, source.reads.everything())), _constants(module)
    kernels = ModuleType(f"{module.__name__}_rules_{hash_text(repr(baked_in))}")
    kernels.__file__, scope = source.path, vars(templates) | {"user": user, "UNFINISHED": len(declared["endings"])}
    for name, template in vars(templates).items():
        if inspect.isfunction(template) and template.__module__ == templates.__name__:
            bound = FunctionType(template.__code__, scope, name)
            bound.__qualname__ = f"{name}_{source.hash}"
            setattr(kernels, name, kernel(bound))
    shown = {"VIEW": layout(public=public, private=private), "MOVE": layout(number="i8")}
    vars(kernels).update(shown, MOST_MOVES=_MOST_MOVES, CONSTANTS={})

    progress = "a seat's score" if hasattr(module, "score") else None
    notation = _Numbers(lambda: game)
    game: UserCompiledGame = UserCompiledGame(
        **declared, progress=progress, kernels=kernels, views=kernels, state=state, pack=pack, notation=notation
    )
    return game
