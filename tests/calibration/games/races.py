"""A race with independent dice, in many forms. With `boost`, whoever leads adds that much to each roll."""

from typing import Literal

Form = Literal["extra_turns", "life", "head_start", "random_start", "last_round", "tug_of_war", "pool", "sudden_end"]


class Race:
    def __init__(self, rng, form: Form = "extra_turns", boost: int = 0, players: int = 2):
        self.form, self.boost, self.length, self.winners = form, boost, 0, None
        self.scores = [20 * (form == "life") + 2 * seat * (form == "head_start") for seat in range(players)]
        self.seat, self.moves = rng.randrange(players) if form == "random_start" else 0, ["a", "b"]

    def play(self, move, rng):
        die, scores, following = rng.randint(1, 6), self.scores, (self.seat + 1) % len(self.scores)
        gain = die + self.boost * (scores[self.seat] > max(scores[: self.seat] + scores[self.seat + 1 :]))
        if self.form == "life":
            scores[following] -= gain
        else:
            scores[self.seat] += gain
        self.length += 1
        self.seat = self.seat if self.form == "extra_turns" and die == 6 else following
        endings = {
            "life": min(scores) <= 0,
            "last_round": max(scores) >= 25 and self.seat == 0,
            "tug_of_war": max(scores) - min(scores) >= 10,
            "pool": sum(scores) >= 45,
            "sudden_end": self.length > 4 and rng.random() < 0.08,
        }
        if endings.get(self.form, max(scores) >= 25):
            self.winners = [seat for seat, score in enumerate(scores) if score == max(scores)]
