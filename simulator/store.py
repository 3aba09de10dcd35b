"""A run on disk: a manifest, and its table of games as a Parquet file per chunk."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import DECIDING, Json, Setup

FORMAT = 1
MANIFEST = "steelyard.json"


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Gives a place to write, which becomes `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        os.replace(draft, path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {os.strerror(error.errno) if error.errno else error}."
        ) from None


def write_text(path: Path, text: str) -> None:
    with writing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, data: object, indent: int | None = None) -> None:
    write_text(path, json.dumps(data, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from None


def read_manifest(folder: Path) -> Json:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder} holds no kept run. Make one with --out.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {folder / MANIFEST}: {error}.") from None
    if (
        not isinstance(manifest, dict)
        or not isinstance(manifest.get("format"), int)
        or "kind" not in manifest
    ):
        raise InputError(f"{folder / MANIFEST} is not a manifest that steelyard wrote.")
    if manifest["format"] > FORMAT:
        raise InputError(f"{folder} was written by a newer steelyard. Upgrade to read it.")
    return manifest


def claim(folder: Path, kind: str, about: Json) -> Json:
    """Makes sure that a folder is empty or holds this same work, and returns its manifest."""
    fresh = {"format": FORMAT, "kind": kind, "steelyard": version("steelyard"), **about}
    if (folder / MANIFEST).exists():
        kept = read_manifest(folder)
        if changes := [
            change
            for key in ("kind", *DECIDING, "asked")
            for change in _differences(key, kept.get(key), fresh.get(key))
        ]:
            listed = "".join(f"\n  {change}" for change in changes[:8])
            raise InputError(
                f"{folder} holds other work, and is left as it is:{listed}\nChoose another --out."
            )
        return kept
    if folder.exists() and (
        not folder.is_dir() or any(p.name != f".{MANIFEST}.part" for p in folder.iterdir())
    ):
        raise InputError(
            f"{folder} already holds something else, and is left as it is. Choose another --out."
        )
    write_json(folder / MANIFEST, fresh, indent=1)
    return fresh


def _differences(place: str, kept: object, asked: object) -> Iterator[str]:
    if isinstance(kept, list) and isinstance(asked, list) and len(kept) == len(asked):
        kept, asked = dict(enumerate(kept)), dict(enumerate(asked))
    if isinstance(kept, dict) and isinstance(asked, dict):
        for key in kept | asked:
            yield from _differences(f"{place}.{key}", kept.get(key), asked.get(key))
    elif (
        isinstance(kept, str) and isinstance(asked, str) and "\n" in kept and "\n" in asked and kept != asked
    ):
        yield from _differences(
            f"{place}, line", *(dict(enumerate(text.split("\n"), 1)) for text in (kept, asked))
        )
    elif kept != asked:
        yield f"{place}: kept {brief(kept)}, asked for {brief(asked)}"


def belongs_to_a_run(path: Path, folder: Path, setup: Setup) -> bool:
    parts = (folder / name for name in (MANIFEST, "games", "sample.json", *setup.game.files(setup.rules)))
    return path.resolve() == folder.resolve() or any(
        path.resolve().is_relative_to(part.resolve()) for part in parts
    )


def copy_files(setup: Setup, folder: Path) -> None:
    for name, text in setup.game.files(setup.rules).items():
        if not (folder / name).exists():
            write_text(folder / name, text)


class Store:
    """The folder of one run."""

    def __init__(self, folder: Path, manifest: Json) -> None:
        self.folder, self.manifest, self.chunk_size = folder, manifest, manifest["chunk_size"]

    @classmethod
    def open(cls, folder: Path) -> "Store":
        manifest = read_manifest(folder)
        if manifest["kind"] != "run":
            raise InputError(f"{folder} holds a {manifest['kind']}, not a single run.")
        return cls(folder, manifest)

    @classmethod
    def create(cls, folder: Path, setup: Setup) -> "Store":
        about = setup.describe_fully() | {"chunk_size": setup.chunk_size}
        store = cls(folder, claim(folder, "run", about))
        copy_files(setup, folder)
        return store

    def _path(self, first: int) -> Path:
        return self.folder / "games" / f"{first:013d}.parquet"

    def fetch(self, first: int, stop: int, watch: int, play: Callable[[int, int], Chunk]) -> Chunk:
        """These games, which lie within one chunk. Those that are not kept yet are played and kept."""
        start = first - first % self.chunk_size
        kept = self.read(start)
        if kept and len(kept.stories) < min(watch, kept.stop) - start:
            chunk = play(start, stop)
        elif kept and kept.stop >= stop:
            chunk = kept
        else:
            chunk = Chunk.join([kept, play(kept.stop, stop)]) if kept else play(start, stop)
        if not kept or chunk.stop > kept.stop:
            self.write(chunk)
        return chunk.part(first, stop)

    def chunks(self) -> Iterator[Chunk]:
        """From the first game, as far as there is no gap."""
        first = 0
        while first % self.chunk_size == 0 and (chunk := self.read(first)):
            yield chunk
            first = chunk.stop

    def write(self, chunk: Chunk) -> None:
        from steelyard.simulator import parquet  # Slow to import, and only kept runs need it.

        with writing(self._path(chunk.first)) as draft:
            parquet.write(chunk, self.manifest, draft)

    def read(self, first: int) -> Chunk | None:
        """The chunk that starts at a game, if it is there."""
        from steelyard.simulator import parquet

        path = self._path(first)
        return parquet.read(first, self.manifest, path) if path.exists() else None
