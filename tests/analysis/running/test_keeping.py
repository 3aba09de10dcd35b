import errno
import json
import os
import random
import shutil
import signal
import sys
import time
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import steelyard
from pages import percentages, read_page
from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.storage import parquet
from steelyard.simulator.storage.manifest import sole_writer

CHUNK = 16_384
SHORT = {"strategy": "random", "rules": {"max_turns": 3}}
STORED = Path(__file__).parents[2] / "data" / "format-1"


def wait_until(condition, child):
    deadline = time.monotonic() + 300
    while not condition():
        assert child.poll() is None, child.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)


def chunks(folder):
    return sorted((folder / "games").glob("[0-9]*.parquet"))


@pytest.fixture
def played(monkeypatch):
    """The (first, count) of every chunk that is played."""
    seen, play = [], CompiledGame.play

    def watched(self, setup, first, count, **more):
        seen.append((first, count))
        return play(self, setup, first, count, **more)

    monkeypatch.setattr(CompiledGame, "play", watched)
    return seen


def test_a_kept_run_plays_only_what_is_missing(tmp_path, played):
    whole = steelyard.simulate("coraxis", games=40_000, **SHORT)
    steelyard.simulate("coraxis", games=20_000, out=tmp_path, **SHORT)
    played.clear()
    assert steelyard.simulate("coraxis", games=40_000, out=tmp_path, **SHORT).digest == whole.digest
    assert sorted(played) == [(20_000, 2 * CHUNK - 20_000), (2 * CHUNK, 40_000 - 2 * CHUNK)]
    played.clear()
    assert steelyard.simulate("coraxis", games=500, out=tmp_path, **SHORT).games == 500
    assert played == []
    assert steelyard.load(tmp_path).to_dict() == whole.to_dict() | {"seconds": 0}


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        (steelyard.sweep, {"vary": {"players": [2, 3]}}),
        (steelyard.compare, {"change": {"cat_tiles": 1}}),
        (steelyard.check, {}),
        (steelyard.tournament, {"entrants": ["random", "casual"]}),
    ],
)
def test_a_kept_question_is_not_played_again_and_can_be_extended(tmp_path, played, question, asked):
    question("coraxis", games=300, out=tmp_path, **asked)
    played.clear()
    longer = question("coraxis", games=400, out=tmp_path, **asked)
    assert set(played) <= {(300, 100)}
    for other in (question("coraxis", games=400, **asked), steelyard.load(tmp_path)):
        for name, table in longer.tables.items():
            assert table.astype(str).to_dict() == other.tables[name].astype(str).to_dict()


@pytest.mark.slow
def test_a_run_killed_at_random_moments_ends_with_the_same_digest(tmp_path, start):
    """STEELYARD_KILLS=20 is the full measure."""
    kills, moments = int(os.environ.get("STEELYARD_KILLS", 4)), random.Random(0)
    games = (12 * kills + 20) * CHUNK
    line = f"simulate coraxis --strategy random --rule max_turns=8 --games {games} --out {tmp_path} --json"
    whole = steelyard.simulate("coraxis", games=games, strategy="random", rules={"max_turns": 8})
    for _ in range(kills):
        before, child = len(chunks(tmp_path)), start(line)
        wait_until(lambda before=before: len(chunks(tmp_path)) > before, child)
        time.sleep(moments.uniform(0, 0.04))
        child.kill()
        child.communicate()
        assert child.returncode == (1 if os.name == "nt" else -signal.SIGKILL)
    assert json.loads(start(line).communicate()[0])["digest"] == whole.digest


def truncate(path, other):
    path.write_bytes(path.read_bytes()[:-200])


def flip_a_bit(path, other):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def take_from_another_run(path, other):
    steelyard.simulate("coraxis", games=2 * CHUNK, seed=5, out=other, **SHORT)
    shutil.copy(chunks(other)[1], path)


