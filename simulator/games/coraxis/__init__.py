"""Coraxis & Co.: a game of memory, in which a farmer plays against one to four ravens."""

from steelyard.simulator.compiled.game import CompiledGame
from steelyard.simulator.games.coraxis import notation, rules, state, views
from steelyard.simulator.games.coraxis.options import Rules

_ADJUSTABLE_TILES = ("raven", "cat", "worm", "wind", "leaf")
_SEATS = ("farmer", *(f"{place} raven player" for place in ("first", "second", "third", "fourth")))
GAME = CompiledGame(
    name="coraxis",
    title="Coraxis & Co.",
    version=1,
    options=Rules,
    endings=state.ENDINGS,
    unit="turns",
    sides=lambda chosen: ["farmer"] + ["ravens"] * (chosen.players - 1),
    counters=lambda chosen: state.COUNTERS,
    warnings=Rules.warnings,
    player_counts=(2, 3, 4, 5),
    readings=Rules.readings,
    levers=Rules.levers,
    phrases={
        "farmer_reveals": "the farmer reveals {} tiles",
        "raven_reveals": "the ravens reveal {} tiles",
        "nest_size": "each nest has {} cards",
        "catch_size": "a catch is {} ravens",
        **{f"starting_seat={seat}": f"the {name} starts" for seat, name in enumerate(_SEATS)},
        **{f"{tile}_tiles": f"the table has {{}} of the {tile} tiles" for tile in _ADJUSTABLE_TILES},
    },
    labels={"ravens player": "raven player"},
    rule_counters={
        "cat_turns": "A cat ends a turn",
        "worm_meals": "A raven eats a worm",
        "ravens_chased": "A cat chases an eating raven",
        "eating_ravens_caught": "An eating raven is caught",
        "leaves_blown": "The wind blows a leaf away",
    },
    progress="the share of its goal that a seat has reached",
    invariants=state.invariants,
    kernels=rules,
    state=state.STATE,
    pack=state.pack,
    notation=notation,
    views=views,
    may_go_unwatched=True,
)
