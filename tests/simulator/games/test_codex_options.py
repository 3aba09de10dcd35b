"""The options of Codex Naturalis: its deals, starts and notation, and the most extreme tables it accepts."""

import json

import pytest

import steelyard
from models.codex import CORNERS, DEFAULTS, SYMBOLS, Model, plain_tables, unshuffled
from steelyard import InputError
from steelyard.simulator.games import find_game
from support import Twin, begin, deal

GAME = find_game("codex")
START = unshuffled({})


def test_defaults_are_the_rulebooks():
    assert GAME.make_rules({}).model_dump().items() >= DEFAULTS.items()


@pytest.mark.parametrize(
    "options", [{"players": 1}, {"players": 5}, {"target_points": 0}, {"extra_round": "maybe"}, {"cards": 3}], ids=str
)
def test_unplayable_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        GAME.make_rules(options)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("short", ["resource", "gold", "starters", "objectives"])
def test_table_must_hold_enough_to_deal_from(players, short):
    sizes = {"resource": 2 * players + 2, "gold": players + 2, "starters": players, "objectives": 2 * players + 2}
    assert deal("codex", {"players": players} | plain_tables(**sizes)).frame()["decks"] == [0, 0]
    with pytest.raises(InputError, match=f"{sizes[short]} {short}"):
        GAME.make_rules({"players": players} | plain_tables(**sizes | {short: sizes[short] - 1}))


def test_deal_can_put_any_card_in_any_place_of_its_kind():
    starts = [deal("codex", index=index).start for index in range(400)]
    assert {start["hands"][1][0] for start in starts} == set(range(1, 41))
    assert {start["resource"][-1] for start in starts} == set(range(1, 41))
    assert {start["market"][3] for start in starts} == set(range(41, 81))
    assert {start["starters"][1] for start in starts} == set(range(81, 87))
    assert {start["common"][1] for start in starts} == set(range(87, 103))


def test_deal_depends_on_its_seed_and_its_index_alone():
    start = deal("codex", seed=1, index=2).start
    assert deal("codex", seed=1, index=2).start == start
    assert deal("codex", seed=1, index=3).start != start
    assert deal("codex", seed=2, index=2).start != start


MALFORMED_STARTS = {
    "no start": None,
    "not an object": list(START.values()),
    "a list of its keys": list(START),
    "a number": 7,
    "no market": {key: part for key, part in START.items() if key != "market"},
    "market is a number": START | {"market": 5},
    "empty slot": START | {"market": [None, *START["market"][1:]]},
    "gold in the resource slots": START | {"market": START["market"][::-1]},
    "card missing": START | {"gold": START["gold"][1:]},
    "card twice": START | {"resource": [1, *START["resource"][1:]]},
    "unknown card": START | {"resource": [999, *START["resource"][1:]]},
    "card is a list": START | {"resource": [[7], *START["resource"][1:]]},
    "decks mixed": unshuffled({}, resource=[80], gold=[40]),
    "hand of three resource cards": unshuffled({}, hands=[[1, 2, 3]], resource=[80]),
    "hand missing": START | {"hands": START["hands"][:1]},
    "hands of unequal size": START | {"hands": [[1, 2], [3, 4, 41, 42]]},
    "starter twice": START | {"starters": [81, 81]},
    "starter is a card": START | {"starters": [81, 1]},
    "starter too many": START | {"starters": [81, 82, 83]},
    "offer is also common": START | {"common": START["offers"][0]},
    "one common objective": START | {"common": [102]},
}


@pytest.mark.parametrize("start", MALFORMED_STARTS.values(), ids=MALFORMED_STARTS)
def test_malformed_start_is_refused(start):
    with pytest.raises(InputError):
        begin("codex", {}, start)


@pytest.mark.parametrize(
    "text", ["", "pass", "starter", "starter up", "objective x", "place 1 front 1", "place 1 up 1 1", "draw top"]
)
def test_text_that_is_no_move_is_malformed(text):
    with pytest.raises(InputError):
        deal("codex").play(text)


@pytest.mark.parametrize(
    ("played", "move"),
    [
        (1, "objective 999"),
        (1, "objective 1"),
        (4, "place 999 back 1 1"),
        (4, "place 81 back 1 1"),
        (4, "place 1 back 65537 1"),
        (4, "place 1 back -511 2"),
        (5, "draw 999"),
    ],
)
def test_well_formed_move_with_an_unknown_card_or_a_far_spot_is_illegal(played, move):
    twin = Twin("codex", {}, START)
    twin.play(*["starter centre", "objective 87", "starter centre", "objective 89", "place 1 back 1 1"][:played])
    twin.assert_refused(move)


CARDS, STARTERS, OBJECTIVES = [*range(1, 257), *range(301, 557)], range(601, 857), range(901, 1157)
CLOSED = dict.fromkeys(CORNERS, "none")
TRIANGLE = {"points": 3, "kind": "pattern", "spec": "fungi@0:0 fungi@-1:-1 fungi@1:-1"}
ENDLESS = {"target_points": 1_000_000_000}


def every(*changes):
    return {id_: change for ids, change in changes for id_ in ids}


EXTREMES = {
    "256 cards of one colour and triangles": ENDLESS | plain_tables(128, 128, changes=every((OBJECTIVES, TRIANGLE))),
    "one seat lays all 256 cards": ENDLESS
    | plain_tables(252, 4, starters=2, changes=every((OBJECTIVES, TRIANGLE), ([602], CLOSED))),
    "one seat lays them far from its starter": ENDLESS
    | plain_tables(252, 4, 2, changes=every(([*CARDS, 601], CLOSED | {"top_right": "fungi"}), ([602], CLOSED))),
    "256 starters and objectives": {"players": 4} | plain_tables(20, 20, 256, 256),
    "smallest tables for 2": {"extra_round": True} | plain_tables(6, 4, 2, 6),
    "smallest tables for 4": {"players": 4, "extra_round": True} | plain_tables(10, 6, 4, 10),
    "starters without corners": plain_tables(20, 20, changes=every((STARTERS, CLOSED))),
    "999 points for each of a thousand symbols": ENDLESS
    | plain_tables(
        128,
        128,
        changes=every(
            (CARDS, dict.fromkeys(CORNERS, "quill") | {"points": 999, "points_per": "quill"}),
            (STARTERS, {"centre": " ".join(f"{symbol}:99" for symbol in SYMBOLS)}),
            (OBJECTIVES, {"points": 999}),
        ),
    ),
    "costs that nobody can pay": plain_tables(20, 20, changes=every((CARDS, {"cost": "plant:99", "points": 9}))),
}


@pytest.mark.parametrize("strategy", ["random", "casual"])
@pytest.mark.parametrize("options", EXTREMES.values(), ids=EXTREMES)
def test_extreme_tables_are_played_to_the_end_by_the_rules(options, strategy, tmp_path):
    path = tmp_path / "records.jsonl"
    run = steelyard.simulate("codex", games=4, rules=options, strategy=strategy, workers=1, records=path)
    assert run.to_dict()["unfinished"] == 0
    record = json.loads(path.read_text().splitlines()[0])
    model = Model(options, record["start"])
    for move in record["moves"]:
        model.play(move)
    assert model.end == record["result"]["end"]
    # Trying every choice of triangles among so many cards would take too long.
    if TRIANGLE["spec"] not in options["objectives"]:
        assert model.result() == record["result"]
