"""Codex's options and tables, as the record that kernels read."""

from collections import Counter

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import new
from steelyard.simulator.games.codex.cards import DECKS, KINGDOMS, SYMBOLS, Symbols
from steelyard.simulator.games.codex.options import Rules
from steelyard.simulator.games.codex.state import BACKS, FLAT, NOTHING, ROW, RULES, STARTER_FACES


def pack(rules: Rules) -> Record:
    packed = new(RULES)
    cards, starters, objectives = rules.card_list, rules.starter_list, rules.objective_list
    packed.players, packed.target_points, packed.extra_round = (rules.players, rules.target_points, rules.extra_round)
    packed.cards, packed.starters, packed.objectives = len(cards), len(starters), len(objectives)
    packed.card_ids[: len(cards)] = [card.id for card in cards]
    packed.starter_ids[: len(starters)] = [front.id for front, _ in starters]
    packed.objective_ids[: len(objectives)] = [objective.id for objective in objectives]
    components, pieces = {one: n for n, one in enumerate(rules.components())}, rules.pieces()
    packed.has_copies, packed.components[: len(pieces)] = len(pieces) > len(components), [*map(components.get, pieces)]
    for firsts, entries in ((packed.first_cards, cards), (packed.first_objectives, objectives)):
        ids = [entry.id for entry in entries]
        firsts[:] = [ids.index(id_) for id_ in ids] + [NOTHING] * (len(firsts) - len(ids))
    for number, card in enumerate(cards):
        deck, kingdom = DECKS.index(card.deck), KINGDOMS.index(card.kingdom)
        packed.decks[deck, packed.deck_sizes[deck]] = number
        packed.deck_sizes[deck] += 1
        packed.backs[number] = 4 * deck + kingdom
        face = _fill(packed.faces[number], card.corners, {}, kingdom)
        face["points"], face["cost"] = card.points, _counts(card.cost)
        face["per"] = (*SYMBOLS, "corner", "").index(card.points_per)
    for back in range(8):
        _fill(packed.faces[BACKS + back], ("empty",) * 4, {KINGDOMS[back % 4]: 1}, back % 4)
    for number, side in enumerate(side for sides in starters for side in sides):
        _fill(packed.faces[STARTER_FACES + number], side.corners, side.centre, NOTHING)
    for goal, objective in zip(packed.goals, objectives, strict=False):
        goal["points"], goal["is_pattern"] = objective.points, bool(objective.pattern)
        goal["needs"][: len(SYMBOLS)] = [objective.symbols.get(symbol, 0) for symbol in SYMBOLS]
        [taken] = goal["needs"].nonzero()
        goal["set_size"], goal["kinds"], goal["symbols"][: len(taken)] = goal["needs"].sum(), len(taken), taken
        for n, (name, x, y) in enumerate(objective.pattern):
            _, first_x, first_y = objective.pattern[0]
            goal["kingdoms"][n], goal["offsets"][n] = KINGDOMS.index(name), (y - first_y) * ROW + x - first_x
    return packed


def _fill(face: Record, corners: tuple[str, ...], centre: Symbols, kingdom: int) -> Record:
    face["corners"] = [(*SYMBOLS, "empty", "none").index(corner) for corner in corners]
    face["corner_shows"] = [_counts({corner: 1}) for corner in corners]
    face["shows"] = _counts(Counter(corners) + Counter(centre))
    face["kingdom"], face["per"] = kingdom, FLAT
    return face


def _counts(symbols: Symbols) -> list[int]:
    both = sum(symbols.get(symbol, 0) << 16 * n for n, symbol in enumerate(SYMBOLS))
    return [both % 2**64, both >> 64]


def invariants(rules: Rules, state: Record) -> dict[str, bool]:
    table, deal = state["public"]["table"], state["deal"]
    decks = [deck[:size] for deck, size in zip(deal["decks"], table["deck_sizes"], strict=True)]
    laid = state["public"]["areas"]["laid_count"][: rules.players]
    hands = [state["private"]["hand"][seat] if count else deal["hands"][seat] for seat, count in enumerate(laid)]
    loose = [card for pile in (*decks, *hands, table["market"]) for card in pile.tolist() if card != NOTHING]
    total = len(loose) + table["length"]
    return {
        "no card is in two places": len(set(loose)) == len(loose),
        "each card is in a deck, a hand, the market or a play area": total == len(rules.card_list),
    }
