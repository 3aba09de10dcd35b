"""The options of Coraxis: their defaults and deals, its starts and notation, and what is refused."""

from collections import Counter

import pytest

from models.coraxis import FRUITS, resolve, unshuffled
from steelyard import InputError
from steelyard.simulator.games import find_game
from support import Twin, begin, deal

GAME = find_game("coraxis")


def nest_cards(match):
    cards = Counter(card for nest in match.start["nests"] for card in nest)
    return tuple(cards[fruit] for fruit in FRUITS)


def label(options):
    return ",".join(f"{name}={value}" for name, value in options.items()) or "defaults"


def test_defaults_are_the_rulebooks():
    assert GAME.make_rules({}).model_dump() == resolve({})


@pytest.mark.parametrize(("players", "size"), [(2, 10), (3, 9), (4, 6), (5, 5)])
def test_nest_size_follows_the_number_of_players(players, size):
    nests = deal("coraxis", {"players": players}).start["nests"]
    assert [len(nest) for nest in nests] == [size] * (players - 1)


def test_deal_holds_the_rulebooks_42_tiles():
    others = {"raven": 6, "cat": 2, "worm": 4, "wind": 2, "leaf": 6, "farmer": 1, "wife": 1}
    assert Counter(deal("coraxis").start["table"]) == dict.fromkeys(FRUITS, 5) | others


@pytest.mark.parametrize(
    ("players", "cards"), [(2, (3, 3, 2, 2)), (3, (5, 5, 4, 4)), (4, (5, 5, 4, 4)), (5, (5, 5, 5, 5))]
)
def test_even_mix_takes_the_fruits_in_turn(players, cards):
    assert nest_cards(deal("coraxis", {"players": players})) == cards


def test_mix_given_as_counts_is_plum_pear_cherry_apple():
    assert nest_cards(deal("coraxis", {"players": 2, "nest_mix": "5/0/2/3"})) == (5, 0, 2, 3)


def test_random_mix_draws_from_all_the_nest_cards():
    options = {"players": 2, "nest_mix": "random", "fruit_tiles": 2, "nest_size": 2}
    mixes = {nest_cards(deal("coraxis", options, index=index)) for index in range(200)}
    assert len(mixes) == 10  # four pairs of one fruit and six of two


def test_random_mix_holds_no_more_cards_of_a_fruit_than_there_are():
    options = {"players": 5, "nest_mix": "random"}
    assert {nest_cards(deal("coraxis", options, index=index)) for index in range(20)} == {(5, 5, 5, 5)}


def test_nest_cards_are_shuffled_before_they_are_dealt():
    starts = [deal("coraxis", {"nest_size": 1}, index=index).start for index in range(40)]
    assert {start["nests"][0][0] for start in starts} == {"plum", "pear"}


def test_tile_can_be_dealt_to_any_spot():
    spots = {deal("coraxis", index=index).start["table"].index("wife") for index in range(500)}
    assert spots == set(range(42))


def test_deal_depends_on_its_seed_and_its_index_alone():
    start = deal("coraxis", seed=1, index=2).start
    assert deal("coraxis", seed=1, index=2).start == start
    assert deal("coraxis", seed=1, index=3).start != start
    assert deal("coraxis", seed=2, index=2).start != start


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1},
        {"players": 6},
        {"players": "many"},
        {"nest_size": 0},
        {"nest_size": 11},
        {"fruit_tiles": 4},
        {"fruit_tiles": 0},
        {"nest_mix": "5/5/5/4"},
        {"nest_mix": "5/5/5/2"},
        {"nest_mix": "6/4/4/4"},
        {"nest_mix": "5/5/0", "players": 2},
        {"nest_mix": "5/5/0/0/0", "players": 2},
        {"nest_mix": "5/5/1/-1", "players": 2},
        {"nest_mix": "uneven"},
        {"leaf_tiles": 29},
        {"raven_tiles": 5},
        {"cat_tiles": -1},
        {"worm_tiles": -1},
        {"wind_tiles": -1},
        {"leaf_tiles": -1},
        {"farmer_reveals": 1},
        {"farmer_reveals": 9},
        {"raven_reveals": 1},
        {"raven_reveals": 9},
        {"catch_size": 0},
        {"catch_size": 4},
        {"starting_seat": -1},
        {"starting_seat": 3},
        {"max_turns": 0},
        {"scarecrows": 1},
    ],
    ids=label,
)
def test_unplayable_options_are_refused(options):
    with pytest.raises(InputError):
        GAME.make_rules(options)


