"""The commands that made the shipped weights and counts, on small budgets."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from steelyard.reports.games.corvus_people import measured
from steelyard.strategies.games.corvus import fitted, move_prior

ROOT = Path(__file__).parents[1]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs" / "games").glob("*.md")))
SELF_PLAY = re.findall(r"^python fitting/selfplay.py (.*)", MANUAL.replace("\\\n", ""), re.M)


@pytest.fixture
def fit(monkeypatch, capsys):
    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        monkeypatch.syspath_prepend((ROOT / "fitting" / script).parent)
        try:
            runpy.run_path(str(ROOT / "fitting" / script), run_name="__main__")
        except SystemExit as stop:
            assert stop.code == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


@pytest.mark.skipif(os.name == "nt", reason="these commands are written for bash")
@pytest.mark.parametrize("line", SELF_PLAY, ids=lambda line: line[:32])
def test_each_self_play_command_of_the_manual_gives_a_strategy(fit, command, line):
    words = subprocess.run(["bash", "-c", f"echo {line}"], capture_output=True, text=True, check=True).stdout.split()
    spec = fit("selfplay.py", *words, "--games", 1, "--tries", 2, "--rounds", 1).splitlines()[0]
    assert spec.startswith(f"{words[1]},")
    assert command(f"simulate {words[0]} --games 1 --strategy {spec}").code == 0


def test_a_fit_to_a_few_human_games_writes_tables_of_the_shipped_shape(fit, shared, tmp_path, monkeypatch):
    games = (shared / "corvus" / "copenhagen.csv").read_text("utf-8").splitlines()[:10]
    (tmp_path / "few.csv").write_text("\n".join(games))
    shipped = json.loads(move_prior.FILE.read_text("utf-8"))
    move_prior.fitted_tables()  # Read now, so that later tests play with the shipped tables.
    monkeypatch.setattr(move_prior, "FILE", tmp_path / "move_prior.json")
    assert "held-out positions" in fit("corvus/move_prior.py", tmp_path / "few.csv", "--every", 5)
    made = json.loads(move_prior.FILE.read_text("utf-8"))
    assert [len(made[name][0][0]) for name in move_prior.TABLES] == list(move_prior.TABLES.values())
    assert made.keys() == shipped.keys()
    assert any(made["place"][0][0])


def test_the_shipped_counts_of_places_are_those_of_the_human_games(fit, shared):
    counted = json.loads(fit("corvus/places.py", f"brandubh={shared / 'corvus' / 'brandubh.csv'}"))
    assert counted["7"] == json.loads((ROOT / "reports" / "games" / "corvus.json").read_text("utf-8"))["7"]


def test_a_seed_gives_the_same_weights_whatever_the_held_out_games_are(fit, shared, tmp_path):
    def weights(seed, held_out):
        for name in ("copenhagen.csv", "brandubh.csv"):
            lines = (shared / "corvus" / name).read_text("utf-8").splitlines()
            few = [*lines[100:104], lines[held_out]]  # The fifth line is held out.
            (tmp_path / name).write_text("\n".join(few))
        fit("corvus/fit.py", tmp_path, "--seed", seed, "--rounds", 1, "--games", 5, "--out", tmp_path / "fitted.json")
        return json.loads((tmp_path / "fitted.json").read_text("utf-8"))["weights"]

    first = weights(3, 20)
    assert first == weights(3, 30) != weights(4, 20)
    assert {name: np.shape(rows) for name, rows in first.items()} == {
        name: rows.shape for name, rows in fitted.shipped().items()
    }


def test_the_shipped_lapses_are_those_of_the_games_that_were_not_held_out(shared, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "fitting" / "corvus")
    from archive import CREDITS, read_archive
    from lapses import fit_lapses

    counted = fit_lapses([read_archive(shared / "corvus", preset)[0].lesson for preset in CREDITS])
    assert {name: rates.tolist() for name, rates in counted.items()} == {
        name: fitted.shipped()[name].tolist() for name in ("missed_wins", "blunders")
    }


def test_the_shipped_figures_of_people_and_of_moves_are_what_measuring_gives(fit, shared):
    found, shipped = json.loads(fit("corvus/measure.py", shared / "corvus", "--part", 0.001)), measured()
    for preset in ("copenhagen", "brandubh"):
        assert found[preset]["people"] == shipped[preset]["people"]
        for spec in ("casual", "expert"):
            for key in ("player", "same_move", "missed_wins", "missed_threats"):
                assert found[preset][spec][key] == shipped[preset][spec][key]
        assert found[preset]["casual"]["same_move"] >= 0.22
