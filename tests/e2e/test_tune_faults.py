"""tune --live when things go wrong: nothing measured is lost, and no device stays changed."""

import contextlib
import json
import os
import random
import re
import resource
import signal
import time
from pathlib import Path

from faults import stepped_clock
from live import POLICY, WORK, LiveTest
from processes import wait_for
from support import ROOT

JOURNALS = ROOT / "tests" / "fixtures" / "journals-1"
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def in_third_run(action):
    """A command that does this in the middle of its third run."""
    script = f'echo >> runs; "$@"; test $(wc -l < runs) != 3 || {action}; "$@"'
    return ["sh", "-c", script, "sh", *WORK]


def with_room_for(size):
    """Options for a process whose disk is full once a file has that many bytes."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit}


class Machine(LiveTest):
    """One on which every knob can be turned."""

    def setUp(self):
        super().setUp()
        self.counter = self.zone("intel-rapl:0", "package-0")
        self.write(self.counter.with_name("constraint_0_name"), "long_term")
        self.write(f"{POLICY}0/cpuinfo_min_freq", "800000")
        self.usual = {
            "gpu/lock_mhz": "0",
            "gpu/cap_mw": "250000",
            f"{POLICY}0/scaling_min_freq": "2000000",
            f"{POLICY}0/scaling_max_freq": "3000000",
            self.counter.with_name("constraint_0_power_limit_uw"): "125000000",
        }
        for name, value in self.usual.items():
            self.write(name, value)

    def assert_restored(self):
        self.assertEqual({name: self.read(name) for name in self.usual}, self.usual)
        self.assertEqual(self.journals(), [])

    def processes(self):
        """The names of this test's that are alive, by their ids."""
        found = {}
        mark = f"SIMULATED_GPU={self.folder}/".encode()
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (entry / "environ").read_bytes():
                    found[int(entry.name)] = (entry / "comm").read_text().strip()
        return found

    def kill_watchdog(self):
        for pid, name in self.processes().items():
            if name == "clock-watchdog":
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


class Kills(Machine):
    def search(self, mode):
        """Starts one that outlasts the test."""
        if "--online" in mode:
            return self.launch("--live", *mode, "--dwell=20ms", "--", WORK[0], 0.003, 0)
        script = 'read uj < "$0"; echo $((uj + 1000000)) > new; mv new "$0"'
        command = ("sh", "-c", script, self.counter) if "--cpu" in mode else (WORK[0], 0.003, 1)
        return self.launch("--live", *mode, "--all", "--repeats=1000", "--", *command)

    def strike(self, mode, victim, delay_s):
        (self.folder / "so-far.csv").unlink(missing_ok=True)
        process = self.search([*mode, "--csv=so-far.csv"])
        time.sleep(delay_s)
        if victim in ("watchdog", "all"):
            self.kill_watchdog()
        kill = os.killpg if victim in ("group", "all") else os.kill
        kill(process.pid, signal.SIGTERM if victim == "watchdog" else signal.SIGKILL)
        said = process.communicate(timeout=120)[1]
        wait_for(lambda: not self.processes())
        if victim == "all":
            self.tune("--restore")
        self.assert_restored()
        if measured := len(re.findall(r"(?m)^wattle: [\d.]+ (MHz|W): ", said)):
            rows = self.table("so-far.csv")
            self.assertGreaterEqual(len(rows), measured)
            self.assertTrue(all(float(row["energy_j"]) > 0 for row in rows))

    def test_at_any_moment(self, seed=1):
        rng = random.Random(seed)
        for device in [], ["--cpu"], ["--online"]:
            for knob in "clock", "cap":
                for victim in "wattle", "group", "watchdog", "all":
                    with self.subTest(device=device, knob=knob, victim=victim):
                        self.strike([*device, "--knob", knob], victim, 0.5 * rng.random() ** 2)

    def test_the_watchdog_restores_and_the_command_ends(self):
        for kill in os.kill, os.killpg:
            process = self.stalled("--csv", "so-far.csv")
            kill(process.pid, signal.SIGKILL)
            wait_for(lambda: not self.processes())
            self.assert_restored()
            self.assertEqual(len(self.table("so-far.csv")), 1)

    def test_the_watchdog_does_not_wait_for_a_command_that_lingers(self):
        script = "trap '' TERM; touch started; while test ! -e stop; do sleep 0.05; done"
        for options in {}, {"preexec_fn": lambda: os.close(2)}:
            process = self.launch("--live", "--", "sh", "-c", script, **options)
            wait_for((self.folder / "started").exists)
            process.kill()
            try:
                wait_for(lambda: not self.journals())
            finally:
                self.write("stop", "")
            wait_for(lambda: not self.processes())
            self.assert_restored()
            for name in "started", "stop":
                (self.folder / name).unlink()

    def test_the_journal_restores_after_both_are_killed(self):
        process = self.stalled()
        self.assertIn("another wattle", self.tune("--live", "--", "true", status=1))
        self.assertIn("still running", self.tune("--restore"))
        self.kill_watchdog()
        self.assertTrue(any("watchdog has died" in line for line in process.stderr))
        process.kill()
        wait_for(lambda: not self.processes())
        self.write("gpu/cap_mw", "100000")  # so low that there would be nothing to try
        self.assertIn("--restore", self.tune("--live", "--knob=cap", "--", "true", status=1))
        self.tune("--restore")
        self.assert_restored()
        self.assertIn("nothing to restore", self.tune("--restore"))


