"""Rock, paper, scissors, once. Only an even mix cannot be beaten."""

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Fists:
    def __init__(self):
        self.result = None

    def seat(self):
        return [0, 1]

    def moves(self, seat):
        return list(BEATS)

    def play(self, picks):
        self.result = [seat for seat in (0, 1) if BEATS[picks[seat]] == picks[1 - seat]]

    def winners(self):
        return self.result


def rocky(view, moves, rng):
    return "rock" if rng.random() < 0.6 else rng.choice(moves)


def papery(view, moves, rng):
    return "paper"


def cutting(view, moves, rng):
    return "scissors"


def any_of_them(view, moves, rng):
    return rng.choice(moves)
