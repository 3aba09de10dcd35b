"""The real compiler, as a designer meets it: runaways, edits, the cache, and games that suit Python better."""

import os
import signal
import sys
import threading
import time

import pytest

import steelyard
from differential.compare import loaded
from steelyard import InputError
from steelyard.simulator.halt import Halt, Halted
from steelyard.simulator.native import linker, machine, playing, space
from steelyard.simulator.native.machine import Machine
from steelyard.simulator.user import runaways

pytestmark = pytest.mark.slow

RANDOM = {"strategy": "random", "workers": 1}
RACE = """
GOAL = 9


class Race:
    def __init__(self, rng, step: int = 2):
        self.n, self.step, self.luck = 0, step, rng.randrange(ODDS)

    def seat(self):
        return self.n % 2

    def moves(self):
        return [1, self.step]

    def play(self, move, rng):
        self.n += move
        if self.luck == 0:
            BODY

    def winners(self):
        return [self.n % 2] if self.n > GOAL else None


def down(n):
    return down(n + 1) + 1
"""


@pytest.fixture
def race(tmp_path):
    """Writes a game in which one deal in `odds` runs a statement, on line 18."""

    def write(body="pass", odds=3000):
        (path := tmp_path / "race.py").write_text(RACE.replace("BODY", body).replace("ODDS", str(odds)))
        return str(path)

    return write


def both(path, **given):
    return [steelyard.simulate(path, engine=engine, **RANDOM | given) for engine in ("auto", "python")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: self.n ^= 1", "endless loop"),
        ("self.n = [[0] * 100 for _ in iter(range(10**12))]", "grows without end"),
        ("self.n = [0] * 10**12", "grows without end"),
        ("self.n = 10 ** 10 ** (9 + move)", "over a million digits"),
        ("while True: move = move * move + 2", "over a million digits"),
        ("while True: move = str(move) * 2", "over ten million letters"),
    ],
)
def test_a_rare_runaway_is_refused_with_its_line(race, body, cause):
    with pytest.raises(InputError, match=f"{cause}.*race.py, line 18"):
        steelyard.simulate(race(body), games=20_000, **RANDOM)


def test_an_endless_loop_in_every_game_is_refused_on_loading(race, monkeypatch):
    monkeypatch.setattr(runaways, "_PATIENCE_SECONDS", 0.1)
    with pytest.raises(InputError, match=r"endless loop.*race.py, line 18"):
        steelyard.simulate(race("while True: self.n ^= 1", odds=1), games=10, **RANDOM)


def test_deep_recursion_gives_pythons_error(race):
    with pytest.raises(InputError, match=r"(?s)line 25.*RecursionError"):
        steelyard.simulate(race("down(0)"), games=20_000, **RANDOM)


def test_much_that_is_dropped_is_no_runaway():
    with loaded("def churn():\n    return sum(len([0] * 1000) for _ in range(200_000))\n") as module:
        bail = Machine().call(module.churn)
    assert (bail.why, bail.runaway) == ("it needs more memory than machine code has", False)


def test_a_halt_stops_a_loop():
    with loaded("def spin():\n    while True:\n        str(1)\n") as module, pytest.raises(Halted):
        threading.Timer(0.2, (halt := Halt()).set).start()
        Machine().call(module.spin, halt=halt)


def test_ctrl_c_stops_a_long_search(example, start):
    child = start("simulate --strategy mcts,playouts=5000 --games 1M --workers 1", example("tictactoe"))
    assert "Playing" in child.stderr.readline()
    time.sleep(3)
    child.send_signal(signal.SIGINT)
    assert child.wait(60) == 130


def test_a_game_that_bails_now_and_then_is_the_same_and_says_where(race, capsys):
    ours, theirs = both(race("self.n += id(self) * 0", odds=50), games=2000)
    assert (ours.engine, ours.digest) == ("native", theirs.digest)
    assert 20 <= ours.interpreted <= 65
    assert "because it uses id() (race.py, line 18)" in capsys.readouterr().err


