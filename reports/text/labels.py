"""`Labels`: a game's own words for its seats, options, endings and strategies, as a page gives them.

A terminal keeps the names that are typed in commands. A page is read by people who never saw those.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from steelyard.reports.text.words import listed, lower_first, upper_first
from steelyard.simulator.game import Json
from steelyard.simulator.games import NAMES, find_game
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import as_typed
from steelyard.simulator.tables.cells import Cell
from steelyard.strategies.seating.specs import parse_spec

_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
    *("ninth", "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
)
_CUT_OFF = "The game was cut off at the limit on its length"


def spaced(name: object) -> str:
    """An identifier as words."""
    return re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", str(name))


class Labels:
    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        # Work that a release kept holds no labels.
        known = find_game(metadata.game_spec).wording if metadata.labels is None and metadata.game_spec in NAMES else {}
        self._names, self._options, self._phrases = (
            (metadata.labels or known).get(kind, {}) for kind in ("names", "options", "phrases")
        )
        self.unit = self.name(metadata.unit)

    def name(self, name: object) -> str:
        """The label of a faction, a side or any other name."""
        return self._names.get(str(name)) or spaced(name)

    def player(self, seat: int) -> str:
        """One seat within a sentence: "the farmer", "the second raven player" or "the third player"."""
        sides = self.metadata.sides
        return self._phrase(sides[seat], sides[:seat].count(sides[seat]) if sides.count(sides[seat]) > 1 else None)

    def team(self, seat: int) -> str:
        """Whoever wins or loses with a seat, within a sentence: its side if that wins together, or else itself."""
        return self._phrase(self.metadata.sides[seat], None) if self.metadata.together else self.player(seat)

    def of(self, row: Json, rows: Sequence[Json]) -> str:
        """`team`, for one of some rows that have a seat and a side, and may be of another number of players."""
        seats = sorted({other["seat"] for other in rows if other["side"] == row["side"]})
        is_alone = len(seats) == 1 or self.metadata.together
        return self._phrase(row["side"], None if is_alone else seats.index(row["seat"]))

    def who(self, row: Json, rows: Sequence[Json]) -> str:
        """The same, for a chart or a table."""
        return heading(self.of(row, rows))

    def _phrase(self, side: str, place: int | None) -> str:
        if place is not None and re.search("[^s]s$", side) and f"{side} player" not in self._names:
            return f"the {_ORDINALS[place]} of {self._phrase(side, None)}"
        if place is not None:
            return f"the {_ORDINALS[place]} {self._names.get(f'{side} player') or f'{self.name(side)} player'}"
        if side not in self._names and (unnamed := re.fullmatch(r"seat([0-9]|1[0-5])", side)):
            return f"the {_ORDINALS[int(unnamed[1])]} player"
        is_noun = re.fullmatch(r"(?!the |an? )[^\W\d]{3,}( [^\W\d]+)*", name := self.name(side)) and name.islower()
        return f"the {name}" if is_noun else name

    def strategy(self, spec: str) -> str:
        """A player's name, without its file, and with any parameters in brackets."""
        name, given = parse_spec(spec)
        settings = ", ".join(f"{spaced(key)} {value}" for key, value in given.items())
        return self.name(name.rpartition(":")[2].replace("mcts_", "searching ")) + f" ({settings})" * bool(given)

    def players(self) -> str:
        """The kinds of player that were seated, such as "casual and novice"."""
        return listed(dict.fromkeys(map(self.strategy, self.metadata.strategies)))

    def length(self, count: int) -> str:
        return f"{count:,} {self.unit.removesuffix('s') if count == 1 else self.unit}"

    def option(self, name: str) -> str:
        return upper_first(self._names.get(name) or self._options.get(name) or spaced(name))

    def setting(self, name: str, value: object, before: object = None) -> str:
        """An option's value as a clause, such as "the farmer reveals 5 tiles", and any number that it replaces."""
        if type(before) in (int, float) and f"{name}={value}" not in self._phrases:
            return f"{self.setting(name, value)} instead of {before}"
        text = "edited" if "\n" in as_typed(value) else as_typed(value)
        if name.partition(".")[0] == "strategy":
            _, *whose = name.split(".")
            who = "everyone" if not whose else self.player(int(whose[0])) if whose[0].isdigit() else self.name(whose[0])
            return (
                f"{spaced(whose[1])} is {text} for {who}"
                if whose[1:]
                else f"the play of {who} is {self.strategy(text)}"
            )
        if name == "players":
            return f"there {'is 1 player' if text == '1' else f'are {text} players'}"
        if name.count(".") > 1:
            _, row, column = Cell.split(name)
            return f"{'card ' * row.isdigit()}{row}'s “{spaced(column)}” is {text}"
        if phrase := self._phrases.get(f"{name}={text}") or self._phrases.get(name):
            return phrase.replace("{}", text)
        return f"“{lower_first(self.option(name))}” is {({'true': 'on', 'false': 'off'}).get(text, spaced(text))}"

    def changes(self, changes: Mapping[str, object]) -> str:
        return listed(self.setting(*change) for change in changes.items())

    def warning(self, text: str, strategies: Iterable[str]) -> str:
        """A warning that was written for a terminal, with the labels of the players that it names."""
        names = "|".join(re.escape(name) for name in (*strategies, *self.metadata.strategies))
        pattern = rf"(?:(?<=run with )|(?<= against ))(?:{names})(?= against | players)"
        return re.sub(pattern, lambda found: self.strategy(found[0]), text)

    def ending(self, name: str) -> str:
        """An ending as a clause that can begin a sentence, without its full stop."""
        told = _CUT_OFF if name == "unfinished" else self._names.get(name) or self.metadata.endings[name]
        return upper_first(told.strip().removesuffix("."))


def heading(phrase: str) -> str:
    """A phrase from `Labels`, as it stands by itself: "Second raven player"."""
    return upper_first(phrase.removeprefix("the "))
