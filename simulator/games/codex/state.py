"""The record layouts of Codex Naturalis. Kernels number cards, starters and objectives from 0, in order of id.

Each copy of a card has a number of its own. A move may name any copy, and means the first one that is at hand.

A *face* is one side of a card. A *place* is a position (x, y) in a play area, as the one number y * ROW + x.
A *cell* is the record of a place that holds or touches a card, and a *spot* is a cell where a card may be laid.
A card's *back* is what it shows face down, its deck and its kingdom, as the number 4 * deck + kingdom.
"""

from steelyard.simulator.compiled.layouts import STATUS, layout
from steelyard.simulator.games.codex.cards import LIMIT
from steelyard.simulator.games.codex.options import MAX_PLAYERS

ENDINGS = {
    "points": "A player reached the target score.",
    "decks_empty": "Both decks ran out.",
    "blocked": "No player could place a card.",
}
POINTS, DECKS_EMPTY, BLOCKED = range(1, 4)

COUNTERS = ("tie_breaks", "skipped_turns", "refills_from_other_deck")
TIE_BREAKS, SKIPPED_TURNS, REFILLS_FROM_OTHER_DECK = range(len(COUNTERS))
SEAT_COUNTERS = ("resource_points", "gold_points", "common_points", "secret_points")

STARTER, OBJECTIVE, PLACE, DRAW = range(4)  # The phases of the game, and the kind of move that each calls for.
FRONT, BACK = RESOURCE, GOLD = 0, 1  # The sides of a card, and the decks.
NOTHING = -1
HAND, MARKET = 3, 4  # How many cards each holds.

# Codes for what a face's corner shows, and for what its points are per. Codes 0 to 6 are `cards.SYMBOLS`.
EMPTY = PER_CORNER = 7
NO_CORNER = FLAT = 8

COUNTS = ("u8", 2)
"""A field that counts each symbol, in 16 bits each, so that all the counts add or compare as two words."""

INDEX = 2048  # The size of an area's hash table of places. A place's hash is its low bits.
ROW = INDEX + 46  # The step from y to y + 1. The 46 sends neighbouring rows to different entries of that table.
STEPS = (ROW - 1, ROW + 1, -ROW - 1, -ROW + 1)
"""The step from a place to its neighbour at each corner, in the order of `cards.CORNERS`."""

BACKS, STARTER_FACES = LIMIT, LIMIT + 8
"""Offsets into `RULES.faces`, which holds each card's front, then the eight backs, then both sides of each starter."""
FACE = layout(
    shows=COUNTS,
    cost=COUNTS,
    corner_shows=("u8", (4, 2)),
    corners=("i1", 4),
    points="i2",
    per="i1",
    kingdom="i1",  # NOTHING for a starter
)
GOAL = layout(
    points="i4",
    is_pattern="i4",
    needs=("i2", 8),  # by symbol: how many a set takes
    set_size="i4",  # their sum
    kinds="u4",  # how many of `symbols` are in use
    symbols=("u1", 8),  # those that a set takes
    kingdoms=("i4", 3),
    offsets=("i4", 3),
)

RULES = layout(
    players="i4",
    target_points="i4",
    extra_round="i4",
    unwatched="i4",  # set by the driver when no strategy looks: what the seats know of the cards is then not kept
    **dict.fromkeys(("cards", "starters", "objectives"), "i4"),  # how many of each
    deck_sizes=("i4", 2),
    decks=("i2", (2, LIMIT)),
    backs=("i1", LIMIT),  # by card
    **dict.fromkeys(("card_ids", "starter_ids", "objective_ids"), ("i4", LIMIT)),  # by number: the id in the CSV table
    has_copies="i4",
    # By number, that of the first copy. The entries left over are NOTHING, and NOTHING's low bits lead to the last.
    **dict.fromkeys(("first_cards", "first_objectives"), ("i2", 2 * LIMIT)),
    components=("i2", 3 * LIMIT),  # for the cards, then the starters, then the objectives: the index of the component
    faces=(FACE, STARTER_FACES + 2 * LIMIT),
    goals=(GOAL, LIMIT),  # the objectives
)

_CELLS = 5 + 3 * LIMIT + 2  # With cell 0, and a spare one at the end.
CLOSED = -1
CELL = layout(
    under=COUNTS,  # the symbols that a card here would cover
    place="i4",
    spot="i2",  # its position in `spots`, counted from 1; CLOSED if it holds a card or lies beside a missing corner
    face="i2",
    covers="i1",  # how many corners a card here would cover
    kingdom="i1",  # NOTHING unless it holds a resource or gold card
)
AREA = layout(
    shows=COUNTS,
    points="i4",
    **dict.fromkeys(("cell_count", "spot_count", "laid_count"), "i4"),  # the entries in use in the arrays below
    spots=("i2", _CELLS),  # the cells where a card may go
    laid=("i2", LIMIT + 1),  # the cells that hold a card, in playing order
    index=("i2", INDEX),  # a hash table with open addressing, from a place to its cell's number
    cells=(CELL, _CELLS),  # cell 0 stands for every place that touches no card
)

TABLE = layout(
    **STATUS,
    phase="i4",
    trigger="i4",  # the ending, once it has been triggered
    rounds_left="i4",  # once the end is triggered: the rounds to play, this one included
    deck_sizes=("i4", 2),
    tops=("i2", 2),  # the back of each deck's top card
    market=("i2", MARKET),
    starters=("i2", MAX_PLAYERS),
    held=("i4", MAX_PLAYERS),  # how many cards are in each hand
    hand_backs=("i2", (MAX_PLAYERS, HAND)),
    hand_known=("i2", (MAX_PLAYERS, HAND)),  # the card if all saw it taken from the market, else NOTHING
    buried_backs=("i2", (MAX_PLAYERS, 8)),  # by seat and back: how many cards went face down, unseen by others
    deck_points=("i4", (MAX_PLAYERS, 2)),  # by seat: points from resource cards, and from gold cards
    counters=("i4", len(COUNTERS)),
    seen=("i1", LIMIT),  # by card: whether its front has been in plain sight
)
PUBLIC = layout(table=TABLE, areas=(AREA, MAX_PLAYERS))

PRIVATE = layout(
    seat="i2",
    hand=("i2", HAND),
    offers=("i2", 2),  # the objectives from which the seat chooses its secret one
    secret="i2",
    common=("i2", 2),  # the common objectives; private, since a seat sees them only after laying its starter
    component_events=("u1", LIMIT),  # by card: what this seat did with it
)

DEAL = layout(
    decks=("i2", (2, LIMIT)),  # the top card last
    hands=("i2", (MAX_PLAYERS, HAND)),
    offers=("i2", (MAX_PLAYERS, 2)),
    common=("i2", 2),
    starters=("i2", MAX_PLAYERS),
    market=("i2", MARKET),
    buried=("i2", (MAX_PLAYERS, LIMIT + 1)),  # by seat and playing order: the card laid, so that a replay can name it
)
MEMO = layout(entries=("u8", 1 << 14))  # The cache of `objectives.most_disjoint`.
STATE = layout(
    public=PUBLIC,
    private=(PRIVATE, MAX_PLAYERS),
    deal=DEAL,
    bonus=("i4", (MAX_PLAYERS, 2)),  # points from the common objectives and the secret one
    memo=MEMO,
)
