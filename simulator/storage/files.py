"""Writing files so that each is either whole or absent."""

import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from steelyard.simulator.errors import InputError

_PATIENCE, _PAUSE = 20, 0.1
"""The tries at replacing a file that is in use, and the seconds between them."""
_LONGEST_PATH = 259
"""On Windows, unless long paths are turned on."""
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³])(?= *(\.|$))", re.IGNORECASE)


def portable(name: str) -> str:
    """A name for a file that every system allows: `openspiel:go` gives `openspiel_go`, and `aux.csv` `aux_.csv`."""
    name = _FORBIDDEN.sub("_", name)
    return f"{device[0]}_{name[device.end() :]}" if (device := _DEVICE.match(name)) else name


def refuse_if_forbidden(path: Path) -> None:
    """On Windows, such a name may stand for a device or a hidden part of a file, and what is written there is lost."""
    for name in path.parts[bool(path.anchor) :] if sys.platform == "win32" else ():
        if name != ".." and portable(name) != name:
            raise InputError(f"Cannot write {path}: Windows does not allow the name {name}. {portable(name)} would do.")


def cause_of(error: OSError) -> str:
    """Why a file cannot be written."""
    cause = os.strerror(error.errno) if error.errno else str(error)
    if sys.platform == "win32":
        if isinstance(error, PermissionError):
            return f"{cause}. If another program has it open, such as a spreadsheet, close it there"
        if error.filename and len(os.path.abspath(error.filename)) > _LONGEST_PATH - len("/12345678.123"):
            return f"{cause}. Its path may be too long, since Windows allows {_LONGEST_PATH} characters"
    return cause


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that is open, and a virus scanner or a backup opens each new one for a moment."""
    for _ in range(_PATIENCE if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(_PAUSE)
    return os.replace(draft, path)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Gives a place to write, which becomes `path` only once it is whole."""
    refuse_if_forbidden(path)
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        _replace(draft, path)
    except OSError as error:
        cause = cause_of(error)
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
