"""Finding what was dealt by chance alone, in a plain Python game whose `dealt` also lists what was earned.

Whoever is winning may draw more cards, or better ones. Such a card comes with winning and does not cause it.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import GameCrash, InputError
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.plain.rng import ChanceRng, RecordedRng, SharedRng
from steelyard.simulator.players import Conditions
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.checks.choosing import experiment_on
from steelyard.simulator.user.checks.hands import hands_in, held
from steelyard.simulator.user.checks.probing import seeds
from steelyard.simulator.user.checks.set_order import study_set_order
from steelyard.simulator.user.class_game import ClassGame
from steelyard.simulator.user.contract import OPTIONAL

_MOVES, _REPLAYS = 3000, 3


class _SameShuffles(RecordedRng):
    """An `rng` with a separate stream for shuffles, so that a test can keep the shuffles and vary all other chance."""

    shuffles: Stream | None = None

    def shuffle(self, x: Any) -> None:
        Stream.shuffle(self.shuffles or self, x)

    def sample(self, *arguments: Any, **named: Any) -> Any:
        return Stream.sample(self.shuffles or self, *arguments, **named)


def opening_deals(game: ClassGame, setup: Conditions) -> Callable[[Chunk], Array] | None:
    # A search tries odd values in the cells, and must go on measuring in one way.
    hands = hands_in(game, setup.rules) or hands_in(game, game.options())
    can_deal_again = study_set_order(game, setup.rules) is None
    if not (game.adapter.has_dealt or (hands and can_deal_again)):
        needed = f"{OPTIONAL['dealt']}. Cards that players choose need none, if a move is the card or holds its name."
        is_named = experiment_on(game, setup.rules, even_if_dealt=True)
        cause = f"No hand is found in {game.spec}" if is_named else f"No move of {game.spec} names a card"
        raise InputError(f"{cause}. To measure the cards that are dealt, add\n  {needed}")
    numbers, dealt = game.component_numbers(setup.rules), partial(held, hands) if hands else game.adapter.dealt
    is_settled, is_all_chance = (True, True) if hands else _probe(game, setup.rules, numbers)
    # Even what seems settled is counted at the opening, since the probes would miss a prize that is seldom won.
    if (not can_deal_again) if is_settled else is_all_chance:
        return None
    rules_at, seats = game.arguments(setup), len(setup.strategies)

    def count(chunk: Chunk) -> Array:
        copies = np.zeros(chunk.component_events.shape, np.int32)
        with game.playing, game.file.blaming(lambda: " when it was asked what is dealt before the first move"):
            deals = chunk.index // setup.repeats
            for row, key in enumerate(game.chance_keys(setup.rules, setup.seed, deals).tolist()):
                state = game.adapter.new(rules_at(int(deals[row])), ChanceRng(key))
                for seat in range(seats):
                    for number in dealt(state, seat, numbers):
                        copies[row, seat, number] += 1
        return copies.clip(max=1) if is_settled else copies

    with suppress(GameCrash):
        if is_settled or (can_deal_again and count(game.blank_chunk(setup.rules, 0, 100)).any()):
            return count
    raise InputError(
        f"In {game.spec}, what `dealt` gives depends on the play, and before the first move it gives nothing, "
        "or nothing that a seed repeats. "
        "Whoever is winning may get more or better cards, so their win rate would not show what a card is worth."
    )


def _probe(game: ClassGame, rules: Any, numbers: dict[Any, int]) -> tuple[bool, bool]:
    """Tests a game's deal. Are hands settled before the first move? Do shuffles alone fill them, always to one size?"""

    def hands_in(match: PlainMatch) -> list[list[int]]:
        with game.file.blaming():
            return [sorted(game.adapter.dealt(match.state, seat, numbers)) for seat in range(match.seats)]

    decks, sizes, is_settled, by_shuffles = [deck for deck, _ in game.components(rules)], set[str](), True, True
    for seed in seeds(game, _MOVES // _REPLAYS, most=60):
        hands, opening = set[str](), None
        for replay in range(_REPLAYS):
            dice, rng = _SameShuffles(seed), SharedRng(_REPLAYS * seed + replay)
            match = game.match(rules, dice)
            with suppress(GameCrash):  # `dealt` need only answer at the end.
                opening = hands_in(match)
            dice.shuffles, dice.counter = SharedRng(~seed % 2**64), rng.getrandbits(64)
            while moves := match.moves():
                match.play(rng.choice(moves))
            hands.add(repr(dealt := hands_in(match)))
            sizes.add(repr([Counter(decks[number] for number in hand) for hand in dealt]))
            is_settled &= dealt == opening
        by_shuffles &= len(hands) == len(sizes) == 1
        if not (is_settled or by_shuffles):
            break
    return is_settled, by_shuffles
