import re
from pathlib import Path

import pytest

import steelyard
from steelyard.reports.words import interval, percent
from steelyard.simulator.games import NAMES


@pytest.mark.parametrize("game", NAMES)
def test_a_report_stands_alone_and_gives_the_runs_figures(command, game):
    page = Path(command(f"report {game} --effort quick --json").json()["path"]).read_text()
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))
    games = re.search(r"([0-9,]+) games of", page)[1]
    seat = steelyard.simulate(game, games=games).seats.loc[0]
    assert f"<td>{interval(seat['low'], seat['high'])}</td>" in page


def test_a_rate_has_no_more_digits_than_its_interval_supports():
    assert percent(0.25134, 0.22, 0.28) == "25%"
    assert percent(0.25134, 0.248, 0.254) == "25.1%"
    assert percent(0.25134, 0.2511, 0.2516) == "25.13%"
