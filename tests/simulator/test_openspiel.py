"""OpenSpiel's games. `tests/openspiel_sweep.py` tries every one that it lists."""

import json
import sys
from collections import Counter
from random import Random

import pytest

import steelyard
from steelyard.simulator.errors import CannotSearch
from steelyard.simulator.games import find_game
from steelyard.simulator.openspiel import library
from steelyard.simulator.openspiel.sampling import SAMPLERS, is_honest
from steelyard.strategies.seating.seats import make_player

pyspiel = pytest.importorskip("pyspiel")
KUHN = "openspiel:kuhn_poker"


def run(name, games=20, strategy="random", **more):
    return steelyard.simulate(f"openspiel:{name}", games=games, strategy=strategy, **{"workers": 1} | more)


def begin(name, chance=(), moves=(), **rules):
    game = find_game(f"openspiel:{name}")
    match = game.begin(game.make_rules(rules), {"chance": list(chance)})
    for move in moves:
        match.play(move)
    return match


def refusal(name, **more):
    with pytest.raises(steelyard.InputError) as caught:
        run(name, **more)
    return str(caught.value)


@pytest.mark.parametrize(("name", "exact"), [("kuhn_poker", 9 / 16), ("tic_tac_toe", 737 / 1260)])
def test_the_first_seat_wins_its_exact_share(name, exact):
    games = 30_000
    assert run(name, games).to_dict()["seats"][0]["rate"] == pytest.approx(exact, abs=3.5 * 0.5 / games**0.5)


def test_uneven_chance_keeps_its_odds():
    """In 2048, a new tile is a 4 one time in ten."""
    game = find_game("openspiel:2048")
    rules = game.make_rules({})
    tiles = Counter(tile for index in range(1000) for tile in game.deal(rules, 0, index).view(0).split())
    assert tiles["2"] + tiles["4"] == 2000 and 160 < tiles["4"] < 240


@pytest.mark.slow
@pytest.mark.parametrize(("name", "games", "player"), [("leduc_poker", 200, "novice"), ("negotiation", 2500, "random")])
def test_a_seed_gives_the_same_games_on_any_workers(name, games, player):
    alone = run(name, games, player)
    assert alone.digest == run(name, games, player, workers=2).digest != run(name, games, player, seed=1).digest
    assert alone.engine == "python"


@pytest.mark.parametrize("name", ["tarok", "negotiation"])
def test_a_game_with_its_own_generator_deals_by_our_seed(name):
    game = find_game(f"openspiel:{name}")
    first, again = ([game.deal(game.make_rules({}), 0, index).view(0) for index in range(8)] for _ in range(2))
    assert first == again and len(set(first)) == 8


def test_a_copy_does_not_use_up_the_dice_of_a_game_with_its_own_generator():
    copied, untouched = begin("stones_and_gems", [7]), begin("stones_and_gems", [7])
    for _ in range(25):
        copied.copy().play(move := copied.moves()[0])
        copied.play(move), untouched.play(move)
    assert copied.contents() == untouched.contents()


def test_parameters_are_rules_however_they_are_written():
    by_rule = run("goofspiel", rules={"num_cards": "4"}, players=3)
    assert by_rule.to_dict()["mean_length"] == 9  # The last cards play themselves.
    assert by_rule.digest == run("goofspiel( num_cards = 4, players=3 )").digest
    assert "OpenSpiel 2." in by_rule.metadata.rules_version


def test_defaults_follow_other_parameters():
    game = find_game("openspiel:hex")
    assert game.make_rules({"board_size": 3}).changed() == {"board_size": 3}
    assert game.make_rules({"board_size": 3, "num_cols": 11}).changed() == {"board_size": 3, "num_cols": 11}
    assert (len(begin("hex", board_size=3).moves()), len(begin("hex", board_size=3, num_cols=11).moves())) == (9, 33)


def test_a_parameter_of_another_name_is_players():
    assert len(run("universal_poker(numPlayers=2)").seats) == 2
    assert find_game("openspiel:hanabi").options().players == 2


