"""A coin lies under one of four cups, in an order that only `under` knows. Seat 0 wins by lifting that cup."""


class Cups:
    def __init__(self, rng):
        self.under, self.lifted = ["coin", "pea", "pebble", "shell"], None
        rng.shuffle(self.under)

    def seat(self):
        return 0

    def moves(self):
        return [0, 1, 2, 3]

    def play(self, cup):
        self.lifted = cup

    def winners(self):
        return None if self.lifted is None else [int(self.under[self.lifted] != "coin")]

    def sample(self, seat, rng):
        rng.shuffle(self.under)
