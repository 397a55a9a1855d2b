"""What compare makes of tables as they come, and of their flaws."""

from collections import Counter

from compare_support import CompareTest, csv_text, long_rows, scattered
from support import DATA, needs_data

PAIRS = scattered(8)
PARTS = "problem,tool,cpu_j,dram_j,gpu_j"


class Shapes(CompareTest):
    def assert_as_long(self, *args):
        c = self.first(*args)
        expected = self.first(self.table(long_rows(PAIRS), name="long.csv"))
        self.assertEqual((c["candidate"], c["pairs"]), ("gpu", 8))
        self.assert_near(c["ratio"]["low"], expected["ratio"]["low"], 1e-7)
        return c

    def test_wide_tables(self):
        rows = [(f"p{i}", *pair) for i, pair in enumerate(PAIRS)]
        for header in (
            "problem,cpu_j,gpu_j",
            "problem,cpu,gpu",
            "name,energy_j_cpu,energy_j_gpu",
            "Program,cpu energy (kJ),gpu energy (kJ)",
            "problem,cpu_cpu_j,gpu_cpu_j",
        ):
            with self.subTest(header):
                self.assert_as_long(self.table(rows, header))
        self.assert_as_long(self.table(PAIRS, "cpu_j,gpu_j"))

    def test_a_wide_table_with_several_metrics_and_an_outcome(self):
        header = "problem,cpu_only_j,cpu_gpu_j,cpu_only_ms,cpu_gpu_s,cpu_only_bugs,cpu_gpu_bugs"
        name = self.table([(p, 10, 5, 2000, 1, 1, 2) for p in "xyz"], header)
        rows = self.rows("compare", name, "--outcome", "bugs")
        self.assertEqual(
            [(r["candidate"], r["metric"], r["per_outcome_ratio"]) for r in rows],
            [("cpu_gpu", "energy_j", "0.25"), ("cpu_gpu", "time_s", "0.25")],
        )

    def test_a_file_a_tool_in_different_units(self):
        self.table([(f"p{i}", a) for i, (a, _) in enumerate(PAIRS)], "problem,energy_j", "cpu.csv")
        rows = [(b / 1000, f"p{i}") for i, (_, b) in enumerate(PAIRS)]
        self.assert_as_long("cpu.csv", self.table(rows[::-1], "Energy (kJ),Problem", "gpu.csv"))

    def test_one_tool_before_and_after(self):
        for side, name in enumerate(["cpu.csv", "gpu.csv"]):
            self.table([(i, "zstd", pair[side]) for i, pair in enumerate(PAIRS)], name=name)
        self.assert_as_long("cpu.csv", "gpu.csv")

    def test_shards_are_pooled_and_so_is_their_concatenation(self):
        rows = long_rows(PAIRS)
        self.assert_as_long(self.table(rows[:6], name="1.csv"), self.table(rows[6:], name="2.csv"))
        joined = "".join(csv_text("problem,tool,energy_j", part) for part in (rows[:6], rows[6:]))
        self.assert_as_long(self.write("joined.csv", joined))

    def test_other_names_for_the_columns(self):
        name = self.table(long_rows(PAIRS), "kernel,device,joules used")
        self.refused(["compare", name], 'no column "tool"', "--group", "kernel, device")
        self.assert_as_long(name, "--group", "device", "--metric", "joules used")
        self.assertIn(
            'paired by "kernel"',
            self.warnings(name, "--group", "device", "--metric", "joules used"),
        )

    def test_no_header(self):
        for side, name in enumerate(["cpu.csv", "gpu.csv"]):
            self.write(name, "".join(f"p{i} ; 7 ; {p[side]}\n" for i, p in enumerate(PAIRS)))
        self.refused(["compare", "cpu.csv", "gpu.csv"], "cpu.csv: has no header", "--columns")
        self.refused(["compare", "cpu.csv", "--columns", "problem"], "has 3 columns")
        self.assert_as_long("cpu.csv", "gpu.csv", "--columns", "problem,,energy_j")

    def test_runs_from_the_store(self):
        env = {"WATTLE_STORE": str(self.folder / "runs.db"), "WATTLE_SYSFS": str(self.folder)}
        self.wattle("compare", "--store", env=env, status=2)
        for tool in "ababc":
            self.wattle("run", "--tool", tool, "--", "true", env=env)
        document = self.json("compare", "--where", "tool=a|b", "--metric", "time_s", env=env)
        self.assertEqual(sorted(document["ranking"]), ["a", "b"])
        self.assertEqual(document["comparisons"][0]["pairs"], 2)


