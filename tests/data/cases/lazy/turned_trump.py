"""Pocket whist: follow suit, draw after each trick; the trump card lies face up under the stock and is drawn last.
ODDITY: sample keeps that bottom card in place (and in the hand that drew it); the lazy view gives only the trump's suit."""
from collections import namedtuple

Card = namedtuple("Card", "suit rank")

class Game:
    def __init__(self, rng):
        self.stock = [Card(s, r) for s in "CHS" for r in range(1, 7)]
        rng.shuffle(self.stock)
        self.hands = [[self.stock.pop() for _ in range(3)] for _ in range(2)]
        self.trump = self.stock[0]
        self.led, self.seat = None, 0
        self.won = [[], []]
    def moves(self):
        hand = sorted(self.hands[self.seat])
        return [c for c in hand if self.led and c.suit == self.led.suit] or hand
    def play(self, card):
        self.hands[self.seat].remove(card)
        if self.led is None:
            self.led, self.seat = card, 1 - self.seat
            return
        beats = card.rank > self.led.rank if card.suit == self.led.suit else card.suit == self.trump.suit
        if not beats:
            self.seat = 1 - self.seat
        self.won[self.seat] += [self.led, card]
        self.led = None
        if self.stock:
            for s in (self.seat, 1 - self.seat):
                self.hands[s].append(self.stock.pop())
    def view(self, seat):
        return dict(hand=sorted(self.hands[seat]), led=self.led, trump=self.trump.suit)
    def sample(self, seat, rng):
        piles = (self.hands[1 - seat], self.stock)
        pool = [c for p in piles for c in p if c != self.trump]
        rng.shuffle(pool)
        for p in piles:
            p[:] = [c if c == self.trump else pool.pop() for c in p]
    def scores(self):
        return [sum(c.rank for c in w) for w in self.won]
    def winners(self):
        if any(self.hands):
            return None
        sc = self.scores()
        return [s for s in (0, 1) if sc[s] == max(sc)]
