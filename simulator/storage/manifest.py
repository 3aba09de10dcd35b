"""The manifest, a folder's stored `Metadata`: reading and writing it, and keeping other runs out of the folder."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.metadata import DECIDING, Metadata
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import cause_of, read_json, refuse_if_forbidden, write_json
from steelyard.simulator.user.reads import digest

FORMAT = 1
MANIFEST, _LOCK = "steelyard.json", ".lock"
_validator = cache(lambda: TypeAdapter(Metadata))


def read_manifest(folder: Path) -> Metadata:
    if not (path := folder / MANIFEST).is_file():
        raise InputError(f"{folder} holds no kept run. Make one with --out.")
    stored = read_json(path)
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
        raise InputError(f"{path} is not a manifest that steelyard wrote.")
    if stored["format"] > FORMAT:
        raise InputError(f"{folder} was written by a newer steelyard. Upgrade to read it.")
    try:
        _validator().validate_json(json.dumps(stored), strict=True)
        wrong = [key for key in ("kind", "changed") if stored.get(key) is None]
    except ValidationError as error:
        wrong = [str(key) for key in error.errors()[0]["loc"]] or ["text"]
    if wrong:
        raise InputError(f"{path} is damaged: its {wrong[0]!r} is missing or wrong.")
    return Metadata.from_json(stored)


def write_manifest(folder: Path, manifest: Metadata) -> None:
    write_json(folder / MANIFEST, {"format": FORMAT} | manifest.to_json(), indent=1)


def claim(folder: Path, kind: str, metadata: Metadata, setup: Setup | None = None) -> Metadata:
    """Makes sure that a folder is empty or holds this same work, and returns its manifest.

    `setup` is what will be played into it, if anything.
    """
    fresh = replace(metadata, kind=kind)
    if not (folder / MANIFEST).exists():
        _refuse_if_foreign(folder)
        write_manifest(folder, fresh)
        return fresh
    kept = read_manifest(folder)
    for keys in (["kind"], [*DECIDING, "asked"], ["key"]):
        if changes := [change for key in keys for change in _differences(key, vars(kept)[key], vars(fresh)[key])]:
            raise other_work(folder, [*(_causes(kept, fresh, setup) if setup else ()), *changes[:8]])
    if setup and (edited := edits_since(kept, setup)):
        raise other_work(folder, edited)
    return kept


def other_work(folder: Path, reasons: list[str]) -> InputError:
    listed = "".join(f"\n  {reason}" for reason in dict.fromkeys(reasons))
    return InputError(f"{folder} holds other work, and is left as it is:{listed}\nChoose another --out.")


def edits_since(kept: Metadata, setup: Setup) -> list[str]:
    """A sentence for each file that the designer's code reads and that may have changed since the kept games."""
    if kept.files is None:
        unknown = "was not recorded by the steelyard that kept this, so it cannot tell whether that file has changed"
        return [f"{setup.path_of(owner, name)} {unknown}" for owner, names in setup.files().items() for name in names]
    return [
        f"{setup.path_of(owner, name)} has changed since these games were played"
        for owner in setup.codes
        for name, then in kept.files.get(owner, {}).items()
        if digest(setup.path_of(owner, name)) != then
    ]


def _causes(kept: Metadata, fresh: Metadata, setup: Setup) -> Iterator[str]:
    """Explains in words why two manifests differ, where a changed hash or version number would tell a user little."""

    def edited(path: str, otherwise: str = "") -> str:
        name, what = (path, "file") if os.path.isfile(path) else (otherwise or path, "code")
        return f"{name} is not the {what} with which these games were played, or has changed since"

    if setup.game.code and kept.rules_version != fresh.rules_version:
        yield edited(setup.game.code.path)
    yield from (edited(path) for name, path in setup.rule_files.items() if kept.rules.get(name) != fresh.rules[name])
    for then, player in zip(kept.players, setup.strategies, strict=False):
        if then.get("family") != player.identity["family"]:
            continue
        if player.code and then.get("source") != player.identity["source"]:
            yield edited(player.code.path, f"The strategy {player.name}")
        elif then.get("version") != player.identity.get("version"):
            cause = f"{then['family']} has been mended since, and its new version plays other moves"
            yield f"{cause}, so its games cannot be added to these. They still open for reading"


def _refuse_if_foreign(folder: Path) -> None:
    # A file manager leaves the last three in a folder that it has only shown.
    ours = {_LOCK, f".{MANIFEST}.part", ".DS_Store", "desktop.ini", "Thumbs.db"}
    if folder.exists() and (not folder.is_dir() or any(path.name not in ours for path in folder.iterdir())):
        raise InputError(f"{folder} already holds something else, and is left as it is. Choose another --out.")


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Locks a folder against other writers. The system frees the lock when its holder ends, however it ends."""
    from filelock import FileLock, Timeout

    refuse_if_forbidden(folder)
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        if not (folder / MANIFEST).exists():
            _refuse_if_foreign(folder)
        folder.mkdir(parents=True, exist_ok=True)
        held = lock.acquire()
    except Timeout:
        raise InputError(f"Another steelyard is writing to {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {cause_of(error)}.") from None
    with held:
        yield


def _differences(place: str, kept: object, asked: object) -> Iterator[str]:
    if isinstance(kept, str) and isinstance(asked, str) and "\n" in kept and "\n" in asked:
        kept, asked = ({f"line {n}": line for n, line in enumerate(text.split("\n"), 1)} for text in (kept, asked))
    if isinstance(kept, list) and isinstance(asked, list) and len(kept) == len(asked):
        kept, asked = dict(enumerate(kept)), dict(enumerate(asked))
    if isinstance(kept, dict) and isinstance(asked, dict):
        for key in kept | asked:
            yield from _differences(f"{place}.{key}", kept.get(key), asked.get(key))
    elif kept != asked:
        yield f"{place}: kept {brief(kept)}, asked for {brief(asked)}"