class Metrics(CompareTest):
    def test_only_parts_that_do_not_overlap_are_summed(self):
        rows = [(p, t, 10 * k, 9, 10 * k, 2, 1) for p in "xyz" for t, k in (("a", 1), ("b", 2))]
        name = self.table(rows, "problem,tool,package0_j,core_j,package1_j,DRAM (J),time_s")
        document = self.json("compare", name)
        self.assertEqual(document["total_of"], ["package0_j", "package1_j", "dram_j"])
        self.assertEqual(len(document["comparisons"]), 6)
        self.assert_near(document["comparisons"][0]["suite"]["ratio"], 42 / 22, 1e-12)
        self.assertIn("the sum package0_j + package1_j + dram_j", self.text(name))

    def test_a_part_that_one_tool_does_not_use_is_described(self):
        for unused in 0, "":
            rows = [r for p in "xyz" for r in ((p, "cpu", 9, 1, unused), (p, "gpu", 2, 1, 2))]
            document = self.json("compare", self.table(rows, PARTS))
            self.assertEqual(
                [c["metric"] for c in document["comparisons"]], ["energy_j", "cpu_j", "dram_j"]
            )
            self.assertEqual(document["comparisons"][0]["suite"]["ratio"], 0.5)
            self.assertEqual(document["not_compared"][0]["candidate_use"]["total"], 6)
            self.assertEqual(document["flaws"], [])
            self.assertRegex(self.text("runs.csv"), "gpu_j has no ratio.*gpu uses 6.00 J")

    def test_a_part_that_was_not_read_for_one_tool_is_in_no_total(self):
        rows = [r for p in "xyz" for r in ((p, "a", 9, "", 1), (p, "b", 4, 50, 1))]
        self.assertEqual(self.first(self.table(rows, PARTS))["suite"]["ratio"], 0.5)
        self.assertIn("a has no readings of dram_j", self.warnings("runs.csv"))

    def test_without_a_sensor_it_compares_cpu_time_and_says_so(self):
        header = "problem,tool,time_s,cpu_time_s,energy_j,cpu_j,estimated_energy_j"
        name = self.table([(p, t, e, e, "", "", 9 * e) for p, t, e in long_rows(PAIRS)], header)
        metrics = [row["metric"] for row in self.rows("compare", name)]
        self.assertEqual(metrics, ["cpu_time_s", "estimated_energy_j", "time_s"])
        self.assertRegex(self.text(name), "No measured energy.*CPU time.*is an estimate")


