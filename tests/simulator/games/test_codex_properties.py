"""What holds in every game of Codex Naturalis, whatever the options, the tables, the deal and the moves."""

from collections import defaultdict
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.codex import CORNERS, DECKS, ITEMS, KINGDOMS, SYMBOLS, Box, Model, flatten, unshuffled, write_table
from steelyard.simulator.game import IllegalMove
from support import Twin, begin, deal, random_moves

MOVES = 600  # more than any game takes
NEARBY = [(x, y) for x in range(-2, 3) for y in range(-3, 1) if (x + y) % 2 == 0 and (y, x) < (0, 0)]
seeds = st.integers(0, 2**32 - 1)


class Designer:
    """Invents tables. It works from one seed, as drawing every cell would take longer than the games."""

    def __init__(self, seed, kingdoms, closed, points):
        self.rng, self.kingdoms, self.closed, self.points = Random(seed), kingdoms, closed, points
        self.ids = iter(self.rng.sample(range(1, 1_000_000), 200))

    def corners(self):
        shown = ["empty", "empty", *self.kingdoms, *SYMBOLS]
        return {name: "none" if self.rng.random() < self.closed else self.rng.choice(shown) for name in CORNERS}

    def symbols(self, names, fewest):
        chosen = self.rng.sample(names, self.rng.randint(fewest, min(3, len(names))))
        return " ".join(f"{name}:{self.rng.randint(1, 3)}" for name in chosen)

    def card(self, deck):
        return self.corners() | {
            "id": next(self.ids),
            "deck": deck,
            "kingdom": self.rng.choice(self.kingdoms),
            "points": self.rng.randint(0, self.points),
            "points_per": self.rng.choice(["", "", "corner", *ITEMS]),
            "cost": self.symbols(self.kingdoms, 0) if self.rng.random() < 0.5 else "",
        }

    def starter(self):
        both = {"id": next(self.ids)}
        return [
            both | self.corners() | {"side": side, "centre": self.symbols(SYMBOLS, 0)} for side in ("centre", "corners")
        ]

    def objective(self):
        row = {"id": next(self.ids), "points": self.rng.randint(0, self.points)}
        if self.rng.random() < 0.4:
            return row | {"kind": "symbols", "spec": self.symbols(SYMBOLS, 1)}
        spots = [(0, 0), *sorted(self.rng.sample(NEARBY, 2), key=lambda spot: -spot[1])]
        cards = (f"{self.rng.choice(self.kingdoms)}@{x}:{y}" for x, y in spots)
        return row | {"kind": "pattern", "spec": " ".join(cards)}


@st.composite
def playable_options(draw):
    players = draw(st.integers(2, 4))
    designer = Designer(
        draw(seeds),
        kingdoms=KINGDOMS[: draw(st.integers(1, 4))],
        closed=draw(st.sampled_from([0, 0.3, 0.6, 0.9])),
        points=draw(st.sampled_from([1, 5, 999])),
    )
    spare = st.integers(0, 4) | st.integers(0, 50)
    decks = ["resource"] * (2 * players + 2 + draw(spare)) + ["gold"] * (players + 2 + draw(spare))
    rows = {
        "cards": [designer.card(deck) for deck in decks],
        "starters": flatten(designer.starter() for _ in range(players + draw(st.integers(0, 3)))),
        "objectives": [designer.objective() for _ in range(2 * players + 2 + draw(st.integers(0, 6)))],
    }
    return {
        "players": players,
        "target_points": draw(st.sampled_from([20, 1_000_000]) | st.integers(1, 60)),
        "extra_round": draw(st.booleans()),
        **{name: write_table(name, table) for name, table in rows.items() if draw(st.integers(0, 3))},
    }


@settings(max_examples=30)
@given(playable_options(), seeds)
@pytest.mark.slow
def test_engine_agrees_with_the_model_move_for_move(options, seed):
    twin = Twin("codex", options, deal("codex", options, seed=seed).start)
    for move in random_moves(twin.model, Random(seed), MOVES):
        twin.play(move)
    assert twin.match.result()["end"]


@settings(max_examples=10)
@given(playable_options(), seeds)
def test_dealt_game_is_the_game_that_its_start_describes(options, seed):
    dealt = deal("codex", options, seed=seed)
    begun = begin("codex", options, dealt.start)
    for move in random_moves(dealt, Random(seed), MOVES):
        dealt.play(move)
        begun.play(move)
    assert (dealt.frame(), dealt.result()) == (begun.frame(), begun.result())


