"""How the planner evaluates a turn: it sums up the table in an OUTLOOK, and scores each way the turn could end."""

import numpy as np

from steelyard.simulator.compiled.intrinsics import bits
from steelyard.simulator.compiled.intrinsics.pointers import clear, copy
from steelyard.simulator.compiled.jit import Record, kernel
from steelyard.simulator.compiled.layouts import layout
from steelyard.simulator.games.coraxis.rules import shown
from steelyard.simulator.games.coraxis.state import CAT, FARMER, FARMER_SEAT, FRUITS, RAVEN, UNKNOWN, WIFE, WORM

RAVENS, KEYS, WORMS, OTHERS, CATS, NEW = range(6)
"""The roles that the planner sorts tiles into. A key turns ravens into a gain: a catcher, or a fruit the nest wants."""
FEATURES = ("gain", "win", "explore", "late", "gift", "stock", "next", "ravens", "rivals", "eating", "threat")
WEIGHTS = layout(**dict.fromkeys(FEATURES, "f8"))
_PAIRS = 4
OUTLOOK = layout(
    weights=WEIGHTS,
    kinds=("i8", 16),  # by kind of tile: those known and face down
    spots=("u8", 6),  # by role: the face-down spots
    known=("i8", 6),  # by role: how many tiles are face down and known
    hidden=("i8", 6),  # by role: how many were never revealed
    shown=("i8", 6),  # by role: how many are face up in this turn
    rivals=("f8", _PAIRS + 1),  # by known ravens: the value of what the rivals could fetch with them
    **dict.fromkeys(("farmer", "left", "unknown", "eating", "catch_size", "catches", "catchers", "need"), "i8"),
)
_PATIENT_ROUNDS = 1


