"""Each seat picks "good" or "poor", and then a lot is drawn. By default nothing alters anyone's chance."""


class Lots:
    components = tuple(range(8))

    def __init__(self, rng, players: int = 2, edge: int = 0, skill: int = 0, charm: int = 0, colour: int = 0):
        """The lot has 100 tickets for each seat. Seat 0 gets `edge` more, a good pick `skill`, and card 0 `charm`."""
        self.cards, self.skill, self.colour = rng.sample(self.components, players), skill, colour
        self.tickets = [100 + edge * (seat == 0) + charm * (card == 0) for seat, card in enumerate(self.cards)]
        self.seat, self.moves, self.winners, self.six = 0, ["good", "poor"], None, 0

    def play(self, move, rng):
        self.tickets[self.seat] += self.skill * (move == "good")
        if self.seat + 1 < len(self.tickets):
            self.seat += 1
            return
        self.six = int(rng.randrange(6) == 0)
        for _ in range(self.colour):  # It changes only which draw is used.
            rng.random()
        self.winners = rng.choices(range(len(self.tickets)), self.tickets)

    def dealt(self, seat):
        return [self.cards[seat]]

    def counters(self):
        return {"a_six_is_rolled": self.six}

    def sample(self, seat, rng):
        """All lies open."""


def picky(view, moves, rng, percent=50):
    return "good" if 100 * rng.random() < percent else "poor"
