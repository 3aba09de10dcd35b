"""`play` shows a seat nothing that is hidden from it, by any road."""

import re
from pathlib import Path

import pytest

from steelyard.simulator.setups import Setup
from support import DATA, begin, deal

HERE = Path(__file__).parent
EXAMPLES, CASES = HERE.parents[1] / "examples", DATA / "cases" / "games"
FIRST = ["#1"] * 400
UNSEEN = "(a move that you cannot see)"


def told(done, who):
    return re.findall(rf"^{who}: (.*)", done.out, re.M)


def replayed(record):
    """The match before each move, with that move."""
    match = begin(record["game"], record["rules"], record.get("start"))
    for move in record["moves"]:
        yield match, move
        match.play(move)


@pytest.mark.parametrize("without", [(), ("sample",), ("view",), ("view", "__str__"), ("view", "sample")], ids=str)
def test_no_buried_or_undealt_card_is_named_whatever_the_game_declares(without, stash, play):
    game = stash(*without)
    for seed in range(6):
        done = play(game, f"--strategy burier --seed {seed}", ["hint", "1", "slip", "", "1"])
        *_, (match, _) = replayed(done.record)
        hidden = {*match.state.deck, *match.state.buried[1]}
        assert len(hidden) == 6
        assert hidden.isdisjoint(re.findall(r"\w+", done.out + done.err))
        assert set(told(done, "seat 1")) <= {"bury ?", UNSEEN}
        assert done.out.count("Scores") == 1 or "view" in without
        assert all(beast in done.out for beast in match.state.shown) == (without != ("view", "sample"))


@pytest.mark.parametrize("without", [(), ("sample",), ("view",)], ids=str)
def test_a_card_that_is_shown_is_named(without, stash, play):
    done = play(stash(*without), "--strategy shower --seed 1", FIRST)
    assert told(done, "seat 1") == done.record["moves"][1::2]


def test_a_game_that_does_not_say_what_is_secret_says_so_and_gives_no_hint(stash, play):
    done = play(stash("view", "sample"), "--strategy burier --seed 1", ["hint"])
    assert "Add `def view(self, seat)`" in done.out
    assert "There is no hint" in done.out


def swap(first, second):
    first[0], second[0] = second[0], first[0]


def change_stash(match):
    swap(match.state.hands[1], match.state.deck)
    match.state.hands[1].sort()


def change_codex(match):
    dealt = match.state.deal
    dealt.offers[1] = [goal for goal in range(16) if goal not in (*dealt.offers[:2].flat, *dealt.common)][:2]
    backs = match.game.packed(match.rules).backs
    for slot, deck in enumerate((0, 0, 1)):
        alike = next(n for n, card in enumerate(dealt.decks[deck]) if backs[card] == backs[dealt.hands[1, slot]])
        swap(dealt.hands[1, slot:], dealt.decks[deck, alike:])


def change_coraxis(match):
    match.state.tiles[10:42] = match.state.tiles[10:42][::-1].copy()


@pytest.mark.parametrize(
    ("game", "flags", "typed", "change"),
    [
        ((), "--strategy burier --strategy 0=novice", ["hint", "1", "hint"], change_stash),
        (("view",), "--strategy burier", ["hint", "1", "hint"], change_stash),
        (("sample",), "--strategy burier", ["hint", "1", "hint"], change_stash),
        pytest.param(
            "codex", "--strategy novice", ["hint", "1", "1", "hint", "1", "hint"], change_codex, marks=pytest.mark.slow
        ),
        pytest.param("coraxis", "--seat all", ["hint", *"012345", "hint", "6"], change_coraxis, marks=pytest.mark.slow),
    ],
)
def test_two_deals_that_differ_only_in_secrets_look_the_same(game, flags, typed, change, stash, play, monkeypatch):
    game = game if isinstance(game, str) else stash(*game)
    one, usual, states = play(game, f"{flags} --seed 3", typed), Setup.deal, []

    def deal_another(setup, index):
        states.append((match := usual(setup, index)).contents())
        change(match)
        states.append(match.contents())
        return match

    monkeypatch.setattr(Setup, "deal", deal_another)
    other = play(game, f"{flags} --seed 3", typed)
    assert states[0] != states[1]
    assert (other.out, "Hint" in one.out) == (one.out, True)


def test_tricks_names_every_card_played_and_none_before_that(play):
    done = play(EXAMPLES / "tricks.py", "--strategy random --seed 4 --players 3", FIRST)
    dealt = deal(EXAMPLES / "tricks.py", {"players": 3}, seed=4).state
    assert not any(card in done.out for card in dealt.stock)
    for seat in (1, 2):
        for card in dealt.hands[seat]:
            assert done.out.index(card) == done.out.index(f"seat {seat}: {card}") + len("seat 1: ")


