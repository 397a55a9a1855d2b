"""The jobs of scaling.py. Each writes its files, and returns wattle's arguments, a line a run."""

import gzip
import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path

from run_support import ROOT

Job = Callable[[Path, int], str]
JOBS: dict[str, tuple[Job, int]] = {}
rng = random.Random(1)


def job(name: str, size: int) -> Callable[[Job], Job]:
    def add(function: Job) -> Job:
        JOBS[name] = function, size
        return function

    return add


def near(value: float) -> float:
    return round(value * rng.lognormvariate(0, 0.03), 6)


def table(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows), ""]))


@job("run: rows of the trace", 1000)
def run_rows(_folder: Path, size: int) -> str:
    return f"run --trace trace.csv --interval 1ms -- sleep {size / 1000}"


@job("sensors: sockets", 20)
def sensors(folder: Path, size: int) -> str:
    for socket in range(2, size):
        zone = folder / f"sys/class/powercap/intel-rapl:{socket}"
        zone.mkdir()
        (zone / "name").write_text(f"package-{socket}\n")
        (zone / "energy_uj").write_text("1\n")
    return "sensors"


BENCH = "bench --window 0 --warmup 0"


@job("bench: runs", 200)
def bench_runs(_folder: Path, size: int) -> str:
    return f"{BENCH} --runs {size // 2} true /bin/true"


@job("bench: problems", 50)
def bench_problems(folder: Path, size: int) -> str:
    (folder / "problems").write_text("".join(f"p{i}\n" for i in range(size)))
    return f"{BENCH} --runs 2 --problems-from problems 'true {{problem}}' '/bin/true {{problem}}'"


@job("runs: stored runs", 200)
def stored_runs(folder: Path, size: int) -> str:
    return bench_runs(folder, size) + "\nruns --all"


def power_log(path: Path, seconds: int, gpus: int) -> None:
    stamps = (
        f"2026/01/{1 + s // 86400:02} {s // 3600 % 24:02}:{s // 60 % 60:02}:{s % 60:02}.000"
        for s in range(seconds)
    )
    rows = ((stamp, gpu, f"{near(250):.2f} W") for stamp in stamps for gpu in range(gpus))
    table(path, "timestamp, index, power.draw [W]", rows)


