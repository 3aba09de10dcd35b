"""What a matrix of results between strategies says: ratings, cycles and the equilibrium."""

import math
import warnings
from itertools import permutations

import numpy as np
from scipy.optimize import linprog
from scipy.special import ndtri
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from steelyard.analysis.stats.intervals import Estimate
from steelyard.simulator.chunk import Array

_ELO = 400 / math.log(10)


def fit_ratings(cells: list[tuple[int, int]], points: Array, games: Array, covariance: Array) -> list[Estimate]:
    """Bradley-Terry on the Elo scale: each strategy's rating around a mean of zero, then the first seat's edge.

    A cell is (first seat's strategy, second's), with the first seat's points from that many games.
    `covariance` is that of the cells' residual points, which are not independent if they share deals.
    """
    count = 1 + max(map(max, cells))
    to_ratings = np.eye(count + 1)[:, 1:]
    to_ratings[:count, :-1] -= 1 / count
    design = np.array([[*(np.eye(count)[a] - np.eye(count)[b]), 1] for a, b in cells]) @ to_ratings
    # Half a win and half a loss in each cell keep a clean sweep finite.
    with warnings.catch_warnings(action="ignore"):  # With two strategies the model fits exactly, which it warns of.
        fit = GLM(np.column_stack([points + 0.5, games - points + 0.5]), design, Binomial()).fit()
    rates = fit.predict()
    bread = np.linalg.inv(design.T * ((games + 1) * rates * (1 - rates)) @ design)
    # A cell with few upsets understates its own variance, so each gets that of one more upset.
    meat = design.T @ (covariance + np.eye(len(cells))) @ design
    errors = _ELO * np.sqrt(np.diag(to_ratings @ bread @ meat @ bread @ to_ratings.T))
    values, z = _ELO * to_ratings @ fit.params, ndtri(0.975)
    # The added halves pull each rating towards zero, so its interval reaches further on the other side.
    pulls = _ELO * to_ratings @ bread @ design.T @ (rates - 0.5)
    return [
        Estimate(value, value - z * error + min(0, pull), value + z * error + max(0, pull))
        for value, error, pull in zip(values, errors, pulls, strict=True)
    ]


def find_cycles(beats: set[tuple[int, int]]) -> list[tuple[int, ...]]:
    """The triples in which each beats the next and the last beats the first. `beats` holds (winner, loser) pairs."""
    triples = permutations(sorted({winner for winner, _ in beats}), 3)
    return [(a, b, c) for a, b, c in triples if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats]


def equilibrium(matrix: Array) -> tuple[float, Array]:
    """Solves a zero-sum game: the score that the player of the rows can secure, and the mix of rows that secures it."""
    rows, columns = matrix.shape
    # The unknowns are each row's weight, and then a score that the mix must reach against every column.
    shortfalls = np.column_stack([-matrix.T, np.ones(columns)])
    solved = linprog([0] * rows + [-1], A_ub=shortfalls, b_ub=np.zeros(columns), A_eq=[[1] * rows + [0]], b_eq=[1])
    return float(solved.x[-1]) + 0.0, solved.x[:-1] + 0.0
