"""A Monte Carlo balance toolkit for board games."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from steelyard.analysis.catalogue import games as games
    from steelyard.analysis.playback import perft as perft
    from steelyard.analysis.playback import show as show
    from steelyard.analysis.replay import replay as replay
    from steelyard.analysis.run import Run as Run
    from steelyard.analysis.simulate import simulate as simulate
    from steelyard.reports.report import report as report
    from steelyard.simulator.errors import InputError as InputError
    from steelyard.strategies.ways import batched as batched
    from steelyard.strategies.ways import compiled as compiled

# Each name is imported when first used, so that `steelyard --help` answers at once.
_HOMES = {
    "InputError": "simulator.errors",
    "Run": "analysis.run",
    "batched": "strategies.ways",
    "compiled": "strategies.ways",
    "games": "analysis.catalogue",
    "perft": "analysis.playback",
    "replay": "analysis.replay",
    "report": "reports.report",
    "show": "analysis.playback",
    "simulate": "analysis.simulate",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'steelyard' has no attribute {name!r}")
        return getattr(_import_module(f"steelyard.{_HOMES[name]}"), name)
