"""What a kept run of Codex Naturalis says about each game's cards, and how it keeps its tables."""

import json
from types import SimpleNamespace

import pandas as pd
import pytest

import steelyard
from models.codex import BASE_GAME, TABLES, Model
from steelyard.simulator.games import find_game

GAMES = 20
VERBS = ("dealt", "drew", "kept", "played", "played_back", "shared")
SOURCES = ("resource", "gold", "common", "secret")


@pytest.fixture(scope="module", params=[(2, "random"), (3, "casual"), (4, "random")], ids=str)
def games(request, tmp_path_factory):
    """Each game of a kept run: its row, and what the model makes of its record."""
    (players, strategy), folder = request.param, tmp_path_factory.mktemp("codex")
    out, path = folder / "run", folder / "records.jsonl"
    steelyard.simulate("codex", games=GAMES, players=players, strategy=strategy, out=out, records=path)
    rows = pd.read_parquet(out / "games").sort_values("index").to_dict("records")
    records = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(rows) == GAMES
    return [SimpleNamespace(row=row, **follow(record)) for row, record in zip(rows, records, strict=True)]


def follow(record):
    """Plays a record, and notes what each seat did with which component and where its points came from."""
    model, start = Model(record["rules"], record["start"]), record["start"]
    did = {(verb, seat): [] for verb in VERBS for seat in model.seats}
    points = {(source, seat): 0 for source in SOURCES for seat in model.seats}

    def name(card):
        return f"{model.box.backs[card][0]} {card}"

    for move in record["moves"]:
        seat, (step, what, *rest) = model.seat, move.split()
        before = model.areas[seat].points
        model.play(move)
        if step == "starter":
            did["played" if what == "corners" else "played_back", seat] += [f"starter {start['starters'][seat]}"]
        elif step == "objective":
            did["kept", seat] += [move]
        elif step == "place":
            did["played" if rest[0] == "front" else "played_back", seat] += [name(int(what))]
            points[model.box.backs[int(what)][0], seat] += model.areas[seat].points - before
        else:
            did["drew", seat] += [name(model.hands[seat][-1])]
    for seat, area in enumerate(model.areas):
        offers = [f"objective {objective}" for objective in start["offers"][seat]]
        did["dealt", seat] = [*map(name, start["hands"][seat]), f"starter {start['starters'][seat]}", *offers]
        did["shared", seat] = [f"objective {objective}" for objective in start["common"]]
        points["common", seat] = sum(map(area.score, start["common"]))
        points["secret", seat] = area.score(model.secrets[seat])
    return {"seats": model.seats, "did": did, "points": points}


@pytest.mark.parametrize("verb", VERBS)
def test_row_lists_the_components_as_the_record_has_them(games, verb):
    for game in games:
        for seat in game.seats:
            assert sorted(game.row[f"{verb}_{seat}"]) == sorted(game.did[verb, seat])


def test_row_splits_each_score_by_where_it_came_from(games):
    for game in games:
        for seat in game.seats:
            parts = [game.row[f"{source}_points_{seat}"] for source in SOURCES]
            assert parts == [game.points[source, seat] for source in SOURCES]
            assert sum(parts) == game.row[f"score_{seat}"]


@pytest.fixture
def orphan(tmp_path):
    """A kept run of a designer's cards, whose file has since been deleted."""
    path, folder, records = tmp_path / "mine.csv", tmp_path / "run", tmp_path / "records.jsonl"
    cards = (BASE_GAME / "cards.csv").read_text().replace(",0,,", ",2,,")
    path.write_text(cards.replace(",", ";"))
    steelyard.simulate("codex", games=4, strategy="random", rules={"cards": str(path)}, out=folder, records=records)
    path.unlink()
    return SimpleNamespace(cards=cards, folder=folder, records=records)


def test_run_keeps_all_three_tables_as_they_were_played(orphan):
    game = find_game("codex")
    kept = {table: orphan.folder / f"{table}.csv" for table in TABLES}
    assert game.make_rules(kept) == game.make_rules({"cards": orphan.cards}) != game.make_rules({})


def test_game_is_shown_after_the_designers_file_is_gone(orphan):
    shown, record = steelyard.show(orphan.folder, 3), json.loads(orphan.records.read_text().splitlines()[3])
    assert (shown.to_dict(), shown.warnings) == (record, [])


def test_records_replay_after_the_designers_file_is_gone(orphan):
    assert steelyard.replay(orphan.records)["ok"].tolist() == [True] * 4
