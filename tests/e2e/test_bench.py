"""wattle bench on fake machines, whose counters the commands themselves advance."""

import contextlib
import csv
import os
import pty
import threading

from machines import MachineTest

FIXED = ("bench", "--window", 0, "--warmup", 0)


def spend(counter, amount):
    """Shell that adds to a counter."""
    return f"read n < {counter}; echo $((n + {amount})) > next; mv next {counter}"


class BenchTest(MachineTest):
    def lines(self, name):
        return (self.folder / name).read_text().splitlines()

    def rivals(self):
        """Arguments for two commands that use 2 J and 1 J."""
        package = self.zone("intel-rapl:0", "package-0")
        return "--name", "old", "--name", "new", spend(package, 2 * 10**6), spend(package, 10**6)


class Verdict(BenchTest):
    def test_it_stops_once_precise_and_compare_agrees_from_its_csv(self):
        document = self.json(*FIXED, *self.rivals(), "--budget", "1h", "--csv", "runs.csv")
        self.assertEqual((document["stopped"], len(document["runs"])), ("precision", 20))
        self.assertEqual([tool["energy_j"]["mean"] for tool in document["tools"]], [2, 1])
        verdict = document["comparisons"][0]
        self.assertEqual((verdict["candidate"], verdict["metric"]), ("new", "energy_j"))
        self.assert_near(verdict["suite"]["ratio"], 0.5, 1e-6)
        again = self.json("compare", "runs.csv")["comparisons"][0]
        self.assertEqual((again["candidate"], again["suite"]), ("new", verdict["suite"]))

    def test_compare_finds_it_in_the_store(self):
        self.wattle(*FIXED, "--runs", 3, *self.rivals())
        document = self.json("compare", "--bench", "last")
        self.assertEqual(document["baseline"], "old")
        self.assert_near(document["comparisons"][0]["suite"]["ratio"], 0.5, 1e-6)

    def test_drift_and_outliers_are_warned_of(self):
        package = self.zone("intel-rapl:0", "package-0")
        costs = {
            "last third of the runs cost": "1000000 + 100000 * i",
            "far more than usual": "1000000 + (i == 8) * 9000000",
        }
        for words, cost in costs.items():
            self.write("log", "")
            command = f"echo >> log; i=$(wc -l < log); {spend(package, cost)}"
            warnings = str(self.json(*FIXED, "--runs", 15, command)["warnings"])
            self.assertEqual([known for known in costs if known in warnings], [words])

    def test_the_answer_comes_first(self):
        text = self.wattle(*FIXED, "--runs", 3, *self.rivals(), "--html", "page.html").stdout
        self.assertRegex(text.splitlines()[0], r"new uses 50(\.0)?% less energy than old")
        self.assertRegex(text, r"old +2.00 J")
        self.assertIn("Every run, in the order run", (self.folder / "page.html").read_text())

    def test_the_total_is_said_once_and_in_the_metric_asked_for(self):
        plan = (*FIXED, "--runs", 3, "--problems", "a,b", "--metric", "time_s")
        text = self.wattle(*plan, "true {problem}", "test {problem}").stdout
        self.assertRegex(text.splitlines()[0], r"(less|more|much) time .* over all the problems")
        self.assertNotRegex(text, "On exactly these|this is CPU time")
        text = self.wattle(*FIXED, "--runs", 3, "--metric", "cpu_j", self.rivals()[-1]).stdout
        self.assertIn("uses 1.00 J of cpu_j a run", text)
        self.wattle(*FIXED, "--runs", 1, "--metric", "gpu_j", "true", status=2)

    def test_each_problem_has_a_row_in_the_order_given(self):
        package = self.zone("intel-rapl:0", "package-0")
        commands = spend(package, "{problem} * 1000000"), spend(package, 2 * 10**6)
        plan = (*FIXED, "--name", "old", "--name", "new", *commands, "--html", "page.html")
        few = (*plan, "--runs", 2, "--problems", "8,1,4", "--outcome", "echo {problem}")
        text = self.wattle(*few).stdout
        self.assertRegex(text, r"\n +8 +8.00 J +2.00 J +0.250\n +1 +1.00 J +2.00 J +2.00\n +4 ")
        self.assertRegex(text, r"outcome of a run.*\n +8 +8\S* +8\S* +1.00\n")
        self.assertIn("3 problems, 12 runs", text)
        self.assertNotIn("pairs", text)
        text = self.wattle(*few, "--baseline", "new").stdout
        self.assertRegex(text, r"old ratio\n +8 +8.00 J +2.00 J +4.00\n")
        many = ",".join(map(str, range(1, 14)))
        self.assertNotIn("of a run", self.wattle(*plan, "--runs", 1, "--problems", many).stdout)
        self.assertIn("13.0 J", (self.folder / "page.html").read_text())

    def test_sentences_name_the_programs_where_those_tell_the_commands_apart(self):
        cases = {
            ("true a", "echo b"): ("echo", "true"),
            ("true a", "true b"): ("true b", "true a"),
            ("true a", "env echo b"): ("env echo b", "true a"),
            ("true a", "echo b | cat"): ("echo b | cat", "true a"),
            ("--name", "x 1", "--name", "y 2", "true", "echo"): ("y 2", "x 1"),
        }
        for args, (candidate, baseline) in cases.items():
            text = self.wattle(*FIXED, "--runs", 2, "--metric", "time_s", *args).stdout
            self.assertIn(f"{candidate} takes ", text)
            self.assertRegex(text, rf"(than|as) {baseline} (on|in) ")
        document = self.json(*FIXED, "--runs", 2, "true a", "echo b")
        self.assertEqual(document["comparisons"][0]["candidate"], "echo b")

    def test_a_regression_fails_the_gate(self):
        gated = (*FIXED, "--runs", 4, *self.rivals(), "--fail-if-worse", "5%")
        self.wattle(*gated)
        self.wattle(*gated, "--baseline", "new", status=4)

    def test_one_command_gets_its_own_figure(self):
        text = self.wattle(*FIXED, "--runs", 3, "--name", "old", self.rivals()[-2]).stdout
        self.assertIn("old uses 2.00 J a run", text)

    def test_with_no_sensor_it_compares_cpu_time_and_says_so(self):
        result = self.wattle("bench", "--runs", 3, "true", "true", "--csv", "runs.csv")
        self.assertIn("No sensor measured energy", result.stdout)
        self.assertNotRegex(result.stdout + self.wattle("compare", "runs.csv").stdout, r"\d \w?J")
        document = self.json("bench", "--runs", 3, "true", "true")
        self.assertFalse(document["measured"])
        self.assertEqual(document["comparisons"][0]["metric"], "cpu_time_s")
        self.assertEqual(document["comparisons"][0]["candidate"], "true (2)")
        self.assertEqual({run["energy_j"] for run in document["runs"]}, {None})
        self.wattle("compare", "runs.csv")
        self.wattle("bench", "--require-sensor", "touch ran", status=3)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_command_shorter_than_the_sensor_is_repeated_within_a_window(self):
        """The counter steps by 30 J once in five runs, so a run alone would see 0 or 30 J."""
        counter = self.gpu()
        step = (
            f"echo >> ticks; [ $(($(wc -l < ticks) % 5)) != 0 ] || {{ {spend(counter, 30000)}; }}"
        )
        document = self.json("bench", "--runs", 1, f"sleep 0.02; {step}")
        (run,) = document["runs"]
        self.assertGreaterEqual(run["time_s"] * run["repeats"], 1.999)
        self.assertEqual(len(self.lines("ticks")), 1 + run["repeats"])
        for energy_j in (run["energy_j"], run["gpu_j"], run["domains"][0]["energy_j"]):
            self.assertAlmostEqual(energy_j, 6, delta=30 / run["repeats"])
        self.assertNotIn("too short", str(document["warnings"]))

    def test_a_gpu_can_be_left_out(self):
        self.gpu(power_mw=100000)
        rows = self.rows("bench", "--runs", 1, "--gpus", "none", "--window", 0, *self.rivals())
        self.assertEqual([(row["energy_j"], row["gpu_j"]) for row in rows], [("2", ""), ("1", "")])


