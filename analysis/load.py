"""Opening kept work. It is data only: nothing in it is run."""

from pathlib import Path

from steelyard.analysis.result import RESULT, Result
from steelyard.analysis.run import Run
from steelyard.simulator.chunk import SAMPLE, Chunk
from steelyard.simulator.errors import InputError
from steelyard.simulator.store import Store, read_json, read_manifest
from steelyard.simulator.tally import Tally


def load(folder: str | Path) -> Run | Result:
    """What `out` kept: a `Run` from `simulate`, or a `Result` from any other command."""
    folder = Path(folder)
    if (kind := read_manifest(folder)["kind"]) == "run":
        return _load_run(Store.open(folder))
    if not (folder / RESULT).exists():
        advice = (
            "Open the folder that it was drawn from."
            if kind == "page"
            else "Run its command again to finish it."
        )
        raise InputError(f"{folder} holds no finished result. {advice}")
    return Result._unpack(read_json(folder / RESULT))


def _load_run(store: Store) -> Run:
    about, sample = store.manifest, []
    tally = Tally(len(about["sides"]), len(about["counters"]))
    for chunk in store.chunks():
        tally.add(chunk)
        sample += [chunk.part(chunk.first, min(chunk.stop, SAMPLE))] if chunk.stories else []
    if not tally.games:
        raise InputError(f"{store.folder} holds no games yet. Run its command again to play them.")
    return Run(about, tally, _sample=Chunk.join(sample) if sample else None)
