"""A designer's fault is refused with its cause where it could change the answer, and only there."""

from pathlib import Path

import pytest

import steelyard
from support import DATA

SAMPLE = "        piles = [self.stock, *(hand for other, hand in enumerate(self.hands) if other != seat)]\n"
MOVES = "    def moves(self):\n"
COPY = "    def copy(self):\n        twin = {}\n        twin.banked = self.banked[:]\n        return twin\n\n" + MOVES
GOAL = "self.goal = goal"
FAULTY = {
    "a shallow copy": ("share `self.pos`", "shallow_copy.py"),
    "state on the class": ("share `Game.pos`", "class_state.py"),
    "state in the module": (
        "share `POS`",
        "class_state.py",
        ("class Game:\n    pos = [0, 0]", "POS = [0, 0]\n\n\nclass Game:"),
        ("self.pos", "POS"),
    ),
    "a copy that forgets": (
        "leave something out",
        "pig.py",
        (MOVES, COPY.format("Pig()")),
    ),
    "pieces told apart by identity": (
        "with `is`",
        "pig.py",
        ("class Pig:", "FAIR = [6]\n\n\nclass Pig:"),
        (GOAL, f"{GOAL}\n        self.die = FAIR"),
        ("randint(1, 6)", "randint(1, 6 if self.die is FAIR else 2)"),
    ),
    "a start player who alternates": (
        "keeps `Pig.played` between games",
        "pig.py",
        ('title = "Pig"', "played = 0"),
        (
            "        if max(self.banked) >= goal:",
            "        Pig.played += 1\n        self.turn = Pig.played % 2\n        if False:",
        ),
    ),
    "a bank that runs dry after many games": (
        "keeps `BANK` between games",
        "pig.py",
        ("class Pig:", "BANK = [6000]\n\n\nclass Pig:"),
        ("+= self.at_stake\n", "+= self.at_stake * (1 + (BANK[0] < 0))\n            BANK[0] -= self.at_stake\n"),
    ),
    "the global random in sample": ("global `random`", "sample_global_random.py"),
    "a generator of its own in sample": ("same seed", "sample_global_random.py", ("random.sh", "random.Random().sh")),
    "a fixed seed in sample": ("`view` hides", "sample_global_random.py", ("random.sh", "random.Random(1).sh")),
    "sample forgets a hand": ("keeps the real `self.hands", "sample_forgets_hand.py"),
    "sample forgets the stock": ("keeps the real `self.hands", "tricks.py", ("[self.stock, *(hand for", "[*(hand for")),
    "sample does nothing": ("keeps the real", "tricks.py", (SAMPLE, "        return\n")),
    "sample shuffles a slice": ("keeps the real", "tricks.py", (SAMPLE, "        return rng.shuffle(self.stock[:])\n")),
    "sample serves only seat 0": (
        "from seat 1",
        "tricks.py",
        (SAMPLE, f"        if seat:\n            return\n{SAMPLE}"),
    ),
    "sample deals the mover's hand": ("legal moves of seat", "tricks.py", (" if other != seat", "")),
    "sample forgets a secret choice": ("`self.picks", "sealed_bids.py", ("self.picks and seat == 1", "False")),
    "the order of a set": ("order of a set", "set_order.py"),
}
SOUND = {
    "a memo on the class": (
        "tictactoe.py",
        ('title = "Tic-tac-toe"', "memo = {}"),
        ("return self.played % 2", "return self.memo.setdefault(self.played, self.played % 2)"),
    ),
    "a log that copies share": (
        "pig.py",
        (GOAL, f"{GOAL}\n        self.log = []"),
        ('        if move == "hold":', '        self.log.append(move)\n        if move == "hold":'),
        (MOVES, COPY.format("__import__('copy').copy(self)")),
    ),
    "a count of games in the module": (
        "pig.py",
        ("class Pig:", "SEEN = []\n\n\nclass Pig:"),
        (GOAL, f"{GOAL}\n        SEEN.append(1)"),
    ),
    "a secret that can be deduced": (
        "sample_forgets_hand.py",
        ("rng.sample(range(6), 6)", "rng.sample(range(2), 2)"),
        ("rng.shuffle(self.stock)", "pass"),
    ),
    "a record of the deal that bears on nothing": (
        "tricks.py",
        ("        self.played = [", "        self.first = [hand[:] for hand in self.hands]\n        self.played = ["),
    ),
    "sets of numbers, and sorted sets of words": (
        "tricks.py",
        ("rng.sample(DECK, len(DECK))", "[sorted(set(DECK))[n] for n in rng.sample(list(set(range(18))), 18)]"),
    ),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_fault_is_refused_with_its_cause(case, write, fault):
    cause, *game = FAULTY[fault]
    done = case(f"simulate {write('game.py', *game)} --out kept")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert not Path("kept").exists()


FROM_THE_MANUAL = {
    "bluff_cups": "differently each time from the same seed",
    "ferry_deck_order": "keeps the real order of `self.deck`",
    "guild_charters": "keeps `Guild.charters` between games",
    "mutineer_index": "keeps the real `self.mutineer`",
    "third_cup": "keeps the real `self.cups",
    "orchard_slice": "share `self.fruit`",
}


@pytest.mark.parametrize("name", FROM_THE_MANUAL)
def test_a_faulty_game_written_from_the_manual_is_refused(case, name):
    done = case(f"simulate {DATA}/cases/faulty/{name}.py --games 2")
    assert (done.code, FROM_THE_MANUAL[name] in done.err) == (2, True)


@pytest.mark.parametrize("path", sorted((DATA / "cases" / "sound").glob("*.py")), ids=lambda path: path.stem)
def test_a_sound_game_written_from_the_manual_plays_without_a_word(case, path):
    done = case(f"simulate {path} --games 2")
    assert (done.code, "Warning" in done.err) == (0, False)


@pytest.mark.parametrize(("name", "part"), [("open_market", "market"), ("turned_trump", "")])
def test_a_view_that_leaves_out_what_lies_open_is_not_refused(case, name, part):
    done = case(f"simulate {DATA}/cases/lazy/{name}.py --games 2")
    assert (done.code, f"Warning: `sample` keeps the real `self.{part}" in done.err) == (0, True)


def test_what_may_lie_open_is_only_warned_of_and_verify_warns_too(case, write):
    write("game.py", "tricks.py", ('"R" if red_is_trump else None', 'rng.choice("RGB")'))
    for done in (case("simulate game.py --games 2"), case("verify game.py --games 5")):
        assert (done.code, "Warning: `sample` keeps the real `self.trump`" in done.out + done.err) == (0, True)


@pytest.mark.parametrize("name", ["sample_global_random", "sample_forgets_hand", "set_order"])
def test_verify_finds_it_too(case, name):
    assert case(f"verify {name}.py --games 5").code == 1


@pytest.mark.parametrize(
    "line",
    [
        "check",
        "sweep --vary max_moves=50,60",
        "compare --change max_moves=50",
        "tournament",
        "tune --vary max_moves=50",
        "report",
    ],
)
def test_every_command_refuses_it(case, line):
    done = case(f"{line} shallow_copy.py")
    assert (done.code, "share `self.pos`" in done.err) == (2, True)


@pytest.mark.parametrize("name", SOUND)
def test_an_unusual_but_sound_game_plays_without_a_word(case, write, name):
    done = case(f"simulate {write('game.py', *SOUND[name])} --games 4 --engine python")
    assert (done.code, done.err) == (0, "")


@pytest.mark.parametrize("name", ["shallow_copy", "class_state", "sample_global_random", "sample_forgets_hand"])
def test_a_fault_that_only_a_search_would_feel_lets_random_players_play(case, name):
    assert case(f"simulate {name}.py --strategy random --games 50").code == 0


@pytest.mark.slow
def test_state_on_the_class_gives_the_same_games_when_runs_overlap(case):
    vary = {"max_moves": "100..139"}
    cells = steelyard.sweep("class_state.py", vary=vary, strategy="random", games=1000, workers=4).cells
    assert cells["digest"].nunique() == 1


def test_state_on_the_class_is_refused_for_a_strategy_only_if_it_plays_on_its_copy(case, write):
    write(
        "bots.py",
        "def calm(view, moves, rng):\n    return moves[0]\n\n\n"
        "def tries(view, moves, rng):\n    view.play('run', rng)\n    return 'run'\n",
    )
    assert case("simulate class_state.py --strategy bots.py:calm --games 4").code == 0
    assert "shares `Game.pos`" in case("simulate class_state.py --strategy bots.py:tries --games 4").err


def test_a_fault_under_one_option_is_refused_only_there(case, write):
    edits = (
        ("__init__(self)", "__init__(self, mode: str = 'safe')"),
        ("= [0, 0], 0", "= [0, 0], 0\n        self.mode = mode"),
    )
    write(
        "game.py",
        "shallow_copy.py",
        *edits,
        ("copy.copy(self)", "(copy.deepcopy if self.mode == 'safe' else copy.copy)(self)"),
    )
    assert [case(f"simulate game.py --games 2 --rule mode={mode}").code for mode in ("safe", "quick")] == [0, 2]


def test_a_set_whose_order_is_shuffled_away_plays_with_a_warning(case, write):
    write("deck.py", "DECK = list({f'{suit}{rank}' for suit in 'RGB' for rank in range(1, 7)})\n")
    write("game.py", "tricks.py", ("DECK = [f", "from deck import DECK\n\n_ = [f"))
    for games in (20, 3000):
        run = steelyard.simulate("game.py", strategy="random", games=games, out="kept", workers=2)
        assert "order of a set" in run.warnings[0]
        assert "deck.py, line 1" in run.warnings[0]


@pytest.mark.parametrize(
    "name", ["bazaar", "climb", "deckbuilder", "draft", "duel", "guilds", "kalah", "levee", "workers"]
)
@pytest.mark.slow
def test_no_prototype_is_refused_or_suspected(shared, name):
    strategy = "mcts,playouts=1,horizon=1" if name not in ("guilds", "levee") else "random"
    run = steelyard.simulate(shared / "prototypes" / f"{name}.py", strategy=strategy, games=1, workers=1)
    assert ["simultaneous" in warning for warning in run.warnings] == [True] * (name in ("bazaar", "draft"))
