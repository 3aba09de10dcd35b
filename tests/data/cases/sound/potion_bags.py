"""Brewers draw chips from their own bags, and bust on too much sulphur.
Sound: each bag keeps the game's `rng` and draws at random, so there is no order to hide and no `sample`."""

from collections import Counter

RECIPE = {"sulphur": 4, "moss": 3, "pearl": 2}
WORTH = {"sulphur": 1, "moss": 2, "pearl": 4}


class Bag:
    def __init__(self, rng):
        self.rng = rng
        self.refill()

    def refill(self):
        self.chips = Counter(RECIPE)

    def draw(self):
        chip = self.rng.choice(list(self.chips.elements()))
        self.chips[chip] -= 1
        return chip


class Potions:
    def __init__(self, rng, players: int = 3, rounds: int = 3):
        self.bags = [Bag(rng) for _ in range(players)]
        self.points = [0] * players
        self.pot = []
        self.brews = 0
        self.last = players * rounds

    @property
    def seat(self):
        return self.brews % len(self.bags)

    def moves(self):
        return ["draw", "bottle"] if self.pot else ["draw"]

    def play(self, move):
        bag = self.bags[self.seat]
        if move == "draw":
            self.pot.append(bag.draw())
            if self.pot.count("sulphur") < 3:
                return
        else:
            self.points[self.seat] += sum(WORTH[chip] for chip in self.pot)
        bag.refill()
        self.pot = []
        self.brews += 1

    def scores(self):
        return list(self.points)

    def winners(self):
        if self.brews < self.last:
            return None
        return [s for s, points in enumerate(self.points) if points == max(self.points)]
