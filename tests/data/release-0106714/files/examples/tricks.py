"""A small trick-taking game with hidden hands. Follow suit if you can; the most tricks win."""

from typing import Annotated

DECK = [f"{suit}{rank}" for suit in "RGB" for rank in range(1, 7)]


class Tricks:
    title = "Tricks"
    components = DECK
    endings = ("most_tricks", "shared")

    def __init__(
        self,
        rng,
        players: Annotated[int, range(2, 4)] = 2,
        hand_size: Annotated[int, range(3, 7)] = 5,
        red_is_trump: bool = True,
    ):
        self.stock = rng.sample(DECK, len(DECK))
        self.hands = [sorted(self.stock.pop() for _ in range(hand_size)) for _ in range(players)]
        self.played = [[] for _ in range(players)]
        self.trump = "R" if red_is_trump else None
        self.tricks, self.table, self.turn = [0] * players, [], 0

    def seat(self):
        return self.turn

    def moves(self):
        hand = self.hands[self.turn]
        return [card for card in hand if self.table and card[0] == self.table[0][0]] or hand

    def play(self, card):
        self.hands[self.turn].remove(card)
        self.played[self.turn].append(card)
        self.table.append(card)
        self.turn = (self.turn + 1) % len(self.hands)
        if len(self.table) == len(self.hands):
            best = max(self.table, key=lambda own: (own[0] == self.trump, own[0] == self.table[0][0], own[1]))
            self.turn = (self.turn + self.table.index(best)) % len(self.hands)
            self.tricks[self.turn] += 1
            self.table = []

    def winners(self):
        return None if any(self.hands) else [seat for seat, won in enumerate(self.tricks) if won == max(self.tricks)]

    def ending(self):
        return "most_tricks" if len(self.winners()) == 1 else "shared"

    def scores(self):
        return self.tricks

    def view(self, seat):
        """All that a seat may know."""
        return {"hand": self.hands[seat], "table": self.table, "played": self.played, "tricks": self.tricks}

    def sample(self, seat, rng):
        """Deals again the cards that a seat cannot see. It draws nothing from a failure to follow suit."""
        piles = [self.stock, *(hand for other, hand in enumerate(self.hands) if other != seat)]
        unseen = sorted(card for pile in piles for card in pile)
        rng.shuffle(unseen)
        for pile in piles:
            pile[:] = sorted(unseen.pop() for _ in pile)

    def dealt(self, seat):
        return self.hands[seat] + self.played[seat]

    def check(self):
        cards = [card for pile in (self.stock, *self.hands, *self.played) for card in pile]
        assert sorted(cards) == sorted(DECK), "a card is lost or doubled"

    def __str__(self):
        hands = [f"Seat {seat}, {self.tricks[seat]} tricks: {' '.join(hand)}" for seat, hand in enumerate(self.hands)]
        return "\n".join([*hands, f"On the table: {' '.join(self.table)}"])
