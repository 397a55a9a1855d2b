#!/usr/bin/env python3
"""How often the 90% intervals hold the energy of a workload that the profile has never seen.

Usage: bench/intervals.py [MEASUREMENTS-FOLDER]     (default: ../shared/data/end-to-end)

Each fifth of the workloads is left out in turn, scripts/make-profiles is run on the rest, and its
profiles predict that fifth.
"""

import csv
import io
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WATTLE = os.environ.get("WATTLE", str(ROOT / "scripts" / "wattle"))
TABLES = {"by-kernels.csv": "workload", "by-model.csv": "model"}
FOLDS = 5

Row = dict[str, str]


def read(path: Path, path_column: str) -> list[Row]:
    with path.open() as file:
        return [r | {path_column: str(path.parent / r[path_column])} for r in csv.DictReader(file)]


def write(path: Path, rows: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


def predict_fold(tables: dict[str, list[Row]], left_out: set[str], folder: Path) -> list[Row]:
    for name, rows in tables.items():
        write(folder / name, [row for row in rows if row["name"] not in left_out])
    make = ROOT / "scripts" / "make-profiles"
    subprocess.run([make, folder, folder], stdout=subprocess.DEVNULL, check=True)
    predicted: list[Row] = []
    for rows in tables.values():
        test = [row | {"gpu": f"{row['gpu']}.json"} for row in rows if row["name"] in left_out]
        write(folder / "test.csv", test)
        command = [WATTLE, "predict", "--table", str(folder / "test.csv"), "--csv", "-"]
        predicted += csv.DictReader(io.StringIO(subprocess.check_output(command, text=True)))
    return predicted


def main() -> None:
    data = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "../shared/data/end-to-end").resolve()
    tables = {name: read(data / name, column) for name, column in TABLES.items()}
    names = sorted({row["name"] for rows in tables.values() for row in rows})
    random.Random(1).shuffle(names)
    by_gpu: dict[str, list[tuple[bool, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(data / "idle-and-voltage.csv", scratch)
        for fold in range(FOLDS):
            for row in predict_fold(tables, set(names[fold::FOLDS]), Path(scratch)):
                low, high = (float(row[f"predicted_energy_{end}_j"]) for end in ("low", "high"))
                by_gpu[Path(row["gpu"]).stem].append(
                    (low <= float(row["energy_j"]) <= high, high / low)
                )
    print(f"{'GPU':16}Rows  Covered  Median high/low")
    for gpu, results in sorted(by_gpu.items()):
        covered, widths = zip(*results, strict=True)
        share, width = statistics.fmean(covered), statistics.median(widths)
        print(f"{gpu:16}{len(results):4}  {share:7.0%}  {width:15.2f}")


if __name__ == "__main__":
    main()