class Order(BenchTest):
    def order(self, *args):
        return "".join(row["tool"] for row in self.rows("bench", "--runs", 12, *args))

    def test_blocks_are_whole_shuffled_and_seeded(self):
        commands = [word for name in "abc" for word in ("--name", name, f"echo {name} >> log")]
        order = self.order(*commands, "--warmup", 2)
        self.assertEqual("".join(self.lines("log")), "abcabc" + order)
        blocks = [order[i : i + 3] for i in range(0, 36, 3)]
        self.assertEqual({"".join(sorted(block)) for block in blocks}, {"abc"})
        self.assertGreater(len(set(blocks)), 3)
        self.assertEqual(self.order(*commands), order)
        self.assertNotEqual(self.order(*commands, "--seed", 1), order)

    def test_prepare_and_outcome_surround_each_run_unmeasured(self):
        package = self.zone("intel-rapl:0", "package-0")
        rows = self.rows(
            *("bench", "--runs", 2, "--problems", "3, 5", "--name", "x"),
            *("--prepare", f"echo prepare $WATTLE_TOOL >> log; {spend(package, 10**6)}"),
            *("--outcome", f"{spend(package, 10**6)}; echo outcome >> log; wc -c out"),
            f"echo run >> log; head -c {{problem}} /dev/zero > out; {spend(package, 10**5)}",
        )
        self.assertEqual(
            sorted((row["problem"], row["outcome"], row["energy_j"]) for row in rows),
            [("3", "3", "0.1")] * 2 + [("5", "5", "0.1")] * 2,
        )
        run = ["prepare x", "run"]
        self.assertEqual(self.lines("log"), [*run, *run, "outcome"] * 2 + [*run, "outcome"] * 2)

    def test_the_budget_ends_it(self):
        document = self.json("bench", "--budget", "50ms", "sleep 0.05", "true")
        self.assertEqual((document["stopped"], len(document["runs"])), ("budget", 2))

    def test_shards_merge_into_the_whole(self):
        plan = (
            *FIXED,
            "--runs",
            4,
            "--problems",
            "1,2",
            "--prepare",
            ": {problem}",
            *self.rivals(),
        )
        key = lambda rows: [(r["block"], r["problem"], r["tool"], r["energy_j"]) for r in rows]  # noqa: E731
        for shard in range(3):
            self.wattle(*plan, "--shard", f"{shard}/3", "--csv", f"{shard}.csv")
        merged = self.rows("bench", "--merge", "2.csv", "0.csv", "1.csv")
        self.assertEqual(key(merged), key(self.rows(*plan)))
        header, *runs = self.lines("0.csv")
        resaved = "\r\n".join([header.title(), *runs]).replace(",", ";").replace(".", ",")
        self.write("0.csv", f"\ufeff{resaved}")
        document = self.json("bench", "--merge", "1.csv", "0.csv")
        self.assert_near(document["comparisons"][0]["suite"]["ratio"], 0.5, 1e-6)
        self.assertEqual((document["baseline"], document["missing_shards"]), ("old", [2]))
        self.assertIn("shard 2 of 3 is missing", document["warnings"])
        self.refused(["bench", "--merge", "1.csv", "1.csv"], "1.csv:2", "each shard once")
        self.wattle("bench", "--shard", "2/3", "true", "--csv", "other.csv")
        self.refused(["bench", "--merge", "1.csv", "other.csv"], "other.csv:2", "one benchmark")


