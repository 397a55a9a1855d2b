"""A study's folder: making one, and finding out what was done to one.

tests/study/format-1 is a replication that ran on the fake machine, in two shards, with a note and a
crash. It is never made again: every release must verify it.
"""

import hashlib
import json
import shutil

from studies import FAMILIES, FIXTURE, StudyTest

SHARD = "log-1-of-2.jsonl"


def sealed(line):
    body = line[: line.rindex(',"sha256":')]
    return f'{body},"sha256":"{hashlib.sha256(body.encode()).hexdigest()}"}}\n'


class Making(StudyTest):
    def test_the_template_freezes_and_verifies_without_a_sensor(self):
        self.env["WATTLE_NVML"] = "absent.so"
        self.assertLess(self.json("study", "init", "a/s", "--quick")["time_s"], 180)
        before = (self.folder / "a/s/protocol.json").read_bytes()
        protocol = json.loads(before)
        self.assertEqual([workload["family"] for workload in protocol["workloads"]], FAMILIES)
        self.assertRegex(protocol["files"]["wattle-load"], "^[0-9a-f]{64}$")
        digest = self.json("study", "freeze", "a/s")["digest"]
        self.assertEqual(digest, hashlib.sha256(before).hexdigest())
        self.assertEqual(
            (self.folder / "a/s/protocol.sha256").read_text(), f"{digest}  protocol.json\n"
        )
        self.assertEqual(self.json("study", "freeze", "a/s")["digest"], digest)
        self.assertFalse(self.json("study", "verify", "a/s")["has_results"])
        self.refused(["study", "analyze", "a/s"], "no complete block")
        self.refused(["study", "init", "a/s"], "holds a study already")
        self.refused(["study", "verify", "a/s", "--json", "a/s/log.jsonl"], "the study's own")

    def test_the_real_load_program_is_driven(self):
        self.study("init", "s", "--quick", "--blocks", 2, "--threads", 1)
        brief = {"window_s": [0.01], "warm_up_s": 0, "settle_s": 0, "idle_s": 0.01}
        protocol = {**self.read("s/protocol.json"), **brief}
        protocol["load"]["step_flops"] = 1e7
        self.write("s/protocol.json", protocol)
        self.study("freeze", "s")
        report = self.json("study", "run", "s", "--time-only")
        self.assertIn({"matched flops": True}, [{c["name"]: c["held"]} for c in report["criteria"]])
        start = self.entries()[1]
        self.assertEqual(start["load"]["cpus"], start["cpus"])

    def test_workloads_from_a_table(self):
        self.write("job.py", "")
        self.write("out.bin", "")
        self.write(
            "w.csv", "Family;Command;FLOPs\na;X=1 sh 'job.py' -o out.bin;2e9\nb;ls|cat;3e9\n"
        )
        self.study("init", "s", "--workloads", "w.csv")
        protocol = self.read("s/protocol.json")
        self.assertEqual(set(protocol["files"]), {"wattle-load", "sh", "job.py", "ls", "cat"})
        self.assertEqual((protocol["directory"], len(protocol["hypotheses"])), ("../", 1))

    def test_the_program_that_the_shell_runs_is_the_one_frozen(self):
        self.write("ls", "not a program")
        self.write("w.csv", "family,command,flops\na,ls,1\nb,ls -l,1\n")
        self.study("init", "s", "--workloads", "w.csv")
        self.assertIn(shutil.which("ls"), self.read("s/protocol.json")["files"])

    def test_a_protocol_as_editors_save_it(self):
        self.study("init", "s", "--quick")
        text = (self.folder / "s/protocol.json").read_text()
        digest = self.json("study", "freeze", "s")["digest"]
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.write(f"{encoding}/protocol.json", text.replace("\n", "\r\n").encode(encoding))
            self.assertEqual(self.json("study", "freeze", encoding)["digest"], digest)
            self.assertEqual(self.study("verify", encoding).stderr, "")
        for old, new in (('"notes": "",', '"notes": "", // mine'), ("0.02}", "0.02,}")):
            line = text[: text.index(old)].count("\n") + 1
            self.write("t/protocol.json", text.replace(old, new))
            self.refused(["study", "freeze", "t"], f"protocol.json:{line}: ", "comment", "comma")
        self.write("s/protocol.json", text.encode("utf-8-sig"))
        self.assertIn("another encoding", self.study("verify", "s", status=1).stderr)

    def test_mistakes_in_a_protocol(self):
        claim = {"id": "H9", "figure": "ratio(dense/sparce)", "above": 1}
        mistakes = {
            'no key "blokcs"': {"blokcs": 3},
            "blocks is 1": {"blocks": 1},
            "from 2 to 1000": {"blocks": 1e9},
            "resamples is": {"analysis": {"resamples": 1e9}},
            "4 MiB": {"notes": "x" * 2**22},
            "not a protocol": {"format": "1"},
            "no figure": {"hypotheses": [claim]},
            "one of above and below": {"hypotheses": [{**claim, "below": 2}]},
            "two workloads": {"workloads": [{"family": "dense"}] * 2},
            "flops of one run": {"reference": {"family": "r", "command": "true"}},
            "unknown domain": {"domains": ["cpu"]},
            "later wattle": {"format": 2},
            "cannot find absent.bin": {"files": {"absent.bin": None}},
        }
        for number, (part, change) in enumerate(mistakes.items()):
            self.draft(name=f"s{number}", **change)
            self.refused(["study", "freeze", f"s{number}"], part)

    def test_a_folders_name_stays_one_word_in_suggested_commands(self):
        for name, word in (("$(x) y", "'$(x) y'"), ("-s", "./-s"), ("a\n\x1b[2J", "DIR")):
            self.assertIn(f"wattle study run {word}\n", self.study("init", "--", name).stdout)

    def test_mistakes_on_the_command_line(self):
        self.refused(["study", "frezee", "s"], "freeze")
        self.refused(["study", "verify", "s"], "not a study")
        self.refused(["study", "run", "s", "--blocks", 3], "no option --blocks")
        self.refused(["study", "note", "s"], "TEXT")
        self.refused(["study", "init", "s", "--flops", 3], "must follow")
        self.refused(["study", "init", "s", "--family", "a", "--command", "ls"], "flops")
        self.assertFalse((self.folder / "s").exists())


