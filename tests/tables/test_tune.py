"""`tune --aim cards`, `--aim factions` and `--length`, and the mended table."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

import steelyard
from steelyard import InputError
from steelyard.analysis.methods.aims import CardsAim, Look
from steelyard.analysis.methods.levers import Lever, levers_for
from steelyard.analysis.methods.mender import Mender, Reading, Tolerances
from steelyard.analysis.methods.repair import _Repair
from steelyard.analysis.request.config import Config
from steelyard.analysis.running.progress import Progress
from steelyard.analysis.running.runner import Runner
from steelyard.reports.sections import teller_of

ROOT = Path(__file__).parents[2]
POINTS = "cards.*.points"


def tune(game, games=8000, strategy="greedy", aim="cards", **more):
    return steelyard.tune(game, aim=aim, games=games, strategy=strategy, workers=1, **more)


def changes(result):
    return result.figures["candidates"][0]["changes"]


@pytest.mark.parametrize(("strategy", "seed"), [("greedy", 0), ("random", 1)])
def test_it_changes_the_two_planted_cards_and_no_other(draft, strategy, seed):
    result = tune(draft(Fig=10, Beet=1), strategy=strategy, seed=seed, vary=[POINTS])
    assert (changes(result), result.verdict) == ({"cards.Fig.points": 5, "cards.Beet.points": 5}, "fair")
    assert result.figures["candidates"][0]["run"]["seed"] != seed


def test_equal_cards_are_left_alone(draft):
    result = tune(draft())
    assert (changes(result), teller_of(result).sentence(result)) == ({}, "Without any change, no card is flagged.")


@pytest.mark.parametrize(
    ("miss", "wanted"),
    [
        (lambda a, b: (a - 5) / 10, {"a": 8}),
        (lambda a, b: (a - 38) / 2.5, {}),
        (lambda a, b: np.tanh((a - 5) / 10) * 5, {"a": 5}),
        (lambda a, b: (a - 5) / 10 + (b - 3) * 1.7, {"b": 1}),
        (lambda a, b: (a - 40) * 5 + 2.5 + (b - 3) * 0.4, {"a": 39, "b": 9}),
    ],
    ids=["no further than it must", "near enough", "saturating", "the smaller step", "two coarse levers"],
)
def test_the_least_change_is_found_from_exact_slopes(miss, wanted):
    def read(setting):
        return Reading(np.array([miss(*setting)]), np.array([0.001]))

    levers = [Lever("a", 40, tuple(range(60)), None, False), Lever("b", 3, tuple(range(10)), None, False)]
    mender = Mender(levers, read((40, 3)), Tolerances(*np.array([[0.35], [0.8], [1.0]])), 2, False)
    for _ in range(mender.most_probes + 4):
        if setting := mender.next():
            mender.note(setting, read(setting))
    assert mender.changes(mender.best()) == wanted


def search(mender, miss, rounds=12):
    for _ in range(rounds):
        if setting := mender.next():
            mender.note(setting, Reading(np.array([miss(*setting)]), np.array([0.001])))
    return mender.best()


def mender_of(first):
    levers, bounds = [Lever("life", 30, tuple(range(60)), None, False)], np.array([[0.35], [0.55], [0.55]])
    return Mender(levers, Reading(np.array([first]), np.array([0.001])), Tolerances(*bounds), 1, False)


@pytest.mark.parametrize("best", [9, 13])
def test_the_search_goes_on_past_thresholds_that_no_slope_shows(best):
    def miss(life):
        return (life - 12) / 5 + (0 if life == best else 0.7 if life >= 12 else -0.7)

    assert search(mender_of(miss(30)), miss) == (best,)


def test_a_setting_that_only_the_earlier_players_saw_is_played_again_before_it_is_chosen():
    mender = mender_of(3)
    assert search(mender, lambda life: (life - 20) * 0.3) == (21,)
    mender.rebase((21,), Reading(np.array([0.8]), np.array([0.001])))
    assert mender.best() == (21,)
    assert search(mender, lambda life: 0.8 + (life - 21) * 0.3) == (19,)


@pytest.mark.parametrize(("slack", "wanted"), [(0, {"burn": 1, "life": 29}), (0.15, {"burn": 1})])
def test_stand_ins_do_not_polish_a_large_change(slack, wanted):
    levers = [Lever("burn", 2, (1, 2, 3), None, False), Lever("life", 30, tuple(range(27, 34)), None, False)]
    bounds = Tolerances(*np.array([[0.35], [0.55], [0.55]]), slack)
    mender = Mender(levers, Reading(np.array([5.0]), np.array([0.001])), bounds, 2, False)
    assert mender.changes(search(mender, lambda burn, life: 5 + 4.3 * (burn - 2) + 0.5 * (life - 30))) == wanted


@pytest.mark.parametrize(("lock", "cause"), [(None, "No value that was tried"), ("Fig", "No cell of Fig was free")])
def test_a_card_that_stays_beyond_the_margin_without_a_flag_is_named(draft, lock, cause):
    game = draft(("+= card.points", "+= card.points if card.name != 'Fig' else 6 * card.points"), Fig=1)
    result = tune(game, 20_000, "random", vary=[POINTS], margin=0.079, lock=lock)  # Fig is 0.092 ± 0.012.
    assert (changes(result), result.verdict) == ({}, "inconclusive")
    said = f"Without any change, no card is flagged, but Fig may be beyond the margin. {cause}"
    assert teller_of(result).sentence(result).startswith(said)


def test_cards_that_are_offered_one_at_a_time_are_mended(game):
    result = tune(
        game("stall"), 30_000, "random", vary=[POINTS], rules={"cards.Date.points": 6, "cards.Beet.points": -3}
    )
    assert (changes(result), result.verdict) == ({"cards.Date.points": 1, "cards.Beet.points": 1}, "fair")


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ([9, 3, 0], (0, 1, 23)),
        ([9, 2.5], (0, 0.5, 23)),
        ([9, 2.33], (0, 0.1, 23)),
        ([9, 1 / 3], (0, 0.1, 23)),
        ([9, 5e-17], (0, 1, 23)),
        ([9, -2], (-18, -17, 23)),
        ([0.25, 0.1], (0, 0.05, 1.75)),
        ([500, 150], (0, 50, 1000)),
        ([901, 17], (0, 10, 1800)),
    ],
)
def test_a_cell_without_bounds_may_take_round_numbers_over_the_whole_range(draft, column, values):
    table = "name,points,copies\n" + "".join(f"c{n}x,{points:.17f},9\n" for n, points in enumerate(column))
    config = Config.read(draft(), {"cards": table}, None, "random", 0)
    lever = levers_for(config, {POINTS: None}, [])[0]
    assert (*lever.values[:2], lever.values[-1]) == values


def test_a_locked_card_and_a_bounded_column_hold(draft):
    result = tune(draft(Fig=10, Beet=1), vary={POINTS: "1..3"}, lock="fig")
    assert (changes(result), result.verdict) == ({"cards.Beet.points": 3}, "unfair")
    assert "With 1 change, Fig and Beet are still flagged" in teller_of(result).sentence(result)


def test_a_value_at_which_the_game_fails_is_passed_over_with_a_warning(draft):
    result = tune(draft(("+= card.points", "+= card.points + 0 // (card.points - 7)"), Fig=10))
    assert changes(result) == {"cards.Fig.points": 5}
    assert [warning.split("\n")[0] for warning in result.warnings] == [
        "The search passed over this, since the game failed: Fig has points 7."
    ]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"vary": [POINTS], "lock": "Fig"}, "No cell of Fig was free to change"),
        ({"vary": {"cards.Beet.points": None, "cards.Fig.points": "15..30"}}, "made no clear difference to Fig"),
        (
            {"vary": {"cards.Beet.points": None, "cards.Fig.points": "9"}},
            "No value that was tried brings Fig within",
        ),
        ({"vary": ["cards.Beet.points"], "length": "1..2"}, "outside 1 to 2"),
    ],
)
def test_what_can_be_mended_is_mended_and_the_rest_is_explained(draft, flags, said):
    result = tune(draft(Fig=15, Beet=2), 20_000, "random", **flags)
    nearer = {"cards.Fig.points": 9} if "No value" in said else {}
    assert (changes(result), result.verdict) == ({"cards.Beet.points": 5} | nearer, "unfair")
    assert said in teller_of(result).sentence(result)


def test_a_limit_on_the_changes_goes_to_the_worst_card(draft):
    assert changes(tune(draft(Fig=10, Beet=3), max_changes=1)) == {"cards.Fig.points": 5}


def test_of_several_columns_it_finds_the_one_that_works_whichever_way_it_points(draft):
    game = draft(("+= card.points", "+= 10 - card.cost"))
    rows = [f"c{n}x,{n},{1 if n == 3 else 5},2\n" for n in range(12)]
    Path("draft.csv").write_text("name,points,cost,copies\n" + "".join(rows))
    assert changes(tune(game, strategy="random")) == {"cards.c3x.cost": 5}


@pytest.mark.parametrize("one_in", [6, 12])
def test_a_card_is_not_mended_by_a_price_that_hardly_anyone_can_pay(draft, one_in):
    game = draft(
        ("+= card.points", "+= card.points - card.cost"),
        ("        self.row =", f"        self.purse = 3 if rng.randrange({one_in}) else 9\n        self.row ="),
        ("sorted(set(self.row))", "sorted({card for card in self.row if card.cost <= self.purse})"),
    )
    rows = [f"c{n}x,{10 if n == 3 else 5},0,{1 if n == 3 else 2}\n" for n in range(12)]
    Path("draft.csv").write_text("name,points,cost,copies\n" + "".join(rows))
    result = tune(game, 12_000, "random", vary={"cards.*.cost": "0..5"})
    assert (changes(result), result.verdict) == ({"cards.c3x.cost": 3}, "unfair")


def test_two_hundred_cards_take_no_more_rounds_than_twelve(draft, monkeypatch):
    game, rounds, glance = draft(), [], CardsAim.glance
    monkeypatch.setattr(CardsAim, "glance", lambda *given: rounds.append(1) or glance(*given))
    points = {n: 9 + n // 20 % 3 if n % 20 == 0 else 1 if n % 50 == 1 else 5 for n in range(200)}
    Path("draft.csv").write_text("name,points\n" + "".join(f"c{n}x,{value}\n" for n, value in points.items()))
    assert changes(tune(game, 100_000)) == {f"cards.c{n}x.points": 5 for n, value in points.items() if value != 5}
    assert len(rounds) <= 6


def test_the_copy_keeps_the_designers_layout_and_the_original_is_untouched(draft, command):
    game, lines = (
        draft(),
        [f"{name};{points};2;é, {name}\r\n" for name, points in [("=1+1", 10), *zip("ABCDEFG", [5] * 7, strict=True)]],
    )
    Path("cards.csv").write_bytes(
        original := "".join(["My cards\r\n\r\nName;Points;Qty;Notes\r\n", *lines]).encode("cp1252")
    )
    line = f"tune {game} --aim cards --vary {POINTS} --rule cards=cards.csv --strategy greedy --games 6k --out out"
    assert command(line, "--json").json()["mended"] == {"cards": "out/cards.csv"}
    assert Path("out/cards.csv").read_bytes() == original.replace(b"=1+1;10;", b"'=1+1;5;")
    assert Path("cards.csv").read_bytes() == original
    [row] = csv.DictReader(Path("out/changes.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["row"], row["column"], row["before"], row["after"]) == ("'=1+1", "points", "10", "5")
    Path("out/cards.csv").write_text("edited by the designer")
    assert "The mended table is at out/cards-mended.csv" in command(line).out
    assert Path("out/cards.csv").read_text() == "edited by the designer"
    assert "1 change makes the cards more even" in steelyard.report("out").read_text(encoding="utf-8")


@pytest.mark.parametrize("book", ["bazaar.xlsx", "bazaar.ods"])
def test_a_workbook_is_mended_as_a_workbook(book, tmp_path):
    path, game = shutil.copy(ROOT / "tests" / "data" / "tables" / book, tmp_path), str(ROOT / "examples" / "bazaar.py")
    rules = {"cards": path, "cards.Tea.cost": 1}
    result = tune(game, 20_000, "random", vary=["cards.Dragon.points"], rules=rules, out=tmp_path / "out")
    mended, before = steelyard.table(tmp_path / "out" / book), steelyard.table(path)
    assert mended["Dragon"].points == changes(result)["cards.Dragon.points"] < before["Dragon"].points
    assert [str(row) for row in mended if row not in before] == ["Tea", "Dragon"]


def test_a_dealt_card_of_codex_is_mended_too(tmp_path):
    result = tune(
        "codex", 20_000, "random", vary=["cards.7.points"], rules={"cards.7.points": 12}, out=tmp_path, margin=0.05
    )
    assert changes(result)["cards.7.points"] <= 2
    assert steelyard.table(tmp_path / "cards.csv")[7].points == changes(result)["cards.7.points"]


def test_the_strong_faction_is_brought_into_the_band_by_one_change(game):
    result = tune(game("duel"), 24_000, "random", "factions", vary=["clans.*.power"])
    assert changes(result) == {"clans.ember.power": 3}
    assert [row["verdict"] for row in result.figures["factions"]] == ["fair"] * 4


def test_factions_that_seem_fair_get_a_closer_look_with_more_games_and_learners(game, command, monkeypatch):
    played, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda runner, setup, games: played.append(setup) or run(runner, setup, games))
    line = f"tune {game('duel')} --aim factions --vary clans.*.power --games 960 --workers 1 --json"
    done = command(f"{line} --strategy learned,learners=3,games=100")
    best = done.json()["candidates"][0]
    assert (best["changes"], best["verdict"], best["run"]["games"]) == ({"clans.ember.power": 3}, "fair", 3840)
    assert (best["closer_look"], "Taking a closer look" in done.err) == (True, True)
    assert [setup.learners for setup in played if setup.learners > 3] == [12]


def test_rules_whose_length_is_surely_off_get_no_closer_look(game):
    rules = {"clans.ember.power": 3}
    result = tune(game("duel"), 2400, "random", "factions", vary=["turns"], length="4.2..4.4", rules=rules)
    assert (result.verdict, result.candidates.closer_look.any()) == ("unfair", False)


def test_no_more_games_are_played_than_were_announced(game, command, monkeypatch):
    played = []
    monkeypatch.setattr(Progress, "advance", lambda _, games: played.append(games))
    done = command(f"tune {game('duel')} --aim factions --strategy random --games 480 --workers 1")
    assert "these figures are from a closer look" in " ".join(done.out.split())
    assert 9600 < sum(played) <= int(done.err.split()[3].replace(",", ""))


def test_no_power_is_taken_away_unless_that_is_listed(game):
    rules = {f"clans.{name}.power": 0 for name in ("tide", "stone", "gale")} | {"clans.ember.weight": 5}
    kept, lost = (
        tune(game("duel"), 24_000, "random", "factions", vary={"clans.ember.power": values}, rules=rules)
        for values in (None, "0..7")
    )
    assert (changes(kept), kept.verdict) == ({"clans.ember.power": 1}, "unfair")
    assert (changes(lost), lost.verdict) == ({"clans.ember.power": 0}, "fair")


def test_a_length_goes_with_each_aim(game, draft):
    factions = tune(game("duel"), 24_000, "random", "factions", vary=["clans.*.power", "turns"], length="11..15")
    assert changes(factions) == {"clans.ember.power": 3, "turns": 6}
    assert "The mean length is 12.0 moves, within 11 to 15." in teller_of(factions).sentence(factions)
    seats = tune(game("duel"), 4000, "random", "seats", vary={"turns": "1..10"}, length=(11, 15))
    assert (changes(seats), seats.verdict) == ({"turns": 6}, "fair")
    assert seats.candidates.set_index("rules").verdict[""] == "unfair"
    cards = tune(draft(Fig=10), vary=[POINTS, "picks"], length="7..9")
    assert (changes(cards), cards.verdict) == ({"cards.Fig.points": 5, "picks": 4}, "fair")
    assert tune(draft(), vary=[POINTS], length="7..9").verdict == "unfair"
    assert changes(tune(draft(), length="7..9")) == {"picks": 4}


def test_the_search_keeps_its_players_and_the_confirmation_trains_new_ones(draft, untrained, command):
    game, players = draft(untrained, Fig=10), "learned,learners=2,games=300"
    done = command(f"tune {game} --aim cards --strategy {players} --games 6k --workers 1 --json")
    assert done.json()["candidates"][0]["changes"] == {"cards.Fig.points": 5}
    assert done.err.count("Training 2 players") == 2


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"aim": "card"}, "Did you mean 'cards'"),
        ({"lock": "Fog"}, "Did you mean 'Fig'"),
        ({"lock": "cards.Fig.pints"}, "Did you mean 'points'"),
        ({"vary": ["cards.Fig.points"], "lock": "cards.Fig"}, "no change to try"),
        ({"vary": ["cards.*.name"]}, "tells the rows apart"),
        ({"vary": {POINTS: "low"}}, "holds numbers"),
        ({"vary": ["luck"]}, "luck is no cell"),
        ({"length": "30..20"}, "from low to high"),
        ({"across": {"picks": "2,3"}}, "--across is for --aim seats"),
        ({"aim": "factions"}, "has no factions"),
        ({"aim": "seats", "margin": 0.1}, "are for --aim cards"),
    ],
)
def test_a_wrong_request_is_refused_before_any_game(draft, given, said):
    with pytest.raises(InputError, match=said):
        tune(draft(), 10**9, **given)


def test_a_change_that_overshoots_ranks_below_one_with_more_flags(draft):
    config = Config.read(draft(), None, None, "random", 0)
    run, repair = steelyard.simulate("draft.py", strategy="random", games=20), _Repair(config, None, [], None, None)

    def look(**misses):
        readings = {("cards", name, None): Reading(np.array([miss]), np.array([0.1])) for name, miss in misses.items()}
        off = [part for part, reading in readings.items() if reading.is_beyond]
        return Look([{"flagged": part in off} for part in readings], "unfair", run, readings, off)

    before = look(Fig=9, Beet=-3, Kale=-2)
    looks = {"overshoots": look(Fig=0, Beet=10, Kale=0), "helps": look(Fig=2, Beet=-2, Kale=0), "none": before}
    ranks = {name: repair._judged({}, one, before).rank for name, one in looks.items()}  # noqa: SLF001
    assert sorted(ranks, key=ranks.get) == ["helps", "none", "overshoots"]
