"""Each rule of Codex Naturalis by a case of its own, played by the engine and the model together."""

import pytest

from models.codex import CORNERS, ITEMS, KINGDOMS, plain_tables, unshuffled
from support import Twin

CLOSED = dict.fromkeys(CORNERS, "none")
ONE_EACH = {"points": 1, "spec": "fungi:1"}


class Table(Twin):
    """A game of plain fungi cards, with four empty corners and no points, but for the changes by id.

    Two players hold 1, 2, 301 and 3, 4, 302, and have the starters 601 and 602. The market is 5, 6, 303, 304,
    and the decks begin with 7 and 305. Each seat keeps the first objective that it is offered.
    """

    def __init__(self, changes=None, resource=30, gold=14, set_up=True, **options):
        options |= plain_tables(resource, gold, changes=changes)
        super().__init__("codex", options, unshuffled(options))
        for first, _ in self.model.start["offers"] if set_up else []:
            self.play("starter centre", f"objective {first}")

    def __getitem__(self, key):
        return (self.match.frame() | self.match.result())[key]

    def idle(self, turns=1):
        """Turns in which a card is played face down and the last card listed is drawn."""
        for _ in range(turns):
            self.play(next(move for move in self.model.moves() if "back" in move))
            if self.model.step == "draw":
                self.play(self.model.moves()[-1])

    def lay(self, *placements):
        """Seat 0 places these cards in a row of rounds. It draws 7, 8, 9 and so on while seat 1 idles."""
        for placement in placements:
            self.play(f"place {placement}", "draw resource")
            if not self["end"]:
                self.idle()

    def spots(self):
        return {tuple(map(int, move.split()[3:])) for move in self.match.moves()}


def result(winners, end, length, scores):
    return {"winners": winners, "end": end, "length": length, "scores": scores}


# Set-up


def test_each_seat_chooses_a_side_and_then_an_objective_before_the_next_seat_does():
    table = Table(players=3, set_up=False)
    for seat, offers in enumerate([(901, 902), (903, 904), (905, 906)]):
        assert table.match.seat == seat
        assert sorted(table.match.moves()) == ["starter centre", "starter corners"]
        table.play("starter corners")
        assert (table.match.seat, sorted(table.match.moves())) == (seat, [f"objective {n}" for n in offers])
        table.play(f"objective {offers[1]}")
    assert (table.match.seat, table["secrets"], table["length"]) == (0, [902, 904, 906], 0)


@pytest.mark.parametrize("objective", [903, 905, 910], ids=["another seat's", "common", "in the box"])
def test_secret_objective_must_be_one_of_the_two_offered(objective):
    table = Table(set_up=False)
    table.play("starter centre")
    table.assert_refused(f"objective {objective}")


@pytest.mark.parametrize(("side", "centre"), [("centre", ["insect"]), ("corners", [])])
def test_starter_lies_at_the_origin_with_the_chosen_side_up(side, centre):
    twin = Twin("codex", {}, unshuffled({}))
    twin.play(f"starter {side}")
    [starter] = twin.match.frame()["areas"][0]
    assert [starter[key] for key in ("id", "side", "x", "y", "centre")] == [81, side, 0, 0, centre]


# Placing


@pytest.mark.parametrize("players", [2, 3, 4])
def test_turns_go_round_the_table_from_seat_0(players):
    table = Table(players=players)
    for seat in [*range(players), 0]:
        assert table.match.seat == seat
        table.idle()


def test_turn_is_one_placement_and_then_one_draw():
    table = Table()
    table.assert_refused("draw resource")
    table.play("place 1 front 1 1")
    table.assert_refused("place 2 front -1 1")
    table.play("draw resource")
    assert (table.match.seat, table["length"]) == (1, 1)


@pytest.mark.parametrize("card", [3, 5, 7], ids=["another hand", "the market", "a deck"])
def test_card_cannot_be_placed_from(card):
    Table().assert_refused(f"place {card} back 1 1")


@pytest.mark.parametrize("spot", ["0 0", "1 1", "1 0", "0 1", "-2 0", "3 3", "200 -200"])
def test_card_needs_a_free_spot_that_shares_a_corner(spot):
    table = Table()
    table.lay("1 front 1 1")
    assert table.spots() == {(-1, 1), (-1, -1), (1, -1), (0, 2), (2, 2), (2, 0)}
    table.assert_refused(f"place 2 back {spot}")


@pytest.mark.parametrize("corner", CORNERS)
def test_missing_corner_takes_no_card(corner):
    assert Table({601: {corner: "none"}}).spots() == set(CORNERS.values()) - {CORNERS[corner]}


