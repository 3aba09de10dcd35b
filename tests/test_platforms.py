"""What Windows and macOS do otherwise than Linux, as far as a test can bring it about on any of them."""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

import steelyard
from steelyard import InputError
from steelyard.reports.text.tables import print_table
from steelyard.simulator import cores
from steelyard.simulator.halt import result_of
from steelyard.simulator.storage import files
from steelyard.strategies.seating.specs import by_who, parse_spec

ROOT = Path(__file__).parents[1]
BOT = "def bot(view, moves, rng, skip=0):\n    return moves[skip % len(moves)]\n"


@pytest.fixture
def windows(monkeypatch):
    """Has the writing of files take the ways of Windows."""
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(files, "_PAUSE", 0)


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.mark.parametrize(
    "name",
    [
        r"C:\games\my.py:bot",
        r"\\server\share\My Games\MY.PY:bot",
        r"C:\Users\Zoë\OneDrive - Acme, Inc\my.py:bot",
        r"C:\Müller, Zoë\player.json",
        "/Users/zoë/cards, dice, and more/my.py:bot",
    ],
)
def test_a_path_is_a_strategy(name):
    assert parse_spec(name) == (name, {})
    assert parse_spec(f"{name}, skip=1,log=a.json") == (name, {"skip": "1", "log": "a.json"})
    assert by_who([f"{name},skip=1", f"farmer={name}"]) == {"all": f"{name},skip=1", "farmer": name}


def test_a_path_in_a_parameter_is_no_name():
    assert parse_spec(r"learned,against=C:\my.py:bot") == ("learned", {"against": r"C:\my.py:bot"})


def test_a_strategy_in_such_a_folder_plays_is_kept_and_is_shown(command, example, tmp_path):
    (folder := tmp_path / "OneDrive - Acme, Inc" / "jeux de société").mkdir(parents=True)
    (folder / "my.py").write_text(BOT)
    game, spec = shutil.copy(example("tictactoe"), folder), f"{folder / 'my.py'}:bot,skip=1"
    played = command("simulate --games 3 --engine python --json", game, "--strategy", spec, "--out", folder / "run")
    assert played.json()["strategies"] == [spec, spec]
    assert command("show --json", folder / "run", 2).json()["moves"][0] == "1"


def test_code_inside_a_kept_run_is_refused_though_its_path_has_a_comma(example, tmp_path):
    (tmp_path / "my.py").write_text(BOT)
    steelyard.simulate(example("tictactoe"), strategy="my.py:bot", games=1, engine="python", out="a, b")
    manifest = json.loads((path := tmp_path / "a, b" / "steelyard.json").read_bytes())
    path.write_text(json.dumps(manifest | {"specs": [f"{shutil.copy('my.py', path.parent)}:bot"] * 2}))
    with pytest.raises(InputError, match="names code that lies inside it"):
        steelyard.show("a, b", 0)


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("openspiel:go-report", "openspiel_go-report"),
        ('a<b>c"d/e\\f|g?h*i\tj', "a_b_c_d_e_f_g_h_i_j"),
        ("aux.csv", "aux_.csv"),
        ("CON", "CON_"),
        ("lpt1 .tar.gz", "lpt1_ .tar.gz"),
        ("etc.", "etc_"),
        *((name, name) for name in ("console.csv", "con-report", "com10", "jeux de société", ".lock")),
    ],
)
def test_a_name_is_made_fit_for_windows(name, allowed):
    assert files.portable(name) == allowed == files.portable(allowed)


@pytest.mark.parametrize("out", ["nul", "what?/run", "12:30", "etc."])
def test_a_name_that_windows_forbids_is_refused_there_before_any_game(windows, command, example, out):
    done = command("simulate --strategy random --games 3 --engine python", example("pig"), "--out", out)
    assert (done.code, "Windows does not allow the name" in done.err, os.listdir()) == (2, True, [])


@pytest.mark.parametrize("path", [r"C:\games\run", r"..\run", "D:run", r"\\server\share\run"])
def test_a_drive_is_no_forbidden_name(windows, path):
    with pytest.raises(InputError, match="the name aux"):
        files.refuse_if_forbidden(PureWindowsPath(path, "aux"))


def test_a_table_named_as_a_device_is_kept(windows, example, tmp_path):
    (tmp_path / "cards.csv").write_text("name,points\nFig,1\nYew,2\n")
    edit = ("(self, centre", '(self, aux=__import__("steelyard").table("cards.csv"), centre')
    steelyard.simulate(example("tictactoe", edit), strategy="random", games=2, engine="python", out="run")
    assert "Yew" in Path("run", "aux_.csv").read_text(encoding="utf-8")


