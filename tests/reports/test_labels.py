"""A game's own words, from its labels, its help lines and its names."""

import pytest

import steelyard
from steelyard.reports.text.labels import Labels

GAME = """
from typing import Annotated

class Heist:
    sides = {sides}
    endings = ("got_away", "caught")
    labels = {labels}
    players = 3

    def __init__(self, alarm_delay=2, loot: Annotated[int, "The bags in the vault. Each is worth one."] = 3):
        self.seat, self.moves, self.winners = 0, ["go"], None

    def play(self, move):
        self.winners = [0]

    def ending(self):
        return "got_away"

def smash_and_grab(view, moves, rng):
    return "go"
"""


def labels_of(tmp_path, sides=(), labels=None):
    (game := tmp_path / "heist.py").write_text(GAME.format(sides=sides, labels=labels))
    result = steelyard.check(str(game), games=4, strategy="smash_and_grab", workers=1, out=tmp_path / "kept")
    assert steelyard.load(tmp_path / "kept").metadata.labels == result.metadata.labels
    return Labels(result.metadata), result.warnings


def words(labels):
    named = labels.setting("alarm_delay", 3), labels.setting("loot", 4), labels.ending("got_away"), labels.players()
    return [*map(labels.player, range(3)), *named]


@pytest.mark.parametrize("own", [None, ["A", "B"], {1: "one", "loot": 7}, {"X": "cross"}])
def test_without_labels_the_words_come_from_names_and_help_lines(tmp_path, own):
    labels, warnings = labels_of(tmp_path, labels=own)
    assert words(labels) == [
        *("the first player", "the second player", "the third player"),
        *("“alarm delay” is 3", "“the bags in the vault” is 4", "Got away", "smash and grab"),
    ]
    assert not any("labels" in warning for warning in warnings)


def test_seats_of_one_side_are_told_apart(tmp_path):
    labels, _ = labels_of(tmp_path, ("night_guard", "thief"))
    assert words(labels)[:3] == ["the night guard", "the first thief player", "the second thief player"]


def test_a_designers_labels_come_first(tmp_path):
    given = {"seat0": "the dealer", "loot": "Bags", "got_away": "The crew escaped.", "smash_and_grab": "reckless"}
    labels, _ = labels_of(tmp_path, labels=given)
    assert words(labels) == [
        *("the dealer", "the second player", "the third player"),
        *("“alarm delay” is 3", "“bags” is 4", "The crew escaped", "reckless"),
    ]


def test_a_label_for_a_misspelt_name_is_warned_of(tmp_path):
    _, warnings = labels_of(tmp_path, labels={"alarm_dely": "Delay"})
    assert any("`labels` has 'alarm_dely'" in one and "Did you mean 'alarm_delay'?" in one for one in warnings)
