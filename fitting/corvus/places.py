"""Counts, in archives of human games, where soldiers fall and where kings start their escape.

python fitting/corvus/places.py copenhagen=copenhagen.csv brandubh=brandubh.csv > reports/games/corvus.json
"""

import json
import sys
from collections import Counter, defaultdict

from archive import CREDITS

from steelyard.simulator.games import find_game
from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.storage.records import read_records

game, by_size = find_game("corvus"), {}
for preset, path in (argument.split("=", 1) for argument in sys.argv[1:]):
    rules = game.make_rules({"preset": preset, "repetition": "none"})
    places, records = defaultdict(Counter), [record for _, record in read_records(path, [GAME])]
    for record in records:
        for event, square in game.places(game.begin(rules, None), record.moves):
            places[event][square] += 1
    by_size[rules.size] = {"rules": preset, "credit": CREDITS[preset], "games": len(records), "places": places}
print(json.dumps(by_size, sort_keys=True))
