"""Training one net: it plays a batch of games, learns from them, and plays again.

How long that goes on is counted and not timed, so a seed gives the same net on any machine and either engine.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle
from typing import Any, cast

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.compiled.jit import run
from steelyard.simulator.errors import CannotLearn, NeedsPython
from steelyard.simulator.game import Chance
from steelyard.simulator.halt import Halt
from steelyard.simulator.lanes import KEYS, LANES, Layer, Tape, key_of
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.setups import Setup
from steelyard.simulator.stream import Streams, keys_of
from steelyard.strategies.learning import descent, recording
from steelyard.strategies.learning.descent import Lessons, Pace, Scratch, Weights
from steelyard.strategies.learning.network import BIAS, TRUST, TRUST_IN_CHANCE, UNIT, WORTH, Network, margin_of, win_of
from steelyard.strategies.learning.recording import Recorder
from steelyard.strategies.learning.sighting import look_over

_WORK, _GAMES = 250_000_000, 30_000
"""At an effort of 1, training ends after so much work, which is about the features read, or after so many games."""
_ROWS, _TAPE, _RECORDS, _BATCH = 8192, 1 << 23, 1024, 64
"""The most features that a layer learns; the words of the tape; and the records of a round of play, and of a step."""
_FIRST_WEIGHTS, _STALLING = 0.04, UNIT // 4
"""How large weights are at first; and what a game that is cut off costs every seat."""
_RATE, _PASSES = 2e-3, 2
"""The size of the first steps; and how often each record is learned from."""
_FADING, _FADING_WITH_DICE = 0.8, 0.5
"""The lambda of TD(lambda). With dice and no secrets, what happens much later says less about a move."""
SHARP, _VARIED = 4, 2
"""`Network.sharpness` where nothing is lost by being foreseen; and where, without chance, all games would be alike."""
_SLIPS, _VARIETY, _LAST_MARGIN = 50, 0.05, 0.3
"""At first, the random moves in a thousand and the reward for variety; and at last, what the margin in score counts."""
_AVERAGED, _FEWEST_ROUNDS = 0.6, 200
"""The part of training after which weights are averaged; and the rounds into which it is cut at least."""
_PULL, _LAG = 0.3, 10
"""How hard odds are drawn to the anchor's; and the rounds in which the anchor follows."""
_GIVEN_UP = 64
"""The games in a row, most of which machine code has left to Python, after which the user must be told."""
_WEIGHTS, _ORDER = 200, 201
"""The owners of the random streams for the first weights, and for the order of the records."""


def train(
    setup: Setup, samples: int, effort: float, games: int, halt: Halt, across: Sequence[Any] = ()
) -> tuple[Network, int]:
    """A trained net, and the games that it took. It plays the setup's strategies or, if there are none, itself.

    With `across`, each round is played by the next of those sets of rules.
    """
    trainer, variants = Trainer(setup, samples, effort, games, halt), cycle(across)
    while trainer.done < 1:
        if across:
            trainer.use(next(variants))
        trainer.step()
    return trainer.finished(), trainer.games


def seconds_in_python(setup: Setup, effort: float, games: int, halt: Halt) -> float:
    """About how long `train` would take in Python, from the time of its first games."""
    trainer = Trainer(replace(setup, engine="python"), 1, effort, games, halt)
    start = time.thread_time()
    chunk = trainer.play()
    seconds = time.thread_time() - start
    trainer.read_tape(chunk)
    return seconds / trainer.done


def _weights(exact: Array, first: list[int]) -> Weights:
    """A layer to train, whose rows from 1 on belong to the `first` features."""
    index, steps = np.zeros(KEYS, np.uint16), np.zeros(len(exact), np.int64)
    index[key_of(np.array(first))], steps[0], exact[0] = np.arange(len(first)) + 1, len(first) + 1, 0
    slope, mean, square = np.zeros((3, *exact.shape), np.float32)
    rows, touched = np.rint(exact * UNIT).astype(np.int16), np.zeros(len(exact), np.bool_)
    return Weights(index, rows, exact.astype(np.float32), slope, mean, square, steps, touched, rows.copy())


