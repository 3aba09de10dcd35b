"""Finding out, from some random games, which cards the players of a plain Python game choose, and by what moves."""

from collections import Counter
from contextlib import suppress
from statistics import fmean
from typing import Any, NamedTuple

from steelyard.simulator.errors import InputError
from steelyard.simulator.plain.offers import FIRST, LATER, rows_in, takes, write_lexicon
from steelyard.simulator.plain.rng import ChanceRng, SharedRng
from steelyard.simulator.players import Experiment
from steelyard.simulator.user.checks.hands import hands_in, held
from steelyard.simulator.user.checks.probing import seeds
from steelyard.simulator.user.class_game import ClassGame

_MOVES, _LONGEST = 4000, 2000
_MOST_WORDS, _FEW_KINDS, _MOST_KINDS = 4, 8, 30
_SHARED = -1
"""It stands for the index of an id that several tables have."""
_NOT_DEALT = 0.1


class _Decision(NamedTuple):
    seat: int
    moves: list[Any]
    pick: int
    dealt: set[int]
    """The components that this seat had been dealt or, if the game does not say, that it has in its hand."""
    opening: set[int]
    to_anyone: set[int]
    """Those that any seat was dealt: before the first move, and in the whole game."""


def experiment_on(game: ClassGame, rules: Any, even_if_dealt: bool) -> Experiment | None:
    """The experiment on the cards that players choose, or None if they choose none."""
    components, numbers = game.components(rules), game.component_numbers(rules)
    if not (decisions := _decisions(game, rules, numbers)):
        return None
    decks, has_table, by_deal = (
        [deck for deck, _ in components],
        bool(rules.table_texts()),
        game.adapter.has_dealt and not even_if_dealt,
    )
    # Where moves hold rows, a number in one is a place or an amount. So it may be, in a game of numbers that are dealt.
    skips_numbers = any(rows_in(move) for one in decisions for move in one.moves) or (by_deal and not has_table)
    named = {
        str(id_): None if skips_numbers and type(id_) is int else numbers.get(id_, _SHARED) for _, id_ in components
    }

    def read(words: int) -> list[list[list[tuple[str, int]]]]:
        lexicon = write_lexicon(named, words)
        return [[takes(lexicon, numbers, move) for move in one.moves] for one in decisions]

    cards = [[{number for _, number in taken} for taken in moves] for moves in read(_MOST_WORDS)]
    if any(_SHARED in taken for moves in cards for taken in moves):
        advice = "Put the row itself into the move, or give the tables different ids."
        raise InputError(f"A move of {game.spec} names an id that several of its tables have. {advice}")
    chosen = _chosen_decks(decks, decisions, cards, has_table) if by_deal else set(decks)
    if hands_in(game, rules) and not even_if_dealt:
        chosen -= _played_from_hands(decks, decisions, cards)
    # Words such as a direction or a colour may make many kinds. Then only the first words count.
    for words in range(_MOST_WORDS, 0, -1):
        offers = [{(kind, n) for taken in moves for kind, n in taken if decks[n] in chosen} for moves in read(words)]
        if len(seen := Counter(kind for offered in offers for kind, _ in offered)) <= _FEW_KINDS:
            break
    if not (kinds := sorted(sorted(seen, key=lambda kind: (-seen[kind], kind))[:_MOST_KINDS])):
        return None
    return Experiment(
        kinds=(*_names(kinds), "other"),
        words=tuple(kinds),
        tried=tuple(range(len(kinds) + 1)),
        decks=tuple(decks.index(deck) if deck in chosen else None for deck in decks),
        lexicon=write_lexicon(named, words),
        offers=fmean(len(offered) for offered in offers if offered) / len(kinds),
    )


def _names(kinds: list[str]) -> list[str]:
    """What to call each kind: its words, without those that all share, such as the name of the moves' class."""
    heads = {frozenset(kind.removesuffix(FIRST).removesuffix(LATER).split()) for kind in kinds}
    shared = frozenset.intersection(*heads)
    shared = frozenset() if shared in heads else shared
    return [" ".join(word for word in kind.split() if word not in shared) or "take" for kind in kinds]


