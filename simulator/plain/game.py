"""The interpreted back end: a game that is a plain Python class."""

import hashlib
import threading
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from steelyard.simulator.chunk import DEALT, Array, Chunk, MoveLog
from steelyard.simulator.errors import InputError, brief, counted
from steelyard.simulator.game import Chance, IllegalMove, Json, Match
from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.rng import PrefetchedRng, RecordedRng, SharedRng, copier, draw_ahead
from steelyard.simulator.setups import Player, Setup
from steelyard.simulator.stream import Stream, keys_of
from steelyard.simulator.user.contract import Broken, UserGame

if TYPE_CHECKING:
    from steelyard.simulator.plain.match import PlainMatch


_NOT_SEATS = {bool, np.bool_}


class Turn(NamedTuple):
    """A decision, as a strategy of a plain game is asked for it."""

    game: "PlainGame"
    state: Any
    seat: int
    seats: int
    moves: Sequence[Any]
    rng: Stream
    halt: Halt
    game_index: int
    length: int


@dataclass(frozen=True, kw_only=True)
class PlainPlayer(Player):
    choose: Callable[[Turn], int] | None
    """Returns the index of a move. None plays at random."""
    noise: float = 0
    holds_gil = True

    @property
    def searches(self) -> bool:
        """Whether it is one of ours that plays on copies of the game."""
        return bool(self.choose and not self.code)


