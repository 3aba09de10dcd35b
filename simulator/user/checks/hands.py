"""Finding the players' hands in a plain Python game that has a table of cards, and does not say what is `dealt`.

To play a card from a hand settles only when it is played. Its worth is in getting it, so it is measured by the deal.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from steelyard.simulator.contents import attributes
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
from steelyard.simulator.tables.rows import Row
from steelyard.simulator.user.checks.probing import LONGEST, seeds
from steelyard.simulator.user.class_game import ClassGame

_MOVES, _KEPT = 2000, 0.5
_PILES = list, tuple, set, deque, Counter


class Place(NamedTuple):
    """Where each seat has a pile: `state.hands[seat]`, or with a `part`, `state.players[seat].hand`."""

    name: str
    part: str | None

    def pile(self, state: Any, seat: int, numbers: Mapping[Any, int]) -> list[int]:
        """The index of each row of a table that lies there."""
        try:
            pile = getattr(state, self.name)[seat]
            pile = _parts(pile)[self.part] if self.part else pile
        except (AttributeError, LookupError, TypeError):  # A game may drop or replace it as it goes.
            return []
        cards = pile.elements() if isinstance(pile, Counter) else pile if isinstance(pile, _PILES) else ()
        return [numbers[card] for card in cards if isinstance(card, Row) and card in numbers]


def _parts(thing: Any) -> Mapping[Any, Any]:
    return thing if isinstance(thing, dict) else attributes(thing)


def _places(state: Any, seats: int) -> Iterator[Place]:
    for name, value in attributes(state).items():
        if isinstance(value, list | tuple | dict) and len(value) == seats:
            first = value.get(0) if isinstance(value, dict) else value[0]
            parts = [None] if isinstance(first, _PILES) else [part for part in _parts(first) if isinstance(part, str)]
            yield from (Place(name, part) for part in parts)


def held(hands: tuple[Place, ...], state: Any, seat: int, numbers: Mapping[Any, int]) -> list[int]:
    return [number for place in hands for number in place.pile(state, seat, numbers)]


@lru_cache(maxsize=256)
def hands_in(game: ClassGame, rules: Any) -> tuple[Place, ...]:
    """The piles that chance fills before the first move, and that a seat then keeps, as it does not in a draft.

    Of two with cards of one deck, the smaller is the hand. The other is a seat's own draw pile.
    """
    if game.adapter.has_dealt or not rules.table_texts():
        return ()
    numbers, seats, rng = game.component_numbers(rules), len(game.sides(rules)), SharedRng(0)
    openings, found = defaultdict[Place, list[tuple[int, ...]]](list), defaultdict[Place, Counter[int]](Counter)
    """Each deal's pile of seat 0; and how many of a seat's cards are, at its next move, so many seats further on."""
    last, sizes = dict[tuple[Place, int], Counter[int]](), Counter[Place]()

    def choose(state: Any, seat: int, moves: list[Any]) -> int:
        for place in openings:
            piles = [Counter(place.pile(state, (seat + step) % seats, numbers)) for step in range(seats)]
            before, last[place, seat] = last.get((place, seat), Counter()), piles[0]
            found[place].update({step: (before & pile).total() for step, pile in enumerate(piles)})
            sizes[place] += before.total()
        return rng.randrange(len(moves))

    with game.playing, game.adapter.blaming(lambda: " in a random game"):
        for seed in seeds(game, _MOVES):
            # One line-up throughout, since a faction's own cards are not dealt by chance.
            state = game.adapter.new(dict(game.rules_at(rules, 0, 0)), dice := ChanceRng(seed))
            for place in _places(state, seats):
                openings[place].append(tuple(sorted(place.pile(state, 0, numbers))))
            last.clear()
            game.adapter.play_on(state, dice, [], min(rules.max_moves, LONGEST), choose, [None] * seats)
    decks, by_deck = [deck for deck, _ in game.components(rules)], dict[str, Place]()
    for place, piles in sorted(openings.items(), key=lambda pair: sum(map(len, pair[1]))):
        if len(set(piles)) > 1 and found[place][0] >= max(_KEPT * sizes[place], *found[place].values(), 1):
            by_deck = {decks[number]: place for pile in piles for number in pile} | by_deck
    return tuple(dict.fromkeys(by_deck.values()))
