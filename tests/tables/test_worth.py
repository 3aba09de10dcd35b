"""The worth of a card that players choose, on games whose truth is known."""

from pathlib import Path

import numpy as np
import pytest

import steelyard
from steelyard import InputError
from steelyard.analysis.methods.taken import by_kind
from steelyard.reports.sections import teller_of

EXAMPLES = Path(__file__).parents[2] / "examples"


def cards(game, games=20_000, strategy="random", **more):
    return steelyard.cards(game, games=games, strategy=strategy, workers=1, **more)


@pytest.mark.parametrize("way", ["tuple", "ids", "text", "class"])
def test_the_effect_is_the_true_one_however_moves_are_written(game, way):
    result = cards(game("ways"), rules={"way": way}, engine="native")
    rows = result.cards.set_index("id")
    for name, truth in {"Fire Dragon": 0.3, "Gruel": -0.2, "Fire": 0, "Mr. Tea": 0, "Bun": 0}.items():
        assert rows.effect[name] == pytest.approx(truth, abs=0.03), name
    assert rows.verdict[rows.flagged].to_dict() == {"Fire Dragon": "too strong", "Gruel": "too weak"}
    assert (set(rows.kind.dropna()), set(rows.basis), rows.verdict["Fire"]) == ({"keep"}, {"taken"}, "fine")
    assert result.kinds.query("kind == 'sell'").effect.dropna().tolist() == pytest.approx([0] * 6, abs=1e-6)
    # Half of a random player's moves keep one of four or five cards.
    assert rows.picked["Fire"] == pytest.approx(0.115, abs=0.02)


def test_a_card_that_is_hardly_on_offer_is_not_measured(game):
    result = cards(game("ways"))
    rows = {row["id"]: row for row in result.to_dict()["cards"]}
    for name in ("Comet", "Myth"):
        assert [rows[name][key] for key in ("effect", "low", "flagged", "verdict")] == [
            None,
            None,
            False,
            "not measured",
        ]
    assert "Not measured, for too few offers beside a peer: Comet and Myth." in teller_of(result).sentence(result)


@pytest.mark.parametrize("seed", range(4))
def test_a_card_that_is_seldom_kept_is_not_called_fine_for_how_it_sells(seed):
    rows = cards(str(EXAMPLES / "bazaar.py"), 9000, "thrifty", seed=seed).cards.set_index("id")
    assert set(rows.kind) == {"keep"}
    assert rows.verdict["Dragon"] in ("too strong", "not measured")


def test_a_few_games_measure_nothing_and_say_so(game):
    [section] = teller_of(result := cards(game("draft"), 50)).sections(result)
    assert section.title == "These games are too few to measure the cards"


@pytest.mark.parametrize("name", ["ways", "shop", "draft"])
def test_both_engines_and_any_workers_give_the_same_figures(game, name):
    native, python = (cards(game(name), 3000, engine=engine).to_dict() for engine in ("native", "python"))
    assert native == python
    assert any(row["effect"] is not None for row in native["cards"])


def test_a_card_offered_alone_is_set_against_its_peers_and_not_against_passing(game):
    rows = cards(game("shop"), 40_000, rules={"shown": 1, "cards.Crown.points": 8}).cards.set_index("id")
    assert rows.flagged.to_dict() == {"Crown": True, "Apple": False, "Beet": False, "Cherry": False, "Date": False}
    assert abs(rows.effect["Apple"]) < 0.01


def test_in_a_solo_game_a_dear_card_is_set_against_its_peers_at_the_same_score(game):
    rows = cards(game("stall"), rules={"players": 1}).cards.set_index("id")
    assert (rows.verdict["Crown"], rows.flagged.any()) == ("fine", False)


def test_to_give_a_card_and_to_get_it_are_measured_apart(game):
    result = cards(game("stall"), rules={"how": "trade", "cards.Date.points": 7})
    date = result.kinds.query("id == 'Date'").set_index("kind")
    assert date.verdict.to_dict() == {"trade (later card)": "too strong", "trade (first card)": "too weak"}
    assert result.cards.query("flagged").id.tolist() == ["Date"]


def test_many_kinds_of_move_are_not_merged(game):
    rows = cards(game("stall"), 40_000, rules={"how": "verbs", "cards.Date.points": 7}).cards
    assert rows.query("flagged")[["id", "kind"]].to_numpy().tolist() == [["Date", "keep"]]


