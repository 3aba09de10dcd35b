"""What a person who holds a seat is shown of Codex Naturalis, and is told of its moves."""

from collections.abc import Iterator, Sequence
from typing import cast

from steelyard.analysis.tools.disclosure import Pick, played_on
from steelyard.analysis.tools.sights import Secrecy
from steelyard.reports.games.codex_cards import LETTERS, area_lines
from steelyard.simulator.compiled.game import CompiledMatch
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json, Match
from steelyard.simulator.games.codex import notation
from steelyard.simulator.games.codex.cards import DECKS, Card, Objective, StarterSide, Symbols

KEY = (
    "F fungi, P plant, A animal, I insect, q quill, k inkwell, m manuscript, o an empty corner, - no corner.\n"
    "Corners read top left, top right / bottom left, bottom right. A back has four empty corners, and\n"
    "shows its kingdom: (F). A free spot shows its x and y, as in: place 47 front -1 1."
)


def _sight(match: Match, seat: int) -> Json:
    return notation.sight(match.rules, cast(CompiledMatch, match).state, seat)


def _counts(symbols: Symbols) -> str:
    return " ".join(f"{count}{LETTERS[name]}" for name, count in symbols.items() if count) or "nothing"


def _corners(corners: Sequence[str]) -> str:
    return "{}{}/{}{}".format(*(LETTERS[corner].strip() or "-" for corner in corners))


def _card(card: Card) -> str:
    points = f", {counted(card.points, 'point')}{f' per {card.points_per}' * bool(card.points_per)}" * bool(card.points)
    cost = f", needs {_counts(card.cost)}" * bool(card.cost)
    return f"  {card.id:>3} {card.kingdom:<6} {card.deck:<8} {_corners(card.corners)}{points}{cost}"


def _objective(goal: Objective) -> str:
    pattern = ", ".join(f"{LETTERS[kingdom]} at {x} {y}" for kingdom, x, y in goal.pattern)
    each = f"pattern of cards like {pattern}" if pattern else f"set of {_counts(goal.symbols)}"
    return f"  {goal.id:>3} {counted(goal.points, 'point')} for each {each}"


def as_seen(match: Match, seat: int, secrecy: Secrecy) -> str:
    return "\n".join(_lines(match, seat))


def _lines(match: Match, seat: int) -> Iterator[str]:
    rules, seen, moves = match.rules, _sight(match, seat), [move.split() for move in match.moves()]
    cards, goals = ({one.id: one for one in table} for table in (rules.card_list, rules.objective_list))
    spots = {(int(words[3]), int(words[4])) for words in moves if words[0] == "place"}
    for owner in sorted(range(rules.players), key=lambda owner: owner == seat):
        own, name = seen["seats"][owner], "You" if owner == seat else f"Seat {owner}"
        if not own["area"]:
            [sides, *_] = (sides for sides in rules.starter_list if sides[0].id == own["starter"])
            yield f"{name}: starter {own['starter']}. " + "; ".join(map(_starter_side, sides))
            continue
        holds = f"; holds {', '.join(map(str, own['hand']))}" if own["hand"] and owner != seat else ""
        yield f"{name}: {counted(own['points'], 'point')}, showing {_counts(own['shows'])}{holds}"
        if owner == seat or spots or not moves:  # The others' areas are long, so they are drawn once a turn.
            yield from area_lines(own["area"], spots if owner == seat else ())
    objectives = {"Common objectives": seen["common"], "Your objective": seen["objectives"]}
    for title, ids in objectives.items():
        yield from [f"{title}:", *(_objective(goals[id_]) for id_ in ids)] if ids else ()
    tops = zip(DECKS, seen["decks"], seen["tops"], strict=True)
    yield f"Market. Decks: {'; '.join(f'{size} {deck}' + f', {top} on top' * bool(size) for deck, size, top in tops)}"
    yield from (_card(cards[id_]) for id_ in seen["market"] if id_)
    if hand := seen["seats"][seat]["hand"]:
        yield from ["Your hand:", *(_card(cards[id_]) for id_ in hand)]
    if seen["rounds_left"] and moves:
        yield f"The end is triggered: {counted(seen['rounds_left'], 'round')} to play, this one included."


def _starter_side(side: StarterSide) -> str:
    return f"{side.side}: {_corners(side.corners)}" + f" and {_counts(side.centre)}" * bool(side.centre)


def as_told(before: Match, picks: Sequence[Pick], at: int, seat: int, secrecy: Secrecy) -> str:
    (mover, move), now = picks[at], _sight(played_on(before, picks), seat)["seats"][picks[at].seat]
    kind, what, *rest = move.split()
    if kind == "draw" and what in DECKS:
        return f"{move} ({now['hand'][-1]})"
    if kind == "place":
        gain = now["points"] - _sight(before, seat)["seats"][mover]["points"]
        if rest[0] == "back" and mover != seat:
            move = f"place ({now['area'][-1]['kingdom']}) {' '.join(rest)}"
        return move + f", for {counted(gain, 'point')}" * bool(gain)
    return "objective ?" if kind == "objective" and mover != seat else move


def split_move(move: str) -> tuple[str, str]:
    words = move.split()
    return " ".join(words[:-2]) + " ", " ".join(words[-2:])
