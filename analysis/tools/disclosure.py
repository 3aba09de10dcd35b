"""For `play`: how much of another seat's move may be told, in a designer's game.

A move is named only if the seat could work it out from what it sees afterwards. So the turn is played again on copies,
with each other move in its place: in the real game, and in samples that the seat cannot tell from it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from steelyard.analysis.tools.sights import HIDDEN, Secrecy, masked
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import IllegalMove, Match

_MOST_WORLDS, _FEWEST_WORLDS, _TRIALS, _ENOUGH_ALIKE = 40, 6, 1000, 3
_Facts = Counter[tuple[str, ...]]


class Pick(NamedTuple):
    """A seat's move. A turn is one of these, or several if it is simultaneous."""

    seat: int
    move: str


def played_on(before: Match, picks: Sequence[Pick]) -> Match:
    """A copy of a match, with these moves made."""
    match = before.copy()
    for pick in picks:
        match.play(pick.move)
    return match


def knows_mover(secrecy: Secrecy, before: Match, seat: int) -> bool:
    """Whether a seat can tell whose turn it is. It cannot if that goes by a secret role."""
    with suppress(InputError):  # A `sample` may work only for the seat to move.
        return all(world.seat == before.seat for world in secrecy.worlds(before, seat, _MOST_WORLDS))
    return True


def disclosed(secrecy: Secrecy, before: Match, picks: Sequence[Pick], at: int, seat: int) -> str | None:
    """What a seat may be told of `picks[at]`: the move, or its first word and a ?, or nothing."""
    if secrecy.is_open or picks[at].seat == seat:
        return picks[at].move
    try:
        return None if secrecy.is_blind else _disclosed(secrecy, before, picks, at, seat)
    except (InputError, IllegalMove):  # A trial that fails proves nothing, and must not stop the real game.
        return None


def _disclosed(secrecy: Secrecy, before: Match, picks: Sequence[Pick], at: int, seat: int) -> str | None:
    (mover, move), ended = picks[at], played_on(before, picks)
    if _lies_open(secrecy, before) and _lies_open(secrecy, ended):
        return move
    seen = secrecy.seen(ended, seat)

    def look(match: Match) -> Any:
        return masked(secrecy.whole(match, seat), seen)

    real = _outcomes(before, picks, at, look)
    count = max(_FEWEST_WORLDS, min(_MOST_WORLDS, _TRIALS // len(real)))
    worlds = [_outcomes(world, picks, at, look) for world in secrecy.worlds(before, seat, count)]
    alike = {move} | {other for outcomes in (real, *worlds) for other in outcomes if outcomes[other] == seen}

    # That no other move looks the same is not enough. A card that is sold from a hand, which is then passed on, leaves
    # a hand like no other, and is a secret still. So a move that the mover need not have had must itself be on show.
    theirs = secrecy.whole(before, mover)
    if worlds:
        was_known = all(move in outcomes for outcomes in worlds)
        was_known |= sum(outcomes.get(move, HIDDEN) == seen for outcomes in worlds) >= _ENOUGH_ALIKE
    else:
        was_known = theirs == secrecy.whole(before, seat)
    words, facts, earlier = _words(move), _facts(seen), _facts(look(before))
    held = {fact[-1] for fact in _facts(theirs)}.intersection(words)

    def is_on_show(word: str) -> bool:
        """Whether the move put this word in sight: it is there more often than after any move that lacks it."""
        others = [_facts(sight) for other, sight in real.items() if word not in _words(other)]
        # With no move to compare, it might be in a new hand of the seat's own. So the mover must see it too.
        sure = facts if others else facts & _facts(secrecy.whole(ended, mover))
        return any(fact[-1] == word and all(sure[fact] > one[fact] for one in others or [earlier]) for fact in sure)

    if len(alike) == 1 and (was_known or (all(map(is_on_show, held)) if held else not worlds and len(real) > 1)):
        return move
    # The first word is taken for a verb only if it is nothing that the mover holds, and the mover always had it.
    verb = words[0] if len(words) > 1 else ""
    is_usual = all(any(_words(other)[:1] == [verb] for other in outcomes) for outcomes in worlds)
    if verb.isalpha() and verb not in held and is_usual and all(_words(other)[:1] == [verb] for other in alike):
        return f"{verb} ?"
    return None


def _lies_open(secrecy: Secrecy, match: Match) -> bool:
    """Whether a sound `sample` finds nothing to deal again, for any seat."""
    if not secrecy.can_sample or secrecy.is_doubted:
        return False
    whole, seats = match.contents(), range(len(match.result()["scores"]))
    return all(world.contents() == whole for seat in seats for world in secrecy.worlds(match, seat, _MOST_WORLDS))


def _outcomes(before: Match, picks: Sequence[Pick], at: int, look: Callable[[Match], Any]) -> dict[str, Any]:
    """What would be seen after a turn, for each move that could take the place of `picks[at]`."""

    def play(match: Match, others: Sequence[Pick]) -> Match:
        for pick in others:  # In a sample, a seat may lack the move that it really made.
            legal = [move.strip() for move in match.moves()]
            match.play(pick.move if pick.move in legal or not legal else legal[0])
        return match

    ready = play(before.copy(), picks[:at])
    moves = dict.fromkeys(move.strip() for move in ready.moves())
    return {move: look(play(played_on(ready, [Pick(ready.seat, move)]), picks[at + 1 :])) for move in moves}


def _words(text: object) -> list[str]:
    return re.findall(r"[^\W_]+|[^\x00-\x7f]", str(text))


def _facts(sight: Any) -> _Facts:
    """How often each word occurs in each place of a tree. A place is the keys that lead there, whatever the order."""

    def walk(part: Any, place: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
        if isinstance(part, dict):
            for key, inner in part.items():
                if place:  # Below the top, a key may be a card, with its number of copies.
                    yield from (((*place, word), inner if type(inner) is int else 1) for word in _words(key))
                yield from walk(inner, (*place, str(key)))
        elif isinstance(part, list | tuple):
            for inner in part:
                yield from walk(inner, place or ("",))
        elif part is not HIDDEN:
            yield from (((*place, word), 1) for word in _words(part))

    facts = _Facts()
    for fact, count in walk(sight, ()):
        facts[fact] += count
    return facts
