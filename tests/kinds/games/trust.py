"""One against three. The first hunter either tosses a coin for the game, or leaves it to the next two.

Those win if each opens the right one of four doors. The count only watches.
"""


class Trust:
    players = 4
    sides = ("count", "hunters")
    together = True

    def __init__(self):
        self.turn, self.caught = 0, None

    def seat(self):
        return self.turn

    def moves(self):
        return [["watch"], ["toss", "trust"]][self.turn] if self.turn < 2 else [1, 2, 3, 4]

    def play(self, move, rng):
        if move == "toss":
            self.caught = rng.random() < 0.5
        elif self.turn > 1 and (move != 3 or self.turn == 3):
            self.caught = move == 3
        self.turn = min(3, self.turn + 1)

    def winners(self):
        return None if self.caught is None else [1, 2, 3] if self.caught else [0]
