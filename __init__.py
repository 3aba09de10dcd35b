"""A Monte Carlo balance toolkit for board games."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from steelyard.analysis.cards import cards as cards
    from steelyard.analysis.catalogue import games as games
    from steelyard.analysis.check import check as check
    from steelyard.analysis.compare import compare as compare
    from steelyard.analysis.leads import leads as leads
    from steelyard.analysis.load import load as load
    from steelyard.analysis.luck import luck as luck
    from steelyard.analysis.new import new as new
    from steelyard.analysis.playback import perft as perft
    from steelyard.analysis.ranges import ranges as ranges
    from steelyard.analysis.replay import replay as replay
    from steelyard.analysis.restrictions import restrictions as restrictions
    from steelyard.analysis.result import Result as Result
    from steelyard.analysis.run import Run as Run
    from steelyard.analysis.simulate import simulate as simulate
    from steelyard.analysis.sweep import sweep as sweep
    from steelyard.analysis.tournament import tournament as tournament
    from steelyard.analysis.tune import tune as tune
    from steelyard.analysis.usage import usage as usage
    from steelyard.analysis.verify import verify as verify
    from steelyard.reports.plot import plot as plot
    from steelyard.reports.report import report as report
    from steelyard.reports.show import show as show
    from steelyard.simulator.errors import InputError as InputError
    from steelyard.strategies.ways import batched as batched
    from steelyard.strategies.ways import compiled as compiled

# Each name is imported when first used, so that `steelyard --help` answers at once.
_HOMES = {
    "InputError": "simulator.errors",
    "Result": "analysis.result",
    "Run": "analysis.run",
    "batched": "strategies.ways",
    "cards": "analysis.cards",
    "check": "analysis.check",
    "compare": "analysis.compare",
    "compiled": "strategies.ways",
    "games": "analysis.catalogue",
    "leads": "analysis.leads",
    "load": "analysis.load",
    "luck": "analysis.luck",
    "new": "analysis.new",
    "perft": "analysis.playback",
    "plot": "reports.plot",
    "ranges": "analysis.ranges",
    "replay": "analysis.replay",
    "report": "reports.report",
    "restrictions": "analysis.restrictions",
    "show": "reports.show",
    "simulate": "analysis.simulate",
    "sweep": "analysis.sweep",
    "tournament": "analysis.tournament",
    "tune": "analysis.tune",
    "usage": "analysis.usage",
    "verify": "analysis.verify",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'steelyard' has no attribute {name!r}")
        return getattr(_import_module(f"steelyard.{_HOMES[name]}"), name)
