"""Pickers walk an orchard and take its fruit.
Fault: `copy` slices a NumPy array as if it were a list, which gives a view, so copies share the fruit."""

import copy

import numpy as np

STEPS = {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}


class Orchard:
    def __init__(self, size: int = 5):
        rows, cols = np.indices((size, size))
        self.fruit = (rows * cols + rows + cols) % 4
        self.size = size
        self.pickers = [(0, 0), (size - 1, size - 1)]
        self.baskets = [0, 0]
        self.turn = 0

    def copy(self):
        other = copy.copy(self)
        other.fruit = self.fruit[:]
        other.pickers = self.pickers[:]
        other.baskets = self.baskets[:]
        return other

    def seat(self):
        return self.turn % 2

    def target(self, step):
        row, col = self.pickers[self.seat()]
        return row + STEPS[step][0], col + STEPS[step][1]

    def moves(self):
        return [
            step
            for step in STEPS
            if all(0 <= x < self.size for x in self.target(step)) and self.target(step) not in self.pickers
        ]

    def play(self, move):
        spot = self.target(move)
        self.pickers[self.seat()] = spot
        self.baskets[self.seat()] += int(self.fruit[spot])
        self.fruit[spot] = 0
        self.turn += 1

    def scores(self):
        return list(self.baskets)

    def winners(self):
        if self.turn < 16:
            return None
        a, b = self.baskets
        return [] if a == b else [int(b > a)]
