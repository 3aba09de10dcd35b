"""Turns on which several seats choose at once."""

import json
from pathlib import Path

import pytest

import steelyard
from support import assert_rate

RUNGS = ["random", "novice", "casual", "expert"]


def play(game, strategy, games, **more):
    return steelyard.simulate(game, strategy=strategy, games=games, workers=1, **more)


@pytest.mark.parametrize(
    ("strategy", "games", "truth"),
    [
        ("random", 4000, 4 / 16),  # Four of the sixteen pairs of picks meet.
        # The hider gives each room a third, and the seeker does too and never sleeps.
        pytest.param("expert", 2000, 1 / 3, marks=pytest.mark.slow),
    ],
)
def test_hide_and_seek_has_its_exact_value(strategy, games, truth):
    assert_rate(play("seek.py", strategy, games).seats.wins[0], games, truth)


@pytest.mark.slow
@pytest.mark.parametrize("rung", ["casual", "expert"])
def test_the_hider_does_not_favour_the_room_with_two_places(rung):
    assert_rate(play("seek.py", ["always", rung], 1200).seats.wins[0], 1200, 1 / 3)  # At random it would be 1/2.


@pytest.mark.slow
@pytest.mark.parametrize("rung", ["casual", "expert"])
@pytest.mark.parametrize("pick", range(3))
@pytest.mark.parametrize("seat", [0, 1])
def test_no_fixed_pick_wins_or_loses_at_rock_paper_scissors(rung, pick, seat):
    run = play("hands.py", {"all": rung, seat: f"always,pick={pick}"}, 450, seed=pick)
    for wins in run.seats.wins:
        assert_rate(wins, 450, 1 / 3)


@pytest.mark.slow
@pytest.mark.parametrize("rung", [*RUNGS, "heuristic,scores=1"])
def test_a_symmetric_game_is_even_at_every_rung(rung):
    steelyard.new("bids.py", kind="simultaneous")
    run = play("bids.py", rung, 150 if rung == "expert" else 600, rules={"cards": 4})
    assert_rate(run.seats.wins[0], run.games - run.draws, 1 / 2)
    assert not [warning for warning in run.warnings if "simultaneous" in warning or "together" in warning]


@pytest.mark.slow
@pytest.mark.parametrize("pick", range(3))
def test_no_fixed_pick_wins_repeated_rounds_in_which_rock_counts_triple(pick):
    run = play("hands.py", [f"always,pick={pick}", "casual"], 500, rules={"rock": 3, "rounds": 5, "goal": 99})
    decided = run.games - run.draws
    assert run.seats.wins[0] / decided < 0.5 + 3 * (0.25 / decided) ** 0.5


LADDER = """
class Ladder:
    '''The higher number wins, but 1 beats the highest. The three that matter are as rock, paper and scissors.'''

    def __init__(self, rng, highest=4, secrets=1):
        self.highest, self.secrets, self.won = highest, secrets, None
        self.cards = [rng.randrange(secrets), rng.randrange(secrets)]

    def sample(self, seat, rng):
        if self.secrets > 1:
            self.cards[1 - seat] = rng.randrange(self.secrets)

    def seat(self):
        return [0, 1]

    def moves(self, seat):
        return [(number, self.cards[seat]) for number in range(1, self.highest + 1)]

    def play(self, picks):
        a, b = picks[0][0], picks[1][0]
        self.won = [] if a == b else [int((a < b) != ({a, b} == {1, self.highest}))]

    def winners(self):
        return self.won


def lowest(view, moves, rng):
    return moves[0]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [{"highest": 11}, {"secrets": 3}], ids=["many moves", "moves that name a hidden card"]
)
def test_expert_stays_random(rules):
    Path("ladder.py").write_text(LADDER)
    for wins in play("ladder.py", ["lowest", "expert"], 240, rules=rules).seats.wins:
        assert_rate(wins, 240, 1 / 3)


GOLD = """
class Gold:
    '''Only the thief knows which door has the gold. Unguarded, it wins, and another unguarded door wins 40%.'''

    def __init__(self, rng):
        self.gold, self.won = rng.randrange(3), None

    def sample(self, seat, rng):
        self.gold = rng.randrange(3) if seat else self.gold

    def seat(self):
        return [0, 1]

    def moves(self, seat):
        return [0, 1, 2]

    def play(self, picks, rng):
        self.won = [int(picks[0] == picks[1] or (picks[0] != self.gold and rng.random() >= 0.4))]

    def winners(self):
        return self.won