@pytest.mark.parametrize("closed", [{1: {"top_left": "none"}}, {2: {"top_right": "none"}}])
def test_one_missing_corner_closes_a_spot_that_another_card_opens(closed):
    table = Table(closed)
    table.lay("1 front 1 1", "2 front -1 1")
    table.assert_refused("place 7 back 0 2")


def test_new_card_covers_a_corner_even_where_it_has_none_itself():
    table = Table({601: {"top_right": "fungi"}, 1: CLOSED, 901: ONE_EACH})
    assert table["scores"] == [1, 0]
    table.lay("1 front 1 1")
    assert table["scores"] == [0, 0]


@pytest.mark.parametrize("kingdom", KINGDOMS)
def test_back_is_free_and_has_four_corners_one_lasting_symbol_and_no_points(kingdom):
    gold = CLOSED | {"kingdom": kingdom, "points": 5, "cost": "fungi:5"}
    table = Table({301: gold, 901: {"points": 1, "spec": f"{kingdom}:1"}})
    table.lay("301 back 1 1", "1 front 0 2", "2 front 2 2", "7 front 2 0")
    assert table["scores"] == [1, 0]


@pytest.mark.parametrize(
    ("centre", "paid"),
    [("plant:2 animal:1", True), ("plant:3 animal:2", True), ("plant:1 animal:2", False), ("plant:3", False)],
)
def test_front_needs_every_resource_of_its_cost(centre, paid):
    table = Table({601: {"centre": centre}, 301: {"cost": "plant:2 animal:1"}})
    assert ("place 301 front 1 1" in table.match.moves()) == paid


def test_cost_is_checked_before_covering():
    table = Table({601: {"top_right": "plant"}, 301: {"cost": "plant:1", "points": 3}})
    table.lay("301 front 1 1")
    assert table["scores"] == [3, 0]


def test_card_cannot_pay_with_its_own_symbols():
    Table({301: {"cost": "plant:1", "top_right": "plant"}}).assert_refused("place 301 front 1 1")


def test_covered_symbol_pays_for_nothing():
    table = Table({601: {"top_right": "plant"}, 301: {"cost": "plant:1"}})
    table.lay("1 front 1 1")
    table.assert_refused("place 301 front -1 1")


def test_cost_is_not_spent():
    costly = {"cost": "plant:1", "points": 3}
    table = Table({601: {"centre": "plant:1"}, 1: costly, 301: costly})
    table.lay("301 front 1 1", "1 front 2 2")
    assert table["scores"] == [6, 0]


@pytest.mark.parametrize("item", ITEMS)
@pytest.mark.parametrize(("spot", "points"), [("-1 1", 6), ("1 1", 3)], ids=["its own", "not the covered"])
def test_points_per_item_are_counted_after_covering(item, spot, points):
    table = Table({601: {"top_right": item}, 301: {"top_left": item, "points": 3, "points_per": item}})
    table.lay(f"301 front {spot}")
    assert table["scores"] == [points, 0]


def test_points_once_scored_do_not_follow_the_items():
    table = Table({301: {"top_right": "quill", "points": 1, "points_per": "quill"}})
    table.lay("301 front 1 1", "1 front 2 2")
    assert table["scores"] == [1, 0]


@pytest.mark.parametrize(("spot", "corners"), [("-1 -1", 1), ("2 0", 2), ("0 2", 4)])
def test_points_per_corner_count_every_corner_covered(spot, corners):
    table = Table({301: {"points": 2, "points_per": "corner"}})
    table.lay("1 back 1 1", "2 back -1 1", "7 back 2 2", "8 back 1 3", "9 back -2 2", "10 back -1 3")
    table.lay("11 back 1 -1" if corners == 2 else "11 back 3 3", f"301 front {spot}")
    assert table["scores"] == [2 * corners, 0]


# Drawing


@pytest.mark.parametrize(("deck", "top", "decks"), [("resource", 7, [23, 10]), ("gold", 305, [24, 9])])
def test_drawing_from_a_deck_takes_its_top_card(deck, top, decks):
    table = Table()
    table.play("place 1 back 1 1", f"draw {deck}")
    assert set(table["hands"][0]) == {2, 301, top}
    assert (table["decks"], table["market"]) == (decks, [5, 6, 303, 304])