class Journals(Machine):
    """The fixtures are as release 0.1 wrote them, and must never be edited."""

    def leave(self, name, **changes):
        journal = json.loads((JOURNALS / f"{name}.journal").read_text())
        journal |= {"sysfs": journal["sysfs"] and str(self.folder / "sys"), **changes}
        self.write(f"journal/{name}.journal", journal).chmod(0o644)

    def test_those_of_format_1_are_restored_from(self):
        for name in self.usual:
            self.write(name, "1005000")
        for fixture in JOURNALS.iterdir():
            self.leave(fixture.stem, boot_id=BOOT_ID.read_text().strip())
        self.tune("--restore")
        self.assert_restored()

    def test_one_from_an_earlier_boot_is_replayed_only_if_asked(self):
        self.leave("gpu-cap")
        self.assertIn("before the last boot", self.tune("--restore"))
        self.assertEqual((self.calls(), self.journals()), ([], []))
        self.leave("gpu-cap")
        self.journals()[0].chmod(0o666)
        self.assertIn("another user", self.tune("--restore", "--after-boot", status=2))
        self.journals()[0].chmod(0o644)
        self.tune("--restore", "--after-boot")
        self.assertEqual(self.calls(), [["cap", "250000"]])

    def test_one_that_does_not_know_its_boot_is_replayed(self):
        self.leave("gpu-cap", boot_id="")
        self.tune("--restore")
        self.assertEqual(self.calls(), [["cap", "250000"]])

    def test_another_gpu_at_the_same_index_is_left_alone(self):
        self.leave("gpu-cap")
        self.write("gpu/hidden", "1")
        self.assertIn("cannot find the GPU", self.tune("--restore", "--after-boot", status=1))
        self.assertEqual((self.calls(), len(self.journals())), ([], 1))

    def test_a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one(self):
        self.leave("gpu-cap")
        self.deny(self.folder / "journal")
        self.addCleanup((self.folder / "journal").chmod, 0o755)
        self.assertIn("sudo", self.tune("--restore", status=3))


