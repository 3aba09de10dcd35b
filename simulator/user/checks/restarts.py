"""Whether a seed gives the same games each time Python starts. The module runs itself twice to find out."""

import hashlib
import json
import os
import pickle
import subprocess
import sys
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Game, IllegalMove
from steelyard.simulator.stream import Stream


def differs_between_starts(game: Game, rules: Any) -> str | None:
    """Plays in two new Python processes, whose sets have different orders. Gives the fault if the games differ."""
    command, parcel, seen = [sys.executable, "-P", "-m", __name__], pickle.dumps((game, rules)), set()
    for seed in "12":
        run = subprocess.run(command, input=parcel, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        if run.returncode:
            return f"The game made a new start of Python fail.\n{run.stderr.decode(errors='replace').strip()}"
        if "fault" in (reply := json.loads(run.stdout.splitlines()[-1])):
            return str(reply["fault"])
        seen.add(reply["digest"])
    advice = "Does the game loop over a set, or read the clock?"
    return f"A seed gives other games each time Python starts. {advice}" if len(seen) > 1 else None


if __name__ == "__main__":
    try:
        (game, rules), rng, digest = pickle.load(sys.stdin.buffer), Stream(), hashlib.sha256()
        for index in range(30):
            match = game.deal(rules, 0, index)
            while moves := match.moves():
                match.play(rng.choice(moves))
                digest.update(repr(moves).encode())
            digest.update(repr(match.result()).encode())
        print("\n", json.dumps({"digest": digest.hexdigest()}))
    except (InputError, IllegalMove) as error:
        print("\n", json.dumps({"fault": str(error)}))
