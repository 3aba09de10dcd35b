"""Corvus's `casual` and `expert` were other players in the first release, and what relied on those still gets them."""

import html
from pathlib import Path

import pytest

import steelyard

SMALL = "corvus --rule preset=brandubh --rule max_plies=40 --workers 1"


def play(strategy):
    return steelyard.simulate("corvus", rules={"preset": "brandubh"}, strategy=strategy, games=6, workers=1)


def digests(folder):
    return sorted(steelyard.load(path.parent).digest for path in Path(folder).rglob("games"))


def as_the_release_kept_it(folder):
    for path in Path(folder).rglob("*.json"):
        path.write_text(path.read_text().replace('"steady"', '"casual"').replace('"tactician"', '"expert"'))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("expert,nodes=50", "tactician,nodes=50"),
        ("Expert,restlessness=0,nodes=50", "tactician,restlessness=0,nodes=50"),
        ("casual,material=1", "steady,material=1"),
        ("casual,noise=0.5", "steady,noise=0.5"),
    ],
)
def test_a_rung_with_a_parameter_of_the_release_is_the_releases_player_and_says_so(typed, meant):
    old, named = play(typed), play(meant)
    assert old.digest == named.digest
    assert [meant.partition(",")[0] in warning for warning in old.warnings if "today's" in warning] == [True]
    assert not any("today's" in warning for warning in named.warnings)


@pytest.mark.parametrize(
    ("typed", "meant"), [("casual,lapses=2", "imitator,lapses=2"), ("expert,whim=1", "analyst,whim=1")]
)
def test_a_rung_with_a_parameter_of_todays_is_todays_player(typed, meant):
    assert (run := play(typed)).digest == play(meant).digest
    assert not any("today's" in warning for warning in run.warnings)


def test_parameters_of_both_players_are_refused():
    with pytest.raises(steelyard.InputError, match="material"):
        play("casual,material=1,lapses=2")


def test_a_change_to_a_former_players_parameter_is_compared_with_that_player(command):
    found = command(f"compare {SMALL} --games 50 --change strategy.defenders.noise=0.02 --json").json()
    steady = command(f"simulate {SMALL} --games 50 --strategy steady --json").json()
    assert found["before"]["digest"] == found["after"]["digest"] == steady["digest"]


def test_a_sweep_of_a_former_players_parameter_seats_that_player_on_both_sides(command):
    found = command(f"sweep {SMALL} --games 50 --vary strategy.defenders.noise=0.02,0.5 --json").json()
    steady = command(f"simulate {SMALL} --games 50 --strategy steady --json").json()
    assert [cell["digest"] == steady["digest"] for cell in found["cells"]] == [True, False]


@pytest.mark.parametrize("line", ["compare {} --change strategy.all.whim=1", "sweep {} --vary strategy.all.whim=1,2"])
def test_a_change_that_would_turn_a_rung_into_another_player_is_refused(command, line):
    done = command(f"{line.format(SMALL)} --games 8 --strategy casual,noise=0.01")
    assert done.code == 2
    assert "steady or imitator" in done.err
    assert command(f"{line.format(SMALL)} --games 8 --strategy imitator,noise=0.01").code == 0


@pytest.mark.parametrize(
    "line",
    [
        "simulate {} --strategy novice --strategy 1=tactician",
        "compare {} --strategy steady --change king_armed=false",
        "sweep {} --vary strategy=novice,steady,tactician",
    ],
)
def test_work_that_the_release_kept_goes_on_with_its_players(command, line):
    line = line.format(SMALL)
    for out, games in (("kept", 4), ("whole", 8)):
        assert command(f"{line} --games {games} --out {out}").code == 0
    as_the_release_kept_it("kept")
    done = command(f"{line.replace('steady', 'casual').replace('tactician', 'expert')} --games 8 --out kept")
    assert done.code == 0, done.err
    assert "first release" in done.err
    assert digests("kept") == digests("whole") != []


def test_the_page_of_such_work_gives_a_command_that_plays_the_same_games(command):
    command(f"simulate {SMALL} --strategy steady --games 8 --out kept")
    as_the_release_kept_it("kept")
    page = html.unescape(steelyard.report("kept").read_text(encoding="utf-8"))
    assert "--strategy steady" in page
    assert "This run has other players" in page
    assert "casual meant steady" in page
