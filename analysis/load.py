"""Opening kept work. It is data only: nothing in it is run."""

from pathlib import Path

from steelyard.analysis.result import RESULT, Result
from steelyard.analysis.run import Run
from steelyard.analysis.sample import read_sample
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.files import read_json
from steelyard.simulator.manifest import read_manifest
from steelyard.simulator.store import Store
from steelyard.simulator.tally import Tally


def load(folder: str | Path) -> Run | Result:
    """What `out` kept: a `Run` from `simulate`, or a `Result` from any other command."""
    folder = Path(folder)
    if (kind := read_manifest(folder)["kind"]) == "run":
        return _load_run(Store.open(folder))
    if not (folder / RESULT).exists():
        advice = "Open the folder that it was drawn from." if kind == "page" else "Run its command again to finish it."
        raise InputError(f"{folder} holds no finished result. {advice}")
    try:
        return Result._unpack(read_json(folder / RESULT))
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / RESULT} is damaged. Run its command again, which writes it anew.") from None


def _load_run(store: Store) -> Run:
    about, sample = store.manifest, []
    tally = Tally(len(about["sides"]), len(about["counters"]))
    for chunk in store.chunks():
        tally.add(chunk)
        sample += [chunk.part(chunk.first, min(chunk.stop, SAMPLE))] if chunk.stories else []
    if not tally.games:
        raise InputError(f"{store.folder} holds no games yet. Run its command again to play them.")
    gap = f"Games are missing after the first {tally.games:,}, so later ones are left out. Run its command again."
    notes = (gap,) * store.goes_on_after(tally.games)
    kept = read_sample(store.folder)
    alpha = kept["alpha"] if kept["games"] == tally.games else 0.05
    return Run(about, tally, _alpha=alpha, _sample=Chunk.join(sample) if sample else None, _notes=notes)