class Text(BenchTest):
    NAMES = ("$(touch x)", "=cmd()", "<script>", "a 'b' \"c\"", "*", "a\nb", "\x1b[2J", "a,b")

    def test_problems_stay_text_with_a_shell_and_without(self):
        problems = [word for name in self.NAMES for word in ("--problem", name)]
        for folder, command in (("a", "touch a/{problem}"), ("b", ": > 'b/{problem}'")):
            (self.folder / folder).mkdir()
            result = self.wattle("bench", "--runs", 1, *problems, command, "--csv", "runs.csv")
            self.assertCountEqual(os.listdir(self.folder / folder), self.NAMES)
            self.assertNotIn("\x1b", result.stdout + self.wattle("runs").stdout)
        self.assertFalse((self.folder / "x").exists())
        with open(self.folder / "runs.csv", newline="") as file:
            self.assertIn("'=cmd()", [row["problem"] for row in csv.DictReader(file)])
        self.assertEqual({run["problem"] for run in self.json("runs")["runs"]}, set(self.NAMES))
        self.refused(["bench", *problems, "sh -c 'wc {problem}'"], "second shell")

    def test_the_files_of_a_wildcard_are_not_run_as_commands(self):
        files = [self.write(name, "").name for name in ("a.txt", "touch ran")]
        self.refused(["bench", "--problems", *files, "wc {problem}"], "--problems-from -")
        self.assertFalse((self.folder / "ran").exists())
        plan = ("bench", "--runs", 1, "--problems-from", "-", "wc {problem}")
        rows = self.rows(*plan, stdin="\n".join(files))
        self.assertCountEqual([row["problem"] for row in rows], files)

    def test_a_list_from_windows_is_read(self):
        self.write("list.txt", "\ufeffa b\r\n\r\nc,d\r\n".encode())
        rows = self.rows("bench", "--runs", 1, "--problems-from", "list.txt", "true {problem}")
        self.assertCountEqual([row["problem"] for row in rows], ["a b", "c,d"])

    def test_output_is_discarded_unless_asked_for(self):
        plan = ("bench", "--runs", 1, "--name", "n", "echo OUT; echo ERR >&2; cat")
        result = self.wattle(*plan, stdin="IN")
        self.assertNotRegex(result.stdout + result.stderr, "OUT|ERR|IN|\r")
        result = self.wattle(*plan, "--show-output")
        self.assertEqual((result.stdout.count("OUT"), result.stderr.count("ERR")), (2, 2))
        self.assertEqual(len(self.json(*plan, "--show-output")["runs"]), 1)

    def test_progress_goes_to_a_terminal(self):
        self.env["TERM"] = "xterm"
        ours, theirs = pty.openpty()
        shown = []

        def read():
            with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
                shown.extend(iter(lambda: terminal.read(4096), b""))

        reader = threading.Thread(target=read)
        reader.start()
        self.wattle("bench", "--runs", 3, "sleep 0.11", stderr=theirs)
        os.close(theirs)
        reader.join()
        self.assertRegex(b"".join(shown).decode(), r"\[=+ +\] \d+:\d\d left  run 3.*sleep 0.11")

    def test_mistakes_are_refused_before_anything_runs(self):
        cases = {
            ("touch {problem}",): "--problems",
            ("--problems", "a,b", "touch ran"): "no command uses them",
            ("--problems", "a,a", "touch {problem}"): "given twice",
            ("--name", "a", "touch ran", "true"): "1 time for 2 commands",
            ("--runs", 0, "touch ran"): "--runs",
            ("--runs", 5, "--precision", "1%", "touch ran"): "--runs alone",
            ("--precision", 2, "touch ran"): "5% or 0.05",
            ("--budget", "soon", "touch ran"): "not a time",
            ("--shard", "5/4", "touch ran"): "not a shard",
            ("--shard", "1/4", "--runs", 2, "touch ran"): "--runs 4",
            ("--baseline", "tru", "touch ran", "true"): "true",
            ("--metric", "gpu", "touch ran"): "gpu_j",
            ("--label", "energy_j=1", "touch ran"): "label",
            ("--resume", "--no-store", "touch ran"): "--resume",
            ("--", "touch", "-c", "ran"): "in quotes",
            ("touch ran", " "): "a command must",
        }
        for args, words in cases.items():
            with self.subTest(args):
                self.refused(["bench", *args], words)
        self.assertFalse((self.folder / "ran").exists())
