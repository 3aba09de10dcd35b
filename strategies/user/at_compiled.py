"""Hosting a user's strategy at a compiled game, whether it is a plain function, `@batched` or `@compiled`."""

import dis
import inspect
import linecache
import re
from collections import namedtuple
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, NoReturn

import numba
import numpy as np

from steelyard.simulator.chunk import Array
from steelyard.simulator.compiled import loop
from steelyard.simulator.compiled.contract import CompiledRules
from steelyard.simulator.compiled.driver import Batch, BatchPlayer, KernelPlayer, known_address
from steelyard.simulator.compiled.jit import Record, bind, checked_kernel, entry, tell_typing
from steelyard.simulator.compiled.layouts import AGENT_FIELDS, layout, new
from steelyard.simulator.errors import InputError, brief, hint, tell_legal
from steelyard.simulator.players import Player
from steelyard.simulator.stream import Stream, Streams
from steelyard.strategies.user import kernels
from steelyard.strategies.user.decorators import kind_of
from steelyard.strategies.user.strategy import UserStrategy


def host(game: CompiledRules, strategy: UserStrategy, random_cost: float) -> Player:
    kind = kind_of(strategy.function)
    if strategy.takes_seat:
        raise InputError(f"{strategy.label} has a parameter `seat`. In {game.name}, read the seat from the view.")
    common = (strategy := strategy.beside(None)).as_player()
    if kind == "compiled":
        if strategy.packed:  # Numba keeps the first values that it finds in a function's globals, so it gets a copy.
            strategy = replace(strategy, home=strategy.packed.open())
        agent_state = new(layout(**AGENT_FIELDS, blank=game.views.VIEW))
        agent_state.noise, agent_state.blank = strategy.noise, _blank_view(game)[0]
        return CompiledUser(**common, cost=30 * random_cost, choose=None, agent_state=agent_state, strategy=strategy)
    ask = partial(_ask_batched if kind == "batched" else _ask_plain, strategy)
    cost = random_cost * (30 if kind == "batched" else 500)
    return BatchPlayer(**common, cost=cost, choose=ask, noise=strategy.noise)


def _blank_view(game: CompiledRules, count: int = 1) -> Array:
    blank = np.zeros(count, game.views.VIEW)
    for name, value in game.views.CONSTANTS.items():
        blank[name] = value
    return blank


def _show(batch: Batch, slots: Array) -> tuple[Array, Array, Array, Array]:
    """Fresh copies of the views and moves of these slots, with the moves' counts and codes."""
    game, counts = batch.game, np.zeros(len(slots), np.int64)
    game.step(kernels.count_all, batch.rules, batch.states, slots, counts)
    shape = len(slots), counts.max(initial=0)
    views, moves, codes = _blank_view(game, len(slots)), np.zeros(shape, game.views.MOVE), np.zeros(shape, np.int64)
    show_all = entry(kernels.show_all, game.kernels, views=game.views)
    show_all(batch.rules, batch.states, slots, counts, views, moves, codes)
    return views, moves, counts, codes


@cache
def _readable(name: str, dtype: np.dtype[np.void]) -> Any:
    if any(dtype[field].names for field in dtype.names or ()):  # Records within a record keep their own fields.
        return lambda values: np.array([tuple(values)], dtype).view(np.recarray)[0]
    return namedtuple(name, dtype.names or ())._make  # type: ignore[attr-defined]


def _fail(strategy: UserStrategy, batch: Batch, slot: int, cause: BaseException | str) -> NoReturn:
    seat, _, _, length = batch.game.step(loop.status_of, batch.states[slot])
    index = batch.chunk.first + int(batch.slots["row"][slot])
    raise strategy.failure(index, f"as seat {seat}, after {length} {batch.game.unit}", cause) from None


def _ask_plain(strategy: UserStrategy, batch: Batch, seat: int, slots: Array) -> Array:
    views, moves, counts, codes = _show(batch, slots)
    as_view, as_move = _readable("View", views.dtype), _readable("Move", moves.dtype)
    function, parameters, counters = strategy.function, dict(strategy.parameters), batch.streams(seat)
    chosen = np.zeros(len(slots), np.int64)
    for row, (slot, view) in enumerate(zip(slots.tolist(), views.tolist(), strict=True)):
        batch.halt.check()
        legal, rng = list(map(as_move, moves[row, : counts[row]].tolist())), Stream(int(counters[slot]))
        try:
            choice = function(as_view(view), legal.copy(), rng, **parameters)
        except (Exception, SystemExit) as error:
            _fail(strategy, batch, slot, error)
        if not isinstance(choice, tuple) or choice not in legal:
            _fail(strategy, batch, slot, strategy.not_a_move(choice, legal))
        chosen[row], counters[slot] = codes[row, legal.index(choice)], rng.counter
    return chosen


