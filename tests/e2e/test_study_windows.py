"""The analysis of anyone's table of windows."""

import math
import random
import statistics

from support import CommandTest

HEADER = ["family", "block", "flops", "bytes", "time_s", "energy_j", "idle_w"]
FAMILIES = {"a": (1e11, 90), "b": (2e10, 70), "c": (5e9, 80), "d": (1e9, 50)}  # FLOP/s, W


def windows(scale=1):
    noise = random.Random(1)
    rows = []
    for block in range(12):
        for family, (speed, power_w) in FAMILIES.items():
            flops = noise.uniform(1, 4) * 1e10
            time_s = flops / speed
            net_j = scale * power_w * time_s * math.exp(noise.gauss(0, 0.05))
            moved = flops * noise.uniform(1, 2)
            rows.append([family, block, flops, moved, time_s, net_j + 20 * time_s, 20])
    return rows


def net_j(row):
    return row[5] - row[6] * row[4]


def text(rows, header=HEADER, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


def held_out_mape(rows, column):
    errors = []
    for family in FAMILIES:
        others = [row for row in rows if row[0] != family]
        slope, intercept = statistics.linear_regression(
            [math.log(row[column]) for row in others], [math.log(net_j(row)) for row in others]
        )
        for row in rows:
            if row[0] == family:
                errors.append(abs(math.exp(intercept) * row[column] ** slope / net_j(row) - 1))
    return statistics.mean(errors)


class Windows(CommandTest):
    def analyze(self, contents, *args):
        return self.json("study", "analyze", "--windows", "-", *args, stdin=contents)

    def test_the_ratios_interval_is_not_too_wide_where_blocks_differ(self):
        rng = random.Random(1)
        rows = []
        for study in range(250):
            for block in range(20):
                level = rng.gauss(0, 0.25)
                for family, cost in ("a", 1), ("a", 1), ("b", 40), ("b", 40):
                    time_s = cost * math.exp(level + rng.gauss(0, 0.03))
                    rows.append([family, block, 1, 1, time_s, "", 0, study])
        result = self.analyze(text(rows, [*HEADER, "session"]), "--resamples=400")
        ratios = [study["time"]["ratio"] for study in result["analyses"]]
        share = statistics.mean(ratio["low"] <= 40 <= ratio["high"] for ratio in ratios)
        self.assertTrue(0.92 <= share <= 0.985, share)

    def test_figures_match_a_second_implementation(self):
        rows = windows()
        result = self.analyze(text(rows))
        self.assertEqual(result["status"], "exploratory")
        medians = [statistics.median(net_j(r) / r[2] for r in rows if r[0] == f) for f in FAMILIES]
        for family, median in zip(result["families"], medians, strict=True):
            self.assert_near(family["j_per_flop"], median, 1e-12)
            self.assertTrue(family["low"] < median < family["high"])
        self.assert_near(result["ratio"]["estimate"], max(medians) / min(medians), 1e-12)
        mapes = {model["predictors"]: model["mape"] for model in result["models"]}
        self.assertEqual(len(mapes), 7)
        for name, column in (("flops", 2), ("bytes", 3), ("time", 4)):
            self.assert_near(mapes[name], held_out_mape(rows, column), 1e-9)

    def test_a_seed_fixes_the_intervals(self):
        table = text(windows())
        self.assertEqual(self.analyze(table), self.analyze(table, "--seed", 1))
        self.assertNotEqual(
            self.analyze(table)["models"], self.analyze(table, "--seed", 2)["models"]
        )

    def test_sessions_and_domains_are_never_pooled(self):
        rows = [[*row, 1, "cpu"] for row in windows()] + [[*row, 1, "gpu"] for row in windows(3)]
        result = self.analyze(text(rows, [*HEADER, "session", "domain"]))
        cpu, gpu = result["analyses"]
        self.assertEqual((cpu["session"], cpu["domain"], gpu["domain"]), ("1", "cpu", "gpu"))
        self.assertEqual(result["families"], cpu["families"])
        self.assert_near(
            gpu["families"][0]["j_per_flop"], 3 * cpu["families"][0]["j_per_flop"], 1e-9
        )

    def test_a_file_as_a_spreadsheet_saves_it(self):
        header = ["Family", "Block", "FLOPs", "Bytes", "Time (s)", "Energy (J)", "Idle power (W)"]
        saved = "\ufeff" + text(windows(), header, ";").replace(".", ",").replace("\n", "\r\n")
        self.assertEqual(self.analyze(saved), self.analyze(text(windows())))

    def test_windows_at_or_below_idle_are_reported(self):
        rows = windows()
        rows[4][5] = 0
        result = self.analyze(text(rows))
        self.assertEqual([(w["family"], w["block"]) for w in result["nonpositive"]], [("a", "1")])
        self.assertEqual(result["families"][0]["windows"], 12)
        self.assertIn("zero or less in 1 window", result["warnings"][0])
        for row in rows[::4]:
            row[5] = 0
        self.assertIsNone(self.analyze(text(rows))["ratio"]["estimate"])

    def test_a_missing_reading_is_not_zero(self):
        rows = windows()
        rows[2][5] = ""
        result = self.analyze(text(rows))
        self.assertEqual((result["windows"], result["nonpositive_windows"]), (47, 0))
        self.assertIn("<stdin>:4: energy_j or idle_w is missing", result["warnings"][0])

    def test_a_mistyped_family_is_named(self):
        rows = windows()
        rows[8][0] = "A"
        (warning,) = self.analyze(text(rows))["warnings"]
        self.assertIn('<stdin>:10: the family "A" has only 1 window', warning)
        self.assertIn('is it "a"?', warning)

    def test_a_domain_split_by_its_spelling_is_named(self):
        for slip in ("CPU", ""):
            rows = [[*row, "cpu"] for row in windows()]
            rows[5][-1] = slip
            warnings = self.analyze(text(rows, [*HEADER, "domain"]))["warnings"]
            self.assertIn("<stdin>:7: this row's session or domain differs", warnings[0])

    def test_flags_of_exclusion_in_any_spelling(self):
        flags = ["0.0", "F", "FALSE", "n", "", "1.0", "T", "too hot"]
        rows = [[*row, flags[i % 8]] for i, row in enumerate(windows())]
        result = self.analyze(text(rows, [*HEADER, "excluded"]))
        self.assertEqual((result["windows"], result["excluded_windows"]), (30, 18))

    def test_one_block_gives_no_interval(self):
        result = self.analyze(text(windows()[:4]))
        self.assertEqual((result["ratio"]["low"], result["families"][0]["high"]), (None, None))

    def test_bad_tables(self):
        command = ["study", "analyze", "--windows", "w.csv"]
        for column, value, part in ((2, 0, "flops"), (4, -1, "time_s"), (5, "lots", "energy_j")):
            rows = windows()
            rows[3][column] = value
            self.write("w.csv", text(rows))
            self.refused(command, "w.csv:5", part)
        self.write("w.csv", text([row[:-1] for row in windows()], HEADER[:-1]))
        self.refused(command, 'no column "idle_w"')
        self.write("w.csv", text([[f"f{i}", 1, 1, 1, 1, 1, 0] for i in range(300)]))
        self.refused(command, "more than 256 families")
