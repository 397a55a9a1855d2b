"""What compare infers from a table that does not spell everything out, and says of small ones."""

import gzip

from compare_support import CompareTest, long_rows, scattered

PAIRS = scattered(8)


class Names(CompareTest):
    def test_the_columns_of_a_prediction_are_no_tools(self):
        choices = "--model=gpt2,bert-large", "--gpu=a10,l40s", "--tokens=512"
        self.wattle("predict", *choices, "--csv=p.csv")
        self.refused(["compare", "p.csv"], "--group")
        result = self.wattle("compare", "p.csv", "--group=gpu", "--pair=model")
        self.assertRegex(result.stdout, r"l40s uses .* predicted_energy_j than a10")

    def test_predictions_are_said_to_be_taken_as_exact(self):
        choices = "--model=gpt2,bert-large", "--gpu=a10,l40s", "--tokens=512", "--batch=1,8"
        self.wattle("predict", *choices, "--csv=p.csv")
        args = "p.csv", "--group=gpu", "--pair=model,batch"
        self.assertIn("leaves out their own error", self.text(*args))
        document = self.json("compare", *args)
        self.assertTrue(document["comparisons"][0]["predicted"])
        self.assertNotRegex(str(document), "_low_j|_high_j|taken for repeats")
        self.assertIn("taken for repeats", self.warnings("p.csv", "--group=gpu", "--pair=model"))

    def test_bounds_and_spreads_are_compared_only_on_request(self):
        header = "problem,tool,Energy (J),Energy SD (J),max Energy (J),low_power_j"
        name = self.table([(*row, 1, 2, 3) for row in long_rows(PAIRS)], header)
        metrics = [row["metric"] for row in self.rows("compare", name)]
        self.assertEqual(metrics, ["energy_j", "low_power_j"])
        self.assertEqual(self.first(name, "--metric", "Energy SD (J)")["suite"]["ratio"], 1)

    def test_a_wide_table_is_held_to_the_limits_before_it_is_reshaped(self):
        def wide(tools, notes, rows):
            names = [f"t{i}_j" for i in range(tools)] + [f"note {i}" for i in range(notes)]
            return self.table([[1] * tools + ["x"] * notes] * rows, ",".join(names))

        self.refused(["compare", wide(1001, 0, 2)], "1001 tools")
        self.refused(["compare", wide(1000, 3000, 50)], "with a row for each tool")

    def test_numbers_name_problems_if_their_header_says_so(self):
        expected = self.first(self.pairs(PAIRS))["ratio"]
        rows = [(p[1:], tool, energy) for p, tool, energy in long_rows(PAIRS)]
        for column in "problem_id", "id", "N", "size_bytes":
            name = self.table(rows, f"{column},tool,energy_j")
            self.assertEqual(self.first(name)["ratio"], expected)
            self.assertIn(f'paired by "{column}"', self.warnings(name))

    def test_labels_of_repeats_name_no_problems(self):
        for column in "run", "Trial ID":
            name = self.table(long_rows(PAIRS), f"{column},tool,energy_j")
            self.assertTrue(self.first(name)["run_against_run"])

    def test_one_name_in_two_cases_is_one(self):
        expected = self.first(self.pairs(PAIRS))["ratio"]
        rows = long_rows(PAIRS)
        rows[2] = ("p1", "CPU", rows[2][2])
        rows[5] = ("P2", "gpu", rows[5][2])
        self.assertEqual(self.first(self.table(rows))["ratio"], expected)
        self.assertRegex(self.warnings("runs.csv"), '(?s)one problem.*"cpu" and "CPU".*one tool')

    def test_unless_both_were_run(self):
        rows = [(p, t, k) for p in "aAb" for t, k in (("ls -l", 1), ("ls -L", 2))]
        c = self.first(self.table(rows))
        self.assertEqual((c["candidate"], c["pairs"]), ("ls -L", 3))


