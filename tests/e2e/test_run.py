"""wattle run on fake machines: the figures, the files and the words."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from machines import FAKES, USUAL_RANGE_UJ, RunTest, advance, python
from support import WATTLE


class Measuring(RunTest):
    def test_a_server_as_text_json_and_csv(self):
        package = self.zone("intel-rapl:0", "package-0")
        core = self.zone("intel-rapl:0:0", "core")
        dram = self.zone("intel-rapl:0:1", "dram")
        gpu = self.gpu(name="Fake A100", freq_mhz=1410, cap_mw=250000, reasons=4)
        work = advance((package, 400 * 10**6), (core, 10**8), (dram, 50 * 10**6), (gpu, 1500000))
        labels = ["--problem", "007", "--tool=a,b", "--label", "n=1e3", "--label", "f==1+1"]
        run = self.measure(work, "--csv", "run.csv", *labels)

        self.assertRegex(self.text, r"^The CPU, memory and GPU used 1.95 kJ in the .* ran, a mean")
        expected = {"source": "wattle", "energy_j": 1950, "cpu_j": 400, "dram_j": 50}
        expected |= {"gpu_j": 1500, "net_energy_j": None, "estimate": None, "partial": False}
        expected |= {"gpu": "Fake A100", "actual_freq_mhz": 1410, "power_cap_w": 250}
        expected |= {"throttled": True, "problem": "007", "tool": "a,b", "n": "1e3", "f": "=1+1"}
        self.assertEqual({key: run[key] for key in expected}, expected)
        self.assert_near(run["power_w"], 1950 / run["time_s"], 1e-3)
        self.assertEqual(
            [(d["name"], d["kind"], d["energy_j"], d["in_total"]) for d in run["domains"]],
            [
                ("package-0", "package", 400, True),
                ("core", "core", 100, False),
                ("dram", "dram", 50, True),
                ("gpu-0", "gpu", 1500, True),
            ],
        )
        (row,) = self.table("run.csv")
        row.pop("estimated_own_energy_j", None)  # if the run was slow enough to have one
        self.assertEqual(
            ",".join(row),
            "problem,tool,time_s,cpu_time_s,energy_j,cpu_j,dram_j,gpu_j,estimated_energy_j,"
            "partial,exit_status,gpu,actual_freq_mhz,power_cap_w,throttled,n,f",
        )
        cells = [row[name] for name in ("problem", "energy_j", "estimated_energy_j", "f")]
        self.assertEqual(cells, ["007", "1950", "", "'=1+1"])

    def test_several_gpus_are_counted_in_the_words(self):
        gpus = [self.gpu(freq_mhz=1410, reasons=4) for _ in range(3)]
        self.measure(advance(*((gpu, 100000) for gpu in gpus)))
        self.assertRegex(self.text, r"^The 3 GPUs used 300 J")
        self.assertIn("The GPUs' clocks averaged 1410 MHz.", self.text)
        self.assertIn("throttled the GPUs for 100% of their busy time", self.text)
        package = self.zone("intel-rapl:0", "package-0")
        self.measure(advance((package, 10**7), *((gpu, 100000) for gpu in gpus)))
        self.assertRegex(self.text, r"^The CPU and 3 GPUs used 310 J")

    def test_a_wrap_in_one_step(self):
        package = self.zone("intel-rapl:0", "package-0", 262100000000)
        run = self.measure(advance((package, 10**8, USUAL_RANGE_UJ), how="rewrite"))
        self.assertEqual((run["energy_j"], run["warnings"]), (100, []))

    def test_many_wraps_whatever_the_interval(self):
        first = self.zone("intel-rapl:0", "package-0", 0, 10**8)
        second = self.zone("intel-rapl:1", "package-1", 6 * 10**7, 7 * 10**7)
        counters = (first, 4_500_000, 10**8), (second, 3_000_000, 7 * 10**7)
        for how in ("rename", "rewrite"):
            work = advance(*counters, steps=100, pause=0.01, how=how)
            run = self.measure(work, "--interval", "5s", "--trace", "trace.csv")
            self.assert_near(run["energy_j"], 750, 0.005)

    def test_the_trace_can_be_read_while_it_grows(self):
        package = self.zone("intel-rapl:0", "package-0")
        wait_for_rows = "import time\nwhile len(open('t.csv').readlines()) < 6: time.sleep(0.005)\n"
        script = wait_for_rows + f"open({str(package)!r}, 'r+').write('1040000000')"
        run = self.measure(python(script), "--trace", "t.csv", "--interval=10ms")
        rows = self.table("t.csv")
        self.assertEqual(list(rows[0]), ["time_s", "power_w", "energy_j", "package-0_w"])
        times = [float(row["time_s"]) for row in rows]
        self.assertEqual(times, sorted(times))
        self.assertGreater(len(rows), 5)
        self.assertEqual((times[-1], float(rows[-1]["energy_j"])), (run["time_s"], 40))

    def test_a_trace_that_fails_does_not_cost_the_result(self):
        package = self.zone("intel-rapl:0", "package-0")
        run = self.measure(advance((package, 10**7)), "--trace", "/dev/full", "--interval", "1ms")
        self.assertEqual(run["energy_j"], 10)
        self.assertIn("the trace is cut short", run["warnings"][0])

    def test_memory_stays_flat(self):
        self.zone("intel-rapl:0", "package-0", 0, 10**8)
        self.env["ASAN_OPTIONS"] = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        process = self.start("run", "--trace", "-", "--interval", "1ms", "--", "cat")

        def resident_kib_after(rows):
            for _ in range(rows):
                self.assertTrue(process.stdout.readline())
            pages = Path(f"/proc/{process.pid}/statm").read_text().split()[1]
            return int(pages) * os.sysconf("SC_PAGESIZE") // 1024

        early = resident_kib_after(300)
        self.assertLess(resident_kib_after(1000) - early, 300)  # a reading kept is over 1 KiB

    def test_net_energy(self):
        self.gpu(power_mw=50000).unlink()
        script = (
            "import os, time; open('p', 'w').write('250000')\n"
            "os.replace('p', 'nvml/0/power_mw'); time.sleep(0.3)"
        )
        run = self.measure(python(script), "--idle", "100ms")
        self.assertEqual(run["idle_w"], 50)
        self.assertGreater(run["net_energy_j"], 0)
        self.assert_near(run["net_energy_j"], run["energy_j"] - 50 * run["time_s"], 1e-3)
        self.assertIn("more than at idle, which drew 50.0 W", self.text)
        run = self.measure(["true"], "--idle", "500ms")
        self.assertEqual((run["idle_least_w"], run["idle_most_w"]), (250, 250))

    def test_net_energy_is_missing_without_an_idle_reading(self):
        package = self.zone("intel-rapl:0", "package-0")
        run = self.measure(advance((package, 10**7)), "--idle", "10ms")
        self.assertEqual((run["energy_j"], run["net_energy_j"]), (10, None))
        self.assertIn("no net energy", self.text)

    def test_the_environment_chooses_the_gpu(self):
        gpus = [(self.gpu(), 10**6 * n) for n in (1, 2, 3, 4)]
        self.env |= {"CUDA_VISIBLE_DEVICES": "2", "SLURM_JOB_GPUS": "0"}
        self.assertEqual(self.measure(advance(*gpus))["gpu_j"], 3000)

    def test_the_versioned_library_is_preferred_to_a_stub(self):
        gpu = self.gpu()
        del self.env["WATTLE_NVML"]
        self.env["LD_LIBRARY_PATH"] = str(self.folder)
        shutil.copy(FAKES / "libfake-nvml.so", self.folder / "libnvidia-ml.so.1")
        self.assertEqual(self.measure(advance((gpu, 10**6)))["gpu_j"], 1000)
        shutil.copy(FAKES / "libfake-nvml-minimal.so", self.folder / "libnvidia-ml.so")
        self.assertEqual(self.measure(advance((gpu, 10**6)))["gpu_j"], 1000)

    def test_a_privileged_copy_ignores_the_replacements(self):
        self.zone("intel-rapl:0", "package-replayed")
        copy = shutil.copy(WATTLE, self.folder / "privileged")
        probe = shutil.copy(shutil.which("id"), self.folder / "id")
        if os.geteuid() != 0:
            self.skipTest("only root can make a set-group-ID copy for any group")
        for path in (copy, probe):
            os.chown(path, -1, 65534)
            path.chmod(0o2700 | 0o010)
        if subprocess.check_output([probe, "-g"]) != b"65534\n":
            self.skipTest("set-group-ID has no effect here")
        result = subprocess.run([copy, "sensors", "--json", "-"], env=self.env, capture_output=True)
        names = [sensor["name"] for sensor in json.loads(result.stdout)["sensors"]]
        self.assertNotIn("package-replayed", names)
        self.assertFalse((self.folder / "nvml/started").exists())


class WithoutSensors(RunTest):
    def test_the_command_runs_and_gets_an_estimate(self):
        spin = "import sys, time\nwhile time.process_time() < 0.1: pass\nsys.exit(7)"
        run = self.measure(python(spin), "--idle", "1h", status=7)
        for key in ("energy_j", "power_w", "cpu_j", "dram_j", "gpu_j", "net_energy_j"):
            self.assertIsNone(run[key])
        estimate = run["estimate"]
        self.assertGreaterEqual(run["cpu_time_s"], 0.09)
        self.assert_near(estimate["low"], 2 * run["cpu_time_s"], 1e-4)
        self.assert_near(estimate["high"], 30 * run["cpu_time_s"], 1e-4)
        self.assertTrue(estimate["low"] < run["estimated_energy_j"] < estimate["high"])
        self.assertRegex(self.text, r"^No sensor measured .* a rough estimate is .*J to .*J\.\n")
        self.assertIn(estimate["assumptions"], self.text)

    def test_root_only_counters_get_one_remedy(self):
        self.deny(self.zone("intel-rapl:0", "package-0"))
        self.deny(self.zone("intel-rapl:1", "package-1"))
        run = self.measure(["true"])
        self.assertIsNone(run["energy_j"])
        self.assertIsNotNone(run["estimate"])
        self.assertEqual(len(run["warnings"]), 1)
        for part in ("package-0, package-1", "chmod g+r", "/etc/udev/rules.d/", "PLATYPUS"):
            self.assertIn(part, self.text)
        self.assertIn("udev", run["remedies"][0]["remedy"])
        self.assertIn("udev", self.wattle("run", "--csv", "-", "true").stderr)

    def test_a_required_sensor_stops_the_command_from_running(self):
        self.deny(self.zone("intel-rapl:0", "package-0"))
        result = self.wattle("run", "--require-sensor", "touch", "ran", status=3)
        self.assertIn("/etc/udev/rules.d/", result.stderr)
        self.assertIn("lists all that was tried.", result.stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_required_sensor_that_proves_stuck(self):
        self.zone("intel-rapl:0", "package-0", 12345)
        run = self.measure(["sleep", "0.05"], "--require-sensor", status=3)
        self.assertIsNone(run["energy_j"])
        self.assertIn("stuck", run["warnings"][0])

    def test_unreadable_dram_is_named(self):
        package = self.zone("intel-rapl:0", "package-0")
        self.deny(self.zone("intel-rapl:0:0", "dram"))
        run = self.measure(advance((package, 400 * 10**6)))
        self.assertEqual((run["energy_j"], run["dram_j"], run["partial"]), (400, None, True))
        self.assertIn("no permission to read dram", run["warnings"][0])
        self.assertIn("The CPU used at least 400 J", self.text)

    def test_a_second_driver_stands_in_for_a_forbidden_one(self):
        self.deny(self.zone("intel-rapl:0", "package-0"))
        mmio = self.zone("intel-rapl-mmio:0", "package-0")
        run = self.measure(advance((mmio, 38 * 10**6)))
        self.assertEqual((run["energy_j"], run["warnings"]), (38, []))


class Usage(RunTest):
    def test_bad_usage_is_refused(self):
        for args, part in [
            ([], "needs a command"),
            (["--intervall", "1s", "true"], "did you mean --interval"),
            (["--interval", "5J", "true"], "not a time"),
            (["--interval", "0", "true"], "from 1 ms"),
            (["--idle=-2s", "true"], "not a time"),
            (["--label", "batch", "true"], "NAME=VALUE"),
            (["--label", "=8", "true"], "has no name"),
            (["--label", "energy_j=1", "true"], "name of a result"),
            (["--tool", "a", "--label", "tool=b", "true"], "given twice"),
            (["--trace", "x", "--csv", "x", "true"], "both write to x"),
        ]:
            with self.subTest(args):
                self.refused(["run", *args], part)

    def test_an_unwritable_file_is_refused_before_the_command_runs(self):
        for option in ("--json", "--csv", "--trace"):
            result = self.wattle("run", option, "absent/file", "touch", "ran", status=125)
            self.assertIn("cannot write absent/file", result.stderr)
            self.assertFalse((self.folder / "ran").exists())

    def test_a_late_failure_to_write_keeps_the_text_and_the_commands_failure(self):
        result = self.wattle("run", "--json", "/dev/full", "true", status=125)
        self.assertIn("rough estimate", result.stderr)
        self.wattle("run", "--json", "/dev/full", "false", status=1)

    def test_help_has_examples(self):
        for command in ("run", "sensors"):
            self.assertIn(f"Examples:\n  wattle {command}", self.wattle(command, "--help").stdout)
