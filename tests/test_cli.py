import json
import subprocess
import sys
from pathlib import Path

import pytest

from steelyard.simulator.games import NAMES

RECORD = {"game": "corvus", "moves": ["d1-d3"]}


def write(records):
    Path("games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_summary_has_the_promised_keys(command):
    summary = command("simulate coraxis --players 2 --games 1k --json").json()
    assert summary.keys() >= {
        "game",
        "rules",
        "strategies",
        "seed",
        "games",
        "draws",
        "unfinished",
        "digest",
        "seconds",
    }
    assert summary["rules"]["nest_size"] == 10
    assert summary["seats"][0].keys() >= {"seat", "side", "wins", "rate", "low", "high"}
    assert summary["sides"]["farmer"]["wins"] == summary["ends"]["ravens_caught"]
    assert sum(summary["ends"].values()) == 1000


def test_flags_override_a_rules_file(command):
    Path("rules.toml").write_text('players = 4\ncat_tiles = 1\nnest_mix = "Random"\r\n', encoding="utf-16")
    rules = command("simulate coraxis --games 1 --json --rules rules.toml --rule cat_tiles=3").json()["rules"]
    assert (rules["players"], rules["cat_tiles"], rules["nest_mix"]) == (4, 3, "random")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("simulate corvis", "Did you mean 'corvus'?"),
        ("simulate corvus --rule max_plys=3", "Did you mean 'max_plies'?"),
        ("simulate corvus --rule max_plies", "NAME=VALUE"),
        ("simulate corvus --rule max_plies=0", "'max_plies' cannot be '0'"),
        ("simulate corvus --rule setup=/5/5/5/5/5/", "one king"),
        ("simulate corvus --strategy casul", "Did you mean 'casual'?"),
        ("simulate corvus --strategy farmer=casual", "attackers, defenders"),
        ("simulate coraxis --strategy memory,capcity=3", "Did you mean 'capacity'?"),
        ("simulate coraxis --strategy memory,decay=nan", "'decay' cannot be 'nan'"),
        ("simulate coraxis --strategy memory,3", "PARAMETER=VALUE"),
        ("simulate coraxis --strategy 3=casual", "seats are 0 to 2"),
        ("simulate corvus --players 3", "always for 2 players"),
        ("simulate coraxis --players 6", "'players' cannot be 6"),
        ("simulate coraxis --rule nest_size=11", "nests need 22 cards"),
        ("simulate coraxis --games 0", "number of games"),
        ("simulate coraxis --seed -1", "The seed"),
        ("simulate coraxis --workers 0", "workers"),
        ("simulate coraxis --rules none.toml", "Cannot read none.toml"),
        ("perft corvus 1 --position /3/", "malformed"),
        ("perft coraxis 1", "without a deal"),
        ("replay none.jsonl", "Cannot read none.jsonl"),
        ("show nowhere 0", "no kept run"),
    ],
)
def test_bad_input_is_named(command, line, said):
    done = command(line)
    assert (done.code, done.out) == (2, "")
    assert said in done.err


@pytest.mark.parametrize(
    "line", ["simulate coraxis --out mine", "report coraxis --out mine", "simulate coraxis --records mine/notes"]
)
def test_nothing_of_the_users_is_overwritten(command, line):
    Path("mine").mkdir()
    Path("mine/notes").write_text("keep")
    assert command(line).code == 2
    assert [(path.name, path.read_text()) for path in Path("mine").iterdir()] == [("notes", "keep")]


def test_a_kept_run_is_not_mixed_with_another(command):
    assert command("simulate coraxis --games 10 --out run").code == 0
    done = command("simulate coraxis --games 10 --out run --rule cat_tiles=1")
    assert done.code == 2
    assert "rules.cat_tiles: kept 2, asked for 1" in done.err


@pytest.mark.parametrize("game", NAMES)
def test_show_gives_the_record_that_the_run_wrote(command, game):
    command(f"simulate {game} --games 9 --seed 4 --out run --records run/games.jsonl")
    written = Path("run/games.jsonl").read_text().splitlines()
    assert command("show run 7 --json").json() == json.loads(written[7])
    assert json.loads(written[7])["result"]["end"] in command("show run 7").out
    assert command("show run 9").code == 2
    assert command("replay run/games.jsonl").code == 0


def test_a_record_keeps_an_option_that_only_looks_like_the_default(command):
    command("simulate coraxis --games 1 --players 2 --rule nest_size=9 --records games.jsonl")
    assert json.loads(Path("games.jsonl").read_text())["rules"] == {"players": 2, "nest_size": 9}


@pytest.mark.parametrize(
    ("changes", "code", "said"),
    [
        ({}, 0, ""),
        ({"moves": ["d1-d3", "d3-d4"], "illegal": 2}, 0, ""),
        ({"moves": ["d1-d3", "d3-d4"]}, 1, "line 2: move 2 is illegal (d3-d4: the defenders are to move"),
        ({"illegal": 1}, 1, "move 1 should be refused"),
        ({"result": {"length": 2}}, 1, "length is 1, and the record says 2"),
        ({"final": "/5/"}, 1, "final is"),
        ({"moves": ["hello"]}, 2, "line 2: move 1: 'hello' is not a Corvus move"),
        ({"moves": "d1-d3"}, 2, "line 2: the record's 'moves'"),
        ({"rule": {}}, 2, "Did you mean 'rules'?"),
    ],
)
def test_replay_exits_by_what_it_finds(command, changes, code, said):
    write([RECORD, RECORD | changes])
    done = command("replay games.jsonl --json")
    assert done.code == code
    assert said in done.err
    assert json.loads(done.out.splitlines()[0])["length"] == 1


@pytest.mark.parametrize("game", NAMES)
def test_games_lists_every_rule_with_its_meaning(command, game):
    assert game in command("games").out
    rules = command(f"games {game} --json").json()["rules"]
    assert all(rule["meaning"] and rule["name"] in command(f"games {game}").out for rule in rules)


@pytest.mark.parametrize("game", NAMES)
def test_games_prints_each_default_unrounded(command, game):
    printed = [line.split() for line in command(f"games {game}").out.splitlines()]
    for row in command(f"games {game} --json").json()["parameters"]:
        [shown] = [words[2] for words in printed if words[:2] == [row["family"], row["name"]]]
        assert json.loads(shown.replace(",", "")) == row["default"]


def test_help_imports_nothing_heavy():
    code = "import sys, steelyard.cli as c; c.main(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded
    assert not {"numpy", "numba", "pandas", "pydantic", "rich"} & set(loaded)


@pytest.mark.parametrize(
    ("line", "unneeded"),
    [("simulate coraxis", {"pandas", "pyarrow", "matplotlib", "scipy.stats"}), ("check coraxis", {"matplotlib"})],
)
@pytest.mark.slow
def test_an_answer_in_the_terminal_imports_only_what_it_needs(line, unneeded):
    code = f"import sys, steelyard.cli as c; c.main('{line} --games 9'.split()); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "rich" in loaded
    assert not unneeded & set(loaded)
