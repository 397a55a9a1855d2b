"""Studies under faults: nothing finished is lost, the folder verifies, and no worker is left."""

import functools
import os
import random
import resource
import shutil
import signal
import time

from faults import stepped_clock
from processes import is_running, processes_in, wait_for
from studies import FIXTURE, PLANTED_RATIO, StudyTest

# The sensors' check and a block take 8 requests to run, so this is in the second block's families.
IN_BLOCK_2 = 11


def disk_with(room):
    """For preexec_fn: no file grows beyond that many bytes."""

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return limit_files


class Running(StudyTest):
    def test_resumes_after_a_crash(self):
        self.frozen(blocks=3)
        process, load = self.stalled_run(at=12)  # the sensors' check, a block, and 3 windows
        self.assertIn("another run", self.study("run", "s", "--shard", "2/3", status=1).stderr)
        self.study("note", "s", "the door was open")
        process.kill()
        wait_for(lambda: not is_running(load))
        before = (self.folder / "s/log.jsonl").read_text()
        self.write("s/log.jsonl", before + '{"entry":18,"ty')
        self.assertIn("part of a line", self.study("verify", "s").stderr)
        self.assertEqual(self.json("study", "analyze", "s")["status"], "measurement")

        report = self.json("study", "run", "s")
        self.assertTrue((self.folder / "s/log.jsonl").read_text().startswith(before))
        kinds = [deviation["type"] for deviation in report["deviations"]]
        self.assertEqual(kinds, ["note", "repair", "interruption"])
        self.assertEqual((report["blocks"], report["windows"]), (3, 15))
        left_out = [row["block"] for row in self.table("s/windows.csv") if row["excluded"]]
        self.assertEqual(left_out, ["2", "2"])
        self.study("verify", "s")

    def test_kills_at_random_moments(self):
        self.frozen(blocks=8, window_s=[0.002], idle_s=0.002)
        log = self.folder / "s/log.jsonl"
        moments = random.Random(1)
        for _ in range(8):
            before = log.read_bytes()
            size = len(before) + moments.randrange(8000)
            process = self.start("study", "run", "s", "--time-only")
            wait_for(lambda p=process, s=size: p.poll() == 0 or log.stat().st_size >= s)
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            wait_for(lambda: not processes_in(self.folder))
            self.assertTrue(log.read_bytes().startswith(before[: before.rindex(b"\n")]))
            self.study("verify", "s")
        report = self.json("study", "run", "s", "--time-only")
        self.assertEqual((report["blocks"], report["windows"]), (8, 40))
        self.assertTrue(report["criteria"][0]["held"], "each block counts once")
        self.assertEqual(self.study("verify", "s").stderr, "")

    def test_a_lost_gpu_stops_it_and_costs_no_block(self):
        self.frozen(blocks=3)
        self.env.update(FAKE_STUDY_LOST="lost", FAKE_STUDY_AT=f"{IN_BLOCK_2} touch lost")
        self.assertIn("stopped answering", self.study("run", "s", status=3).stderr)
        (self.folder / "lost").unlink()
        del self.env["FAKE_STUDY_AT"]
        report = self.json("study", "run", "s")
        self.assertEqual((report["blocks"], report["windows"]), (3, 15))
        self.assertEqual([entry["type"] for entry in report["deviations"]], ["interruption"])

    def test_a_stepped_clock_changes_only_the_stamps(self):
        clock = stepped_clock(self)
        self.env.update(clock.env)
        self.frozen()
        clock.step(10**6)
        self.env["FAKE_STUDY_AT"] = f"{IN_BLOCK_2} {clock.shell(-(10**6))}"
        report = self.json("study", "run", "s")
        frozen, started, *_, finished = (entry["time"] for entry in self.entries())
        self.assertTrue(finished < frozen < started)
        self.assertTrue(all(0 < float(row["time_s"]) < 100 for row in self.table("s/windows.csv")))
        self.assert_near(report["ratio"]["estimate"], PLANTED_RATIO, 0.25)
        self.assertEqual(self.study("verify", "s").stderr, "")

    def test_closed_pipes_cost_no_results(self):
        self.frozen(window_s=[0.002], idle_s=0.002)
        process = self.start("study", "run", "s", "--time-only")
        process.stdout.close()
        process.stderr.close()
        process.wait(timeout=100)
        self.assertTrue(self.json("study", "verify", "s")["has_results"])

    def test_a_load_that_dies_or_babbles_leaves_nothing_running(self):
        self.frozen()
        for command, part in (
            ("kill -9 $PPID", "ended without a reply, by signal 9"),
            ("echo hello", 'replied "hello", which is not'),
        ):
            self.env["FAKE_STUDY_AT"] = f"1 sleep 600 <&- >&- & {command}"
            self.assertIn(part, self.study("run", "s", "--time-only", status=1).stderr)
            wait_for(lambda: not processes_in(self.folder))

    def test_a_kill_leaves_nothing_that_a_load_started(self):
        self.frozen()
        self.env["FAKE_STUDY_AT"] = "1 touch started; sleep 600"
        process = self.start("study", "run", "s", "--time-only")
        wait_for((self.folder / "started").exists)
        process.kill()
        wait_for(lambda: not processes_in(self.folder))

    def test_what_a_command_leaves_running_is_ended(self):
        self.of_commands("sleep 600 &", window_s=[0.001], idle_s=0.001)
        self.study("run", "s", "--time-only")
        wait_for(lambda: not processes_in(self.folder))

    def of_commands(self, command, **changes):
        names = ("a", "b", "reference")
        words = [
            w for name in names for w in ("--family", name, "--command", command, "--flops", 1)
        ]
        self.frozen(*words, **changes)

    def hanging(self, **changes):
        """A study of commands that hang in a process of their shell's making, deaf to signals."""
        self.of_commands("trap '' TERM; sleep 600 & echo $! > new; mv new pid; wait", **changes)
        process = self.start("study", "run", "s", "--time-only")
        wait_for((self.folder / "pid").exists)
        return process, int((self.folder / "pid").read_text())

    def test_a_kill_leaves_no_part_of_a_command(self):
        process, sleeper = self.hanging()
        process.kill()
        wait_for(lambda: not is_running(sleeper))

    def test_a_signal_leaves_no_part_of_a_command(self):
        process, sleeper = self.hanging()
        process.terminate()
        self.assertIn("signal 15", process.communicate(timeout=100)[1])
        wait_for(lambda: not is_running(sleeper))

    def test_a_command_that_hangs(self):
        process, sleeper = self.hanging(timeout_s=5)
        self.assertIn("timeout_s", process.communicate(timeout=100)[1])
        wait_for(lambda: not is_running(sleeper))
        self.assertEqual(self.entries()[-1]["type"], "interruption")

    def test_a_load_that_hangs(self):
        self.frozen(timeout_s=5)
        process, load = self.stalled_run(at=3)
        self.assertIn("timeout_s", process.communicate(timeout=100)[1])
        self.assertFalse(is_running(load))

    def test_nohup_keeps_it_going(self):
        self.of_commands("kill -HUP $PPID", window_s=[0.001], idle_s=0.001)
        for action, status in ((signal.SIG_DFL, 1), (signal.SIG_IGN, 0)):
            inherit = functools.partial(signal.signal, signal.SIGHUP, action)
            self.study("run", "s", "--time-only", status=status, preexec_fn=inherit)
        texts = [entry["text"] for entry in self.entries() if entry["type"] == "interruption"]
        self.assertEqual(texts, ["stopped by signal 1 (Hangup)"])

    def test_a_signal_stops_it_with_a_word(self):
        self.frozen()
        process, load = self.stalled_run(at=3)
        process.terminate()
        self.assertIn("What was measured is kept", process.communicate(timeout=100)[1])
        self.assertFalse(is_running(load))
        self.assertIn("signal 15", self.entries()[-1]["text"])

    def test_a_full_disk_leaves_a_whole_log(self):
        self.frozen()
        room = os.path.getsize(self.folder / "s/log.jsonl") + 2000
        result = self.study("run", "s", status=1, preexec_fn=disk_with(room))
        self.assertIn("cannot write s/log.jsonl", result.stderr)
        self.assertEqual(self.study("verify", "s").stderr, "")
        self.assertEqual(self.json("study", "run", "s")["blocks"], 2)


