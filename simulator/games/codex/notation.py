"""Reads and writes Codex deals and moves in the notation of game records."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np

from steelyard.simulator.compiled.jit import Record, run
from steelyard.simulator.compiled.layouts import new, packed
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.games.codex import area as areas
from steelyard.simulator.games.codex import rules as kernels
from steelyard.simulator.games.codex.cards import DECKS, KINGDOMS, LIMIT, STARTER_SIDES, SYMBOLS
from steelyard.simulator.games.codex.dealing import lay_out
from steelyard.simulator.games.codex.moves import DECK_TOP, coordinates, move_of, parts_of
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.games.codex.packing import pack
from steelyard.simulator.games.codex.state import (
    BACKS,
    DRAW,
    FRONT,
    NOTHING,
    OBJECTIVE,
    PLACE,
    ROW,
    STARTER,
    STARTER_FACES,
    STATE,
)

SIDES = ("front", "back")
_KEYS = ("starters", "hands", "offers", "common", "market", "resource", "gold")
_MOVE = re.compile(
    r"starter (?P<starter>centre|corners)|objective (?P<objective>[0-9]{1,9})|draw (?P<draw>[0-9]{1,9}|resource|gold)"
    r"|place (?P<place>[0-9]{1,9}) (?P<side>front|back) (?P<x>-?[0-9]{1,9}) (?P<y>-?[0-9]{1,9})"
)
_PHASES = ("choose a starter's side", "choose an objective", "place a card", "draw a card")


@lru_cache(maxsize=32)
def _ids(rules: Rules) -> dict[str, list[int]]:
    return {
        "card": [card.id for card in rules.card_list],
        "starter": [front.id for front, _ in rules.starter_list],
        "objective": [objective.id for objective in rules.objective_list],
    }


def read_start(rules: Rules, start: Json | None) -> tuple[Rules, Record]:
    if not start or set(start) != set(_KEYS):
        raise InputError(f"A Codex record needs a start with {', '.join(_KEYS)}, and nothing else.")
    state, seats, cards = new(STATE), rules.players, rules.card_list
    deal, used = state.deal, Counter[tuple[str, int]]()

    def numbers(key: str, kind: str, *shape: int) -> Any:
        given, known = np.array(start[key], object), _ids(rules)[kind]
        if given.shape != shape:
            raise InputError(f"start.{key} should hold {' lists of '.join(map(str, shape))} ids.")
        found = []
        for id_ in given.flat:
            if type(id_) is not int or id_ not in known:
                raise InputError(f"start.{key} holds {brief(id_)}, and the table has no such {kind}.")
            if used[kind, id_] == known.count(id_):
                often = f" {used[kind, id_]} times" * (used[kind, id_] > 1)
                raise InputError(f"start.{key} holds {kind} {id_}, which the start already has{often}.")
            found.append(known.index(id_) + used[kind, id_])
            used[kind, id_] += 1
        return np.array(found, int).reshape(shape)

    def from_decks(key: str, dealt: Any, decks: list[str]) -> None:
        if [cards[card].deck for card in dealt] != decks:
            kinds = " and ".join(f"{count} {deck} cards" for deck, count in Counter(decks).items())
            raise InputError(f"start.{key} should hold {kinds}.")

    deal.starters[:seats], deal.common = (numbers("starters", "starter", seats), numbers("common", "objective", 2))
    deal.offers[:seats] = numbers("offers", "objective", seats, 2)
    deal.hands[:seats] = numbers("hands", "card", seats, 3)
    deal.market = numbers("market", "card", 4)
    from_decks("market", deal.market, ["resource", "resource", "gold", "gold"])
    for hand in deal.hands[:seats]:
        hand[:] = sorted(hand, key=lambda card: cards[card].deck == "gold")
        from_decks("hands", hand, ["resource", "resource", "gold"])
    for deck, size in enumerate(_deck_sizes(rules)):
        deal.decks[deck, :size] = numbers(DECKS[deck], "card", size)[::-1]
        from_decks(DECKS[deck], deal.decks[deck, :size], [DECKS[deck]] * size)
    run(lay_out, kernels, packed(pack, rules), state)
    return rules, state


def _deck_sizes(rules: Rules) -> list[int]:
    resource, gold = packed(pack, rules).deck_sizes.tolist()
    return [resource - 2 - 2 * rules.players, gold - 2 - rules.players]


def _named(rules: Rules, kind: str, numbers: Any) -> Any:
    """Turns an array of the kernels' numbers for cards, starters or objectives into lists of ids. NOTHING is None."""
    return np.array([*_ids(rules)[kind], None], object)[numbers].tolist()


def write_start(rules: Rules, state: Record) -> Json:
    deal, seats = state.deal, rules.players
    return {
        "starters": _named(rules, "starter", deal.starters[:seats]),
        "hands": _named(rules, "card", deal.hands[:seats]),
        "offers": _named(rules, "objective", deal.offers[:seats]),
        "common": _named(rules, "objective", deal.common),
        "market": _named(rules, "card", deal.market),
        **{DECKS[n]: _named(rules, "card", deal.decks[n, :size][::-1]) for n, size in enumerate(_deck_sizes(rules))},
    }