@pytest.mark.parametrize(
    "options",
    [
        {"nest_size": 10},
        {"nest_size": 1, "fruit_tiles": 1},
        {"nest_mix": "5/5/5/3"},
        {"leaf_tiles": 28},
        {"raven_tiles": 2, "catch_size": 1},
        {"cat_tiles": 0, "worm_tiles": 0, "wind_tiles": 0, "leaf_tiles": 0},
        {"starting_seat": 2},
        {"max_turns": 1},
    ],
    ids=label,
)
def test_options_at_the_limit_are_played(options):
    assert len(deal("coraxis", options).moves()) == len(unshuffled(options)["table"])


@pytest.mark.parametrize(
    "options",
    [
        {"farmer_reveals": 3, "worm_tiles": 0},
        {"farmer_reveals": 2, "worm_tiles": 1},
        # These have worms enough for one catch, but a catch takes its worms away.
        {"farmer_reveals": 3, "worm_tiles": 1},
        {"farmer_reveals": 2, "worm_tiles": 3},
    ],
    ids=label,
)
def test_rules_under_which_the_farmer_can_never_win_are_played_with_a_warning(options):
    (warning,) = GAME.warnings(GAME.make_rules(options))
    assert "farmer" in warning
    assert deal("coraxis", options).moves()


@pytest.mark.parametrize(
    "options",
    [{}, {"worm_tiles": 0}, {"farmer_reveals": 3, "worm_tiles": 2}, {"farmer_reveals": 2, "worm_tiles": 4}],
    ids=label,
)
def test_rules_under_which_the_farmer_can_win_give_no_warning(options):
    assert GAME.warnings(GAME.make_rules(options)) == []


TABLE, NESTS = unshuffled({})["table"], unshuffled({})["nests"]
MALFORMED_STARTS = {
    "no start": None,
    "not an object": [TABLE, NESTS],
    "no table": {"nests": NESTS},
    "no nests": {"table": TABLE},
    "table is a number": {"table": 42, "nests": NESTS},
    "tile missing": {"table": TABLE[1:], "nests": NESTS},
    "tile too many": {"table": [*TABLE, "leaf"], "nests": NESTS},
    "tile of another kind": {"table": ["raven", *TABLE[1:]], "nests": NESTS},
    "unknown tile": {"table": ["fig", *TABLE[1:]], "nests": NESTS},
    "empty spot": {"table": [None, *TABLE[1:]], "nests": NESTS},
    "tile is a list": {"table": [["plum"], *TABLE[1:]], "nests": NESTS},
    "nests are numbers": {"table": TABLE, "nests": [9, 9]},
    "nest missing": {"table": TABLE, "nests": NESTS[:1]},
    "nest too many": {"table": TABLE, "nests": [*NESTS, NESTS[0]]},
    "nest too small": {"table": TABLE, "nests": [NESTS[0][1:], NESTS[1]]},
    "nest too large": {"table": TABLE, "nests": [[*NESTS[0], "apple"], NESTS[1]]},
    "card is no fruit": {"table": TABLE, "nests": [["worm", *NESTS[0][1:]], NESTS[1]]},
    "six plums in one nest": {"table": TABLE, "nests": [["plum"] * 6 + ["cherry"] * 3, NESTS[1]]},
    "six plums in two nests": {"table": TABLE, "nests": [NESTS[0], NESTS[0]]},
}


@pytest.mark.parametrize("start", MALFORMED_STARTS.values(), ids=MALFORMED_STARTS)
def test_malformed_start_is_refused(start):
    with pytest.raises(InputError):
        begin("coraxis", {}, start)


def test_start_need_not_follow_the_nest_mix():
    match = begin("coraxis", {"players": 2}, {"table": TABLE, "nests": [["cherry"] * 5 + ["apple"] * 5]})
    assert nest_cards(match) == (0, 0, 5, 5)


@pytest.mark.parametrize("text", ["", "raven", "1.5", "3 4", "d1-d3"])
def test_move_that_is_no_spot_is_malformed(text):
    with pytest.raises(InputError):
        deal("coraxis").play(text)


@pytest.mark.parametrize("spot", [42, 63])
def test_spot_beyond_the_table_cannot_be_revealed(spot):
    Twin("coraxis", {}, unshuffled({})).assert_refused(spot)
