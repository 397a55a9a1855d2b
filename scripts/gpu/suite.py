"""The parts of scripts/gpu-check that need a load on the GPU. They use PyTorch, and only read."""

import argparse
import csv
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import torch
from cases import Step, Suite
from window import Window, measure

COLUMNS = "gpu,family,name,workload,model,batch,tokens,attention,time_s,power_w,warnings"
Meter = Callable[[Step, float], Window]


def smi_readings(log: str, window: Window) -> list[float]:
    watts = []
    for line in log.splitlines():
        try:
            stamp, power = line.split(",")[:2]
            when = datetime.strptime(stamp, "%Y/%m/%d %H:%M:%S.%f").timestamp()
            if window.start <= when <= window.end:
                watts.append(float(power))
        except ValueError:  # [N/A], or the line that it was stopped in
            continue
    return watts


def beside_nvidia_smi(meter: Meter, suite: Suite, seconds: float, gpu_id: str) -> dict[str, object]:
    command = ["nvidia-smi", f"--id={gpu_id}", "--query-gpu=timestamp,power.draw,clocks.sm"]
    command += ["--format=csv,noheader,nounits", "-lms", "100"]
    _, step = suite.gemm("bf16", 8192, 8192, 8192)
    with tempfile.TemporaryFile("w+") as file, subprocess.Popen(command, stdout=file) as smi:
        try:
            window = meter(step, seconds)
        finally:
            smi.terminate()
            smi.wait()
        file.seek(0)
        log = file.read()
    watts, ours = smi_readings(log, window), window.gpu_w()
    theirs = statistics.fmean(watts) if watts else None
    if ours and theirs:
        print(f"wattle {ours:.1f} W, nvidia-smi {theirs:.1f} W: {ours / theirs - 1:+.1%}")
    else:
        print(f"No comparison: wattle read {ours} W, and nvidia-smi {theirs} W")
    return {"wattle_w": ours, "nvidia_smi_w": theirs, "run": window.run, "nvidia_smi_log": log}


def record(meter: Meter, suite: Suite, gpu: str, seconds: float, deadline: float) -> None:
    with (suite.folder / "measurements.csv").open("w", newline="", buffering=1) as file:
        table = csv.DictWriter(file, COLUMNS.split(","))
        table.writeheader()
        for row, step in suite.cases():
            if time.monotonic() > deadline:
                print(f"Out of time at {row['name']}: the rest were not run")
                return
            try:
                window = meter(step, seconds)
            except torch.cuda.OutOfMemoryError:
                print(f"{row['name']} does not fit, and was not measured")
                continue
            measured = {"time_s": window.pass_s, "power_w": window.gpu_w()}
            table.writerow(
                {"gpu": gpu, **row, **measured, "warnings": " ".join(window.run["warnings"])}
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wattle")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--budget", type=float, required=True, help="seconds for all of it")
    parser.add_argument("--rehearse", action="store_true", help="tiny sizes, on the CPU")
    args = parser.parse_args()
    deadline = time.monotonic() + args.budget

    if args.rehearse:
        suite, seconds, gpu, gpu_id = Suite(args.folder, "cpu", 64), 0.3, "rehearsal", "0"
    else:
        suite, seconds, gpu = Suite(args.folder, "cuda", 1), 3.0, torch.cuda.get_device_name()
        gpu_id = f"GPU-{torch.cuda.get_device_properties(0).uuid}"
    wait = (lambda: None) if args.rehearse else torch.cuda.synchronize
    print(f"PyTorch {torch.__version__} on {gpu}; each load is measured for {seconds} s")

    def meter(step: Step, duration: float) -> Window:
        return measure(args.wattle, step, wait, duration)

    torch.manual_seed(1)
    with torch.no_grad():
        if shutil.which("nvidia-smi"):
            comparison = beside_nvidia_smi(meter, suite, 4 * seconds, gpu_id)
            (args.folder / "beside-nvidia-smi.json").write_text(json.dumps(comparison, indent=1))
        else:
            print("nvidia-smi was not found, so there is nothing to compare with")
        record(meter, suite, gpu, seconds, deadline)


if __name__ == "__main__":
    main()
