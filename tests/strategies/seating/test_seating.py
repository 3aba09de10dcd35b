import pytest

import steelyard
from steelyard.simulator.games import NAMES, find_game
from steelyard.strategies.seating.seats import roster_of


@pytest.mark.parametrize("game", NAMES)
def test_every_built_in_strategy_plays_only_legal_moves(game, tmp_path):
    roster = roster_of(find_game(game))
    for name in [*roster.presets, *(family.name for family in roster.families)]:
        steelyard.simulate(game, games=2, strategy=name, records=tmp_path / name)
        assert list(steelyard.replay(tmp_path / name)["ok"]) == [True, True]


@pytest.mark.parametrize("game", NAMES)
@pytest.mark.parametrize("seat", [0, 1])
def test_casual_does_better_than_random_in_each_seat(game, seat):
    blind = steelyard.simulate(game, games=1500, strategy="random").seats.loc[seat]
    casual = steelyard.simulate(game, games=1500, strategy={"all": "random", seat: "casual"}).seats.loc[seat]
    assert casual["rate"] > blind["rate"]
    assert casual["rate"] > 0.5


def test_a_preset_is_its_family_with_those_parameters():
    spec = roster_of(find_game("coraxis")).presets["casual"].spec
    digests = [
        steelyard.simulate("coraxis", games=50, strategy=s).digest for s in ("casual", spec, "casual,capacity=3")
    ]
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize(
    ("flags", "seated"),
    [
        ("", ["casual"] * 3),
        ("--strategy ravens=random", ["casual", "random", "random"]),
        ("--strategy 2=memory,capacity=6", ["casual", "casual", "memory,capacity=6"]),
        ("--strategy farmer=memory --strategy random", ["random"] * 3),
        ("--strategy 1=memory --strategy ravens=random --strategy 1=casual", ["casual", "casual", "random"]),
    ],
)
def test_later_flags_win(command, flags, seated):
    assert command(f"simulate coraxis --games 1 --json {flags}").json()["strategies"] == seated
    if "=" in flags:
        in_python = steelyard.simulate("coraxis", games=1, strategy=flags.split()[1::2])
        assert in_python.metadata.strategies == seated


def test_one_text_may_say_whom_it_is_for_and_a_path_may_hold_an_equals_sign(tmp_path, monkeypatch):
    assert steelyard.simulate("coraxis", games=1, strategy="farmer=random").metadata.strategies[:2] == [
        "random",
        "casual",
    ]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v=2.py").write_text("def choose(view, moves, rng):\n    return moves[0]\n")
    run = steelyard.simulate("corvus", games=1, rules={"max_plies": 4}, strategy=["v=2.py:choose", "random"])
    assert run.metadata.strategies == ["v=2.py:choose", "random"]


@pytest.mark.parametrize("length", [0, 2, 4])
def test_a_list_of_strategies_must_fill_the_seats(length):
    with pytest.raises(steelyard.InputError, match=f"each of the 3 seats, and this has {length}"):
        steelyard.simulate("coraxis", players=3, games=1, strategy=["random"] * length)
