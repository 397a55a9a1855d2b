"""Waiting for what other processes do, and finding those that are left."""

import contextlib
import time
from pathlib import Path


def wait_for(look, limit_s=120):
    """Returns the first thing found that is true."""
    deadline = time.monotonic() + limit_s
    while not (found := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def processes_in(folder):
    """The names, by number, of the processes that work in the folder."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == folder.resolve():
                found[int(process.name)] = (process / "comm").read_text().strip()
    return found
