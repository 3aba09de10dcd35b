"""A duel of factions. Going first adds `first` points to an even chance, and being ember adds `power`.

The deal is one number, which settles the game unless the first seat resigns.
"""


class Powers:
    factions = ("ember", "tide", "stone", "gale")

    def __init__(self, rng, factions, first=20, power=10, may_resign=False):
        self.chance = 50 + first + power * ((factions[0] == "ember") - (factions[1] == "ember"))
        self.roll, self.may_resign, self.winner = rng.randrange(100), may_resign, None

    def seat(self):
        return 0

    def moves(self):
        return ["fight", "resign"] if self.may_resign else ["fight"]

    def play(self, move):
        self.winner = 0 if move == "fight" and self.roll < self.chance else 1

    def winners(self):
        return None if self.winner is None else [self.winner]

    def sample(self, seat, rng):
        self.roll = rng.randrange(100)