@pytest.mark.parametrize(
    ("sizes", "card", "market"),
    [
        ({}, 5, [7, 6, 303, 304]),
        ({}, 6, [5, 7, 303, 304]),
        ({}, 303, [5, 6, 305, 304]),
        ({}, 304, [5, 6, 303, 305]),
        ({"resource": 6}, 6, [5, 305, 303, 304]),
        ({"gold": 4}, 303, [5, 6, 7, 304]),
        ({"resource": 6, "gold": 4}, 6, [5, None, 303, 304]),
    ],
)
def test_slot_is_refilled_from_its_own_deck_else_from_the_other_else_not(sizes, card, market):
    table = Table(**sizes)
    table.play("place 1 back 1 1", f"draw {card}")
    assert (table["market"], set(table["hands"][0])) == (market, {2, 301, card})


@pytest.mark.parametrize("source", ["gold", 7, 3, 1], ids=["empty deck", "deck's top", "hand", "play area"])
def test_only_a_market_card_or_a_deck_with_cards_can_be_drawn(source):
    table = Table(gold=4)
    table.play("place 1 back 1 1")
    table.assert_refused(f"draw {source}")


def test_draw_is_skipped_when_nothing_is_left():
    table = Table(players=3, resource=8, gold=5, extra_round=True)
    table.idle(4)
    table.play("place 4 back -1 1")
    assert (table["market"], table.match.seat, len(table["hands"][1])) == ([None] * 4, 2, 2)


@pytest.mark.parametrize("stuck", [0, 1, 2])
def test_player_without_a_spot_is_skipped_and_does_not_draw(stuck):
    table = Table({601 + stuck: CLOSED}, players=3)
    hand = table["hands"][stuck]
    for seat in [seat for seat in range(3) if seat != stuck] * 2:
        assert table.match.seat == seat
        table.idle()
    assert (table["hands"][stuck], table["length"]) == (hand, 4)


# The end


@pytest.mark.parametrize(("points", "end"), [(19, None), (20, "points"), (21, "points")])
def test_twenty_points_trigger_the_end(points, end):
    table = Table({1: {"points": points}})
    table.lay("1 front 1 1")
    assert table["end"] == end


def test_objectives_do_not_count_toward_the_target():
    table = Table({901: ONE_EACH}, target_points=1)
    table.idle(2)
    assert table.match.result() == result([], None, 2, [1, 0])


@pytest.mark.parametrize("extra_round", [False, True], ids=["no extra round", "extra round"])
@pytest.mark.parametrize("seat", [0, 1, 2])
def test_round_is_played_out_after_the_trigger(seat, extra_round):
    table = Table({1 + 2 * seat: {"points": 5}}, players=3, target_points=5, extra_round=extra_round)
    table.idle(seat)
    table.play(f"place {1 + 2 * seat} front 1 1", "draw resource")
    table.idle(2 - seat + 3 * extra_round)
    assert (table["winners"], table["end"], table["length"]) == ([seat], "points", 3 + 3 * extra_round)


def test_last_turn_still_draws_and_no_move_follows_it():
    table = Table({3: {"points": 20}})
    table.idle()
    table.play("place 3 front 1 1")
    assert table["end"] is None
    table.play("draw 5")
    assert (table["end"], table.match.moves()) == ("points", [])
    table.assert_refused("place 2 back 2 2")


def test_second_trigger_adds_no_second_extra_round():
    table = Table({1: {"points": 20}, 3: {"points": 25}}, extra_round=True)
    table.play("place 1 front 1 1", "draw gold", "place 4 back 1 1", "draw gold")
    table.play("place 2 back 2 2", "draw gold", "place 3 front 2 2", "draw gold")
    assert table.match.result() == result([1], "points", 4, [20, 25])


@pytest.mark.parametrize("extra_round", [False, True], ids=["no extra round", "extra round"])
@pytest.mark.parametrize("stuck", [601, 602], ids=["first seat", "last seat"])
def test_last_round_ends_although_a_seat_is_skipped(stuck, extra_round):
    card = 3 if stuck == 601 else 1
    table = Table({stuck: CLOSED, card: {"points": 20}}, extra_round=extra_round)
    table.play(f"place {card} front 1 1", "draw gold")
    table.idle(extra_round)
    assert (table["end"], table["length"]) == ("points", 1 + extra_round)


def test_end_needs_both_decks_empty_but_not_the_market():
    table = Table(resource=8, gold=5)
    table.idle(2)
    assert (table["decks"], table["end"]) == ([1, 0], None)
    table.play("place 2 back 1 1", "draw 5")
    table.idle()
    assert (table["end"], table["length"], table["market"]) == ("decks_empty", 4, [8, 6, 303, None])


def test_points_name_the_end_when_one_turn_meets_both_triggers():
    table = Table({1: {"points": 20}}, resource=7, gold=4)
    table.lay("1 front 1 1")
    assert table["end"] == "points"


