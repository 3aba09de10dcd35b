"""Two players take turns to pick from an open row of cards. A card is worth its points, and a roll adds some luck."""

import steelyard


class Draft:
    def __init__(self, rng, cards=steelyard.table("draft.csv"), picks=3, luck=12):
        self.row = rng.sample(cards.deck(), 2 * picks + 1)
        self.points, self.turn, self.luck = [0, 0], 0, luck

    def seat(self):
        return (self.turn + 1) // 2 % 2

    def moves(self):
        return sorted(set(self.row))

    def play(self, card, rng):
        self.row.remove(card)
        self.points[self.seat()] += card.points
        self.turn += 1
        if len(self.row) == 1:
            self.points = [points + rng.randrange(self.luck) for points in self.points]

    def winners(self):
        return None if len(self.row) > 1 else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]

    def scores(self):
        return self.points

    def sample(self, seat, rng):
        """Nothing is hidden."""


def greedy(view, moves, rng):
    return max(moves, key=lambda card: card.points + rng.random())
