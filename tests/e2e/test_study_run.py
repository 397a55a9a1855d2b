"""Running a study, from the protocol to the report."""

import hashlib
import os
import shutil

from studies import FAMILIES, LOAD, PLANTED_RATIO, StudyTest


class WholeFlow(StudyTest):
    def test_recovers_the_planted_ratio(self):
        digest = self.frozen(blocks=10, window_s=[0.04, 0.12])
        text = self.study("run", "s").stdout
        report = self.read("s/report.json")
        self.assertEqual(report["status"], "confirmatory", report["criteria"])
        self.assertIn("from dense up to embedding", text.splitlines()[0])
        self.assertLess(report["ratio"]["low"], PLANTED_RATIO)
        self.assertGreater(report["ratio"]["high"], PLANTED_RATIO)
        self.assert_near(report["ratio"]["estimate"], PLANTED_RATIO, 0.1)
        costs = {family["family"]: family["j_per_flop"] for family in report["families"]}
        self.assert_near(costs["dense"], 200 / 1e12, 0.1)
        self.assertEqual([h["decision"] for h in report["hypotheses"][:2]], ["supported"] * 2)
        self.assertIn(digest, report["methods"])
        self.assertIn("<svg", (self.folder / "s/report.html").read_text())

        rows = self.table("s/windows.csv")
        orders = {tuple(r["family"] for r in rows if r["block"] == str(b)) for b in range(1, 11)}
        self.assertEqual(len(orders), 10)
        self.assertEqual({tuple(sorted(order)) for order in orders}, {tuple(sorted(FAMILIES * 2))})
        self.assertTrue(all(row["other_load_cores"] for row in rows))
        again = self.json("study", "analyze", "--windows", "s/windows.csv")
        self.assertEqual((again["status"], again["ratio"]), ("exploratory", report["ratio"]))
        self.assertEqual(self.study("verify", "s").stderr, "")

    def test_drift_makes_it_a_measurement(self):
        self.env["FAKE_STUDY_DRIFT"] = "0.08"
        self.frozen(blocks=4, window_s=[0.1])
        self.assertIn("measurement only", self.study("run", "s").stdout)
        report = self.read("s/report.json")
        self.assertEqual(report["status"], "measurement")
        failed = [criterion for criterion in report["criteria"] if not criterion["held"]]
        self.assertEqual([criterion["name"] for criterion in failed], ["drift of gpu"])
        self.assert_near(failed[0]["value"], 1.08**3 - 1, 0.25)

    def test_the_users_own_commands(self):
        shutil.copy(LOAD, self.folder / "load.py")
        words = []
        for name, flops in (("dense", 4e9), ("sparse", 1e9)):
            words += ["--family", f"<{name}>", "--command", f"./load.py once {name} 0.1"]
            words += ["--flops", flops]
        self.frozen(*words)
        self.assertIn("./load.py", self.read("s/protocol.json")["files"])
        self.study("run", "s")
        report = self.read("s/report.json")
        self.assert_near(report["ratio"]["estimate"], 4 * 150 / 200, 0.1)
        self.assertNotIn("<dense>", (self.folder / "s/report.html").read_text())

    def test_a_replication_stands_beside_its_original(self):
        digest = self.frozen()
        self.study("run", "s")
        ratio = self.read("s/report.json")["ratio"]
        self.study("init", "again", "--replicate", "s")
        shutil.rmtree(self.folder / "s")
        self.study("freeze", "again")
        self.assertRegex(self.study("run", "again").stdout, r"gpu +original +replication")
        original = self.read("again/report.json")["original"]
        self.assertEqual((original["digest"], original["differences"]), (digest, ["seed"]))
        self.assertEqual(original["analyses"][0]["ratio"], ratio)
        self.study("verify", "again")
        self.write("again/original.json", "{}")
        self.assertIn("original.json was edited", self.study("verify", "again", status=1).stderr)


