"""The command line as a process that a test can interrupt: `python children.py FILE ARGUMENTS...`.

Windows cannot send Ctrl-C to one process. There the child raises the signal itself, once the file exists. It does so on
a thread of its own, as Windows does, so the signal does not wake a main thread that waits.
"""

import os
import runpy
import signal
import subprocess
import sys
import threading
import time


class Child(subprocess.Popen):
    def __init__(self, arguments, bell, like_windows):
        self.bell = bell if like_windows else None
        command = [sys.executable, "-P", __file__, self.bell or "", *arguments]
        super().__init__(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def send_signal(self, number):
        self.bell.touch() if self.bell and number == signal.SIGINT else super().send_signal(number)


def _listen(bell):
    while not os.path.exists(bell):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Even if its parent was told to ignore Ctrl-C.
    if bell := sys.argv.pop(1):
        threading.Thread(target=_listen, args=(bell,), daemon=True).start()
    runpy.run_module("steelyard.cli", run_name="__main__", alter_sys=True)
