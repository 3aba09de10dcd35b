"""A pattern scores the largest set of its occurrences that share no card, whatever its shape."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layouts import score_layout
from models.codex import KINGDOMS, Area, Box, plain_tables
from steelyard.simulator.games import find_game

SHAPES = {
    "diagonal": [(0, 0), (1, -1), (2, -2)],
    "column": [(0, 0), (0, -2), (0, -4)],
    "row": [(0, 0), (2, 0), (4, 0)],
    "uneven diagonal": [(0, 0), (1, -1), (3, -3)],
    "more uneven diagonal": [(0, 0), (-2, -2), (-5, -5)],
    "uneven column": [(0, 0), (0, -4), (0, -6)],
    "triangle": [(0, 0), (-1, -1), (1, -1)],
    "triangle on its side": [(0, 0), (1, -1), (0, -2)],
    "wide triangle": [(0, 0), (-2, -2), (2, -2)],
    "L": [(0, 0), (0, -2), (1, -3)],
}
OFFSETS = [(x, y) for x in range(-4, 5) for y in range(-4, 1) if (x + y) % 2 == 0 and (y, x) < (0, 0)]
shapes = st.lists(st.sampled_from(OFFSETS), min_size=2, max_size=2, unique=True).map(
    lambda rest: [(0, 0), *sorted(rest, reverse=True, key=lambda spot: spot[1])]
)


def assert_scored_as_by_search(patterns, kingdoms, choose_spot):
    """Lays a back of each kingdom in turn, and returns what each pattern scores, at a point a time."""
    changes = {card: {"kingdom": kingdom} for card, kingdom in enumerate(kingdoms, start=1)}
    for objective, pattern in enumerate(patterns, start=901):
        spec = " ".join(f"{kingdom}@{x}:{y}" for kingdom, (x, y) in pattern)
        changes[objective] = {"points": 1, "kind": "pattern", "spec": spec}
    options = plain_tables(max(6, len(kingdoms)), 4, objectives=max(6, len(patterns)), changes=changes)
    area = Area(Box(options))
    area.place(601, "centre", 0, 0)
    for card in range(1, len(kingdoms) + 1):
        area.place(card, "back", *choose_spot(area.spots))
    scored = score_layout(find_game("codex").make_rules(options), starter=(601, "centre"), cards=area.cards[1:])
    assert scored["objectives"] == {objective: area.score(objective) for objective in area.box.objectives}
    return list(scored["objectives"].values())[: len(patterns)]


def of_fungi(shape):
    return [("fungi", spot) for spot in shape]


@settings(max_examples=40)
@given(st.lists(shapes, max_size=4), st.integers(10, 60), st.sampled_from([1, 3, 8]), st.integers(0, 2**32))
def test_one_colour_patterns_in_a_dense_area_score_as_a_search_finds(drawn, cards, looseness, seed):
    rng = Random(seed)

    def near_the_starter(spots):
        return rng.choice(sorted(spots, key=lambda spot: spot[0] ** 2 + spot[1] ** 2)[:looseness])

    patterns = [of_fungi(shape) for shape in [*SHAPES.values(), *drawn]]
    assert any(assert_scored_as_by_search(patterns, ["fungi"] * cards, near_the_starter))


@settings(max_examples=25)
@given(st.lists(shapes, min_size=6, max_size=6), st.integers(2, 3), st.integers(0, 2**32))
def test_patterns_of_several_colours_score_as_a_search_finds(drawn, colours, seed):
    rng, kingdoms = Random(seed), KINGDOMS[:colours]
    patterns = [[(rng.choice(kingdoms), spot) for spot in shape] for shape in [*SHAPES.values(), *drawn]]

    def near_the_starter(spots):
        return rng.choice(sorted(spots, key=lambda spot: spot[0] ** 2 + spot[1] ** 2)[:4])

    assert_scored_as_by_search(patterns, rng.choices(kingdoms, k=70), near_the_starter)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["fungi"] * 7 + ["plant"]), min_size=10, max_size=45))
def test_unevenly_spaced_lines_along_one_diagonal_score_as_a_search_finds(kingdoms):
    gaps = [(near, far) for far in range(2, 8) for near in range(1, far)]
    patterns = [of_fungi([(0, 0), (near, -near), (far, -far)]) for near, far in gaps]
    assert_scored_as_by_search(patterns, kingdoms, lambda spots: max(spots, key=lambda at: at[0] - at[1]))


@pytest.mark.parametrize(("cards", "times"), [(10, 0), (11, 1), (21, 5), (30, 10), (252, 82)])
def test_pattern_may_span_twenty_spots(cards, times):
    pattern = of_fungi([(0, 0), (-5, -5), (-10, -10)])
    assert assert_scored_as_by_search([pattern], ["fungi"] * cards, lambda spots: max(spots, key=sum)) == [times]
