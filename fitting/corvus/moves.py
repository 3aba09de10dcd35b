"""Fits the habits: a softmax over the legal moves, by AdaGrad on the moves that were played."""

import numba
import numpy as np

from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.board import squares_of
from steelyard.strategies.games.corvus.appraisal import exp
from steelyard.strategies.games.corvus.fitted import equip
from steelyard.strategies.games.corvus.habits import CUES, ROLES, list_by_habit, rank_and_file
from steelyard.strategies.games.corvus.imitator import IMITATOR_STATE

RATES, BATCH, PULL = (0.3, 0.2, 0.1, 0.05, 0.02), 32, 0.002
"""The step in each pass; the positions in a step; and how hard each step pulls the weights to zero."""


@numba.njit
def add_slopes(rules, boards, played, agent_state, habits, strides):
    """Adds the slope of the log likelihood of the moves `played` to `habits` and `strides`."""
    for at in range(len(boards)):
        board, surprise = boards[at], np.zeros((16, 16, ROLES))
        list_by_habit(rules, board, agent_state, agent_state)
        odds = np.array([exp(float(agent_state.values[n])) for n in range(np.int64(board.moves))])
        for n, chance in enumerate(odds / odds.sum()):
            error = (agent_state.moves[n] == played[at]) - chance
            source, target = squares_of(agent_state.moves[n])
            (from_rank, from_file), (rank, file) = rank_and_file(source), rank_and_file(target)
            royal = int(source == board.king)
            surprise[rank, file, 2 * royal] += error
            surprise[from_rank, from_file, 2 * royal + 1] += error
            strides[board.seat, royal, abs(rank - from_rank + file - from_file)] += error
        for rank, file, role in zip(*np.nonzero(surprise)):  # noqa: B905 (Numba's has no `strict`.)
            for cue in range(CUES):
                habits[board.seat, cue, role] += surprise[rank, file, role] * (agent_state.cues[cue, rank] >> file & 1)


def fit_habits(lessons, random):
    """Each lesson is a set of rules, boards, and the move that was played on each."""
    agent_state = new(IMITATOR_STATE)
    weights = {name: np.zeros(agent_state[name].shape) for name in ("habits", "strides")}
    squares = {name: np.ones_like(array) for name, array in weights.items()}
    for rate in RATES:
        batches = [
            (rules, boards[picks], moves[picks])
            for rules, boards, moves in lessons
            for picks in np.array_split(random.permutation(len(moves)), 1 + len(moves) // BATCH)
        ]
        for rules, boards, moves in (batches[n] for n in random.permutation(len(batches))):
            equip(agent_state, rules, in_hundredths(weights))
            slopes = {name: -PULL * array for name, array in weights.items()}
            add_slopes(GAME.packed(rules), boards, moves, agent_state, *slopes.values())
            for name, slope in slopes.items():
                squares[name] += slope * slope
                weights[name] += rate * slope / np.sqrt(squares[name])
    return in_hundredths(weights)


def in_hundredths(weights):
    return {name: np.rint(100 * array).astype(int) for name, array in weights.items()}