@pytest.mark.parametrize(
    "damage",
    [
        truncate,
        flip_a_bit,
        take_from_another_run,
        lambda path, _: path.write_bytes(b""),
        lambda path, _: shutil.copy(chunks(path.parents[1])[2], path),
    ],
)
def test_a_damaged_chunk_is_named_and_played_again(tmp_path, damage):
    run = tmp_path / "run"
    whole = steelyard.simulate("coraxis", games=3 * CHUNK, out=run, **SHORT)
    damage(chunks(run)[1], tmp_path / "other")
    with pytest.raises(steelyard.InputError, match=f"{chunks(run)[1].name} is damaged"):
        steelyard.load(run)
    with pytest.warns(steelyard.SteelyardWarning, match=f"{chunks(run)[1].name} is damaged"):
        assert steelyard.simulate("coraxis", games=3 * CHUNK, out=run, **SHORT).digest == whole.digest
    assert steelyard.load(run).digest == whole.digest


def test_a_gap_is_not_passed_over_in_silence(tmp_path):
    steelyard.simulate("coraxis", games=3 * CHUNK, out=tmp_path, **SHORT)
    chunks(tmp_path)[1].unlink()
    run = steelyard.load(tmp_path)
    assert run.games == CHUNK
    assert any("missing after the first 16,384" in warning for warning in run.warnings)


def test_a_full_disk_is_named_and_the_run_resumes(command, monkeypatch):
    line, write = (f"simulate coraxis --strategy random --rule max_turns=3 --games {3 * CHUNK} --json", parquet.write)

    def fill_up(chunk, metadata, path):
        if not chunk.first:
            return write(chunk, metadata, path)
        path.write_bytes(b"PAR1")
        raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch:
        patch.setattr(parquet, "write", fill_up)
        failed = command(line, "--out", "run")
    assert failed.code == 2
    assert "No space left on device" in failed.err
    assert [path.name for path in Path("run/games").iterdir()] == ["0000000000000.parquet"]
    assert command(line, "--out", "run").json()["digest"] == command(line).json()["digest"]


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({"seed": 1}, "seed: kept 0, asked for 1"),
        ({"players": 4}, "rules.players: kept 3, asked for 4"),
        ({"strategy": "casual,capacity=3"}, "players.0.parameters.capacity: kept 10, asked for 3"),
    ],
)
def test_other_work_is_refused_with_the_difference(tmp_path, other, difference):
    kept = steelyard.simulate("coraxis", games=5, out=tmp_path)
    with pytest.raises(steelyard.InputError, match=difference):
        steelyard.simulate("coraxis", games=5, out=tmp_path, **other)
    assert steelyard.load(tmp_path).digest == kept.digest


def test_an_edited_strategy_file_is_refused_and_opening_the_run_runs_no_code(tmp_path):
    path, run = tmp_path / "own.py", tmp_path / "run"
    path.write_text("def choose(view, moves, rng):\n    return rng.choice(moves)\n")
    kept = steelyard.simulate("coraxis", games=3, strategy=f"{path}:choose", out=run)
    path.write_text(path.read_text() + "# edited\n")
    with pytest.raises(steelyard.InputError, match=r"players\.0\.source"):
        steelyard.simulate("coraxis", games=3, strategy=f"{path}:choose", out=run)
    path.write_text("raise SystemExit('ran')")
    assert steelyard.load(run).digest == kept.digest


def test_a_run_of_another_rules_version_opens_but_is_not_extended(tmp_path):
    kept, path = steelyard.simulate("coraxis", games=5, out=tmp_path), tmp_path / "steelyard.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"rules_version": 0}))
    with pytest.raises(steelyard.InputError, match="rules_version: kept 0, asked for 1"):
        steelyard.simulate("coraxis", games=9, out=tmp_path)
    assert steelyard.load(tmp_path).digest == kept.digest


