"""What is the smallest change of rules that evens out the seats, the cards or the factions?"""

from collections.abc import Sequence
from typing import Unpack

from steelyard.analysis.fairness import (
    BAND,
    FairnessTarget,
    Targets,
)
from steelyard.analysis.methods.aims import Aim, CardsAim, FactionsAim
from steelyard.analysis.methods.evening import plan_tune
from steelyard.analysis.methods.length import Length
from steelyard.analysis.methods.levers import NOTHING_TO_VARY, Varied, levers_for, read_varied
from steelyard.analysis.methods.repair import plan_repair
from steelyard.analysis.methods.worth import Scales
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count, count_games, whole
from steelyard.analysis.request.values import Vary, read_vary
from steelyard.analysis.results.result import Result
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName

_AIMS = "seats", "cards", "factions"


def tune(
    game: GameName,
    *,
    vary: Varied = None,
    across: Vary | None = None,
    max_changes: int | None = None,
    games: Count | None = None,
    target: Targets = None,
    band: float = BAND,
    aim: str = "seats",
    length: str | tuple[float, float] | None = None,
    lock: Sequence[str] | str = (),
    margin: float | None = None,
    basis: str | None = None,
    **common: Unpack[Common],
) -> Result:
    """Searches the values in `vary`, or else the game's own list, for small changes that make it fair.

    Each finalist is confirmed on `games` fresh games: unless told, up to 100,000, and fewer for slow players.
    With `across`, such as `{"players": "2..5"}`, it looks for one change that suits every value, and for the best at
    each. A `target` may then list a rate for each value, as for a ladder of difficulties. See `.candidates`, `.shares`
    and `.best_at`.

    With an `aim` of "cards" it looks for a table in which `cards` flags none, and with "factions" for rules that put
    each inside the band. `vary` may then name `"cards.*.points"`, with or without values, and `lock` cards that stay
    as they are. `length`, such as "20..30", bounds the mean length. See `.changes`, and `.mended` for the table's copy.
    """
    varied, spread, span = read_varied(vary), read_vary(across or {}), Length.read(length)
    targets = FairnessTarget.read_each(target, band, max(map(len, spread.values()), default=1))
    most = None if max_changes is None else whole(max_changes, "The most changes", 1, 99)
    locks = [lock] if isinstance(lock, str) else list(lock or ())
    if aim not in _AIMS:
        raise InputError(f"There is no aim {brief(aim)}. {hint(str(aim), _AIMS)}")
    if len(spread) > 1 or spread.keys() & varied.keys():
        raise InputError("Give --across one option, and not one that is also varied.")
    if spread and aim != "seats":
        raise InputError(
            f"--across is for --aim seats. Tune the {aim} at one value, with --rule, and check the others."
        )
    if aim != "cards" and (margin, basis) != (None, None):
        raise InputError("--margin and --basis are for --aim cards.")

    def pose(config: Config) -> Question:
        if aim == "seats":
            count = config.affordable(3, 100_000) if games is None else count_games(games)
            values = _values(config, varied, locks)
            is_open = not varied or any(".*." in name for name in varied)
            limit = most or (1 if is_open and varied else 2 if is_open else len(values))
            return plan_tune(config, values, spread, limit, count, targets, length=span)
        wanted: Aim = (
            CardsAim(Scales.read(config, games, margin, basis))
            if aim == "cards"
            else FactionsAim.read(config, targets[0], games)
        )
        return plan_repair(config, wanted, varied, locks, span, most)

    return ask(game, pose, **common)


def _values(config: Config, varied: Json, locks: list[str]) -> Json:
    """The values of each option and cell, for a search that plays them all. Those that are not listed lie near."""
    options = {name: values for name, values in varied.items() if values is not None and "." not in name}
    if not varied and locks:
        options = dict(config.game.levers(config.rules))
    found = {name: values for name, values in options.items() if name not in locks}
    for lever in levers_for(config, {name: values for name, values in varied.items() if name not in options}, locks):
        at = lever.values.index(lever.now)
        found[lever.name] = lever.values if lever.is_listed else lever.values[max(0, at - 3) : at + 4]
    if (varied or locks) and not found:
        raise InputError(NOTHING_TO_VARY)
    return found
