#!/usr/bin/env python3
"""How often the 95% interval of a fleet's saving holds the truth, on simulated fleets.

Usage: bench/tune_fleet_coverage.py [WATTLE]        (default: build/wattle)
"""

import json
import random
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLEETS = 100
TOP_MHZ = 1410


@dataclass
class Workload:
    transition_mhz: float
    activity: float
    scaling: float  # the share of its time that follows the clock
    hours: float

    def power_w(self, mhz: float) -> float:
        past = max(mhz - self.transition_mhz, 0)
        return 55 + self.activity * (0.13 * mhz + 0.25 * past + 0.0006 * past**2)

    def time_s(self, mhz: float) -> float:
        return 1 - self.scaling + self.scaling * TOP_MHZ / mhz


def new_fleet(size: int, rng: random.Random) -> list[Workload]:
    """The transition is the GPU's, and so the same for all."""
    transition_mhz = rng.uniform(900, 1100)
    return [
        Workload(transition_mhz, rng.uniform(0.5, 1), rng.uniform(0.2, 1), rng.uniform(10, 100))
        for _ in range(size)
    ]


def table(fleets: list[list[Workload]], points: int, noise: float, rng: random.Random) -> str:
    lines = ["gpu,workload,gpu_hours,freq_mhz,power_w,time_s"]
    for gpu, fleet in enumerate(fleets):
        for name, work in enumerate(fleet):
            for i in range(points):
                mhz = 510 + 15 * round(i * 60 / (points - 1))
                power_w = work.power_w(mhz) * rng.lognormvariate(0, noise)
                time_s = work.time_s(mhz) * rng.lognormvariate(0, noise / 2)
                lines.append(f"{gpu},{name},{work.hours},{mhz},{power_w},{time_s}")
    return "\n".join(lines)


def true_change(fleet: list[Workload], mhz: float) -> float:
    def energy(at: float) -> float:
        return sum(work.hours * work.power_w(at) * work.time_s(at) for work in fleet)

    return energy(mhz) / energy(TOP_MHZ) - 1


def main() -> None:
    wattle = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build" / "wattle")
    rng = random.Random(1)
    print("Workloads  Points  Noise  Limit  Held  Mean width")
    for size, points, noise, limit in (
        (3, 6, 0.01, 10),
        (3, 6, 0.03, 10),
        (3, 12, 0.02, 10),
        (3, 6, 0.01, 0.1),
        (12, 6, 0.01, 10),
        (12, 6, 0.01, 0.1),
    ):
        fleets = [new_fleet(size, rng) for _ in range(FLEETS)]
        command = [wattle, "tune", "-", f"--max-slowdown={limit:.0%}", "--resamples=40", "--json=-"]
        rows = table(fleets, points, noise, rng)
        answers = json.loads(subprocess.check_output(command, input=rows, text=True))["fleet"]
        held, widths = 0, []
        for answer in answers:
            low, high = answer["energy_change_low"], answer["energy_change_high"]
            held += low <= true_change(fleets[int(answer["gpu"])], answer["setting"]) <= high
            widths.append(high - low)
        print(
            f"{size:9}{points:8}{noise:7.0%}{limit:7.0%}{held / len(answers):6.0%}"
            f"{statistics.mean(widths):12.1%}"
        )


if __name__ == "__main__":
    main()