@kernel
def take_stock(rules: Record, table: Record, agent_state: Record, outlook: Record) -> None:
    clear(outlook)
    seat, farmer = table.seat, table.seat == FARMER_SEAT
    copy(outlook.weights, agent_state.weights[0 if farmer else 1])
    outlook.farmer, outlook.eating, outlook.catch_size = farmer, table.eating, rules.catch_size
    outlook.left = min(rules.reveals[seat] - table.revealed, bits.size(table.down))
    outlook.catches = 2 - table.scores[FARMER_SEAT] // rules.catch_size
    outlook.catchers = table.found[FARMER] + table.found[WIFE] - (2 - outlook.catches)
    outlook.need = outlook.catches if farmer else rules.nest_size - table.scores[seat]
    sort_tiles(rules, table, outlook)
    weigh_rivals(rules, table, outlook)
    outlook.weights.explore += outlook.weights.late * (1 - outlook.unknown / rules.tiles) / (rules.players - 1)

    # Players who each wait for another to turn up the last tiles would wait for ever.
    if agent_state.unknown != outlook.unknown + 1:
        agent_state.unknown, agent_state.changed = outlook.unknown + 1, table.length
    impatience = max(0, (table.length - agent_state.changed) // rules.players - _PATIENT_ROUNDS)
    outlook.weights.explore += 0.2 * impatience
    outlook.weights.gain += impatience
    outlook.weights.eating -= 0.2 * impatience * (not farmer)


@kernel
def sort_tiles(rules: Record, table: Record, outlook: Record) -> None:
    for spot in range(rules.tiles):
        if bits.has(table.down, spot):
            tile = table.known[spot]
            role = role_of(table, tile)
            outlook.spots[role] |= bits.bit(spot)
            outlook.kinds[tile] += 1
    outlook.unknown = outlook.kinds[UNKNOWN]
    for tile in range(UNKNOWN):
        role, known = role_of(table, tile), outlook.kinds[tile]
        hidden, up = rules.counts[tile] - table.found[tile], shown(table, tile)
        if tile < FRUITS:
            wanted = table.wanted[table.seat, tile]
            keys = max(0, min(known, wanted - up))
            outlook.shown[KEYS] += min(up, wanted)
            outlook.known[KEYS] += keys
            outlook.known[OTHERS] += known - keys
            # One more of a fruit is of no use if enough of it are known.
            outlook.hidden[KEYS if wanted > up + known else OTHERS] += hidden
        else:
            outlook.shown[role] += up
            outlook.known[role] += known
            outlook.hidden[role] += hidden
    if not outlook.spots[OTHERS]:
        outlook.spots[OTHERS] = outlook.spots[KEYS]


@kernel
def role_of(table: Record, tile: int) -> int:
    if tile < FRUITS:
        return KEYS if table.wanted[table.seat, tile] > shown(table, tile) else OTHERS
    if tile in (FARMER, WIFE):
        return KEYS if table.seat == FARMER_SEAT else OTHERS
    if tile == UNKNOWN:
        return NEW
    return RAVENS if tile == RAVEN else WORMS if tile == WORM else CATS if tile == CAT else OTHERS


@kernel
def weigh_rivals(rules: Record, table: Record, outlook: Record) -> None:
    weights, rivals = outlook.weights, rules.players - 2 + outlook.farmer
    for seat in range(1, rules.players):
        if seat == table.seat:
            continue
        stock, lacking, need = 0, 0, rules.nest_size - table.scores[seat]
        for fruit in range(FRUITS):
            known = outlook.kinds[fruit] + shown(table, fruit)
            stock += min(known, table.wanted[seat, fruit])
            lacking += (rules.counts[fruit] - table.found[fruit]) * (table.wanted[seat, fruit] > known)
        weights.explore += weights.gift * lacking / max(1, outlook.unknown) / max(1, need - stock) / rivals
        for ravens in range(_PAIRS + 1):
            # With no fruit known, a raven is still worth something: a fruit may turn up.
            fetched = min(np.float64(min(ravens, rules.reveals[seat] // 2)), stock + 0.7)
            outlook.rivals[ravens] += weights.rivals * min(1.0, fetched / need) / rivals


@kernel
def after_turn(outlook: Record, new_ravens: int, new_keys: int, explored: int, turn: tuple[int, int, int]) -> float:
    """The value of ending a turn by revealing `turn` more (ravens, keys, worms). `explored` of its tiles are new."""
    up = outlook.shown
    ravens, keys = up[RAVENS] + turn[0], up[KEYS] + turn[1]
    meals = min(ravens, up[WORMS] + turn[2])
    loose, eating = ravens - meals, outlook.eating + meals
    down = outlook.known[RAVENS] + up[RAVENS] + new_ravens - meals
    gain = min(loose, keys)
    if outlook.farmer:
        gain = int(keys > 0 and loose + eating >= outlook.catch_size)
        caught = gain * min(loose, outlook.catch_size)
        down, eating = down - caught, eating - (gain * outlook.catch_size - caught)
    return judge(outlook, gain, new_keys, explored, down, eating)


@kernel
def after_cat(outlook: Record, new_ravens: int, new_keys: int, explored: int) -> float:
    down = outlook.known[RAVENS] + outlook.shown[RAVENS] + new_ravens + outlook.eating
    return judge(outlook, 0, new_keys, explored, down, 0)


@kernel
def judge(outlook: Record, gain: int, new_keys: int, explored: int, ravens: int, eating: int) -> float:
    weights = outlook.weights
    if gain >= outlook.need:
        return float(weights.gain * outlook.need + weights.win)
    stock = min(outlook.need, outlook.known[KEYS] + outlook.shown[KEYS] + new_keys) - gain
    catchers, catches = (stock, outlook.catches - gain) if outlook.farmer else (outlook.catchers, outlook.catches)
    value = weights.gain * gain + weights.explore * explored + weights.stock * stock + weights.eating * min(eating, 4)
    value += weights.ravens * min(ravens, 2) + outlook.rivals[min(ravens, _PAIRS)]
    value += weights.next * min(stock, ravens, 2)
    if catchers and ravens + eating >= outlook.catch_size:
        value += weights.threat * (1.0 if catches == 1 else 0.2)
    return float(value)
