"""Night Bazaar: a draft in which all pick a card at once, and then pass their hands on. The cards are in bazaar.csv."""

import csv
from pathlib import Path
from typing import Annotated, NamedTuple

ROUNDS, SALE = 2, 2


class Card(NamedTuple):
    kind: str
    cost: int
    points: int
    copies: int


with Path(__file__).with_name("bazaar.csv").open(newline="", encoding="utf-8-sig") as file:
    CARDS = {
        row["name"]: Card(row["kind"], int(row["cost"]), int(row["points"]), int(row["copies"]))
        for row in csv.DictReader(file)
    }


class Bazaar:
    title = "Night Bazaar"
    components = tuple(CARDS)

    def __init__(
        self,
        rng,
        players: Annotated[int, range(2, 6)] = 3,
        hand: Annotated[int, range(4, 9), "The cards dealt to each player in a round."] = 6,
        coins: Annotated[int, range(9), "The coins that each player begins with."] = 4,
    ):
        self.players, self.hand_size = players, hand
        self.deck = [name for name, card in CARDS.items() for _ in range(card.copies)]
        rng.shuffle(self.deck)
        self.coins = [coins] * players
        self.tables = [{} for _ in range(players)]
        self.received = [[] for _ in range(players)]
        self.round = 0
        self.deal()

    def deal(self):
        self.hands = [sorted(self.deck.pop() for _ in range(self.hand_size)) for _ in range(self.players)]
        self.received = [cards + hand for cards, hand in zip(self.received, self.hands, strict=True)]
        self.passes = 0

    def cost(self, seat, name):
        return max(0, CARDS[name].cost - self.tables[seat].get("Haggler", 0))

    def seat(self):
        return list(range(self.players))

    def moves(self, seat):
        names = sorted(set(self.hands[seat]))
        affordable = [name for name in names if self.cost(seat, name) <= self.coins[seat]]
        return [("keep", name) for name in affordable] + [("sell", name) for name in names]

    def play(self, picks):
        for seat, (action, name) in picks.items():
            self.hands[seat].remove(name)
            if action == "sell":
                self.coins[seat] += SALE
            else:
                self.coins[seat] += CARDS[name].points * (CARDS[name].kind == "coins") - self.cost(seat, name)
                self.tables[seat][name] = self.tables[seat].get(name, 0) + 1
        self.passes += 1
        self.hands = self.hands[1:] + self.hands[:1]
        if not self.hands[0]:
            self.round += 1
            if self.round < ROUNDS:
                self.deal()

    def times_scored(self, seat, name):
        """How many times a seat gets the points of a card on its table."""
        table, held = self.tables[seat], self.tables[seat][name]
        match CARDS[name].kind:
            case "plain" | "discount":
                return held
            case "pair":
                return held // 2
            case "triple":
                return held // 3
            case "growing":
                return held * (held + 1) // 2
            case "majority":
                return held > max(other.get(name, 0) for other in self.tables if other is not table)
            case "per_plain":
                return held * sum(count for other, count in table.items() if CARDS[other].kind == "plain")
            case "per_kind":
                return held * len({CARDS[other].kind for other in table})
            case "per_coin":
                return held * (self.coins[seat] // 2)
        return 0

    def scores(self):
        return [
            self.coins[seat] // 3 + sum(CARDS[name].points * self.times_scored(seat, name) for name in table)
            for seat, table in enumerate(self.tables)
        ]

    def winners(self):
        if self.round < ROUNDS:
            return None
        scores = self.scores()
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def view(self, seat):
        return {"seat": seat, "hand": self.hands[seat], "coins": self.coins, "tables": self.tables, "round": self.round}

    def sample(self, seat, rng):
        """A seat remembers the hands that it has held. The other hands and the deck are dealt again."""
        seen = {(seat - passes) % self.players for passes in range(self.passes + 1)}
        piles = [self.deck] + [hand for holder, hand in enumerate(self.hands) if holder not in seen]
        pool = sorted(name for pile in piles for name in pile)
        rng.shuffle(pool)
        for pile in piles:
            pile[:] = [pool.pop() for _ in pile]

    def dealt(self, seat):
        return self.received[seat]

    def __str__(self):
        return "\n".join(
            f"seat {seat}: {self.coins[seat]} coins, table {self.tables[seat]}, hand {self.hands[seat]}"
            for seat in range(self.players)
        )


def thrifty(view, moves, rng):
    """Keeps the card that is worth most for its cost, or else sells."""
    table, picks_left = view["tables"][view["seat"]], len(view["hand"]) + 6 * (1 - view["round"])

    def worth(move):
        action, name = move
        card, held = CARDS[name], table.get(name, 0)
        times = {
            "pair": 1 if held % 2 else 0.35,
            "triple": (0.2, 0.35, 1)[held % 3],
            "majority": (0.5, 0.3, 0)[min(held, 2)],
            "coins": 0.7 if picks_left > 4 else 0.33,
            "per_plain": 4,
            "per_kind": 5,
            "growing": held + 1.5,
        }
        return 1.3 if action == "sell" else card.points * times.get(card.kind, 1) - 0.65 * card.cost

    return max(moves, key=lambda move: worth(move) + 0.1 * rng.random())
