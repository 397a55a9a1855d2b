#!/usr/bin/env python3
"""Times reading a table, beside pandas if it is installed, and refusing one beyond each limit.

Usage: bench/tables.py [WATTLE]        (default: build/wattle)

To time reading alone, `wattle compare` is asked for a column that the table lacks. pandas is timed
from after its import.
"""

import gzip
import importlib.util
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MIB = 1 << 20
PANDAS = """
import sys, time, pandas
start = time.process_time()
pandas.read_csv(sys.argv[1], sep=sys.argv[2], decimal=sys.argv[3])
print(time.process_time() - start)
"""


def write_table(path: Path, rows: int, separator: str, mark: str) -> None:
    rng = random.Random(1)
    with path.open("w") as table:
        print("problem", "tool", "time_s", "energy_j", "cpu_j", "gpu_j", sep=separator, file=table)
        for row in range(rows):
            numbers = (f"{rng.lognormvariate(3, 2):.4f}".replace(".", mark) for _ in range(4))
            print(f"p{row // 2}", ("cpu", "gpu")[row % 2], *numbers, sep=separator, file=table)


def read(wattle: str, path: Path, feeder: str = "") -> tuple[str, str]:
    """The best of three as text, and the message. GNU time gives the peak of wattle alone.

    A `feeder` is a shell command whose output is read in place of the file.
    """
    runs = []
    for _ in range(3):
        source = "-" if feeder else str(path)
        command = ["time", "-qf", "%U %S %M", wattle, "compare", source, "--pair", "absent"]
        command = ["sh", "-c", f'{feeder} | "$@"', "sh", *command] if feeder else command
        start = time.perf_counter()
        lines = subprocess.run(command, capture_output=True, text=True, check=False).stderr
        user, system, peak_kb = map(float, lines.splitlines()[-1].split())
        runs.append((user + system, time.perf_counter() - start, peak_kb / 1000))
    figures = "{:5.2f} s CPU {:5.2f} s wall {:4.0f} MB".format(*min(runs))
    return figures, lines.splitlines()[0].removeprefix(f"wattle: {path}")


def time_reading(wattle: str, path: Path) -> None:
    for rows, separator, mark in ((200_000, ",", "."), (200_000, ";", ","), (2_000_000, ",", ".")):
        write_table(path, rows, separator, mark)
        peer = ""
        if importlib.util.find_spec("pandas"):
            command = [sys.executable, "-c", PANDAS, str(path), separator, mark]
            best = min(float(subprocess.check_output(command)) for _ in range(3))
            peer = f"   pandas {best:.2f} s CPU"
        print(f"{rows:>9,} rows like 1{mark}5  {read(wattle, path)[0]}{peer}")


def time_refusals(wattle: str, path: Path) -> None:
    files = {
        "2 GiB, zipped": gzip.compress(b"1,2\n" * (2 * MIB)) * 256,
        "an endless line": gzip.compress(b"x" * (8 * MIB)) * 256,
        "a million columns": b"x," * MIB,
        "15 million columns": b"," * (15 * MIB) + b"x\n1\n",
        "too many cells": b",".join(b"c%d" % i for i in range(4000)) + b"\n1" * 40_000,
        "JSON that is cut off": b"[" + b'{"a": 1},' * (20 * MIB),
        "deep nesting": b"[" * MIB,
    }
    for name, contents in files.items():
        path.write_bytes(contents)
        print("{:>23}  {}  {:.70}".format(name, *read(wattle, path)))
    print("{:>23}  {}  {:.70}".format("an endless pipe", *read(wattle, path, "yes 1,2")))
    with path.open("w") as sparse:
        sparse.truncate(2048 * MIB)
    print("{:>23}  {}  {:.70}".format("2 GiB", *read(wattle, path)))


if __name__ == "__main__":
    program = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build" / "wattle")
    with tempfile.TemporaryDirectory() as folder:
        time_reading(program, Path(folder) / "table")
        time_refusals(program, Path(folder) / "table")