def read_move(rules: Rules, text: str) -> int:
    if not (found := _MOVE.fullmatch(" ".join(text.lower().split()))):
        examples = "starter centre, objective 91, place 47 front -1 1, draw 12 or draw gold"
        raise InputError(f"{brief(text)} is not a Codex move. Write one like {examples}.")

    def number(kind: str, id_: str) -> int:
        if int(id_) not in _ids(rules)[kind]:
            raise IllegalMove(f"there is no {kind} {id_}")
        return _ids(rules)[kind].index(int(id_))

    if found["starter"]:
        return move_of(STARTER, 0, STARTER_SIDES.index(found["starter"]), 0)
    if found["objective"]:
        return move_of(OBJECTIVE, number("objective", found["objective"]), 0, 0)
    if source := found["draw"]:
        return move_of(DRAW, DECK_TOP + DECKS.index(source) if source in DECKS else number("card", source), 0, 0)
    x, y = int(found["x"]), int(found["y"])
    if max(abs(x), abs(y)) > LIMIT:
        raise IllegalMove(f"({x}, {y}) touches no card")
    return move_of(PLACE, number("card", found["place"]), SIDES.index(found["side"]), y * ROW + x)


def write_move(rules: Rules, move: int) -> str:
    kind, card, side, place = parts_of(move)
    ids = _ids(rules)
    if kind == STARTER:
        return f"starter {STARTER_SIDES[side]}"
    if kind == OBJECTIVE:
        return f"objective {ids['objective'][card]}"
    if kind == DRAW:
        return f"draw {DECKS[card - DECK_TOP] if card >= DECK_TOP else ids['card'][card]}"
    return "place {} {} {} {}".format(ids["card"][card], SIDES[side], *coordinates(place))


def why_illegal(rules: Rules, state: Record, move: int) -> str:
    table, (kind, card, side, place) = state.public.table, parts_of(move)
    if kind != table.phase:
        return f"seat {table.seat} must {_PHASES[table.phase]} now"
    if kind == OBJECTIVE:
        return f"that objective was not offered to seat {table.seat}"
    if kind == DRAW:
        return "that deck is empty" if card >= DECK_TOP else "that card is not in the market"
    if _ids(rules)["card"][card] not in _named(rules, "card", state.private[table.seat]["hand"]):
        return f"that card is not in seat {table.seat}'s hand"
    return str(_refusal(rules, state.public.areas[table.seat], card, side, place))


def _refusal(rules: Rules, area: Record, card: int, side: int, place: int) -> str | None:
    if run(areas.cell_at, kernels, area, place)["spot"] <= 0:
        return f"{coordinates(place)} is taken, touches no card, or lies over a missing corner"
    if side == FRONT and not run(areas.can_pay, kernels, area, packed(pack, rules).faces[card]):
        return "the play area does not show the card's cost"
    return None


def frame(rules: Rules, state: Record) -> Json:
    table, seats, laid = state.public.table, range(rules.players), state.public.areas["laid_count"]
    held = [state.private["hand"][seat, : table.held[seat]] for seat in seats]
    return {
        "market": _named(rules, "card", table.market),
        "decks": table.deck_sizes.tolist(),
        "hands": [_named(rules, "card", held[seat] if laid[seat] else state.deal.hands[seat]) for seat in seats],
        "common": _named(rules, "objective", state.deal.common),
        "secrets": _named(rules, "objective", state.private["secret"][: rules.players]),
        "areas": [_laid_cards(rules, state.public.areas[seat], state.deal.buried[seat]) for seat in seats],
    }


def sight(rules: Rules, state: Record, seat: int) -> Json:
    """What a seat sees. A card that it cannot name is given by its back, such as "fungi gold"."""
    table, private, seats = state.public.table, state.private[seat], []
    for owner in range(rules.players):
        area, held = state.public.areas[owner], table.held[owner]
        known = _named(rules, "card", (private["hand"] if owner == seat else table.hand_known[owner])[:held])
        backs = [
            f"{KINGDOMS[back % 4]} {DECKS[back // 4]}" * (back != NOTHING) for back in table.hand_backs[owner].tolist()
        ]
        laid = _laid_cards(rules, area, state.deal.buried[owner])
        seats.append(
            {
                "starter": _ids(rules)["starter"][table.starters[owner]],
                "points": int(area["points"]),
                "shows": {name: areas.count_of(area["shows"], code) for code, name in enumerate(SYMBOLS)},
                "hand": [id_ or back for id_, back in zip(known, backs, strict=False) if id_ or back],
                "area": [card if card["side"] == "front" else card | {"id": None} for card in laid],
            }
        )
    own = private["offers"] if private["secret"] == NOTHING else [private["secret"]]
    return {
        "seats": seats,
        "market": _named(rules, "card", table.market),
        "decks": table.deck_sizes.tolist(),
        "tops": [None if back == NOTHING else KINGDOMS[back % 4] for back in table.tops.tolist()],
        "common": [*filter(None, _named(rules, "objective", private["common"]))],
        "objectives": [*filter(None, _named(rules, "objective", own))],
        "rounds_left": int(table.rounds_left) if table.trigger else 0,
    }


def _laid_cards(rules: Rules, area: Record, buried: Any) -> list[Json]:
    cards, laid = rules.card_list, []
    cells = area["cells"][area["laid"][: area["laid_count"]]]
    for face, place, number in zip(cells["face"].tolist(), cells["place"].tolist(), buried, strict=False):
        if face >= STARTER_FACES:
            id_, side, corners, centre = rules.starter_list[(face - STARTER_FACES) // 2][(face - STARTER_FACES) % 2]
            kingdom = None
        else:
            id_, _, kingdom, corners, *_ = cards[number]
            side, corners, centre = ("front", corners, {}) if face < BACKS else ("back", ("empty",) * 4, {kingdom: 1})
        x, y = coordinates(place)
        shown = [symbol for symbol, count in centre.items() for _ in range(count)]
        card = {"id": id_, "side": side, "x": x, "y": y, "kingdom": kingdom, "corners": [*corners], "centre": shown}
        laid.append(card)
    return laid
