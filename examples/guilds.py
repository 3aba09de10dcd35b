"""Guild Duel: a small deck-builder for two, in which each player has one of four factions."""

from typing import Annotated, NamedTuple

HAND, LAST_TURN = 5, 60


class Card(NamedTuple):
    cost: int
    coins: int = 0
    hits: int = 0
    heals: int = 0
    draws: int = 0


CARDS = {
    "copper": Card(0, coins=1),
    "jab": Card(0, hits=1),
    "silver": Card(3, coins=2),
    "gold": Card(6, coins=3, draws=1),
    "sword": Card(3, hits=2),
    "axe": Card(5, hits=4),
    "medic": Card(3, coins=1, heals=2),
    "scout": Card(2, draws=1),
    "titan": Card(8, hits=9),
    "purge": Card(2),
}
SHOP = [name for name, card in CARDS.items() if card.cost]


class Guilds:
    title = "Guild Duel"
    factions = ("ember", "tide", "stone", "gale")
    endings = ("knockout", "time")

    def __init__(
        self,
        rng,
        factions,
        life: Annotated[int, range(20, 51), "The life that each player begins with."] = 30,
        ember_burn: Annotated[int, range(4), "What ember adds to a hand that hits."] = 2,
        tide_heal: Annotated[int, range(4), "What tide heals in each turn."] = 1,
        stone_life: Annotated[int, range(21), "The further life that stone begins with."] = 8,
        gale_coin: Annotated[int, range(3), "The further coins that gale has in each turn."] = 1,
    ):
        self.guilds = factions
        self.burn, self.heal, self.coin = ember_burn, tide_heal, gale_coin
        self.life = [life + stone_life * (guild == "stone") for guild in factions]
        self.decks = [[], []]
        self.discards = [["copper"] * 7 + ["jab"] * 3 for _ in factions]
        self.turn, self.bought = 0, dict.fromkeys(SHOP, 0)
        self.start_turn(rng)

    def start_turn(self, rng):
        """Draws a hand, and plays all of it."""
        seat, self.hand, to_draw = self.seat(), [], HAND
        while to_draw and (self.decks[seat] or self.discards[seat]):
            if not self.decks[seat]:
                self.decks[seat], self.discards[seat] = self.discards[seat], []
                rng.shuffle(self.decks[seat])
            self.hand.append(self.decks[seat].pop())
            to_draw += CARDS[self.hand[-1]].draws - 1
        cards, guild = [CARDS[name] for name in self.hand], self.guilds[seat]
        hits = sum(card.hits for card in cards)
        self.money = sum(card.coins for card in cards) + self.coin * (guild == "gale")
        self.life[1 - seat] -= hits + self.burn * (guild == "ember" and hits > 0)
        self.life[seat] += sum(card.heals for card in cards) + self.heal * (guild == "tide")

    def seat(self):
        return self.turn % 2

    def moves(self):
        return [name for name in SHOP if CARDS[name].cost <= self.money] + ["pass"]

    def play(self, move, rng):
        discard = self.discards[self.seat()]
        if move == "purge":  # Trashes up to two starting cards from this hand.
            for name in (["jab"] * self.hand.count("jab") + ["copper"] * self.hand.count("copper"))[:2]:
                self.hand.remove(name)
        elif move != "pass":
            discard.append(move)
        if move != "pass":
            self.bought[move] += 1
        discard += self.hand
        self.turn += 1
        self.start_turn(rng)

    def winners(self):
        if min(self.life) > 0 and self.turn < LAST_TURN:
            return None
        return [seat for seat in (0, 1) if self.life[seat] > self.life[1 - seat]]

    def ending(self):
        return "knockout" if min(self.life) <= 0 else "time"

    def scores(self):
        return self.life

    def counters(self):
        return {f"buy_{name}": count for name, count in self.bought.items()}

    def features(self, seat):
        owned = self.decks[seat] + self.discards[seat] + (self.hand if seat == self.seat() else [])
        return {name: owned.count(name) for name in CARDS}

    def sample(self, seat, rng):
        """Only the order of the decks is hidden."""
        for deck in self.decks:
            rng.shuffle(deck)

    def __str__(self):
        return f"turn {self.turn}: {self.guilds}, life {self.life}\nhand {self.hand}, {self.money} to spend"


def first_of(moves, *wanted):
    return next(move for move in (*wanted, "pass") if move in moves)


def rush(view, moves, rng):
    return first_of(moves, "titan", "axe", "sword")


def money(view, moves, rng, until=6):
    return first_of(moves, "titan", "gold", "silver") if view.turn < until else rush(view, moves, rng)


def turtle(view, moves, rng):
    return first_of(moves, "titan", "axe", "medic")
