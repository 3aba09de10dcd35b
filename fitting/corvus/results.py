"""Fits how the defenders choose to the results of people's games: two numbers, the same for all rules."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numba
import numpy as np
from practice import choose

from steelyard.simulator.compiled.intrinsics.pointers import copy
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.rules import make_move
from steelyard.simulator.games.corvus.state import STATE
from steelyard.strategies.games.corvus import imitator

ATTACKERS = 0.5, 100
"""The attackers' temperature and trust. They are chosen: a looser attack takes far longer than people's to win."""
START, STEPS = (0.8, 10.0), (1.25, 1.18, 1.12, 1.08, 1.04)
"""The defenders' before the fit; and the factors by which each is tried higher and lower, round by round."""


@numba.njit(nogil=True)
def defenders_share(rules, state, agent_state, games):
    board, wins = state.public, np.zeros(4)
    for _ in range(games):
        copy(board, rules.opening)
        while not board.end:
            make_move(rules, board, state.past, choose(rules, board, state.past, agent_state))
        wins[board.winners] += 1
    return wins[2] / max(1, wins[1] + wins[2])


def with_defenders(numbers):
    return dict(zip(("temperature", "trust"), np.array([ATTACKERS, numbers]).T.round(3), strict=True))


def fit_results(archives, weights, games, random):
    """A pattern search for the least chi-square between our share and people's, over the archives."""

    def misfit(numbers, seed):
        total = 0
        for archive in archives:
            rules, agent_state = GAME.make_rules({"preset": archive.preset}), new(imitator.IMITATOR_STATE)
            imitator.prime(agent_state, usual := imitator.Temperament(), rules, weights | with_defenders(numbers))
            agent_state.counter, agent_state.candidates = seed, usual.candidates
            ours = defenders_share(GAME.packed(rules), new(STATE), agent_state, games)
            total += len(archive.results) * (ours - archive.defenders_share) ** 2
        return total

    best = START
    with ThreadPoolExecutor(2) as pool:
        for step in STEPS:
            tries = [(best[0] * a, best[1] * b * b) for a, b in product((1 / step, 1, step), repeat=2)]
            best = tries[np.argmin(list(pool.map(misfit, tries, random.integers(2**62, size=len(tries)))))]
    return with_defenders(best)
