"""The adapter, through which a designer's class is played. It checks each answer, and holds the one loop of play."""

import inspect
import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any, cast

import numpy as np

from steelyard.simulator.errors import Broken, brief
from steelyard.simulator.game import Json
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.rng import copier, copy_of
from steelyard.simulator.stream import Stream
from steelyard.simulator.teams import Teams

_NOT_SEATS = {bool, np.bool_}
_SEVERAL = list, tuple, set, frozenset, range, np.ndarray
_OR_ROWS = " If several tables have that id, give its row."
GETS_A_DICT = "When seat() gives a list, those seats choose at once, and `play` gets a dict from seat to move."
Blaming = Callable[..., AbstractContextManager[None]]
"""A function that gives a context, in which any exception is reported as the fault of the designer's file."""


class Adapter:
    """Calls a designer's class `kind`. `new` makes a state from rules and a stream; `example` is one that it made."""

    def __init__(
        self,
        kind: Any,
        new: Callable[[Json, Stream], Any],
        example: Any,
        endings: Collection[str],
        teams: Callable[[int], Teams],
        blaming: Blaming,
    ) -> None:
        self.kind, self.new, self.blaming, self._endings = kind, new, blaming, endings
        self.teams = cache(teams)
        """The teams, for a number of seats."""
        optional = (hasattr(kind, name) for name in ("view", "sample", "features", "check", "copy"))
        self.has_view, self.has_sample, self.has_features, self._has_check, self.copies_itself = optional
        self.has_dealt = hasattr(example, "dealt")
        asked = "seat", "moves", "winners", "ending", "scores", "counters"
        getters: list[Any] = [_getter(example, name) if hasattr(example, name) else None for name in asked]
        self._seat, self._moves, self._winners, self._ending, self._scores, self._counters = getters
        self.has_scores, self.has_counters = bool(self._scores), bool(self._counters)
        self.has_no_secrets = not (self.has_view or self.has_sample)
        self._play, self._takes_rng = kind.play, len(inspect.signature(example.play).parameters) > 1
        is_method = inspect.isfunction(self._moves)
        seat = list(inspect.signature(example.moves).parameters.values())[:1] if is_method else []
        self.can_ask_seat = bool(seat)
        """Whether `moves` can be passed a seat, as a simultaneous turn needs."""
        self._always_asks_seat = any(one.name == "seat" and one.default is one.empty for one in seat)

    def play(self, state: Any, move: Any, rng: Stream) -> None:
        self._play(state, move, rng) if self._takes_rng else state.play(move)

    def play_on(
        self,
        state: Any,
        rng: Stream,
        picks: list[int],
        limit: int,
        choose: Callable[[Any, int, list[Any]], int | None],
        drawn: Sequence[Any],
        log: list[tuple[str, int, list[int]]] | None = None,
    ) -> Any:
        """Plays up to `limit` moves, and adds the index of each to `picks`. It gives `winners()` if it saw the end.

        `drawn` has an entry for each seat. If that is a stream, or while it is a list of 32-bit words, it picks the
        seat's moves at random. Otherwise `choose(state, seat, moves)` gives an index, or None to stop.
        `log` gets each move, seat and scores.

        Each pick of a simultaneous turn counts as a move. The state learns of none of them until all are in.
        """
        seats, at_once = len(drawn), False
        for _ in range(limit):
            if not at_once:
                if (winners := self._winners(state)) is not None:
                    return winners
                if type(seat := self._seat(state)) is not int or not 0 <= seat < seats:
                    movers, at_once = self._read_seats(seat, seats)
                    seat, held = movers[0], dict[int, Any]()
            if at_once:
                moves = self._moves(state, seat := movers[len(held)])
            else:
                moves = self._moves(state, seat) if self._always_asks_seat else self._moves(state)
            if type(moves) is not list or not moves:
                moves = self._listed(moves, seat if at_once else None)
            if not (luck := drawn[seat]):
                pick = choose(state, seat, moves)
            else:
                pick = luck.pop() * len(moves) >> 32 if type(luck) is list else luck._randbelow(len(moves))
            if pick is None:
                break
            text = "" if log is None else str(moves[pick])
            if not at_once:
                self._play(state, moves[pick], rng) if self._takes_rng else state.play(moves[pick])
            else:
                held[seat] = moves[pick]
                if len(held) == len(movers):
                    self.play_picks(state, held, rng)
                    at_once = False
            picks.append(pick)
            if log is not None:
                log.append((text, seat, self.scores(state, seats)))
        return None

    def play_picks(self, state: Any, picks: dict[int, Any], rng: Stream) -> None:
        """Plays a simultaneous turn, given each seat's move."""
        try:
            self.play(state, picks, rng)
        except Exception as error:
            error.add_note(f"{GETS_A_DICT} Here that was {brief(picks)}.")
            raise

    def play_randomly(self, state: Any, seats: int, rng: Stream, limit: int, until: int | None = None) -> int:
        """Plays up to `limit` random moves, stops early when the seat `until` is to move, and gives their number."""
        drawn = [None if seat == until else rng for seat in range(seats)]
        self.play_on(state, rng, picks := list[int](), limit, lambda *_: None, drawn)
        return len(picks)

    def movers(self, state: Any, seats: int) -> tuple[list[int], bool]:
        """The seats to move, in rising order, and whether the turn is simultaneous."""
        given = self._seat(state)
        return ([given], False) if type(given) is int and 0 <= given < seats else self._read_seats(given, seats)

    def first_mover(self, state: Any, seats: int) -> int:
        """The seat to move, or -1 if the turn is simultaneous."""
        if type(given := self._seat(state)) is int and 0 <= given < seats:
            return given
        movers, at_once = self._read_seats(given, seats)
        return -1 if at_once else movers[0]

    def _read_seats(self, given: Any, seats: int) -> tuple[list[int], bool]:
        at_once = isinstance(given, _SEVERAL) and getattr(given, "ndim", 1) == 1
        listed = list(given) if at_once else [given]
        # True equals 1, so [True, False] would pass for two seats.
        if not all(seat in range(seats) for seat in listed) or (at_once and _NOT_SEATS & {*map(type, listed)}):
            advice = "A rule option or class attribute called `players` sets their number."
            raise Broken(f"seat() gave {brief(given)}, and the seats are 0 to {seats - 1}. {advice}")
        if not at_once:
            return [int(given)], False
        if not listed:
            raise Broken("The game is not over, but seat() gave no seat.")
        if len(movers := sorted({*map(int, listed)})) < len(listed):
            raise Broken(f"seat() gave {brief(given)}, which lists a seat twice. Each seat makes one pick in a turn.")
        if not self.can_ask_seat:
            raise Broken(
                f"seat() gave {brief(given)}, so each is asked for its own moves. Write `def moves(self, seat)`."
            )
        return movers, True

    def moves(self, state: Any, seat: int, at_once: bool) -> list[Any]:
        """A seat's legal moves. `at_once` is true on a simultaneous turn."""
        moves = self._moves(state, seat) if at_once or self._always_asks_seat else self._moves(state)
        return moves if type(moves) is list and moves else self._listed(moves, seat if at_once else None)

    @staticmethod
    def _listed(moves: Any, seat: int | None) -> list[Any]:
        if type(moves) is not list and moves is not None:
            # A set's order differs from one start of Python to the next.
            moves = sorted(moves, key=str) if isinstance(moves, set | frozenset) else list(moves)
        if not moves and seat is not None:
            raise Broken(f"seat() lists seat {seat}, but moves({seat}) gave no move. Let it pass, or leave it out.")
        if not moves:
            raise Broken("The game is not over, but moves() gave no move. Add a move that passes, or end the game.")
        return cast(list[Any], moves)

    def winners(self, state: Any, seats: int) -> list[int] | None:
        return None if (winners := self._winners(state)) is None else self._read_winners(winners, seats)

    def _read_winners(self, winners: Any, seats: int) -> list[int]:
        is_one = type(winners) is list and len(winners) == 1 and type(winners[0]) is int
        if is_one and 0 <= winners[0] < seats and not self.teams(seats).together:
            return [winners[0]]
        listed = isinstance(winners, list | tuple | set | range)
        # True equals 1, so [True, False] would pass for a shared win.
        found = {*winners} if listed and _NOT_SEATS.isdisjoint(map(type, winners)) else {-1}
        if not found.issubset(range(seats)) or len(found) != len(winners):
            raise Broken(f"winners() gave {brief(winners)}. Give a list of seats from 0 to {seats - 1}, or None.")
        if (teams := self.teams(seats)).together:
            teams.check(mask_of(map(int, winners)))
        return sorted(map(int, winners))

    def ending(self, state: Any, winners: list[int] | None, seats: int) -> str:
        if winners is None or not self._ending:
            is_lost = "lost" in self._endings and self.teams(seats).is_cooperative
            return "unfinished" if winners is None else "won" if winners else "lost" if is_lost else "draw"
        if (ending := self._ending(state)) not in self._endings or ending == "unfinished":
            raise Broken(f"ending() gave {brief(ending)}, which the class does not list in `endings`.")
        return str(ending)

    def scores(self, state: Any, seats: int) -> list[int]:
        if not self.has_scores:
            return [0] * seats
        scores = self._scores(state)
        if isinstance(scores, list | tuple | np.ndarray) and len(scores) == seats:
            whole = list(map(int, scores))
            if whole == list(scores) and min(whole) >= -(2**31) and max(whole) < 2**31:
                return whole
        raise Broken(f"scores() gave {brief(scores)}. Give a list of {seats} whole numbers.")

    def counters(self, state: Any, names: Sequence[str]) -> list[int]:
        counted = dict(self._counters(state)) if self.has_counters else {}
        counts = [counted.pop(name, 0) for name in names]
        if counted or (whole := list(map(int, counts))) != counts:
            told = brief(self._counters(state))
            raise Broken(f"counters() gave {told}. Give whole numbers, under the names that it starts with.")
        return whole

    def counter_names(self, state: Any) -> list[str]:
        return list(map(str, self._counters(state)))

    def dealt(self, state: Any, seat: int, components: Mapping[Any, int]) -> list[int]:
        """The index of each component that was dealt to a seat, listed as often as it was dealt."""
        if stray := set(dealt := list(state.dealt(seat))) - components.keys():
            raise Broken(f"dealt() gave {brief(stray.pop())}, which the class does not list in `components`.{_OR_ROWS}")
        return [components[id_] for id_ in dealt]

    def check(self, state: Any) -> None:
        if self._has_check and isinstance(passed := state.check(), bool | np.bool_) and not passed:
            raise Broken("check() gave False.")

    def copier(self, state: Any, rng: Stream) -> Callable[[], Any]:
        """A function that makes fresh copies of a state, whose later chance comes from `rng`."""
        return state.copy if self.copies_itself else copier(state, rng)

    def copy(self, state: Any, rng: Stream) -> Any:
        """One such copy."""
        return state.copy() if self.copies_itself else copy_of(state, rng)

    def resample_hidden(self, state: Any, seat: int, rng: Stream) -> Any:
        """Deals again, in place, all that a seat cannot see, if the class can. It gives the state."""
        if self.has_sample:
            state.sample(seat, rng)
        return state

    def view(self, state: Any, seat: int, rng: Stream) -> Any:
        """What a user's strategy is shown. It is always a copy, so that the strategy cannot change the game."""
        if self.has_view:
            return copy_of(state.view(seat), rng)
        return self.resample_hidden(copy_of(state, rng), seat, rng)


def _getter(state: Any, name: str) -> Callable[[Any], Any]:
    """The fastest function that asks any state for `name`, which may be a method or an attribute."""
    if inspect.isfunction(method := inspect.getattr_static(type(state), name, None)):
        return method
    return partial(_ask_by_name, name) if callable(getattr(state, name)) else operator.attrgetter(name)


def _ask_by_name(name: str, state: Any) -> Any:
    return getattr(state, name)()
