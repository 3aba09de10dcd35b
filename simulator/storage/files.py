"""Writing files so that each is either whole or absent."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from steelyard.simulator.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Gives a place to write, which becomes `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        os.replace(draft, path)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot write {path}: {cause}. Once that is mended, run the same command again.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with writing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(text)
        if path.suffix == ".json":  # Unlike a chunk, a manifest cannot be played again after a power cut.
            file.flush()
            os.fsync(file.fileno())


def write_json(path: Path, data: object, indent: int | None = None) -> None:
    write_text(path, json.dumps(data, indent=indent, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from None
