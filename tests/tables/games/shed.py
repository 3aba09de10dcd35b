"""Each player is dealt two cards, and then draws one and plays one, twice. No card is chosen from a common offer."""

CARDS = [f"c{number}x" for number in range(16)]


class Shed:
    components = CARDS

    def __init__(self, rng):
        self.deck = rng.sample(CARDS, len(CARDS))
        self.first = [[self.deck.pop(), self.deck.pop()] for _ in range(2)]
        self.hands, self.points, self.turn = [list(hand) for hand in self.first], [0, 0], 0

    def seat(self):
        return self.turn % 2

    def moves(self):
        return self.hands[self.seat()]

    def play(self, card):
        self.hands[self.seat()] = [other for other in self.moves() if other != card] + [self.deck.pop()]
        self.points[self.seat()] += CARDS.index(card)
        self.turn += 1

    def winners(self):
        return None if self.turn < 6 else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]

    def dealt(self, seat):
        return self.first[seat]
