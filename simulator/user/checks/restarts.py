"""Reads a game's path and rules as JSON, and prints a hash of a few random games. `verify` runs it."""

import hashlib
import json
import sys

from steelyard.simulator.games import find_game
from steelyard.simulator.stream import Stream

if __name__ == "__main__":
    spec, given = json.load(sys.stdin)
    game, rng, digest = find_game(spec), Stream(), hashlib.sha256()
    for index in range(30):
        match = game.deal(game.make_rules(given), 0, index)
        while moves := match.moves():
            match.play(rng.choice(moves))
            digest.update(repr(moves).encode())
        digest.update(repr(match.result()).encode())
    print("", digest.hexdigest())
