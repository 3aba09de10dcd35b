"""Simulates every game that OpenSpiel lists, those written in Python too, and counts the refusals by their reason.

    python tests/openspiel_sweep.py [STRATEGY [GAMES [NAME...]]]

Each game that runs must also replay from its record, and have OpenSpiel's own defaults.
Anything but a run or a refusal ends the sweep with an error.
"""

import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import open_spiel.python.games  # noqa: F401
import pyspiel

import steelyard
from steelyard.simulator.errors import GameCrash
from steelyard.simulator.games import find_game


def course(game):
    """One random game, with nothing of steelyard's."""
    state, rng = game.new_initial_state(), random.Random(0)
    while not state.is_terminal():
        if state.is_simultaneous_node():
            state.apply_actions([rng.choice(state.legal_actions(seat) or [-1]) for seat in range(game.num_players())])
        else:
            state.apply_action(rng.choice(state.legal_actions()))
    return state.history(), list(state.returns())


def outcome(name, strategy, games, folder):
    records = folder / f"{name}.jsonl"
    try:
        run = steelyard.simulate(f"openspiel:{name}", strategy=strategy, games=games, workers=1, records=records)
    except GameCrash:
        raise
    except steelyard.InputError as error:
        reason = str(error).splitlines()[0].replace(f"openspiel:{name}", "GAME")
        return re.sub(r"(roughly|Name that|OpenSpiel says).*", r"\1 ...", reason), str(error)
    replayed = steelyard.replay(records)
    assert len(replayed) == games and replayed["ok"].all(), replayed
    game = find_game(f"openspiel:{name}")
    if not (ours := game.loaded(game.make_rules({}))).rolls_itself:
        assert course(ours.game) == course(pyspiel.load_game(name)), "The default rules are not OpenSpiel's."
    return "runs", f"played in {run.to_dict()['seconds']:.2f} s, {run.unfinished} unfinished"


if __name__ == "__main__":
    strategy, games, *names = sys.argv[1:] + ["random", "4"][len(sys.argv) - 1 :]
    by_reason = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or sorted(pyspiel.registered_names()):
            start = time.monotonic()
            reason, told = outcome(name, strategy, int(games), Path(folder))
            by_reason[reason].append(name)
            print(f"{name} ({time.monotonic() - start:.1f} s): {told.splitlines()[0]}", flush=True)
    for reason, names in sorted(by_reason.items(), key=lambda item: -len(item[1])):
        print(f"\n{len(names)}: {reason}\n   {', '.join(names)}")
