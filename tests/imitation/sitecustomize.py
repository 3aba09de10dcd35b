"""Makes this Python behave as it does on Windows. `run.py` puts it on the path, so that each process runs it first."""

import locale
import multiprocessing
import multiprocessing.spawn
import os

from loky.backend import context

# Text is cp1252 unless told, while a file's name may hold any letter. Setting the locale this late gives just that.
locale.setlocale(locale.LC_CTYPE, "western")

del os.fork, os.forkpty
multiprocessing.set_start_method("spawn")
context.set_start_method("spawn")

# On Windows, loky spawns a worker without running the main module again.
_prepare = multiprocessing.spawn.get_preparation_data
multiprocessing.spawn.get_preparation_data = lambda name: {
    key: value for key, value in _prepare(name).items() if not key.startswith("init_main")
}
