"""Salvage: sealed bids for what washes ashore.

Two lots are turned up each round, and everyone secretly bids 0 to 8 coins. The
highest bidder pays and takes the better lot; the runner-up pays and takes the
other. A bid of 0 takes nothing but earns a coin. Ties go to whoever is nearest
the lantern, which passes on each round. Each set of rum, silk and brass scores
a bonus, and two coins left over make a point.
"""

from collections import namedtuple
from typing import Annotated

Lot = namedtuple("Lot", "value goods")
GOODS = ("rum", "silk", "brass")


class Salvage:
    title = "Salvage"

    def __init__(self, rng, players: Annotated[int, range(3, 5)] = 3, purse: int = 22, set_bonus: int = 5):
        self.n = players
        self.set_bonus = set_bonus
        self.sea = [Lot(value, goods) for goods in GOODS for value in range(1, 9)]
        rng.shuffle(self.sea)
        self.coins = {p: purse for p in range(players)}
        self.hauls = {p: [] for p in range(players)}
        self.round = 0
        self.wash_up()

    def wash_up(self):
        self.beach = sorted([self.sea.pop(), self.sea.pop()], reverse=True) if self.sea else []

    def seat(self):
        return list(range(self.n))

    def moves(self, seat):
        return list(range(min(8, self.coins[seat]) + 1))

    def play(self, bids):
        order = sorted(bids, key=lambda p: (-bids[p], (p - self.round) % self.n))
        for p, lot in zip(order, self.beach):
            if bids[p] > 0:
                self.coins[p] -= bids[p]
                self.hauls[p].append(lot)
        for p in order:
            if bids[p] == 0:
                self.coins[p] += 1
        self.round += 1
        self.wash_up()

    def scores(self):
        result = []
        for p, haul in self.hauls.items():
            sets = min(sum(lot.goods == g for lot in haul) for g in GOODS)
            result.append(sum(lot.value for lot in haul) + sets * self.set_bonus + self.coins[p] // 2)
        return result

    def winners(self):
        if self.beach:
            return None
        final = self.scores()
        return [p for p in range(self.n) if final[p] == max(final)]

    def view(self, seat):
        return {"seat": seat, "beach": self.beach, "coins": self.coins, "hauls": self.hauls,
                "round": self.round, "rounds_left": len(self.sea) // 2 + 1}

    def sample(self, seat, rng):
        rng.shuffle(self.sea)


def rule_of_thumb(view, moves, rng):
    """Spread the purse over the rounds, bid more for rich beaches, never overpay."""
    me = view["seat"]
    have = {g: sum(lot.goods == g for lot in view["hauls"][me]) for g in GOODS}
    worth = [lot.value + (2 if have[lot.goods] == min(have.values()) else 0) for lot in view["beach"]]
    average = sum(worth) / 2
    if average < 3.5 and view["rounds_left"] > 2:
        return 0
    allowance = 1.3 * view["coins"][me] / view["rounds_left"]
    richest_rival = max(c for p, c in view["coins"].items() if p != me)
    target = min(allowance * average / 5.5, richest_rival + 1)
    gap = min(abs(bid - target) for bid in moves)
    return rng.choice([bid for bid in moves if abs(bid - target) <= gap + 0.25])
