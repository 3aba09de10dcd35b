"""Pairs, for players who forget nothing.
Sound: a tile that was once turned is public though it lies face down again, so `sample` leaves it in place."""

from dataclasses import dataclass
from typing import Optional

ANIMALS = ["fox", "owl", "hare", "newt", "wren"]


@dataclass
class Tile:
    animal: str
    seen: bool = False
    owner: Optional[int] = None


class Pairs:
    def __init__(self, rng):
        self.tiles = [Tile(animal) for animal in ANIMALS * 2]
        rng.shuffle(self.tiles)
        self.first = None
        self.mover = 0
        self.tries = 0

    def seat(self):
        return self.mover

    def moves(self):
        return [i for i, tile in enumerate(self.tiles) if tile.owner is None and i != self.first]

    def play(self, place):
        tile = self.tiles[place]
        tile.seen = True
        if self.first is None:
            self.first = place
            return
        other = self.tiles[self.first]
        if tile.animal == other.animal:
            tile.owner = other.owner = self.mover
        else:
            self.mover = 1 - self.mover
        self.first = None
        self.tries += 1

    def scores(self):
        return [sum(tile.owner == s for tile in self.tiles) // 2 for s in (0, 1)]

    def winners(self):
        if self.tries < 20 and any(tile.owner is None for tile in self.tiles):
            return None
        a, b = self.scores()
        return [] if a == b else [int(b > a)]

    def view(self, seat):
        table = [(tile.animal if tile.seen else "?", tile.owner) for tile in self.tiles]
        return {"table": table, "first": self.first, "tries": self.tries}

    def sample(self, seat, rng):
        unseen = [tile for tile in self.tiles if not tile.seen]
        animals = [tile.animal for tile in unseen]
        rng.shuffle(animals)
        for tile, animal in zip(unseen, animals):
            tile.animal = animal
