"""A simulated GPU and a made-up /sys, for the tests of tune --live."""

import csv
import json

from machines import MachineTest
from processes import wait_for
from support import BUILD

SIMULATED = BUILD / "tests" / "simulated"
WORK = [SIMULATED / "simulated-work", 0.05, 1]
POLICY = "sys/devices/system/cpu/cpufreq/policy"
# Runs for good from its second run on, once it has said so.
STALL = [
    "sh",
    "-c",
    "test -e first || exec touch first; echo $$ > pid; mv pid stalled; exec sleep 600",
]


class LiveTest(MachineTest):
    def setUp(self):
        super().setUp()
        self.write("gpu/calls", "")
        self.write("sys/empty", "")
        self.env = {k: v for k, v in self.env.items() if not k.startswith("SUDO_")}
        self.env["WATTLE_NVML"] = str(SIMULATED / "libsimulated-nvml.so")
        self.env["SIMULATED_GPU"] = str(self.folder / "gpu")
        self.env["WATTLE_JOURNAL"] = str(self.folder / "journal")

    def launch(self, *args, **options):
        return self.start("tune", *args, start_new_session=True, **options)

    def tune(self, *args, status=0, **options):
        process = self.launch(*args, **options)
        out, err = process.communicate(timeout=600)
        self.assertEqual(process.returncode, status, err)
        return out + err

    def result(self, *args, status=0):
        self.said = self.tune("--live", "--json", "result.json", *args, status=status)
        return json.loads(self.read("result.json"))

    def read(self, name):
        return (self.folder / name).read_text().strip()

    def table(self, name):
        return list(csv.DictReader(self.read(name).splitlines()))

    def calls(self):
        return [line.split() for line in self.read("gpu/calls").splitlines()]

    def journals(self):
        return list((self.folder / "journal").glob("*.journal"))

    def stalled(self, *args):
        """A search of caps on a GPU whose limit is 250 W, in its second run."""
        self.write("gpu/cap_mw", "250000")
        for name in "first", "stalled":
            (self.folder / name).unlink(missing_ok=True)
        process = self.launch("--live", "--knob", "cap", *args, "--", *STALL)
        wait_for((self.folder / "stalled").exists)
        self.assertNotEqual(self.read("gpu/cap_mw"), "250000")
        return process
