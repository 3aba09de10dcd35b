"""Each seat is dealt two beasts, and in turn shows one or buries it. A burial also turns up the top of the deck."""

BEASTS = ["Adder", "Badger", "Crane", "Dingo", "Egret", "Ferret", "Gecko", "Heron", "Ibex", "Jackal", "Koala", "Lemur"]


class Stash:
    def __init__(self, rng):
        self.deck = rng.sample(BEASTS, len(BEASTS))
        self.hands = [sorted(self.deck.pop() for _ in range(2)) for _ in range(2)]
        self.buried, self.shown, self.turn = [[], []], [], 0

    def seat(self):
        return self.turn % 2

    def moves(self):
        return [f"{verb} {beast}" for verb in ("bury", "show") for beast in self.hands[self.seat()]]

    def play(self, move):
        (verb, beast), seat = move.split(), self.seat()
        self.hands[seat].remove(beast)
        if verb == "bury":
            self.buried[seat].append(beast)
        self.shown.append(beast if verb == "show" else self.deck.pop())
        self.turn += 1

    def scores(self):
        return [sum(BEASTS.index(beast) for beast in pile) for pile in self.buried]

    def winners(self):
        return None if self.turn < 4 else [int(self.scores()[1] > self.scores()[0])]

    def view(self, seat):
        return {"hand": self.hands[seat], "shown": self.shown, "buried": [len(pile) for pile in self.buried]}

    def sample(self, seat, rng):
        piles = self.deck, self.hands[1 - seat], self.buried[1 - seat]
        unseen = sorted(beast for pile in piles for beast in pile)
        rng.shuffle(unseen)
        for pile in piles:
            pile[:] = sorted(unseen.pop() for _ in pile)
        rng.shuffle(self.deck)

    def __str__(self):
        return str(vars(self))


def burier(view, moves, rng):
    return moves[0]


def shower(view, moves, rng):
    return moves[-1]
