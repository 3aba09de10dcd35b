"""One door of forty wins at once, and it moves with the dice. Any other passes the turn, and seat 1 wins in the end."""


class Door:
    def __init__(self):
        self.turn, self.door, self.winner = 0, 17, None

    def seat(self):
        return self.turn % 2

    def moves(self):
        return list(range(40)) if self.turn == 2 else ["wait"]

    def play(self, move, rng):
        self.winner = 0 if move == self.door else 1 if self.turn == 3 else None
        self.turn, self.door = self.turn + 1, rng.randrange(40)

    def winners(self):
        return None if self.winner is None else [self.winner]
