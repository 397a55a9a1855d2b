"""tune --live, against a simulated GPU and a made-up /sys. Nothing here depends on how long a run
takes: the search's accuracy is tested without a clock, in unit/test_tune.c."""

import json
import os
import shlex
import subprocess
import unittest

from live import POLICY, WORK, LiveTest
from machines import advance, python


class Search(LiveTest):
    def test_searches_restores_and_says_how_to_apply(self):
        document = self.result("--", *WORK)
        best = document["sweeps"][0]["best_energy"]["setting"]
        self.assertLessEqual(len(document["runs"]), 6)
        self.assertEqual(self.calls()[0], ["lock", "1980"])
        self.assertEqual(self.calls()[-1], ["reset", "0"])
        self.assertEqual(self.journals(), [])
        for part in (
            "will be lost",
            "-pm 1",
            f"nvidia-smi -i 0 -lgc {best},{best}",
            f"--gpu-freq={best}",
        ):
            self.assertIn(part, self.said)

    def test_a_lock_that_does_not_hold_is_flagged_with_or_without_reasons(self):
        for no_reasons in "01":
            self.write("gpu/no_reasons", no_reasons)
            document = self.result("--default", "1800", "--", *WORK)
            self.assertEqual(document["sweeps"][0]["capped"], [1800])
            self.assertIn("cap-limited at 1410 MHz", self.said)

    def test_caps_go_back_to_what_they_were_and_leave_the_clock_alone(self):
        self.write("gpu/cap_mw", "250000")
        self.assertIn("-pl", self.result("--knob", "cap", "--", *WORK)["apply"])
        self.assertEqual(self.read("gpu/cap_mw"), "250000")
        for call, value in self.calls():
            self.assertEqual(call, "cap")
            self.assertLessEqual(int(value), 250000)

    def test_no_cap_is_tried_above_one_that_is_set_out_of_band(self):
        self.write("gpu/enforced_mw", "300000")
        plan = self.result("--knob", "cap", "--all", "--dry-run", "--", "true")["plan"]
        self.assertEqual(max(row["power_cap_w"] for row in plan), 300)

    def test_names_stay_out_of_the_commands_that_apply_the_result(self):
        self.env["SIMULATED_NAME"] = "$(touch x)\n\x1b[2J'; reboot"
        for knob in "clock", "cap":
            command = "sh", "-c", shlex.join(map(str, WORK)), "`reboot`\n\x1b[2J"
            document = self.result("--knob", knob, "--runs", 4, "--", *command)
            self.assertEqual(document["sweeps"][0]["gpu"], self.env["SIMULATED_NAME"])
            self.assertNotIn("reboot", document["apply"])
            self.assertNotIn("\x1b", self.said)
            self.assertNotRegex(self.said, r"(?m)^\S*\[2J")

    def test_a_dry_run_changes_nothing(self):
        plan = self.result("--all", "--dry-run", "--", "touch", "ran")["plan"]
        self.assertEqual(sorted(row["freq_mhz"] for row in plan), list(range(210, 1981, 15)))
        self.assertEqual(self.calls(), [])
        self.assertFalse((self.folder / "ran").exists())

    def test_shards_cover_the_sweep_and_merge(self):
        for i in 1, 2:
            args = "--default", 1410, "--runs", 5, "--shard", f"{i}/2", "--csv", f"{i}.csv"
            self.tune("--live", *args, "--", *WORK)
        (merged,) = self.json("tune", "1.csv", "2.csv")["sweeps"]
        points = [(point["setting"], point["repeats"]) for point in merged["measurements"]]
        self.assertEqual(points, [(210, 1), (510, 1), (810, 1), (1110, 1), (1410, 2)])

    def test_several_gpus_need_a_choice_which_the_command_gets(self):
        self.write("gpu/count", "2")
        self.assertIn("--gpu-index", self.tune("--live", "--", "true", status=2))
        command = "sh", "-c", "echo $CUDA_VISIBLE_DEVICES; false"
        self.assertIn(
            "GPU-simulated-1", self.tune("--live", "--gpu-index", 1, "--", *command, status=1)
        )

    @unittest.skipUnless(os.geteuid() == 0, "only root can become another user")
    def test_under_sudo_the_command_and_the_results_are_the_callers(self):
        self.env |= {"SUDO_UID": "65534", "SUDO_GID": "65534"}
        os.chown(self.folder, 65534, 65534)
        self.result("--runs", 4, "--", "sh", "-c", "id -u > who")
        self.assertEqual(self.read("who"), "65534")
        self.assertEqual((self.folder / "result.json").stat().st_uid, 65534)


