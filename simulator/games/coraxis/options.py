"""The rule options of Coraxis & Co."""

import re
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from steelyard.simulator.options import Options

MAX_TILES = 64
_NEST_SIZES = {2: 10, 3: 9, 4: 6, 5: 5}


class Rules(Options):
    players: int = Field(3, ge=2, le=5)
    """The farmer and one to four raven players."""
    nest_size: int = Field(9, ge=1, le=MAX_TILES)
    """Nest cards per raven player. The default is 10, 9, 6 or 5, for 2 to 5 players."""
    nest_mix: str = "even"
    """The nest cards in play: `even`, `random`, or counts of plum/pear/cherry/apple such as `5/5/0/0`."""
    fruit_tiles: int = Field(5, ge=1, le=15)
    """Tiles of each fruit, and the most nest cards that a fruit can have."""
    raven_tiles: int = Field(6, ge=2, le=MAX_TILES)
    """Raven tiles. There must be enough for two catches."""
    cat_tiles: int = Field(2, ge=0, le=MAX_TILES)
    """Cat tiles. A cat ends the turn and chases the eating ravens."""
    worm_tiles: int = Field(4, ge=0, le=MAX_TILES)
    """Worm tiles. A worm holds a raven face up."""
    wind_tiles: int = Field(2, ge=0, le=MAX_TILES)
    """Wind tiles. A wind blows a leaf out of the game."""
    leaf_tiles: int = Field(6, ge=0, le=MAX_TILES)
    """Leaf tiles."""
    farmer_reveals: int = Field(4, ge=2, le=8)
    """Tiles that the farmer reveals in a turn."""
    raven_reveals: int = Field(4, ge=2, le=8)
    """Tiles that a raven player reveals in a turn."""
    catch_size: int = Field(3, ge=1, le=MAX_TILES // 2)
    """Ravens in one catch."""
    starting_seat: int = Field(0, ge=0, le=4)
    """Who takes the first turn. The farmer is seat 0."""
    max_turns: int = Field(5000, ge=1, le=1_000_000)
    """After this many turns the game ends as unfinished."""

    @model_validator(mode="before")
    @classmethod
    def _nest_size_follows_players(cls, given: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"nest_size": _NEST_SIZES[int(float(given["players"]))], **given}
        except (KeyError, TypeError, ValueError, OverflowError):
            return given  # The default stands, or the check of `players` reports the fault.

    @field_validator("nest_mix")
    @classmethod
    def _mix_is_well_formed(cls, mix: str) -> str:
        mix = mix.lower().replace(" ", "")
        if not re.fullmatch(r"even|random|[0-9]{1,2}(/[0-9]{1,2}){3}", mix):
            raise ValueError("it should be even, random, or four counts such as 5/5/0/0")
        return mix

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        tiles, cards = sum(self.tile_counts), self.nest_cards
        if tiles > MAX_TILES:
            raise ValueError(f"that makes {tiles} tiles, and the table holds at most {MAX_TILES}.")
        if cards > 4 * self.fruit_tiles:
            raise ValueError(
                f"the nests need {cards} cards, and fruit_tiles={self.fruit_tiles} gives only "
                f"{4 * self.fruit_tiles}. Lower nest_size or raise fruit_tiles."
            )
        if self.nest_mix != "random" and sum(self.mix) != cards:
            raise ValueError(f"nest_mix={self.nest_mix} adds up to {sum(self.mix)}, and the nests need {cards}.")
        if max(self.mix) > self.fruit_tiles:
            raise ValueError(f"nest_mix={self.nest_mix} has a count above fruit_tiles={self.fruit_tiles}.")
        if self.raven_tiles < 2 * self.catch_size:
            raise ValueError(
                f"two catches with catch_size={self.catch_size} need {2 * self.catch_size} ravens, "
                f"and raven_tiles is {self.raven_tiles}."
            )
        if self.starting_seat >= self.players:
            raise ValueError(f"starting_seat={self.starting_seat} is not among seats 0 to {self.players - 1}.")
        return self

    @property
    def nest_cards(self) -> int:
        return self.nest_size * (self.players - 1)

    @property
    def mix(self) -> list[int]:
        """How many cards of each fruit are in the pile that the nests are dealt from."""
        if self.nest_mix == "random":
            return [self.fruit_tiles] * 4
        if self.nest_mix == "even":
            return [len(range(fruit, self.nest_cards, 4)) for fruit in range(4)]
        return [int(count) for count in self.nest_mix.split("/")]

    @property
    def tile_counts(self) -> list[int]:
        """How many tiles of each kind are in the game, in the order of `state.TILES`."""
        others = [self.raven_tiles, self.cat_tiles, self.worm_tiles, self.wind_tiles, self.leaf_tiles]
        return [self.fruit_tiles] * 4 + others + [1, 1]

    def warnings(self) -> list[str]:
        # One reveal goes to the catcher. The rest of a catch must be eating, and takes its worms along.
        eating = self.catch_size - (self.farmer_reveals - 1)
        if 2 * eating <= self.worm_tiles:
            return []
        never = "catch" if eating > self.worm_tiles else "catch a second time"
        return [
            f"The farmer can never {never}, so he can never win: a catch of {self.catch_size} with "
            f"{self.farmer_reveals} reveals needs {eating} eating, and there are {self.worm_tiles} worms."
        ]

    def levers(self) -> dict[str, list[int]]:
        steps: dict[str, tuple[int, ...]]
        steps = {"farmer_reveals": (-1, 1, 2), "raven_reveals": (-2, -1, 1), "nest_size": (-2, -1, 1, 2, 3, 4)}
        steps |= {"catch_size": (-1,), "raven_tiles": (1, 2), "cat_tiles": (-1, 1), "worm_tiles": (-2, -1, 1, 2)}
        steps |= {"leaf_tiles": (-2, 2), "starting_seat": (1,)}
        return {name: [getattr(self, name) + step for step in changes] for name, changes in steps.items()}

    def readings(self) -> dict[str, dict[str, Any]]:
        """The other plausible mixes of nest cards. The rulebook picks them by icons that its text does not show."""
        fewest = [min(self.fruit_tiles, max(0, self.nest_cards - self.fruit_tiles * n)) for n in range(4)]
        counts = "/".join(map(str, fewest))
        mixes = {"Even nest mix": "even", "Random nest mix": "random", "Fewest kinds of fruit": counts}
        readings = {label: {"nest_mix": mix} for label, mix in mixes.items()}
        return {label: rule for label, rule in readings.items() if self.model_copy(update=rule).mix != self.mix}