def _first_layers(seed: int) -> tuple[Weights, Weights]:
    noise = Streams(keys_of(seed, np.arange(_ROWS), _WEIGHTS)).random(LANES) * 2 - 1
    inputs, outputs = noise * _FIRST_WEIGHTS, np.zeros((_ROWS, LANES))
    inputs[1], inputs[:, 0] = 0.2 + 0.2 * noise[1], 0  # The bias starts every lane above 0, where it can learn.
    inputs[1, 0], outputs[1], outputs[2:4, 0] = 1, 0.02 * noise[0], 1
    return _weights(inputs, [BIAS]), _weights(outputs, [WORTH, TRUST, TRUST_IN_CHANCE])


class _Mean:
    """The running mean of a layer's weights."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._sums = weights, np.zeros(weights.rows.shape, np.int64)
        self._counts = np.zeros((len(weights.rows), 1), np.int64)

    def add(self) -> None:
        used = self._weights.steps[0]
        self._sums[:used] += self._weights.rows[:used]
        self._counts[:used] += 1

    def layer(self) -> Layer:
        used = self._weights.steps[0]
        return Layer(self._weights.entries, np.rint(self._sums[:used] / self._counts[:used]))


class Trainer:
    def __init__(self, setup: Setup, samples: int, effort: float, games: int, halt: Halt) -> None:
        self._game, self._teams, self._halt = cast(PlainGame, setup.game), setup.teams, halt
        self._most_work = math.inf if games else _WORK * effort
        self._most_games: int = games or math.ceil(_GAMES * effort)
        self.games = self._work = self._left = 0
        self._chance = self._game.chance(setup.rules)
        self._fading = (
            _FADING_WITH_DICE if self._chance is Chance.DURING_PLAY and not self._game.profile.hides else _FADING
        )
        sight, longest = look_over(self._game, setup.rules, setup.seed, halt)
        self._inputs, self._outputs = _first_layers(setup.seed)
        self.network = Network(sight, Layer(*self._inputs[:2]), Layer(*self._outputs[:2]), samples, margin=0)
        self._means = _Mean(self._inputs), _Mean(self._outputs)
        self._tape, self._order = Tape(_TAPE), Streams(keys_of(setup.seed, np.arange(1), _ORDER))
        pupil = PlainPlayer(name="learner", identity={}, cost=0, choose=Recorder(self.network, self._tape).choose)
        seatings = [(pupil,) * len(setup.sides)]
        if setup.strategies:
            teams, rivals = [self._teams.of[first] for first in self._teams.firsts], list(enumerate(setup.strategies))
            seatings = [
                tuple(pupil if seat in team else cast(PlainPlayer, one) for seat, one in rivals) for team in teams
            ]
        self._setups, self._longest = [replace(setup, strategies=seated) for seated in seatings], longest
        self.use(setup.rules)
        self._room: int = _TAPE
        self._each: int = 2
        """For the next round: the words of the tape for each game, and the games of each seating."""
        self._results = lru_cache(maxsize=1 << 14)(self._results_of)

    def use(self, rules: Any) -> None:
        # Players that have learned to stall would use up the training in a few games.
        rules = rules.model_copy(update={"max_moves": min(rules.max_moves, 4 * self._longest + 200)})
        self._setups = [replace(setup, rules=rules) for setup in self._setups]

    @property
    def done(self) -> float:
        return max(self._work / self._most_work, self.games / self._most_games)

    def step(self) -> None:
        done = self.done
        self._learn(*self.read_tape(self.play()), done)
        if self.done > _AVERAGED:
            for mean in self._means:
                mean.add()

    def finished(self) -> Network:
        """The net with the mean of its later weights. It has less of the noise of any one round."""
        inputs, outputs = (mean.layer() for mean in self._means)
        sharpness = 1 if self.network.sight.mixes else SHARP if self._chance is Chance.DURING_PLAY else _VARIED
        return replace(self.network, inputs=inputs, outputs=outputs, sharpness=sharpness)

    def play(self) -> Chunk:
        """Plays a round of games onto the tape. At first it slips often and plays for the score, and later to win."""
        done, tape, chunks = self.done, self._tape.words, []
        count = min(self._most_games - self.games, self._each * len(self._setups))
        room = min(self._room, (_TAPE - recording.GAMES) // count)
        tape[: recording.GAMES] = room, self.games, int(_SLIPS * (1 - done))
        heads = recording.GAMES + room * np.arange(count)
        tape[heads + recording.USED] = tape[heads + recording.LENGTH] = 0
        self.network.set_margin(int(256 * max(_LAST_MARGIN, 1 - done)))
        for setup, first in zip(self._setups, range(0, count, self._each), strict=False):
            games = min(self._each, count - first)
            chunks.append(self._game.play(setup, self.games + first, games, log_first=0, halt=self._halt))
        if (needed := int(tape[heads + recording.USED].max())) > (_TAPE - recording.GAMES) // len(self._setups):
            raise CannotLearn(f"{self._game.spec} has too many moves and choices in one game to be learned. Use mcts.")
        self.games, self._room = self.games + count, 2 * needed + 256
        played = Chunk.join(chunks)
        self._left = self._left + len(played) if 2 * len(played.interpreted) > len(played) else 0
        if self._left >= _GIVEN_UP:
            raise NeedsPython(next(iter(played.interpreted.values())))
        return played

    def _results_of(self, winners: int, is_cut_off: int, *scores: int) -> list[tuple[int, int]]:
        teams, sight = self._teams, self.network.sight
        return [
            (win_of(teams, winners, seat) - is_cut_off * _STALLING, margin_of(teams, list(scores), seat, sight))
            for seat in range(len(scores))
        ]

    def read_tape(self, chunk: Chunk) -> tuple[Array, Array]:
        """The place of each record of a round, and its target. It also counts the work, and sizes the next round."""
        is_cut_off, moves = chunk.end == list(self._game.endings).index("unfinished"), int(chunk.length.sum())
        rows = np.column_stack([chunk.winners, is_cut_off, chunk.scores]).tolist()
        won, margin = np.array([self._results(*row) for row in rows]).transpose(2, 0, 1)
        results = np.ascontiguousarray((won + (margin * self.network.margin >> 8)) / UNIT)
        places, targets, counts = np.zeros(2 * moves, np.int64), np.zeros(2 * moves), np.zeros(3, np.int64)
        found = run(descent.returns, descent, self._tape.words, results, self._fading, places, targets, counts)
        features, options, both = counts.tolist()
        self._work += 4 * features + 30 * moves + 40 * found + 15 * options
        self._work += (both + 60 * options) * (self.network.samples > 0)
        fitting = min(_TAPE // self._room, self._most_games // _FEWEST_ROUNDS) // len(self._setups)
        self._each = max(1, min(self._each * _RECORDS // max(1, found), 4 * self._each, _RECORDS, fitting))
        return places[:found], targets[:found]

    def _learn(self, places: Array, targets: Array, done: float) -> None:
        tape = self._tape.words
        options = tape[places + recording.MOVES]
        # In whole numbers, whose sums do not depend on how NumPy orders them.
        gains = np.rint(targets * UNIT).astype(np.int64) - tape[places + recording.WORTH]
        if not len(chosen := gains[options > 0]):
            return
        advantages = (gains - int(chosen.sum()) / len(chosen)) / (math.sqrt(int((chosen**2).sum()) / len(chosen)) + 20)
        by_lane = np.zeros(LANES, np.int32), *np.zeros((2, LANES), np.float32)
        scratch, pull = Scratch(*by_lane, *np.zeros((4, options.max()))), _PULL * self.network.sight.mixes
        pace = Pace(_RATE * (1.03 - done), _VARIETY * (1 - 0.9 * done), pull, min(len(places), _BATCH))
        for _ in range(_PASSES):
            order = np.argsort(self._order.random(len(places))[0], kind="stable")
            lessons = Lessons(places[order], targets[order], advantages[order])
            run(descent.descend, descent, tape, lessons, self._inputs, self._outputs, pace, scratch)
        for layer in (self._inputs, self._outputs) if pull else ():
            anchor, rows = layer.anchor[: layer.steps[0]], layer.rows[: layer.steps[0]]
            anchor += (rows - anchor + _LAG // 2) // _LAG
