"""Four seats. The first names its rung, and that decides which seat has 31% of the wins; the others have 23%."""


class Habits:
    players = 4

    def __init__(self, experts_favour: int = 0, percent: int = 31):
        self.favoured, self.percent = {"expert": experts_favour}, percent
        self.seat, self.moves, self.winners = 0, ["other", "expert"], None

    def play(self, move, rng):
        chances = [(100 - self.percent) / 3] * 4
        chances[self.favoured.get(move, 0)] = self.percent
        self.winners = rng.choices(range(4), chances)

    def view(self, seat):
        return None


def novice(view, moves, rng):
    return "other"


def casual(view, moves, rng):
    return "other"


def expert(view, moves, rng):
    return "expert"
