"""Liar's dice for three, one round; the winner of the challenge wins.
FAULT: sample dates from the two-player version and rerolls only the next seat's cup; the third cup stays real."""
from typing import NamedTuple

class Bid(NamedTuple):
    count: int
    face: int

class Cup:
    def __init__(self, rng):
        self.shake(rng)
    def shake(self, rng):
        self.dice = sorted(rng.randint(1, 6) for _ in range(3))

class LiarsDice:
    players = 3
    def __init__(self, rng):
        self.cups = [Cup(rng) for _ in range(3)]
        self.bids = []
        self.winners = None
    def seat(self):
        return len(self.bids) % 3
    def moves(self):
        last = self.bids[-1] if self.bids else Bid(0, 6)
        ups = [Bid(c, f) for c in range(1, 10) for f in range(1, 7) if Bid(c, f) > last][:6]
        return ups + (["liar"] if self.bids else [])
    def play(self, move):
        if move != "liar":
            self.bids.append(move)
            return
        count, face = self.bids[-1]
        true = sum(c.dice.count(face) for c in self.cups) >= count
        self.winners = [(self.seat() - 1) % 3 if true else self.seat()]
    def view(self, seat):
        return {"mine": tuple(self.cups[seat].dice), "bids": tuple(self.bids)}
    def sample(self, seat, rng):
        self.cups[(seat + 1) % 3].shake(rng)
