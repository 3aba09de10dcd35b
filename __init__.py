"""A Monte Carlo balance toolkit for board games."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from steelyard.analysis.questions.cards import cards as cards
    from steelyard.analysis.questions.check import check as check
    from steelyard.analysis.questions.compare import compare as compare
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
    from steelyard.analysis.tools.new import new as new
    from steelyard.analysis.tools.playback import perft as perft
    from steelyard.analysis.tools.replay import replay as replay
    from steelyard.analysis.tools.verify import verify as verify
    from steelyard.reports.charts.plot import plot as plot
    from steelyard.reports.report import report as report
    from steelyard.reports.show import show as show
    from steelyard.simulator.errors import InputError as InputError
    from steelyard.strategies.user.decorators import batched as batched
    from steelyard.strategies.user.decorators import compiled as compiled

# Each name is imported when first used, so that `steelyard --help` answers at once.
_HOMES = {
    "InputError": "simulator.errors",
    "Result": "analysis.results.result",
    "Run": "analysis.results.run",
    "batched": "strategies.user.decorators",
    "cards": "analysis.questions.cards",
    "check": "analysis.questions.check",
    "compare": "analysis.questions.compare",
    "compiled": "strategies.user.decorators",
    "games": "analysis.tools.catalogue",
    "leads": "analysis.questions.leads",
    "load": "analysis.results.load",
    "luck": "analysis.questions.luck",
    "new": "analysis.tools.new",
    "perft": "analysis.tools.playback",
    "plot": "reports.charts.plot",
    "ranges": "analysis.questions.ranges",
    "replay": "analysis.tools.replay",
    "report": "reports.report",
    "restrictions": "analysis.questions.restrictions",
    "show": "reports.show",
    "simulate": "analysis.questions.simulate",
    "sweep": "analysis.questions.sweep",
    "tournament": "analysis.questions.tournament",
    "tune": "analysis.questions.tune",
    "usage": "analysis.questions.usage",
    "verify": "analysis.tools.verify",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'steelyard' has no attribute {name!r}")
        return getattr(_import_module(f"steelyard.{_HOMES[name]}"), name)
