"""tune on the tables that import and predict write."""

import json

from imports import lines, stamp
from support import CommandTest

CLOCKS = 705, 855, 1005, 1110, 1215, 1305, 1410
NAMES = "--name", "{workload}_{freq_mhz}.csv"


class FromLogs(CommandTest):
    """An operator's logs of a node of four GPUs, of which one workload uses one and one all."""

    def setUp(self):
        super().setUp()
        rates = ["workload,freq_mhz,throughput"]
        for name, gpus, memory_bound in ("md", 1, 0), ("cfd", 4, 0.8):
            for mhz in CLOCKS:
                power_w = 60 + 0.13 * mhz + 0.001 * max(mhz - 1005, 0) ** 2
                rows = [
                    f"{stamp(second)}, {gpu}, {power_w if gpu < gpus else 50} W, {mhz} MHz, "
                    f"{99 * (gpu < gpus)} %, 400.00 W"
                    for second in range(5)
                    for gpu in range(4)
                ]
                header = "timestamp, index, power.draw, clocks.sm, utilization.gpu, power.limit"
                self.write(f"logs/{name}_{mhz}.csv", lines(header, *rows))
                rates.append(f"{name},{mhz},{1 / (memory_bound + (1 - memory_bound) * 1410 / mhz)}")
        self.write("rates.csv", lines(*rates))
        self.wattle("import", "logs", *NAMES, "--active", "--join=rates.csv", "--csv=sweeps.csv")

    def test_a_gpu_hour_weighs_the_same_however_many_gpus_a_job_has(self):
        self.write("jobs.csv", "job,workload,gpu_hours\n1,md,40\n2,cfd,100\n3,md,60\n4,other,5\n")
        (fleet,) = self.json("tune", "sweeps.csv", "jobs.csv")["fleet"]
        self.assertEqual([each["gpu_hours"] for each in fleet["workloads"]], [100, 100])
        mean = sum(each["energy_change"] for each in fleet["workloads"]) / 2
        self.assertAlmostEqual(fleet["energy_change"], mean, delta=0.002)

    def test_hours_that_do_not_match(self):
        for hours, words in (
            ("user,gpu_hours\nann,1\n", "whose hours"),
            ("workload,gpu_hours\nqcd,1\n", "no row has the labels"),
            ("workload,gpu_hours\nmd,1\n", "cfd has no hours"),
            ("workload,gpu_hours\nmd,1\ncfd,-1\n", "jobs.csv:3"),
        ):
            self.write("jobs.csv", hours)
            self.assertIn(words, self.wattle("tune", "sweeps.csv", "jobs.csv", status=2).stderr)

    def test_the_logs_themselves_are_pointed_to_import(self):
        for path in "logs", "logs/md_705.csv", "rates.csv":
            self.refused(["tune", path], path, "wattle import")

    def test_logs_that_do_not_name_their_clock(self):
        table = self.wattle("import", "logs", "--csv", "-").stdout
        self.assertIn("--name", self.wattle("tune", "-", stdin=table, status=2).stderr)


class FromPredictions(CommandTest):
    def tune(self, *question):
        model = "--model", "llama-3-8b", "--tokens", 512
        table = self.wattle("predict", *model, *question, "--csv", "-").stdout
        return json.loads(self.wattle("tune", "-", "--json", "-", stdin=table).stdout)["sweeps"]

    def test_each_gpu_and_batch_is_a_sweep(self):
        sweeps = self.tune("--gpu", "h100-sxm,a100-sxm", "--batch", "1,8", "--freq", "all")
        self.assertEqual(len({(s["gpu"], s["batch"]) for s in sweeps}), 4)
        self.assertTrue(all(s["best_energy"]["energy_change"] < -0.05 for s in sweeps))

    def test_a_cap_is_that_of_each_gpu(self):
        (sweep,) = self.tune("--gpu=h100-sxm", "--phase=decode", "--tp=8", "--power-cap=all")
        self.assertIn(700, sweep["did_not_bind"])