def test_an_id_that_two_tables_have_is_refused_and_their_rows_are_not(draft):
    two = ("picks=3", 'more=steelyard.table("draft.csv"), picks=3')
    by_id = (
        ("sorted(set(self.row))", "sorted(set(map(str, self.row)))"),
        ("self.row.remove(card)", "self.row.remove(card := next(c for c in self.row if str(c) == card))"),
    )
    with pytest.raises(InputError, match="an id that several of its tables have"):
        cards(draft(two, *by_id))
    rules = {"more": "name,points,rank\nFig,20,1\nNut,5,1\nKale,5,1\nLeek,5,1\n"}
    rows = cards(draft(two, ("cards.deck()", "more.deck() * 2")), rules=rules).cards
    assert rows.query("flagged")[["deck", "id"]].to_numpy().tolist() == [["more", "Fig"]]


def test_a_bot_that_counts_on_a_move_can_be_made_to_leave_it(game):
    def stubborn(view, moves, rng):
        return f"buy {view.stall[0]}" if view.stall[0].cost == 0 else "pass"

    rows = cards(game("shop"), 3000, stubborn, rules={"shown": 1}).cards.set_index("id")
    assert (rows.picked["Apple"], rows.picked["Crown"], rows.flagged.any()) == (1, 0, False)


def test_unfinished_games_widen_an_interval_and_flag_nothing(game):
    rows = cards(game("draft"), 4000, rules={"max_moves": 3, "cards.Fig.points": 30}).cards
    assert (rows.low.max(), rows.high.min(), set(rows.verdict)) == (-1, 1, {"unclear"})


def test_bazaar_flags_its_two_planted_cards():
    rows = cards(str(EXAMPLES / "bazaar.py"), 30_000, "thrifty").cards
    assert rows.iloc[[0, -1]][["id", "verdict"]].to_numpy().tolist() == [
        ["Dragon", "too strong"],
        ["Gruel", "too weak"],
    ]


def test_cards_that_are_only_played_from_the_hand_are_measured_as_dealt(game):
    for path in (str(EXAMPLES / "tricks.py"), game("shed")):
        result = cards(path, 300)
        assert (set(result.cards.basis), result.margin) == ({"dealt"}, 0.02)
    assert set(cards(game("shed"), 300, basis="taken").cards.basis) == {"taken"}


@pytest.mark.parametrize(
    "edits",
    [
        [('f"c{number}x"', "number"), ("return self.hands[self.seat()]", "return [0, 1]")],
        [("return self.hands[self.seat()]", "return CARDS")],
    ],
    ids=["places in the hand", "guesses"],
)
def test_a_game_that_is_measured_by_its_deal_stays_so_whatever_its_moves_name(game, edits, tmp_path):
    text = Path(game("shed")).read_text()
    for old, new in edits:
        text = text.replace(old, new)
    (tmp_path / "game.py").write_text(text)
    assert set(cards(str(tmp_path / "game.py"), 100).cards.basis) == {"dealt"}


def test_a_draft_is_measured_as_taken_even_if_it_says_what_is_dealt():
    path = str(EXAMPLES.parent / "benchmarks" / "prototypes" / "bazaar.py")
    assert (set((result := cards(path, 300)).cards.basis), result.margin) == ({"taken"}, 0.05)
    assert set(cards(path, 300, basis="dealt").cards.basis) == {"dealt"}
    assert cards(path, 300, margin=0.02).margin == 0.02


def test_cards_that_can_be_measured_in_neither_way_are_refused(draft):
    game = draft(
        ("sorted(set(self.row))", "list(range(len(self.row)))"), ("self.row.remove(card)", "card = self.row.pop(card)")
    )
    with pytest.raises(InputError, match=r"(?s)No move .* names a card.*def dealt"):
        cards(game)
    with pytest.raises(InputError, match="needs a plain Python game"):
        cards("codex", basis="taken")


@pytest.mark.parametrize(("spread", "most_missed"), [(0, 0.07), (0.1, 0.09)])
def test_intervals_hold_when_learners_differ(spread, most_missed):
    """Each learner has its own worth for each card, around a truth of zero."""
    rng, missed, flagged = np.random.default_rng(0), [], 0
    for _ in range(40):
        deal = np.repeat(np.arange(3000), 4)
        card = np.argsort(rng.random((3000, 12)), axis=1)[:, :4].ravel()
        gain = rng.random(len(deal)) < 0.5 + rng.normal(0, spread, (5, 12))[deal % 5, card]
        zero = np.zeros_like(deal)
        columns = deal, deal % 5, card, zero, zero - 1, zero, gain, zero, zero
        trials = np.rec.fromarrays(columns, names="deal,learner,card,kind,stratum,lead,gain,is_picked,is_cut_off")
        rows = by_kind(trials, ["take", "other"], [("deck", n) for n in range(12)], 0.05)
        missed, flagged = [*missed, *((rows.low > 0) | (rows.high < 0))], flagged + rows.flagged.any()
    assert 0 < np.mean(missed) < most_missed
    assert flagged <= 2
