"""Each rule of Coraxis by a case of its own, played by the engine and the model together."""

from collections import Counter

import pytest

from models.coraxis import CATCHERS, FRUITS, unshuffled
from support import Twin

# A cat ends a turn and, while no raven eats, changes nothing, so it serves to pass.
PASS = "cat"


class Table(Twin):
    """A game with one raven player, unless the options say otherwise, in which tiles are revealed by name."""

    def __init__(self, nests=None, **options):
        if nests:
            options = {"players": len(nests) + 1, "nest_size": len(nests[0].split())} | options
        options = {"players": 2} | options
        start = unshuffled(options)
        if nests:
            start["nests"] = [nest.split() for nest in nests]
        super().__init__("coraxis", options, start)

    def __getitem__(self, key):
        return self.match.frame()[key]

    def reveal(self, tiles):
        """Reveals the tiles and returns their spots.

        Of equal tiles the highest spot comes first, so that the order of spots cannot pass for the order
        of revealing.
        """
        spots = []
        for tile in tiles.split():
            spots.append(max(spot for spot in self.model.face_down() if self.model.table[spot] == tile))
            self.play(spots[-1])
        return spots

    def at(self, *spots):
        return [self["table"][spot] for spot in spots]

    def count(self, tile):
        return self["table"].count(tile)


def ravens_turn(nest="plum plum pear cherry", **options):
    return Table([nest], starting_seat=1, **options)


def result(winners, end, length, scores):
    return {"winners": winners, "end": end, "length": length, "scores": scores}


# Turns


def test_farmer_starts_and_may_reveal_any_of_the_42_tiles():
    match = Table().match
    assert match.seat == 0
    assert sorted(map(int, match.moves())) == list(range(42))
    assert match.result() == result([], None, 0, [0, 0])


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_turns_go_round_the_table_from_the_starting_seat(players):
    table = Table(players=players, starting_seat=players - 1)
    for seat in [players - 1, *range(players), 0]:
        assert table.match.seat == seat
        table.reveal("plum pear cherry apple")


@pytest.mark.parametrize(("farmer", "raven"), [(4, 4), (2, 8), (8, 2), (5, 3)])
def test_turn_lasts_as_many_tiles_as_the_side_reveals(farmer, raven):
    table = Table(farmer_reveals=farmer, raven_reveals=raven)
    for seat, reveals in enumerate([farmer, raven]):
        for spot in range(reveals):
            assert (table.match.seat, table["revealed"]) == (seat, list(range(spot)))
            table.play(spot)
    assert table.match.result()["length"] == 2


def test_tile_cannot_be_revealed_twice_in_a_turn():
    table = Table()
    table.play(7)
    table.assert_refused(7)


def test_tiles_turn_face_down_where_they_lie():
    table = Table()
    before = table["table"]
    table.reveal("plum worm wind farmer")
    assert (table["table"], table["revealed"]) == (before, [])
    assert len(table.match.moves()) == 42


def test_turn_ends_early_when_no_face_down_tile_is_left():
    bare = {"cat_tiles": 0, "worm_tiles": 0, "wind_tiles": 0, "leaf_tiles": 0, "fruit_tiles": 1}
    table = Table(["plum pear"], raven_tiles=2, catch_size=1, farmer_reveals=2, raven_reveals=8, **bare)
    table.reveal("farmer raven")
    table.reveal("plum pear cherry apple wife raven")
    assert table.match.seat == 0
    assert table.match.result() == result([], None, 2, [1, 1])


# Cats


@pytest.mark.parametrize("tiles", ["cat", "plum cat", "plum pear cat", "plum pear apple cat"])
def test_cat_ends_the_turn_at_once(tiles):
    table = Table()
    table.reveal(tiles)
    assert (table.match.seat, table.match.result()["length"], table["revealed"]) == (1, 1, [])