class Columns(CompareTest):
    def test_a_first_row_of_data_is_read_as_any_other(self):
        self.write("runs.csv", "1;a;1,5;1,5;\n2;a;2,5;1;x\n1;b;3;2;\n2;b;5;1;\n")
        c = self.first("runs.csv", "--columns", "problem,tool,energy_j,time_s,")
        self.assertEqual((c["pairs"], c["suite"]["baseline"]), (2, 4))

    def test_so_is_one_that_could_pass_for_a_header(self):
        name = self.table([("test", "b", 4), ("x", "a", 3), ("x", "b", 6)], "test,a,2")
        c = self.first(name, "--columns", "problem,tool,energy_j")
        self.assertEqual((c["pairs"], c["suite"]["baseline"]), (2, 5))

    def test_a_real_header_is_replaced(self):
        name = self.table(long_rows(PAIRS), "was,wie,Ej")
        self.assertEqual(self.first(name, "--columns", "problem,tool,energy_j")["pairs"], 8)
        self.refused(["compare", name, "--columns", "tool,tool,energy_j"], '"tool" twice')

    def test_energy_is_power_times_time_where_there_is_none(self):
        rows = [(p, t, watts, 500) for p in "xyz" for t, watts in (("a", 10), ("b", 30))]
        name = self.table(rows, "problem,tool,Power (W),time_ms")
        c = self.first(name)
        self.assertEqual((c["metric"], c["suite"]["candidate"]), ("energy_j", 45))
        self.assertIn("power times time", self.warnings(name))

    def test_a_dash_can_be_dropped(self):
        name = self.table([*long_rows(PAIRS), ("x", "cpu", "-")])
        self.refused(["compare", name], "runs.csv:18", "--drop-incomplete")

    def test_a_closing_total_is_named(self):
        name = self.table([*long_rows(PAIRS), ("Total", "", sum(map(sum, PAIRS)))])
        self.assertIn("runs.csv:18: left out the closing rows", self.warnings(name))

    def test_a_zipped_table_is_refused_before_it_fills_the_memory(self):
        lines = "".join(f"{i * 7919 % 10007},{'x' * 40}\n" for i in range(22000)).encode()
        self.write("runs.csv.gz", gzip.compress(lines, 1) * 210)
        self.refused(["compare", "runs.csv.gz"], "192 MiB", "plain file")


class Blocks(CompareTest):
    def test_drift_that_runs_share_cancels(self):
        rows = [
            (block, tool, (10 + block) * share)
            for block in range(8)
            for tool, share in (("a", 1), ("b", 0.95 + 0.002 * (block % 3)))
        ]
        blocked = self.first(self.table(rows, "block,tool,energy_j"))
        loose = self.first(self.table(rows, "run,tool,energy_j"))
        for key in "ratio", "suite":
            self.assertLess(blocked[key]["high"], 0.96)
            self.assertGreater(loose[key]["high"], 1)

    def test_blocks_of_two_files_are_unrelated(self):
        for name, share in ("a.csv", 1), ("b.csv", 0.95):
            self.table([(b, (10 + b) * share) for b in range(8)], "block,energy_j", name)
        self.assertGreater(self.first("a.csv", "b.csv")["suite"]["high"], 1)


class Words(CompareTest):
    def test_a_wide_gap_on_two_problems_is_not_called_no_difference(self):
        text = self.text(self.pairs([(1, 20), (10, 450)]))
        self.assertRegex(
            text, r"^gpu uses 30.0 times .* these 2 problems \(each 20.0 to 45.0 .* too few"
        )
        self.assertNotIn("No clear difference", text)

    def test_nor_are_two_that_disagree(self):
        self.assertRegex(self.text(self.pairs([(1, 3), (10, 4)])), "^Too few to tell")

    def test_a_tool_without_pairs_is_not_counted_as_ranked(self):
        name = self.table([*long_rows(PAIRS), ("other", "tpu", 1)])
        self.assertIn("first of the 2 tools that can be ranked", self.text(name))


class Records(CompareTest):
    def test_a_benchmark_without_problems_speaks_of_runs(self):
        name = self.table([("", "a", 1), ("", "b", 3)])
        self.assertIn("one run is too few", self.text(name))

    def test_runs_that_are_all_partial_are_compared(self):
        for flag in "true", "TRUE", "T", "yes", 1:
            rows = [(*r, flag) for r in long_rows(PAIRS)]
            name = self.table(rows, "problem,tool,energy_j,partial")
            self.assertEqual(self.first(name)["pairs"], 8)
            self.assertIn("every run is partial", self.warnings(name))

    def test_a_command_that_always_fails_has_a_verdict_if_that_is_wanted(self):
        flags = "--runs", 3, "--ignore-failure", "--csv", "runs.csv"
        verdict = self.json("bench", *flags, "true", "false", env={"WATTLE_SYSFS": "/nonexistent"})
        self.assertEqual(verdict["comparisons"][0]["pairs"], 3)
        self.refused(["compare", "runs.csv"], "3 runs that exited with an error", "--trust-runs")
        self.assertEqual(self.first("runs.csv", "--trust-runs")["pairs"], 3)