@dataclass(frozen=True)
class GameProfile:
    """What a few random games show of a game. They are seeded, so this is the same on every machine."""

    moves: float = 20
    rolls: float = 0
    """Draws of a whole number by chance."""
    branching: float = 4
    score_spread: float = 1
    chance: Chance = Chance.NONE
    shuffles: bool = False
    hides: bool = False
    """Whether `sample` draws on chance."""
    keeps_dice: bool = False
    features: tuple[str, ...] = ()
    flaw: str | None = None
    """A fault that would spoil a run's figures without stopping it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class PlainGame(UserGame):
    kind: Any
    """The designer's class."""
    new: Callable[[Json, Stream], Any]
    move: Callable[[Any, Any, Stream], None]
    getters: Mapping[str, Callable[[Any], Any]]
    """For each part of the contract that takes no argument and that the class has, as a method or an attribute."""
    profile: GameProfile = GameProfile()
    """Under the default rules."""
    can_fork: bool = True
    playing: threading.Lock = field(default_factory=threading.Lock)
    """One game at a time, since a designer may keep its state on the class. The GIL allows no more anyway."""

    @property
    def can_be_solved(self) -> bool:
        """Whether it seems to have no secrets."""
        return not (hasattr(self.kind, "view") or hasattr(self.kind, "sample"))

    def profile_under(self, rules: Any) -> GameProfile:
        from steelyard.simulator.user.checks.profile import profile_under

        return profile_under(self, rules)

    def vet(self, setup: Setup) -> list[str]:
        from steelyard.simulator.user.checks.vetting import vet

        return vet(self, setup)

    def is_reproducible(self, rules: Any) -> bool:
        from steelyard.simulator.user.checks.set_order import study_set_order

        return study_set_order(self, rules) is None

    def opening_deals(self, setup: Setup) -> Callable[[Chunk], Array] | None:
        from steelyard.simulator.user.checks.dealing import opening_deals

        return opening_deals(self, setup)

    def chance(self, rules: Any) -> Chance:
        return self.profile_under(rules).chance

    def counter_labels(self, rules: Any) -> Mapping[str, str]:
        return {name: name.replace("_", " ").capitalize() for name in self.counters(rules)}

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        rules = super().make_rules(given)
        self.sides(rules)
        with self.blaming(lambda: " while setting up under these rules"):
            self.new(dict(rules), SharedRng())
        return rules

    def seat_of(self, state: Any, seats: int) -> int:
        seat = self.getters["seat"](state)
        if seat not in range(seats):
            advice = "A rule option or class attribute called `players` sets their number."
            raise Broken(f"seat() gave {brief(seat)}, and the seats are 0 to {seats - 1}. {advice}")
        return int(seat)

    def moves_of(self, state: Any) -> Sequence[Any]:
        moves = self.getters["moves"](state)
        if type(moves) is not list and moves is not None:
            # A set's order differs from one start of Python to the next.
            moves = sorted(moves, key=str) if isinstance(moves, set | frozenset) else list(moves)
        if not moves:
            raise Broken("The game is not over, but moves() gave no move. Add a move that passes, or end the game.")
        return cast(Sequence[Any], moves)

    def winners_of(self, state: Any, seats: int) -> list[int] | None:
        winners = self.getters["winners"](state)
        if winners is None:
            return None
        listed = isinstance(winners, list | tuple | set)
        # True equals 1, so [True, False] would pass for a shared win.
        found = {*winners} if listed and _NOT_SEATS.isdisjoint(map(type, winners)) else {-1}
        if not found.issubset(range(seats)) or len(found) != len(winners):
            raise Broken(f"winners() gave {brief(winners)}. Give a list of seats from 0 to {seats - 1}, or None.")
        return sorted(map(int, winners))

    def ending_of(self, state: Any, winners: list[int] | None) -> str:
        if winners is None or "ending" not in self.getters:
            return "unfinished" if winners is None else "won" if winners else "draw"
        if (ending := self.getters["ending"](state)) not in self.endings or ending == "unfinished":
            raise Broken(f"ending() gave {brief(ending)}, which the class does not list in `endings`.")
        return str(ending)

    def scores_of(self, state: Any, seats: int) -> list[int]:
        if "scores" not in self.getters:
            return [0] * seats
        scores = self.getters["scores"](state)
        if isinstance(scores, list | tuple | np.ndarray) and len(scores) == seats:
            whole = list(map(int, scores))
            if whole == list(scores) and min(whole) >= -(2**31) and max(whole) < 2**31:
                return whole
        raise Broken(f"scores() gave {brief(scores)}. Give a list of {seats} whole numbers.")

    def counters_of(self, state: Any, names: Sequence[str]) -> list[int]:
        counted = dict(self.getters["counters"](state)) if "counters" in self.getters else {}
        counts = [counted.pop(name, 0) for name in names]
        if counted or (whole := list(map(int, counts))) != counts:
            told = brief(self.getters["counters"](state))
            raise Broken(f"counters() gave {told}. Give whole numbers, under the names that it starts with.")
        return whole

    @property
    def copies_itself(self) -> bool:
        return hasattr(self.kind, "copy") and not self.profile.keeps_dice

    def copier(self, state: Any, stream: Stream) -> Callable[[], Any]:
        return state.copy if self.copies_itself else copier(state, stream)

    def view_of(self, state: Any, seat: int, stream: Stream) -> Any:
        """Always a copy, so that a strategy cannot change the game."""
        if hasattr(self.kind, "view"):
            return copier(state.view(seat), stream)()
        twin = copier(state, stream)()
        if hasattr(self.kind, "sample"):
            twin.sample(seat, stream)
        return twin

    def deal(self, rules: Any, seed: int, index: int) -> "PlainMatch":
        from steelyard.simulator.plain.match import PlainMatch

        return PlainMatch(self, rules, RecordedRng(int(keys_of(seed, np.array([index]), -1)[0])))

    def begin(self, rules: Any, start: Json | None) -> "PlainMatch":
        from steelyard.simulator.plain.match import PlainMatch

        if start and (set(start) != {"chance"} or not isinstance(start["chance"], list)):
            raise InputError('The start of this game\'s record is {"chance": [what each draw gave]}.')
        return PlainMatch(self, rules, RecordedRng(None, (start or {}).get("chance")))

    def start_of(self, match: Match, moves: Sequence[str]) -> Json | None:
        try:
            for move in moves:
                match.play(move)
        except IllegalMove:
            cause = "its seed and moves do not give it again. Does it loop over a set?"
            raise InputError(f"A game of {self.spec} cannot be written as a record: {cause}") from None
        return match.start

    def prepare(self, setup: Setup) -> None:
        """There is nothing to compile."""

    def play(self, setup: Setup, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        from steelyard.simulator.plain.forks import play_forks

        with self.playing:
            return (
                play_forks(self, setup, first, count, halt)
                if setup.forked
                else self._play(setup, first, count, log_first, halt)
            )

    def _play(self, setup: Setup, first: int, count: int, log_first: int, halt: Halt) -> Chunk:
        chunk, rules = self.blank_chunk(setup.rules, first, count), dict(setup.rules)
        players, seats = cast(Sequence[PlainPlayer], setup.strategies), len(setup.strategies)
        names, endings = self.counters(setup.rules), {name: n for n, name in enumerate(self.endings)}
        components = {id_: n for n, (_, id_) in enumerate(self.components(setup.rules))}
        seat_of, moves_of, winners_of = (self.getters[name] for name in ("seat", "moves", "winners"))
        move, all_random = self.move, not any(player.choose for player in players)
        play, takes_dice = self.kind.play, move is self.kind.play  # This saves the call of a wrapper.
        deals = keys_of(setup.seed, chunk.index // setup.repeats, -1)
        rolled = draw_ahead(deals, min(400, int(1.3 * self.profile.rolls)))
        draws = min(200, int(1.3 * self.profile.moves / seats) + 1) if all_random else 0
        drawn = [draw_ahead(keys_of(setup.seed, chunk.index, seat), draws) for seat in range(seats)]
        dice, streams, rows, scores, counters = PrefetchedRng(), [SharedRng() for _ in players], [], [], []
        index, picks, checked = first, list[int](), dict[str, tuple[list[int] | None, int]]()
        ahead_of_play = "" if all_random else ", or in a move that a player tried while thinking ahead"
        with self.blaming(lambda: f" in game {index}, after {counted(len(picks), 'move')}{ahead_of_play}"):
            for index, deal in enumerate(deals.tolist(), first):
                halt.check()
                (dice.ahead, dice.counter), dice.gauss_next = next(rolled), None
                picks, told, movers, progress, ahead = [], [], [], [], {}
                for seat, rng in enumerate(streams):
                    (ahead[seat], rng.counter), rng.gauss_next = next(drawn[seat]), None
                state, watched = self.new(rules, dice), index < log_first
                for _ in range(rules["max_moves"]):
                    if (won := winners_of(state)) is not None:
                        break
                    seat, moves = seat_of(state), moves_of(state)
                    if type(moves) is not list or not moves or seat not in ahead:
                        seat, moves = self.seat_of(state, seats), self.moves_of(state)
                    if words := ahead[seat]:
                        pick = words.pop() * len(moves) >> 32
                    elif all_random:
                        pick = streams[seat]._randbelow(len(moves))
                    else:
                        turn = Turn(self, state, seat, seats, moves, streams[seat], halt, index, len(picks))
                        pick = pick_move(players[seat], turn)
                    if watched:
                        told.append(str(moves[pick]))
                        movers.append(int(seat))
                    move(state, moves[pick], dice) if takes_dice else play(state, moves[pick])
                    picks.append(pick)
                    if watched:
                        progress.append(self.scores_of(state, seats))
                if not picks:
                    raise Broken("The game is over before its first move. While it runs, winners() gives None.")
                # Checking the winners is slow, and a game has few ways to write them.
                if (written := repr(winners_of(state) if won is None else won)) not in checked:
                    winners = self.winners_of(state, seats)
                    checked[written] = winners, sum(1 << seat for seat in winners or ())
                winners, mask = checked[written]
                dice.rewind()
                course = array("Q", [*picks, dice.counter != deal and deal])
                trace = int.from_bytes(hashlib.blake2b(course, digest_size=8).digest(), "little")
                rows.append((mask, endings[self.ending_of(state, winners)], len(picks), trace))
                if self.progress:
                    scores.append(self.scores_of(state, seats))
                if names:
                    counters.append(self.counters_of(state, names))
                for seat in range(seats) if components else ():
                    chunk.component_events[index - first, seat, dealt_to(state, seat, components)] = DEALT
                if watched:
                    chunk.move_logs.append(MoveLog(index, told, np.array(progress, np.float32), movers))
            chunk.scores[:], chunk.counters[:] = scores or 0, counters or 0
        chunk.winners[:], chunk.end[:], chunk.length[:], traces = zip(*rows, strict=True)
        chunk.trace[:] = np.array(traces, np.uint64)
        return chunk


def dealt_to(state: Any, seat: int, components: Mapping[Any, int]) -> list[int]:
    """The number of each component, as often as it was dealt."""
    if stray := set(dealt := list(state.dealt(seat))) - components.keys():
        raise Broken(f"dealt() gave {brief(stray.pop())}, which the class does not list in `components`.")
    return [components[id_] for id_ in dealt]


def pick_move(player: PlainPlayer, turn: Turn) -> int:
    if not player.choose or (player.noise and turn.rng.random() < player.noise):
        return turn.rng.randrange(len(turn.moves))
    return player.choose(turn)