class Refusals(StudyTest):
    def test_an_unfrozen_or_changed_protocol(self):
        self.draft()
        self.refused(["study", "run", "s"], "not frozen", "study freeze s")
        digest = self.json("study", "freeze", "s")["digest"]
        text = (self.folder / "s/protocol.json").read_bytes()
        self.assertEqual(hashlib.sha256(text).hexdigest(), digest)
        self.write("s/protocol.json", text.replace(b'"blocks": 2', b'"blocks": 3'))
        for step in ("run", "freeze", "analyze"):
            self.refused(["study", step, "s"], "was edited", digest)
        (self.folder / "s/protocol.sha256").unlink()
        self.refused(["study", "freeze", "s"], "another protocol")

    def test_a_changed_workload(self):
        self.write("data.txt", "1\n")
        self.frozen("--file", "data.txt")
        self.write("data.txt", "1\r\n")
        self.refused(["study", "run", "s"], "data.txt has changed", "CR LF")
        self.write("data.txt", "2\n")
        self.refused(["study", "run", "s"], "data.txt has changed")
        self.assertFalse(self.json("study", "verify", "s")["files_unchanged"])

    def test_no_sensor_unless_time_only(self):
        self.frozen(domains=["package"])
        self.assertIn("--time-only", self.study("run", "s", status=3).stderr)
        self.env["WATTLE_NVML"] = "absent.so"
        self.study("run", "s", status=3)
        self.study("pilot", "s", status=3)
        self.assertEqual(len(self.entries()), 1)
        text = self.study("run", "s", "--time-only").stdout
        self.assertIn("says nothing about energy", text)
        report = self.read("s/report.json")
        self.assertEqual((report["ratio"], report["families"], report["models"]), (None, [], []))
        self.assertEqual(report["status"], "exploratory")
        self.assertEqual(report["time"]["ratio"]["highest"], "embedding")
        self.assertEqual({row["energy_j"] for row in self.table("s/windows.csv")}, {""})
        self.study("verify", "s")

    def test_a_missing_gpu_is_not_blamed_on_the_cpu(self):
        self.frozen()
        self.env["WATTLE_NVML"] = "absent.so"
        self.assertNotIn("CPU", self.study("run", "s", status=3).stderr)

    def test_a_sensor_that_does_not_respond(self):
        self.zone("intel-rapl:0", "package-0")
        self.frozen(domains=["package"])
        self.assertIn("does not respond to load", self.study("run", "s", status=3).stderr)

    def test_a_command_that_fails(self):
        failing = {"family": "b", "command": "echo no input >&2; exit 7", "flops": 1}
        self.frozen(workloads=[{"family": "dense"}, failing])
        stderr = self.study("run", "s", status=1).stderr
        self.assertIn('"b" failed with status 7\n  no input', stderr)
        self.assertEqual(self.entries()[-1]["type"], "interruption")


class Shards(StudyTest):
    def test_shards_merge_and_blocks_stay_whole(self):
        self.frozen(blocks=5, window_s=[0.1])
        shutil.copytree(self.folder / "s", self.folder / "node")
        self.assertEqual(self.json("study", "run", "s", "--shard", "1/2")["blocks_done"], 3)
        self.study("run", "node", "--shard", "0/2")
        self.assertEqual(self.json("study", "analyze", "s")["status"], "measurement")
        self.assertEqual(self.json("study", "merge", "s", "node")["blocks_done"], 5)
        self.assertEqual(self.json("study", "merge", "s", "node")["entries_added"], 0)
        blocks = [entry.get("block") for entry in self.entries("s/log-2-of-2.jsonl")]
        self.assertEqual(blocks, [None, *[2] * 9, *[4] * 9, None])
        report = self.json("study", "analyze", "s")
        self.assertEqual((report["status"], report["blocks"]), ("confirmatory", 5))

        self.study("run", "s", "--shard", "6/6")
        self.assertFalse((self.folder / "s/log-6-of-6.jsonl").exists())

        self.study("note", "s", "here")
        self.study("note", "node", "there")
        self.refused(["study", "merge", "s", "node"], "their own way")
        for name in ("log-2-of-2.jsonl", "log-2-of-2.head"):
            (self.folder / "s" / name).unlink()
        self.assertIn(
            "log-2-of-2.jsonl, which have since been removed",
            self.study("verify", "s", status=1).stderr,
        )


class Pilot(StudyTest):
    def test_a_steady_machine_is_ready(self):
        self.draft(window_s=[0.3])
        pilot = self.json("study", "pilot", "s", "--blocks", 2)
        self.assertTrue(pilot["ready"], pilot["criteria"])
        self.assertGreaterEqual(pilot["blocks_needed"], 8)
        self.assertEqual(os.listdir(self.folder / "s"), ["protocol.json"])

    def test_a_drifting_one_is_told_what_to_change(self):
        self.env["FAKE_STUDY_DRIFT"] = "0.3"
        self.frozen()
        text = self.study("pilot", "s").stdout
        self.assertIn("not ready: the reference kernel's gpu energy drifted", text)
        self.assertIn("What to change", text)
        self.assertEqual([entry["type"] for entry in self.entries()], ["freeze", "pilot"])