@pytest.mark.parametrize(
    ("name", "rules", "words"),
    [
        ("tic_tac_to", {}, "Did you mean 'tic_tac_toe'"),
        ("goofspiel(num_cards=4", {}, "brackets"),
        ("connect_four", {"row": 3}, "Did you mean 'rows'"),
        ("connect_four", {"rows": 0}, "cannot be played with rows=0"),
        ("goofspiel", {"points_order": "up"}, "Unrecognized points_order"),
        ("tic_tac_toe", {"players": 3}, "always for 2"),
        ("tarok", {"rng_seed": 1}, "--seed"),
        ("mfg_garnet", {}, "mean-field"),
        ("misere", {}, r"misere(game=NAME)"),
        ("efg_game(filename=none.efg)", {}, "no file 'none.efg'"),
        ("add_noise(game=tic_tac_toe(),epsilon=1.0,seed=1)", {}, "cannot be seeded"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(name, rules, words, capfd):
    assert words in refusal(name, rules=rules)
    assert "OpenSpiel exception" not in capfd.readouterr().err


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    library.listed_type.cache_clear()
    assert 'pip install ".[openspiel]"' in refusal("kuhn_poker")


def test_an_edit_to_a_games_file_is_another_version(tmp_path):
    path, versions = tmp_path / "a.nfg", set()
    for payoff in (1, 2):
        path.write_text(f'NFG 1 R "A" {{ "1" "2" }} {{ 2 2 }}\n\n{payoff} 0 0 1 0 1 1 0\n')
        versions.add(find_game(f"openspiel:nfg_game(filename={path})").version)
    assert len(versions) == 2


def test_the_highest_return_wins_and_equal_returns_draw():
    assert begin("matrix_pd", moves=["Defect", "Cooperate"]).result()["winners"] == [0]
    assert begin("matrix_pd", moves=["Cooperate"] * 2).result() == {
        "winners": [],
        "end": "draw",
        "length": 2,
        "scores": [5, 5],
    }
    assert "not zero-sum" in run("matrix_pd").warnings[0]


def test_one_side_wins_at_a_return():
    assert "--rule win_at=N" in run("lewis_signaling").warnings[0]
    usual, easy = run("lewis_signaling", 900), run("lewis_signaling", rules={"win_at": 0})
    assert usual.losses == pytest.approx(600, abs=50) and not usual.draws
    assert not easy.losses and not easy.warnings


def test_sides_are_named_where_seats_would_mislead():
    assert run("euchre").metadata.teams.of[0] == [0, 2]
    chess = begin("chess")
    assert find_game("openspiel:chess").sides(chess.rules)[chess.seat] == "first_mover"


def test_moves_with_one_text_are_told_apart():
    match = begin("matrix_rps")
    match.state.state = type("Same", (), {"legal_actions": lambda *_: [0, 1], "action_to_string": lambda *_: "go\n"})()
    assert match.state.moves(0) == ["go #0", "go #1"]


@pytest.mark.parametrize("name", ["kuhn_poker", "liars_dice"])
def test_a_search_chooses_alike_whatever_the_other_seat_holds(name):
    game = find_game(f"openspiel:{name}")
    player, chosen = make_player(game, game.make_rules({}), "mcts,playouts=6,nodes=500"), []
    for other in (0, 1):
        match = begin(name, [1, other])
        chosen.append([match.suggest(player, seed) for seed in range(20)])
    assert chosen[0] == chosen[1] and len(set(chosen[0])) > 1
    assert begin(name, [1, 0]).view(0) == match.view(0) and begin(name, [1, 0]).view(1) != match.view(1)


def test_the_test_of_samplers_catches_one_that_keeps_the_cards(monkeypatch):
    monkeypatch.setitem(SAMPLERS, "cheat", lambda loaded, state, seat, rng: state.clone())
    position = begin("kuhn_poker", [1, 0]).state
    assert not is_honest("cheat", position.loaded, position.state, 0, Random(0))
    assert is_honest("openspiel", position.loaded, position.state, 0, Random(0))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("oh_hell", "hidden information"),  # OpenSpiel's sampler keeps which cards are out of play.
        ("phantom_ttt", "hidden information"),
        ("goofspiel(num_cards=4,imp_info=true)", "hidden information"),
        ("deep_sea", "hidden information"),
        ("stones_and_gems", "rolls its dice itself"),
        ("go", "--strategy mcts,playouts=40"),
    ],
)
def test_a_rung_that_cannot_play_is_refused(name, words):
    with pytest.raises(CannotSearch, match="Use --strategy random") as caught:
        run(name, strategy="casual")
    assert words in str(caught.value)


@pytest.mark.parametrize(("name", "games"), [("kuhn_poker", 300), ("tic_tac_toe", 50), ("goofspiel(num_cards=5)", 150)])
def test_casual_beats_random_from_the_second_seat(name, games):
    at_random, casual = run(name, games, ["random", "casual"]).to_dict()["seats"]
    assert casual["low"] > at_random["high"]


def test_a_strategy_gets_its_view_and_the_moves_as_text():
    seen = set()

    def always_bet(view, moves, rng):
        seen.add((view, *((move, move.action) for move in moves)))
        return "Bet"

    run("kuhn_poker", 60, [always_bet, "random"])
    assert seen == {(card, ("Pass", 0), ("Bet", 1)) for card in "012"}


def test_a_kept_run_resumes_shows_and_replays(tmp_path):
    name, out, records = "goofspiel(num_cards=4)", tmp_path / "run", tmp_path / "games.jsonl"
    run(name, 10, out=out, players=3)
    assert run(name, 30, out=out, players=3).digest == run(name, 30, players=3, records=records).digest
    shown = steelyard.show(out, 7)
    assert not shown.warnings and shown.record["moves"] == json.loads(records.read_text().splitlines()[7])["moves"]
    assert list(steelyard.replay(records)["ok"]) == [True] * 30


def test_verify_finds_no_fault():
    assert steelyard.verify(KUHN, games=5, players=2)


@pytest.mark.slow
def test_a_report_with_only_random_says_what_it_left_out(tmp_path):
    page = steelyard.report(
        "openspiel:phantom_ttt", strategy="random", effort="quick", games=300, out=tmp_path, workers=1
    )
    assert "Left out: novice, casual, expert" in page.read_text(encoding="utf-8")
