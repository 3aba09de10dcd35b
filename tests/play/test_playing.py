"""Whole games through `play`: its commands, its bots and its records."""

import io
import json
import sys
from pathlib import Path

import pytest

import steelyard
from steelyard.reports.games.plain_seat import split_move
from steelyard.reports.text.menus import Menu
from support import DATA, begin

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG, TRICKS, NOUGHTS = (EXAMPLES / f"{name}.py" for name in ("pig", "tricks", "tictactoe"))
FIRST = ["#1"] * 400
BOTS = {"coraxis": "casual", "codex": "novice", "corvus": "random", "tictactoe_compiled": "novice", "pig": "hold_at"}
BOTS |= {"tricks": "novice", "bazaar": "thrifty", "levee": "warden"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", ["coraxis", "corvus", "codex", *sorted(EXAMPLES.glob("*.py"))], ids=lambda one: Path(one).stem
)
def test_a_person_who_plays_as_the_bot_did_gets_the_game_that_simulate_played(game, play, command):
    """So the bots keep their memories and streams, which neither a hint nor a move taken back disturbs."""
    flags = f"--seed 5 --strategy {BOTS.get(Path(game).stem, 'random')}"
    assert command(f"simulate {flags} --games 1 --workers 1 --engine python --records bots.jsonl", game).code == 0
    wanted = json.loads(Path("bots.jsonl").read_text())
    match, typed = begin(game, wanted["rules"], wanted.get("start")), []
    for move in wanted["moves"]:
        typed += [move] * (match.seat == 1)
        match.play(move)
    done = play(game, f"{flags} --seat 1", [typed[0], "hint", "#1", "undo", "no such move", *typed[1:]])
    assert {key: done.record.get(key) for key in ("moves", "result", "start", "rules")} == {
        key: wanted.get(key) for key in ("moves", "result", "start", "rules")
    }
    assert done.record["result"]["end"]
    assert all(words in done.out for words in ("The game is over", "Hint: ", "Taken back", "not a legal move"))
    assert done.out.isascii()
    assert command("replay kept.jsonl").out.endswith("1 of 1 agree with the rules.\n")


@pytest.mark.parametrize("kind", ["turns", "simultaneous", "teams", "cooperative", "solo", "factions"])
@pytest.mark.parametrize("seat", ["0", "all"])
def test_every_kind_of_game_is_played_to_its_end(kind, seat, play, command):
    assert command(f"new game.py --kind {kind}").code == 0
    done = play("game.py", f"--strategy random --seed 1 --seat {seat}", ["#1", "#2"] * 300)
    assert done.record["result"]["end"]
    assert command("replay kept.jsonl").code == 0


@pytest.mark.parametrize("last", [["quit", "1"], [" QUIT "], ["/quit"], []])
def test_a_game_that_is_left_is_kept_and_its_scores_are_not_told(last, play, command):
    done = play(TRICKS, "--strategy random --seed 1 --json", ["1", *last])
    assert done.json() | {"game": ""} == {
        "game": "",
        "seed": 1,
        "played_by": ["person", "random"],
        "winners": [],
        "end": None,
        "length": 3,
        "scores": None,
    }
    assert len(done.record["moves"]) == 3
    assert command("replay kept.jsonl").code == 0


def test_ctrl_c_keeps_the_game(command, monkeypatch):
    typed = ["4"]

    def ask(prompt):
        if not typed:
            raise KeyboardInterrupt
        return typed.pop()

    monkeypatch.setattr("builtins.input", ask)
    assert command("play --seat all --records kept.jsonl", NOUGHTS).code == 130
    assert json.loads(Path("kept.jsonl").read_text())["moves"] == ["4"]


def test_each_game_is_a_fresh_deal_that_its_seed_gives_again(play):
    games = [play(TRICKS, "--strategy random", FIRST) for _ in range(3)]
    assert len({str(one.record["start"]) for one in games}) > 1
    seed = games[0].out.splitlines()[0].split()[-1]
    assert play(TRICKS, f"--strategy random --seed {seed}", FIRST).out == games[0].out
    assert len(Path("kept.jsonl").read_text().splitlines()) == 4


def test_undo_rolls_the_same_dice_again(play):
    straight = play(PIG, "--strategy random --seed 2", ["roll"] * 8)
    winding = play(PIG, "--strategy random --seed 2", ["undo", *["roll"] * 6, *["undo"] * 4, *["roll"] * 6])
    assert winding.record == straight.record
    assert "no move to take back" in winding.out


