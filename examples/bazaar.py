"""Night Bazaar: a draft in which all pick a card at once, and then pass their hands on. The cards are in bazaar.csv."""

from typing import Annotated

import steelyard

ROUNDS, SALE = 2, 2


class Bazaar:
    title = "Night Bazaar"

    def __init__(
        self,
        rng,
        players: Annotated[int, range(2, 6)] = 3,
        hand: Annotated[int, range(4, 9), "The cards dealt to each player in a round."] = 6,
        coins: Annotated[int, range(9), "The coins that each player begins with."] = 4,
        cards=steelyard.table("bazaar.csv"),
    ):
        self.players, self.hand_size = players, hand
        self.deck = cards.deck()
        rng.shuffle(self.deck)
        self.coins = [coins] * players
        self.tables = [{} for _ in range(players)]
        self.round = 0
        self.deal()

    def deal(self):
        self.hands = [sorted(self.deck.pop() for _ in range(self.hand_size)) for _ in range(self.players)]
        self.passes = 0

    def cost(self, seat, card):
        discount = sum(count for other, count in self.tables[seat].items() if other.kind == "discount")
        return max(0, card.cost - discount)

    def seat(self):
        return list(range(self.players))

    def moves(self, seat):
        cards = sorted(set(self.hands[seat]))
        affordable = [card for card in cards if self.cost(seat, card) <= self.coins[seat]]
        return [("keep", card) for card in affordable] + [("sell", card) for card in cards]

    def play(self, picks):
        for seat, (action, card) in picks.items():
            self.hands[seat].remove(card)
            if action == "sell":
                self.coins[seat] += SALE
            else:
                self.coins[seat] += card.points * (card.kind == "coins") - self.cost(seat, card)
                self.tables[seat][card] = self.tables[seat].get(card, 0) + 1
        self.passes += 1
        self.hands = self.hands[1:] + self.hands[:1]
        if not self.hands[0]:
            self.round += 1
            if self.round < ROUNDS:
                self.deal()

    def times_scored(self, seat, card):
        """How many times a seat gets the points of a card on its table."""
        table, held = self.tables[seat], self.tables[seat][card]
        match card.kind:
            case "plain" | "discount":
                return held
            case "pair":
                return held // 2
            case "triple":
                return held // 3
            case "growing":
                return held * (held + 1) // 2
            case "majority":
                return held > max(other.get(card, 0) for other in self.tables if other is not table)
            case "per_plain":
                return held * sum(count for other, count in table.items() if other.kind == "plain")
            case "per_kind":
                return held * len({other.kind for other in table})
            case "per_coin":
                return held * (self.coins[seat] // 2)
        return 0

    def scores(self):
        return [
            self.coins[seat] // 3 + sum(card.points * self.times_scored(seat, card) for card in table)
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
        pool = sorted(card for pile in piles for card in pile)
        rng.shuffle(pool)
        for pile in piles:
            pile[:] = [pool.pop() for _ in pile]

    def __str__(self):
        return "\n".join(
            f"seat {seat}: {self.coins[seat]} coins, table {self.tables[seat]}, hand {self.hands[seat]}"
            for seat in range(self.players)
        )


def thrifty(view, moves, rng):
    """Keeps the card that is worth most for its cost, or else sells."""
    table, picks_left = view["tables"][view["seat"]], len(view["hand"]) + 6 * (1 - view["round"])

    def worth(move):
        action, card = move
        held = table.get(card, 0)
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
