#!/usr/bin/env python3
"""Runs each command on a job and on one ten times its size, along each way in which it can grow.

Usage: bench/scaling.py [WORD...]     (only cases with those words; WATTLE names the binary)

Every run also writes JSON and a page. Time is the CPU's, and memory the peak, both less what
`wattle --version` takes. A case fails if either grows over 15 times, which leaves room for sorting
and caches; a square would grow 100 times. It needs GNU time, since a child of Python starts with
Python's peak.
"""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from run_support import ROOT, make_machine, verdict
from scaling_jobs import JOBS, Job

WATTLE = os.environ.get("WATTLE", str(ROOT / "build" / "wattle"))
MOST_GROWTH = 15
LEAST_S, LEAST_MB = 0.01, 1.0  # any less is noise, and no base for a ratio


def children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(words: list[str], folder: Path, env: dict[str, str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    before_s = children_s()
    command = ["time", "-qf", "%M", WATTLE, *words]
    result = subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if result.returncode != 0:
        raise SystemExit(f"wattle {' '.join(words)[:200]} failed:\n{result.stderr[-2000:]}")
    return children_s() - before_s, int(result.stderr.split()[-1]) * 1024 / 1e6


def measure(job: Job, size: int) -> tuple[float, float]:
    """The job's last command; any before it only prepare."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        env, _ = make_machine(folder)
        *preparations, (verb, *words) = map(shlex.split, job(folder, size).splitlines())
        for preparation in preparations:
            cost(preparation, folder, env)
        start_s, start_mb = cost(["--version"], folder, env)
        time_s, mb = cost([verb, "--json", "out.json", "--html", "out.html", *words], folder, env)
    return max(time_s - start_s, LEAST_S), max(mb - start_mb, LEAST_MB)


def main() -> int:
    print(f"{'':32}{'size':>9}{'seconds':>17}{'growth':>8}{'MB':>16}{'growth':>8}")
    worst = 0.0
    for name, (job, size) in JOBS.items():
        if all(word in name for word in sys.argv[1:]):
            (small_s, small_mb), (large_s, large_mb) = measure(job, size), measure(job, 10 * size)
            growths = large_s / small_s, large_mb / small_mb
            worst = max(worst, *growths)
            print(
                f"{name:32}{size:9,}{small_s:9.2f}{large_s:8.2f}{growths[0]:8.1f}"
                f"{small_mb:8.1f}{large_mb:8.1f}{growths[1]:8.1f}",
                verdict(max(growths) <= MOST_GROWTH),
                flush=True,
            )
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
