"""Measuring a load in this process with `wattle run`."""

import json
import select
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Window:
    run: dict[str, Any]  # as in `wattle run --json`
    start: float  # of the timed passes, by the wall clock
    end: float
    pass_s: float

    def gpu_w(self) -> float | None:
        energies = [d["energy_j"] for d in self.run["domains"] if d["kind"] == "gpu"]
        if not energies or None in energies:
            return None
        return float(sum(energies) / self.run["time_s"])


def measure(
    wattle: str, step: Callable[[], object], wait: Callable[[], None], seconds: float
) -> Window:
    """Repeats `step` for a warm-up and then for `seconds`; `wait` returns when the GPU is done.

    wattle measures `cat`, which echoes a line once it has started and ends when its input does.
    The load never pauses meanwhile, since NVML's readings lag by up to a second.
    """

    def repeat_until(done: Callable[[], bool]) -> int:
        passes = 0
        while passes == 0 or not done():
            for _ in range(burst):
                step()
            wait()
            passes += burst
        return passes

    burst = 1
    repeat_until(lambda: True)  # the first pass also picks kernels and allocates
    began = time.monotonic()
    passes = repeat_until(lambda: time.monotonic() > began + seconds / 2)
    burst = max(1, round(0.1 * passes / (time.monotonic() - began)))  # about 100 ms

    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "run.json")
        with subprocess.Popen(
            [wattle, "run", "--json", str(result), "--", "cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        ) as meter:
            assert meter.stdin and meter.stdout
            echo = [meter.stdout]
            meter.stdin.write(b"\n")
            repeat_until(lambda: bool(select.select(echo, [], [], 0)[0]))
            start, began = time.time(), time.monotonic()
            passes = repeat_until(lambda: time.monotonic() > began + seconds)
            elapsed = time.monotonic() - began
            _, messages = meter.communicate()
        if meter.returncode != 0:
            raise RuntimeError(messages.decode(errors="replace"))
        run = json.loads(result.read_text())["runs"][0]
    return Window(run, start, start + elapsed, elapsed / passes)
