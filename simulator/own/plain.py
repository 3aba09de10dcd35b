"""The interpreted back end: a game that is a plain Python class."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from steelyard.simulator.chunk import DEALT, Chunk, Story
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Halt, Json, Match, Player, Setup
from steelyard.simulator.own.contract import Broken, OwnGame
from steelyard.simulator.own.dice import Dice, Taped, copier
from steelyard.simulator.stream import Stream, keys_of

if TYPE_CHECKING:
    from steelyard.simulator.own.match import PlainMatch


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


@dataclass(frozen=True)
class Habits:
    """What a few random games show of a game. They are seeded, so this is the same on every machine."""

    moves: float = 20
    branching: float = 4
    score_spread: float = 1
    shuffles: bool = False
    keeps_dice: bool = False
    features: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class PlainGame(OwnGame):
    kind: Any
    """The designer's class."""
    new: Callable[[Json, Stream], Any]
    move: Callable[[Any, Any, Stream], None]
    getters: Mapping[str, Callable[[Any], Any]]
    """For each part of the contract that takes no argument and that the class has, as a method or an attribute."""
    habits: Habits = Habits()

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        rules = super().make_rules(given)
        self.sides(rules)
        with self.blaming(lambda: " while setting up under these rules"):
            self.new(dict(rules), Dice())
        return rules

    def seat_of(self, state: Any, seats: int) -> int:
        seat = self.getters["seat"](state)
        if seat not in range(seats):
            raise Broken(f"seat() gave {brief(seat)}, and the seats are 0 to {seats - 1}.")
        return int(seat)

    def moves_of(self, state: Any) -> Sequence[Any]:
        moves = self.getters["moves"](state)
        if type(moves) is not list and moves is not None:
            # A set's order differs from one start of Python to the next.
            moves = sorted(moves, key=str) if isinstance(moves, set | frozenset) else list(moves)
        if not moves:
            raise Broken(
                "The game is not over, but moves() gave no move. Add a move that passes, or end the game."
            )
        return cast(Sequence[Any], moves)

    def winners_of(self, state: Any, seats: int) -> list[int] | None:
        winners = self.getters["winners"](state)
        if winners is None:
            return None
        if not isinstance(winners, list | tuple | set) or len({*winners} & {*range(seats)}) != len(winners):
            raise Broken(
                f"winners() gave {brief(winners)}. Give a list of seats from 0 to {seats - 1}, or None."
            )
        return sorted(map(int, winners))

    def ending_of(self, state: Any, winners: list[int] | None) -> str:
        if winners is None or "ending" not in self.getters:
            return "unfinished" if winners is None else "won" if winners else "draw"
        if (ending := self.getters["ending"](state)) not in self.endings or ending == "unfinished":
            raise Broken(f"ending() gave {brief(ending)}, which the class does not list in `endings`.")
        return str(ending)

    def scores_of(self, state: Any, seats: int) -> list[int]:
        scores = self.getters["scores"](state) if "scores" in self.getters else [0] * seats
        if (
            not isinstance(scores, list | tuple)
            or len(scores) != seats
            or any(s % 1 or abs(s) >= 2**31 for s in scores)
        ):
            raise Broken(f"scores() gave {brief(scores)}. Give a list of {seats} whole numbers.")
        return list(map(int, scores))

    def counters_of(self, state: Any, names: Sequence[str]) -> list[int]:
        counted = dict(self.getters["counters"](state)) if "counters" in self.getters else {}
        if counted.keys() - names or any(count % 1 for count in counted.values()):
            raise Broken(
                f"counters() gave {brief(counted)}. Give whole numbers, under the names that it starts with."
            )
        return [int(counted.get(name, 0)) for name in names]

    def copier(self, state: Any, stream: Stream) -> Callable[[], Any]:
        return state.copy if hasattr(state, "copy") and not self.habits.keeps_dice else copier(state, stream)

    def view_of(self, state: Any, seat: int, stream: Stream) -> Any:
        """Always a copy, so that a strategy cannot change the game."""
        return copier(state.view(seat) if hasattr(state, "view") else state, stream)()

    def deal(self, rules: Any, seed: int, index: int) -> "PlainMatch":
        from steelyard.simulator.own.match import PlainMatch

        return PlainMatch(self, rules, Taped(int(keys_of(seed, np.array([index]), -1)[0])))

    def begin(self, rules: Any, start: Json | None) -> "PlainMatch":
        from steelyard.simulator.own.match import PlainMatch

        if start and (set(start) != {"chance"} or not isinstance(start["chance"], list)):
            raise InputError('The start of this game\'s record is {"chance": [what each draw gave]}.')
        return PlainMatch(self, rules, Taped(None, (start or {}).get("chance")))

    def start_of(self, match: Match, moves: Sequence[str]) -> Json | None:
        for move in moves:
            match.play(move)
        return match.start

    def prepare(self, setup: Setup) -> None:
        pass

    def play(self, setup: Setup, first: int, count: int, *, watch: int, halt: Halt) -> Chunk:
        chunk, rules, seats = (
            self.blank_chunk(setup.rules, first, count),
            dict(setup.rules),
            len(setup.players),
        )
        players, names, endings = (
            cast(Sequence[PlainPlayer], setup.players),
            self.counters(setup.rules),
            list(self.endings),
        )
        components = {id_: n for n, (_, id_) in enumerate(self.components(setup.rules))}
        deals = keys_of(setup.seed, chunk.index // setup.repeats, -1).tolist()
        keys = zip(*(keys_of(setup.seed, chunk.index, seat).tolist() for seat in range(seats)), strict=True)
        dice, streams, rows = Dice(), {seat: Dice() for seat in range(seats)}, []
        seat_of, moves_of, winners_of = (self.getters[name] for name in ("seat", "moves", "winners"))
        move, all_random = self.move, not any(player.choose for player in players)
        index, picks = first, list[int]()
        with self.blaming(lambda: f" in game {index}, after {len(picks)} moves"):
            for index, deal, own in zip(range(first, first + count), deals, keys, strict=True):
                halt.check()
                dice.counter, dice.gauss_next, picks, told, progress = deal, None, [], [], []
                for stream, key in zip(streams.values(), own, strict=True):
                    stream.counter, stream.gauss_next = key, None
                state, watched = self.new(rules, dice), index < watch
                for _ in range(rules["max_moves"]):
                    if winners_of(state) is not None:
                        break
                    seat, moves = seat_of(state), moves_of(state)
                    if type(moves) is not list or not moves or seat not in streams:
                        seat, moves = self.seat_of(state, seats), self.moves_of(state)
                    rng = streams[seat]
                    if all_random:
                        pick = rng._randbelow(len(moves))
                    else:
                        pick = pick_move(
                            players[seat], Turn(self, state, seat, seats, moves, rng, halt, index, len(picks))
                        )
                    if watched:
                        told.append(str(moves[pick]))
                    move(state, moves[pick], dice)
                    picks.append(pick)
                    if watched:
                        progress.append(self.scores_of(state, seats))
                if not picks:
                    raise Broken(
                        "The game is over before its first move: winners() must give None while it runs."
                    )
                winners = self.winners_of(state, seats)
                trace = hashlib.blake2b(
                    repr((picks, dice.counter != deal and deal)).encode(), digest_size=8
                ).digest()
                result = (
                    sum(1 << seat for seat in winners or ()),
                    endings.index(self.ending_of(state, winners)),
                )
                rows.append((*result, len(picks), int.from_bytes(trace, "little")))
                if self.progress:
                    chunk.scores[index - first] = self.scores_of(state, seats)
                if names:
                    chunk.counters[index - first] = self.counters_of(state, names)
                for seat in range(seats) if components else ():
                    if stray := set(dealt := state.dealt(seat)) - components.keys():
                        raise Broken(
                            f"dealt() gave {brief(stray.pop())}, which the class does not list in `components`."
                        )
                    chunk.marks[index - first, seat, [components[id_] for id_ in dealt]] = DEALT
                if watched:
                    chunk.stories.append(Story(index, told, np.array(progress, np.float32)))
        chunk.winners[:], chunk.end[:], chunk.length[:], traces = zip(*rows, strict=True)
        chunk.trace[:] = np.array(traces, np.uint64)
        return chunk


def pick_move(player: PlainPlayer, turn: Turn) -> int:
    if not player.choose or (player.noise and turn.rng.random() < player.noise):
        return turn.rng.randrange(len(turn.moves))
    return player.choose(turn)
