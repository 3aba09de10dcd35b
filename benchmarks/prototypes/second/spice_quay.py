"""Spice Quay: buy crates from a sliding row of five.

The first crate costs 1 coin, the second 2, and so on. Crates slide down as
others leave. Instead of buying you may work for 3 coins, which sends the first
crate overboard, or ship all your crates of one spice: they score their quality,
plus 2 for each crate after the first, and pay a coin each. After twelve rounds
every 4 coins are a point, and unshipped crates are worth nothing.
"""

from dataclasses import dataclass, field
from typing import Annotated

SPICES = ["pepper", "clove", "mace", "saffron"]


@dataclass(frozen=True, order=True)
class Crate:
    spice: str
    quality: int


@dataclass
class Merchant:
    coins: int
    fame: int = 0
    store: list = field(default_factory=list)

    def holding(self, spice):
        return [crate for crate in self.store if crate.spice == spice]


def cargo_value(crates):
    return sum(c.quality for c in crates) + 2 * (len(crates) - 1)


class SpiceQuay:
    title = "Spice Quay"

    def __init__(self, rng, players: Annotated[int, range(2, 5)] = 3,
                 rounds: Annotated[int, range(6, 13)] = 12, wage: int = 3):
        self.deck = [Crate(s, q) for s in SPICES for q in (1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5)]
        rng.shuffle(self.deck)
        self.row = [self.deck.pop() for _ in range(5)]
        self.merchants = [Merchant(coins=6) for _ in range(players)]
        self.rounds, self.wage = rounds, wage
        self.turns = 0

    def seat(self):
        return self.turns % len(self.merchants)

    def moves(self):
        me = self.merchants[self.seat()]
        buys = [f"buy {n}" for n in range(1, len(self.row) + 1) if n <= me.coins]
        ships = [f"ship {spice}" for spice in SPICES if me.holding(spice)]
        return buys + ships + ["work"]

    def play(self, move):
        me = self.merchants[self.seat()]
        words = move.split()
        if words[0] == "buy":
            place = int(words[1])
            me.coins -= place
            me.store.append(self.row.pop(place - 1))
        elif words[0] == "ship":
            cargo = me.holding(words[1])
            me.fame += cargo_value(cargo)
            me.coins += len(cargo)
            me.store = [c for c in me.store if c.spice != words[1]]
        else:
            me.coins += self.wage
            self.row.pop(0)
        if len(self.row) < 5:
            self.row.append(self.deck.pop())
        self.turns += 1

    def rounds_left(self):
        return self.rounds - self.turns // len(self.merchants)

    def scores(self):
        return [m.fame + m.coins // 4 for m in self.merchants]

    def winners(self):
        if self.rounds_left() > 0:
            return None
        scores = self.scores()
        return [i for i, s in enumerate(scores) if s == max(scores)]

    def view(self, seat):
        return {"me": seat, "row": list(self.row), "merchants": self.merchants,
                "rounds_left": self.rounds_left(), "deck": len(self.deck)}

    def sample(self, seat, rng):
        rng.shuffle(self.deck)


def rule_of_thumb(view, moves, rng):
    """Buy good cheap crates of spices I hold, and leave time to ship them."""
    me = view["merchants"][view["me"]]
    kinds = sum(1 for spice in SPICES if me.holding(spice))
    spare_turns = view["rounds_left"] - kinds

    def appeal(move):
        verb, _, what = move.partition(" ")
        if verb == "work":
            return 2 if me.coins < 3 else 0.5
        if verb == "ship":
            value = cargo_value(me.holding(what))
            return 10 + value if spare_turns <= 0 else value / 6
        crate = view["row"][int(what) - 1]
        if me.holding(crate.spice):
            return crate.quality + 2 - 0.8 * int(what)
        return crate.quality - 0.8 * int(what) - kinds + 1 if spare_turns >= 2 else -9

    top = max(map(appeal, moves))
    return rng.choice([m for m in moves if appeal(m) == top])