@settings(max_examples=10)
@given(playable_options(), seeds)
def test_cards_are_conserved(options, seed):
    match, cards = deal("codex", options, seed=seed), sorted(Box(options).backs)
    for move in random_moves(match, Random(seed), MOVES):
        match.play(move)
        frame = match.frame()
        laid = [card["id"] for area in frame["areas"] for card in area[1:]]
        left = [match.start[deck][::-1][:size] for deck, size in zip(DECKS, frame["decks"], strict=True)]
        assert sorted([*laid, *flatten(frame["hands"] + left), *filter(None, frame["market"])]) == cards
        assert len(laid) == match.result()["length"]


@settings(max_examples=12)
@given(playable_options(), seeds, st.integers(0, 8) | st.integers(0, 60))
def test_every_unlisted_move_is_refused_and_changes_nothing(options, seed, length):
    twin, rng = Twin("codex", options, deal("codex", options, seed=seed).start), Random(seed)
    for move in random_moves(twin.model, rng, length):
        twin.play(move)
    model = twin.model
    cards = [0, *model.hands[model.seat], *rng.sample(sorted(model.box.backs), 3)]
    around = model.areas[model.seat].faces or [(0, 0)]
    spots = sorted({(x + dx, y + dy) for x, y in around for dx, dy in product([-1, 0, 1], repeat=2)})
    moves = [
        *("starter centre", "starter corners"),
        *(f"objective {objective}" for objective in [0, *model.box.objectives]),
        *(f"draw {source}" for source in [*DECKS, *cards, *model.start["market"]]),
        *(f"place {card} {side} {x} {y}" for card in cards for side in ("front", "back") for x, y in spots),
    ]
    listed, views = set(model.moves()), [twin.match.view(seat) for seat in model.seats]
    for move in moves:
        if move not in listed:
            with pytest.raises(IllegalMove):
                twin.match.play(move)
    assert [twin.match.view(seat) for seat in model.seats] == views
    twin.assert_agreed()


def hidden_groups(model, seat, seen, backs_seen):
    """Sets of cards, and one of objectives, within which the seat cannot tell one from another."""
    groups = defaultdict(list)
    for card, (deck, kingdom) in model.box.backs.items():
        if card not in seen:
            groups[deck, kingdom if card in backs_seen else None].append(card)
    known = model.start["offers"][seat] + model.start["common"] if model.areas[seat].cards else []
    return [*groups.values(), [objective for objective in model.box.objectives if objective not in known]]


@settings(max_examples=45)
@given(playable_options(), seeds, st.integers(0, 8) | st.integers(0, 80), st.integers(0, 11))
def test_view_is_the_same_whatever_the_hidden_cards_are(options, seed, length, seat):
    match, rng, seat = deal("codex", options, seed=seed), Random(seed), seat % options["players"]
    model, moves, views = Model(options, match.start), [], [match.view(seat)]
    seen, backs_seen = set(), set()

    def look():
        seen.update(model.market, model.hands[seat] if model.areas[seat].cards else [])
        seen.update(card for area in model.areas for card, side, *_ in area.cards if side == "front")
        backs_seen.update(*(hand for hand, area in zip(model.hands, model.areas, strict=True) if area.cards))
        backs_seen.update(*(deck[:1] for deck in model.decks.values()))

    look()
    for move in random_moves(model, rng, length):
        model.play(move)
        if model.end:
            break  # The winners depend on the secret objectives, which are now shown.
        match.play(move)
        moves.append(move)
        views.append(match.view(seat))
        look()

    swaps = {}
    for group in hidden_groups(model, seat, seen, backs_seen):
        swaps |= zip(group, rng.sample(group, len(group)), strict=True)

    def swapped(part):
        return [swapped(item) if isinstance(item, list) else swaps.get(item, item) for item in part]

    other = begin("codex", options, {key: swapped(part) for key, part in match.start.items()})
    assert other.view(seat) == views[0]
    for move, view in zip(moves, views[1:], strict=True):
        step, what, *rest = move.split()
        other.play(" ".join([step, str(swaps.get(int(what), what)) if what.isdigit() else what, *rest]))
        assert other.view(seat) == view


@pytest.mark.parametrize(
    ("part", "one", "other", "moves"),
    [
        ("market", [11], [12], []),
        ("resource", [11], [21], []),
        ("hands", [[], [11]], [[], [21]], ["starter centre", "objective 87", "starter centre", "objective 89"]),
        ("hands", [[11]], [[12]], ["starter centre"]),
        ("offers", [[101]], [[102]], ["starter centre"]),
        ("common", [101], [102], ["starter centre"]),
    ],
    ids=["the market", "a deck's top back", "backs in another hand", "its hand", "its offers", "the common"],
)
def test_seat_sees(part, one, other, moves):
    matches = [begin("codex", {}, unshuffled({}, **{part: cards})) for cards in (one, other)]
    for match, move in product(matches, moves):
        match.play(move)
    assert matches[0].view(0) != matches[1].view(0)
