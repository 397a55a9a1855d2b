#!/usr/bin/env python3
"""Times `wattle predict --table` on 10,000 end-to-end predictions, and on ten times as many.

Usage: bench/predict_table.py [WATTLE]        (default: build/wattle)

The rows are seeded and nearly all different: every built-in model and GPU, with random shapes,
clocks and caps. A third of them name one of 50 kernel lists of 1,000 kernels each.
"""

import csv
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET_ROWS, TARGET_S, TARGET_MB = 10_000, 2.0, 50.0
LISTS, REPEATS = 50, 5


def write_list(path: Path, rng: random.Random) -> None:
    """Forty layers of twenty-five kernels."""
    layer: list[object] = []
    for _ in range(5):
        m, n, k = (64 * rng.randint(1, 128) for _ in range(3))
        layer += [
            [{"batch": 1, "dimM": m, "dimN": n, "dimK": k, "precM": "bf16"}, ["gemm"]],
            [{"dim": m * n, "op": "gelu", "prec": "bf16"}, ["elementwise"]],
            [{"dim": m * n, "op": "pointwise_add", "prec": "bf16"}, ["elementwise"]],
            [{"batch": m, "dim": n, "prec": "bf16"}, ["layernorm"]],
            [{"batch": m, "dim": n, "prec": "fp32"}, ["softmax"]],
        ]
    path.write_text(json.dumps(layer * 40))


def write_table(path: Path, rows: int, gpus: list[dict[str, str]], rng: random.Random) -> None:
    models = sorted(file.stem for file in (ROOT / "profiles" / "models").glob("*.json"))
    with path.open("w") as table:
        table.write("gpu,freq_mhz,power_cap_w,workload,model,precision,batch,tokens,attention\n")
        for row in range(rows):
            gpu = rng.choice(gpus)
            clock = rng.choice(["", rng.randrange(600, int(gpu["max_freq_mhz"]), 15)])
            cap = rng.choice(["", round(float(gpu["power_cap_w"]) * rng.uniform(0.6, 1))])
            model = (
                f",{rng.choice(models)},{rng.choice(['bf16', 'fp32'])},{rng.randint(1, 32)},"
                f"{rng.randint(16, 4096)},{rng.choice(['fused', 'naive'])}"
            )
            subject = model if row % 3 else f"{rng.randrange(LISTS)}.json,,,,,"
            table.write(f"{gpu['name']},{clock},{cap},{subject}\n")


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak resident megabytes. A small peak reads as this script's own."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    wattle = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build" / "wattle")
    listing = subprocess.check_output([wattle, "gpus", "--csv", "-"], text=True)
    gpus = list(csv.DictReader(io.StringIO(listing)))
    rng = random.Random(1)
    print(f"Target: {TARGET_ROWS:,} rows in under {TARGET_S:.0f} s and {TARGET_MB:.0f} MB")
    print(f"{'Rows':>8}  Output  Median s  Slowest s  Peak MB  us a row")
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "table.csv")
        for index in range(LISTS):
            write_list(Path(scratch, f"{index}.json"), rng)
        for rows in TARGET_ROWS, 10 * TARGET_ROWS:
            write_table(table, rows, gpus, rng)
            for output in "csv", "json":
                command = [wattle, "predict", "--table", str(table), f"--{output}", "-"]
                seconds, megabytes = zip(*(measure(command) for _ in range(REPEATS)), strict=True)
                median = statistics.median(seconds)
                print(
                    f"{rows:8,}  {output:6}  {median:8.2f}  {max(seconds):9.2f}  "
                    f"{max(megabytes):7.1f}  {1e6 * median / rows:8.1f}"
                )


if __name__ == "__main__":
    main()
