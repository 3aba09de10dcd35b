"""Four sailors, one a secret mutineer, work the ship and then accuse.
Fault: `sample` deals the role cards again, but `mutineer`, which decides who wins, keeps the real seat."""

from collections import Counter
from enum import Enum


class Role(Enum):
    LOYAL = "loyal"
    MUTINEER = "mutineer"


class Mutiny:
    players = 4

    def __init__(self, rng, leagues: int = 11):
        self.roles = [Role.MUTINEER] + [Role.LOYAL] * 3
        rng.shuffle(self.roles)
        self.mutineer = self.roles.index(Role.MUTINEER)
        self.leagues = leagues
        self.sailed = 0
        self.accused = []
        self.turn = 0

    def seat(self):
        return self.turn % 4

    def moves(self):
        if self.turn < 8:
            return [("row", 1), ("row", 2), ("rest", 0)]
        return [("accuse", s) for s in range(4) if s != self.seat()]

    def play(self, move):
        action, number = move
        if action == "accuse":
            self.accused.append(number)
        else:
            self.sailed += number
        self.turn += 1

    def winners(self):
        if self.turn < 12:
            return None
        suspect, votes = Counter(self.accused).most_common(1)[0]
        caught = suspect == self.mutineer and votes >= 2
        if caught or self.sailed >= self.leagues + 3:
            return [s for s in range(4) if s != self.mutineer]
        return [self.mutineer]

    def view(self, seat):
        return {"role": self.roles[seat].value, "sailed": self.sailed, "accused": list(self.accused), "turn": self.turn}

    def sample(self, seat, rng):
        others = [s for s in range(4) if s != seat]
        cards = [self.roles[s] for s in others]
        rng.shuffle(cards)
        for s, card in zip(others, cards):
            self.roles[s] = card
