"""A folder of kept work: what it says it holds, and who may write to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Json
from steelyard.simulator.setups import DECIDING, Setup
from steelyard.simulator.storage.files import read_json, write_json
from steelyard.simulator.user.reads import digest

FORMAT = 1
MANIFEST, _LOCK = "steelyard.json", ".lock"


class _Manifest(BaseModel):
    """What readers rely on."""

    model_config = ConfigDict(strict=True, defer_build=True)
    kind: str
    game: str
    game_spec: str
    game_path: str | None
    title: str
    rules_version: int | str
    rules: dict[str, Any]
    changed: dict[str, Any]
    strategies: list[str]
    specs: list[str | None]
    players: list[dict[str, Any]]
    seed: int
    repeats: int = Field(ge=1)
    sides: list[str] = Field(min_length=2, max_length=16)
    endings: dict[str, str] = Field(min_length=1)
    unit: str
    counters: list[str]
    components: list[list[int | str]]
    warnings: list[str]
    key: str
    chunk_size: int = Field(ge=1)
    files: dict[str, dict[str, str | None]] = {}


def read_manifest(folder: Path) -> Json:
    if not (path := folder / MANIFEST).is_file():
        raise InputError(f"{folder} holds no kept run. Make one with --out.")
    manifest: Json = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise InputError(f"{path} is not a manifest that steelyard wrote.")
    if manifest["format"] > FORMAT:
        raise InputError(f"{folder} was written by a newer steelyard. Upgrade to read it.")
    try:
        _Manifest.model_validate(manifest)
    except ValidationError as error:
        raise InputError(f"{path} is damaged: its {error.errors()[0]['loc'][0]!r} is missing or wrong.") from None
    return manifest


def claim(folder: Path, kind: str, metadata: Json, setup: Setup | None = None) -> Json:
    """Makes sure that a folder is empty or holds this same work, and returns its manifest.

    `setup` is what will be played into it, if anything.
    """
    fresh = {"format": FORMAT, "kind": kind, **metadata}
    if not (folder / MANIFEST).exists():
        _refuse_if_foreign(folder)
        write_json(folder / MANIFEST, fresh, indent=1)
        return fresh
    kept = read_manifest(folder)
    for parts in (["kind"], [*DECIDING, "asked"], ["key"]):
        if changes := [change for part in parts for change in _differences(part, kept.get(part), fresh.get(part))]:
            raise other_work(folder, [*(_causes(kept, fresh, setup) if setup else ()), *changes[:8]])
    if setup and (edited := edited_files(kept, setup)):
        raise other_work(folder, edited)
    return kept


def other_work(folder: Path, reasons: list[str]) -> InputError:
    listed = "".join(f"\n  {reason}" for reason in dict.fromkeys(reasons))
    return InputError(f"{folder} holds other work, and is left as it is:{listed}\nChoose another --out.")


def edited_files(kept: Json, setup: Setup) -> list[str]:
    """Why the files that the designer's code reads may not be those with which kept games were played."""
    if "files" not in kept:
        unknown = "was not recorded by the steelyard that kept this, so it cannot tell whether that file has changed"
        return [f"{setup.path_of(owner, name)} {unknown}" for owner, names in setup.files().items() for name in names]
    return [
        f"{setup.path_of(owner, name)} has changed since these games were played"
        for owner in setup.codes
        for name, then in kept["files"].get(owner, {}).items()
        if digest(setup.path_of(owner, name)) != then
    ]


def _causes(kept: Json, fresh: Json, setup: Setup) -> Iterator[str]:
    """The differences between two manifests that a hash or a number would not explain."""
    edited = "{} is not the file with which these games were played, or has changed since".format
    if setup.game.code and kept["rules_version"] != fresh["rules_version"]:
        yield edited(setup.game.code.path)
    yield from (
        edited(path) for name, path in setup.rule_files.items() if kept["rules"].get(name) != fresh["rules"][name]
    )
    for then, player in zip(kept["players"], setup.strategies, strict=False):
        if then.get("family") != player.identity["family"]:
            continue
        if player.code and then.get("source") != player.identity["source"]:
            yield edited(player.code.path)
        elif then.get("version") != player.identity.get("version"):
            yield (
                f"{then['family']} has been mended since, and its new version plays other moves, "
                "so its games cannot be added to these. They still open for reading"
            )


def _refuse_if_foreign(folder: Path) -> None:
    ours = {_LOCK, f".{MANIFEST}.part"}
    if folder.exists() and (not folder.is_dir() or any(path.name not in ours for path in folder.iterdir())):
        raise InputError(f"{folder} already holds something else, and is left as it is. Choose another --out.")


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder ends, however it ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        if not (folder / MANIFEST).exists():
            _refuse_if_foreign(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another steelyard is writing to {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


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
