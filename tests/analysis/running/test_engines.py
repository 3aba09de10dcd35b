"""Choosing an engine, falling back to Python, and the guard. A fake stands in for the compiler."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from threading import Lock

import pytest

import steelyard
from steelyard import InputError, SteelyardWarning
from steelyard.analysis.running import runner
from steelyard.analysis.running.processes import Processes
from steelyard.simulator.native import playing
from steelyard.simulator.native.bail import Bail

RANDOM = {"strategy": "random", "workers": 1}
NUMPY = Bail("it uses numpy.zeros", "/somewhere/game.py", 12)
LASTING = Bail("it changes `MEMO`", None, 7, lasting=True)
NOTE = "because it uses numpy.zeros (game.py, line 12)."
SHORT = ('"The score that wins."] = 40', '"The score that wins."] = 10')


class Compiler:
    """Plays in Python, and then spoils the rows of the games that it bails on, or is to get wrong."""

    def __init__(self):
        self.bail = self.wrong = lambda index, setup: None
        self.calls = []

    def __call__(self, game, setup, chunk, log_first, halt):
        assert game.playing.locked()
        self.calls.append((setup, chunk.first, len(chunk)))
        bails, unlocked = {}, replace(game, playing=Lock())
        for index in chunk.index.tolist():
            if bail := self.bail(index, setup):
                bails[index] = bail
        try:
            unlocked.fill(setup, chunk, log_first, halt)
        except InputError:
            return dict.fromkeys(chunk.index.tolist(), Bail("it raises an exception"))
        for row, index in enumerate(chunk.index.tolist()):
            if index in bails or self.wrong(index, setup):
                chunk.winners[row] ^= 3
                chunk.component_events[row] = 255
        chunk.move_logs[:] = [log for log in chunk.move_logs if log.index not in bails]
        return bails


@pytest.fixture
def compiler(monkeypatch):
    monkeypatch.setattr(playing, "play_natively", fake := Compiler())
    return fake


@pytest.fixture
def pig(example):
    """A copy of its own, since a lasting bail is remembered."""
    return example("pig", SHORT)


def python(game, **asked):
    return steelyard.simulate(game, **RANDOM | asked | {"engine": "python"})


def files(folder):
    """All that a folder holds, but for its note of which engine played."""
    held = {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
    return held | {"sample.json": json.loads(held["sample.json"]) | {"engine": None, "interpreted": None}}


def thinks(setup):
    return any(player.choose for player in setup.strategies)


def test_a_native_run_says_so_and_prints_nothing(compiler, pig, command):
    done = command(f"simulate {pig} --games 500 --strategy random --json")
    assert (done.json()["engine"], done.json()["interpreted"], done.err) == ("native", 0, "")
    assert done.json()["digest"] == python(pig, games=500).digest


@pytest.mark.parametrize(
    "line",
    [
        "simulate",
        "check",
        "tournament --entrant random --entrant novice",
        pytest.param("report", marks=pytest.mark.slow),
    ],
)
def test_python_never_touches_the_compiler(compiler, pig, command, line):
    more = "--effort quick" * (line == "report")
    done = command(f"{line} {pig} --games 24 --workers 1 --engine python --json {more}")
    assert done.code in (0, 1, 3), done.err
    assert done.json().get("engine", "python") == "python"
    assert not compiler.calls


@pytest.mark.slow
def test_python_does_not_import_the_compiler(pig):
    call = f"steelyard.simulate({pig!r}, games=4, strategy='casual,games=8', engine='python')"
    script = f"import sys, steelyard; {call}; print(*sys.modules)"
    assert "native.playing" not in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("engine", ["auto", "native", "python"])
def test_a_numba_game_is_native_whatever_is_asked(engine):
    run = steelyard.simulate("coraxis", games=10, engine=engine, **RANDOM)
    assert (run.engine, run.interpreted) == ("native", 0)


def test_an_unknown_engine_is_refused_before_anything_is_written(pig, command):
    done = command(f"simulate {pig} --engine nativ --out run")
    assert (done.code, "Did you mean 'native'?" in done.err, Path("run").exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["pig", "tricks", "guilds"])
def test_python_plays_just_the_games_that_bailed_and_the_folder_is_the_same(compiler, example, capsys, name):
    compiler.bail = lambda index, setup: index % 10 == 3 and NUMPY
    run = steelyard.simulate(example(name), games=50, out="auto", records="auto.jsonl", **RANDOM)
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith(f"Python plays about 10% of the games, {NOTE} A run takes roughly 2.9 times as long")
    assert (run.engine, run.interpreted) == ("native", 5)
    assert run.digest == python(example(name), games=50, out="python", records="python.jsonl").digest
    assert files("auto") == files("python")
    assert Path("auto.jsonl").read_text() == Path("python.jsonl").read_text()


def test_forked_games_that_bail_are_played_by_python(compiler, pig):
    compiler.bail = lambda index, setup: index % 7 == 3 and NUMPY
    auto, plain = (steelyard.luck(pig, games=4000, engine=engine, **RANDOM) for engine in ("auto", "python"))
    assert auto.to_dict() == plain.to_dict()
    assert any(setup.forked for setup, _, _ in compiler.calls)


@pytest.mark.parametrize("engine", ["auto", "native"])
def test_a_designers_exception_is_told_as_python_tells_it(compiler, example, command, engine):
    game = example("pig", ("self.ones += 1", "self.ones += 1 // 0"))
    done, expected = (command(f"simulate {game} --strategy random --engine {one}") for one in (engine, "python"))
    assert (done.code, done.err) == (2, expected.err)
    assert "ZeroDivisionError" in done.err


@pytest.mark.parametrize("where", [lambda setup: True, thinks], ids=["rules", "player"])
def test_what_cannot_be_compiled_goes_to_python_with_one_line_or_is_refused(compiler, pig, command, where):
    compiler.bail = lambda index, setup: where(setup) and NUMPY
    line = f"simulate {pig} --games 40 --strategy hold_at --workers 1 --json"
    done = command(line)
    assert (done.json()["engine"], done.json()["interpreted"]) == ("python", 0)
    assert (
        done.err == f"Python plays every game, {NOTE} A run takes roughly 20 times as long as in machine code alone.\n"
    )
    refused = command(line, "--engine", "native")
    assert (refused.code, f"cannot run natively, {NOTE}" in refused.err) == (2, True)


def test_a_sweep_tells_a_cause_once_and_chooses_for_each_cell(compiler, pig, capsys):
    compiler.bail = lambda index, setup: setup.rules.head_start > 0 and NUMPY
    cells = steelyard.sweep(pig, vary={"head_start": [1, 0, 2]}, games=50, **RANDOM).to_dict()["cells"]
    assert [cell["engine"] for cell in cells] == ["python", "native", "python"]
    assert capsys.readouterr().err.count(NOTE) == 1


@pytest.fixture
def small_pieces(monkeypatch):
    """Chunks of 64 games, and pieces of 256 in machine code."""
    monkeypatch.setattr(runner.Setup, "chunk_size", 64)
    monkeypatch.setattr(runner.Setup, "piece_size", property(lambda setup: 64 if setup.engine == "python" else 256))


def test_machine_code_is_given_up_once_nearly_all_games_bail(compiler, pig, small_pieces):
    compiler.bail = lambda index, setup: index > 9 and NUMPY
    run = steelyard.simulate(pig, games=4000, **RANDOM)
    assert (run.engine, run.interpreted, run.digest) == ("native", 3990, python(pig, games=4000).digest)
    assert max(first for _, first, _ in compiler.calls) < 2000


def test_native_refuses_a_player_that_bails_in_every_whole_game(compiler, pig):
    compiler.bail = lambda index, setup: thinks(setup) and setup.rules.max_moves > 2 and NUMPY
    with pytest.raises(InputError, match="cannot run natively"):
        steelyard.simulate(pig, games=20, strategy="hold_at", engine="native", workers=1)


@pytest.mark.parametrize("at", [0, 700])
def test_after_a_lasting_bail_python_plays_the_file_and_no_native_game_is_kept(compiler, pig, small_pieces, capsys, at):
    compiler.bail = lambda index, setup: index == at and LASTING
    compiler.wrong = lambda index, setup: index > at
    run = steelyard.simulate(pig, games=1000, out="auto", **RANDOM)
    assert "Python plays every game, because it changes `MEMO` (game.py, line 7)." in capsys.readouterr().err
    assert (run.engine, run.digest) == ("python", python(pig, games=1000, out="python").digest)
    assert files("auto") == files("python")
    compiler.calls.clear()
    assert steelyard.simulate(pig, games=10, seed=1, **RANDOM).engine == "python"
    with pytest.raises(InputError, match="cannot run natively, because it changes `MEMO`"):
        steelyard.simulate(pig, games=10, engine="native", **RANDOM)
    assert not compiler.calls


def test_what_a_strategy_keeps_in_its_own_file_leaves_the_game_native(compiler, pig):
    (bot := Path("bot.py").absolute()).write_text("def choose(view, moves, rng):\n    return moves[-1]\n")
    compiler.bail = lambda index, setup: thinks(setup) and LASTING._replace(path=str(bot))
    assert steelyard.simulate(pig, games=10, strategy="bot.py:choose", workers=1).engine == "python"
    assert steelyard.simulate(pig, games=10, **RANDOM).engine == "native"


@pytest.mark.parametrize("at", [0, 100])
def test_a_runaway_game_is_refused(compiler, pig, at):
    compiler.bail = lambda index, setup: index == at and Bail("a loop never ends", pig, 30, runaway=True)
    with pytest.raises(InputError, match=r"cannot be played, because a loop never ends \(game.py, line 30\)"):
        steelyard.simulate(pig, games=200, **RANDOM)


@pytest.mark.parametrize("where", [lambda setup: not thinks(setup), thinks], ids=["rules", "player"])
def test_a_difference_is_found_before_the_run(compiler, pig, where):
    compiler.wrong = lambda index, setup: where(setup)
    with pytest.warns(SteelyardWarning, match="Machine code and Python differ on game 0"):
        run = steelyard.simulate(pig, games=20, strategy="hold_at", workers=1)
    assert (run.engine, run.digest) == ("python", python(pig, games=20, strategy="hold_at").digest)


@pytest.mark.parametrize("records", [False, True])
def test_a_difference_during_the_run_leaves_no_native_game(compiler, pig, small_pieces, records):
    python(pig, games=100, out="auto")
    compiler.wrong = lambda index, setup: index >= 500
    with pytest.warns(SteelyardWarning, match="differ on game 1,020"):
        run = steelyard.simulate(pig, games=1500, out="auto", records="auto/all.jsonl" if records else None, **RANDOM)
    plain = python(pig, games=1500, out="python", records="python/all.jsonl" if records else None)
    assert (run.engine, run.interpreted, run.digest) == ("python", 0, plain.digest)
    assert files("auto") == files("python")


@pytest.mark.slow
def test_a_difference_late_in_a_report_gives_pythons_report(compiler, pig):
    compiler.wrong = lambda index, setup: len(compiler.calls) > 30
    with pytest.warns(SteelyardWarning, match="differ"):
        auto = steelyard.report(pig, effort="quick", games=48, players=2, out="auto", **RANDOM)
    plain = steelyard.report(pig, effort="quick", games=48, players=2, out="python", engine="python", **RANDOM)
    auto, plain = (
        json.loads(page.with_name("result.json").read_text(), object_hook=lambda own: own | {"seconds": 0})
        for page in (auto, plain)
    )
    assert auto == plain


def test_a_failure_of_the_compiler_goes_to_python_unless_native_is_asked(compiler, pig):
    compiler.bail = lambda index, setup: 1 / 0
    with pytest.warns(SteelyardWarning, match="failed, with ZeroDivisionError"):
        assert steelyard.simulate(pig, games=10, **RANDOM).engine == "python"
    with pytest.raises(ZeroDivisionError):
        steelyard.simulate(pig, games=10, engine="native", **RANDOM)


@pytest.mark.parametrize("engines", [("auto", "python"), ("python", "auto")])
def test_one_engine_resumes_what_the_other_kept(compiler, pig, small_pieces, engines):
    for games, engine in zip((300, 1100), engines, strict=True):
        run = steelyard.simulate(pig, games=games, engine=engine, out="run", **RANDOM)
    assert run.digest == python(pig, games=1100, out="whole").digest
    assert files("run") == files("whole")


def test_a_short_native_run_is_one_piece_and_starts_no_process(compiler, pig, monkeypatch):
    monkeypatch.delattr(Processes, "__init__")
    steelyard.simulate(pig, games=20_000, strategy="random", workers=2)
    assert compiler.calls[-1][1:] == (0, 20_000)


@pytest.mark.slow
@pytest.mark.parametrize("cluster", [None, "local"])
def test_the_engine_reaches_workers(compiler, example, monkeypatch, cluster):
    """The fake is only here. A worker has the real compiler, which leaves a game that opens a file to Python."""
    game = example("pig", SHORT, ("self.goal = goal", "self.goal = goal; open(__file__).close()"))
    monkeypatch.setattr(runner, "_WORTH_PROCESSES", 0)
    monkeypatch.setattr("steelyard.analysis.running.engines._ENOUGH", 100)
    told = []
    monkeypatch.setattr(runner.Engines, "_tell", lambda self, topic, line: told.append(line))
    run = steelyard.simulate(game, games=50, strategy="random", workers=2, cluster=cluster)
    assert (run.digest, len(told)) == (python(game, games=50).digest, 1)


def test_games_says_what_compiles(compiler, pig, command):
    assert "\nIt compiles to machine code.\n\n" in command(f"games {pig}").out
    compiler.bail = lambda index, setup: any(player.code for player in setup.strategies) and NUMPY
    assert (
        f"\nIt compiles to machine code.\nWith hold_at: Python plays every game, {NOTE}" in command(f"games {pig}").out
    )
    compiler.bail = lambda index, setup: index % 4 == 0 and NUMPY
    [note] = command(f"games {pig} --json").json()["engine_notes"]
    assert note.startswith(f"Python plays about 25% of the games, {NOTE}")
    compiler.bail = lambda index, setup: LASTING
    facts = command(f"games {pig} --json").json()
    assert (facts["engine"], len(facts["engine_notes"])) == ("python", 1)
