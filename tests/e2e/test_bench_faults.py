"""wattle bench when commands fail, signals come, sensors go and pipes close."""

import json
import os
import random
import signal
import time

import test_bench
from processes import is_running, wait_for
from test_bench import FIXED, spend

# From the sixth run on, while "hold" exists, it waits with a grandchild that ignores SIGTERM.
HANG = (
    "echo >> log; if [ -e hold ] && [ $(wc -l < log) -ge 6 ]; then "
    "(trap '' TERM; exec sleep 600) & echo $! > pid.new; mv pid.new pid; wait; fi"
)
PLAN = ("bench", "--warmup", 0, "--runs", 6, "--name", "a", "--name", "b", HANG, HANG)


def places(runs):
    return [(run["block"], run["tool"]) for run in runs]


class Failures(test_bench.BenchTest):
    def test_a_command_that_fails_stops_it_and_is_quoted(self):
        result = self.wattle("bench", "true", "seq 100000 >&2; exit 7", status=1)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, r"(?s)exited with status 7.*\n  99999\n  100000\n")
        self.assertIn("not found", self.wattle("bench", "no-such-program", status=1).stderr)
        self.assertIn("signal 11", self.wattle("bench", "kill -SEGV $$", status=1).stderr)
        self.assertIn(
            "--prepare", self.wattle("bench", "--prepare", "false", "true", status=1).stderr
        )
        result = self.wattle("bench", "--outcome", "echo many", "true", status=1)
        self.assertIn('printed "many", not a number', result.stderr)

    def test_a_problem_that_was_meant_to_set_a_variable_is_pointed_to_env(self):
        plan = ("bench", "--runs", 1, "--problems", "A=1")
        for command in ("{problem} printenv A", "cd . && {problem} printenv A"):
            self.assertIn("env {problem}", self.wattle(*plan, command, status=1).stderr)
        self.assertNotIn("env {", self.wattle(*plan, "no-such-program {problem}", status=1).stderr)
        self.wattle(*plan, "env {problem} printenv A")

    def test_a_failure_leaves_nothing_running(self):
        self.wattle("bench", "sleep 600 & echo $! > pid; false", status=1)
        self.assertFalse(is_running(int(self.lines("pid")[0])))

    def test_a_late_failure_keeps_what_was_finished(self):
        fails = "echo >> log; [ $(wc -l < log) != 4 ]"
        document = self.json(*FIXED, "--runs", 5, fails, "--no-store", status=1)
        self.assertEqual((document["stopped"], len(document["runs"])), ("failed", 3))

    def test_a_problem_that_only_some_commands_ran_is_in_no_sum(self):
        package = self.zone("intel-rapl:0", "package-0")
        fails = f": {{problem}}; {spend(package, 10**6)}; echo >> log; [ $(wc -l < log) != 4 ]"
        document = self.json(*FIXED, "--problems", "1,2", fails, fails, status=1)
        self.assertEqual([tool["energy_j"]["mean"] for tool in document["tools"]], [1, 1])

    def test_a_failure_can_be_measured_on_request(self):
        document = self.json("bench", "--runs", 2, "--ignore-failure", "false")
        self.assertEqual([run["exit_status"] for run in document["runs"]], [1, 1])
        self.assertIn("2 of the 2 runs failed, and are counted", document["warnings"])

    def test_runs_are_kept_again_once_the_store_recovers(self):
        """The third run clears the way, and one that finds the store there kills wattle."""
        self.write("store", "in the way")
        command = (
            "echo >> log; [ $(wc -l < log) != 3 ] || rm store; "
            "[ -e store/runs.db ] || exit 0; read pid < pid; kill -9 $pid"
        )
        process = self.start(
            *FIXED, "--runs", 1000, f"until [ -e pid ]; do sleep 0.01; done; {command}"
        )
        self.write("pid.new", f"{process.pid}\n").rename(self.folder / "pid")
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assertEqual(len(self.rows("runs")), len(self.lines("log")) - 1)

    def test_a_closed_pipe_does_not_cost_the_files(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.start(*PLAN, "--csv", "runs.csv", stdout=writer, stderr=writer).communicate()
        os.close(writer)
        self.assertEqual(len(self.lines("runs.csv")), 13)


class Sensors(test_bench.BenchTest):
    """Each run takes 1 J of the package and 1 J of the GPU."""

    def setUp(self):
        super().setUp()
        self.cpu_work = spend(self.zone("intel-rapl:0", "package-0"), 10**6)
        self.work = f"{self.cpu_work}; {spend(self.gpu(), 1000)}; echo >> log"

    def energies(self, *args, status=0):
        document = self.json(*FIXED, *args, status=status)
        self.warnings = str(document["warnings"])
        return [run["energy_j"] for run in document["runs"]]

    def test_a_gpu_that_falls_off_the_bus_ends_it_with_no_false_saving(self):
        falls = f"{self.work}; [ $(wc -l < log) -lt 3 ] || echo error 15 > nvml/0/error"
        for already_partial in False, True:
            if already_partial:
                self.zone("intel-rapl:0:0", "dram")  # it never moves
                (self.folder / "nvml/0/error").unlink()
                self.write("log", "")
            self.assertEqual(self.energies("--runs", 9, falls, status=3), [2, 2])
            self.assertIn("the sensors missed 3 runs in a row", self.warnings)

    def test_it_is_not_resumed_without_a_gpu_that_it_had(self):
        self.energies("--runs", 2, self.work)
        self.write("nvml/count", "0")
        self.assertEqual(self.energies("--runs", 4, self.work, "--resume", status=3), [2, 2])
        self.write("nvml/count", "1")
        self.assertEqual(self.energies("--runs", 4, self.work, "--resume"), [2] * 4)

    def test_it_starts_over_when_a_gpu_appears(self):
        self.write("nvml/count", "0")
        self.assertEqual(self.energies("--runs", 2, self.work), [1, 1])
        self.write("nvml/count", "1")
        self.assertEqual(self.energies("--runs", 3, self.work, "--resume"), [2] * 3)
        self.assertIn("than in the first 2 runs (benchmark 1)", self.warnings)
        self.assertEqual([row["bench"] for row in self.rows("runs")], list("11222"))

    def test_a_first_run_that_a_sensor_missed_is_in_no_total(self):
        late = f"if [ -e log ]; then {self.work}; else {self.cpu_work}; echo > log; fi"
        self.assertEqual(self.energies("--runs", 2, late, late), [2] * 4)
        self.assertIn("started over", self.warnings)


class Signals(test_bench.BenchTest):
    def hang(self, *args, **options):
        self.write("hold", "")
        process = self.start(*PLAN, *args, start_new_session=True, **options)
        wait_for((self.folder / "pid").exists)
        return process, int(self.lines("pid")[0])

    def assert_resumes(self):
        (self.folder / "hold").unlink()
        resumed = self.json(*PLAN, "--resume")["runs"]
        self.assertEqual(len(self.lines("log")), 13)  # only the run that was cut is made again
        self.assertEqual(places(resumed), places(self.json(*PLAN)["runs"]))

    def test_ctrl_c_reports_what_there_is_and_can_be_resumed(self):
        default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        process, grandchild = self.hang("--json", "so-far.json", preexec_fn=default)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("Interrupted after 5 runs", process.communicate()[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertFalse(is_running(grandchild))
        self.assertEqual(len(json.loads((self.folder / "so-far.json").read_text())["runs"]), 5)
        self.assert_resumes()

    def test_sigterm_to_wattle_alone_ends_the_whole_command(self):
        process, grandchild = self.hang()
        process.terminate()
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        self.assertFalse(is_running(grandchild))

    def test_nohup_is_honoured(self):
        process, _ = self.hang(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        process.send_signal(signal.SIGHUP)
        (self.folder / "hold").unlink()
        os.kill(int(self.lines("pid")[0]), signal.SIGKILL)
        self.assertEqual(process.wait(), 0)

    def test_kill_9_orphans_nothing_and_loses_nothing(self):
        process, grandchild = self.hang("--csv", "runs.csv")
        process.kill()
        wait_for(lambda: not is_running(grandchild))
        self.assertFalse((self.folder / "runs.csv").exists())
        self.assertEqual(len(self.rows("runs")), 5)
        self.assert_resumes()

    def test_kills_at_random_moments_add_up_to_one_whole_benchmark(self):
        plan = ("bench", "--runs", 40, "--problems", "1,2", "true {problem}", "test {problem}")
        moments = random.Random(4)
        for _ in range(15):
            process = self.start(*plan, "--resume")
            time.sleep(moments.uniform(0, 0.05))
            process.kill()
            process.communicate()
        resumed = self.json(*plan, "--resume")["runs"]
        self.assertEqual(places(self.json("runs")["runs"]), places(resumed))
        self.assertEqual(places(self.json(*plan)["runs"]), places(resumed))

    def test_a_file_name_that_is_not_utf_8_is_one_problem_after_resuming(self):
        plan = ("bench", "--problem", os.fsdecode(b"caf\xe9"), "true {problem}", "--resume")
        self.wattle(*plan, "--runs", 1)
        self.assertEqual(self.json(*plan, "--runs", 2)["tools"][0]["problems"], 1)

    def test_other_commands_are_not_resumed(self):
        self.wattle("bench", "--runs", 2, "true")
        document = self.json("bench", "--runs", 1, "true again", "--resume")
        self.assertEqual(len(document["runs"]), 1)
        self.assertIn("nothing to resume", document["warnings"][0])
        self.assertEqual(self.json("bench", "--runs", 3, "true", "--resume")["bench"], 1)