"""


@pytest.mark.slow
def test_a_search_does_not_fear_that_its_secret_is_known():
    """A guard who cannot know the door stops the thief once in three times. A thief who dodges wins about 35%."""
    Path("gold.py").write_text(GOLD)
    assert_rate(play("gold.py", ["expert", "random"], 300).seats.wins[0], 300, 2 / 3)


def test_a_strategy_is_not_shown_an_earlier_pick():
    shown = []

    def spy(view, moves, rng, seat):
        shown.append((seat, json.dumps(vars(view))))
        return moves[0]

    play("hands.py", ["random", spy], 50)
    assert set(shown) == {(1, json.dumps({"goal": 1, "rounds": 1, "rock": 1, "points": [0, 0]}))}


@pytest.mark.parametrize("searcher", ["casual", "heuristic,scores=1"])
def test_a_search_picks_the_same_whatever_was_picked_before_it(searcher):
    def answers(pick):
        play("hands.py", [f"always,pick={pick}", searcher], 30, records=f"{pick}.jsonl")
        return [json.loads(line)["moves"][1] for line in Path(f"{pick}.jsonl").read_text().splitlines()]

    assert answers(0) == answers(1) == answers(2)


MIXED = """
class Mixed:
    players = 3

    def __init__(self):
        self.seen = []

    def seat(self):
        return [1, (2, 0), [1], {0, 1, 2}][len(self.seen)]

    def moves(self, SEAT):
        return [f"{seat} a", f"{seat} b"]

    def play(self, move):
        self.seen.append(move)

    def winners(self):
        if len(self.seen) < 4:
            return None
        assert isinstance(self.seen[0], str) and [list(picks) for picks in self.seen[1:]] == [[0, 2], [1], [0, 1, 2]]
        assert all(pick.startswith(str(seat)) for picks in self.seen[1:] for seat, pick in picks.items())
        return [0 if self.seen[3][0].endswith("a") else 1 if self.seen[3][1].endswith("a") else 2]
"""


@pytest.mark.parametrize(("parameter", "first"), [("seat", "1"), ("seat=None", "None")])
@pytest.mark.parametrize("strategy", ["random", "casual", "heuristic"])
def test_turns_mix_and_a_record_lists_picks_by_rising_seat(command, parameter, first, strategy):
    Path("mixed.py").write_text(MIXED.replace("SEAT", parameter))
    play("mixed.py", strategy, 8, records="games.jsonl", out="run")
    for line in Path("games.jsonl").read_text().splitlines():
        assert [move.split()[0] for move in json.loads(line)["moves"]] == [first, *"021012"]
    assert command("replay games.jsonl").code == 0
    assert list(steelyard.show("run", 3).moves.seat) == [1, 0, 2, 1, 0, 1, 2]
    assert command("show run 3").out.count("(at the same time)") == 6


def test_a_record_may_stop_between_picks(command):
    Path("half.jsonl").write_text(
        '{"game": "seek.py", "moves": ["shed"]}\n{"game": "seek.py", "moves": ["shed", "attic"]}'
    )
    done = command("replay half.jsonl --suggest casual")
    assert "still running; length 1" in done.out
    assert "seat 1 picks now, and the legal moves are attic chest" in done.out


def test_a_cap_between_two_picks_leaves_the_game_unfinished():
    assert play("seek.py", "casual", 5, rules={"max_moves": 1}).unfinished == 5


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("picks[1].startswith(picks[0])", "picks.startswith('a')", "`play` gets a dict from seat to move. Here that"),
        ("picks[1].startswith(picks[0])", "picks == 'attic'", "compares its argument with a single move"),
        ("picks[1].startswith(picks[0])", "picks in ('attic', 'shed')", "compares its argument with a single move"),
        ("self.found = picks[1].startswith(picks[0])", "a, b = picks; self.found = a == b", "unpacks its argument"),
        ("return [0, 1]", "return [0, 1, 1]", "lists a seat twice"),
        ("return [0, 1]", "return [1, 2]", "the seats are 0 to 1"),
        ("return [0, 1]", "return [True, False]", "the seats are 0 to 1"),
        ("return [0, 1]", "return []", "gave no seat"),
        ("def moves(self, seat):", "def moves(self):\n        seat = 0", "Write `def moves(self, seat)`"),
        ('["attic chest", "attic beam", "cellar", "shed"]', "[]", "moves(1) gave no move"),
    ],
)
def test_a_slip_is_named(command, edited, old, new, told):
    game = edited("seek.py", (old, new))
    done = command(f"simulate {game} --strategy random --games 20 --workers 1")
    assert (done.code, told in done.err) == (2, True), done.err
    assert told in steelyard.verify(game, games=5).problem


@pytest.mark.parametrize(
    "sound",
    [
        "self.found = True",
        "a, b = picks; self.found = picks[a] == picks[b]",
        "self.found = picks == 'a' or {**picks}[0] > 'b'",
    ],
)
def test_a_sound_way_to_use_the_picks_is_not_refused(edited, sound):
    assert play(edited("seek.py", ("self.found = picks[1].startswith(picks[0])", sound)), "random", 20).games == 20


def test_verify_finds_a_fault_that_takes_two_picks(command, edited):
    game = edited(
        "hands.py", ("self.rounds -= 1", "self.rounds -= 1\n        assert [*picks.values()] != ['paper', 'rock']")
    )
    assert steelyard.verify(game, out=".").record["moves"] == ["paper", "rock"]
    assert "AssertionError" in command("replay edited-fault.jsonl").err


@pytest.mark.slow
def test_picks_count_as_choices_and_not_as_luck(edited):
    game = edited("seek.py", ("def play(self, picks):", "def play(self, picks, rng):\n        rng.random()"))
    [row] = steelyard.luck(game, strategy="random", games=20_000, workers=1).deal.itertuples()
    assert row.later_dice and row.low == 0 and row.high < 0.4


def test_a_true_simultaneous_draft_gets_no_warning_about_secret_choices():
    assert play("bazaar.py", "novice", 2).warnings == []
