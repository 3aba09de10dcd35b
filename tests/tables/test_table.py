"""`steelyard.table`: its rows, its cells as rule options, both engines, and kept work."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import cloudpickle
import pytest

import steelyard
from steelyard import InputError
from steelyard.analysis.request.config import Config
from steelyard.simulator.native import machine

ROOT = Path(__file__).parents[2]
BAZAAR, BOOKS = str(ROOT / "examples" / "bazaar.py"), ROOT / "tests" / "data" / "tables"


def play(game, strategy="random", games=200, **more):
    return steelyard.simulate(game, games=games, strategy=strategy, workers=1, **more)


@pytest.fixture
def table(tmp_path):
    def read(text, **more):
        (path := tmp_path / "cards.csv").write_text(text, encoding="utf-8")
        return steelyard.table(path, **more)

    return read


def test_a_row_has_its_columns_and_is_known_by_its_id(table):
    cards = table("Qty,Name,Victory Points,Kind\n2,Tea,1,Plain\n0,Bao,3,Pair\n1,Dragon,9,Plain\n")
    tea = cards["Tea"]
    assert (tea.victory_points, tea.kind, tea.qty, str(tea), f"{[tea]}") == (1, "Plain", 2, "Tea", "[Tea]")
    assert list(map(str, cards)) == ["Tea", "Bao", "Dragon"]
    assert list(map(str, sorted(cards))) == ["Bao", "Dragon", "Tea"]
    assert cards.deck() == [tea, tea, cards["Dragon"]]
    assert cards.deck() is not cards.deck()
    assert (len(cards), "Tea" in cards, tea in cards, "Coffee" in cards, cards[tea]) == (3, True, True, False, tea)
    with pytest.raises(KeyError, match="Did you mean 'Dragon'"):
        cards["Dragn"]
    with pytest.raises(AttributeError, match="cannot be changed"):
        tea.kind = "Pair"


def test_numbers_as_ids_sort_as_numbers(table):
    cards = table("id,points\n10,1\n9,2\n-3,0\n")
    assert [row.id for row in sorted(cards)] == [-3, 9, 10]
    assert cards[9] is cards["9"]


def test_rows_are_equal_if_they_hold_the_same_and_survive_any_copy(table):
    one, same, other = (table(text)["A"] for text in ("name,n\nA,1\nB,2\n", "n,name\n3,C\n1,A\n", "name,n\nA,2\nB,2\n"))
    assert one == same == copy.deepcopy(one) == pickle.loads(pickle.dumps(one)) != other
    assert len({one, same, other}) == 2


def test_a_set_of_rows_has_one_order_in_every_start():
    code = f"import steelyard; print(set(steelyard.table({str(Path(BAZAAR).with_suffix('.csv'))!r})))"
    runs = [subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout for _ in range(2)]
    assert runs[0] == runs[1]
    assert b"Dragon" in runs[0]


@pytest.mark.parametrize("strategy", ["random", "thrifty"])
def test_three_formats_and_two_engines_give_one_digest(strategy):
    usual = play(BAZAAR, strategy, engine="python")
    for book in ("bazaar.xlsx", "bazaar.ods"):
        run = play(BAZAAR, strategy, rules={"cards": BOOKS / book}, engine="native")
        assert (run.digest, run.interpreted, run.metadata.key) == (usual.digest, 0, usual.metadata.key)


def test_rows_compare_and_sort_natively_as_in_python(draft):
    order = "sorted(set(self.row) | {max(self.row)}, reverse=self.row[0] >= self.row[1])"
    game = draft(("sorted(set(self.row))", order), Fig=9)
    native, python = (play(game, engine=engine) for engine in ("native", "python"))
    assert (native.digest, native.interpreted) == (python.digest, 0)


def test_a_cell_as_an_option_plays_as_the_edited_file_does(draft, command):
    edited = play(draft(Fig=9)).digest
    game = draft()
    assert play(game).digest != edited
    Path("house.toml").write_text("cards.Fig.points = 9\n")
    for flags in ("--rule cards.Fig.points=9", "--rule 'cards.fig.Points= 9.0'", "--rules house.toml"):
        assert command(f"simulate {game} --games 200 --strategy random --json {flags}").json()["digest"] == edited
    swept = steelyard.sweep(game, vary={"cards.Fig.points": "5,9"}, games=200, strategy="random", workers=1).to_dict()
    assert (swept["cells"][1]["digest"], swept["cells"][1]["changes"]) == (edited, {"cards.Fig.points": 9})
    compared = steelyard.compare(game, change={"cards.Fig.points": 9}, games=200, strategy="random", workers=1)
    assert compared.after["digest"] == edited


def test_a_cell_of_codex_is_an_option_too():
    compared = steelyard.compare("codex", change={"cards.7.points": 9}, games=200, strategy="random", workers=1)
    assert "\n7,resource,fungi,fungi,insect,manuscript,empty,9," in compared.after["rules"]["cards"]
    assert compared.before["digest"] != compared.after["digest"]


def test_a_card_named_like_a_formula_can_be_named_on_the_command_line(draft, command):
    game = draft()
    Path("draft.csv").write_text(Path("draft.csv").read_text().replace("Fig", "=A1+1"))
    done = command(f"simulate {game} --games 9 --strategy random --json --rule cards.=A1+1.points=7")
    assert "\n'=A1+1,7,2\n" in done.json()["rules"]["cards"]


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("cards.Fog.points", 1, "no row 'Fog'. Did you mean 'Fig'?"),
        ("cards.Fig.pionts", 1, "no column 'pionts'. Did you mean 'points'?"),
        ("card.Fig.points", 1, "no table 'card'. Did you mean 'cards'?"),
        ("cards.points", 1, "TABLE.ROW.COLUMN"),
        ("cards.Fig.points", "many", "that column holds numbers"),
        ("cards.Fig.copies", -1, "copies should be a whole number"),
        ("cards", "absent.xlsx", "absent.xlsx"),
    ],
)
def test_a_mistyped_cell_is_named(draft, name, value, said):
    with pytest.raises(InputError) as caught:
        play(draft(), rules={name: value})
    assert said in str(caught.value)


def test_a_changed_cell_translates_nothing(draft):
    def translated(rules):
        with patch.object(machine, "translate", side_effect=machine.translate) as translate:
            assert play(game, games=20, rules=rules).engine == "native"
        return [call.args[1].home.__qualname__ for call in translate.call_args_list]

    game = draft()
    assert "Draft.__init__" in translated({})
    assert translated({"cards.Fig.points": 9}) == []


def test_a_table_that_is_also_read_as_a_global_cannot_change_unnoticed(draft):
    shared = (
        ("class Draft:", 'CARDS = steelyard.table("draft.csv")\n\n\nclass Draft:'),
        ('=steelyard.table("draft.csv"),', "=CARDS,"),
    )
    rules = {"cards.Fig.points": 9}
    assert play(draft(*shared), rules=rules).warnings == []
    with pytest.raises(InputError, match=r"line 22 reads CARDS"):
        play(draft(*shared, ("+= card.points", "+= CARDS[str(card)].points")), rules=rules)
    game = draft(*shared, ("key=lambda card: card.points", "key=lambda card: CARDS[str(card)].points"))
    assert ["reads CARDS" in warning for warning in play(game, rules=rules).warnings] == [True]
    assert play(game).warnings == []


def test_a_class_may_list_its_own_components_or_none(draft):
    def listing(components):
        return draft(("class Draft:", f"class Draft:\n    components = {components}"))

    assert play(listing("[]")).metadata.components == []
    rules = {"cards": "name,points,copies\nFig,5,4\nYam,5,4\n"}
    assert play(listing('["Fig"]'), rules=rules).warnings[0].startswith("The class's `components` leave out Yam,")


def test_a_changed_cell_loses_no_warning_and_tells_of_formulas(draft):
    game = draft()
    Path("draft.csv").write_text(Path("draft.csv").read_text().replace("Nut,5", "Nut,"))
    [warning] = play(game).warnings
    assert play(game, rules={"cards.Fig.points": 9}).warnings == [warning]
    game = draft(("cards.deck()", "list(cards) * 9"), ("card.points", "card.cost"))
    rules = {"cards": f"{BOOKS / 'untidy.xlsx'}#Cards"}
    told = "The formulas in cards.victory_points keep their saved values when a cell is changed here."
    assert told not in play(game, rules=rules).warnings
    assert told in play(game, rules=rules | {"cards.Tea.cost": 2}).warnings


def test_a_missing_column_is_named_with_those_that_are_there(draft):
    game = draft()
    Path("draft.csv").write_text(Path("draft.csv").read_text().replace("points", "Glory"))
    with pytest.raises(InputError, match=r"has no column points\. It has name, copies, glory"):
        play(game)


def test_factions_may_be_rows_and_follow_their_cells(game):
    run = play(game("duel"), games=1200, rules={"clans.gale.power": 30})
    assert run.factions.loc["gale", "rate"] == 1


def test_kept_work_holds_its_table_and_is_matched_to_the_contents(draft):
    first = play(game := draft(Fig=9), out="run")
    assert "Fig,9,2" in Path("run/cards.csv").read_text()
    Path("draft.csv").write_text("My cards\n\n" + Path("draft.csv").read_text().replace(",", ";"))
    assert play(game, out="run").digest == first.digest
    draft(Fig=8)
    with pytest.raises(InputError, match=r"Fig,9,2.*Fig,8,2"):
        play(game, out="run")
    assert steelyard.show("run", 3).warnings == []


def test_a_table_that_is_no_rule_is_noticed_too(draft):
    game = draft(
        ('cards=steelyard.table("draft.csv"), ', ""),
        ("class Draft:", 'cards = steelyard.table("draft.csv")\n\n\nclass Draft:'),
    )
    first = play(game, out="run")
    Path("draft.csv").write_text(Path("draft.csv").read_text().replace("Fig,5", "Fig,9"))
    assert play(game).digest != first.digest
    with pytest.raises(InputError, match=r"draft\.csv has changed"):
        play(game, out="run")
    with pytest.raises(InputError, match="default of a parameter"):
        play(game, rules={"cards.Fig.points": 1})


def test_records_hold_a_changed_table(draft):
    play(draft(), games=5, rules={"cards.Fig.points": 9}, records="games.jsonl")
    assert steelyard.replay("games.jsonl")["ok"].tolist() == [True] * 5
    assert "Fig,9" in json.loads(Path("games.jsonl").read_text().splitlines()[0])["rules"]["cards"]


def test_a_worker_needs_no_copy_of_the_table(draft, tmp_path):
    setup = Config.read(draft(Fig=9), None, None, "random", 0).setup
    sent = cloudpickle.dumps(setup)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).rules.cards['Fig'].points)"
    shutil.move("draft.csv", "elsewhere.csv")
    assert subprocess.run([sys.executable, "-c", code], input=sent, capture_output=True).stdout.strip() == b"9"


def test_the_manual_names_the_file(draft):
    rules = steelyard.games(draft()).rules
    assert rules.loc["cards", "default"] == "draft.csv"
