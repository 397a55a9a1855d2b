#!/usr/bin/env python3
"""A load program that does no work, and charges a planted energy for it to the GPU of nvml.c.

Each family has its own speed and power. A block's windows share a factor, and each has a little
noise of its own. With `once FAMILY SECONDS` it is a user's command.

FAKE_STUDY_WORK    the file that the GPU reads
FAKE_STUDY_DRIFT   how much more power each block takes than the one before
FAKE_STUDY_STALL   the request to run at which it creates WORK.stalled, and never replies
FAKE_STUDY_AT      "N COMMAND": a shell command to run before the reply to the Nth request to run
"""

import json
import math
import os
import random
import sys
import time
from pathlib import Path

# GFLOP/s, watts above idle, and bytes a FLOP. Embedding costs 40 times what dense does a FLOP.
LAW = {
    "dense": (1000, 200, 0.03),
    "conv": (600, 190, 0.02),
    "recurrent": (250, 170, 0.06),
    "embedding": (20, 160, 4),
    "sparse": (50, 150, 2),
    "reference": (1200, 210, 0.01),
}
STEP_FLOPS = 1e6
WORK = Path(os.environ["FAKE_STUDY_WORK"])


def work(power_w, time_s):
    before_j, last_w, start_s, end_s = map(float, WORK.read_text().split())
    now_s = time.monotonic()
    fresh = WORK.with_suffix(".new")
    fresh.write_text(f"{before_j + last_w * (end_s - start_s)} {power_w} {now_s} {now_s + time_s}")
    fresh.replace(WORK)
    time.sleep(time_s)


def serve():
    noise = random.Random(7)
    drift = float(os.environ.get("FAKE_STUDY_DRIFT", 0))
    stall = int(os.environ.get("FAKE_STUDY_STALL", -1))
    at, _, command = os.environ.get("FAKE_STUDY_AT", "").partition(" ")
    family, runs, blocks, level = "", 0, 0, 1
    print(json.dumps({"format": 1, "device": "a fake", "library": "nothing"}), flush=True)
    for line in sys.stdin:
        verb, word, *_ = line.split()
        reply = {}
        if verb == "prepare":
            if word == family == "reference":
                blocks += 1
                level = (1 + drift) ** blocks * noise.uniform(0.985, 1.015)
            family = word
        elif (runs := runs + 1) == stall:
            WORK.with_suffix(".stalled").write_text(str(os.getpid()))
            time.sleep(600)
        else:
            speed, power_w, intensity = LAW[family]
            steps = math.ceil(float(word.rstrip("s")) * speed * 1e9 / STEP_FLOPS)
            flops = steps * STEP_FLOPS
            time_s = flops / (speed * 1e9)
            spread = 0 if family == "reference" else 0.04
            work(power_w * level * math.exp(noise.gauss(0, spread)), time_s)
            if at == str(runs):
                os.system(command)
            reply = {"steps": steps, "flops": flops, "bytes": flops * intensity, "time_s": time_s}
        print(json.dumps({"family": family, "cpu_time_s": 0, **reply}), flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "once":
        work(LAW[sys.argv[2]][1], float(sys.argv[3]))
    else:
        serve()
