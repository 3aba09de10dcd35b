"""Liar's dice with three dice each.
Fault: `sample` shakes the other cups without passing `rng`, so `Cup.shake` falls back on an unseeded generator."""

import random


class Cup:
    def __init__(self, count):
        self.count = count
        self.dice = []

    def shake(self, rng=None):
        rng = rng or random.Random()
        self.dice = sorted(rng.randint(1, 6) for _ in range(self.count))


class Bluff:
    def __init__(self, rng, dice: int = 3):
        self.cups = [Cup(dice), Cup(dice)]
        for cup in self.cups:
            cup.shake(rng)
        self.bid = None
        self.mover = 0

    def seat(self):
        return self.mover

    def moves(self):
        total = sum(cup.count for cup in self.cups)
        bids = [(n, face) for n in range(1, total + 1) for face in range(1, 7)]
        if self.bid is None:
            return bids[:12]
        return ["call"] + [bid for bid in bids if bid > self.bid][:6]

    def play(self, move, rng):
        if move != "call":
            self.bid = move
            self.mover = 1 - self.mover
            return
        n, face = self.bid
        if sum(cup.dice.count(face) for cup in self.cups) < n:
            self.mover = 1 - self.mover
        self.cups[self.mover].count -= 1
        self.bid = None
        for cup in self.cups:
            cup.shake(rng)

    def scores(self):
        return [cup.count for cup in self.cups]

    def winners(self):
        left = [s for s, cup in enumerate(self.cups) if cup.count]
        return left if len(left) == 1 else None

    def view(self, seat):
        return tuple(self.cups[seat].dice), self.bid, self.scores()

    def sample(self, seat, rng):
        for s, cup in enumerate(self.cups):
            if s != seat:
                cup.shake()
