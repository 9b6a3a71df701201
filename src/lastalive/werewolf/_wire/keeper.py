"""A guest's parent process, run as a script: `keeper.py PROGRAM WORD...`.

It prints the guest's exit status. When its own input closes, which happens even if the host is
killed, it ends the guest and all that the guest started. It imports little, so as to start quickly.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

PR_SET_CHILD_SUBREAPER = 36


def keep(words: list[str]) -> None:
    if sys.platform == "linux":  # Adopt the guest's orphans, so that they stay our descendants.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        guest = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    except OSError as error:
        sys.exit(str(error))
    threading.Thread(target=lambda: print(guest.wait(), flush=True), daemon=True).start()
    sys.stdin.read()
    end(os.getpid())


def end(keeper: int) -> None:
    """Kill a keeper's descendants, whatever groups they have made, and then its own group."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        for process in psutil.Process(keeper).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
    if os.name == "posix":
        with suppress(OSError):
            os.killpg(keeper, signal.SIGKILL)


if __name__ == "__main__":
    keep(sys.argv[1:])
