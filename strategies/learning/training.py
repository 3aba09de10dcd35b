"""Training one net: it plays a batch of games, learns from them, and plays again."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.compiled.jit import run
from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.lanes import KEYS, LANES, Layer, Tape, key_of
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.plain.rng import SharedRng, copy_of
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import Streams, keys_of
from steelyard.strategies.learning import descent, recording
from steelyard.strategies.learning.descent import Weights
from steelyard.strategies.learning.imagining import imagine
from steelyard.strategies.learning.network import BIAS, TRUST, TRUST_IN_CHANCE, UNIT, WORTH, Network, Sight, lead_of, margin_of, win_of
from steelyard.strategies.learning.recording import Recorder
from steelyard.strategies.learning.survey import survey

from steelyard.strategies.learning.survey import H
H |= dict(share=6, lin=10, m0=1.0, m1=0.3, decay=0.0, slip=50, open=0, rate=3e-3, lam=0.8, v0=0.05, v1=0.005, batch=64, epochs=1, records=2048, care=4.0, init=0.08, trust=1.0)
H |= eval(os.environ.get("H", "{}"))
_ROWS, _TAPE = 8192, 1 << 23


def look_over(game: PlainGame, rules: Any, seed: int) -> tuple[Sight, int]:
    """How to read the game, from some random games; and the moves of the longest."""
    adapter, seats, rng = game.adapter, len(game.sides(rules)), SharedRng(seed)
    seen, scores, leads, features, finals, longest = [], [], [], [], [], 0
    chance, teams = min(1, 16 / game.profile.moves), adapter.teams(seats)

    def choose(state: Any, seat: int, moves: list[Any]) -> int:
        if rng.random() < chance:
            seat = seat if rng.random() < 0.5 else rng.randrange(seats)
            world = copy_of(imagine(adapter, state, seat, rng), rng)
            seen.append(world.view(seat) if adapter.has_view else world)
            scores.append(adapter.scores(world, seats))
            leads.append(lead_of(teams, scores[-1], seat))
            features.append(world.features(seat) if adapter.has_features else None)
        return rng.randrange(len(moves))

    with adapter.blaming(lambda: " in a game that a player learns from"):
        for index in range(max(24, min(200, int(400 / game.profile.moves)))):
            state, picks = adapter.new(dict(game.rules_at(rules, seed, index)), rng), list[int]()
            adapter.play_on(state, rng, picks, min(rules.max_moves, 3000), choose, [None] * seats)
            finals += [abs(lead_of(teams, adapter.scores(state, seats), seat)) for seat in range(seats)]
            longest = max(longest, len(picks))
    readings = survey(seen, seats, adapter.has_view), *(survey(some, seats, True) for some in (scores, leads, features))
    return Sight(*readings, spread=max(1, round(fmean(finals)))), longest


def _weights(exact: Array, first: list[int]) -> Weights:
    index, steps = np.zeros(KEYS, np.uint16), np.zeros(len(exact), np.int64)
    index[key_of(np.array(first))], steps[0], exact[0] = np.arange(len(first)) + 1, len(first) + 1, 0
    blank = (np.zeros(exact.shape, np.float32) for _ in range(3))
    rows = np.rint(exact * UNIT).astype(np.int16)
    return Weights(index, rows, exact.astype(np.float32), *blank, steps, np.zeros(len(exact), np.bool_))


class Trainer:
    def __init__(self, game: PlainGame, setup: Conditions, samples: int, halt: Halt) -> None:
        self.game, self.halt, self.games, self.work = game, halt, 0, 0
        sight, longest = look_over(game, setup.rules, setup.seed)
        noise = Streams(keys_of(setup.seed, np.arange(_ROWS), 200)).random(LANES) * 2 - 1
        inputs, outputs = noise * H["init"], np.zeros((_ROWS, LANES))
        inputs[:, 0], inputs[1, 1:] = 0, 0.2 + noise[1, 1:] * 0.2
        inputs[1, 0], outputs[2:4, 0], outputs[1] = 1, H["trust"], noise[0] * 0.02
        self.inputs, self.outputs = _weights(inputs, [BIAS]), _weights(outputs, [WORTH, TRUST, TRUST_IN_CHANCE])
        self.network = Network(sight, Layer(*self.inputs[:2]), Layer(*self.outputs[:2]), samples, Tape(1))
        self.tape = Tape(_TAPE)
        me = PlainPlayer(name="learner", identity={}, cost=0, choose=Recorder(self.network, self.tape).choose)
        self.teams = teams = game.teams(setup.rules)
        rules = setup.rules.model_copy(update={"max_moves": min(setup.rules.max_moves, 4 * longest + 200)})
        seatings = [(me,) * len(teams.sides)]
        if setup.strategies:
            seatings = [
                tuple(me if seat in teams.of[first] else rival for seat, rival in enumerate(setup.strategies))
                for first in teams.firsts
            ]
        self.setups = [replace(setup, rules=rules, strategies=seated) for seated in seatings]
        self.room, self.count = _TAPE // 16, 4
        self.order = Streams(keys_of(setup.seed, np.arange(1), 201))
        self.unfinished = list(game.endings).index("unfinished")

        @lru_cache(maxsize=1 << 14)
        def results(winners: int, is_cut_off: int, *scores: int) -> list[tuple[int, int]]:
            seats = range(len(scores))
            return [(win_of(teams, winners, seat) - is_cut_off * UNIT // 4, margin_of(teams, list(scores), seat, sight.spread)) for seat in seats]

        self._results = results

    def step(self, done: float) -> None:
        tape, each = self.tape.words, self.count
        count = each * len(self.setups)
        room = min(self.room, (_TAPE - recording.GAMES) // count)
        tape[: recording.GAMES] = room, self.games, int(H['slip']*(1-done)), int(H['open']*self.game.profile.moves)
        self.network.settings.write(0, [part := int(256 * (H["m0"] + (H["m1"] - H["m0"]) * min(1, 1.3 * done)))])
        heads = recording.GAMES + room * np.arange(count)
        tape[heads], tape[heads + recording.LENGTH] = 0, 0
        chunk = Chunk.join([
            self.game.play(setup, self.games + n * each, each, log_first=0, halt=self.halt)
            for n, setup in enumerate(self.setups)
        ])
        self.games += count
        rows = np.column_stack([chunk.winners, chunk.end == self.unfinished, chunk.scores]).tolist()
        won, margin = np.array([self._results(*row) for row in rows]).transpose(2, 0, 1)
        results = (won + (margin * part >> 8)) / UNIT
        most = int(chunk.length.sum()) * 2
        places, targets, work = np.zeros(most, np.int64), np.zeros(most), np.zeros(3, np.int64)
        found = run(descent.returns, descent, tape, results, H["lam"], places, targets, work)
        places, targets = places[:found], targets[:found]
        features, moves, both = work.tolist()
        looks = self.network.samples > 0
        self.work += 3 * features + 30 * int(chunk.length.sum()) + 40 * found + 15 * moves + looks * (both + 60 * moves)
        self.room = 2 * int(tape[heads].max()) + 256
        self.count = max(1, min(each * H["records"] // max(1, found), 4 * each, 1024, _TAPE // self.room // len(self.setups)))
        advantages = np.rint(targets * UNIT).astype(np.int64) - tape[places + recording.WORTH]
        chosen = advantages[tape[places + recording.MOVES] > 0]
        if not len(chosen):
            return
        spread = np.sqrt(int((chosen**2).sum()) / len(chosen)) + 20
        if os.environ.get("V") and int(done*10)!=getattr(self,'_d',-1):
            self._d=int(done*10); p=places[len(places)//2]; h=self.network.inputs.hidden(tape[p+6:p+6+tape[p+5]].tolist())
            print(f"{done:.1f} g={self.games} adv={spread:.0f} sdV={tape[places+2].std():.0f} len={chunk.length.mean():.0f} alive={(h>0).sum()} hmean={h.mean():.0f} feats={features/found:.0f} trust={[self.network.outputs.match(h,[t]) for t in (TRUST,TRUST_IN_CHANCE)]} sc={chunk.scores.mean():.1f}")
        advantages = (advantages - int(chosen.sum()) / len(chosen)) / spread
        widest = int(tape[places + recording.MOVES].max())
        scratch = np.zeros(LANES, np.int32), np.zeros(LANES, np.float32), np.zeros(LANES, np.float32), np.zeros((3, widest))
        pace = H["rate"] * (1.03 - done), H["v0"] + (H["v1"] - H["v0"]) * done, min(found, H["batch"]), H["care"], H["decay"]
        for _ in range(H["epochs"]):
            order = np.argsort(self.order.random(found)[0], kind="stable")
            run(descent.descend, descent, tape, places[order], targets[order], advantages[order], self.inputs, self.outputs, pace, scratch)
