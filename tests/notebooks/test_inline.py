"""Every public function, given a class: what it shows in a notebook, and the calls that its report prints."""

import html
import re
import sys
from pathlib import Path

import pytest

import steelyard
from steelyard.reports.sections import teller_of
from steelyard.reports.text import shells
from steelyard.reports.text.commands import command, with_games

EXAMPLES = Path(__file__).parents[2] / "examples"
FEW = {"strategy": "random", "games": 40, "workers": 1, "engine": "python"}
MARKED = '<img src="x"> & co'


def define(notebook, name):
    text = (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")
    main = notebook.run(text.replace('"bazaar.csv"', repr(str(EXAMPLES / "bazaar.csv"))))
    [kind] = [one for one in vars(main).values() if isinstance(one, type) and hasattr(one, "play")]
    kind.title = MARKED
    return kind


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "game", "more"),
    [
        ("check", "pig", {"rules": {"goal": 10}, "target": {"seat0": 0.6}}),
        ("sweep", "pig", {"vary": {"goal": [10, 12]}}),
        ("compare", "pig", {"change": {"goal": 10}}),
        ("tune", "pig", {"vary": {"head_start": [0, 2]}, "rules": {"goal": 10}}),
        ("cards", "bazaar", {}),
        ("factions", "guilds", {}),
        *((name, "pig", {"rules": {"goal": 10}}) for name in ("ranges", "luck", "leads", "usage")),
    ],
)
def test_a_question_takes_a_class_shows_its_answer_and_prints_a_call_that_repeats_it(notebook, question, game, more):
    result = getattr(steelyard, question)(define(notebook, game), **FEW | more)
    shown = result._repr_html_()
    assert "<table" in shown and MARKED in html.unescape(shown) and "<img" not in shown
    assert all(warning in html.unescape(shown) for warning in result.warnings)
    if question == "ranges":  # So few games give it no section.
        return
    line = next(teller_of(result).sections(result)).command
    again = eval(f"{line[:-1]}, workers=1, engine='python')", vars(notebook.main))
    assert again.metadata.key == result.metadata.key
    assert [table.to_csv() for table in again.tables.values()] == [table.to_csv() for table in result.tables.values()]


def test_a_function_is_written_by_its_name_in_a_call(notebook):
    pig, main = define(notebook, "pig"), notebook.main
    result = steelyard.tournament(pig, entrants=[main.hold_at, "random"], games=8, workers=1, engine="python")
    assert "entrants=[hold_at, 'random']" in next(teller_of(result).sections(result)).command
    run = steelyard.simulate(str(EXAMPLES / "pig.py"), **FEW | {"strategy": [main.hold_at, "random"]})
    assert eval(with_games(command("simulate", run.metadata), 40), vars(main)).digest == run.digest


@pytest.mark.slow
def test_the_tools_take_a_class_and_show_its_words_as_text(notebook):
    pig = define(notebook, "pig")
    run = steelyard.simulate(pig, out="kept", rules={"max_moves": 20}, **FEW)
    assert "cut off unfinished" in run._repr_html_()
    for found in (run, steelyard.games(pig), steelyard.show("kept", 0), steelyard.report("kept")):
        shown = found._repr_html_()
        assert "&amp;" in shown and '<img src="x"' not in shown
    assert "hold_at" not in steelyard.games(pig).strategies.index
    assert isinstance(page := steelyard.report("kept"), Path) and page.parent._repr_html_() is None
    training = steelyard.learn(pig, games=40, rules={"goal": 10}, against=notebook.main.hold_at, workers=1)
    assert "The player is at Pig-player.json" in training._repr_html_()


@pytest.mark.slow
def test_a_cluster_plays_a_class_and_its_bot(notebook):
    pytest.importorskip("distributed")
    pig = define(notebook, "pig")
    asked = FEW | {"strategy": notebook.main.hold_at, "games": 600}
    assert steelyard.simulate(pig, cluster="local", **asked).digest == steelyard.simulate(pig, **asked).digest


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\games\my.py", r"C:\games\my.py"),
        (r"C:\mes jeux\dé.py", r'"C:\mes jeux\dé.py"'),
        ("mcts,playouts=4", '"mcts,playouts=4"'),
        ("cards.Fish & Chips.cost=1", '"cards.Fish & Chips.cost=1"'),
        ("it's $5", "'it''s $5'"),
    ],
)
def test_on_windows_a_word_is_quoted_for_its_shells(monkeypatch, word, quoted):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = shells.join(["--rule", word])
    assert line == f"--rule {quoted}"


def test_on_windows_what_no_quotes_make_safe_is_a_python_call(notebook, monkeypatch):
    Path("100% $fun.py").write_text((EXAMPLES / "pig.py").read_text())
    metadata = steelyard.simulate("100% $fun.py", **FEW).metadata
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command("simulate", metadata)
    assert re.fullmatch(r"steelyard\.simulate\('100% \$fun\.py', strategy=.*\)", line)