@pytest.mark.parametrize(("card", "resource", "end"), [(3, 7, "decks_empty"), (1, 8, "points")])
def test_first_trigger_names_the_end(card, resource, end):
    table = Table({card: {"points": 20}}, resource=resource, gold=4)
    table.play("place 1 front 1 1", "draw 5", "place 3 front 1 1", "draw 6")
    assert (table["end"], table["decks"], max(table["scores"])) == (end, [0, 0], 20)


@pytest.mark.parametrize(("points", "end"), [(1, "blocked"), (20, "points")])
def test_game_ends_when_no_player_can_place_as_blocked_unless_already_triggered(points, end):
    changes = {601: CLOSED | {"top_right": "empty"}, 602: CLOSED, 1: CLOSED | {"points": points}}
    table = Table(changes, extra_round=True)
    table.play("place 1 front 1 1", "draw gold")
    assert table.match.result() == result([0], end, 1, [points, 0])


@pytest.mark.parametrize("sizes", [{}, {"resource": 6, "gold": 4}], ids=["full decks", "empty decks"])
def test_game_can_be_blocked_before_its_first_turn(sizes):
    assert Table({601: CLOSED, 602: CLOSED}, **sizes).match.result() == result([0, 1], "blocked", 0, [0, 0])


# Objectives and the winner


def test_player_scores_both_common_objectives_and_only_their_own_secret_one():
    objectives = {901 + n: {"points": 2**n, "spec": "plant:1"} for n in range(7)}
    table = Table(objectives | {601: {"centre": "plant:1"}, 602: {"centre": "plant:1"}}, set_up=False)
    table.play("starter centre")
    assert table["scores"] == [16 + 32, 0]
    table.play("objective 902", "starter centre", "objective 903")
    assert table["scores"] == [16 + 32 + 2, 16 + 32 + 4]


@pytest.mark.parametrize(("centre", "sets"), [("plant:5 quill:9", 2), ("plant:9 quill:1", 1), ("plant:9", 0)])
def test_symbols_score_by_the_complete_set(centre, sets):
    table = Table({601: {"centre": centre}, 901: {"points": 3, "spec": "plant:2 quill:1"}})
    assert table["scores"] == [3 * sets, 0]


def diagonal(step):
    return {"points": 2, "kind": "pattern", "spec": f"fungi@0:0 fungi@{step}:-1 fungi@{2 * step}:-2"}


@pytest.mark.parametrize("side", ["front", "back"])
@pytest.mark.parametrize(("cards", "points"), [(2, 0), (3, 2), (5, 2), (6, 4)])
def test_pattern_uses_each_card_once_on_either_side_and_never_the_starter(side, cards, points):
    table = Table({901: diagonal(-1)})
    table.lay(*(f"{card} {side} {n} {n}" for n, card in enumerate([1, 2, 7, 8, 9, 10][:cards], start=1)))
    assert table["scores"][0] == points


@pytest.mark.parametrize("changes", [{901: diagonal(1)}, {901: diagonal(-1), 2: {"kingdom": "plant"}}])
def test_pattern_is_not_mirrored_and_keeps_its_colours(changes):
    table = Table(changes)
    table.lay("1 back 1 1", "2 back 2 2", "7 back 3 3")
    assert table["scores"][0] == 0


def test_pattern_scores_its_largest_count_although_a_middle_occurrence_is_laid_first():
    table = Table({901: diagonal(-1)})
    table.lay("1 back 1 -1", "2 back 2 0", "7 back 3 1", "8 back 0 -2", "9 back 4 2", "10 back 5 3")
    assert table["scores"][0] == 4


def test_card_may_serve_several_objectives():
    table = Table({901: diagonal(-1), 905: diagonal(-1), 906: ONE_EACH})
    table.lay("1 back 1 1", "2 back 2 2", "7 back 3 3")
    assert table["scores"][0] == 2 + 2 + 3


@pytest.mark.parametrize(
    ("points", "objective_points", "winners"),
    [(20, 1, [1]), (18, 1, [0]), (19, 1, [1]), (20, 0, [0, 1])],
    ids=["objectives win it", "the total comes first", "tie-break", "shared win"],
)
def test_highest_total_wins_then_most_objective_points_then_all_who_tie(points, objective_points, winners):
    secret = {602: {"centre": "fungi:1"}, 903: ONE_EACH | {"points": objective_points}}
    table = Table({1: {"points": 20}, 3: {"points": points}} | secret)
    table.play("place 1 front 1 1", "draw gold", "place 3 front 1 1", "draw gold")
    assert table.match.result() == result(winners, "points", 2, [20, points + objective_points])