class Saving(StudyTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in (self.folder / "s").iterdir()}

    def test_a_full_disk_keeps_the_last_results_whole(self):
        self.frozen(blocks=3, window_s=[0.005], idle_s=0.005)
        self.study("run", "s", "--time-only", "--shard", "1/2")
        self.study("analyze", "s")
        self.study("run", "s", "--time-only", "--shard", "2/2")
        before = self.contents()
        room = len(before["report.html"]) // 2  # enough for the tables, which come first
        result = self.study("analyze", "s", status=1, preexec_fn=disk_with(room))
        self.assertIn("cannot write s/report.html", result.stderr)
        self.assertEqual(self.contents(), before)
        self.study("verify", "s")

    def test_an_analysis_cut_short_is_no_tampering(self):
        shutil.copytree(FIXTURE, self.folder / "s")
        (self.folder / "s/windows.csv").rename(self.folder / "s/windows.csv.new")
        self.assertIn("cut short", self.study("verify", "s").stderr)
        self.study("analyze", "s")
        (self.folder / "s/windows.csv").unlink()
        self.assertIn("windows.csv", self.study("verify", "s", status=1).stderr)

    def test_analyses_at_once_take_turns(self):
        shutil.copytree(FIXTURE, self.folder / "s")
        for process in [self.start("study", "analyze", "s") for _ in range(4)]:
            stderr = process.communicate(timeout=100)[1]
            self.assertEqual(process.returncode, 0, stderr)
        self.study("verify", "s")

    def test_a_freezing_that_failed_leaves_a_draft(self):
        self.study("init", "s", "--quick")
        self.study("freeze", "s", status=1, preexec_fn=disk_with(500))
        self.write("s/log.jsonl", '{"entry":1,"ty')
        self.write("s/protocol.json", {**self.read("s/protocol.json"), "blocks": 7})
        self.study("freeze", "s")
        self.assertEqual([entry["type"] for entry in self.entries()], ["freeze"])
        self.study("verify", "s")

    def test_a_full_disk_under_a_note_or_a_merge(self):
        shutil.copytree(FIXTURE, self.folder / "s")
        shutil.copytree(FIXTURE, self.folder / "node")
        self.study("note", "node", "x" * 1000)
        before = self.contents()
        full = disk_with(len(before["log.jsonl"]) + 500)
        self.study("note", "s", "x" * 1000, status=1, preexec_fn=full)
        self.study("merge", "s", "node", status=1, preexec_fn=full)
        self.assertEqual(self.contents(), before)
        self.assertEqual(self.json("study", "merge", "s", "node")["entries_added"], 1)
