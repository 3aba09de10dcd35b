"""A Monte Carlo balance toolkit for board games."""

from importlib import import_module as _import_module
from pkgutil import iter_modules as _iter_modules
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from steelyard.analysis.questions.cards import cards as cards
    from steelyard.analysis.questions.check import check as check
    from steelyard.analysis.questions.compare import compare as compare
    from steelyard.analysis.questions.factions import factions as factions
    from steelyard.analysis.questions.habits import habits as habits
    from steelyard.analysis.questions.leads import leads as leads
    from steelyard.analysis.questions.luck import luck as luck
    from steelyard.analysis.questions.ranges import ranges as ranges
    from steelyard.analysis.questions.restrictions import restrictions as restrictions
    from steelyard.analysis.questions.simulate import simulate as simulate
    from steelyard.analysis.questions.sweep import sweep as sweep
    from steelyard.analysis.questions.tournament import tournament as tournament
    from steelyard.analysis.questions.tune import tune as tune
    from steelyard.analysis.questions.usage import usage as usage
    from steelyard.analysis.results.load import load as load
    from steelyard.analysis.results.result import Result as Result
    from steelyard.analysis.results.run import Run as Run
    from steelyard.analysis.tools.catalogue import games as games
    from steelyard.analysis.tools.learn import learn as learn
    from steelyard.analysis.tools.new import new as new
    from steelyard.analysis.tools.playback import perft as perft
    from steelyard.analysis.tools.replay import replay as replay
    from steelyard.analysis.tools.verify import verify as verify
    from steelyard.reports.play import play as play
    from steelyard.reports.plot import plot as plot
    from steelyard.reports.report import report as report
    from steelyard.reports.show import show as show
    from steelyard.simulator.errors import InputError as InputError
    from steelyard.simulator.errors import SteelyardWarning as SteelyardWarning
    from steelyard.simulator.user.tables import table as table
    from steelyard.strategies.user.decorators import batched as batched
    from steelyard.strategies.user.decorators import compiled as compiled

# Each name is imported when first used, so that `steelyard --help` answers at once. Questions are found by their files.
_QUESTIONS = [module.name for module in _iter_modules([f"{__path__[0]}/analysis/questions"])]
_HOMES = {name: f"analysis.questions.{name}" for name in _QUESTIONS} | {
    "InputError": "simulator.errors",
    "Result": "analysis.results.result",
    "Run": "analysis.results.run",
    "SteelyardWarning": "simulator.errors",
    "batched": "strategies.user.decorators",
    "compiled": "strategies.user.decorators",
    "games": "analysis.tools.catalogue",
    "learn": "analysis.tools.learn",
    "load": "analysis.results.load",
    "new": "analysis.tools.new",
    "perft": "analysis.tools.playback",
    "play": "reports.play",
    "plot": "reports.plot",
    "replay": "analysis.tools.replay",
    "report": "reports.report",
    "show": "reports.show",
    "table": "simulator.user.tables",
    "verify": "analysis.tools.verify",
}
__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'steelyard' has no attribute {name!r}")
        return getattr(_import_module(f"steelyard.{_HOMES[name]}"), name)
