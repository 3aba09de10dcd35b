"""A designer's plain Python game, and which checks it must pass before it is measured."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import CannotSearch, InputError
from steelyard.simulator.game import Chance
from steelyard.simulator.halt import Halt
from steelyard.simulator.plain.player import PlainPlayer
from steelyard.simulator.players import Conditions, Experiment
from steelyard.simulator.user import engines
from steelyard.simulator.user.checks.choosing import experiment_on
from steelyard.simulator.user.checks.dealing import opening_deals
from steelyard.simulator.user.checks.partners import never_apart
from steelyard.simulator.user.checks.picks import mistaken_picks
from steelyard.simulator.user.checks.profile import default_profile, profile_under
from steelyard.simulator.user.checks.restarts import differs_between_starts
from steelyard.simulator.user.checks.sampling import study_sample
from steelyard.simulator.user.checks.set_order import study_set_order
from steelyard.simulator.user.checks.sharing import carried_over, changed_by_player, faulty_copies
from steelyard.simulator.user.class_game import ClassGame, read_class
from steelyard.simulator.user.contract import GameFile
from steelyard.simulator.user.runaways import stopping_runaways
from steelyard.simulator.user.tables import stale_reads


@dataclass(frozen=True, kw_only=True, eq=False)
class UserPlainGame(ClassGame):
    has_engines = True

    def prepare(self, setup: Conditions) -> None:
        if setup.engine != "python":
            engines.warm_up(self, setup)

    def play(self, setup: Conditions, first: int, count: int, *, log_first: int, halt: Halt) -> Chunk:
        if setup.engine == "python":
            return super().play(setup, first, count, log_first=log_first, halt=halt)
        return engines.play(self, setup, first, count, log_first, halt)

    def rehearse(self, setup: Conditions, seconds: float, log_first: int, halt: Halt) -> list[str | None]:
        return engines.rehearse(self, setup, seconds, log_first, halt)

    def vet(self, setup: Conditions) -> list[str]:
        """Runs the checks on loading. It raises for a fault that would affect these players, and gives any warnings."""
        with stopping_runaways(self, setup.rules):
            return self._vet(setup)

    def _vet(self, setup: Conditions) -> list[str]:
        players, rules = cast(tuple[PlainPlayer, ...], setup.strategies), setup.rules
        head = f"{self.spec} cannot be measured."
        if fault := self.profile.flaw or mistaken_picks(self, rules) or carried_over(self, rules):
            raise InputError(f"{head} {fault}")
        warnings = []
        for name, default in self.options():
            if name in self.options.table_files and getattr(rules, name) != default:
                for in_class, text in stale_reads(self.code, self.adapter.kind, name, default):
                    if in_class:
                        raise InputError(f"{head} {text} Use the parameter {name} there.")
                    warnings.append(f"{text} If the game's rules rest on that, these figures miss the change.")
        if order := study_set_order(self, rules):
            if order.is_fault:
                raise InputError(f"{head} {order.text}")
            warnings.append(order.text)
        searches, theirs = any(player.searches for player in players), any(player.code for player in players)
        if searches and (fault := faulty_copies(self, rules)):
            raise CannotSearch(f"{head} {fault}")
        if theirs and (fault := changed_by_player(self, setup)):
            raise InputError(f"{head} {fault}")
        # Without a `view`, a strategy of the designer's is shown a sampled copy.
        if searches or (theirs and not self.adapter.has_view):
            for finding in study_sample(self, rules):
                if finding.is_fault:
                    raise (CannotSearch if searches else InputError)(f"{head} {finding.text}")
                warnings.append(finding.text)
        return warnings

    def audit(self, rules: Any) -> tuple[str | None, list[str]]:
        """Runs every check, for `verify`. Gives the first fault that could affect any player, or None; and warnings."""
        fault = self.profile.flaw or mistaken_picks(self, rules) or carried_over(self, rules)
        fault = fault or faulty_copies(self, rules)
        if not fault and (order := study_set_order(self, rules)):
            fault = order.text
        findings = study_sample(self, rules)
        fault = fault or next((finding.text for finding in findings if finding.is_fault), None)
        doubts = [finding.text for finding in findings if not finding.is_fault]
        return fault or differs_between_starts(self, rules), doubts

    def never_apart(self, rules: Any) -> list[list[int]]:
        return never_apart(self, rules)

    def is_reproducible(self, rules: Any) -> bool:
        return study_set_order(self, rules) is None

    def opening_deals(self, setup: Conditions) -> Callable[[Chunk], Array] | None:
        return opening_deals(self, setup)

    def experiment(self, rules: Any, even_if_dealt: bool) -> Experiment | None:
        return experiment_on(self, rules, even_if_dealt)

    def chance(self, rules: Any) -> Chance:
        return profile_under(self, rules).chance

    def counter_labels(self, rules: Any) -> Mapping[str, str]:
        return {name: self.labels.get(name) or name.replace("_", " ").capitalize() for name in self.counters(rules)}


def plain_game(kind: Any, file: GameFile) -> UserPlainGame:
    with stopping_runaways(game := read_class(kind, file), game.options()):
        profile = default_profile(game)
    game.adapter.copies_itself &= not profile.keeps_dice  # The game's own `copy` would keep the real dice.
    return UserPlainGame(**vars(replace(game, profile=profile, has_deal=profile.chance is not Chance.NONE)))