@pytest.mark.parametrize(
    ("edit", "said"), [({"chunk_size": 0}, "'chunk_size'"), ({"endings": None}, "'endings'"), ({"format": 99}, "newer")]
)
def test_a_damaged_manifest_is_named(tmp_path, edit, said):
    steelyard.simulate("coraxis", games=5, out=tmp_path)
    path = tmp_path / "steelyard.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    with pytest.raises(steelyard.InputError, match=said):
        steelyard.show(tmp_path, 0)


def test_a_second_writer_is_refused(tmp_path):
    with sole_writer(tmp_path), pytest.raises(steelyard.InputError, match="Another steelyard is writing"):
        steelyard.simulate("coraxis", games=5, out=tmp_path)
    assert steelyard.simulate("coraxis", games=5, out=tmp_path).games == 5


def test_ctrl_c_keeps_what_is_done_and_says_how_to_go_on(tmp_path, start):
    child = start(f"simulate coraxis --strategy random --games 1000M --workers 2 --out {tmp_path} --json")
    wait_until(lambda: len(chunks(tmp_path)) > 9, child)  # Nine may be in flight before the first is counted.
    child.send_signal(signal.SIGINT)
    out, err = child.communicate(timeout=60)
    assert child.returncode == 130
    assert "run the same command again" in err
    so_far = json.loads(out)
    assert steelyard.simulate("coraxis", strategy="random", games=so_far["games"]).digest == so_far["digest"]
    assert steelyard.load(tmp_path).games >= so_far["games"]


def test_ctrl_c_stops_a_search_that_would_take_hours(tmp_path, start):
    child = start(f"simulate corvus --strategy mcts,playouts=10000000 --games 4 --out {tmp_path}")
    wait_until((tmp_path / "steelyard.json").exists, child)
    time.sleep(0.5)
    child.send_signal(signal.SIGINT)
    child.communicate(timeout=60)
    assert child.returncode == 130


def test_a_run_of_format_1_still_opens_whole(tmp_path):
    # SciPy for other systems gives the end of an interval with another last digit.
    read = partial(json.loads, parse_float=float if sys.platform == "linux" else lambda text: round(float(text), 12))
    found = read(json.dumps(steelyard.load(STORED / "run").to_dict()))
    expected = read((STORED / "summary.json").read_text())
    assert {key: found[key] for key in expected} == expected
    table = pd.read_parquet(STORED / "run" / "games")
    assert list(table.columns[:7]) == ["index", "end", "length", "won_0", "won_1", "score_0", "score_1"]
    assert table["dealt_0"][0][0].startswith("resource ")
    assert steelyard.show(STORED / "run", 3).warnings == []
    assert "Codex Naturalis" in steelyard.report(STORED / "run", out=tmp_path).read_text(encoding="utf-8")
    assert list(steelyard.load(STORED / "sweep").cells["players"]) == [2, 3]


@pytest.mark.parametrize("kind", ["sweep", "check", "cards", "report"])
@pytest.mark.slow
def test_an_answer_of_format_1_is_still_drawn_with_its_figures(tmp_path, kind):
    sections = read_page(steelyard.report(STORED / kind, out=tmp_path))
    pinned = json.loads((STORED / "figures.json").read_text())[kind]
    if kind == "cards":  # That table's column of intervals now has a heading without a figure in it.
        sections["cards"].tables = [[{"95% interval": "", **row} for row in sections["cards"].tables[0]]]
    assert {name: percentages(str(sections[name].tables)) for name in pinned} == pinned


def test_a_run_to_a_precision_opens_with_the_same_intervals(tmp_path):
    run = steelyard.simulate("coraxis", precision=0.02, out=tmp_path)
    examples = (tmp_path / "sample.json").read_text()
    steelyard.simulate("coraxis", games=3, out=tmp_path)
    assert steelyard.load(tmp_path).to_dict()["seats"] == run.to_dict()["seats"]
    assert (tmp_path / "sample.json").read_text() == examples
