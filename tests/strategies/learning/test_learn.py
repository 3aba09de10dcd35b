"""The `learn` command, its habits, and the player files that it writes."""

import codecs
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import steelyard
from steelyard.analysis.methods.habits import Watched, habits_in
from steelyard.analysis.request.config import Config
from steelyard.simulator.halt import Halt

pytestmark = pytest.mark.slow


def test_it_finds_the_answer_to_a_lopsided_bot_and_says_what_it_is(command, game):
    done = command(f"learn {game('fists')} --against rocky --games 6000 --workers 1 --json")
    found = done.json()
    assert done.err.count("Training") == 1
    assert (found["path"], found["games"]) == ("fists-player.json", 6000)
    # Paper wins 11 games in 15, and draws 2.
    assert found["against"]["low"] < 0.8 + 0.01 and found["against"]["high"] > 0.8 - 0.03
    assert re.fullmatch(r"It chooses “paper” in (9\d|100)% of its chances, against 1\d% for rocky.", found["habits"][0])
    seated = command(f"simulate {game('fists')} --strategy rocky --strategy 1=fists-player.json --workers 1 --json")
    assert seated.json()["seats"][1]["rate"] == pytest.approx(11 / 15, abs=0.04)


def test_it_does_not_claim_to_beat_a_bot_that_cannot_be_beaten(command, game):
    told = command(f"learn {game('fists')} --against any_of_them --games 500 --workers 1").out
    assert "It did not learn to beat any_of_them" in told


def test_it_beats_a_guild_bot_by_thinning_its_deck(game, tmp_path):
    found = steelyard.learn(game("guilds"), against="rush", effort=0.15, out=tmp_path / "p.json")
    assert found.against["low"] > 0.55
    assert any("chooses “purge”" in habit for habit in found.habits)


def habits_of(path, strategy, seed=0):
    setup = replace(Config.read(path, None, None, strategy, seed).setup, engine="native")
    logs = setup.play(0, 200, log_first=200, halt=Halt()).move_logs
    return habits_in([Watched(setup, log, [0]) for log in logs], setup.strategies[1].name)


def test_a_player_that_is_like_its_rival_seldom_has_a_habit(game):
    assert sum(bool(habits_of(game("pig"), "random", seed)) for seed in range(20)) <= 1


def test_the_habits_of_a_known_player_are_told(game):
    assert habits_of(game("fists"), ["papery", "cutting"]) == [
        "It chooses “paper” in 100% of its chances, against 0% for cutting.",
        "It chooses “scissors” in 0% of its chances, against 100% for cutting.",
    ]


@pytest.fixture
def player(command, game):
    assert command(f"learn {game('pig')} --games 50 --out p.json --workers 1").code == 0
    return Path("p.json")


def test_a_file_plays_the_same_however_an_editor_saves_it(command, game, player):
    def digest():
        return command(f"simulate {game('pig')} --games 100 --workers 1 --strategy p.json --json").json()["digest"]

    first, text = digest(), json.dumps(json.loads(player.read_text()), indent=2).replace("\n", "\r\n")
    for written in (codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        player.write_bytes(written)
        assert digest() == first


def test_a_faulty_file_is_refused_with_its_cause(command, game, player):
    text = player.read_text()
    for faulty, cause in [
        (text[:-50], "not a whole player file"),
        ("[]", "not a player that `steelyard learn` wrote"),
        (text.replace('"format": 1', '"format": 2'), "a newer steelyard"),
        (text.replace('"keys": [', '"keys": [5, '), "cut short"),
        (text.replace('"keys": [', '"keys": [70000, '), "is damaged"),
        (text.replace('"banked"', '"__class__"'), "is damaged"),
    ]:
        player.write_text(faulty)
        done = command(f"simulate {game('pig')} --strategy p.json")
        assert (done.code, cause in done.err) == (2, True), done.err


def test_wrong_requests_are_refused_before_any_training(command, game, player):
    before = player.read_text()
    for line, cause in [
        (f"simulate {game('pig')} --strategy p.json --players 3", "learned Pig for 2 seats"),
        (f"simulate {game('tictactoe')} --strategy p.json", "this is TicTacToe"),
        (f"simulate {game('pig')} --strategy absent.json", "Cannot read the player absent.json"),
        ("simulate coraxis --strategy p.json", "only a plain Python game"),
        ("learn coraxis", "Only a plain Python game"),
        (f"learn {game('pig')} --out p.json", "is there already"),
        (f"learn {game('pig')} --out player", "NAME.json"),
        (f"learn {game('pig')} --out p.json/q.json", "Cannot write"),
        (f"learn {game('pig')} --effort 0", "effort"),
        (f"learn {game('pig')} --against nobody", "no strategy 'nobody'"),
        (f"learn {game('levee')} --against random", "nobody to beat"),
    ]:
        done = command(line)
        assert (done.code, cause in done.err, "Training" in done.err) == (2, True, False), done.err
    assert player.read_text() == before
