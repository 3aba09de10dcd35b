"""Finding out, from some random games, which cards the players of a plain Python game choose, and by what moves."""

from collections import Counter
from contextlib import suppress
from statistics import fmean
from typing import Any, NamedTuple

from steelyard.simulator.plain.offers import rows_in, split_text, write_lexicon
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
from steelyard.simulator.players import Experiment
from steelyard.simulator.user.checks.probing import seeds
from steelyard.simulator.user.class_game import ClassGame

_MOVES, _MOST_KINDS, _LONGEST = 4000, 8, 2000
_NOT_DEALT = 0.1


class _Decision(NamedTuple):
    seat: int
    moves: list[Any]
    pick: int
    dealt: set[int]
    """The components that this seat had been dealt."""
    opening: set[int]
    """Those that any seat was dealt before the first move."""


def experiment_on(game: ClassGame, rules: Any, even_if_dealt: bool) -> Experiment | None:
    """The experiment on the cards that players choose, or None if they choose none."""
    components, numbers = game.components(rules), game.component_numbers(rules)
    if not (decisions := _decisions(game, rules, numbers)):
        return None
    # Where moves hold rows, a number in one is a place or an amount, and no id.
    holds_rows = any(rows_in(move) for one in decisions for move in one.moves)
    named = {str(id_): None if holds_rows and type(id_) is int else numbers[id_] for _, id_ in components}
    ids, texts = tuple(named), dict[str, tuple[list[str], tuple[str, ...]]]()

    def read(move: Any) -> tuple[set[int], tuple[str, ...]]:
        if (text := str(move)) not in texts:
            texts[text] = split_text(ids, text)
        in_text = {number for id_ in texts[text][0] if (number := named[id_]) is not None}
        return {numbers[row] for row in rows_in(move) if row in numbers} or in_text, texts[text][1]

    decks = [deck for deck, _ in components]
    cards = [[read(move)[0] for move in one.moves] for one in decisions]
    chosen = _chosen_decks(decks, decisions, cards) if game.adapter.has_dealt and not even_if_dealt else set(decks)
    offers = [
        {(number, words) for taken, words in map(read, one.moves) for number in taken if decks[number] in chosen}
        for one in decisions
    ]
    if not (phrases := {words for offered in offers for _, words in offered}):
        return None
    # Words such as a direction or a colour may make many kinds. Then only the first words count.
    count = max(map(len, phrases))
    while len(kinds := sorted({words[:count] for words in phrases})) > _MOST_KINDS:
        count -= 1
    sizes = [len({(number, words[:count]) for number, words in offered}) for offered in offers if offered]
    return Experiment(
        kinds=(*_names(kinds), "other"),
        tried=tuple(range(len(kinds) + 1)),
        decks=tuple(decks.index(deck) if deck in chosen else None for deck in decks),
        lexicon=write_lexicon(named, kinds, count),
        offers=fmean(sizes) / len(kinds),
    )


def _names(kinds: list[tuple[str, ...]]) -> list[str]:
    """What to call each kind: its words, without those that all share, such as the name of the moves' class."""
    common = set.intersection(*map(set, kinds)) if len(kinds) > 1 else set()
    return [" ".join([word for word in words if word not in common] or words) or "take" for words in kinds]


def _chosen_decks(decks: list[str], decisions: list[_Decision], cards: list[list[set[int]]]) -> set[str]:
    """The decks that players choose from, in a game that says what is dealt. `cards` are those that each move names.

    To play a card from one's hand is not to choose it. So players must name cards that they were not dealt; and unless
    the deck has no part in the opening deal, what one of them leaves must come to another, as in a draft or a market.
    """
    made, not_dealt, left, passed_on = (Counter[str]() for _ in range(4))
    on_offer, seats = [set[int]().union(*named) for named in cards], 1 + max(one.seat for one in decisions)
    for n, (one, named) in enumerate(zip(decisions, cards, strict=True)):
        for deck in {decks[number] for number in named[one.pick]}:
            made[deck] += 1
            not_dealt[deck] += one.dealt.isdisjoint(named[one.pick])
        later = [on_offer[at] for at, other in enumerate(decisions[n : n + 2 * seats], n) if other.seat != one.seat]
        for number in on_offer[n] - named[one.pick]:
            left[decks[number]] += 1
            passed_on[decks[number]] += any(number in offer for offer in later)
    opening = {decks[number] for one in decisions for number in one.opening}
    return {
        deck
        for deck in decks
        if not_dealt[deck] > _NOT_DEALT * made[deck] and (deck not in opening or 2 * passed_on[deck] > left[deck])
    }


def _decisions(game: ClassGame, rules: Any, numbers: dict[Any, int]) -> list[_Decision]:
    adapter, seats, rng = game.adapter, len(game.sides(rules)), SharedRng(0)
    found, opening = list[_Decision](), set[int]()

    def dealt_to(state: Any, seat: int) -> set[int]:
        with suppress(Exception):  # `dealt` need only answer at the end, if the game has it at all.
            return set(adapter.dealt(state, seat, numbers))
        return set()

    def choose(state: Any, seat: int, moves: list[Any]) -> int:
        pick = rng.randrange(len(moves))
        found.extend([_Decision(seat, list(moves), pick, dealt_to(state, seat), opening)] * (len(moves) > 1))
        return pick

    with game.playing, adapter.blaming(lambda: " in a random game"):
        for seed in seeds(game, _MOVES, most=200):
            state = adapter.new(dict(game.rules_at(rules, 0, seed)), dice := ChanceRng(rng.getrandbits(64)))
            first, opening = len(found), set().union(*(dealt_to(state, seat) for seat in range(seats)))
            adapter.play_on(state, dice, [], min(rules.max_moves, _LONGEST), choose, [None] * seats)
            for one in found[first:]:
                one.dealt.update(one.dealt or dealt_to(state, one.seat))
    return found
