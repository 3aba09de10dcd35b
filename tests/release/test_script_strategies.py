"""A script that passes its own function as a strategy can go on with the work that a release kept for it."""

import hashlib
import runpy

import cloudpickle

import steelyard


def test_a_scripts_function_keeps_the_hash_that_the_first_release_gave_it(tmp_path, example):
    (script := tmp_path / "script.py").write_text(
        text := "def first(view, moves, rng):\n    return moves[0]\n", "utf-8"
    )
    first = runpy.run_path(str(script), run_name="__main__")["first"]
    run = steelyard.simulate(example("tictactoe"), strategy=first, games=2, workers=1, engine="python")
    assert (
        run.metadata.players[0]["source"] == hashlib.sha256(cloudpickle.dumps(first) + text.encode()).hexdigest()[:16]
    )
