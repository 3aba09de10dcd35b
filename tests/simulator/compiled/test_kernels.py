import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import steelyard
from steelyard.simulator.compiled import loop, streams
from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games import find_game

places = numba.njit(lambda word, n: (bits.size(word), bits.lowest(word), bits.highest(word), bits.nth(word, n)))
draw = numba.njit(lambda stream: streams.draw(stream))


@given(st.sets(st.integers(0, 63), min_size=1), st.data())
def test_bit_sets_agree_with_lists(members, data):
    listed, n = sorted(members), data.draw(st.integers(0, len(members) - 1))
    word = np.uint64(sum(1 << member for member in members))
    assert places(word, n) == (len(listed), listed[0], listed[-1], listed[n])


def test_streams_are_splitmix64():
    stream = new(streams.STREAM)
    stream.counter = 1234567
    assert [draw(stream), draw(stream)] == [6457827717110365317, 3203168211198807973]


def test_kernels_check_bounds_in_tests():
    game = find_game("coraxis")
    match = game.deal(game.make_rules({}), 0, 0)
    with pytest.raises(IndexError):
        game.step(loop.play, game.packed(match.rules), match.state, 64)


def test_a_processor_without_bit_instructions_plays_the_same_games_and_compiles_once(tmp_path):
    line = [sys.executable, "-m", "steelyard.cli", "simulate", "corvus", "--strategy", "random", "--games", "50"]
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "STEELYARD_CACHE": str(tmp_path)}
    first, second = (subprocess.run(line, env=plain, capture_output=True, text=True, check=True) for _ in range(2))
    assert steelyard.simulate("corvus", strategy="random", games=50).digest in first.stdout
    assert "Compiling" in first.stderr
    assert "Compiling" not in second.stderr
