"""The commands that made the shipped weights and counts, on small budgets."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from steelyard.strategies.games.corvus import move_prior

ROOT = Path(__file__).parents[1]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs" / "games").glob("*.md")))
SELF_PLAY = re.findall(r"^python fitting/selfplay.py (.*)", MANUAL.replace("\\\n", ""), re.M)


@pytest.fixture
def fit(monkeypatch, capsys):
    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        try:
            runpy.run_path(str(ROOT / "fitting" / script), run_name="__main__")
        except SystemExit as stop:
            assert stop.code == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("line", SELF_PLAY, ids=lambda line: line[:32])
def test_each_self_play_command_of_the_manual_gives_a_strategy(fit, command, line):
    words = subprocess.run(["bash", "-c", f"echo {line}"], capture_output=True, text=True, check=True).stdout.split()
    spec = fit("selfplay.py", *words, "--games", 1, "--tries", 2, "--rounds", 1).splitlines()[0]
    assert spec.startswith(f"{words[1]},")
    assert command(f"simulate {words[0]} --games 1 --strategy {spec}").code == 0


def test_a_fit_to_a_few_human_games_writes_tables_of_the_shipped_shape(fit, shared, tmp_path, monkeypatch):
    games = (shared / "corvus" / "copenhagen.csv").read_text().splitlines()[:10]
    (tmp_path / "few.csv").write_text("\n".join(games))
    shipped = json.loads(move_prior.FILE.read_text())
    move_prior.fitted_tables()  # Read now, so that later tests play with the shipped tables.
    monkeypatch.setattr(move_prior, "FILE", tmp_path / "move_prior.json")
    assert "held-out positions" in fit("corvus_humans.py", tmp_path / "few.csv", "--every", 5)
    fitted = json.loads(move_prior.FILE.read_text())
    assert [len(fitted[name][0][0]) for name in move_prior.TABLES] == list(move_prior.TABLES.values())
    assert fitted.keys() == shipped.keys()
    assert any(fitted["place"][0][0])


def test_the_shipped_counts_of_places_are_those_of_the_human_games(fit, shared):
    counted = json.loads(fit("corvus_places.py", f"brandubh={shared / 'corvus' / 'brandubh.csv'}"))
    assert counted["7"] == json.loads((ROOT / "reports" / "games" / "corvus.json").read_text())["7"]