@pytest.mark.slow
@pytest.mark.parametrize("players", [3, 5])
def test_a_draft_names_the_cards_kept_and_none_sold_from_a_hand_not_yet_seen(players, play):
    sold = 0
    for seed in range(10 // players):
        flags = f"--strategy random --seed {seed} --players {players} --rule hand=4"
        done = play(EXAMPLES / "bazaar.py", flags, FIRST)
        lines = iter(re.findall(r"^seat \d: (.*)", done.out, re.M))
        for match, move in replayed(done.record):
            line, (verb, card) = next(lines), re.findall(r"\w+", move)
            is_seen = (0 - match.seat) % players <= match.state.passes
            if verb == "keep":
                assert line == f"keep {card}"
            elif not is_seen:
                assert line in ("sell ?", UNSEEN)
                sold += 1
    assert sold > 5


@pytest.mark.slow
def test_codex_names_no_card_that_stays_hidden(play):
    done = play("codex", "--strategy random --seed 2 --players 3", FIRST)
    seen, hidden = set(), set(done.record["start"]["offers"][1] + done.record["start"]["offers"][2])
    for match, move in replayed(done.record):
        frame = match.frame()
        seen |= {*frame["market"], *frame["hands"][0], *[int(move.split()[1]) for _ in range("front" in move)]}
        hidden |= {*frame["hands"][1], *frame["hands"][2]}
    # Smaller numbers are also points, places in the list and sizes of decks.
    hidden = {card for card in hidden - seen - {*match.frame()["market"]} if card > 40}
    shown = re.sub(r"\d+\)(?= |,)|Scores.*|\d+ points", "", done.out)
    assert len(hidden) > 5
    assert hidden.isdisjoint(map(int, re.findall(r"\d+", shown)))
    assert {card for card in seen if card} <= {*map(int, re.findall(r"\d+", shown))}


def test_a_secret_choice_stays_secret(play):
    done = play(CASES / "secret_choice.py", "--seat 1 --strategy random --seed 1", ["a"])
    assert told(done, "seat 0") == [UNSEEN]


WOLF = """
class Game:
    players = 3
    def __init__(self, rng): self.wolf, self.night, self.blamed = rng.choice([1, 2]), True, None
    def seat(self): return self.wolf if self.night else 0
    def moves(self): return ["howl"] if self.night else [1, 2]
    def play(self, move): self.night, self.blamed = False, None if self.night else move
    def winners(self): return self.blamed and [0 if self.blamed == self.wolf else self.wolf]
    def view(self, seat): return {"night": self.night, "wolf": self.wolf if seat else None}
    def sample(self, seat, rng): self.wolf = self.wolf if seat else rng.choice([1, 2])
"""


def test_a_turn_that_goes_by_a_secret_role_does_not_give_it_away(play):
    Path("wolf.py").write_text(WOLF)
    games = [play("wolf.py", f"--strategy random --seed {seed}", []) for seed in range(6)]
    assert len({str(one.record["start"]) for one in games}) == 2
    assert len({one.out.partition("\n")[2] for one in games}) == 1


def test_a_sealed_bid_is_told_only_if_the_view_then_shows_it(play):
    first, second = (
        play(CASES / "sealed_bids.py", f"--seat {seat} --strategy random --seed 1", FIRST) for seat in (0, 1)
    )
    assert told(first, "seat 1") == first.record["moves"][1::2]
    assert told(second, "seat 0")[:4] == [UNSEEN] * 4


@pytest.mark.slow
def test_a_compiled_game_keeps_its_private_moves(play):
    done = play(HERE / "games" / "coins.py", "--strategy random --seed 1 --seat 1", ["702", "801"])
    assert told(done, "seat 0") == [UNSEEN, done.record["moves"][2]]
    assert "private hid: 702" in done.out


def test_no_pick_is_told_until_all_are_in(play):
    done = play(EXAMPLES / "bazaar.py", "--strategy random --seed 1 --seat 2", [])
    assert len(done.record["moves"]) == 2
    assert told(done, "seat 0") == told(done, "seat 1") == []


def test_people_with_secrets_pass_the_keyboard(stash, play, monkeypatch):
    monkeypatch.setattr("click.clear", lambda: print("CLEARED"))
    done = play(game := stash(), "--seat all --seed 1", ["", "1", "", "1", "", "undo", "", "1", "1", "1"])
    hands, screens = deal(game, seed=1).state.hands, done.out.split("CLEARED")
    assert done.record["result"]["end"]
    assert len(screens) == 6
    for screen in screens:
        seat = int(re.search(r"Pass the keyboard to seat (\d)", screen)[1])
        assert any(beast in screen for beast in hands[seat])
        assert not any(beast in screen for beast in hands[1 - seat])


@pytest.mark.parametrize("word", ["undo", "quit"])
def test_whoever_has_not_yet_passed_the_keyboard_sees_nothing_of_the_next_seat(stash, play, word):
    done = play(game := stash(), "--seat all --seed 1", ["", "1", word])
    assert len(done.record["moves"]) == (word == "quit")
    assert not any(beast in done.out for beast in deal(game, seed=1).state.hands[1])


def test_at_a_terminal_a_doubled_key_does_not_move_for_the_next_person(stash, play, monkeypatch):
    monkeypatch.setattr("steelyard.reports.play.in_notebook", lambda: True)
    assert len(play(stash(), "--seat all --seed 1", ["", "1", "1"]).record["moves"]) == 1


def test_people_without_secrets_do_not(play):
    assert "Pass the keyboard" not in play(EXAMPLES / "pig.py", "--seat all", ["1"] * 30).out
