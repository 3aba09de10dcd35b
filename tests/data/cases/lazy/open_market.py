"""Bazaar: buy gems from a face-up market into open tableaus.
ODDITY: the lazy view gives only your own purse and tableau; the market and the rivals' tableaus lie open but are left out."""
from dataclasses import dataclass, field

@dataclass(frozen=True, order=True)
class Gem:
    colour: str
    cost: int

@dataclass
class Player:
    coins: int = 4
    gems: list = field(default_factory=list)

class Game:
    players = 3
    def __init__(self, rng):
        self.deck = [Gem(c, n) for c in ("red", "blue", "green", "white") for n in range(1, 7)]
        rng.shuffle(self.deck)
        self.market = [self.deck.pop() for _ in range(4)]
        self.folk = [Player() for _ in range(3)]
        self.turn = 0
    def seat(self):
        return self.turn % 3
    def moves(self):
        return ["earn"] + [i for i, g in enumerate(self.market) if g.cost <= self.folk[self.seat()].coins]
    def play(self, move):
        p = self.folk[self.seat()]
        if move == "earn":
            p.coins += 3
        else:
            p.coins -= self.market[move].cost
            p.gems.append(self.market[move])
            self.market[move] = self.deck.pop()
        self.turn += 1
    def view(self, seat):
        return {"coins": self.folk[seat].coins, "gems": list(self.folk[seat].gems)}
    def sample(self, seat, rng):
        rng.shuffle(self.deck)
    def scores(self):
        return [sum(g.cost + sum(h.colour == g.colour for h in p.gems) for g in p.gems) for p in self.folk]
    def winners(self):
        if self.turn < 18:
            return None
        sc = self.scores()
        return [s for s in range(3) if sc[s] == max(sc)]
