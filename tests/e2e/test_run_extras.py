"""What wattle run adds to a measurement: watching, the command's share, cost, plots, the store."""

import json
import resource
import subprocess
import time

from machines import RunTest, advance, python
from support import BUILD

SPIN = "import sys, time\nwhile time.process_time() < float(sys.argv[1]): pass\n"


class SteadyTest(RunTest):
    """A machine whose sensors need nobody to advance them."""

    def package(self, watts):
        meter = "sys/class/hwmon/hwmon0"
        self.write(f"{meter}/name", "power_meter")
        self.write(f"{meter}/power1_oem_info", "Grace Power Socket 0")
        self.write(f"{meter}/power1_average", str(watts * 10**6))

    def background(self, command, **options):
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_for_rows(self, name, count=2):
        path = self.folder / name
        deadline = time.monotonic() + 60
        while not path.exists() or path.read_text().count("\n") <= count:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)


class Watching(SteadyTest):
    def setUp(self):
        super().setUp()
        self.package(40)

    def finish(self, process):
        stdout, stderr = process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0, stderr)
        return json.loads(stdout)["runs"][0]

    def test_a_duration_watches_the_machine(self):
        run = self.measure([], "--duration", "300ms")
        self.assertGreaterEqual(run["time_s"], 0.3)
        self.assert_near(run["energy_j"], 40 * run["time_s"], 0.1)
        self.assertEqual((run["cpu_time_s"], run["command"], run["own_share"]), (None, [], None))
        self.assertRegex(self.text, r"^The CPU used .* J in the .*s watched, a mean of")

    def test_a_process_is_watched_with_its_children_until_it_ends(self):
        child = python(f"input()\n{SPIN}", 0.3)
        shell = self.background(["sh", "-c", '"$@"; exit 5', "-", *child], stdin=subprocess.PIPE)
        watcher = self.start("run", "--pid", shell.pid, "--trace", "t", "--json", "-")
        self.wait_for_rows("t")
        shell.stdin.write(b"\n")
        shell.stdin.flush()
        run = self.finish(watcher)
        self.assertEqual(run["pid"], shell.pid)
        self.assertTrue(0.1 < run["cpu_time_s"] < 1, run["cpu_time_s"])

    def test_a_watched_process_is_left_alone(self):
        sleeper = self.background(["sleep", "100"])
        self.assertEqual(self.measure([], "--pid", sleeper.pid, "--duration=50ms")["cpu_time_s"], 0)
        watcher = self.start("run", "--pid", sleeper.pid, "--trace", "t", "--json", "-")
        self.wait_for_rows("t")
        watcher.terminate()
        self.assertGreater(self.finish(watcher)["energy_j"], 0)
        self.assertIsNone(sleeper.poll())

    def test_what_cannot_be_watched_is_refused(self):
        for args, part in [
            (["--pid", 2**31 - 1], "no running process"),
            (["--pid", "0"], "--pid"),
            (["--pid", "12 13"], "not a number"),
            (["--duration", "0"], "more than 0"),
            (["--duration", "1s", "true"], "timeout"),
            (["--duration", "1s", "--idle", "1s"], "already running"),
        ]:
            with self.subTest(args):
                self.refused(["run", *args], part)


class OwnShare(SteadyTest):
    def test_a_sleeper_beside_a_busy_process_has_next_to_none(self):
        self.package(40)
        self.background(python(SPIN, 60))
        run = self.measure(["sleep", "1"])
        self.assertLess(run["estimated_own_energy_j"], 0.1 * run["energy_j"])
        self.assertRegex(self.text, r"Its own share is an estimated .*J, from .*% of the CPU's")

    def test_a_benchmark_warns_of_busy_processes_too(self):
        self.package(40)
        for _ in range(2):
            self.background(python(SPIN, 60))
        flags = "--runs", 4, "--window", 0, "--warmup", 0
        self.assertIn("other processes kept", self.wattle("bench", *flags, "sleep 0.2").stderr)

    def test_a_busy_command_gets_its_fraction(self):
        self.package(40)
        run = self.measure(python(SPIN, 0.4))
        share = run["own_share"]
        self.assertTrue(0 < share["cpu_fraction"] <= 1)
        self.assert_near(share["energy_j"], share["cpu_fraction"] * run["energy_j"], 0.002)

    def measure_users(self, users):
        script = f"echo {users} > new; mv new nvml/0/users; sleep 0.5"
        return self.measure(["sh", "-c", script])

    def test_a_gpu_is_shared_by_its_drivers_figures(self):
        self.gpu(power_mw=200000).unlink()
        run = self.measure_users("$$ 60 1 20")
        self.assertEqual(run["own_share"]["gpu_fraction"], 0.75)
        self.assert_near(run["estimated_own_energy_j"], 0.75 * run["gpu_j"], 0.002)
        self.assertIn("other processes kept a GPU busy", self.text)

    def test_processes_that_cannot_be_seen_leave_it_unknown(self):
        self.package(40)
        self.gpu(power_mw=200000).unlink()
        run = self.measure_users(f"{2**31 - 1} 90")
        self.assertEqual((run["estimated_own_energy_j"], run["own_share"]["gpu_j"]), (None, None))
        self.assertIn("its share of the GPU is unknown", self.text)


