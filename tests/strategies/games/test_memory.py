import json
from itertools import pairwise

import pytest

import steelyard


def farmer(spec, **more):
    return steelyard.simulate("coraxis", games=4000, strategy={"all": "casual", "farmer": spec}, **more).sides.loc[
        "farmer"
    ]


def test_no_memory_is_blind_play():
    run = steelyard.simulate("coraxis", games=20_000, strategy="memory,capacity=0").to_dict()
    assert run["mean_length"] == pytest.approx(77.54, abs=1.0)


@pytest.mark.parametrize(
    ("parameter", "worst_first"),
    [("capacity", [2, 8, 64]), ("decay", [0.8, 0.2, 0]), ("confusion", [0.7, 0.3, 0]), ("noise", [0.7, 0.3, 0])],
)
def test_each_parameter_matters(parameter, worst_first):
    rates = [farmer(f"memory,{parameter}={value}") for value in worst_first]
    assert all(worse["high"] < better["low"] for worse, better in pairwise(rates))


def test_perfect_memory_never_reveals_a_cat_twice_without_need(tmp_path):
    rules = {"players": 2, "cat_tiles": 1, "worm_tiles": 0}
    steelyard.simulate("coraxis", games=200, strategy="memory", rules=rules, records=tmp_path / "games")
    records = [json.loads(line) for line in (tmp_path / "games").read_text().splitlines()]
    assert max(record["moves"].count(str(record["start"]["table"].index("cat"))) for record in records) == 1
