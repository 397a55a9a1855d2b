"""wattle-load and wattle-load-cuda, from their command lines and through the protocol."""

import json
import os
import re
import subprocess
import time
import unittest
from pathlib import Path

from support import BUILD, ROOT

LOAD = BUILD / "wattle-load"
CUDA = BUILD / "wattle-load-cuda"
FAKE_CUDA = BUILD / "tests/load/fake-load-cuda"
FAMILIES = ["dense", "conv", "recurrent", "embedding", "sparse"]

# As docs/load.md gives them, for batch b, width w and length n.
FLOPS = {
    "dense": lambda b, w, n: 16 * b * w**2 + 14 * b * w + 6 * w * (w + 1),
    "conv": lambda b, w, n: b * n * (w // 4) * (90 * w**2 + 10 * w) + 4 * w * (9 * w + 1),
    "recurrent": lambda b, w, n: 8 * b * w**2 * (5 * n - 3) + 44 * b * n * w + 8 * w * (2 * w + 1),
    "embedding": lambda b, w, n: b * w * (3 * n + 4),
    "sparse": lambda b, w, n: b * w * (8 * n + 23) + 8 * w,
    "reference": lambda b, w, n: 2 * w**3,
}
WORDS = {
    "dense": lambda b, w, n: 32 * b * w + 17 * w**2 + 15 * w,
    "conv": lambda b, w, n: 21 * b * n * (w // 4) * w + 99 * w**2 + 10 * w,
    "recurrent": lambda b, w, n: b * w * (61 * n - 20) + w**2 * (8 * n + 28) + w * (4 * n + 16),
    "embedding": lambda b, w, n: b * (3 * n * w + 2 * n + 5 * w),
    "sparse": lambda b, w, n: b * (4 * n * w + 8 * n + 18 * w + 4) + 21 * w,
    "reference": lambda b, w, n: 3 * w**2,
}


class LoadTest(unittest.TestCase):
    program = LOAD

    def setUp(self):
        if not self.program.exists():
            self.skipTest(f"{self.program.name} was not built")

    def call(self, *args, status=0, stdin=b"", env=None):
        result = subprocess.run(
            [self.program, *map(str, args)],
            input=stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=600,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout.decode(), result.stderr.decode()

    def lines(self, *args, **options):
        return [json.loads(line) for line in self.call(*args, "--json", **options)[0].splitlines()]

    def serve(self, *requests, args=("--threads", 2), **options):
        stdin = "\n".join(requests).encode(errors="surrogateescape")
        greeting, *replies = self.lines("serve", "--quick", *args, stdin=stdin, **options)
        self.assertEqual(greeting["format"], 1)
        return replies

    def start(self, *args):
        process = subprocess.Popen(
            [self.program, "serve", "--quick", *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process, json.loads(process.stdout.readline())

    def assert_check_passes(self):
        _, *verdicts = self.lines("check", "--flops", "1e7", "--threads", 2)
        self.assertEqual([verdict["family"] for verdict in verdicts], FAMILIES)
        for verdict in verdicts:
            self.assertLess(verdict["gradient_error"], 0.01)
            self.assertLess(verdict["loss"], 0.7 * verdict["first_loss"])
        return verdicts


class OnTheCpu(LoadTest):
    def test_counts_follow_the_documented_formulas_and_match(self):
        for target in (1e7, 3.3e8, 1e9, 1e11):
            plans = self.lines("sizes", "--flops", target)
            self.assertEqual([plan["family"] for plan in plans], [*FAMILIES, "reference"])
            for plan in plans:
                size = plan["batch"], plan["width"], plan["length"]
                self.assertEqual(plan["step_flops"], FLOPS[plan["family"]](*size), plan)
                self.assertEqual(plan["step_bytes"], 4 * WORDS[plan["family"]](*size), plan)
            *flops, reference = (plan["step_flops"] for plan in plans)
            self.assertLess(max(*flops, target) / min(*flops, target), 1.02)
            self.assertEqual(reference, 2 * 1024**3)

    def test_gradients_are_right_and_the_loss_falls(self):
        self.assert_check_passes()

    def test_the_loss_settles_above_zero(self):
        for family in FAMILIES:
            _, window = self.serve(f"prepare {family}", "run 300", args=("--threads", 1))
            self.assertTrue(0.01 < window["loss"] < 0.5 * window["first_loss"], window)

    def test_windows_have_the_length_asked_for(self):
        plan, by_steps, by_time = self.serve("prepare conv 10ms", "run 7", " RUN  50 ms \r")
        self.assertEqual(by_steps["steps"], 7)
        self.assertGreaterEqual(by_time["time_s"], 0.05)
        for window in (by_steps, by_time):
            self.assertEqual(window["flops"], window["steps"] * plan["step_flops"])
            self.assertEqual(window["bytes"], window["steps"] * plan["step_bytes"])

    def test_preparing_starts_afresh_from_the_seed(self):
        twice = self.serve("prepare sparse", "run 3", "prepare sparse 4", "run 1", "quit", "run 1")
        other = self.serve("prepare sparse", "run 3", args=("--seed", 2, "--threads", 2))
        self.assertEqual(len(twice), 4)
        self.assertEqual(twice[1]["loss"], twice[3]["loss"])
        self.assertNotEqual(twice[1]["loss"], other[1]["loss"])

    def test_the_reference_has_no_loss(self):
        _, window = self.lines("run", "reference", "--steps", 1)
        self.assertEqual((window["first_loss"], window["loss"]), (None, None))

    def test_a_bad_request_gets_one_reply_and_loses_nothing(self):
        bad = ["", "jump", "run", "run 0", "run 1.5", "run 2 weeks", "run -1s", "run 1e99s"]
        bad += ["prepare", "prepare dense x", 'prepare "\udcff\x1b', "run " + "1" * 10000]
        early, _, *refusals, slip, window = self.serve(
            "run 1", "prepare dense", *bad, "prepare embeding", "run 1"
        )
        self.assertIn("prepare FAMILY", early["remedy"])
        self.assertEqual([list(refusal) for refusal in refusals], [["error", "remedy"]] * len(bad))
        self.assertIn("embedding", slip["remedy"])
        self.assertEqual(window["family"], "dense")

    def test_the_manual_page_has_every_option(self):
        page = (ROOT / "packaging/wattle-load.scd").read_text()
        options = re.findall(r"^  (--[\w-]+)", self.call("--help")[0], re.MULTILINE)
        self.assertIn("--flops", options)
        for option in options:
            self.assertIn(f"*{option}*", page)

    def test_bad_usage_is_explained(self):
        for args, part in [
            ([], "a command is missing"),
            (["run", "dence"], "dense"),
            (["run", "--thread-s=2"], "did you mean --threads?"),
            (["run", "--flops"], "--flops needs a value"),
            (["run", "--flops", "1e3"], "--flops"),
            (["run", "--flops", "1e12"], "--flops"),
            (["run", "--threads", "1e9"], "--threads"),
            (["run", "--time", "5"], "give it a unit"),
            (["run", "--cpus", "3-1"], "no list of CPUs"),
            (["run", "--cpus", "1023"], "may not use CPU 1023"),
            (["run", "--cpus", min(os.sched_getaffinity(0)), "--threads", 2], "cannot pin 2"),
            (["run", "--gpu-index", 0], "wattle-load-cuda"),
            (["serve", "--steps", 3], "are for run"),
        ]:
            stdout, stderr = self.call(*args, status=2)
            self.assertEqual((stdout, stderr.count("wattle-load: ")), ("", 1), args)
            self.assertIn(part, stderr)

    def test_threads_are_pinned_and_sleep_between_requests(self):
        cpus = sorted(os.sched_getaffinity(0))[:2]
        process, greeting = self.start("--cpus", ",".join(map(str, cpus)))
        process.stdin.write(b"prepare dense\n")
        process.stdout.readline()
        tasks = list(Path(f"/proc/{process.pid}/task").iterdir())
        self.assertEqual(sorted(greeting["cpus"]), cpus)
        self.assertCountEqual(
            [os.sched_getaffinity(int(t.name)) for t in tasks], [{c} for c in cpus]
        )
        deadline = time.monotonic() + 60
        while not all(") S " in (task / "stat").read_text() for task in tasks):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_a_window_ends_when_its_caller_has_gone(self):
        process, _ = self.start("--threads", "1")
        process.stdin.write(b"prepare dense\nrun 3600s\n")
        process.stdout.readline()
        process.stdout.close()
        self.assertNotEqual(process.wait(timeout=120), 0)


class WithoutAGpu(LoadTest):
    program = CUDA

    def test_it_says_so(self):
        stdout, stderr = self.call("serve", status=3, env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(stdout, "")
        self.assertIn("no usable GPU", stderr)

    def test_sizes_need_none(self):
        (plan,) = self.lines("sizes", "dense")
        self.assertAlmostEqual(plan["step_flops"] / 1e10, 1, delta=0.009)


class OnAFakeGpu(LoadTest):
    program = FAKE_CUDA

    def test_it_agrees_with_the_cpu(self):
        for verdict in self.assert_check_passes():
            self.assertLess(verdict["cpu_error"], 1e-3)

    def test_the_environment_cannot_turn_tensor_cores_on(self):
        env = {"NVIDIA_TF32_OVERRIDE": "1", "CUBLAS_EMULATE_SINGLE_PRECISION": "1"}
        self.assertEqual(self.serve("prepare dense", "run 1", env=env)[1]["steps"], 1)

    def test_a_lost_gpu_gives_no_window(self):
        _, good, lost = self.serve(
            "prepare dense", "run 2", "run 2", env={"FAKE_CUDA_LOST_AT": "5"}
        )
        self.assertEqual(good["steps"], 2)
        self.assertIn("launch failure", lost["error"])

    def test_too_little_memory_is_found_before_any_is_taken(self):
        _, stderr = self.call("run", "sparse", status=1)
        self.assertRegex(stderr, r"sparse needs [\d.]+ GB of memory, and 1.07 GB is free")

    def test_a_gpu_that_is_not_there(self):
        self.assertIn("there is no GPU 1", self.call("run", "--gpu-index", 1, status=3)[1])
