"""The record layouts of Coraxis. A *spot* is a numbered position on the table, and a set of spots is a bit set."""

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import STATUS, layout, new
from steelyard.simulator.games.coraxis.options import MAX_TILES, Rules

TILES = ("plum", "pear", "cherry", "apple", "raven", "cat", "worm", "wind", "leaf", "farmer", "wife")
FRUITS = 4
RAVEN, CAT, WORM, WIND, LEAF, FARMER, WIFE, UNKNOWN, EMPTY = range(FRUITS, FRUITS + 9)
FARMER_SEAT = 0

ENDINGS = {
    "ravens_caught": "The farmer made his second catch.",
    "nest_full": "A raven player filled their nest.",
    "unfinished": "The game reached max_turns.",
}
RAVENS_CAUGHT, NEST_FULL, UNFINISHED = range(1, 4)

COUNTERS = ("cat_turns", "worm_meals", "ravens_chased", "eating_ravens_caught", "leaves_blown")
CAT_TURNS, WORM_MEALS, RAVENS_CHASED, EATING_RAVENS_CAUGHT, LEAVES_BLOWN = range(len(COUNTERS))

_PLAIN_OPTIONS = ("players", "nest_size", "catch_size", "starting_seat", "max_turns")
RULES = layout(
    **dict.fromkeys(_PLAIN_OPTIONS, "i4"),
    unwatched="i4",  # set by the driver when no strategy looks: the sightings of tiles are then not kept
    tiles="i4",
    cards="i4",
    reveals=("i4", 5),
    counts=("i4", len(TILES)),
    unshuffled_tiles=("i1", MAX_TILES),
    unshuffled_cards=("i1", MAX_TILES),
)

TABLE = layout(
    **STATUS,
    down="u8",  # the spots whose tile lies face down
    shown="u8",  # for each kind of tile, four bits that count those revealed in this turn
    order="u8",  # for each reveal of this turn, a byte: its kind of tile plus one, or zero once it is used
    up="u8",  # the spots revealed in this turn and not used
    clock="i4",  # reveals so far
    revealed="i4",
    eating="i4",
    known=("i1", MAX_TILES),  # by spot: a tile, UNKNOWN or EMPTY
    seen=("i4", MAX_TILES),  # by spot: the clock when its tile was last revealed
    seen_turn=("i4", MAX_TILES),  # by spot: the turn in which it was last face up
    found=("i1", 16),  # by kind of tile: how many have ever been revealed
    open=("i1", 8),  # the spots revealed in this turn, in order
    meals=("i1", MAX_TILES // 2),  # the spots of the eating ravens, oldest first
    wanted=("i1", (5, 16)),  # by seat and kind of tile: free nest cards
    scores=("i4", 5),
    counters=("i4", len(COUNTERS)),
)
"""The public state, which includes every tile ever revealed. Forgetting is left to the strategies."""

STATE = layout(public=TABLE, tiles=("i1", MAX_TILES), cards=("i1", MAX_TILES))
"""The whole state: the public table, the true tile on each spot that is not EMPTY, and the shuffled nest cards."""


def pack(rules: Rules) -> Record:
    packed = new(RULES)
    for name in _PLAIN_OPTIONS:
        packed[name] = getattr(rules, name)
    tiles = [tile for tile, count in enumerate(rules.tile_counts) for _ in range(count)]
    cards = [fruit for fruit, count in enumerate(rules.mix) for _ in range(count)]
    packed.tiles, packed.cards, packed.counts = len(tiles), len(cards), rules.tile_counts
    packed.unshuffled_tiles[: len(tiles)], packed.unshuffled_cards[: len(cards)] = tiles, cards
    packed.reveals = [rules.farmer_reveals] + [rules.raven_reveals] * 4
    return packed


def invariants(rules: Rules, state: Record) -> dict[str, bool]:
    table = state["public"]
    lying = state["tiles"][table["known"] != EMPTY].tolist()
    caught, *fetched = table["scores"].tolist()
    fruit = sum(tile < FRUITS for tile in lying)
    return {
        "each raven is on the table or caught": lying.count(RAVEN) + caught == rules.raven_tiles,
        "each fruit is on the table or in a nest": fruit + sum(fetched) == 4 * rules.fruit_tiles,
        "each nest card is free or filled": table["wanted"].sum() + sum(fetched) == rules.nest_cards,
    }
