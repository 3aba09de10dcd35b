"""Players claim towns, and score their largest network along the canals.
Sound: it loops over sets of words and pops from them, but only to count, so their order bears on nothing."""

from collections import defaultdict

CANALS = """Ash-Bray Ash-Cole Bray-Dunn Cole-Dunn Cole-Esk Dunn-Fen Esk-Fen Esk-Gale Fen-Holt
Gale-Holt Gale-Ive Holt-Jura Ive-Jura Bray-Kirk Kirk-Lyn Lyn-Fen"""
PORTS = {"Ash", "Jura", "Lyn"}

LINKS = defaultdict(set)
for canal in CANALS.split():
    a, b = canal.split("-")
    LINKS[a].add(b)
    LINKS[b].add(a)


def networks(towns):
    left = set(towns)
    while left:
        group = {left.pop()}
        edge = set(group)
        while edge:
            for town in LINKS[edge.pop()] & left:
                left.remove(town)
                group.add(town)
                edge.add(town)
        yield group


class Canals:
    def __init__(self, port_bonus: int = 1):
        self.port_bonus = port_bonus
        self.free = set(LINKS)
        self.owned = [set(), set()]

    def seat(self):
        return (len(LINKS) - len(self.free)) % 2

    def moves(self):
        return sorted(self.free)

    def play(self, town):
        self.owned[self.seat()].add(town)
        self.free.remove(town)

    def scores(self):
        return [
            max((len(group) + self.port_bonus * len(group & PORTS) for group in networks(towns)), default=0)
            for towns in self.owned
        ]

    def winners(self):
        if self.free:
            return None
        scores = self.scores()
        return [s for s in (0, 1) if scores[s] == max(scores)]
