"""Reading text files as people's editors save them."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path

from steelyard.simulator.errors import InputError, brief

MEGABYTE = 1 << 20


def read_text(path: str | Path, limit: int = 4 * MEGABYTE) -> str:
    """A whole file of at most `limit` bytes, with plain line ends."""
    lines, size = [], 0
    for line in read_lines(path, limit):
        size += len(line) + 1
        if size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
        lines.append(line)
    return "\n".join(lines) + "\n"


def read_lines(path: str | Path, limit: int) -> Iterator[str]:
    """The lines of a file of any size, each of at most `limit` characters."""
    try:
        with open(path, "rb") as raw:
            encoding = _encoding(raw.peek(4)[:4])
            text = io.TextIOWrapper(raw, encoding, errors="surrogateescape" if "8" in encoding else "strict")
            for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(f"{path}, line {number} is longer than the limit of {limit // MEGABYTE} MB.")
                if "\0" in line:
                    raise InputError(f"{path} is not a text file. Save it as plain text, such as CSV.")
                yield _windows_if_not_unicode(line).rstrip("\n").lstrip("\ufeff")
    except UnicodeError:
        raise InputError(f"{path} is not readable text. Save it as UTF-8.") from None
    except ValueError as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{brief(str(path))} cannot be a file's name.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    zeros = [byte == 0 for byte in head]
    if zeros in ([False, True, False, True], [True, False, True, False]):
        return "utf-16-be" if zeros[0] else "utf-16-le"
    return "utf-8"


def _windows_if_not_unicode(line: str) -> str:
    try:
        line.encode()
    except UnicodeEncodeError:
        return line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return line
