"""Games and strategies that are given as classes and functions, from cells that are run in this process."""

import ast
import importlib
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import steelyard

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME = """
class Game:
    def __init__(self):
        self.seat, self.moves, self.winners = 0, [0, 1], None

    def play(self, move):
        self.winners = [int({})]
"""


def play(game, **more):
    return steelyard.simulate(game, **{"strategy": "random", "games": 20, "workers": 1} | more)


def winner(game, **more):
    return play(game, **more).seats["wins"].idxmax()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tictactoe", "pig", "tricks", "bazaar", "levee", "guilds"])
def test_each_example_as_cells_plays_the_games_of_its_file(notebook, monkeypatch, name):
    monkeypatch.chdir(EXAMPLES)
    text = (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")
    main = notebook.run(*map(ast.unparse, ast.parse(text).body))
    [kind] = [one for one in vars(main).values() if isinstance(one, type) and hasattr(one, "play")]
    run = play(kind, engine="native")
    assert (run.digest, run.interpreted) == (play(f"{name}.py", engine="python").digest, 0)


RICH = """
from __future__ import annotations
# cell
import abc, enum, functools, math
from collections import namedtuple
from dataclasses import dataclass, field
from typing import Annotated, Generic, NamedTuple, TypeVar

class Suit(enum.Enum):
    RED = "r", 1
    BLUE = "b", 2
    AZURE = "b", 2

    def __init__(self, letter, worth):
        self.worth = worth

    def beats(self):
        return BEATS[self]

class Mark(enum.IntFlag):
    LOW = enum.auto()
    HIGH = enum.auto()

BEATS = {Suit.RED: Suit.BLUE, Suit.BLUE: Suit.RED}
Spot = namedtuple("Spot", "x y", defaults=[0])
T = TypeVar("T")
# cell
@dataclass(frozen=True, slots=True)
class Card:
    suit: Suit
    rank: int = 1

    @property
    def worth(self):
        return BONUS.get(self, 0) + self.rank * self.suit.worth + math.floor(1.5)

class Take(NamedTuple):
    card: Card
    spot: Spot = Spot(1)

@dataclass
class Hand(Generic[T]):
    cards: list = field(default_factory=list)
# cell
DECK = [Card(suit, rank) for suit in Suit for rank in (1, 2, 3)]
BONUS = {Card(Suit.RED, 2): 3}
WORDS = {"ash", "elm", "oak", "yew"}
KINDS = []

@functools.cache
def triangle(n):
    return n and n + triangle(n - 1)
# cell
class Base(abc.ABC):
    def __init_subclass__(cls):
        KINDS.append(cls)

    def __init__(self):
        self.turn = 0

    def seat(self):
        return self.turn % 2

    @abc.abstractmethod
    def moves(self): ...
# cell
class Game(Base):
    def __init__(self, rounds: Annotated[int, range(1, 4)] = 2):
        super().__init__()
        self.rounds, self.left, self.hands = rounds, list(DECK), [Hand(), Hand()]

    def moves(self):
        return [Take(card) for card in self.left]

    def play(self, move, rng):
        assert len(KINDS) == 1 and "oak" in WORDS and Suit.AZURE is Suit.BLUE and Mark.HIGH == 2
        self.left.remove(move.card)
        self.hands[self.seat()].cards.append(move.card if rng.random() < 0.8 else Card(move.card.suit.beats()))
        self.turn += 1

    def scores(self):
        return [sum(triangle(card.worth) for card in hand.cards) for hand in self.hands]

    def winners(self):
        return [self.scores().index(max(self.scores()))] if self.turn == 2 * self.rounds else None
# cell
def blue(view, moves, rng):
    return rng.choice([move for move in moves if move.card.suit is Suit.BLUE and move.card in DECK] or moves)
"""


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["native", "python"])
def test_all_that_a_game_and_its_bot_use_reaches_the_workers(notebook, engine):
    Path("game.py").write_text(RICH)
    main = notebook.run(*RICH.split("# cell"))
    run = play(main.Game, strategy=[main.blue, "random"], games=3000, workers=2, engine=engine)
    assert (run.engine, run.interpreted) == (engine, 0)
    assert run.digest == play("game.py", strategy=["blue", "random"], games=3000, engine="python").digest


def test_neither_playing_nor_running_cells_again_nor_other_globals_change_a_games_identity(notebook):
    def identity():
        run = play(notebook.main.Game, strategy=notebook.main.blue, engine="python", games=4)
        return run.metadata.key, run.digest

    cells = RICH.split("# cell")
    notebook.run(*cells)
    first = identity()
    notebook.run("import threading; LOCK = threading.Lock(); Game().scores(); Mark(3); repr(DECK)")
    assert identity() == first
    for cell in cells[1:3]:  # The deck now holds cards of a class that has lost its name.
        notebook.run(cell)
        assert identity() == first
    notebook.restart()
    notebook.run(*(f"# A comment.\n\n{cell}" for cell in cells))
    assert identity() == first


