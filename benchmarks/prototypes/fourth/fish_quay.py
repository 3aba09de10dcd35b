"""Fish Quay: a market game for 2 to 4.

Five crates, each of 1 to 3 fish of one kind, lie in a row. The first costs 1
coin, the second 2, and so on. Everyone starts with 6 coins. On your turn:

- buy a crate by its place. The rest slide down and a new one joins the end. Your
  ice house holds three crates. Or
- sell all your fish of one kind at its price. That price then falls by 2 (not
  below 1), and the others rise by 1 (not above 6). Prices start at 3. Or
- mend nets for 1 coin, and the first crate goes to the gulls.

The game ends after 14 turns each. Unsold fish are worth nothing. Most coins wins.
"""

from dataclasses import dataclass, field
from typing import Annotated

KINDS = ["cod", "eel", "herring", "plaice"]
PLACES = ["first", "second", "third", "fourth", "fifth"]
TURNS = 14


@dataclass(frozen=True)
class Crate:
    kind: str
    fish: int


@dataclass
class Trader:
    coins: int = 6
    crates: list = field(default_factory=list)

    def stock(self, kind):
        return sum(crate.fish for crate in self.crates if crate.kind == kind)


class FishQuay:
    def __init__(self, rng, players: Annotated[int, range(2, 5)] = 3):
        self.boat = [Crate(kind, n) for kind in KINDS for n in (1, 1, 2, 2, 3) for _ in range(players)]
        rng.shuffle(self.boat)
        self.row = [self.boat.pop() for _ in PLACES]
        self.prices = dict.fromkeys(KINDS, 3)
        self.traders = [Trader() for _ in range(players)]
        self.turn = 0

    def seat(self):
        return self.turn % len(self.traders)

    def moves(self):
        trader = self.traders[self.seat()]
        legal = ["mend nets"]
        if len(trader.crates) < 3:
            legal += [f"buy {place}" for i, place in enumerate(PLACES) if i < trader.coins]
        legal += [f"sell {kind}" for kind in KINDS if trader.stock(kind)]
        return legal

    def take(self, index):
        self.row.append(self.boat.pop())
        return self.row.pop(index)

    def play(self, move):
        trader = self.traders[self.seat()]
        verb, noun = move.split()
        if verb == "buy":
            index = PLACES.index(noun)
            trader.coins -= index + 1
            trader.crates.append(self.take(index))
        elif verb == "sell":
            trader.coins += trader.stock(noun) * self.prices[noun]
            trader.crates = [crate for crate in trader.crates if crate.kind != noun]
            for kind in KINDS:
                change = -2 if kind == noun else 1
                self.prices[kind] = max(1, min(6, self.prices[kind] + change))
        else:
            trader.coins += 1
            self.take(0)
        self.turn += 1

    def scores(self):
        return [trader.coins for trader in self.traders]

    def winners(self):
        if self.turn < TURNS * len(self.traders):
            return None
        coins = self.scores()
        return [i for i in range(len(coins)) if coins[i] == max(coins)]

    def sample(self, seat, rng):
        rng.shuffle(self.boat)


def rule_of_thumb(view, moves, rng):
    """Buy bargains, sell at good prices, and leave time to empty the ice house."""
    me = view.traders[view.seat()]
    turns_left = TURNS - view.turn // len(view.traders)
    held = [kind for kind in KINDS if me.stock(kind)]

    def appeal(move):
        verb, noun = move.split()
        if verb == "sell":
            if turns_left <= len(held):
                return 100 + me.stock(noun) * view.prices[noun]
            return me.stock(noun) * (view.prices[noun] - 3) + len(me.crates)
        if verb == "buy":
            crate = view.row[PLACES.index(noun)]
            new_kind = crate.kind not in held
            if turns_left <= len(held) + new_kind:
                return -100
            return crate.fish * view.prices[crate.kind] - PLACES.index(noun) - 1 - 2 * new_kind
        return 1

    return max(moves, key=lambda move: (appeal(move), rng.random()))