class Cpus(LiveTest):
    def test_clocks(self):
        counter = self.zone("intel-rapl:0", "package-0")
        files = {"cpuinfo_min": 800000, "scaling_min": 2000000, "scaling_max": 3000000}
        files = {f"{POLICY}{i}/{k}_freq": str(v) for k, v in files.items() for i in (0, 1)}
        for name, value in files.items():
            self.write(name, value)
        note = f'cat {POLICY}1/scaling_max_freq >> seen; exec "$@"'
        work = advance((counter, 10**6), pause=0.05)
        document = self.result("--cpu", "--all", "--runs", 4, "--", "sh", "-c", note, "sh", *work)
        seen = [int(khz) / 1000 for khz in self.read("seen").split()]
        self.assertEqual(seen, [run["freq_mhz"] for run in document["runs"]])
        self.assertEqual(sorted(seen), [800, 1500, 2300, 3000])
        self.assertEqual({name: self.read(name) for name in files}, files)
        self.assertIn("--cpu-freq=", document["apply"])

    def test_caps_are_picked_by_name(self):
        counter = self.zone("intel-rapl:0", "package-0")
        for i, (name, limit_uw) in enumerate([("short_term", 200e6), ("long_term", 125e6)]):
            self.write(counter.with_name(f"constraint_{i}_name"), name)
            self.write(counter.with_name(f"constraint_{i}_power_limit_uw"), f"{limit_uw:.0f}")
        note = f'cat {counter.parent}/*limit_uw > seen; exec "$@"'
        work = advance((counter, 10**6), pause=0.05)
        args = "--cpu", "--knob", "cap", "--all", "--runs", 4
        last = self.result(*args, "--", "sh", "-c", note, "sh", *work)["runs"][-1]
        self.assertEqual(self.read("seen"), f"200000000{last['power_cap_w']}000000")
        self.assertEqual(self.read(counter.with_name("constraint_1_power_limit_uw")), "125000000")

    def test_cores_of_another_kind_get_a_state_of_their_own(self):
        counter = self.zone("intel-rapl:0", "package-0")
        for policy, states in (0, [300, 574, 1800]), (4, [400, 500, 1200, 2800]):
            khz = [mhz * 1000 for mhz in states]
            self.write(f"{POLICY}{policy}/scaling_available_frequencies", " ".join(map(str, khz)))
            for name, at in ("cpuinfo_min", 0), ("scaling_min", 0), ("scaling_max", -1):
                self.write(f"{POLICY}{policy}/{name}_freq", str(khz[at]))
        note = f'echo $(cat {POLICY}?/scaling_max_freq) >> seen; exec "$@"'
        self.result("--cpu", "--all", "--", "sh", "-c", note, "sh", *advance((counter, 10**6)))
        expected = {"300000 400000", "300000 500000", "574000 1200000", "1800000 2800000"}
        self.assertEqual(set(self.read("seen").splitlines()), expected)

    def test_packages_keep_their_proportions_and_short_runs_are_doubted(self):
        for package, limit_w in enumerate((100, 200)):
            counter = self.zone(f"intel-rapl:{package}", f"package-{package}")
            self.write(counter.with_name("constraint_0_name"), "long_term")
            self.write(counter.with_name("constraint_0_power_limit_uw"), f"{limit_w}000000")
            self.write(counter.with_name("constraint_0_time_window_us"), "1000000000")
        counters = [(path, 10**6) for path in self.folder.glob("sys/class/*/*/energy_uj")]
        note = 'echo $(cat sys/class/*/*/*limit_uw) >> seen; exec "$@"'
        args = "--cpu", "--knob", "cap", "--all", "--runs", 4
        self.result(*args, "--", "sh", "-c", note, "sh", *advance(*counters))
        seen = self.read("seen").splitlines()
        self.assertEqual(seen[0], "100000000 200000000")
        self.assertIn("20000000 40000000", seen)
        self.assertIn("runs this short can exceed it", self.said)

    def test_a_machine_with_neither(self):
        for knob in "clock", "cap":
            self.tune("--live", "--cpu", "--knob", knob, "--", "true", status=3)


class Online(LiveTest):
    ENDLESS = (
        "--live",
        "--online",
        "--dwell",
        "50ms",
        "--json",
        "result.json",
        "--",
        WORK[0],
        0.01,
        0,
    )

    def hear(self, process, words):
        self.assertTrue(any(words in line for line in process.stderr), words)

    def test_searches_again_when_the_workload_changes(self):
        process = self.launch(*self.ENDLESS)
        self.hear(process, "Holding")
        self.write("gpu/load", "50")
        self.hear(process, "searching again")
        self.hear(process, "Holding")
        self.write("gpu/stop", "1")
        self.assertEqual(process.wait(), 0)
        self.assertGreaterEqual(len(json.loads(self.read("result.json"))["sweeps"]), 2)
        self.assertEqual((self.read("gpu/lock_mhz"), self.journals()), ("0", []))

    def test_a_failure_to_tune_does_not_end_the_run(self):
        self.write("gpu/ignore", "1")
        process = self.launch(*self.ENDLESS)
        self.hear(process, "goes on untuned")
        self.write("gpu/stop", "1")
        self.assertEqual(process.wait(), 0)

    def test_a_command_without_steps_keeps_its_status(self):
        said = self.tune("--live", "--online", "--", *python("raise SystemExit(5)"), status=5)
        self.assertIn("wattle_step()", said)

    def test_the_call_alone_does_nothing(self):
        for more in {}, {"WATTLE_STEPS": "x" * 500}:
            subprocess.run([WORK[0], "0", "100"], env=self.env | more, check=True)
        self.assertEqual(self.calls(), [])
