"""Compiling from an empty cache, with strategies in other processes."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import psutil
import pytest

import steelyard
from steelyard.analysis.request.config import Config
from steelyard.simulator.compiled import aside, jit

pytestmark = pytest.mark.slow

# It has no guard for its main part, so a process that ran it again would print twice.
SCRIPT = """
import json, sys
import numba.core.event, steelyard
from steelyard.simulator.compiled import aside

aside.all_cores = lambda: 2
{more}
with numba.core.event.install_recorder("numba:compile") as events:
    digest = steelyard.simulate("coraxis", games=50).digest
print(json.dumps([digest, [event.data["dispatcher"].__name__ for _, event in events.buffer]]))
"""


def first_run(folder, more="", **environment):
    """The digest of a run in a new process, and the names of the functions that this process compiled itself."""
    (script := folder / "scripts" / "run.py").parent.mkdir(exist_ok=True)
    script.write_text(SCRIPT.format(more=more))
    environment = os.environ | {"STEELYARD_CACHE": str(folder / "cache")} | environment
    done = subprocess.run([sys.executable, script], cwd=folder, env=environment, capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def digest():
    return steelyard.simulate("coraxis", games=50).digest


def test_another_process_compiles_the_strategy_and_only_for_a_first_run(tmp_path, digest):
    (tmp_path / "random.py").write_text("raise SystemExit")
    found, compiled = first_run(tmp_path)
    assert (found, "advance" in compiled, "choose" in compiled) == (digest, True, False)
    assert first_run(tmp_path, "aside.subprocess = None") == [digest, []]


def test_where_the_loop_is_the_smaller_job_that_is_what_the_other_process_compiles(tmp_path, digest):
    sooner = "from steelyard.simulator.games.coraxis import GAME; vars(GAME)['loop_compiles_sooner'] = True"
    found, compiled = first_run(tmp_path, sooner)
    assert (found, "advance" in compiled, "choose" in compiled) == (digest, False, True)
    assert first_run(tmp_path, f"{sooner}; aside.subprocess = None") == [digest, []]


@pytest.mark.parametrize("command", ["[sys.executable, '-c', 'raise SystemExit(1)']", "['./no-such-python']"])
def test_if_that_process_fails_the_strategy_is_compiled_as_usual(tmp_path, digest, command):
    found, compiled = first_run(tmp_path, f"aside._COMMAND = {command}")
    assert (found, "choose" in compiled) == (digest, True)


def test_with_an_unwritable_cache_an_edit_to_the_rules_is_still_noticed(tmp_path, digest):
    """Numba then keeps the machine code beside the source."""
    copy = tmp_path / "copy" / "steelyard"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "tests", "docs", "build")
    shutil.copytree(Path(steelyard.__file__).parent, copy, ignore=unwanted)
    (tmp_path / "cache").write_text("A file, where a folder should be.")
    assert first_run(tmp_path, PYTHONPATH=str(copy.parent))[0] == digest
    assert list(copy.rglob("*.nbc"))
    with (copy / "simulator" / "games" / "coraxis" / "rules.py").open("a") as rules:
        rules.write("# An edit.\n")
    found, compiled = first_run(tmp_path, PYTHONPATH=str(copy.parent))
    assert (found, "advance" in compiled) == (digest, True)


def test_that_process_ends_unfinished_when_its_parent_is_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("STEELYARD_CACHE", str(tmp_path))
    setup, orders = Config.read("codex", {}, None, "expert", 0).setup, []

    def take(order):
        orders.append(order)
        raise KeyboardInterrupt

    monkeypatch.setattr(aside._Aside, "take", staticmethod(take))  # noqa: SLF001
    monkeypatch.setattr(jit.entry(setup.strategies[0].choose, setup.game.kernels), "overloads", {})
    with pytest.raises(KeyboardInterrupt):
        setup.game.prepare(setup)
    before = set(tmp_path.rglob("*.nbc"))  # What this process had to compile on the way.
    (gone := subprocess.Popen([sys.executable, "-c", ""])).wait()
    done = subprocess.run(aside._COMMAND, input=pickle.dumps((gone.pid, orders[0])), capture_output=True)  # noqa: SLF001
    assert (done.returncode, done.stderr, set(tmp_path.rglob("*.nbc"))) == (1, b"", before)


def test_an_interruption_ends_that_process(monkeypatch):
    monkeypatch.setattr(aside, "all_cores", lambda: 2)
    monkeypatch.setattr(aside, "_COMMAND", [sys.executable, "-c", "import time; time.sleep(600)"])
    before, started = set(psutil.Process().children()), []

    def interrupted():
        with aside.strategies_aside():
            helper = jit.helper.get()
            assert not helper.take(jit.Order("mine", "choose", "steelyard.rules"))
            assert helper.take(jit.Order("steelyard.players", "choose", "steelyard.rules"))
            assert not helper.take(jit.Order("steelyard.players", "one_too_many", "steelyard.rules"))
            helper.start()
            started.extend(set(psutil.Process().children()) - before)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [child.is_running() for child in started] == [False]
    assert jit.helper.get() is None


def test_a_kernel_runs_and_raises_in_its_callers_without_machine_code_of_its_own():
    @jit.kernel
    def halve(number):
        if number % 2:
            raise ValueError("odd")
        return number // 2

    with numba.core.event.install_recorder("numba:compile") as events:
        quarter = numba.njit(lambda number: halve(halve(number)))
        assert quarter(12) == 3
    with pytest.raises(ValueError, match="odd"):
        quarter(6)
    dispatchers = {event.data["dispatcher"] for _, event in events.buffer}
    [result] = [result for one in dispatchers if one.py_func is halve for result in one.overloads.values()]
    assert result.library.get_pointer_to_function(result.fndesc.llvm_func_name) == 0
