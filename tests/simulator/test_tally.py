from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from steelyard.analysis.request.config import Config
from steelyard.simulator.halt import Halt
from steelyard.simulator.rotations import Rotations
from steelyard.simulator.tally import Tally

GUILDS = str(Path(__file__).parents[2] / "examples" / "guilds.py")


def contents(thing):
    """Every field of a tally, in a form that can be compared."""
    if isinstance(thing, Tally | Rotations):
        return {name: contents(value) for name, value in vars(thing).items()}
    if isinstance(thing, list):
        return [*map(contents, thing)]
    return thing.tolist() if isinstance(thing, np.ndarray) else thing


@pytest.mark.parametrize("learners", [1, 3])
@pytest.mark.parametrize(
    ("game", "cuts"), [("codex", [0, 1, 4000, 4100, 4500]), (GUILDS, [0, 1, 2, 7, 8, 60, 61, 200])]
)
def test_merged_tallies_equal_that_of_all_the_games(game, cuts, learners):
    """The cuts fall between the rotations of a deal, and on both sides of the last game whose hash is kept."""
    setup = Config.read(game, {}, None, "random", 0).setup
    metadata = setup.describe(fully=False)
    identity = {"version": 1, "parameters": {"learners": learners}}
    metadata = replace(metadata, players=[identity] * 2)
    chunk = replace(setup.play(0, cuts[-1], log_first=0, halt=Halt()), interpreted={0: "why", 100: "why"})
    whole = Tally.blank(metadata)
    whole.add(chunk)
    assert (len(whole.by_learner) or 1, bool(whole.rotations)) == (learners, game == GUILDS)
    assert contents(whole.emptied()) == contents(Tally.blank(metadata))
    for order in (list(pairwise(cuts)), list(pairwise(cuts))[::-1]):
        merged = whole.emptied()
        for first, stop in order:
            (part := whole.emptied()).add(chunk.part(first, stop))
            merged.merge(part)
        assert contents(merged) == contents(whole)
