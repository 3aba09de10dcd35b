"""Caching compiled kernels on disk, in files that are checked before they are trusted."""

import hashlib
import pickle
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numba.core.serialize import dumps

_SEAL_BYTES = hashlib.sha256().digest_size


@dataclass
class SealedFiles:
    """A kernel's cache files. It replaces Numba's `IndexDataCacheFile`, which crashes on a damaged file, or runs it.

    Each file starts with a hash of the rest. One that fails it counts as absent, so it is compiled and written again.
    A key is Numba's: the arguments' types, the processor and the bytecode.
    """

    stem: Path

    def _path(self, key: Any) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc")

    def load(self, key: Any) -> Any:
        try:
            sealed = self._path(key).read_bytes()
        except OSError:
            return None
        if hashlib.sha256(body := sealed[_SEAL_BYTES:]).digest() != sealed[:_SEAL_BYTES]:
            return None
        kept_key, code = pickle.loads(body)
        return code if kept_key == key else None

    def save(self, key: Any, code: Any) -> None:
        body, draft = dumps((key, code)), self.stem.with_name(f"{uuid.uuid4().hex}.part")
        with suppress(OSError):  # On a full disk, the next start compiles again.
            try:
                draft.write_bytes(hashlib.sha256(body).digest() + body)
                draft.replace(self._path(key))
            finally:
                draft.unlink(missing_ok=True)
