"""What compare answers."""

import json
import math
import random
import statistics

from compare_support import CompareTest, long_rows, scattered


class Answers(CompareTest):
    def test_many_pairs_give_the_classical_interval(self):
        pairs = scattered(2000)
        logs = [math.log(b / a) for a, b in pairs]
        mean, sd = statistics.fmean(logs), statistics.stdev(logs)
        document = self.json("compare", self.pairs(pairs))
        (c,) = document["comparisons"]
        self.assertEqual(
            (document["baseline"], c["candidate"], c["metric"], c["pairs"]),
            ("cpu", "gpu", "energy_j", 2000),
        )
        self.assert_near(c["mu"]["mean"], mean, 1e-3)
        self.assert_near(c["sigma"]["mean"], sd, 1e-3)
        self.assert_near(c["ratio"]["high"], math.exp(mean + 1.96 * sd / 2000**0.5), 1e-4)
        self.assert_near(c["new_problem"]["low"], math.exp(mean - 1.96 * sd), 2e-3)
        self.assert_near(c["new_problem"]["p_lower"], statistics.NormalDist(mean, sd).cdf(0), 1e-3)
        totals = [sum(side) for side in zip(*pairs, strict=True)]
        self.assert_near(c["suite"]["ratio"], totals[1] / totals[0], 1e-12)
        self.assertIsNone(c["suite"]["low"])

    def test_the_answer_comes_first_and_the_checks_follow(self):
        text = self.text(self.pairs(scattered(150)))
        self.assertRegex(
            text,
            r"^gpu uses \d\d% less energy than cpu on a typical problem "
            r"\(95%: \d\d% to \d\d% less; 150 pairs\)",
        )
        self.assertRegex(text, r"wins \d+% of the time\.\nOn 95% of such problems, its energy is")
        for part in "On a new problem", "On exactly these", "Histogram", "Q-Q", "Outliers: none":
            self.assertIn(part, text)

    def test_a_table_against_itself_gives_one(self):
        name = self.pairs(scattered(8))
        for likelihood in "normal", "student":
            c = self.first(name, name, "--likelihood", likelihood)
            self.assertEqual((c["ratio"]["median"], c["suite"]["ratio"]), (1, 1))
            self.assert_near(c["p_lower"], 0.5, 1e-6)
        self.assertIn("Practically equal", self.text(name, name))

    def test_swapping_the_baseline_inverts_the_ratio(self):
        name = self.pairs(scattered(9))
        one, other = self.first(name), self.first(name, "--baseline", "GPU")
        self.assert_near(one["ratio"]["low"] * other["ratio"]["high"], 1, 1e-7)

    def test_repeats_count_by_geometric_mean_and_totals_by_the_mean(self):
        rows = [(p, "a", e) for p in "uvwxyz" for e in (1, 4)] + [(p, "b", 2) for p in "uvwxyz"]
        c = self.first(self.table(rows))
        self.assertEqual(c["pairs"], 6)
        self.assert_near(c["ratio"]["median"], 1, 1e-9)
        self.assert_near(c["suite"]["ratio"], 0.8, 1e-12)

    def test_few_pairs_give_a_wide_interval_and_a_warning(self):
        for count in 1, 2, 3:
            for likelihood in "normal", "student":
                args = self.pairs(scattered(count)), "--likelihood", likelihood
                ratio = self.first(*args)["ratio"]
                self.assertGreater(ratio["high"] / ratio["low"], 1.5)
                self.assertIn(f"only {count} pair", self.warnings(*args))

    def test_the_rope_sets_what_is_equal(self):
        name = self.pairs(scattered(100, ratio=0.93, spread=0.02))
        self.assertLess(self.first(name)["p_equal"], 0.001)
        self.assertGreater(self.first(name, "--rope", "10%")["p_equal"], 0.999)

    def test_a_total_that_disagrees_is_explained(self):
        text = self.text(self.pairs([(1, 1.5 + i / 50) for i in range(12)] + [(1000, 500)]))
        self.assertRegex(
            text, r"typical problem \(\d+% more\) and the total \(\d+% less\) disagree"
        )
        self.assertIn("above all p12", text)

    def test_many_tools_are_ranked(self):
        factors = {"a": 1, "slow": 2, "best": 0.5, "good": 0.8}
        rows = [(p, t, e * f) for p, (e, _) in enumerate(scattered(6)) for t, f in factors.items()]
        document = self.json("compare", self.table(rows))
        self.assertEqual(document["ranking"], ["best", "good", "a", "slow"])
        rows = self.rows("compare", "runs.csv", "--candidate", "slow")
        self.assertEqual([(r["baseline"], r["candidate"]) for r in rows], [("a", "slow")])
        self.assert_near(rows[0]["ratio"], 2, 1e-6)
        self.assertRegex(self.text("runs.csv"), r"3 +a \(baseline\)")

    def test_one_problem_is_compared_run_against_run_in_any_order(self):
        rng = random.Random(1)
        rows = [
            ("", t, rng.gauss(e, 1))
            for t, e, n in (("a", 100, 30), ("b", 90, 20))
            for _ in range(n)
        ]
        c = self.first(self.table(rows))
        self.assertTrue(c["run_against_run"])
        self.assertTrue(0.885 < c["ratio"]["low"] < 0.9 < c["ratio"]["high"] < 0.915)
        self.assertIn("20 runs against 30", self.text("runs.csv"))
        again = self.first(self.table([row[1:] for row in sorted(rows)], "tool,energy_j"))
        self.assert_near(again["ratio"]["low"], c["ratio"]["low"], 1e-9)

    def test_a_negative_outcome_is_a_loss_and_its_energy_counts(self):
        header = "problem,tool,energy_j,saved"
        losses = [("b", "old", 30, -2), ("b", "new", 10, -1)]
        rows = [("a", "old", 10, 10), ("a", "new", 10, 11), *losses]
        args = self.table(rows, header), "--outcome", "saved"
        each = self.first(*args)["per_outcome"]
        self.assertEqual((each["baseline"], each["candidate"]), (5, 2))
        self.assertIn("saved is negative in 2 runs", self.warnings(*args))
        each = self.first(self.table(losses, header), "--outcome", "saved")["per_outcome"]
        self.assertEqual((each["ratio"], each["baseline"]), (None, None))

    def test_an_outcome_gives_the_energy_for_each_unit(self):
        rows = [("p", "a", 10, 0), ("q", "a", 30, 4), ("p", "b", 20, 5), ("q", "b", 40, 7)]
        args = self.table(rows, "problem,tool,energy_j,faults"), "--outcome", "faults"
        each = self.first(*args)["per_outcome"]
        self.assertEqual((each["baseline"], each["candidate"], each["ratio"]), (10, 5, 0.5))
        self.assertIn("For each unit of faults, b uses 50% less energy", self.text(*args))
        self.table([(*row[:3], 0) for row in rows], "problem,tool,energy_j,faults")
        self.assertIsNone(self.first(*args)["per_outcome"]["ratio"])


