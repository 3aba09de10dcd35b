"""Reads and writes Coraxis deals and moves in the notation of game records."""

import re
from collections import Counter
from typing import Any

from steelyard.simulator.compiled.jit import Record, run
from steelyard.simulator.compiled.layouts import new, packed
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.simulator.games.coraxis import rules as kernels
from steelyard.simulator.games.coraxis.options import Rules
from steelyard.simulator.games.coraxis.state import EMPTY, FRUITS, STATE, TILES, pack


def read_start(rules: Rules, start: Json | None) -> tuple[Rules, Record]:
    if not start or set(start) != {"table", "nests"}:
        raise InputError('A Coraxis record needs a start with "table" and "nests", and nothing else.')
    tiles = _read_tiles(start["table"], TILES, "start.table")
    for tile, count in enumerate(rules.tile_counts):
        if tiles.count(tile) != count:
            raise InputError(f"start.table has {tiles.count(tile)} of {TILES[tile]!r}, and the rules have {count}.")
    if not isinstance(start["nests"], list) or len(start["nests"]) != rules.players - 1:
        raise InputError(f"start.nests should be a list of {rules.players - 1}: a nest per raven player.")
    nests = [_read_tiles(nest, TILES[:FRUITS], "start.nests") for nest in start["nests"]]
    if any(len(nest) != rules.nest_size for nest in nests):
        raise InputError(f"Each nest in start.nests should have nest_size={rules.nest_size} cards.")
    cards = [card for nest in nests for card in nest]
    fruit, most = Counter(cards).most_common(1)[0]
    if most > rules.fruit_tiles:
        raise InputError(f"start.nests has {most} of {TILES[fruit]!r}, above fruit_tiles={rules.fruit_tiles}.")
    state = new(STATE)
    state.tiles[: len(tiles)], state.cards[: len(cards)] = tiles, cards
    run(kernels.lay_out, kernels, packed(pack, rules), state)
    return rules, state


def _read_tiles(names: Any, known: tuple[str, ...], place: str) -> list[int]:
    if not isinstance(names, list):
        raise InputError(f"{place} should hold a list of names, not {brief(names)}.")
    folded = [str(name).strip().lower() for name in names]
    for name in folded:
        if name not in known:
            raise InputError(f"{place} cannot hold {brief(name)}. {hint(name, known)}")
    return [known.index(name) for name in folded]


def write_start(rules: Rules, state: Record) -> Json:
    nests = state.cards[: rules.nest_cards].reshape(-1, rules.nest_size).tolist()
    return {
        "table": [TILES[tile] for tile in state.tiles[: sum(rules.tile_counts)].tolist()],
        "nests": [[TILES[fruit] for fruit in nest] for nest in nests],
    }


def read_move(rules: Rules, text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text.strip()):
        raise InputError(f"{brief(text)} is not a Coraxis move. Write the number of a spot, such as 17.")
    return int(text)


def write_move(rules: Rules, move: int) -> str:
    return str(move)


def why_illegal(rules: Rules, state: Record, move: int) -> str:
    if not 0 <= move < sum(rules.tile_counts):
        return f"the spots are numbered 0 to {sum(rules.tile_counts) - 1}"
    return f"spot {move} is empty" if state.public.known[move] == EMPTY else f"spot {move} is already face up"


def frame(rules: Rules, state: Record) -> Json:
    table, spots = state.public, sum(rules.tile_counts)
    lying = zip(state.tiles[:spots].tolist(), table.known.tolist(), strict=False)
    return {
        "table": [None if known == EMPTY else TILES[tile] for tile, known in lying],
        "revealed": table.open[: table.revealed].tolist(),
        "eating": table.meals[: table.eating].tolist(),
        "nests": [
            [TILES[fruit] for fruit in range(FRUITS) for _ in range(wanted[fruit])]
            for wanted in table.wanted[1 : rules.players].tolist()
        ],
    }