@pytest.mark.parametrize(
    ("seat", "tiles"),
    [(0, "raven worm plum"), (0, "farmer raven raven"), (1, "raven plum leaf"), (1, "wind leaf plum")],
    ids=["worms", "catch", "fruit", "wind"],
)
def test_cat_cancels_every_step_even_as_the_last_tile(seat, tiles):
    table = Table(starting_seat=seat, catch_size=2)
    before = table["table"]
    table.reveal(f"{tiles} cat")
    assert (table["table"], table["eating"], table["scores"]) == (before, [], [0, 0])


def test_cat_turns_eating_ravens_face_down_and_their_worms_leave():
    table = Table()
    _, _, *worms = table.reveal("raven raven worm worm")
    table.reveal("cat")
    assert (table["eating"], table.at(*worms)) == ([], ["raven", "raven"])
    assert {str(spot) for spot in worms} <= set(table.match.moves())
    assert (table.count("worm"), table.count("raven"), table.count("cat")) == (2, 6, 2)


# Worms


@pytest.mark.parametrize("seat", [0, 1])
def test_raven_moves_onto_a_worm_in_the_turn_of_either_side(seat):
    table = Table(starting_seat=seat)
    worm, _, raven, _ = table.reveal("worm leaf raven leaf")
    assert (table["eating"], table.at(raven, worm)) == ([worm], [None, "raven"])


def test_neither_an_eating_raven_nor_the_spot_it_left_can_be_chosen():
    table = Table()
    raven, worm, *_ = table.reveal("raven worm leaf leaf")
    table.assert_refused(raven)
    table.assert_refused(worm)


def test_first_raven_takes_the_only_worm():
    table = Table()
    first, second, worm, _ = table.reveal("raven raven worm leaf")
    assert (table["eating"], table.at(first, second)) == ([worm], [None, "raven"])


def test_only_raven_takes_the_first_worm():
    table = Table()
    first, second, _, _ = table.reveal("worm worm raven leaf")
    assert (table["eating"], table.at(second)) == ([first], ["worm"])


def test_two_ravens_take_two_worms_in_the_order_revealed():
    table = Table()
    first, _, _, second = table.reveal("worm raven raven worm")
    assert table["eating"] == [first, second]


def test_eating_raven_stays_put_when_another_worm_is_revealed():
    table = Table()
    _, eaten, *_ = table.reveal("raven worm leaf leaf")
    worm, *_ = table.reveal("worm leaf leaf leaf")
    assert (table["eating"], table.at(worm)) == ([eaten], ["worm"])


# Catches


@pytest.mark.parametrize("catcher", CATCHERS)
def test_farmer_or_wife_catches_three_ravens_and_leaves_with_them(catcher):
    table = Table()
    spots = table.reveal(f"raven {catcher} raven raven")
    assert (table["scores"], table.at(*spots)) == ([3, 0], [None] * 4)


@pytest.mark.parametrize(
    ("seat", "tiles"),
    [(0, "farmer wife raven raven"), (0, "raven raven raven raven"), (1, "farmer raven raven raven")],
    ids=["three ravens", "a catcher", "the farmer's turn"],
)
def test_catch_needs(seat, tiles):
    table = Table(starting_seat=seat)
    spots = table.reveal(tiles)
    assert (table["scores"], table.at(*spots)) == ([0, 0], tiles.split())


def test_eating_ravens_count_toward_a_catch_and_their_worms_leave():
    table = Table(starting_seat=1)
    _, _, *worms = table.reveal("raven raven worm worm")
    table.reveal("farmer raven leaf leaf")
    assert (table["scores"], table["eating"], table.at(*worms)) == ([3, 0], [], [None, None])
    assert table.count("worm") == 2


def test_eating_ravens_alone_can_make_a_catch():
    table = Table(starting_seat=1, raven_reveals=6)
    table.reveal("raven raven raven worm worm worm")
    table.reveal("wife leaf leaf leaf")
    assert (table["scores"], table["eating"]) == ([3, 0], [])