@pytest.mark.parametrize(
    "held", [b"winner\nfarmer\n", b'{"moves": []}\n', '{"game": "a", "moves": []}'.encode("utf-16")]
)
def test_a_file_that_cannot_take_records_is_refused_before_the_game(held, command):
    Path("mine").write_bytes(held)
    done = command("play --strategy random --records mine", PIG)
    assert (done.code, done.out, Path("mine").read_bytes()) == (2, "", held)


def test_a_record_starts_on_a_line_of_its_own(play, command):
    Path("kept.jsonl").write_text(json.dumps({"game": str(NOUGHTS), "moves": ["4"]}))
    play(NOUGHTS, "--seat all", ["0"])
    assert "2 of 2 agree" in command("replay kept.jsonl").out


@pytest.mark.parametrize("flags", ["--seat 2", "--seat nobody", "--seed -1", "--strategy nobody", "--records ."])
def test_bad_flags_are_refused(flags, command):
    done = command(f"play --strategy random {flags}", NOUGHTS)
    assert (done.code, done.out) == (2, "")


@pytest.mark.parametrize("name", ["class_state", "shallow_copy"])
def test_a_game_whose_copies_share_its_state_is_played_truly(name, play, command):
    done = play(DATA / "cases" / "games" / f"{name}.py", "--strategy random --seed 1", ["walk", "undo", *["walk"] * 10])
    assert "Scores: 3, " in done.out
    assert done.record["result"]["scores"][0] == 3 * len(done.record["moves"][::2])
    assert f"seat 1: {done.record['result']['scores'][1]}\n" in done.out


def test_python_reads_with_input_and_gives_the_result(monkeypatch):
    typed = iter("03142")
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    played = steelyard.play(str(NOUGHTS), seat=["crosses", 1])
    assert (played.winners, played.played_by, played.record["moves"]) == ([0], ["person"] * 2, list("03142"))


WORDS = """
class Game:
    players, said = 1, None
    def seat(self): return 0
    def moves(self): return ["quit", "hint", "\\u2660 \\x1b[2J"]
    def play(self, move): self.said = move
    def winners(self): return None if self.said is None else [0]
"""


def test_a_move_comes_before_a_command_of_its_name(play):
    Path("words.py").write_text(WORDS)
    assert play("words.py", "", ["Quit"]).record["moves"] == ["quit"]
    left = play("words.py", "", ["/quit", "1"])
    assert left.record["moves"] == []
    assert "type /hint or /quit" in left.out


def test_a_designers_words_are_only_text_on_any_console(tmp_path, monkeypatch):
    (path := tmp_path / "words.py").write_text(WORDS)
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n"))
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert steelyard.play(str(path)).end == "won"
    assert b"3) \\u2660 [2J" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize(
    ("moves", "typed", "meant"),
    [
        (["roll", "hold"], "2", ["hold"]),
        (["roll", "hold"], "0", []),
        (["roll", "hold"], "3", []),
        (["roll", "hold"], "-1", []),
        (["roll", "hold"], "HOLD", ["hold"]),
        (["3", "1", "7"], "1", ["1"]),
        (["3", "1", "7"], "2", []),
        (["3", "1", "7"], "#2", ["1"]),
        (["pass", "2", "5"], "1", []),
        (["pass", "2", "5"], "#1", ["pass"]),
        (["+2", "+1"], "1", []),
        (["(2,)", "(1,)"], "1", ["(1,)"]),
        (["#2", "#1"], "#1", ["#1"]),
        (["go 1", "go -1"], "GO  -1", ["go -1"]),
        (["d1-d3", "d1-d2"], "D1 d2", ["d1-d2"]),
        (["('keep', Old Oak)", "('sell', Old Oak)"], "sell old oak", ["('sell', Old Oak)"]),
        (["(1, 12)", "(11, 2)"], "11,2", ["(11, 2)"]),
        (["Bxc3", "bxc3"], "bxc3", ["bxc3"]),
        (["Bxc3", "bxc3"], "BXC3", ["Bxc3", "bxc3"]),
        (["(1, 2)", "[1, 2]"], "1 2", ["(1, 2)", "[1, 2]"]),
    ],
)
def test_what_is_typed_means_one_move_or_is_refused(moves, typed, meant):
    assert Menu(moves, split_move).find(typed) == meant


def test_a_long_list_is_grouped_and_its_numbers_pick_what_they_stand_beside():
    menu = Menu([f"{piece}-{square}" for square in "uvwxyz" for piece in ("a1", "b2", "c3")], split_move)
    assert list(menu.lines())[1:3] == [
        "  a1-...   1) u   2) v   3) w   4) x   5) y   6) z",
        "  b2-...   7) to 12), as above",
    ]
    assert (menu.find("2"), menu.find("12")) == (["a1-v"], ["b2-z"])