class Verifying(StudyTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURE, self.folder / "s")

    def caught(self, name, change, *parts):
        path = self.folder / "s" / name
        before = path.read_text()
        lines = before.splitlines(keepends=True)
        after = change(lines)
        self.assertNotEqual(after, lines)
        if after is None:
            path.unlink()
        else:
            path.write_text("".join(after))
        stderr = self.study("verify", "s", status=1).stderr
        for part in parts:
            self.assertIn(part, stderr)
        path.write_text(before)

    def test_format_1_verifies_and_gives_the_same_figures(self):
        self.assertTrue(self.json("study", "verify", "s")["has_results"])
        saved = self.read("s/report.json")
        report = self.json("study", "analyze", "s")
        self.assertEqual(report["status"], saved["status"])
        for key in ("estimate", "low", "high"):
            self.assert_near(report["ratio"][key], saved["ratio"][key], 1e-9)

    def as_on_windows(self, folder):
        for path in (self.folder / folder).iterdir():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))

    def test_line_endings_are_no_tampering(self):
        self.study("analyze", "s")
        shutil.copytree(self.folder / "s", self.folder / "plain")
        self.as_on_windows("s")
        result = self.json("study", "verify", "s")
        self.assertEqual(result["digest"], (FIXTURE / "protocol.sha256").read_text()[:64])
        self.assertIn("CR LF", result["warnings"][0])
        for source, target in (("s", "plain"), ("plain", "s")):
            self.study("note", source, "a note")
            self.assertEqual(self.json("study", "merge", target, source)["entries_added"], 1)
            self.study("verify", target)
        protocol = self.folder / "s/protocol.json"
        protocol.write_bytes(protocol.read_bytes().replace(b"Is energy", b"Is power"))
        self.assertIn("protocol.json:3: ", self.study("verify", "s", status=1).stderr)

    def test_a_later_note_is_no_tampering(self):
        self.study("note", "s", "<script>\x1b[2J")
        self.assertIn("lacks the 1 newest log entry", self.study("verify", "s").stderr)
        self.assertNotIn("\x1b", self.study("analyze", "s").stdout)
        self.assertIn("&lt;script&gt;", (self.folder / "s/report.html").read_text())

    def test_names_the_first_change_to_a_log(self):
        def edit(line):
            return line.replace('"time_s":0', '"time_s":1')

        changes = {
            ":4: entry 4 was edited": lambda x: [*x[:3], edit(x[3]), *x[4:6], *x[7:]],
            ":5: the chain is broken: entry 4": lambda x: [*x[:3], sealed(edit(x[3])), *x[4:]],
            ":4: entry 4 was removed": lambda x: x[:3] + x[4:],
            ":4: entries were reordered": lambda x: [*x[:3], x[4], x[3], *x[5:]],
            ":5: entry 4 was inserted": lambda x: x[:4] + x[3:],
            ":8: entry 8 was removed, and all after it": lambda x: x[:7],
            ":38: entry 38 was cut short": lambda x: [*x[:-1], x[-1].rstrip()],
            ":2: this line is over 16 MiB": lambda x: [x[0], "x" * 2**24, *x[1:]],
            ":1: entry 1 was removed": lambda x: None,
        }
        for part, change in changes.items():
            self.caught(SHARD, change, SHARD + part)
        self.caught("log.head", lambda x: None, "log.head was removed")

    def test_names_a_change_to_any_other_file(self):
        def replacing(old, new):
            return lambda lines: [line.replace(old, new) for line in lines]

        self.caught("protocol.json", replacing("Is energy", "Is power"), "protocol.json:3: ")
        self.caught("protocol.sha256", lambda x: ["0" * 64], "protocol.sha256 was edited")
        self.caught("windows.csv", lambda x: x[:5] + x[6:], "windows.csv:6: ")
        self.caught("controls.csv", lambda x: x + x[1:2], "controls.csv:")
        self.caught("report.json", replacing('e-10, "low', 'e-11, "low'), "].j_per_flop was edited")
        self.caught("report.json", replacing('"supported"', '"refuted"'), "hypotheses[0].decision")
        self.caught("report.json", lambda x: None, "report.json was removed")
        self.study("analyze", "s")
        self.caught("report.html", replacing("dense", "dance"), "report.html was edited")