def test_every_file_of_the_repository_can_be_on_any_disk():
    folders = "analysis", "docs", "examples", "reports", "simulator", "strategies", "tests"
    paths = [path.relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob("*")]
    assert [path for path in paths if files.portable(path.name) != path.name or len(str(path)) > 130] == []
    assert len({str(path).casefold() for path in paths}) == len(paths)


def hold_open(monkeypatch, tries):
    """Has so many tries at replacing a file fail, as they do on Windows while it is open."""
    left, replace = iter(range(tries)), os.replace

    def refuse(*paths):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", refuse)


def test_a_file_that_is_open_for_a_moment_is_waited_for(windows, monkeypatch, tmp_path):
    hold_open(monkeypatch, 3)
    files.write_text(tmp_path / "seats.csv", "new\n")
    assert (tmp_path / "seats.csv").read_bytes() == b"new\n"


def test_a_file_that_stays_open_is_named_and_left_whole(windows, monkeypatch, tmp_path):
    (path := tmp_path / "seats.csv").write_text("old")
    if os.name != "nt":
        hold_open(monkeypatch, 1000)
    with path.open("rb"), pytest.raises(InputError, match=r"seats\.csv.*another program has it open"):
        files.write_text(path, "new")
    assert (path.read_bytes(), os.listdir(tmp_path)) == (b"old", ["seats.csv"])


def test_a_path_that_is_too_long_is_called_so(windows, tmp_path):
    with pytest.raises(InputError, match="Windows allows 259 characters"):
        files.write_text(tmp_path / ("long" * 70) / "seats.csv", "")


@pytest.mark.parametrize("left", [".DS_Store", "desktop.ini"])
def test_a_folder_that_a_file_manager_has_shown_is_still_empty(example, tmp_path, left):
    (tmp_path / left).touch()
    assert steelyard.simulate(example("pig"), strategy="random", games=3, engine="python", out=tmp_path).games == 3


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(cores, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    assert cores.all_cores() == 61


def test_a_wait_hears_a_ctrl_c_that_comes_on_another_thread():
    """Such a signal wakes no thread that waits for a lock, and on Windows none does."""
    future, usual = Future(), signal.signal(signal.SIGINT, signal.default_int_handler)
    (late := threading.Timer(20, future.set_result, [None])).start()
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            result_of(future)
        assert not future.done()
    finally:
        late.cancel()
        signal.signal(signal.SIGINT, usual)


@pytest.mark.slow
@pytest.mark.skipif(cores.all_cores() < 2, reason="needs two workers")
@pytest.mark.parametrize("end", ["ctrl-c", "kill"])
def test_workers_end_with_the_command_and_its_folder_is_free(start, example, tmp_path, end):
    given = "--strategy random --engine python --workers 2 --out run"
    child = start(f"simulate {given} --games 1000M", example("pig"), like_windows=True)
    wait_until(lambda: len(list(tmp_path.glob("run/games/[0-9]*"))) > 1)
    with pytest.raises(InputError, match="Another steelyard is writing"):
        steelyard.simulate(example("pig"), strategy="random", games=1, engine="python", out="run")
    workers = psutil.Process(child.pid).children(recursive=True)
    assert len(workers) >= 2
    child.kill() if end == "kill" else child.send_signal(signal.SIGINT)
    child.communicate(timeout=120)  # The workers hold its pipes too.
    assert (child.returncode == 130) == (end == "ctrl-c")
    wait_until(lambda: not any(map(is_alive, workers)))
    assert steelyard.simulate(example("pig"), strategy="random", games=1, engine="python", out="run").games == 1
    shutil.rmtree("run")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_console_that_lacks_a_letter_shows_its_code(example, encoding):
    game = example("tictactoe", ("    def __init__", '    title, sides = "囲碁", ("Łucja", "Zoë")\n\n    def __init__'))
    command = [sys.executable, "-X", "warn_default_encoding", "-m", "steelyard.cli", "simulate", game]
    command += ["--strategy", "random", "--games", "5", "--engine", "python", "--out", "run"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stderr.splitlines() if b"EncodingW" in line and b"site-packages" not in line] == []
    assert re.search(rb"\\u56f2\\u7881.*\\u0141ucja", done.stdout, re.DOTALL)


def test_an_old_console_of_windows_gets_no_escape_codes(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    print_table([{"who": "Zoë"}], "Seats")
    assert capsys.readouterr().out.split() == ["Seats", "who", "───", "Zoë"]
