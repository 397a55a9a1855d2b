"""wattle-exporter on fake machines. Every server here is the test's own, on a port of loopback."""

import http.client
import json
import re
import shutil
import signal
import socket
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

from faults import stepped_clock
from machines import MachineTest
from processes import wait_for
from support import BUILD, ROOT

EXPORTER = BUILD / "wattle-exporter"
ENERGY = "wattle_energy_joules_total"
GPU = '{domain="gpu-0",kind="gpu"}'
GPU_ENERGY = f"wattle_domain_energy_joules_total{GPU}"
ODD_NAME = 'A "9" \\ } \x1b[31m é'


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"skipped without {program}")


def request(port, path="/metrics", method="GET"):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path)
        response = connection.getresponse()
        return response.status, response.read().decode()


def set_counter(path, value):
    new = path.with_name("new")
    new.write_text(f"{value}\n")
    new.replace(path)


@unittest.skipUnless(EXPORTER.exists(), "skipped without libmicrohttpd")
class ExporterTest(MachineTest):
    def setUp(self):
        super().setUp()
        # With it, glibc leaks as libmicrohttpd's dependencies start, which LeakSanitizer reports.
        self.env.pop("LOCPATH", None)

    def launch(self, command, pattern):
        """Starts a server, and waits for it to log its port."""
        self.log = self.folder / f"{len(list(self.folder.glob('*.log')))}.log"
        with open(self.log, "w") as log:
            server = subprocess.Popen(command, stderr=log, env=self.env, cwd=self.folder)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        wait_for(lambda: re.search(pattern, self.log.read_text()) or server.poll() is not None)
        self.assertIsNone(server.poll(), self.log.read_text())
        return server, int(re.search(pattern, self.log.read_text())[1])

    def serve(self, interval="1s"):
        command = [EXPORTER, "--listen", "0", "--interval", interval]
        self.exporter, self.port = self.launch(command, r"http://127\.0\.0\.1:(\d+)/metrics")
        self.highest = {}

    def scrape(self):
        """The samples. It fails if any counter is lower than it has been."""
        status, text = request(self.port)
        self.assertEqual(status, 200)
        lines = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
        samples = {name: float(value) for name, value in lines}
        for name in (name for name in samples if "joules_total" in name):
            self.assertGreaterEqual(samples[name], self.highest.get(name, 0), name)
            self.highest[name] = samples[name]
        return samples

    def until(self, name, value):
        return wait_for(lambda: (samples := self.scrape()).get(name) == value and samples)

    def fails(self, *args, status=2):
        result = subprocess.run(
            [EXPORTER, *args], capture_output=True, text=True, env=self.env, timeout=60
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def test_no_joule_counts_twice(self):
        package = self.zone("intel-rapl:0", "package-0", start_uj=0)
        core = self.zone("intel-rapl:0:0", "core", start_uj=0)
        gpu = self.gpu()
        self.serve(interval="1h")
        set_counter(core, 7_000_000)
        set_counter(package, 10_000_000)
        set_counter(gpu, 5_020_000)
        samples = self.until(ENERGY, 30)
        labels = '{domain="core",kind="core"}'
        self.assertEqual(samples[f"wattle_domain_energy_joules_total{labels}"], 7)
        self.assertEqual(samples[f"wattle_domain_counted{labels}"], 0)
        self.assertEqual((samples[GPU_ENERGY], samples["wattle_complete"]), (20, 1))

    def test_counters_survive_wraps_and_intervals_exactly(self):
        range_uj, step_uj = 10**8, 3 * 10**7
        package = self.zone("intel-rapl:0", "package-0", start_uj=0, range_uj=range_uj)
        self.serve()
        for step in range(1, 9):
            time.sleep(0.4)
            set_counter(package, step * step_uj % range_uj)
            wait_for(lambda step=step: round(self.scrape().get(ENERGY, 0), 3) == 30 * step)

    def test_a_reset_and_a_lost_gpu_never_take_a_counter_back(self):
        gpu = self.gpu()
        self.serve()
        set_counter(gpu, 5_040_000)
        self.until(ENERGY, 40)
        set_counter(gpu, 1000)
        wait_for(lambda: self.scrape() and "reset" in self.log.read_text())
        set_counter(gpu, 6000)
        self.until(ENERGY, 45)

        lost = self.write("nvml/0/error", "error 15")
        samples = wait_for(lambda: GPU_ENERGY not in (found := self.scrape()) and found)
        self.assertEqual((samples[f"wattle_domain_up{GPU}"], samples["wattle_complete"]), (0, 0))
        self.assertFalse([name for name in samples if "joules" in name or "watts" in name])
        set_counter(gpu, 9000)
        lost.unlink()
        self.until(ENERGY, 48)

    def test_neither_a_stepped_clock_nor_a_closed_log_disturbs_it(self):
        gpu = self.gpu()
        clock = stepped_clock(self)
        self.exporter = subprocess.Popen(
            [EXPORTER, "--listen", "0", "--interval", "1s"],
            env={**self.env, **clock.env},
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.exporter.wait)
        self.addCleanup(self.exporter.kill)
        with self.exporter.stderr as log:
            self.port, self.highest = int(re.search(r":(\d+)/metrics", log.readline())[1]), {}
        for step_s, energy_j in (-86400, 40), (86400, 80):
            clock.step(step_s)
            set_counter(gpu, 5_000_000 + 1000 * energy_j)
            self.until(ENERGY, energy_j)
        self.until(f"wattle_domain_up{GPU}", 0)  # an interval in which it stood, which is logged
        self.exporter.terminate()
        self.assertEqual(self.exporter.wait(60), 0)

    def test_a_gpus_name_stays_one_label(self):
        self.gpu(name='a"} 1\\\x1b[2J')
        self.serve()
        self.assertIn(r'device="a\"} 1\\?[2J"} 1', request(self.port)[1])

    def test_power_readings_take_over_from_a_counter_that_froze(self):
        gpu = self.gpu(power_mw=150_000)
        self.serve()
        set_counter(gpu, 5_500_000)
        wait_for(lambda: self.scrape().get(ENERGY, 0) > 700)
        samples = self.until(f"wattle_domain_power_watts{GPU}", 150)
        self.assertEqual(samples["wattle_power_watts"], 150)

    def test_a_counter_that_catches_up_counts_nothing_twice(self):
        gpu = self.gpu(power_mw=150_000)
        began_s = time.monotonic()
        self.serve()
        wait_for(lambda: self.scrape().get(ENERGY, 0) > 600)
        set_counter(gpu, 5_600_000)
        time.sleep(1.5)
        self.assertLess(self.scrape()[ENERGY], 150 * (time.monotonic() - began_s))

    def test_the_counter_holds_when_less_energy_turns_out_to_have_been_used(self):
        gpu = self.gpu(power_mw=150_000)
        self.serve(interval="1h")
        integrated_j = wait_for(lambda: (joules := self.scrape().get(ENERGY, 0)) > 50 and joules)
        set_counter(gpu, 5_001_000)
        samples = wait_for(lambda: (found := self.scrape())["wattle_power_watts"] < 99 and found)
        self.assertGreaterEqual(samples[ENERGY], integrated_j)

    def test_without_a_sensor_energy_is_absent_and_not_zero(self):
        self.serve()
        samples = self.scrape()
        self.assertEqual(samples["wattle_complete"], 0)
        self.assertFalse([name for name in samples if "joules" in name or "watts" in name])
        self.assertIn("no energy sensor", self.log.read_text())
        self.assertIn("no energy sensor", self.fails("--listen=0", "--require-sensor", status=3))

    def test_it_serves_many_at_once_and_stops_cleanly(self):
        self.gpu(power_mw=150_000)
        self.serve()
        idle = socket.create_connection(("127.0.0.1", self.port))
        with idle, ThreadPoolExecutor(16) as pool:
            statuses = set(pool.map(lambda _: request(self.port)[0], range(200)))
            self.assertEqual(statuses, {200})
            self.assertEqual(request(self.port, "/other")[0], 404)
            self.assertEqual(request(self.port, method="POST")[0], 405)
            self.assertEqual(request(self.port, method="HEAD"), (200, ""))
            self.exporter.send_signal(signal.SIGTERM)
            self.assertEqual(self.exporter.wait(60), 0)

    def test_bad_options_are_refused(self):
        for address in (":9762", "65536", "127.0.0.1", "127.0.0.1:", "::1:80", "[]:80", "-1"):
            self.assertIn("which is not an address", self.fails(f"--listen={address}"))
        self.assertIn("from 1s to 1h", self.fails("--interval", "10ms"))
        self.assertIn("did you mean --listen?", self.fails("--listn", "0"))
        self.assertIn("see wattle-exporter --help", self.fails("word"))
        self.serve()
        self.assertIn("has the port", self.fails("--listen", f"localhost:{self.port}", status=1))

    @needs("promtool")
    def test_promtool_finds_no_fault(self):
        self.zone("intel-rapl:0", "package-0")
        self.gpu(power_mw=150_000)
        self.write("nvml/0/name", ODD_NAME.encode() + b"\xff")
        self.serve()
        self.until("wattle_power_watts", 150)
        check = ["promtool", "check", "metrics"]
        result = subprocess.run(check, input=request(self.port)[1], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    @needs("prometheus")
    def test_prometheus_scrapes_it(self):
        self.gpu(power_mw=150_000, name=ODD_NAME)
        self.serve()
        job = {"job_name": "wattle", "static_configs": [{"targets": [f"127.0.0.1:{self.port}"]}]}
        self.write("config.yml", {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]})
        flags = ["--config.file=config.yml", "--storage.tsdb.path=data"]
        _, port = self.launch(
            ["prometheus", *flags, "--web.listen-address=127.0.0.1:0"],
            r'Listening on" address=127\.0\.0\.1:(\d+)',
        )

        def ask(query):
            status, text = request(port, f"/api/v1/query?query={quote(query)}")
            return status == 200 and json.loads(text)["data"]["result"]

        wait_for(lambda: ask(f"count_over_time({ENERGY}[1h]) >= 4 and {ENERGY} > 600"))
        self.assertEqual(ask(f"resets({ENERGY}[1h])")[0]["value"][1], "0")
        self.assert_near(wait_for(lambda: ask("wattle_power_watts"))[0]["value"][1], 150, 1e-6)
        device = ask("wattle_domain_info")[0]["metric"]["device"]
        self.assertEqual(device, ODD_NAME.replace("\x1b", "?"))

    @needs("systemd-analyze")
    def test_systemd_accepts_the_unit(self):
        unit = (ROOT / "exporter/wattle-exporter.service").read_text()
        unit = re.sub(r"Documentation=.*", "", unit.replace("=wattle-exporter", f'="{EXPORTER}"'))
        verify = ["systemd-analyze", "verify", self.write("wattle-exporter.service", unit)]
        result = subprocess.run(verify, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("wattle-exporter.service", result.stderr)