def _ask_batched(strategy: UserStrategy, batch: Batch, seat: int, slots: Array) -> Array:
    views, moves, counts, codes = _show(batch, slots)
    if not len(slots):
        return slots
    legal, rng = np.arange(moves.shape[1]) < counts[:, None], Streams(batch.streams(seat)[slots])
    try:
        arguments = views.view(np.recarray), moves.view(np.recarray), legal, rng
        picks = np.asarray(strategy.function(*arguments, **dict(strategy.parameters)))
    except (Exception, SystemExit) as error:
        if len(slots) > 1:  # Find the game that it fails in.
            for half in np.array_split(slots, 2):
                _ask_batched(strategy, batch, seat, half)
        _fail(strategy, batch, slots[0], error)
    if picks.shape != slots.shape or picks.dtype.kind not in "iu":
        cause = f"It should return {len(slots)} whole numbers, an index for each game, not {brief(picks)}."
        _fail(strategy, batch, slots[0], cause)
    for row in np.flatnonzero((picks < 0) | (picks >= counts)):
        cause = f"It chose move {picks[row]}, and the legal moves are 0 to {counts[row] - 1}."
        _fail(strategy, batch, slots[row], cause)
    batch.streams(seat)[slots] = rng.counters
    return np.take_along_axis(codes, picks[:, None].astype(np.int64), axis=1)[:, 0]


@dataclass(frozen=True, kw_only=True)
class CompiledUser(KernelPlayer):
    strategy: UserStrategy

    def address(self, game: CompiledRules, *arguments: Record) -> int:
        try:
            return known_address(_compile(game.kernels, game.views, self.strategy), *arguments)
        except KeyError as error:  # How Numba reports a field that a record lacks.
            fields = [*game.views.VIEW.names, *game.views.MOVE.names]
            cause = f"A view or a move has no field {error}. {hint(str(error.args[0]), fields)}"
            raise InputError(f"The strategy {self.name} cannot be compiled.\n{cause}") from None
        except numba.core.errors.NumbaError as error:
            raise InputError(f"The strategy {self.name} cannot be compiled.\n{self._locate(error)}") from None

    def _locate(self, error: Exception) -> str:
        """The user's line and the cause of an error in compiling. For an undefined name, Numba blames our line."""
        place, _, cause = tell_typing(error).rpartition("\n")
        if "choice = user(" not in place:
            return f"{place}\n{cause}".strip()
        code, name = self.strategy.function.__code__, re.search(r"name '(\w+)'", cause)
        steps = [step for step in dis.get_instructions(code) if name and step.argval == name[1]]
        lines = [step.positions.lineno for step in steps if step.positions]
        number = next(filter(None, lines), code.co_firstlineno)
        return f"{code.co_filename}, line {number}: {linecache.getline(code.co_filename, number).strip()}\n{cause}"

    def blame(self, batch: Batch, seat: int, slot: int, error: Exception) -> NoReturn:
        if isinstance(error, kernels.NotAMove):
            _, moves, _, _ = _show(batch, np.array([slot]))
            legal = tell_legal([*map(_readable("Move", moves.dtype), moves[0].tolist())])
            _fail(self.strategy, batch, slot, f"It returned a move that is not one of the legal moves; {legal}.")
        # Compiled code has no line numbers, but the same function in Python usually fails the same way.
        _ask_plain(self.strategy, batch, seat, np.array([slot]))
        _fail(self.strategy, batch, slot, error)


@cache
def _compile(rules: Any, views: Any, strategy: UserStrategy) -> Any:
    """Makes a kernel that asks a user's function. It is not cached on disk: code that it calls may change unseen."""
    function, values = strategy.function, dict(strategy.parameters)
    checked_kernel(function)  # Again, in case it reached this process as a pickle.
    extras = list(inspect.signature(function).parameters.values())[3:]
    moves = views.MOVE, views.MOST_MOVES
    parameters = tuple(values.get(extra.name, extra.default) for extra in extras)
    menu = layout(shown=views.VIEW, kept=moves, given=moves)
    return bind(kernels.ask_compiled, game=rules, views=views, user=function, PARAMETERS=parameters, MENU=menu)