@pytest.mark.slow
def test_a_script_without_a_guard_runs_once_and_resumes_in_another_start_of_python(tmp_path, monkeypatch):
    call = "steelyard.simulate(Game, strategy=blue, games=int(sys.argv[1]), workers=2, engine='python', out='kept')"
    (tmp_path / "script.py").write_text(f"{RICH}\nimport steelyard, sys\nprint('once', {call}.games)")
    for seed, games in (("1", "10"), ("2", "900")):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        done = subprocess.run([sys.executable, "script.py", games], cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout, done.stderr.count("once")) == (f"once {games}\n", 0), done.stderr


CHANGES = {
    "a constant": ("WHO = 0", "WHO", "WHO = 1"),
    "a list, in place": ("WHO = [[0]]", "WHO[0][0]", "WHO[0][0] = 1"),
    "a helper": ("def who(): return 0", "who()", "def who(): return 1"),
    "a helper's default": ("def who(n=0): return n", "who()", "def who(n=1): return n"),
    "behind a cache": ("import functools\nW = 0\nwho = functools.cache(lambda: W)\nwho()", "who()", "W = 1"),
    "an attribute": ("class Rules: who = 0", "Rules.who", "Rules.who = 1"),
    "the class's own": ("", "getattr(self, 'who', 0)", "Game.who = 1"),
    "an array": ("import numpy\nWHO = numpy.zeros(3)", "WHO[2]", "WHO[2] = 1"),
    "a DataFrame": ("import pandas\nWHO = pandas.DataFrame({'a': [0]})", "WHO.a[0]", "WHO.loc[0, 'a'] = 1"),
    "a TypedDict": ("import typing\nclass D(typing.TypedDict): who: int\nW = 0", "D(who=W)['who']", "W = 1"),
    "a dispatcher": ("import functools\nf = functools.singledispatch(lambda x: 0)", "f(1)", "f.register(int, abs)"),
    "by its name": ("WHO = 0", "globals().get('W' + 'HO', 0)", "WHO = 1"),
    "a file read in play": (
        "from pathlib import Path\nPath('w').write_text('0')",
        "Path('w').read_text()",
        "Path('w').write_text('1')",
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_anything_that_the_game_uses_is_played_and_kept_work_is_refused(notebook, change):
    before, expression, after = CHANGES[change]
    main = notebook.run(before, GAME.format(expression))
    assert winner(main.Game, out="kept") == 0
    notebook.run(after)
    assert winner(main.Game) == 1
    with pytest.raises(steelyard.InputError, match="has changed since"):
        winner(main.Game, out="kept")


@pytest.mark.filterwarnings("error::steelyard.SteelyardWarning")
@pytest.mark.parametrize("is_class", [True, False], ids=["class", "file"])
@pytest.mark.parametrize("change", ["a constant", "a list, in place", "a helper", "behind a cache"])
def test_so_is_a_change_to_what_a_strategy_uses(notebook, change, is_class):
    before, expression, after = CHANGES[change]
    Path("game.py").write_text(GAME.format("move"))
    main = notebook.run(GAME.format("move"), before, f"def bot(view, moves, rng): return {expression}")
    game = main.Game if is_class else "game.py"
    assert winner(game, strategy=main.bot, out="kept") == 0
    notebook.run(after)
    assert winner(game, strategy=main.bot) == 1
    with pytest.raises(steelyard.InputError, match=r"The strategy bot is not the code .* has changed since"):
        winner(game, strategy=main.bot, out="kept")
    notebook.run(before)
    assert winner(game, strategy=main.bot, out="kept", games=30) == 0


def test_advice_about_a_class_is_a_call_in_python(notebook):
    main = notebook.run(GAME.format("move"))
    with pytest.raises(steelyard.InputError, match=r"`steelyard.games\(Game\)`.*\n.*the function itself"):
        play(main.Game, strategy="bot")
    with pytest.raises(steelyard.InputError, match=r"`steelyard.games\(Game\)` to list its rules"):
        play(main.Game, rules={"goal": 1})


def test_a_memo_is_filled_only_in_the_copy(notebook):
    main = notebook.run("MEMO = {}", GAME.format("MEMO.setdefault(move, move)"))
    assert play(main.Game, out="kept").games < play(main.Game, out="kept", games=30).games
    assert main.MEMO == {}


@pytest.mark.parametrize(
    ("old", "user", "holder"),
    [
        ("class Base: who = 0", GAME.format("self.who").replace("Game:", "Game(Base):"), "Game"),
        ("def who(): return 0", "EFFECTS = [who]\n" + GAME.format("EFFECTS[0]()"), "EFFECTS"),
    ],
)
def test_what_was_made_from_an_edited_cell_is_refused_until_it_is_made_again(notebook, old, user, holder):
    main = notebook.run(old, user, old.replace("0", "1"))
    with pytest.raises(steelyard.InputError, match=f"`{holder}` still has the old one"):
        play(main.Game)
    assert winner(notebook.run(user).Game) == 1


def test_an_old_version_may_be_kept_on_purpose(notebook):
    main = notebook.run(GAME.format(0), "Old = Game", GAME.format(1), "class Game(Game): title = 'New'")
    assert [winner(main.Old), winner(main.Game)] == [0, 1]


def test_an_edited_table_is_read_again_unless_its_old_rows_are_held(notebook):
    Path("cards.csv").write_text("name,who\nAce,0\n")
    game = GAME.format("self.cards['Ace'].who").replace("(self):", "(self, cards=CARDS):\n        self.cards = cards")
    main = notebook.run("CARDS = steelyard.table('cards.csv')\nDECK = CARDS.deck()", game)
    assert [winner(main.Game), winner(main.Game, rules={"cards.Ace.who": 1})] == [0, 1]
    Path("cards.csv").write_text("name,who\nAce,1\n")
    with pytest.warns(steelyard.SteelyardWarning, match="cards.csv has changed"):
        assert winner(main.Game) == 1
    with pytest.raises(steelyard.InputError, match="`DECK` still has its old rows"):
        play(notebook.run(game.replace("self.cards['Ace']", "DECK[0]")).Game)
    with pytest.raises(steelyard.InputError, match="line 8 reads CARDS"):
        notebook.run("CARDS = steelyard.table('cards.csv')", game.replace("self.cards['Ace']", "CARDS['Ace']"))
        play(main.Game, rules={"cards.Ace.who": 0})


def test_a_class_within_a_function_keeps_its_closure(notebook):
    main = notebook.run(f"def make(who):\n{textwrap.indent(GAME.format('who'), '    ')}\n    return Game")
    runs = [play(main.make(who), engine="native") for who in (0, 1, 0)]
    assert [run.seats["wins"].idxmax() for run in runs] == [0, 1, 0]
    assert runs[0].metadata.key == runs[2].metadata.key != runs[1].metadata.key


def test_an_imported_class_plays_as_it_is_in_memory_and_is_refused_after_an_edit(notebook, monkeypatch):
    Path("rulebook.py").write_text("WHO = 0\nclass Card: pass\n")
    text = "from rulebook import Card\n" + GAME.format("self.who()") + "\n    card = Card\n    def who(self):\n"
    Path("mygame.py").write_text(text + "        import rulebook\n        return rulebook.WHO\n")
    Path("bots.py").write_text("import rulebook\ndef bot(view, moves, rng): return 0\n")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    main = notebook.run("import mygame, rulebook")
    try:
        assert winner(main.mygame.Game) == 0
        main.rulebook.WHO = 1
        assert winner(main.mygame.Game) == 1
        with pytest.raises(steelyard.InputError, match="give the function itself"):
            play(main.mygame.Game, strategy="bots.py:bot")
        Path("mygame.py").write_text(GAME.format(0))
        with pytest.raises(steelyard.InputError, match=r"mygame\.py has changed since Python imported it"):
            play(main.mygame.Game)
        assert winner(importlib.reload(main.mygame).Game) == 0
    finally:
        del sys.modules["mygame"], sys.modules["rulebook"]


def test_a_class_without_source_plays_in_python_and_says_why(notebook, capsys):
    exec(GAME.format(1), names := {})
    run = play(names["Game"])
    assert (run.engine, run.seats["wins"].idxmax()) == ("python", 1)
    assert re.search("because the text of .*Game.* cannot be found", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("before", "expression", "message"),
    [
        ("import threading\nLOCK = threading.Lock()", "LOCK.locked()", "Game uses `LOCK` that cannot be sent"),
        ("", "1 // 0", r"line 7: self.winners = \[int\(1 // 0\)\]\nZeroDivisionError"),
        ("from random import randrange", "randrange(2)", "global `random`"),
        ("SEEN = []", "SEEN.append(0) or len(SEEN) % 2", "`SEEN`"),
        ("WORDS = {'a', 'bb', 'c', 'dd'}", "len(next(iter(WORDS))) - 1", "order of a set"),
        ("", "len([*{'a', 'bb', 'c', 'dd', str(move)}][0]) - 1", "order of a set"),
    ],
)
def test_faults_are_named_as_for_a_file(notebook, before, expression, message):
    with pytest.raises(steelyard.InputError, match=message):
        play(notebook.run(before, GAME.format(expression)).Game)


def test_what_is_no_class_is_refused(notebook):
    main = notebook.run(GAME.format(0), "class Empty: pass")
    for given, message in (
        (main.Game(), r"as Game and not Game\(\)"),
        (len, "is a class"),
        (main.Empty, "still needs"),
    ):
        for function in (steelyard.simulate, steelyard.report, steelyard.verify, steelyard.games):
            with pytest.raises(steelyard.InputError, match=message):
                function(given)


def test_kept_games_and_records_open_wherever_the_class_is_defined(notebook):
    cells = GAME.format("move").replace("Game", "Corvus"), "def bot(view, moves, rng): return 1"
    main = notebook.run(*cells)
    run = play(main.Corvus, strategy=main.bot, out="kept", records="games.jsonl")
    assert (run.metadata.game, run.metadata.game_spec, run.metadata.game_path) == ("Corvus", "class Corvus", None)
    notebook.restart()
    notebook.run(*cells)
    assert steelyard.load("kept").digest == run.digest
    assert steelyard.show("kept", 3).record["moves"] == ["1"]
    assert steelyard.replay("games.jsonl").ok.all()
    Path("other.jsonl").write_text(Path("games.jsonl").read_text().replace("Corvus", "Unknown"))
    with pytest.raises(steelyard.InputError, match="class Unknown, which was given in Python and has no file"):
        steelyard.replay("other.jsonl")


@pytest.mark.parametrize("path", [r"C:\games\my.py", r"C:\mes jeux\dé.py", "C:/Spiele für alle/my.py"])
def test_a_strategys_path_may_have_a_drive_spaces_and_accents(notebook, path):
    if sys.platform == "win32":  # Elsewhere, such a path is an odd name in the current folder.
        path = str(Path.cwd() / path[3:])
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("def bot(view, moves, rng, who=0): return who")
    Path("game.py").write_text(GAME.format("move"))
    assert winner("game.py", strategy=["random", f"0={path}:bot,who=1"], out="kept") == 1
    assert steelyard.show("kept", 0).record["moves"] == ["1"]
    with pytest.raises(steelyard.InputError, match=re.escape(f"as in {path}:choose")):
        play("game.py", strategy=path)


@pytest.mark.slow
def test_a_compiled_strategy_notices_a_constant_that_its_helper_uses(notebook):
    helper = "@steelyard.compiled\ndef pick(count): return count - 1 if LAST else 0"
    main = notebook.run(
        "LAST = 0", helper, "@steelyard.compiled\ndef bot(view, moves, rng): return moves[pick(len(moves))]"
    )
    for last in (0, 1):
        main.LAST = last
        plain = play(EXAMPLES / "tictactoe_compiled.py", strategy=lambda view, moves, rng, last=last: moves[-last])
        assert play(EXAMPLES / "tictactoe_compiled.py", strategy=main.bot).digest == plain.digest


@pytest.mark.slow
def test_players_are_trained_again_only_after_a_change(notebook, capsys):
    def trains(*cells):
        play(notebook.run(*cells).Game, strategy="learned,games=20,learners=1")
        return "This is done only once" in capsys.readouterr().err

    # The time makes it a game that no earlier run of the tests has left in the cache.
    cells = f"WHO = 0, {time.time()}", GAME.format("move or WHO[0]")
    assert trains(*cells)
    notebook.restart()
    assert [trains(*cells), trains("WHO = 1, *WHO[1:]")] == [False, True]


def test_a_function_from_before_its_module_was_reloaded_is_refused(notebook, monkeypatch):
    Path("aids.py").write_text("def who(): return 0\n")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    main = notebook.run("from aids import who", GAME.format("who()"))
    try:
        assert winner(main.Game) == 0
        Path("aids.py").write_text("def who(): return 0 + 1\n")
        importlib.reload(sys.modules["aids"])
        with pytest.raises(steelyard.InputError, match=r"who has been defined anew.*Import it again"):
            play(main.Game)
        assert winner(notebook.run("from aids import who").Game, engine="native") == 1
    finally:
        del sys.modules["aids"]


@pytest.mark.slow
def test_each_version_of_a_class_gets_its_own_report(notebook):
    def folder(who):
        game = notebook.run(GAME.format(who)).Game
        return steelyard.report(game, strategy="random", effort="quick", games=20, engine="python").parent.name

    first, second, again = map(folder, (0, 1, 0))
    assert first == again == "Game-report" and second.startswith("Game-report-")
