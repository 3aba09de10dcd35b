"""The check before a plain Python game is measured. It refuses only a fault that these players would feel."""

from typing import Any, cast

from steelyard.simulator.errors import CannotSearch, InputError
from steelyard.simulator.plain.game import PlainGame, PlainPlayer
from steelyard.simulator.setups import Setup
from steelyard.simulator.user.checks.sampling import study_sample
from steelyard.simulator.user.checks.set_order import study_set_order
from steelyard.simulator.user.checks.sharing import carried_over, changed_by_player, faulty_copies


def vet(game: PlainGame, setup: Setup) -> list[str]:
    players, rules, head = (
        cast(tuple[PlainPlayer, ...], setup.strategies),
        setup.rules,
        f"{game.spec} cannot be measured.",
    )
    if fault := game.profile.flaw or carried_over(game, rules):
        raise InputError(f"{head} {fault}")
    warnings = []
    if order := study_set_order(game, rules):
        if order.is_fault:
            raise InputError(f"{head} {order.text}")
        warnings.append(order.text)
    searches, theirs = any(player.searches for player in players), any(player.code for player in players)
    if searches and (fault := faulty_copies(game, rules)):
        raise CannotSearch(f"{head} {fault}")
    if theirs and (fault := changed_by_player(game, setup)):
        raise InputError(f"{head} {fault}")
    # Without a `view`, a strategy of the designer's is shown a sampled copy.
    if searches or (theirs and not hasattr(game.kind, "view")):
        for finding in study_sample(game, rules):
            if finding.is_fault:
                raise (CannotSearch if searches else InputError)(f"{head} {finding.text}")
            warnings.append(finding.text)
    return warnings


def first_fault(game: PlainGame, rules: Any) -> str | None:
    """Any that some player would feel, or that keeps a seed from giving the same games."""
    if fault := game.profile.flaw or carried_over(game, rules) or faulty_copies(game, rules):
        return fault
    if order := study_set_order(game, rules):
        return order.text
    return next((finding.text for finding in study_sample(game, rules) if finding.is_fault), None)
