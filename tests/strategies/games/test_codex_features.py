"""The quick arithmetic behind Codex's players, against the plain way to work it out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steelyard.simulator.compiled.jit import run
from steelyard.simulator.compiled.layouts import layout, new
from steelyard.simulator.games.codex import rules as kernels
from steelyard.simulator.games.codex.area import shortfall
from steelyard.simulator.games.codex.cards import MAX_COUNT
from steelyard.simulator.games.codex.state import AREA, FACE
from steelyard.strategies.games.codex.features import discount
from steelyard.strategies.games.codex.weights import DISCOUNTS, WEIGHT_FIELDS, learn_discounts


def counts(most):
    return st.lists(st.integers(0, 3) | st.integers(0, most), min_size=4, max_size=4)


@given(counts(MAX_COUNT), counts(2000))
def test_a_shortfall_is_the_sum_of_what_each_resource_lacks(cost, shows):
    area, face = new(AREA), new(FACE)
    face.cost.view("u2")[:4], area.shows.view("u2")[:4] = cost, shows
    assert run(shortfall, kernels, area, face) == sum(max(0, a - b) for a, b in zip(cost, shows, strict=True))


@pytest.mark.parametrize("readiness", [0, 0.59, 1])
def test_a_discount_is_a_power_of_readiness_within_its_table_and_beyond(readiness):
    weights = new(layout(**WEIGHT_FIELDS))
    weights.readiness = readiness
    learn_discounts(weights)
    for lacking in range(3 * DISCOUNTS):
        assert run(discount, kernels, weights, lacking) == pytest.approx(readiness**lacking, rel=1e-12, abs=0)
