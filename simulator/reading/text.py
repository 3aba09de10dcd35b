"""Reading text files as people's editors save them: in UTF-8, UTF-16 with its mark, or Windows' encoding."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

from steelyard.simulator.errors import InputError, brief

MEGABYTE = 1 << 20


def read_text(path: str | Path, limit: int = 4 * MEGABYTE) -> str:
    """A whole file of at most `limit` characters, with plain line ends."""
    lines, size = [], 0
    for line in read_lines(path, limit):
        size += len(line) + 1
        if size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
        lines.append(line)
    return "\n".join(lines) + "\n"


def read_lines(path: str | Path, limit: int) -> Iterator[str]:
    """The lines of a file of any size, each of at most `limit` characters."""
    from ftfy import guess_bytes  # Slow to import, and a built-in game seldom reads a user's file.

    try:
        with open(path, "rb") as raw:
            # A file is cut into lines before they are decoded. Either codec gives a line's bytes back as they were.
            cutter = "utf-16" if raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "latin-1"
            lines = io.TextIOWrapper(raw, cutter)
            for number, line in enumerate(iter(lambda: lines.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(f"{path}, line {number} is longer than the limit of {limit // MEGABYTE} MB.")
                if "\0" in line:
                    raise UnicodeError
                yield guess_bytes(line.encode(cutter))[0].rstrip("\n").lstrip("\ufeff")
    except InputError:
        raise
    except UnicodeError:
        raise InputError(f"{path} is not a text file that can be read. Save it as UTF-8 text, such as CSV.") from None
    except ValueError:
        raise InputError(f"{brief(str(path))} cannot be a file's name.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