class Faults(Machine):
    def test_no_permission_is_found_before_any_run(self):
        self.write("gpu/refuse", "4")
        for mode in [], ["--online"]:
            self.assertIn("sudo", self.tune("--live", *mode, "--", "touch", "ran", status=3))
        self.assertEqual({call for call, _ in self.calls()}, {"lock"})
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(self.journals(), [])

    def test_a_setter_that_fails_after_doing_its_work(self):
        self.write("gpu/cap_mw", "250000")
        for knob, state, before in ("cap", "cap_mw", "250000"), ("clock", "lock_mhz", "0"):
            self.write("gpu/fail_once", "10")  # a time-out
            top = 200 if knob == "cap" else 1200
            self.tune("--live", "--knob", knob, "--default", top, "--", "true", status=1)
            self.assertEqual(self.read(f"gpu/{state}"), before)

    def test_a_setting_that_is_ignored(self):
        self.write("gpu/ignore", "1")
        for knob in "clock", "cap":
            self.assertIn(
                "did not take effect", self.tune("--live", "--knob", knob, "--", *WORK, status=1)
            )

    def test_a_command_that_fails(self):
        self.assertIn("status 7", self.tune("--live", "--", "sh", "-c", "exit 7", status=1))
        self.assertEqual((self.read("gpu/lock_mhz"), self.journals()), ("0", []))

    def test_signals_restore_and_keep_what_was_measured(self):
        for number, status in (signal.SIGINT, -signal.SIGINT), (signal.SIGTERM, 143):
            process = self.stalled("--json", "result.json")
            process.send_signal(number)
            self.assertEqual(process.wait(), status)
            self.assertEqual((self.read("gpu/cap_mw"), self.journals()), ("250000", []))
            self.assertEqual(len(json.loads(self.read("result.json"))["runs"]), 1)

    def test_nohup_is_honoured(self):
        before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
        self.addCleanup(signal.signal, signal.SIGHUP, before)
        runs = self.result("--runs", 4, "--", *in_third_run("kill -HUP $PPID"))["runs"]
        self.assertEqual(len(runs), 4)

    def test_a_gpu_that_is_lost_keeps_its_points_and_its_journal(self):
        for knob in "clock", "cap":
            self.write("runs", "")
            args = "--knob", knob, "--csv=so-far.csv", "--", *in_third_run("echo 1 > gpu/lost")
            runs = self.result(*args, status=1)["runs"]
            self.assertIn("may still be changed", self.said)
            self.assertEqual((len(runs), len(self.table("so-far.csv"))), (2, 2))
            self.tune("--restore", status=1)
            self.write("gpu/lost", "0")
            self.tune("--restore")
            self.assert_restored()

    def test_an_online_run_outlives_its_gpu(self):
        args = "--online", "--dwell=50ms", "--csv=so-far.csv", "--", WORK[0], 0.01, 0
        process = self.launch("--live", *args)
        self.assertTrue(any(" a step at " in line for line in process.stderr))
        self.write("gpu/lost", "1")
        self.assertTrue(any("goes on untuned" in line for line in process.stderr))
        self.write("gpu/stop", "1")
        self.assertEqual(process.wait(), 1)
        self.assertTrue(self.table("so-far.csv"))
        self.write("gpu/lost", "0")
        self.tune("--restore")
        self.assert_restored()

    def test_without_room_for_a_journal_nothing_is_changed(self):
        self.assertIn("journal", self.tune("--live", "--", *WORK, status=1, **with_room_for(50)))
        self.assertEqual(self.calls(), [])
        self.assertEqual([path.suffix for path in (self.folder / "journal").iterdir()], [".lock"])

    def test_a_disk_that_fills_keeps_whole_rows_and_the_answer(self):
        command = "sh", "-c", f"{WORK[0]} 0.05 1", "x" * 300
        said = self.tune("--live", "--csv=a.csv", "--", *command, status=1, **with_room_for(1500))
        self.assertIn("To apply", said)
        self.assertTrue(self.table("a.csv"))
        self.assertTrue(all(row["throttled"] for row in self.table("a.csv")))
        self.assert_restored()

    def test_closed_pipes_do_not_cost_the_files(self):
        process = self.launch("--live", "--runs=4", "--json=result.json", "--", *WORK)
        process.stdout.close()
        process.stderr.close()
        process.wait()
        self.assertEqual(len(json.loads(self.read("result.json"))["runs"]), 4)
        self.assert_restored()

    def test_a_stepped_clock_does_not_reach_the_times(self):
        clock = stepped_clock(self)
        self.env |= clock.env
        for seconds in 86400, -86400:
            self.write("runs", "")
            runs = self.result("--runs=4", "--", *in_third_run(clock.shell(seconds)))["runs"]
            self.assertEqual([0 < run["time_s"] < 600 for run in runs], [True] * 4)

    def test_a_stepped_clock_does_not_stall_an_online_search(self):
        clock = stepped_clock(self)
        self.env |= clock.env
        args = "--online", "--dwell=50ms", "--csv=so-far.csv", "--", WORK[0], 0.01, 0
        process = self.launch("--live", *args)
        self.assertTrue(any(" a step at " in line for line in process.stderr))
        clock.step(-86400)
        self.assertTrue(any("Holding" in line for line in process.stderr))
        self.write("gpu/stop", "1")
        self.assertEqual(process.wait(), 0)
        self.assertTrue(all(0 < float(row["time_s"]) < 600 for row in self.table("so-far.csv")))
