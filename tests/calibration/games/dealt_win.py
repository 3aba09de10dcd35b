"""The deal names the winner in `percent` of the games. In the others, the only move does."""


class DealtWin:
    def __init__(self, rng, percent: int = 0):
        self.named = rng.randrange(2) if rng.randrange(100) < percent else None
        self.seat, self.moves, self.winners = 0, [0, 1], None

    def play(self, move):
        self.winners = [move if self.named is None else self.named]
