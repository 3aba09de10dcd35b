"""Each player makes one choice, and then rolls. `how` says what is on offer."""

from typing import Literal

import steelyard


class Stall:
    def __init__(
        self,
        rng,
        cards=steelyard.table("../../calibration/games/shop.csv"),
        players=2,
        how: Literal["alone", "trade", "verbs"] = "alone",
    ):
        self.rich = [rng.randrange(2) for _ in range(players)]
        self.points, self.turn, self.how = [9 * rich for rich in self.rich], 0, how
        self.offers = [rng.sample(cards.deck(), 4) for _ in range(players)]

    def seat(self):
        return self.turn

    def moves(self):
        offer = self.offers[self.turn]
        if self.how == "trade":
            return [("trade", give, get) for give in offer[:2] for get in offer[2:]]
        if self.how == "verbs":
            return [(verb, card) for verb in ["keep", *"abcdefghi"] for card in offer[:2]]
        return [("keep", card) for card in offer[:1] if card.cost <= 5 * self.rich[self.turn]] + [("pass",)]

    def play(self, move, rng):
        gain = move[2].points - move[1].points if move[0] == "trade" else move[1].points if move[0] == "keep" else 0
        self.points[self.turn] += gain + rng.randrange(10)
        self.turn += 1

    def scores(self):
        return self.points

    def winners(self):
        if self.turn < len(self.points):
            return None
        if len(self.points) == 1:
            return [0] * (self.points[0] >= 9)
        return [seat for seat, points in enumerate(self.points) if points == max(self.points)]
