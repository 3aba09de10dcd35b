"""What holds in every game of Coraxis, whatever the options, the deal and the moves."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from models.coraxis import CATCHERS, FRUITS, unshuffled
from support import Twin, begin, deal, random_moves

MOVES = 150
seeds = st.integers(0, 2**32 - 1)


@st.composite
def playable_options(draw):
    players = draw(st.integers(2, 5))
    fruit_tiles = draw(st.integers(1, 6))
    nest_size = draw(st.integers(1, 4 * fruit_tiles // (players - 1)))
    cards = draw(st.permutations(FRUITS * fruit_tiles))[: nest_size * (players - 1)]
    counts = "/".join(str(cards.count(fruit)) for fruit in FRUITS)
    catch_size = draw(st.integers(1, 4))
    options = {
        "players": players,
        "nest_size": nest_size,
        "nest_mix": draw(st.sampled_from(["even", "random", counts])),
        "fruit_tiles": fruit_tiles,
        "raven_tiles": draw(st.integers(2 * catch_size, 14)),
        "cat_tiles": draw(st.integers(0, 2)),
        "worm_tiles": draw(st.integers(0, 12)),
        "wind_tiles": draw(st.integers(0, 4)),
        "leaf_tiles": 0,
        "farmer_reveals": draw(st.integers(2, 8)),
        "raven_reveals": draw(st.integers(2, 8)),
        "catch_size": catch_size,
        "starting_seat": draw(st.integers(0, players - 1)),
        "max_turns": draw(st.just(5000) | st.integers(1, 30)),
    }
    room = 64 - len(unshuffled(options)["table"])
    return options | {"leaf_tiles": draw(st.integers(0, 6) | st.just(room))}


@settings(max_examples=60)
@given(playable_options(), seeds)
def test_engine_agrees_with_the_model_move_for_move(options, seed):
    twin = Twin("coraxis", options, deal("coraxis", options, seed=seed).start)
    for move in random_moves(twin.model, Random(seed), MOVES):
        twin.play(move)
    assert twin.match.result() == twin.model.result()


@settings(max_examples=20)
@given(playable_options(), seeds)
def test_dealt_game_is_the_game_that_its_start_describes(options, seed):
    dealt = deal("coraxis", options, seed=seed)
    begun = begin("coraxis", options, dealt.start)
    for move in random_moves(dealt, Random(seed), MOVES):
        dealt.play(move)
        begun.play(move)
    assert (dealt.frame(), dealt.result()) == (begun.frame(), begun.result())


@settings(max_examples=30)
@given(playable_options(), seeds)
def test_tiles_are_conserved(options, seed):
    match = deal("coraxis", options, seed=seed)
    dealt = Counter(unshuffled(options)["table"])
    cards = Counter(card for nest in match.start["nests"] for card in nest)
    assert Counter(match.start["table"]) == dealt
    for move in random_moves(match, Random(seed), MOVES):
        match.play(move)
        frame = match.frame()
        caught, *fetched = frame["scores"]
        table = Counter(tile for tile in frame["table"] if tile)
        gone = dealt - table
        filled = cards - Counter(card for nest in frame["nests"] for card in nest)
        assert table <= dealt
        assert gone["cat"] == gone["wind"] == 0
        assert gone["raven"] == caught == options["catch_size"] * sum(gone[tile] for tile in CATCHERS)
        assert gone["worm"] >= len(frame["eating"])
        assert [gone[fruit] for fruit in FRUITS] == [filled[fruit] for fruit in FRUITS]
        assert fetched == [options["nest_size"] - len(nest) for nest in frame["nests"]]


@settings(max_examples=30)
@given(playable_options(), seeds, st.integers(0, MOVES))
def test_every_unlisted_move_is_refused_and_changes_nothing(options, seed, length):
    twin = Twin("coraxis", options, deal("coraxis", options, seed=seed).start)
    for move in random_moves(twin.model, Random(seed), length):
        twin.play(move)
    listed = twin.match.moves()
    for spot in range(64):
        if str(spot) not in listed:
            twin.assert_refused(spot)


@settings(max_examples=60)
@given(playable_options(), seeds, st.integers(0, 40))
def test_view_leaks_nothing_about_tiles_never_revealed(options, seed, length):
    def views(match):
        return [match.view(seat) for seat in range(options["players"])]

    rng = Random(seed)
    match = deal("coraxis", options, seed=seed)
    moves, seen = [], [views(match)]
    for move in random_moves(match, rng, length):
        match.play(move)
        moves.append(move)
        seen.append(views(match))

    table = list(match.start["table"])
    hidden = [spot for spot in range(len(table)) if str(spot) not in moves]
    for spot, other in zip(hidden, rng.sample(hidden, len(hidden)), strict=True):
        table[spot] = match.start["table"][other]
    permuted = begin("coraxis", options, match.start | {"table": table})
    assert views(permuted) == seen[0]
    for move, expected in zip(moves, seen[1:], strict=True):
        permuted.play(move)
        assert views(permuted) == expected


def test_every_seat_sees_a_tile_that_was_revealed():
    start = unshuffled({})
    first, *middle, last = start["table"]
    matches = [begin("coraxis", {}, start), begin("coraxis", {}, start | {"table": [last, *middle, first]})]
    for match in matches:
        for spot in "0123":
            match.play(spot)
    assert all(matches[0].view(seat) != matches[1].view(seat) for seat in range(3))
