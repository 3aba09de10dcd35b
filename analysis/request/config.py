"""`Config`: the game, rules, strategies and seed as the user gave them. Questions vary it, and play its `setup`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from steelyard.analysis.request.inputs import Count, Rules, count_games, given_rules, read_seed
from steelyard.simulator.errors import CannotSearch, InputError, brief
from steelyard.simulator.game import Game, Json
from steelyard.simulator.games import GameName, find_game
from steelyard.simulator.players import Player
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.manifest import MANIFEST, read_manifest
from steelyard.strategies.family import LADDER, Roster
from steelyard.strategies.learning.family import is_trained_here
from steelyard.strategies.seating.ladder import (
    USUAL,
    Ladder,
    family_of,
    had_former_rungs,
    is_former,
    was_a_searching_rung,
)
from steelyard.strategies.seating.seats import roster_of, seat_players
from steelyard.strategies.seating.specs import EVERYONE, SeatAssignment, Spec, Strategies, assignments_of, parse_spec

_FEWEST_GAMES, _USUAL_SECONDS = 24, 30


@dataclass(frozen=True)
class Config:
    game: Game
    given: Json
    """The rule options that were set. The others keep their defaults, which may follow these."""
    assignments: tuple[SeatAssignment, ...]
    seed: int
    ladder: Ladder = USUAL

    @classmethod
    def read(cls, game: GameName, rules: Rules, players: int | None, strategy: Strategies, seed: int) -> "Config":
        config = cls(find_game(game), given_rules(rules, players), (), read_seed(seed))
        return replace(config, assignments=assignments_of(strategy, lambda: len(config.game.sides(config.rules))))

    @cached_property
    def rules(self) -> Any:
        return self.game.make_rules(self.given)

    @cached_property
    def setup(self) -> Setup:
        files = {name: str(value) for name, value in self.given.items() if _names_a_file(value)}
        strategies = seat_players(self.game, self.rules, self.assignments, self.ladder)
        setup = Setup(game=self.game, rules=self.rules, strategies=strategies, seed=self.seed, rule_files=files)
        on_players = (*self._on_former(strategies), *self._on_fit(strategies))
        return replace(setup, cautions=(*self._on_cells(), *on_players, *self.game.vet(setup)))

    def _on_fit(self, players: Iterable[Player]) -> list[str]:
        """What the seated families warn of under these rules."""
        seated = {one.identity.get("family") for one in players if "version" in one.identity}
        return [
            told for family in self.roster.families if family.name in seated for told in family.cautions(self.rules)
        ]

    def _on_former(self, players: Iterable[Player]) -> Iterator[str]:
        """A warning for each rung that does not stand for today's player."""
        for name in dict.fromkeys(one.name for one in players if is_former(self.roster, one.name, one.identity)):
            rung, given = parse_spec(name)
            former = self.roster.former_rungs[rung.lower()]
            why = "whose parameters it is given" if given else "who had that name in the first release"
            today = family_of(self.roster, rung.lower()).name
            yield f"Here {name} is not today's {rung} but {former}, {why}. Today's is also called {today}."

    def _on_cells(self) -> list[str]:
        """Warnings about the files of tables in which cells are changed. The changed tables no longer know those."""
        if not (cells := [name for name in self.given if "." in name]):
            return []
        rules = self.game.make_rules({name: value for name, value in self.given.items() if name not in cells})
        known = self.game.warnings(self.rules)
        return [*(one for one in self.game.warnings(rules) if one not in known), *rules.formula_warnings(cells)]

    @property
    def trains(self) -> bool:
        """Whether a player must be trained for these rules."""
        return any(map(is_trained_here, self.setup.strategies))

    @property
    def roster(self) -> Roster:
        return roster_of(self.game)

    def changed(self, changes: Mapping[str, Any]) -> "Config":
        """A copy with changes, each named for a rule option, `strategy`, `strategy.WHO` or `strategy.WHO.PARAMETER`."""
        given, assignments = dict(self.given), list(self.assignments)
        for name, value in sorted(changes.items(), key=lambda change: change[0].count(".")):
            head, *parts = name.split(".")
            if head != "strategy":
                given[name] = value
            elif len(parts) > 2:
                raise InputError(f"Write strategy, strategy.WHO or strategy.WHO.PARAMETER, not {brief(name)}.")
            elif len(parts) == 2:
                assignments.append(SeatAssignment(parts[0], {parts[1]: str(value)}))
            elif parts:
                assignments.append(SeatAssignment(parts[0], value))
            else:
                assignments = [SeatAssignment(EVERYONE, value)]
        return replace(self, given=given, assignments=tuple(assignments))

    def played_by(self, everyone: Spec, seat: int | None = None, spec: Spec = "") -> "Config":
        """This configuration with one strategy for everyone, except that the team of `seat`, if given, plays `spec`.

        Rungs are trained as its present players are. If those are `mcts`, then so are the rungs, and none is trained.
        """
        team = [] if seat is None else self.game.teams(self.rules).of[seat]
        changes = {"strategy": everyone} | {f"strategy.{member}": spec for member in team}
        return replace(self, ladder=self.own_ladder).changed(changes)

    @cached_property
    def own_ladder(self) -> Ladder:
        """The ladder that goes with these players."""
        with suppress(CannotSearch):
            return self.ladder.like(seat_players(self.game, self.rules, self.assignments, self.ladder))
        return self.ladder

    def going_on_with(self, folder: Path | None) -> "Config":
        """This configuration, with the rungs as they were in the work that a folder keeps."""
        for manifest in (folder / MANIFEST, *folder.glob(f"runs/*/{MANIFEST}")) if folder else ():
            with suppress(InputError):  # There is none, or the fault is told of when the folder is claimed.
                kept = read_manifest(manifest.parent)
                if any(map(was_a_searching_rung, kept.strategies, kept.players)):
                    return replace(self, ladder=Ladder(searches=True))
                if had_former_rungs(self.roster, kept):
                    return replace(self, ladder=Ladder(former=True))
        return self

    def as_baseline_of(self, *changes: Json) -> "Config":
        """This configuration, with the former players if one of `changes` gives a rung a parameter of theirs.

        Otherwise a comparison would show the gap between two players as the effect of that parameter.
        """
        reseating = [change for change in changes if any(name.startswith("strategy") for name in change)]
        if not self.roster.former_rungs or not self._split_rung(reseating, self.ladder):
            return self
        if rung := self._split_rung(reseating, Ladder(former=True)):
            names = f"{self.roster.former_rungs[rung]} or {family_of(self.roster, rung).name}"
            raise InputError(f"These parameters make {rung} stand for two players. Write {names} in its place.")
        return replace(self, ladder=Ladder(former=True))

    def _split_rung(self, changes: Iterable[Json], ladder: Ladder) -> str | None:
        """A rung, if there is one, that these changes would seat now as today's player and now as the former."""
        was_former: dict[tuple[int, str], bool] = {}
        with suppress(InputError):  # The fault is told of when the change is planned, with its name.
            for config in map(self.changed, changes):
                arms = (seat_players(self.game, config.rules, one.assignments, ladder) for one in (self, config))
                for seat, player in chain.from_iterable(map(enumerate, arms)):
                    rung = parse_spec(player.name)[0].lower()
                    former = is_former(self.roster, player.name, player.identity)
                    if was_former.setdefault((seat, rung), former) != former:
                        return rung
        return None

    @property
    def restrictions(self) -> Mapping[str, str]:
        return self.roster.former_restrictions if self.ladder.former else self.roster.restrictions

    def checked(self) -> "Config":
        """This configuration, after checking its rules and strategies. Raises `InputError` if it cannot be played."""
        _ = self.setup
        return self

    def playable(self) -> bool:
        try:
            return bool(self.checked())
        except InputError:
            return False

    def readings(self) -> dict[str, "Config"]:
        """This configuration under each other reading of the rulebook that can be played, by its label."""
        readings = {label: self.changed(change) for label, change in self.game.readings(self.rules).items()}
        return {label: reading for label, reading in readings.items() if reading.playable()}

    @cached_property
    def _refusals(self) -> dict[str, str]:
        found = {}
        for rung in LADDER:
            try:
                self.played_by(rung).checked()
            except CannotSearch as error:
                found[rung] = error.cause
        return found

    @property
    def rungs(self) -> list[str]:
        """The levels of skill (the rungs of `LADDER`) that can play this game, weakest first."""
        return [rung for rung in LADDER if rung not in self._refusals]

    @property
    def missing_rungs(self) -> list[str]:
        """A warning that names the levels of skill that cannot play this game, or an empty list if all can."""
        return [f"Left out: {', '.join(self._refusals)}. {cause}" for cause in list(self._refusals.values())[:1]]

    def affordable(self, seconds: float, most: int) -> int:
        """How many games, up to `most`, one core plays in about `seconds`, by declared costs and not by a clock."""
        return min(most, max(_FEWEST_GAMES, round_down(seconds / self.setup.cost)))

    def games(self, asked: Count | None, usual: int = 10_000) -> int:
        """The number of games to play: `asked` if it is given, or else `usual`, or fewer for slow players."""
        return self.affordable(_USUAL_SECONDS, usual) if asked is None else count_games(asked)

    def games_for(self, other: "Config", games: int, times: float = 2) -> int:
        """How many games of `other` to play: `games`, or fewer if they would take over `times` as long as these."""
        return other.affordable(times * games * self.setup.cost, games)

    @property
    def roles(self) -> list[int]:
        """The first seat of each side."""
        return sorted({self.setup.sides.index(side) for side in self.setup.sides})


def _names_a_file(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and os.path.isfile(os.path.expanduser(value))


def round_down(games: float) -> int:
    """A number of games, rounded down to two significant digits: 12,345 becomes 12,000."""
    return int(str(int(games))[:2].ljust(len(str(int(games))), "0"))
