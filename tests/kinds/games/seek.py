"""Seat 0 searches a room, or sleeps, while seat 1 hides. The attic has two hiding places, and a search finds both."""


class Seek:
    def __init__(self):
        self.found = None

    def seat(self):
        return [0, 1]

    def moves(self, seat):
        return ["attic chest", "attic beam", "cellar", "shed"] if seat else ["attic", "cellar", "shed", "sleep"]

    def play(self, picks):
        self.found = picks[1].startswith(picks[0])

    def winners(self):
        return None if self.found is None else [0 if self.found else 1]


def always(view, moves, rng, pick=0):
    return moves[pick]