class Flaws(CompareTest):
    def test_impossible_readings_are_named_and_left_out(self):
        clean = self.first(self.pairs(PAIRS))
        for cell, words in (-262000, "negative"), (0, "of zero"), ("n/a", "missing"):
            name = self.table([*long_rows(PAIRS), ("p3", "gpu", cell)])
            self.assertEqual(self.first(name), clean)
            self.assertRegex(self.warnings(name), f"left out 1 .*{words}.*runs.csv:18: gpu on p3")

    def test_a_bad_part_spoils_its_total(self):
        rows = [r for p in "xyz" for r in ((p, "a", 8, 1, 1), (p, "b", 3, 1, 1))]
        c = self.first(self.table([*rows, ("x", "b", 0, 1, 1), ("y", "b", 300, -1, 1)], PARTS))
        self.assertEqual(c["suite"]["ratio"], 0.5)

    def test_words_are_refused_unless_dropped(self):
        name = self.table([*long_rows(PAIRS), ("p3", "gpu", "timeout")])
        self.refused(["compare", name], 'runs.csv:18: energy_j is "timeout"', "--drop-incomplete")
        self.assertIn("runs.csv:18", self.warnings(name, "--drop-incomplete"))

    def test_a_word_at_the_top_does_not_hide_a_wide_column(self):
        name = self.table([("x", "#REF!", 1), ("y", 2, 1), ("z", 2, 1)], "problem,a_j,b_j")
        self.refused(["compare", name], "runs.csv:2", "#REF!")

    def test_a_total_row_and_a_misspelled_tool_are_named(self):
        name = self.table(
            [*long_rows(PAIRS), ("Total", "cpu", 9), ("Total", "gpu", 9), ("p1", "GPU", 1e9)]
        )
        self.assertEqual(self.first(name)["pairs"], 8)
        self.assertRegex(
            self.warnings(name), '(?s)"gpu" and "GPU".*summary of the others: runs.csv:18'
        )

    def test_a_missing_side_is_named_and_counted(self):
        name = self.table(
            [*long_rows(PAIRS), ("left", "cpu", 1), ("right", "gpu", 1), ("", "gpu", 1)]
        )
        c = self.first(name)
        self.assertEqual((c["pairs"], c["unpaired"]), (8, ["left", "right"]))
        self.assertRegex(self.warnings(name), "2 problems with a side missing.*: left, right")
        self.assertIn("without a tool or a problem: runs.csv:20", self.warnings(name))

    def test_failed_runs_are_left_out_but_a_cold_start_is_not(self):
        rows = [("p", "a", 100, 5, 0)] * 3 + [("p", "a", 0.1, 0.002, 0), ("p", "a", 90, 4, 1)]
        rows += [("p", "b", 4, 0.2, 0)] * 4 + [("p", "b", 84, 4, 0)]
        name = self.table(rows, "problem,tool,energy_j,time_s,exit_status")
        document = self.json("compare", name)
        self.assert_near(document["comparisons"][0]["suite"]["ratio"], 0.2, 1e-12)
        self.assertEqual(
            [(f["kind"], f["line"], f["left_out"]) for f in document["flaws"]],
            [("exited", 6, True), ("failed", 5, True), ("stray", 11, False)],
        )
        self.assertNotIn("plainly", self.warnings(name, "--trust-runs"))

    def test_refusals(self):
        name = self.pairs(PAIRS)
        for flags, part in (
            (["--baseline", "gpo"], "did you mean gpu?"),
            (["--metric", "energi_j"], 'the nearest is "energy_j"'),
            (["--exclude", "gpu"], 'the one tool "cpu"'),
            (["--exclude", "tpu"], "no tool or problem"),
            (["--baseline", "gpu", "--candidate", "gpu"], "both the baseline and a candidate"),
            (["--rope", "5"], "5%"),
            (["--prior-sd", "0"], "cannot be 0"),
            (["--prior-sd", "-1"], "out of range"),
            (["--draws", name], "would overwrite"),
            (["--since", "2h"], "stored runs"),
        ):
            with self.subTest(flags):
                self.refused(["compare", name, *flags], part)
        self.refused(["compare"], "needs a table")
        self.refused(["compare", self.table([("p", "a", 1), ("q", "b", 1)])], "no problem has")

    def test_a_gate_that_cannot_be_judged_does_not_pass(self):
        rows = [(p, t, "" if t == "b" else 1, 1) for p in "xyz" for t in "ab"]
        name = self.table(rows, "problem,tool,energy_j,time_s")
        self.refused(["compare", name, "--fail-if-worse", "5%"], 'cannot judge "b"')


@needs_data
class Studies(CompareTest):
    def study(self, *names, flags=()):
        return self.json("compare", *(DATA / "paired" / name for name in names), *flags)

    def test_every_flaw_of_the_languages_is_found(self):
        document = self.study("energy-languages.csv", flags=["--baseline", "C"])
        found = Counter((f["kind"], f["tool"]) for f in document["flaws"])
        self.assertEqual(sum(n for (kind, _), n in found.items() if kind == "negative"), 21)
        self.assertEqual((found["failed", "C++"], found["suspect", "Smalltalk"]), (10, 100))
        self.assertEqual(document["ranking"][:3], ["C", "Rust", "C++"])

    def test_the_raw_files_agree_with_the_tidy_ones(self):
        tidy = self.study("energy-languages.csv", flags=["--baseline", "C", "--candidate", "Rust"])
        raw = self.study(
            "raw/energy-languages-C.csv",
            "raw/energy-languages-Rust.csv",
            flags=["--columns", "problem,cpu_j,core_j,,dram_j,time_ms"],
        )
        llamas = [
            self.study(f"raw/llama-{name}.csv", flags=["--group", "generation,model_size"])
            for name in ("semicolons", "decimal-commas")
        ]
        for both in (tidy, raw), llamas:
            self.assert_near(*(d["comparisons"][0]["ratio"]["low"] for d in both), 1e-4)

    def test_zeros_and_missing_sizes_are_named(self):
        flaws = self.study("pandas-polars.csv")["flaws"]
        self.assertEqual([f["line"] for f in flaws if f["kind"] == "zero"], [153, 154, 196, 198])
        forest = self.study("xgboost-cpu-gpu.csv", flags=["--candidate", "RandomForest"])
        self.assertEqual(len(forest["comparisons"][0]["unpaired"]), 3)
