"""`Setup`: a game with its rules, players and seed. It plays chunks, and describes itself for a manifest."""

import hashlib
import json
import math
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

from steelyard.simulator.chunk import Array, Chunk, MoveLog
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Game, IllegalMove, Json, Match
from steelyard.simulator.halt import Halt
from steelyard.simulator.lineups import Lineups
from steelyard.simulator.metadata import DECIDING, Digests, Metadata
from steelyard.simulator.plain.fields import keep_changes
from steelyard.simulator.players import Conditions, UserCode, learner_of, learners_of
from steelyard.simulator.stream import global_streams
from steelyard.simulator.teams import Teams

NATIVE_GAIN = 20
"""About how many times as fast as Python a plain game is in machine code."""
_version = cache(version)


@dataclass(frozen=True, kw_only=True)
class Setup(Conditions):
    """A game and its conditions: all that decides the games of a run."""

    game: Game
    cautions: tuple[str, ...] = ()
    """The warnings that `Game.vet` gave for this setup."""
    rule_files: Mapping[str, str] = field(default_factory=dict)
    """The file from which each rule option was read, for messages."""

    @property
    def sides(self) -> list[str]:
        return self.game.sides(self.rules)

    @cached_property
    def teams(self) -> Teams:
        return self.game.teams(self.rules)

    @cached_property
    def lineups(self) -> Lineups | None:
        return self.game.lineups(self.rules, self.seed)

    @property
    def rotations(self) -> int:
        """How many games in a row share a deal, because they rotate one line-up of factions through the seats."""
        return self.lineups.seats if self.lineups else 1

    @property
    def learners(self) -> int:
        """How many players that were trained apart take turns at the deals."""
        return max(learners_of(player.identity) for player in self.strategies)

    def learner_at(self, indices: Array) -> Array:
        """Which of them plays each of these games."""
        found: Array = learner_of(indices // (self.repeats * self.rotations), self.learners)
        return found

    def by_learner(self, chunk: Chunk) -> dict[int, Chunk]:
        """The games of each learner that played in a chunk. It is empty unless there are several learners."""
        numbers = self.learner_at(chunk.index)
        return {number: chunk.rows(numbers == number) for number in set(numbers.tolist()) if self.learners > 1}

    def repeated(self, repeats: int, forked: bool = False) -> "Setup":
        """This setup, with so many games in a row on each deal."""
        return replace(
            self, strategies=tuple(one.repeated(repeats) for one in self.strategies), repeats=repeats, forked=forked
        )

    def describe(self, fully: bool = True) -> Metadata:
        """The metadata of this setup's results. Unless `fully`, it omits `labels`, and the slow `changed`."""
        game = self.game
        return Metadata(
            **self._deciding(),
            game_spec=game.spec or game.name,
            game_path=game.code.path if game.code and os.path.isabs(game.code.path) else None,
            title=game.title,
            strategies=[player.name for player in self.strategies],
            specs=[player.spec for player in self.strategies],
            sides=self.sides,
            together=game.together,
            never_apart=self._never_apart,
            factions=list(game.factions) if self.lineups else None,
            endings=dict(game.endings),
            unit=game.unit,
            labels=game.wording if fully else None,
            counters=list(game.counters(self.rules)),
            components=[list(component) for component in game.components(self.rules)],
            warnings=[*game.warnings(self.rules), *self.cautions],
            changed=self.rules.changed() if fully else None,
            key=self.key,
            chunk_size=self.chunk_size,
            files=self.files(),
            steelyard=_version("steelyard"),
        )

    @cached_property
    def _never_apart(self) -> list[list[int]] | None:
        """The game's groups of seats, if they are fewer than its teams, so that it may have undeclared ones."""
        groups = self.game.never_apart(self.rules)
        return groups if len(groups) < len(self.teams) else None

    def _deciding(self) -> Json:
        rules, players = self.rules.model_dump(mode="json"), [player.identity for player in self.strategies]
        values = self.game.name, self.game.version, rules, players, self.seed, self.repeats
        return dict(zip(DECIDING, values, strict=True))

    @cached_property
    def key(self) -> str:
        """A hash that two setups share if they play the same games, as long as their `files` are the same too."""
        return hashlib.sha256(json.dumps([*self._deciding().values()], sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """A value that only interchangeable setups share. It holds paths, as copies of a file may read others."""
        return self.key, self.forked, self.experiment, *(code.path for code in self.codes.values())

    @cached_property
    def codes(self) -> dict[str, UserCode]:
        """The designer's code in this setup, keyed by "game" or by the number of the seat that it plays."""
        codes = {"game": self.game.code} | {str(seat): player.code for seat, player in enumerate(self.strategies)}
        return {owner: code for owner, code in codes.items() if code}

    def files(self) -> dict[str, Digests]:
        """What each of `codes` has imported or read so far, named from its own folder so that a project can move.

        A name that starts with `./` was opened from the current folder instead.
        """
        found: dict[str, Digests] = {}
        for owner, code in self.codes.items():
            for path, digest in code.files_read():
                if path != code.path and not path.endswith(os.sep):
                    found.setdefault(owner, {})[_name_of(path, code)] = digest
        return found

    def path_of(self, owner: str, name: str) -> str:
        """The path of a file, from the owner and the name under which `files` lists it."""
        folder = "" if name.startswith("./") else os.path.dirname(self.codes[owner].path)
        return os.path.normpath(os.path.join(folder, name))

    def play(self, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        self.files()  # From here on, each of `codes` is listened to.
        streams = self.holds_gil and global_streams()
        chunk = self.game.play(self, first, count, log_first=log_first, halt=halt)
        return replace(chunk, files=self.files(), drew_globally=self.holds_gil and global_streams() != streams)

    @property
    def cost(self) -> float:
        return self.games_each * sum(player.cost for player in self.strategies) / len(self.strategies)

    @property
    def games_each(self) -> int:
        """The games that are played for one row. Only an experiment takes several."""
        return self.experiment.games_each if self.experiment else 1

    @property
    def holds_gil(self) -> bool:
        """Whether it takes processes, and not threads, to use more cores."""
        return any(player.holds_gil for player in self.strategies)

    @property
    def chunk_size(self) -> int:
        """The number of games in a kept chunk. Like `cost`, it is the same on either engine."""
        return _games_in_a_moment(self.cost)

    @property
    def pace(self) -> float:
        """Rough seconds a game on this setup's engine. It may decide how games are played, but never which."""
        if self.engine == "python":
            return self.cost
        costs = [one.cost / (1 if one.has_native_cost else NATIVE_GAIN) for one in self.strategies]
        return self.games_each * sum(costs) / len(costs)

    @property
    def piece_size(self) -> int:
        """The number of games to play at a time."""
        return _games_in_a_moment(self.pace)

    def deal(self, index: int) -> Match:
        return self.game.deal(self.rules, self.seed, index // self.repeats)

    def leads_to(self, log: MoveLog, result: Json) -> bool:
        """Whether a game's moves, played here and now, are legal and give that result."""
        match = self.deal(log.index)
        with suppress(IllegalMove, InputError):
            for move in log.moves:
                match.play(move)
            return match.result() == result
        return False

    def frames(self, index: int, moves: Sequence[str]) -> list[Json]:
        """Replays a game of this run, and gives its frame before each of these moves and after the last.

        The frames of a designer's game also have `fields`, as `keep_changes` leaves them.
        """
        match, frames = self.deal(index), []
        for move in (None, *moves):
            if move is not None:
                match.play(move)
            frames.append(match.frame() | match.details())
        if "fields" in frames[0]:
            keep_changes(frames)
        return frames


def _games_in_a_moment(seconds_each: float) -> int:
    """A power of two that takes about a tenth of a second."""
    return 1 << min(15, max(2, int(math.log2(0.15 / seconds_each))))


def _name_of(path: str, code: UserCode) -> str:
    if not os.path.isabs(path):
        return f"./{Path(path).as_posix()}"
    folder = os.path.dirname(os.path.abspath(code.path))  # For a class, that is the current one.
    on_its_drive = Path(path).anchor == Path(folder).anchor
    return Path(os.path.relpath(path, folder) if on_its_drive else path).as_posix()
