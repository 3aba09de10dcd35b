import json
from pathlib import Path

import pytest

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_files import read_playtests
from steelyard.simulator.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"
NOUGHTS = str(EXAMPLES / "tictactoe.py")
WON = {"game": NOUGHTS, "moves": list("03142"), "played_by": ["person", "person"]}


def read(game, path, rules=None):
    playtests, warnings = read_playtests(Config.read(str(game), rules, None, "random", 0), path)
    return [(len(one.config.setup.sides), one.outcome, one.length) for one in playtests], warnings


def write(tmp_path, *records):
    (path := tmp_path / "evening.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.slow
def test_check_reads_what_play_keeps(play, command):
    for moves in ("03142", "031485", "03142", "012435768", "04"):
        play(NOUGHTS, "--seat all", moves)
    found = command("check --strategy random --games 24 --engine python --playtests kept.jsonl --json", NOUGHTS).json()
    seen = {row["outcome"]: row["seen"] for row in found["playtests"] if row["rung"] == "random"}
    assert seen == {"crosses": 2, "noughts": 1, "draw": 1}
    assert [one for one in found["warnings"] if "kept" in one] == [
        "kept.jsonl: left out 1 game without an end (line 5)."
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "corvus"}, "of 'corvus', which is another game"),
        ({"game": "boom.py"}, "of 'boom.py', which is another game"),
        ({"rules": {"centre_opening": False}}, "under other rules, where centre_opening is false"),
        ({"rules": {"size": 4}}, "that cannot be set up"),
        ({"moves": list("00")}, "with a move that the rules refuse"),
        ({"result": {"winners": [1]}}, "with another result"),
        ({"moves": []}, "without an end"),
    ],
)
def test_a_record_that_is_no_playtest_is_left_out_and_named(change, cause, tmp_path):
    found, [warning] = read(NOUGHTS, write(tmp_path, WON, WON | change, WON | change))
    assert found == [(2, "crosses", 5)]
    assert f"left out 2 games {cause}" in warning
    assert warning.endswith("(lines 2, 3).")
    with pytest.raises(InputError, match="holds no finished game"):
        read(NOUGHTS, write(tmp_path, WON | change))


def test_a_game_from_another_machine_is_known_by_its_files_name(tmp_path):
    assert read(NOUGHTS, write(tmp_path, WON | {"game": "C:\\games\\tictactoe.py"})) == ([(2, "crosses", 5)], [])


def test_games_against_bots_count_with_a_warning(tmp_path):
    found, [warning] = read(NOUGHTS, write(tmp_path, WON, WON | {"played_by": ["person", "expert"]}))
    assert len(found) == 2
    assert "bots (expert) held seats in 1 of the 2 games" in warning


def test_a_line_that_is_no_record_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: the record has no 'game'"):
        read(NOUGHTS, write(tmp_path, WON, {"moves": []}))
    (path := tmp_path / "titled").write_text(f"# Friday\n{json.dumps(WON)}\n")
    with pytest.raises(InputError, match="line 1: this is not JSON"):
        read(NOUGHTS, path)


def test_each_record_keeps_its_player_count_and_a_crew_can_lose(play):
    records = [play(EXAMPLES / "levee.py", f"--seat all --players {n} --seed 1", ["1"] * 40).record for n in (1, 3)]
    lengths = [len(record["moves"]) for record in records]
    assert read(EXAMPLES / "levee.py", "kept.jsonl") == ([(1, "loss", lengths[0]), (3, "loss", lengths[1])], [])


def test_any_line_up_counts_unless_the_command_fixes_one(play):
    play(EXAMPLES / "guilds.py", "--strategy rush --rule factions=tide/gale --seed 1", ["1"] * 30)
    assert len(read(EXAMPLES / "guilds.py", "kept.jsonl")[0]) == 1
    with pytest.raises(InputError, match="factions is tide/gale"):
        read(EXAMPLES / "guilds.py", "kept.jsonl", {"factions": "ember/tide"})
