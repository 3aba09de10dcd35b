"""Counts, in archives of human games, where soldiers fall and where kings start their escape.

python fitting/corvus_places.py copenhagen=copenhagen.csv brandubh=brandubh.csv > reports/games/corvus.json
"""

import json
import sys
from collections import Counter, defaultdict

from steelyard.simulator.games import find_game
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.storage.records import read_records

CREDITS = {
    "copenhagen": "Aage Nielsen and the players of aagenielsen.dk, by way of dcampbell24/hnefatafl (CC0)",
    "brandubh": "the test games of Alan Bunbury's hnefatafl-rs (MIT)",
}

game, by_size = find_game("corvus"), {}
for preset, path in (argument.split("=", 1) for argument in sys.argv[1:]):
    rules = game.make_rules({"preset": preset, "repetition": "none"})
    places, results = defaultdict(Counter), Counter()
    for _, record in read_records(path, [GAME]):
        results[record.recorded] += 1
        for event, square in game.places(game.begin(rules, None), record.moves):
            places[event][square] += 1
    wins = {"attackers": results["black"], "defenders": results["white"]}
    by_size[rules.size] = {"rules": preset, "credit": CREDITS[preset], "games": results.total(), "wins": wins}
    by_size[rules.size]["places"] = places
print(json.dumps(by_size, sort_keys=True))
