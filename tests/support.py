"""Helpers that the rule tests of all games share."""

import json
import math
from pathlib import Path

import pytest

from models import codex, coraxis, corvus
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.games import find_game
from steelyard.simulator.teams import Teams
from steelyard.strategies.seating.ladder import PLAIN_RUNGS

DATA = Path(__file__).parent / "data"
MODELS = {"coraxis": coraxis.Model, "corvus": corvus.Model, "codex": codex.Model}


def begin(name, options=None, start=None):
    """A match of the engine, from a record's `rules` and `start`."""
    game = find_game(name)
    return game.begin(game.make_rules(options or {}), start)


def deal(name, options=None, *, seed=0, index=0):
    game = find_game(name)
    return game.deal(game.make_rules(options or {}), seed=seed, index=index)


class Twin:
    """The engine and the plain model playing one game, compared after every move."""

    def __init__(self, name, options=None, start=None):
        self.match = begin(name, options, start)
        self.model = MODELS[name](options or {}, start)
        self.assert_agreed()

    def play(self, *moves):
        for move in moves:
            self.match.play(str(move))
            self.model.play(str(move))
            self.assert_agreed()

    def assert_agreed(self):
        assert self.match.result() == self.model.result()
        assert sorted(self.match.moves()) == sorted(self.model.moves())
        assert comparable_frame(self.match) == comparable_frame(self.model)
        if self.model.end is None:
            assert self.match.seat == self.model.seat

    def assert_refused(self, move):
        with pytest.raises(IllegalMove):
            self.match.play(str(move))
        with pytest.raises(ValueError, match="illegal move"):
            self.model.play(str(move))
        self.assert_agreed()


def comparable_frame(match):
    """A frame without what the rules leave open: the order within a nest, and the seat after the end."""
    frame = dict(match.frame())
    if "nests" in frame:
        frame["nests"] = [sorted(nest) for nest in frame["nests"]]
    if match.result()["end"]:
        del frame["seat"]
    return frame


def random_moves(match, rng, limit):
    """Random legal moves, each for the caller to play, until the game ends or the limit is reached."""
    for _ in range(limit):
        if not (moves := match.moves()):
            return
        yield rng.choice(sorted(moves))


def worked_games(path, keep=lambda record: True):
    """The records of a file under `data/`, as test parameters named by their label or their line."""
    records = map(json.loads, (DATA / path).read_text(encoding="utf-8").splitlines())
    return [
        pytest.param(record, id=record.get("name", f"line {line}"))
        for line, record in enumerate(records, start=1)
        if keep(record)
    ]


def assert_replays(record):
    """Engine and model both play the record as written, and agree all the way."""
    twin = Twin(record["game"], record["rules"], record.get("start"))
    if "illegal" in record:
        twin.play(*record["moves"][: record["illegal"] - 1])
        twin.assert_refused(record["moves"][record["illegal"] - 1])
        return
    twin.play(*record["moves"])
    assert twin.match.result() == record["result"]
    if "final" in record:
        assert twin.match.frame()["position"] == record["final"]


def assert_same_rate(count, games, known_count, known_games):
    """Two samples agree on a rate within four standard errors of their difference."""
    rate = known_count / known_games
    error = math.sqrt(rate * (1 - rate) * (1 / games + 1 / known_games))
    assert count / games == pytest.approx(rate, abs=4 * error)


def rivals(seats):
    """The teams of a game in which each seat plays for itself."""
    return Teams(tuple(f"seat{seat}" for seat in range(seats)))


def assert_rate(count, games, truth):
    """A count agrees with an exact rate within four standard errors."""
    assert count / games == pytest.approx(float(truth), abs=4 * math.sqrt(truth * (1 - truth) / games))


def seat_searches():
    """Has `mcts` take the rungs of plain games in this process, and gives the ladder that users get."""
    real = dict(PLAIN_RUNGS)
    PLAIN_RUNGS.clear()
    PLAIN_RUNGS.update({rung: real[f"mcts_{rung}"] for rung in ("novice", "casual", "expert")})
    return real
