"""The starting file and the example of each kind, through `verify` and a whole report."""

import pytest

import steelyard
from steelyard.analysis.tools.new import KINDS

pytestmark = pytest.mark.slow
TOLD = {
    "simultaneous": ["at the same time as the others", "the first player"],
    "teams": ["of the wins go to the north", "a side&#39;s share"],
    "cooperative": [
        "By the number of players, the part of the games",
        "Is it as hard as intended?",
        "Only you can say",
    ],
    "solo": ["With 1 random player,", "of the games are won"],
    "factions": ["the factions", "Match-ups", "The first player played as"],
}


@pytest.mark.parametrize("game", ["bazaar.py", "guilds.py", "levee.py"])
def test_an_example_has_no_fault(game):
    found = steelyard.verify(game, games=20)
    assert found and not found.warnings


@pytest.mark.parametrize("kind", TOLD)
def test_a_starting_file_has_no_fault_and_gets_a_report(command, kind):
    assert command(f"new start.py --kind {kind}").code == 0
    assert steelyard.verify("start.py", games=20)
    more = {"players": 2} if kind in ("simultaneous", "factions") else {}
    page = steelyard.report("start.py", effort="quick", games=60, strategy="random", **more).read_text("utf-8")
    assert [words for words in TOLD[kind] if words not in page] == []
    assert steelyard.report("start-report").read_text("utf-8") == page


def test_the_help_names_every_kind(command):
    assert {*TOLD, "turns"} == {*KINDS}
    assert [kind for kind in KINDS if kind not in command("new --help").out] == []
    assert "Did you mean 'teams'?" in command("new start.py --kind team").err
