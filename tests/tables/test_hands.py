"""Cards that are played from a hand are measured by the deal, although the game has no `dealt`."""

from pathlib import Path

import pytest

import steelyard
from steelyard.analysis.methods.worth import MARGINS, Scales
from steelyard.reports.sections import teller_of

# Each seat plays all its three cards, so the order is worth nothing, and being dealt a card is worth its points.
GAME = """
import types
import steelyard

class Hands:
    def __init__(self, rng, cards=steelyard.table("draft.csv")):
        deck = rng.sample(cards.deck(), 6)
        self.hands = {hands}
        self.points, self.turn = [0, 0], 0
        self.first = [str(card) for card in deck]

    def hand(self):
        return self.hands[self.turn % 2]{part}

    def seat(self):
        return self.turn % 2

    def moves(self):
        return {moves}

    def play(self, move, rng):
        card = {card}
        self.hand().remove(card)
        self.points[self.turn % 2] += card.points + rng.randrange(6)
        self.turn += 1
        {then}

    def winners(self):
        return None if self.turn < 6 else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]
"""
USUAL = {"hands": "[deck[:3], deck[3:]]", "part": "", "moves": "sorted(set(self.hand()))", "card": "move", "then": ""}
DEALT = "\n    def dealt(self, seat):\n        return self.first[3 * seat : 3 * seat + 3]\n"
WAYS = {
    "lists": {},
    "a dict": {"hands": "{0: deck[:3], 1: deck[3:]}"},
    "objects": {"hands": "[types.SimpleNamespace(cards=deck[n : n + 3], gold=0) for n in (0, 3)]", "part": ".cards"},
    "texts": {
        "moves": "[f'play {card}' for card in sorted(set(self.hand()))]",
        "card": "next(card for card in self.hand() if move == f'play {card}')",
    },
    "places": {"moves": "list(range(len(self.hand())))", "card": "self.hand()[move]"},
}


def cards(more="", basis=None, **parts):
    Path("game.py").write_text(GAME.format(**USUAL | parts) + more, encoding="utf-8")
    return steelyard.cards("game.py", games=4000, strategy="random", workers=1, engine="python", basis=basis)


@pytest.mark.parametrize("way", WAYS)
def test_a_hand_is_found_and_gives_the_figures_that_dealt_does(draft, way):
    draft(Fig=9)
    found, told = cards(**WAYS[way]), cards(DEALT, "dealt", **WAYS[way])
    columns = ["id", "effect", "low", "high", "verdict", "basis"]
    assert found.cards[columns].equals(told.cards[columns])
    assert found.cards.query("verdict == 'too strong'")["id"].tolist() == ["Fig"]
    assert found.warnings == []
    assert "The furthest is Fig, at +" in teller_of(found).sentence(found)


def test_equal_cards_are_not_flagged(draft):
    draft()
    assert not cards().cards["flagged"].any()


def test_a_hand_that_is_passed_on_is_a_draft(draft):
    draft(Fig=9)
    assert set(cards(then="self.turn % 2 or self.hands.reverse()").cards["basis"]) == {"taken"}


def test_the_user_may_still_ask_what_playing_a_card_now_is_worth(draft):
    draft(Fig=9)
    found = cards(basis="taken").cards
    assert (set(found["basis"]), found["flagged"].any()) == ({"taken"}, False)


def test_a_game_without_hands_is_not_said_to_name_no_card(draft):
    with pytest.raises(steelyard.InputError, match=r"(?s)No hand is found in draft.py.*def dealt"):
        steelyard.cards(draft(), games=100, strategy="random", basis="dealt")


def test_a_search_plays_only_the_deals_that_its_error_needs():
    scales = Scales(None, 200_000, MARGINS, None)
    assert [scales.as_sharp_as(0.25, known).games for known in (0.5, 0.125, 0.01)] == [200_000, 50_000, 20_000]
