"""That the imitation of `run.py` is real, here and in workers."""

import locale
import multiprocessing
import os
import subprocess
import sys
import tempfile

import pytest

import steelyard
from steelyard.analysis.running.processes import Processes
from steelyard.simulator.compiled.jit import cache_folder

pytestmark = pytest.mark.skipif("LIKE_WINDOWS" not in os.environ, reason="is for tests/imitation/run.py")


def test_text_is_cp1252_unless_told(tmp_path):
    (path := tmp_path / "名前.txt").write_text("€")
    printed = subprocess.run([sys.executable, "-c", "print(end='€')"], capture_output=True).stdout
    assert path.read_bytes() == printed == b"\x80"


def test_every_folder_has_spaces_and_accents(tmp_path):
    folders = steelyard.__file__, os.getcwd(), tmp_path, tempfile.gettempdir(), cache_folder()
    assert all("Zoë Müller" in str(folder) for folder in folders)


def test_workers_are_spawned():
    def look(halt):
        return type(multiprocessing.current_process()).__name__, locale.getencoding(), hasattr(os, "fork")

    pool = Processes(1)
    try:
        assert list(pool.each(look, [()])) == [("SpawnProcess", "CP1252", False)]
    finally:
        pool.close()
