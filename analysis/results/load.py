"""`load`, which opens a folder of kept work as a `Run` or `Result`. It reads data only, and runs nothing in it."""

from pathlib import Path

from steelyard.analysis.results.result import RESULT, Result, unpack
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import read_sample
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.storage.files import read_json
from steelyard.simulator.storage.manifest import read_manifest
from steelyard.simulator.storage.store import Store
from steelyard.simulator.tally import Tally


def load(folder: str | Path) -> Run | Result:
    """Opens a folder that `out` kept: a `Run` if it is from `simulate`, or a `Result` if from any other command."""
    folder = Path(folder)
    if (kind := read_manifest(folder).kind) == "run":
        return _load_run(Store.open(folder))
    if not (folder / RESULT).exists():
        advice = "Open the folder that it was drawn from." if kind == "page" else "Run its command again to finish it."
        raise InputError(f"{folder} holds no finished result. {advice}")
    stored = read_json(folder / RESULT)
    try:
        return unpack(stored)
    except (KeyError, TypeError, AttributeError, ValueError):
        raise InputError(f"{folder / RESULT} is damaged. Run its command again, which writes it anew.") from None


def _load_run(store: Store) -> Run:
    metadata, sample = store.manifest, []
    tally = Tally.blank(metadata)
    for chunk in store.chunks():
        tally.add(chunk)
        sample += [chunk.part(chunk.first, min(chunk.stop, SAMPLE))] if chunk.move_logs else []
    if not tally.games:
        raise InputError(f"{store.folder} holds no games yet. Run its command again to play them.")
    gap = f"Games are missing after the first {tally.games:,}, so later ones are left out. Run its command again."
    kept = read_sample(store.folder)
    notes = *[gap] * store.goes_on_after(tally.games), *kept.get("warnings", ())
    run = Run(metadata, tally, sample=Chunk.join(sample) if sample else None, notes=notes, bots=kept.get("bots", []))
    if kept["games"] == tally.games:
        run.alpha, run.engine, tally.interpreted = kept["alpha"], kept["engine"], kept["interpreted"]
    return run