class Checks(CompareTest):
    def test_an_outlier_is_named_and_student_resists_it(self):
        name = self.pairs([*scattered(30, spread=0.05), (100, 5000)])
        checks = self.first(name)["checks"]
        self.assertEqual([o["problem"] for o in checks["outliers"]], ["p30"])
        self.assertRegex(self.text(name), r"(?s)--likelihood student.*p30 \(ratio 50.0\)")
        self.assertGreater(self.first(name)["ratio"]["median"], 0.78)
        self.assert_near(self.first(name, "--likelihood", "student")["ratio"]["median"], 0.7, 0.03)

    def test_two_kinds_of_problem_are_noticed(self):
        name = self.pairs(scattered(30, 0.5, 0.1) + scattered(30, 2, 0.1))
        self.assertIn("two kinds of problem", self.text(name))

    def test_a_prior_that_matters_is_shown_beside_a_wide_one(self):
        name = self.pairs([(1, ratio) for ratio in (40, 70, 100, 143, 250)])
        c = self.first(name)
        self.assertLess(c["ratio"]["median"], 60)
        self.assert_near(c["checks"]["wide_prior"]["median"], 100, 0.02)
        self.assertRegex(self.text(name), r"The prior matters.*a wide prior gives 99\.\d")
        for prior in ["--prior-sd", "10"], ["--prior-mean", "4.6"]:
            self.assert_near(self.first(name, *prior)["ratio"]["median"], 100, 0.02)

    def test_a_start_up_cost_gives_its_break_even_size(self):
        rng = random.Random(1)
        sizes = [10 ** (i / 12) for i in range(72)]
        pairs = [(e, (800 + 0.2 * e) * rng.lognormvariate(0, 0.05)) for e in sizes]
        size = self.first(self.pairs(pairs))["checks"]["size"]
        self.assertTrue(size["depends"])
        self.assert_near(size["break_even"], 1000, 0.25)
        self.assertIn("gpu wins above that", self.text("runs.csv"))
        rows = [(*row, sizes[i // 2] * 7) for i, row in enumerate(long_rows(pairs))]
        name = self.table(rows, "problem,tool,energy_j,lines")
        by_lines = self.first(name, "--size", "lines")["checks"]["size"]
        self.assert_near(by_lines["break_even"], 7 * size["break_even"], 1e-6)


class Planning(CompareTest):
    def test_the_planned_pairs_reach_the_precision(self):
        plan = self.first(self.pairs(scattered(100)), "--precision", "2%")["plan"]
        self.assertEqual(plan["pairs"], 100 + plan["more_pairs"])
        ratio = self.first(self.pairs(scattered(plan["pairs"])))["ratio"]
        self.assert_near(ratio["high"] / ratio["median"] - 1, 0.02, 0.15)

    def test_the_gate_fails_only_on_a_probable_regression(self):
        name = self.pairs(scattered(40, ratio=1.1, spread=0.03))
        self.assertIn("Regression:", self.text(name, "--fail-if-worse", "5%", status=4))
        self.assertIn("No regression", self.text(name, "--fail-if-worse", "10%"))
        self.text(name, "--fail-if-worse", "0%", "--baseline", "gpu")
        self.text(self.pairs(scattered(4, ratio=1.1, spread=0.5)), "--fail-if-worse", "5%")

    def test_with_repeats_the_gate_is_on_the_total(self):
        rows = long_rows([(1, 0.9)] * 9 + [(1000, 1200)])
        self.text(self.table(rows), "--fail-if-worse", "5%")
        name = self.table(rows + [(p, t, e * 1.01) for p, t, e in rows])
        gate = self.first(name, "--fail-if-worse", "5%", status=4)["gate"]
        self.assertEqual((gate["on"], gate["failed"]), ("suite", True))

    def test_draws_match_the_summary_and_follow_the_seed(self):
        args = self.pairs(scattered(20)), "--likelihood", "student"
        c = self.first(*args, "--draws", "draws.json")
        draws = json.loads((self.folder / "draws.json").read_text())
        self.assertEqual([len(chain) for chain in draws["posterior"]["nu"]], [1000] * 4)
        for name in "mu", "sigma", "nu":
            mean = statistics.fmean(x for chain in draws["posterior"][name] for x in chain)
            self.assertAlmostEqual(mean, c[name]["mean"], delta=4 * c[name]["sd"] / 4000**0.5)
        self.assertEqual(json.loads(self.text(*args, "--draws", "-")), draws)
        self.assertNotEqual(json.loads(self.text(*args, "--draws", "-", "--seed", "1")), draws)

    def test_pages_hold_the_answer_and_names_stay_text(self):
        rows = [(p, t.replace("gpu", "<script>"), e) for p, t, e in long_rows(scattered(12))]
        self.text(self.table(rows), "--svg", "plots")
        plots = {path.stem for path in (self.folder / "plots").iterdir()}
        self.assertEqual(plots, {"posterior", "histogram", "qq", "size"})
        for page in "--html", "--markdown":
            text = self.text("runs.csv", page, "-")
            self.assertIn("less energy than cpu on a typical problem", text)
            self.assertNotRegex(text, r"(?<!\\)<script> uses")
