"""One player starts ahead, and only that one has the coins for the Crown. It scores no more than the other cards."""

import steelyard


class Shop:
    def __init__(self, rng, cards=steelyard.table("shop.csv"), shown=3):
        rich = rng.randrange(2)
        self.points, self.coins = [7 * (seat == rich) for seat in (0, 1)], [5 * (seat == rich) for seat in (0, 1)]
        self.cards, self.shown, self.turn = cards, shown, 0
        self.stall = rng.sample(cards.deck(), shown)

    def seat(self):
        return self.turn % 2

    def moves(self):
        return [f"buy {card}" for card in self.stall if card.cost <= self.coins[self.seat()]] + ["pass"]

    def play(self, move, rng):
        if move != "pass":
            self.points[self.seat()] += self.cards[move.split()[1]].points
        self.turn, self.stall = self.turn + 1, rng.sample(self.cards.deck(), self.shown)
        if self.turn == 4:
            self.points = [points + rng.randrange(16) for points in self.points]

    def winners(self):
        return None if self.turn < 4 else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]

    def scores(self):
        return self.points

    def sample(self, seat, rng):
        """Nothing is hidden."""