def test_raven_eats_before_it_is_caught_so_its_worm_leaves_too():
    table = Table(farmer_reveals=5)
    spots = table.reveal("farmer raven raven raven worm")
    assert (table["scores"], table.at(*spots)) == ([3, 0], [None] * 5)


def test_loose_ravens_are_caught_before_eating_ones():
    table = Table(farmer_reveals=6)
    _, worm, _, *loose = table.reveal("raven worm farmer raven raven raven")
    assert (table["eating"], table.at(*loose)) == ([worm], [None] * 3)


def test_raven_that_has_eaten_longest_is_caught_first():
    table = Table()
    _, older, *_ = table.reveal("raven worm leaf leaf")
    _, newer, *_ = table.reveal("raven worm leaf leaf")
    table.reveal("farmer raven raven leaf")
    assert (table["eating"], table.at(older)) == ([newer], [None])


def test_of_ravens_that_began_to_eat_together_the_first_revealed_is_caught_first():
    table = Table(starting_seat=1)
    _, _, first, second = table.reveal("raven raven worm worm")
    table.reveal("farmer raven raven leaf")
    assert (table["eating"], table.at(first)) == ([second], [None])


def test_catch_takes_only_the_first_three_ravens():
    table = Table(farmer_reveals=5)
    _, *ravens = table.reveal("farmer raven raven raven raven")
    assert table.at(*ravens) == [None, None, None, "raven"]


@pytest.mark.parametrize("catchers", ["farmer wife", "wife farmer"])
def test_only_one_catch_a_turn_and_by_the_first_catcher(catchers):
    table = Table(farmer_reveals=8)
    first, second, *_ = table.reveal(catchers + " raven" * 6)
    assert (table["scores"], table.count("raven")) == ([3, 0], 3)
    assert table.at(first, second) == [None, catchers.split()[1]]


# Fruit


@pytest.mark.parametrize("fruit", FRUITS)
def test_raven_fetches_a_fruit_and_takes_its_spot(fruit):
    table = ravens_turn("plum pear cherry apple")
    spot, raven, *_ = table.reveal(f"{fruit} raven leaf leaf")
    assert (table["scores"], table.at(raven, spot)) == ([0, 1], [None, "raven"])
    assert set(table["nests"][0]) == set(FRUITS) - {fruit}
    assert str(spot) in table.match.moves()


def test_fruit_without_a_free_card_is_passed_over():
    table = ravens_turn()
    _, apple, pear, _ = table.reveal("raven apple pear leaf")
    assert table.at(apple, pear) == ["apple", "raven"]


def test_one_card_takes_one_fruit():
    table = ravens_turn()
    first, second, *pears = table.reveal("raven raven pear pear")
    assert (table["scores"], table.at(first, second, *pears)) == ([0, 1], [None, "raven", "raven", "pear"])


def test_one_raven_fetches_only_the_first_fruit():
    table = ravens_turn()
    *fruit, _ = table.reveal("cherry plum pear raven")
    assert (table["scores"], table.at(*fruit)) == ([0, 1], ["raven", "plum", "pear"])


def test_two_ravens_fetch_two_fruits():
    table = ravens_turn()
    spots = table.reveal("raven plum raven plum")
    assert (table["scores"], table.at(*spots)) == ([0, 2], [None, "raven", None, "raven"])


def test_raven_takes_a_worm_before_a_fruit():
    table = ravens_turn()
    _, plum, worm, _ = table.reveal("raven plum worm leaf")
    assert (table["scores"], table["eating"], table.at(plum)) == ([0, 0], [worm], ["plum"])


def test_eating_raven_fetches_nothing():
    table = Table()
    table.reveal("raven worm leaf leaf")
    table.reveal("plum pear cherry apple")
    assert table["scores"] == [0, 0]


