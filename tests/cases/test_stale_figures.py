"""No figure outlives an edit to a file on which it rests, in kept work or in a Python that goes on running."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import steelyard

GAME = """
    import importlib
    import os
    import sys
    from functools import cache
    from pathlib import Path

    HERE = Path(__file__).parent
    {top}

    class Game:
        def __init__(self):
            self.seat, self.moves, self.winners = 0, [0, 1], None

        def play(self, move):
            {inside}
            self.winners = [int(WINNER)]
"""
READ = "WINNER = (HERE / 'winner.txt').read_text()"
# How a game learns who wins, the file that says so, and other files that it needs.
WAYS = {
    "a module": ("from helper import WINNER", "", "helper.py", {}),
    "a module of a module": ("from helper import WINNER", "", "deep.py", {"helper.py": "from deep import *"}),
    "a package": ("from kit import WINNER", "", "kit/a.py", {"kit/__init__.py": "from .a import WINNER"}),
    "a folder": ("from kit.a import WINNER", "", "kit/a.py", {}),
    "a folder on the path": ("sys.path.append(str(HERE / 'lib'))\n    from helper import *", "", "lib/helper.py", {}),
    "a late import": ("", "from helper import WINNER", "helper.py", {}),
    "importlib": ("WINNER = importlib.import_module('helper').WINNER", "", "helper.py", {}),
    "data": (READ, "", "winner.txt", {}),
    "data in play": ("", READ, "winner.txt", {}),
    "remembered data": ("read = cache(lambda: (HERE / 'winner.txt').read_text())", "WINNER = read()", "winner.txt", {}),
    "a module's data": (
        "from helper import WINNER",
        "",
        "winner.txt",
        {"helper.py": f"from pathlib import Path\nHERE = Path(__file__).parent\n{READ}"},
    ),
    "a table through pandas": (
        "import pandas\n    WINNER = pandas.read_csv(HERE / 'w.csv').columns[0]",
        "",
        "w.csv",
        {},
    ),
}


@pytest.fixture
def project(write):
    """Writes a game into a folder, and gives a function that changes its winner without changing a size or a date."""

    def make(way, folder="one", winner=0):
        top, inside, file, others = WAYS[way]
        for name, text in (others | {"game.py": GAME.format(top=top, inside=inside)}).items():
            write(f"{folder}/{name}", text + "\n")

        def set_winner(seat):
            os.utime(write(f"{folder}/{file}", f"{'WINNER = ' * file.endswith('.py')}{seat}\n"), (1e9, 1e9))

        set_winner(winner)
        return set_winner

    return make


def winner(game="one/game.py", **more):
    return steelyard.simulate(game, **{"strategy": "random", "games": 20, "workers": 1} | more).seats["wins"].idxmax()


def afresh(line, **variables):
    command = [sys.executable, "-m", "steelyard.cli", *line.split()]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


@pytest.mark.parametrize("way", WAYS)
def test_after_an_edit_a_second_call_plays_anew_and_kept_work_is_refused_by_the_files_name(project, way):
    set_winner = project(way)
    assert winner(out="kept") == 0
    set_winner(1)
    assert winner() == 1
    with pytest.raises(steelyard.InputError, match=f"{WAYS[way][2]} has changed"):
        winner(out="kept")
    set_winner(0)
    assert winner(out="kept", games=40) == 0


@pytest.mark.parametrize("way", WAYS)
def test_two_games_each_play_with_their_own_files(project, way):
    project(way, "one", 0), project(way, "two", 1)
    assert [winner(f"{folder}/game.py") for folder in ("one", "two", "one")] == [0, 1, 0]


@pytest.mark.parametrize("late", [False, True], ids=["at the top", "in play"])
def test_a_games_own_folder_of_code_comes_before_another_games_package(project, write, late):
    project("a package", "one", 0), project("a folder", "two", 1)
    if late:
        write("two/game.py", GAME.format(top="", inside="from kit.a import WINNER"))
    assert [winner(f"{folder}/game.py") for folder in ("one", "two", "one")] == [0, 1, 0]


def test_a_folder_of_data_does_not_hide_the_games_module_from_a_strategy(write):
    write("one/game.py", GAME.format(top="", inside="WINNER = move"))
    write("one/cards.py", "BEST = 1\n")
    write("bots/cards/notes.txt", "")
    write("bots/bot.py", "def choose(view, moves, rng):\n    from cards import BEST\n    return BEST\n")
    assert winner(strategy="bots/bot.py:choose") == 1


def test_what_only_a_worker_reads_is_recorded_too(project, write):
    project("data", winner=0)
    write("bots/bot.py", "def choose(view, moves, rng):\n    return int(open(__file__[:-2] + 'txt').read())\n")
    write("bots/bot.txt", "0")
    line = "simulate one/game.py --strategy bots/bot.py:choose --games 9000 --workers 2 --out kept"
    assert afresh(line).returncode == 0
    write("bots/bot.txt", "1")
    done = afresh(line)
    assert (done.returncode, "bot.txt has changed" in done.stderr) == (2, True)


def test_kept_work_moves_with_its_project_and_ignores_other_files(project, write):
    project("a module's data")
    winner(out="one/kept")
    write("one/notes.py", "anything = 1\n")
    Path("one").rename("moved")
    assert winner("moved/game.py", out="moved/kept", games=40) == 0


@pytest.mark.parametrize("line", ["check", "compare --change max_moves=5", "report --effort quick"])
def test_every_kind_of_kept_work_is_refused(case, project, line):
    set_winner, line = project("data in play"), f"{line} one/game.py --strategy random --games 30 --out kept"
    assert case(line).code in (0, 1)
    set_winner(1)
    assert "winner.txt has changed" in case(line).err


def test_an_edited_game_strategy_or_card_table_is_named(case, command, write):
    assert command("games codex --export tables").code == 0
    write("bot.py", "def choose(view, moves, rng):\n    return moves[0]\n")
    for file, old, new, arguments in [
        ("bot.py", "[0]", "[-1]", "pig.py --strategy bot.py:choose"),
        ("pig.py", "> 1", "> 2", "pig.py --strategy random"),
        ("tables/objectives.csv", ",2", ",3", "codex --strategy random --rule objectives=tables/objectives.csv"),
    ]:
        line = f"simulate {arguments} --games 2 --out {Path(file).stem}"
        assert case(line).code == 0
        write(file, Path(file).read_text(), (old, new))
        assert f"{file} is not the file" in case(line).err


def test_a_change_that_no_file_shows_is_caught_by_playing_kept_games_again(write):
    write("game.py", GAME.format(top="WINNER = os.environ['WINNER']", inside=""))
    line = "simulate game.py --strategy random --games 9 --out kept"
    assert afresh(line, WINNER="0").returncode == 0
    assert "no longer play as they did" in afresh(line, WINNER="1").stderr


def test_work_kept_without_a_record_of_its_files_opens_but_does_not_go_on(project):
    project("a module")
    winner(out="kept")
    manifest = json.loads(Path("kept/steelyard.json").read_text())
    del manifest["files"]
    Path("kept/steelyard.json").write_text(json.dumps(manifest))
    with pytest.raises(steelyard.InputError, match=r"helper\.py was not recorded"):
        winner(out="kept")
    assert steelyard.load("kept").games == 20


def test_two_copies_of_a_strategy_each_play_with_their_own_helper(write):
    write("game.py", GAME.format(top="", inside="WINNER = move"))
    for folder, seat in (("old", 0), ("new", 1)):
        write(f"{folder}/bot.py", "def choose(view, moves, rng):\n    import helper\n    return helper.MOVE\n")
        write(f"{folder}/helper.py", f"MOVE = {seat}\n")
    for _ in range(2):
        change = {"strategy": "new/bot.py:choose"}
        result = steelyard.compare("game.py", strategy="old/bot.py:choose", change=change, games=20, out="kept")
        assert list(result.seats["change"]) == [-1, 1]


KINDS = "import enum\n\nKind = enum.Enum('Kind', 'LOSE WIN')\nSEATS = {Kind.WIN: 0, Kind.LOSE: 1}\n"


@pytest.fixture
def notebook(write, monkeypatch):
    """A game whose moves are of a class that the calling program has imported too."""
    write("kinds.py", KINDS)
    write("game.py", GAME.format(top="from kinds import *", inside="WINNER = SEATS[move]"), ("[0, 1]", "list(Kind)"))
    write("bots.py", "from kinds import Kind\n\n\ndef choose(view, moves, rng):\n    return Kind.WIN\n")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name in ("kinds", "bots"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    return importlib.import_module("bots")


def test_a_game_and_its_strategies_share_a_modules_classes(notebook):
    assert [winner("game.py", strategy=own) for own in (notebook.choose, "bots.py:choose", "bots:choose")] == [0] * 3


def test_a_module_that_the_caller_imported_before_an_edit_is_not_played(notebook, write):
    write("kinds.py", KINDS, ("WIN: 0", "WIN: 1"))
    assert winner("game.py", strategy="bots.py:choose") == 1


@pytest.mark.parametrize("file", ["kinds.py", "bots.py"])
def test_a_function_that_is_older_than_its_files_is_refused(notebook, write, file):
    assert winner("game.py", strategy=notebook.choose) == 0
    write(file, file, ("WIN: 0", "WIN: 1") if file == "kinds.py" else ("WIN", "LOSE"))
    with pytest.raises(steelyard.InputError, match=f"{file} has changed since Python imported it"):
        winner("game.py", strategy=notebook.choose)
    assert winner("game.py", strategy=importlib.reload(notebook).choose) == 1


def test_a_compiled_game_is_compiled_again_after_an_edit_to_its_data(write):
    edits = (
        ("LINE, 1 << public.seat", "LINE, 1 << WINNER"),
        ("PUBLIC =", "WINNER = int(open('seat.txt').read())\nPUBLIC ="),
    )
    write("game.py", "tictactoe_compiled.py", *edits)
    for seat in (0, 1):
        write("seat.txt", str(seat))
        assert winner("game.py") == seat


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-999] + bytes(999)], ids=["cut", "zeros"]
)
def test_a_damaged_cache_heals_itself(case, damage):
    line, cache = "simulate tictactoe_compiled.py --strategy random --games 50 --json", {"STEELYARD_CACHE": "cache"}
    usual = json.loads(afresh(line, **cache).stdout)["digest"]
    files = [path for path in Path("cache").rglob("*") if path.is_file()]
    assert files
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    healing, healed = afresh(line, **cache), afresh(line, **cache)
    assert [json.loads(done.stdout)["digest"] for done in (healing, healed)] == [usual, usual]
    assert ["Compiling" in done.stderr for done in (healing, healed)] == [True, False]
