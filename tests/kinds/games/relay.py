"""Two partnerships take one or two stones in turn. Whoever takes the last wins for their side."""


class Relay:
    sides = ("north", "east") * 2
    together = True

    def __init__(self, stones=7):
        self.stones, self.turns = stones, 0

    def seat(self):
        return self.turns % 4

    def moves(self):
        return [1, 2][: self.stones]

    def play(self, move):
        self.stones -= move
        self.turns += 1

    def winners(self):
        return None if self.stones else [0, 2] if self.turns % 2 else [1, 3]
