"""Studies on the fake machine of tests/study, whose power law is planted."""

import csv
import json

from machines import MachineTest
from processes import wait_for
from support import BUILD, ROOT

LOAD = ROOT / "tests" / "study" / "load.py"
FIXTURE = ROOT / "tests" / "study" / "format-1"
FAMILIES = ["dense", "conv", "recurrent", "embedding", "sparse"]
PLANTED_RATIO = 40


class StudyTest(MachineTest):
    def setUp(self):
        super().setUp()
        self.env["WATTLE_NVML"] = str(BUILD / "tests" / "study" / "libfake-study-nvml.so")
        self.env["FAKE_STUDY_WORK"] = str(self.write("work.txt", "0 0 0 0"))

    def study(self, *args, **options):
        return self.wattle("study", *args, **options)

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def table(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def entries(self, name="s/log.jsonl"):
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

    def draft(self, *args, name="s", **changes):
        """A protocol of very short windows, which the real machine's load does not disturb."""
        self.study("init", name, "--threads", 1, *args)
        protocol = self.read(f"{name}/protocol.json")
        protocol.update(
            load={"program": str(LOAD)},
            files={file: None for file in protocol["files"] if file != "wattle-load"},
            domains=["gpu"],
            blocks=2,
            window_s=[0.04],
            warm_up_s=0,
            settle_s=0,
            idle_s=0.05,
            exclusions={"other_load_cores": 1e6},
        )
        self.write(f"{name}/protocol.json", {**protocol, **changes})

    def frozen(self, *args, name="s", **changes):
        self.draft(*args, name=name, **changes)
        return self.json("study", "freeze", name)["digest"]

    def stalled_run(self, at):
        """Starts a run whose load hangs at a window; returns it and the load's process id."""
        self.env["FAKE_STUDY_STALL"] = str(at)
        process = self.start("study", "run", "s")
        del self.env["FAKE_STUDY_STALL"]
        sign = self.folder / "work.stalled"
        wait_for(lambda: sign.exists() and sign.read_text())
        return process, int(sign.read_text())
