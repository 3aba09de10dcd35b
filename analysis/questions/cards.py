"""What is each card worth to the player who takes it, or is dealt it?"""

from typing import Unpack

from steelyard.analysis.methods.worth import BY_DEAL, MARGINS, Scales
from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.running.runner import Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.games import GameName


class _Usual(float):
    """A default that can be told from the same number when a caller gives it."""


USUAL_MARGIN = _Usual(MARGINS[BY_DEAL])


def cards(
    game: GameName,
    *,
    games: Count | None = None,
    margin: float = USUAL_MARGIN,
    basis: str | None = None,
    **common: Unpack[Common],
) -> Result:
    """Each component's effect on the win rate of the player who takes it, or is dealt it; best first. See `.cards`.

    A component is flagged if it surely differs from its peers by more than `margin`: unless told, 0.05 if it is taken
    and 0.02 if it is dealt. `basis`, "taken" or "dealt", says which to measure. `.kinds` has each way to take a card.
    """
    given = None if margin is USUAL_MARGIN else margin
    return ask(game, lambda config: plan_cards(config, Scales.read(config, games, given, basis)), **common)


def in_report(scope: ReportScope) -> Parts:
    try:
        if scope.config.game.components(scope.config.rules):
            yield "cards", plan_cards(scope.config, Scales.read(scope.config, 5 * scope.games, None, None))
    except InputError as error:
        scope.left_out.append(f"The cards are left out. {error}")


def plan_cards(config: Config, scales: Scales) -> Question:
    def solve(runner: Runner) -> Answer:
        found = scales.measure(runner, config)
        tables = {"cards": found.cards} | ({} if found.kinds is None else {"kinds": found.kinds})
        return answer(tables, [found.run], found.notes, margin=scales.margin, games=scales.games)

    given = {"games": scales.games} | ({"basis": scales.basis} if scales.basis else {})
    return Question("cards", config, scales.jobs(config), solve, given=given, more=scales.later_games, reads_games=True)
