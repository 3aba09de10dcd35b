"""A seed gives the same games in every release, or stored runs would resume as a mix of two kinds.

Change a digest only together with the `version` of the game or strategy family that now plays otherwise.
"""

from pathlib import Path

import pytest

import steelyard

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize(
    ("game", "strategy", "digest"),
    [
        ("coraxis", "random", "eb5e2d5ac95b9ae5"),
        ("coraxis", "casual", "1fab1d7730832877"),
        ("corvus", "random", "5ff88007f24c2133"),
        ("corvus", "casual", "63f591183b70c23f"),
        ("codex", "random", "8691310ff9652b54"),
        ("codex", "casual", "bc590034bba92a4f"),
        ("pig.py", "random", "93a4e78e6ce7151f"),
        ("tricks.py", "random", "f5994e23e0fd96e8"),
        ("tictactoe_compiled.py", "random", "d0318c787bb1c593"),
    ],
)
def test_a_seed_gives_the_games_that_it_always_gave(game, strategy, digest):
    game = str(EXAMPLES / game) if game.endswith(".py") else game
    assert steelyard.simulate(game, strategy=strategy, games=50, workers=1).digest == digest