class Extras(SteadyTest):
    def test_cost_and_carbon(self):
        package = self.zone("intel-rapl:0", "package-0")
        run = self.measure(advance((package, 18 * 10**8)), "--price=0.30", "--carbon", "400g/kWh")
        self.assert_near(run["cost"], 0.00015, 1e-9)
        self.assert_near(run["carbon_g"], 0.2, 1e-9)
        self.assertIn("200 mg of CO2e", self.text)
        for option, value in ("--price", "0,30"), ("--carbon", "0.4kg"), ("--carbon", "-1"):
            self.refused(["run", f"{option}={value}", "true"], option)

    def test_an_estimate_has_no_cost(self):
        self.assertIsNone(self.measure(["true"], "--price", "0.3")["cost"])
        self.assertIn("no cost or carbon without a measurement", self.text)

    def test_clocks_temperatures_and_throttling(self):
        self.gpu(power_mw=200000, temperature_c=71, freq_mhz=1410).unlink()
        self.write("sys/class/hwmon/hwmon1/name", "coretemp")
        self.write("sys/class/hwmon/hwmon1/temp1_input", "83000")
        count = self.write(
            "sys/devices/system/cpu/cpu0/thermal_throttle/package_throttle_count", "4"
        )
        self.write("sys/devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "3100000")
        for cpu in range(1, 1024):
            (count.parents[2] / f"cpu{cpu}").symlink_to("cpu0")
        run = self.measure(python(f"{SPIN}open({str(count)!r}, 'w').write('5')", 0.8))
        expected = {"gpu_temperature_c": 71, "cpu_temperature_c": 83, "cpu_freq_mhz": 3100}
        self.assertEqual({key: run[key] for key in expected}, expected)
        self.assertTrue(run["cpu_throttled"])

    def test_gpus_picked_by_hand(self):
        gpus = [(self.gpu(), 10**6 * n) for n in (1, 2, 3)]
        self.env["CUDA_VISIBLE_DEVICES"] = "1"
        self.assertEqual(self.measure(advance(*gpus), "--gpus", "0,2")["gpu_j"], 4000)
        self.refused(["run", "--gpus", "3", "touch", "ran"], 'no GPU "3"')
        self.assertFalse((self.folder / "ran").exists())

    def test_the_page_plots_power_with_the_commands_windows(self):
        self.package(40)
        example = BUILD / "examples" / "example-windows"
        result = self.wattle("run", "--idle=50ms", "--html=p.html", "--json=j", "--svg=s", example)
        energy_j, time_s = map(float, result.stdout.split()[::3])
        self.assert_near(energy_j, 40 * time_s, 0.2)
        (window,) = json.loads((self.folder / "j").read_text())["windows"]
        self.assertEqual((window["name"], window["count"]), ("count", 1))
        self.assert_near(window["energy_j"], energy_j, 1e-4)
        self.assertIn("Power over time", (self.folder / "p.html").read_text())
        self.assertRegex((self.folder / "s/power.svg").read_text(), r">count\b")

    def test_whatever_a_command_logs_stays_text(self):
        self.package(40)
        lines = r"junk\n1 2\n1 -1 1 bad\n1 1 - <script>x</script>\n"
        self.measure(["sh", "-c", f"printf '{lines}' >> $WATTLE_WINDOW_LOG"], "--html", "p.html")
        windows = json.loads((self.folder / "run.json").read_text())["windows"]
        self.assertEqual([w["name"] for w in windows], ["<script>x</script>"])
        self.assertNotIn("<script>x", (self.folder / "p.html").read_text())


class Store(RunTest):
    def test_runs_are_kept_unless_asked_not_to_be(self):
        self.wattle("run", "--no-store", "true")
        self.assertFalse(self.store.exists())
        self.wattle("run", "--tool", "kept", "true")
        self.assertEqual([row["tool"] for row in self.rows("runs")], ["kept"])

    def test_a_store_that_cannot_be_written_costs_nothing_else(self):
        self.env["WATTLE_STORE"] = str(self.write("file", "") / "runs.db")
        result = self.wattle("run", "sh", "-c", "exit 9", status=9)
        self.assertRegex(result.stderr, r"(?s)rough estimate.*not kept in the store")

    def test_no_room_for_the_store_or_the_trace(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        options = ["--trace", "t", "--interval", "1ms"]
        result = self.wattle("run", *options, "sleep", "0.05", preexec_fn=fill_disk)
        for part in "rough estimate", "the trace is cut short", "not kept in the store":
            self.assertIn(part, result.stderr)
