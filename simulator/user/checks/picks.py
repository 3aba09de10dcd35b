"""Whether `play` takes the picks of a simultaneous turn for one move.

That need not crash: `if move == "rock"` is merely false for a dict, and `a, b = move` gives its seats. So `play` is
handed a dict that notes how it is used.
"""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from steelyard.simulator.errors import GameCrash
from steelyard.simulator.plain.adapter import GETS_A_DICT
from steelyard.simulator.stream import Stream
from steelyard.simulator.user.checks.probing import LONGEST, seeds
from steelyard.simulator.user.class_game import ClassGame

_READ = "read"


@lru_cache(maxsize=256)
def mistaken_picks(game: ClassGame, rules: Any) -> str | None:
    """Gives a message if `play` treats the dict as a move, and never looks at a pick in it."""
    uses = set[str]()
    with suppress(GameCrash):  # The run itself tells of a crash.
        for seed in seeds(game, 200, most=10) if game.adapter.can_ask_seat else ():
            match, rng = game.deal(rules, 0, seed), Stream(seed)
            while match.length < LONGEST and _READ not in uses and (moves := match.moves()):
                match.play(rng.choice(moves), lambda picks: _watched(picks, uses))
    if not uses or _READ in uses:
        return None
    return f"`play` {min(uses)}, and never reads a pick. {GETS_A_DICT} Read each one, as in `move[seat]`."


def _watched(picks: dict[int, Any], uses: set[str]) -> dict[int, Any]:
    def reading(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *arguments: uses.add(_READ) or method(*arguments)  # type: ignore[func-returns-value]

    def equals(self: Any, other: object) -> bool:
        uses.add(_READ if isinstance(other, dict) else "compares its argument with a single move")
        return picks == other

    def iterate(self: Any) -> Iterator[int]:
        caller = sys._getframe(1)
        if dis.opname[caller.f_code.co_code[caller.f_lasti]] == "UNPACK_SEQUENCE":
            uses.add("unpacks its argument as if it were a single move")
        return dict.__iter__(self)

    readers = "__getitem__", "get", "values", "items", "pop", "popitem", "copy", "__or__", "__ror__"
    methods: dict[str, Any] = {name: reading(getattr(dict, name)) for name in readers}
    methods |= {"__eq__": equals, "__ne__": lambda self, other: not equals(self, other), "__iter__": iterate}
    watched: dict[int, Any] = type("dict", (dict,), methods)(picks)
    return watched