def test_no_fruit_is_fetched_in_the_farmers_turn():
    table = Table()
    spots = table.reveal("raven plum raven pear")
    assert (table["scores"], table.at(*spots)) == ([0, 0], ["raven", "plum", "raven", "pear"])


def test_raven_player_fetches_for_their_own_nest_only():
    table = Table(["plum plum", "pear pear"], starting_seat=2)
    table.reveal("raven raven plum pear")
    assert (table["scores"], table["nests"]) == ([0, 0, 1], [["plum", "plum"], ["pear"]])


# Wind


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("tiles", "after"),
    [
        ("leaf plum wind pear", ["wind", "plum", None, "pear"]),
        ("wind leaf leaf leaf", [None, "wind", "leaf", "leaf"]),
        ("wind wind leaf plum", [None, "wind", "wind", "plum"]),
        ("wind leaf leaf wind", [None, "wind", "wind", None]),
    ],
)
def test_each_wind_in_turn_takes_the_spot_of_the_next_leaf(seat, tiles, after):
    table = Table(starting_seat=seat)
    assert table.at(*table.reveal(tiles)) == after


def test_one_turn_can_hold_several_steps():
    table = ravens_turn(raven_reveals=6)
    spots = table.reveal("leaf plum raven wind raven worm")
    assert table.at(*spots) == ["wind", "raven", None, None, None, "raven"]
    assert (table["scores"], table["eating"]) == ([0, 1], spots[-1:])


# Endings


@pytest.mark.parametrize("max_turns", [5000, 3], ids=["in good time", "on the last allowed turn"])
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_farmer_wins_with_his_second_catch(size, max_turns):
    table = Table(catch_size=size, farmer_reveals=size + 1, raven_tiles=8, max_turns=max_turns)
    table.reveal("farmer" + " raven" * size)
    table.reveal(PASS)
    table.reveal("wife" + " raven" * size)
    assert table.match.result() == result([0], "ravens_caught", 3, [2 * size, 0])


@pytest.mark.parametrize("max_turns", [5000, 1], ids=["in good time", "on the last allowed turn"])
def test_raven_player_wins_alone_with_a_full_nest(max_turns):
    table = Table(["plum pear", "plum pear"], starting_seat=2, max_turns=max_turns)
    table.reveal("raven raven plum pear")
    assert table.match.result() == result([2], "nest_full", 1, [0, 0, 2])


def test_game_ends_unfinished_after_max_turns():
    table = Table(max_turns=2)
    table.reveal("plum pear cherry apple")
    table.reveal(PASS)
    assert table.match.result() == result([], "unfinished", 2, [0, 0])


def test_no_move_follows_the_end():
    table = ravens_turn("plum")
    table.reveal("raven plum leaf leaf")
    assert table.match.moves() == []
    table.assert_refused(0)


def test_the_rulebooks_example_with_three_players():
    table = Table(players=3)

    leaf, raven, wind, worm = table.reveal("leaf raven wind worm")  # Ted, the farmer
    assert table.at(leaf, raven, wind, worm) == ["wind", None, None, "raven"]
    assert table["eating"] == [worm]

    spots = table.reveal("raven apple pear leaf")  # Alice
    assert table.at(*spots) == [None, "raven", "pear", "leaf"]
    assert (table["scores"], table["eating"]) == ([0, 1, 0], [worm])

    spots = table.reveal("pear raven cat")  # Marco
    assert table.at(*spots, worm) == ["pear", "raven", "cat", "raven"]
    assert (table["scores"], table["eating"]) == ([0, 1, 0], [])

    table.reveal("wife raven raven raven")  # Ted
    assert table.match.result() == result([], None, 4, [3, 1, 0])
    assert table.match.seat == 1
    gone = Counter(unshuffled({})["table"]) - Counter(table["table"])
    assert gone == {"leaf": 1, "apple": 1, "worm": 1, "wife": 1, "raven": 3}