def test_a_global_that_is_changed_between_runs_is_read_again(race, recwarn):
    before = steelyard.simulate(path := race(), games=50, engine="native", **RANDOM)
    [module] = [one for one in list(sys.modules.values()) if vars(one).get("__file__") == path]
    module.GOAL = 30
    ours, theirs = both(path, games=50)
    assert ours.digest == theirs.digest != before.digest
    assert (ours.engine, len(recwarn)) == ("native", 0)


def test_another_option_translates_nothing(race, monkeypatch):
    monkeypatch.setattr(playing, "_machine", lambda made=Machine(hot=10**12): made)  # noqa: B008
    steelyard.simulate(path := race(), games=200, engine="native", **RANDOM)
    monkeypatch.setattr(machine, "translate", lambda *_: pytest.fail("It translated again."))
    ours, theirs = both(path, games=200, rules={"step": 3})
    assert (ours.engine, ours.digest) == ("native", theirs.digest)


def test_an_edit_compiles_only_the_function_that_it_changed(monkeypatch, tmp_path):
    def compiled(text):
        texts.clear()
        with loaded(text) as module:
            return Machine().call(module.total), len(texts)

    Machine()
    monkeypatch.setattr(machine, "cache_files", lambda: linker.SealedFiles(tmp_path / "code"))
    texts, real = [], linker._compile  # noqa: SLF001
    monkeypatch.setattr(linker, "_compile", lambda text, optimise: texts.append(text) or real(text, optimise))
    text = "def part():\n    return 2\n\ndef total():\n    return part() + 5\n"
    assert compiled(text) == (7, 2)
    assert compiled(f"# A comment.\n{text}") == (7, 0)
    assert compiled(text.replace("2", "3")) == (8, 1)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert compiled(text) == (7, 2)


def test_optimised_code_that_meets_a_new_type_learns_it():
    with loaded("def double(x):\n    return x + x\n") as module:
        made = Machine(caches=False)
        assert made.call(module.double, 2) == 4
        made.optimise()
        assert [made.call(module.double, x) for x in (3, 0.25, "a", 2**61, (1,), True)] == [
            6,
            0.5,
            "aa",
            2**62,
            (1, 1),
            2,
        ]


def test_a_game_that_keeps_making_new_texts_goes_to_python(race, monkeypatch, capsys):
    monkeypatch.setattr(machine, "_WINDOW", 1000)  # A smaller one would be finer than machine code counts its loops.
    path = race("self.log = f'{rng.random()}'", odds=1)
    ours, theirs = both(path, games=6000)
    assert (ours.engine, ours.digest) == ("native", theirs.digest)
    assert 4000 < ours.interpreted < 5000
    assert "keeps making texts" in capsys.readouterr().err


def test_a_worn_machine_is_replaced_without_changing_a_game(example, monkeypatch):
    starts, start = [], Machine._start  # noqa: SLF001
    monkeypatch.setattr(Machine, "_start", lambda self: starts.append(1) or start(self))
    monkeypatch.setattr(space, "_WORN", 1)
    monkeypatch.setattr(playing, "_BATCH", 20)
    ours, theirs = both(str(example("pig")), games=60)
    assert (ours.engine, ours.interpreted, ours.digest) == ("native", 0, theirs.digest)
    assert len(starts) >= 3


def test_forked_games_are_the_same(example, capsys):
    given = {"games": 400, "strategy": "heuristic,scores=1", "workers": 1}
    ours, theirs = (steelyard.luck(str(example("pig")), engine=engine, **given) for engine in ("native", "python"))
    assert ours.to_dict() == theirs.to_dict()
    assert "Python plays" not in capsys.readouterr().err


def test_a_kept_run_says_which_engine_played_it(race, tmp_path):
    for engine in ("native", "python"):
        path = race("self.n += id(self) * 0", odds=50)
        run = steelyard.simulate(path, games=500, engine=engine, out=tmp_path / engine, **RANDOM)
        again = steelyard.load(tmp_path / engine)
        assert (again.engine, again.interpreted) == (engine, run.interpreted)
        os.remove(tmp_path / engine / "sample.json")
        assert steelyard.load(tmp_path / engine).engine is None
