# Three Gates: a card duel with hidden hands.
#
# The deck has three each of the guards 1 to 8. Each player holds four, and draws
# after every play while the deck lasts. On your turn, post a guard face up on
# your side of a gate, which has room for three. A guard chases off the enemy's
# newest guard at that gate if that one is exactly 1 stronger; a 1 chases off an 8.
# After nine turns each, every gate goes to the greater total. The gates are
# worth 2, 3 and 4 banners; a tied gate goes to nobody. Most banners wins.

from typing import NamedTuple

BANNERS = {"mill": 2, "river": 3, "castle": 4}


class Post(NamedTuple):
    guard: int
    gate: str

    def __str__(self):
        return f"{self.guard} to the {self.gate}"


def chases(guard, enemies):
    return len(enemies) > 0 and enemies[-1] == guard % 8 + 1


class Game:
    title = "Three Gates"

    def __init__(self, rng):
        self.deck = list(range(1, 9)) * 3
        rng.shuffle(self.deck)
        self.hands = [sorted(self.deck.pop() for _ in range(4)) for _ in range(2)]
        self.posts = [{gate: [] for gate in BANNERS} for _ in range(2)]
        self.fled = []
        self.played = 0

    def seat(self):
        return self.played % 2

    def moves(self):
        me = self.seat()
        gates = [gate for gate in BANNERS if len(self.posts[me][gate]) < 3]
        return [Post(guard, gate) for guard in sorted(set(self.hands[me])) for gate in gates]

    def play(self, move):
        me = self.seat()
        self.hands[me].remove(move.guard)
        self.posts[me][move.gate].append(move.guard)
        enemies = self.posts[1 - me][move.gate]
        if chases(move.guard, enemies):
            self.fled.append(enemies.pop())
        if self.deck:
            self.hands[me].append(self.deck.pop())
            self.hands[me].sort()
        self.played += 1

    def scores(self):
        banners = [0, 0]
        for gate, worth in BANNERS.items():
            lead = sum(self.posts[0][gate]) - sum(self.posts[1][gate])
            if lead:
                banners[0 if lead > 0 else 1] += worth
        return banners

    def winners(self):
        if self.played < 18:
            return None
        first, second = self.scores()
        if first == second:
            return []
        return [0] if first > second else [1]

    def view(self, seat):
        return {
            "hand": list(self.hands[seat]),
            "mine": {gate: list(guards) for gate, guards in self.posts[seat].items()},
            "theirs": {gate: list(guards) for gate, guards in self.posts[1 - seat].items()},
            "fled": list(self.fled),
            "played": self.played,
        }

    def sample(self, seat, rng):
        held = len(self.hands[1 - seat])
        unseen = self.deck + self.hands[1 - seat]
        rng.shuffle(unseen)
        self.hands[1 - seat] = sorted(unseen[:held])
        self.deck = unseen[held:]


def rule_of_thumb(view, moves, rng):
    # Count an empty place as a middling guard, and play where it tips a close gate.
    def hope(mine, theirs):
        lead = sum(mine) - sum(theirs) + 4.5 * (len(theirs) - len(mine))
        return lead / (abs(lead) + 4)

    def gain(move):
        mine, theirs = view["mine"][move.gate], view["theirs"][move.gate]
        before = hope(mine, theirs)
        if chases(move.guard, theirs):
            theirs = [*theirs[:-1], 0]
        return BANNERS[move.gate] * (hope([*mine, move.guard], theirs) - before)

    best = max(gain(move) for move in moves)
    return rng.choice([move for move in moves if gain(move) == best])
