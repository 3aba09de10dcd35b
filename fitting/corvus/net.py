"""The appraisal's net while it trains. It uses no BLAS, whose sums differ from machine to machine."""

import numba
import numpy as np

from steelyard.strategies.games.corvus.appraisal import LAYERS, SIGNS, chance_of

BATCH = 256


@numba.njit(nogil=True)
def product(left, right):
    """The product of two matrices. It takes four terms at a time, which saves loads and stores."""
    result, inners = np.zeros((left.shape[0], right.shape[1]), np.float32), left.shape[1]
    for row in range(left.shape[0]):
        sums, factors = result[row], left[row]
        for n in range(0, inners - 3, 4):
            a, b, c, d = factors[n], factors[n + 1], factors[n + 2], factors[n + 3]
            w, x, y, z = right[n], right[n + 1], right[n + 2], right[n + 3]
            for column in range(len(sums)):
                sums[column] += (a * w[column] + b * x[column]) + (c * y[column] + d * z[column])
        for n in range(inners - inners % 4, inners):
            a, w = factors[n], right[n]
            for column in range(len(sums)):
                sums[column] += a * w[column]
    return result


class Net:
    """The appraisal for one side to move, with Adam's running means. It trains on standardised inputs."""

    def __init__(self, random):
        self.layers = [(random.random(shape, np.float32) - 0.5) * (12 / shape[0]) ** 0.5 for shape in LAYERS.values()]
        self.layers[-1] *= 0
        self.means, self.squares = ([np.zeros_like(layer) for layer in self.layers] for _ in range(2))
        self.centre, self.scale, self.steps = np.zeros(SIGNS, np.float32), np.ones(SIGNS, np.float32), 0

    def learn(self, sizes, targets, rate, random):
        if not self.steps:
            self.centre, self.scale = sizes.mean(axis=0).round(2), np.maximum(sizes.std(axis=0), 0.3).round(2)
        for picks in np.array_split(random.permutation(len(sizes)), 1 + len(sizes) // BATCH):
            inputs, ones = [], np.ones((len(picks), 1), np.float32)
            signal = (sizes[picks] - self.centre) / self.scale
            for layer in self.layers:
                inputs.append(np.hstack([np.maximum(signal, 0) if inputs else signal, ones]))
                signal = product(inputs[-1], layer)
            error = (targets[picks] - chance_of(signal.astype(float))).astype(np.float32)
            self.steps += 1
            for n in reversed(range(len(self.layers))):
                slope = product(inputs[n].T.copy(), error)
                if n:
                    error = product(error, self.layers[n][:-1].T.copy()) * (inputs[n][:, :-1] > 0)
                self.means[n] += max(0.1, 1 / self.steps) * (slope - self.means[n])
                self.squares[n] += max(0.005, 1 / self.steps) * (slope * slope - self.squares[n])
                self.layers[n] += rate * self.means[n] / (np.sqrt(self.squares[n]) + 1e-3)

    def for_raw_inputs(self):
        first, *others = self.layers
        rows = first[:-1] / self.scale[:, None]
        return [np.vstack([rows, first[-1] - product(self.centre[None], rows)]), *others]


def weights_of(nets):
    layers = zip(*(net.for_raw_inputs() for net in nets), strict=True)
    return {name: np.array(layer, float).round(3) for name, layer in zip(LAYERS, layers, strict=True)}