@job("import: readings", 100_000)
def import_readings(folder: Path, size: int) -> str:
    power_log(folder / "log.csv", size // 4, 4)
    return "import log.csv --active"


@job("import: GPUs", 20)
def import_gpus(folder: Path, size: int) -> str:
    power_log(folder / "log.csv", 2000, size)
    return "import log.csv"


@job("import: files", 300)
def import_files(folder: Path, size: int) -> str:
    for i in range(size):
        power_log(folder / f"logs/w{i}.csv", 30, 1)
    table(folder / "rates.csv", "workload,throughput", ((f"w{i}", i + 1) for i in range(size)))
    return "import logs --name {workload}.csv --join rates.csv"


@job("import: nodes of a job", 500)
def import_nodes(folder: Path, size: int) -> str:
    lines = (ROOT / "tests/fuzz/seeds/job/one-missing.jsonl").read_text().splitlines()
    node = json.loads(lines[0]) | {"step_nodes": size, "step_node_list": f"n[1-{size}]"}
    node |= {"step_ranks": size, "domains": node["domains"][:1]}
    (folder / "job").mkdir()
    for i in range(size):
        own = dict.fromkeys(("id", "node", "boot", "sensors"), f"n{i + 1}")
        (folder / f"job/{i}.node.json").write_text(json.dumps(node | own | {"ranks": [i]}))
    return "import job"


def results(
    folder: Path, problems: int = 20, tools: int = 2, repeats: int = 1, parts: int = 1
) -> str:
    header = "problem,tool,time_s" + "".join(f",part{i}_j" for i in range(parts))
    rows = (
        (f"p{p}", f"t{t}", near(2), *(near((100 + p) * (1 + t / 100)) for _ in range(parts)))
        for p in range(problems)
        for t in range(tools)
        for _ in range(repeats)
    )
    table(folder / "results.csv", header, rows)
    return "compare results.csv"


job("compare: problems", 10_000)(lambda folder, size: results(folder, problems=size))
job("compare: repeats", 500)(lambda folder, size: results(folder, repeats=size))
job("compare: tools", 20)(lambda folder, size: results(folder, tools=size))
job("compare: columns", 10)(lambda folder, size: results(folder, parts=size))
job("compare: problems, Student's t", 1000)(
    lambda folder, size: results(folder, problems=size) + " --likelihood student"
)


def measured_runs(folder: Path, size: int) -> None:
    shapes = ((1 + i % 16, 64 + 8 * (i // 16) % 960) for i in range(size))
    rows = (("a10", "gpt2", b, t, near(0.004 + 5e-6 * b * t), near(140)) for b, t in shapes)
    table(folder / "runs.csv", "gpu,model,batch,tokens,time_s,power_w", rows)


def on_runs(command: str) -> Job:
    def write(folder: Path, size: int) -> str:
        measured_runs(folder, size)
        return command

    return write


job("predict: rows", 3000)(on_runs("predict --table runs.csv"))
job("evaluate: rows", 3000)(on_runs("evaluate runs.csv --by batch"))
job("calibrate: rows", 10)(on_runs("calibrate runs.csv --output mine.json"))


@job("predict: choices", 500)
def predict_choices(_folder: Path, size: int) -> str:
    batches = ",".join(str(batch + 1) for batch in range(size // 10))
    tokens = ",".join(str(10 + 9 * i) for i in range(10))
    return f"predict --gpu h100-sxm --model qwen3-8b --batch {batches} --tokens {tokens}"


@job("predict: kernels of a list", 5000)
def predict_kernels(folder: Path, size: int) -> str:
    shapes = ({"dimM": 64 + i, "dimN": 512, "dimK": 512, "precM": "bf16"} for i in range(size))
    (folder / "list.json").write_text(json.dumps([[shape, ["gemm"]] for shape in shapes]))
    return "predict --gpu h100-sxm --workload list.json"


@job("predict: steps of a trace", 5)
def predict_trace(folder: Path, size: int) -> str:
    step = json.loads(gzip.decompress((ROOT / "tests/fixtures/training-step.json.gz").read_bytes()))
    events = [event for event in step["traceEvents"] if "ts" in event]
    steps = [event | {"ts": event["ts"] + 1e8 * i} for i in range(size) for event in events]
    (folder / "trace.json").write_text(json.dumps({"traceEvents": steps}))
    return "predict --gpu h100-sxm --workload trace.json"


def sweeps(folder: Path, workloads: int = 1, clocks: int = 16) -> str:
    settings = [500 + 1500 * i / clocks for i in range(clocks)]
    rows = (
        ("a", f"w{w}", f, near(80 + f / 10 + max(f - 1100, 0) ** 2 / 2000), near(1e4 / f))
        for w in range(workloads)
        for f in settings
    )
    table(folder / "sweeps.csv", "gpu,workload,freq_mhz,power_w,time_s", rows)
    return "tune sweeps.csv"


job("tune: clocks", 100)(lambda folder, size: sweeps(folder, clocks=size))
job("tune: sweeps", 20)(lambda folder, size: sweeps(folder, workloads=size))
job("tune: workloads of a fleet", 20)(lambda folder, size: sweeps(folder, size) + " --fleet")


def windows(folder: Path, sessions: int = 1, families: int = 5, blocks: int = 10) -> str:
    rows = (
        (f"s{s}", f"f{f}", b, near(1e9), near(1e8 * (f + 1)), near(1), near(60 + 9 * f), 10)
        for s in range(sessions)
        for f in range(families)
        for b in range(blocks)
    )
    table(folder / "windows.csv", "session,family,block,flops,bytes,time_s,energy_j,idle_w", rows)
    return "study analyze --windows windows.csv --resamples 1000"


job("study: blocks", 20)(lambda folder, size: windows(folder, blocks=size))
job("study: families", 5)(lambda folder, size: windows(folder, families=size))
job("study: sessions", 3)(lambda folder, size: windows(folder, sessions=size))
