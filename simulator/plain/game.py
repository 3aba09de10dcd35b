"""A game that is a plain Python class: dealing one of it, and playing a chunk."""

import hashlib
import operator
import threading
import zlib
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import COLUMNS, DEALT, MOST_OFFERS, Array, Chunk, MoveLog
from steelyard.simulator.errors import Broken, InputError, counted
from steelyard.simulator.game import Chance, Game, IllegalMove, Json, Match
from steelyard.simulator.halt import Halt
from steelyard.simulator.lineups import ANY
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.experiments import fill_trials
from steelyard.simulator.plain.forks import fill_forks
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.plain.player import PlainPlayer, Turn
from steelyard.simulator.plain.rng import PrefetchedRng, RecordedRng, SharedRng, draw_ahead
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import keys_of


@dataclass(frozen=True)
class GameProfile:
    """What a few random games show of a game. They are seeded, so this is the same on every machine."""

    moves: float = 20
    rolls: float = 0
    """How many whole numbers a game draws by chance, on average."""
    branching: float = 4
    score_spread: float = 1
    """How far the best team's final score is from the worst's or, with one team, its highest from its lowest."""
    chance: Chance = Chance.NONE
    shuffles: bool = False
    hides: bool = False
    """Whether the game has secrets, as shown by its `sample` drawing on chance."""
    keeps_dice: bool = False
    features: tuple[str, ...] = ()
    flaw: str | None = None
    """A fault that would spoil a run's figures without stopping it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class PlainGame(Game):
    adapter: Adapter
    profile: GameProfile = GameProfile()
    """What a few random games show of this game under its default rules."""
    component_numbers: Callable[[Any], dict[Any, int]] = lambda rules: {}
    """The index of each of `components`, by its id and by its row of a table."""
    can_fork = True
    playing: threading.Lock = field(default_factory=threading.Lock)
    """A lock for one game at a time, since a designer may keep state on the class. The GIL allows no more anyway."""

    def make_rules(self, given: Mapping[str, Any]) -> Any:
        rules = super().make_rules(given)
        seats = len(self.sides(rules))
        if self.factions and rules.factions == ANY and len(self.factions) < seats:
            twice = "/".join((list(self.factions) * seats)[:seats])
            raise InputError(
                f"{self.spec} has {counted(len(self.factions), 'faction')} for {seats} seats, and each seat needs its "
                f"own. Add factions, or fix a line-up that names one twice: --rule factions={twice}."
            )
        if self.factions and rules.factions != ANY and (named := len(rules.factions.split("/"))) != seats:
            raise InputError(
                f"factions={rules.factions} names {counted(named, 'faction')}, for {counted(seats, 'seat')}."
            )
        with self.adapter.blaming(lambda: " while setting up under these rules"):
            self.adapter.new(dict(rules), SharedRng())
        return rules

    def match(self, rules: Any, dice: RecordedRng) -> PlainMatch:
        return PlainMatch(self.adapter, rules, len(self.sides(rules)), lambda: self.counters(rules), dice)

    def deal(self, rules: Any, seed: int, index: int) -> PlainMatch:
        [key] = self.chance_keys(rules, seed, np.array([index])).tolist()
        return self.match(self.rules_at(rules, seed, index), RecordedRng(key))

    def chance_keys(self, rules: Any, seed: int, indices: Array) -> Array:
        """Where the chance of each of these deals starts. The rotations of one line-up of factions share theirs."""
        lineups = self.lineups(rules, seed)
        return keys_of(seed, indices // (lineups.seats if lineups else 1), -1)

    def arguments(self, setup: Conditions) -> Callable[[int], Json]:
        """A function that gives the rules from which the adapter makes the game with a deal index."""
        rules, lineups = dict(setup.rules), self.lineups(setup.rules, setup.seed)
        return (lambda index: rules | {"factions": lineups.named(index)}) if lineups else lambda index: rules

    def begin(self, rules: Any, start: Json | None) -> PlainMatch:
        if start and (set(start) != {"chance"} or not isinstance(start["chance"], list)):
            raise InputError('The start of this game\'s record is {"chance": [what each draw gave]}.')
        if lineups := self.lineups(rules, 0):
            raise InputError(f'Say who had which faction, as in "rules": {{"factions": "{lineups.named(0)}"}}.')
        return self.match(rules, RecordedRng(None, (start or {}).get("chance")))

    def start_of(self, match: Match, moves: Sequence[str]) -> Json | None:
        try:
            for move in moves:
                match.play(move)
        except IllegalMove:
            cause = "its seed and moves do not give it again. Does it loop over a set?"
            raise InputError(f"A game of {self.spec} cannot be written as a record: {cause}") from None
        return match.start

    def prepare(self, setup: Conditions) -> None:
        """Does nothing, since Python has nothing to compile."""

    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        self.fill(setup, chunk := self.blank_for(setup, first, count), log_first, halt)
        return chunk

    def blank_for(self, setup: Conditions, first: int, count: int) -> Chunk:
        trials = np.zeros((count, MOST_OFFERS, COLUMNS), np.int64) if setup.experiment else None
        return replace(self.blank_chunk(setup.rules, first, count), trials=trials)

    def fill_forked(self, setup: Conditions, chunk: Chunk, halt: Halt, run: Callable[..., Any]) -> None:
        """Fills a chunk of a forked setup. `run(function, *arguments)` plays, in Python or as machine code."""
        if setup.experiment:
            numbers = self.component_numbers(setup.rules)
            fill_trials(self.adapter, setup, self.arguments(setup), numbers, chunk, halt, run)
        else:
            fill_forks(self.adapter, setup, self.arguments(setup), chunk, halt, run)

    def fill(self, setup: Conditions, chunk: Chunk, log_first: int, halt: Halt) -> None:
        """Plays in Python the games of a blank chunk's `index`, which need not be consecutive."""
        with self.playing:
            if setup.forked:
                with self.adapter.blaming():
                    self.fill_forked(setup, chunk, halt, operator.call)
            else:
                self._fill(setup, chunk, log_first, halt)

    def _fill(self, setup: Conditions, chunk: Chunk, log_first: int, halt: Halt) -> None:
        adapter, rules_at, seats = self.adapter, self.arguments(setup), len(setup.strategies)
        players, limit = cast(Sequence[PlainPlayer], setup.strategies), setup.rules.max_moves
        names, endings = self.counters(setup.rules), {name: n for n, name in enumerate(self.endings)}
        components = self.component_numbers(setup.rules) if adapter.has_dealt else {}
        all_random = not any(player.choose for player in players)
        # NumPy draws ahead what most games will need: for their dice, and for seats that all play at random.
        deals = self.chance_keys(setup.rules, setup.seed, chunk.index // setup.repeats)
        are_many = len(chunk) >= 32
        rolled = draw_ahead(deals, min(400, int(1.3 * self.profile.rolls)) * are_many)
        draws = min(200, int(1.3 * self.profile.moves / seats) + 1) if all_random and are_many else 0
        by_seat = [draw_ahead(keys_of(setup.seed, chunk.index, seat), draws) for seat in range(seats)]
        dice, streams, rows, scores, counters = PrefetchedRng(), [SharedRng() for _ in players], [], [], []
        index, picks, drawn, checked = chunk.first, list[int](), list[Any]([None] * seats), dict[str, tuple[Any, int]]()

        def choose(state: Any, seat: int, moves: list[Any]) -> int:
            if all_random:
                return streams[seat]._randbelow(len(moves))
            return players[seat].pick(Turn(adapter, state, seat, seats, moves, streams[seat], halt, index, len(picks)))

        def where() -> str:
            lineup = f" ({rules_at(index // setup.repeats)['factions']})" if self.factions else ""
            thinking = "" if all_random else ", or in a move that a player tried while thinking ahead"
            return f" in game {index}{lineup}, after {counted(len(picks), 'move')}{thinking}"

        with adapter.blaming(where):
            for index, deal in zip(chunk.index.tolist(), deals.tolist(), strict=True):
                halt.check()
                (dice.ahead, dice.counter), dice.gauss_next = next(rolled), None
                for seat, rng in enumerate(streams):
                    (drawn[seat], rng.counter), rng.gauss_next = next(by_seat[seat]), None
                picks, log = [], list[Any]() if index < log_first else None
                state = adapter.new(rules := rules_at(index // setup.repeats), dice)
                written = repr(adapter.play_on(state, dice, picks, limit, choose, drawn, log))
                if not picks:
                    raise Broken("The game is over before its first move. While it runs, winners() gives None.")
                # Checking the winners is slow, and a game has few ways to write them.
                if written not in checked or len(picks) == limit:
                    checked[written] = (winners := adapter.winners(state, seats)), mask_of(winners or ())
                winners, mask = checked[written]
                dice.rewind()
                course = array("Q", [*picks, dice.counter != deal and deal])
                if self.factions:
                    course.append(zlib.crc32(rules["factions"].encode()))
                trace = int.from_bytes(hashlib.blake2b(course, digest_size=8).digest(), "little")
                rows.append((mask, endings[adapter.ending(state, winners, seats)], len(picks), trace))
                if adapter.has_scores:
                    scores.append(adapter.scores(state, seats))
                if names:
                    counters.append(adapter.counters(state, names))
                for seat in range(seats) if components else ():
                    chunk.component_events[len(rows) - 1, seat, adapter.dealt(state, seat, components)] = DEALT
                if log:
                    moves, movers, progress = map(list, zip(*log, strict=True))
                    chunk.move_logs.append(MoveLog(index, moves, np.array(progress, np.float32), movers))
            chunk.scores[:], chunk.counters[:] = scores or 0, counters or 0
        chunk.winners[:], chunk.end[:], chunk.length[:], traces = zip(*rows, strict=True)
        chunk.trace[:] = np.array(traces, np.uint64)