def _played_from_hands(decks: list[str], decisions: list[_Decision], cards: list[list[set[int]]]) -> set[str]:
    """The decks whose cards are in hands, and are seldom named by a move from anywhere else, such as a market."""
    picks = [(one.dealt, named[one.pick]) for one, named in zip(decisions, cards, strict=True)]
    made = Counter(decks[number] for _, named in picks for number in named)
    others = Counter(decks[number] for hand, named in picks for number in named - hand)
    in_hands = {decks[number] for hand, _ in picks for number in hand}
    return {deck for deck in in_hands if others[deck] <= _NOT_DEALT * made[deck]}


def _chosen_decks(
    decks: list[str], decisions: list[_Decision], cards: list[list[set[int]]], has_table: bool
) -> set[str]:
    """The decks that players choose from, in a game that says what is dealt. `cards` are those that each move names.

    To play a card from one's hand is not to choose it, and nor is to guess one. So players must name cards that they
    were not dealt. If the deck has a part in the opening deal, those must also have been dealt to another seat, as when
    hands are passed on. In a game with a table it is enough that what one seat leaves comes to another, as in a market.
    """
    made, not_dealt, from_others, left, passed_on = (Counter[str]() for _ in range(5))
    on_offer, seats = [set[int]().union(*named) for named in cards], 1 + max(one.seat for one in decisions)
    for n, (one, named) in enumerate(zip(decisions, cards, strict=True)):
        for deck in {decks[number] for number in named[one.pick]}:
            made[deck] += 1
            if one.dealt.isdisjoint(named[one.pick]):
                not_dealt[deck] += 1
                from_others[deck] += named[one.pick] <= one.to_anyone
        later = [on_offer[at] for at, other in enumerate(decisions[n : n + 2 * seats], n) if other.seat != one.seat]
        for number in on_offer[n] - named[one.pick]:
            left[decks[number]] += 1
            passed_on[decks[number]] += any(number in offer for offer in later)
    opening = {decks[number] for one in decisions for number in one.opening}

    def is_common(deck: str) -> bool:
        return from_others[deck] == not_dealt[deck] or (has_table and 2 * passed_on[deck] > left[deck])

    return {
        deck for deck in decks if not_dealt[deck] > _NOT_DEALT * made[deck] and (deck not in opening or is_common(deck))
    }


def _decisions(game: ClassGame, rules: Any, numbers: dict[Any, int]) -> list[_Decision]:
    adapter, seats, rng = game.adapter, len(game.sides(rules)), SharedRng(0)
    found, opening, hands = list[_Decision](), set[int](), hands_in(game, rules)

    def dealt_to(state: Any, seat: int) -> set[int]:
        if hands:
            return set(held(hands, state, seat, numbers))
        with suppress(Exception):  # `dealt` need only answer at the end, if the game has it at all.
            return set(adapter.dealt(state, seat, numbers))
        return set()

    def choose(state: Any, seat: int, moves: list[Any]) -> int:
        pick = rng.randrange(len(moves))
        found.extend([_Decision(seat, list(moves), pick, dealt_to(state, seat), opening, set())] * (len(moves) > 1))
        return pick

    with game.playing, adapter.blaming(lambda: " in a random game"):
        for seed in seeds(game, _MOVES, most=200):
            state = adapter.new(dict(game.rules_at(rules, 0, seed)), dice := ChanceRng(rng.getrandbits(64)))
            first, opening = len(found), set().union(*(dealt_to(state, seat) for seat in range(seats)))
            adapter.play_on(state, dice, [], min(rules.max_moves, _LONGEST), choose, [None] * seats)
            at_end = [dealt_to(state, seat) for seat in range(seats)]
            for one in found[first:]:
                one.to_anyone.update(*at_end)
                one.dealt.update(() if hands else one.dealt or at_end[one.seat])
    return found
