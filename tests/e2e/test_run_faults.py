"""wattle run, when it is killed, or its disk, pipes, clock or GPU fail."""

import ctypes
import fcntl
import json
import os
import random
import resource
import subprocess
import time
from pathlib import Path

from faults import stepped_clock
from machines import RunTest, python
from processes import processes_in, wait_for
from support import WATTLE

QUICK = "--interval", "1ms"


def wait_for_rows(count):
    return f"while [ $(wc -l < t) -lt {count} ]; do sleep 0.01; done"


class Faults(RunTest):
    def setUp(self):
        super().setUp()
        self.gpu(power_mw=123456).unlink()

    def whole_rows(self):
        text = (self.folder / "t").read_text()
        self.assertTrue(not text or text.endswith("\n"), text[-100:])
        rows = self.table("t")
        self.assertLessEqual({row["gpu-0_w"] for row in rows}, {"123.456"})
        return rows

    def test_killed_at_any_moment_it_leaves_whole_files_and_no_process(self):
        moments = random.Random(4)
        for attempt in range(12):
            self.write("run.json", '{"runs": []}')
            self.write("t", "")
            options = "--json", "run.json", "--trace", "t", "--idle", "10ms", *QUICK
            command = "sleep", "1000" if attempt % 2 else "0.01"
            process = self.start("run", *options, *command)
            time.sleep(moments.uniform(0, 0.08))
            process.kill()
            process.communicate(timeout=60)  # returns once no process holds the pipes
            self.assertIn("runs", json.loads((self.folder / "run.json").read_text()))
            self.whole_rows()

    def test_killed_it_ends_what_the_commands_shell_started(self):
        script = "sh -c 'sleep 1000 & echo ready; wait' | cat; true"
        process = self.start("run", "sh", "-c", script, start_new_session=True)
        self.assertEqual(process.stdout.readline(), "ready\n")
        process.kill()
        process.communicate(timeout=60)

    def test_killed_it_spares_its_pipeline_where_the_shell_adopts_orphans(self):
        pr_set_child_subreaper = 36
        prctl = ctypes.CDLL(None).prctl
        prctl(pr_set_child_subreaper, 1, 0, 0, 0)
        self.addCleanup(prctl, pr_set_child_subreaper, 0, 0, 0, 0)
        process = self.start("run", "sh", "-c", "echo ready; exec sleep 1000", process_group=0)
        self.assertEqual(process.stdout.readline(), "ready\n")
        with subprocess.Popen("cat", stdin=subprocess.PIPE, process_group=process.pid) as stage:
            process.kill()
            wait_for(lambda: not processes_in(self.folder))
        self.assertEqual(stage.returncode, 0)

    def test_killed_it_spares_what_the_command_did_not_start(self):
        # The bystander is in wattle's process group, and is orphaned by its death too.
        script = 'exec 3<&0; cat <&3 2>&- & sleep 0.05; exec "$@"'
        run = [WATTLE, "run", "sh", "-c", "echo ready >&2; sleep 1000; true"]
        process = subprocess.Popen(
            ["sh", "-c", script, "-", *run],
            env=self.env,
            text=True,
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.assertEqual(process.stderr.readline(), "ready\n")
        process.kill()
        process.stderr.read()
        self.assertEqual(process.communicate("alive\n", timeout=60)[0], "alive\n")

    def test_a_disk_that_fills_cuts_no_row_in_two(self):
        def leave_little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        self.write("run.json", "before")
        options = "--trace", "t", *QUICK, "--json", "run.json", "--no-store"
        command = "sh", "-c", f"{wait_for_rows(8)}; sleep 0.3"
        result = self.wattle("run", *options, *command, preexec_fn=leave_little_room, status=125)
        self.assertIn("The GPU used", result.stderr)
        self.assertGreater(len(self.whole_rows()), 6)
        self.assertEqual((self.folder / "run.json").read_text(), "before")

    def test_closed_pipes_cost_neither_the_files_nor_the_status(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        command = "sh", "-c", "sleep 0.05; exit 7"
        options = "--trace", "-", *QUICK, "--json", "run.json"
        self.wattle("run", *options, *command, stdout=writer, stderr=writer, status=7)
        (run,) = json.loads((self.folder / "run.json").read_text())["runs"]
        self.assertGreater(run["energy_j"], 0)
        self.assertIn("the trace is cut short", " ".join(run["warnings"]))

    def test_a_reader_that_stops_does_not_hold_the_run_up(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, b"\n" * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
        script = "import sys, time; time.sleep(0.1); print(file=sys.stderr); time.sleep(1000)"
        process = self.start("run", "--trace", "-", *QUICK, *python(script), stdout=writer)
        process.stderr.readline()
        process.terminate()
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        deadline = time.monotonic() + 60
        while len(children.read_text().split()) > 2:  # the two witnesses
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        os.read(reader, 1 << 20)  # for the last row
        self.assertRegex(process.communicate(timeout=60)[1], r"(?s)signal 15.*the trace lacks")

    def test_a_stepped_clock_changes_no_time(self):
        clock = stepped_clock(self)
        self.env.update(clock.env)
        for step_s in (86400, -86400):
            clock.step(0)
            script = f"{clock.shell(step_s)}; {wait_for_rows(6)}"
            run = self.measure(["sh", "-c", script], "--trace", "t", "--idle", "20ms", *QUICK)
            self.assertTrue(0 < run["time_s"] < 600, run["time_s"])
            self.assertFalse(run["partial"])
            times = [float(row["time_s"]) for row in self.whole_rows()]
            self.assertEqual(times, sorted(times))

    def test_a_lost_gpu_keeps_what_it_had_used(self):
        self.gpu(power_mw=200000).unlink()
        script = f"{wait_for_rows(4)}; echo error 15 > e; mv e nvml/1/error; exit 4"
        options = "--trace", "t", "--idle", "20ms", *QUICK
        run = self.measure(["sh", "-c", script], *options, status=4)
        self.assertEqual((run["partial"], run["net_energy_j"]), (True, None))
        self.assertEqual([domain["partial"] for domain in run["domains"]], [False, True])
        self.assertGreater(run["domains"][1]["energy_j"], 0)
        self.assertRegex(self.text, r"(?s)at least.*gpu-1 stopped answering after .*fallen off")

    def test_a_sensors_name_stays_text_in_the_trace(self):
        battery = 'sys/class/power_supply/=cmd("a,b")\n\x1b[2J'
        for name, value in ("status", "Discharging"), ("power_now", "9000000"):
            self.write(f"{battery}/{name}", value)
        self.measure(["true"], "--trace", "t")
        self.assertEqual(list(self.table("t")[0])[-1], "'=cmd(_a_b_)__[2J_w")
        self.assertNotIn("\x1b", self.text)
