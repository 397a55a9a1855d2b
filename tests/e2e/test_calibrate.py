"""wattle evaluate and wattle calibrate, on measurements whose truth is known."""

import json

from support import CommandTest

SHAPES = [(m, b, t) for m in ("gpt2", "qwen2-1.5b") for b in (1, 4, 16) for t in (64, 1024)]
QUESTIONS = "model,batch,tokens,freq_mhz\n" + "".join(f"{m},{b},{t},900\n" for m, b, t in SHAPES)


class Measured(CommandTest):
    def measure(self, gpu):
        """What a card with this profile would give: (the question, seconds, watts) for each."""
        rows = self.rows("predict", "--table", "-", "--gpu", gpu, stdin=QUESTIONS)
        return [
            (question, float(row["predicted_time_s"]), float(row["predicted_power_w"]))
            for question, row in zip(QUESTIONS.splitlines()[1:], rows, strict=True)
        ]

    def save(self, runs, columns="time_s,power_w"):
        lines = [f"gpu,model,batch,tokens,freq_mhz,{columns}"]
        return self.write(
            "runs.csv", "\n".join(lines + ["a10," + ",".join(map(str, r)) for r in runs])
        )

    def errors(self, *args):
        return {(e["group"], e["metric"]): e for e in self.json("evaluate", *args)["errors"]}


class Evaluate(Measured):
    def test_errors_are_unclipped_and_zeros_are_skipped_and_counted(self):
        runs = self.measure("a10")[:7]
        planted = [0.1, -0.2, 0.3, 0.0, 9.0]
        rows = [(q, t / (1 + e), p) for (q, t, p), e in zip(runs, planted, strict=False)]
        table = self.save([*rows, (runs[5][0], 0, runs[5][2]), (runs[6][0], "", runs[6][2])])
        errors = self.errors(table, "--by", "model")
        time = errors[None, "time_s"]
        self.assertEqual((time["rows"], time["skipped_zero"], time["skipped_missing"]), (5, 1, 1))
        for key, expected in {"mape": 1.92, "median": 0.2, "p90": 5.52, "worst": 9}.items():
            self.assert_near(time[key], expected, 1e-8)
        self.assertTrue(time["worst_at"].endswith("runs.csv:6"))
        self.assertLess(errors[None, "power_w"]["worst"], 1e-9)
        self.assertIsNone(errors["qwen2-1.5b", "time_s"]["mape"])
        self.assertIn("1 row whose measurement is 0", self.wattle("evaluate", table).stdout)
        per_row = self.rows("evaluate", table, "--per-row")
        self.assert_near(per_row[1]["time_error"], -0.2, 1e-8)

    def test_gpu_j_is_taken_in_place_of_the_machines_total(self):
        runs = [(q, t * 1000, p + 500, t * (p + 500), t * p) for q, t, p in self.measure("a10")]
        errors = self.errors(self.save(runs, "Time (ms),power_w,energy_j,gpu_j"))
        self.assertLess(max(e["worst"] for e in errors.values()), 1e-9)

    def test_cross_validation_never_sees_the_group_it_predicts(self):
        def predictions(runs):
            rows = self.rows("evaluate", self.save(runs), "--cross-validate", "model", "--per-row")
            return [row["predicted_energy_j"] for row in rows]

        runs = self.measure("a10")
        before = predictions(runs)
        after = predictions([(q, 2 * t, p) for q, t, p in runs[:6]] + runs[6:])
        self.assertEqual(after[:6], before[:6])
        self.assertNotEqual(after[6:], before[6:])

    def test_many_groups_are_left_out_in_batches(self):
        rows = "".join(f"all_reduce,2,{2**20 * i},{1e-5 * i}\n" for i in range(1, 52))
        self.write("t.csv", "kernel,tp,size_bytes,time_s\n" + rows)
        document = self.json("evaluate", "t.csv", "--gpu", "l40s", "--cross-validate", "size_bytes")
        self.assertIn("51 groups of l40s were left out in 10 batches", document["warnings"][0])
        self.assertEqual(document["errors"][0]["rows"], 51)

    def test_rows_of_one_recording_are_each_predicted_as_they_ask(self):
        self.write("k.json", [[{"dimM": 999, "dimN": 64, "dimK": 64, "precM": "bf16"}, ["gemm"]]])
        rows = "".join(f"a10,k.json,{e},{f},1\n" for e in ("pytorch", "vllm") for f in (600, 900))
        self.write("t.csv", "gpu,workload,engine,freq_mhz,time_s\n" + rows)
        evaluated = self.rows("evaluate", "t.csv", "--per-row")
        predicted = self.rows("predict", "--table", "t.csv")
        self.assertEqual(*([r["predicted_time_s"] for r in x] for x in (evaluated, predicted)))


class Calibrate(Measured):
    def test_a_different_card_is_learned_despite_a_bad_run(self):
        truth = {"host_speed": 1.6, "chip_energy": 0.9, "dram_efficiency": 0.7}
        self.write("truth.json", {"name": "truth", "like": "a10", "coefficients": truth})
        runs = self.measure("truth.json")
        # The bad run lies between two good ones: at the edge, no fit could tell that it is bad.
        self.save([*runs[:3], (runs[3][0], 1.3 * runs[3][1], runs[3][2]), *runs[4:]])
        self.wattle("calibrate", "runs.csv", "--gpu", "a10", "--output", "my.json", "--name", "my")
        profile = json.loads((self.folder / "my.json").read_text())
        self.assertEqual((profile["format"], profile["name"], profile["like"]), (1, "my", "a10"))
        self.assertEqual(profile["calibrations"]["inference"]["workloads"], len(SHAPES))

        self.save(runs)
        self.assertGreater(self.errors("runs.csv")[None, "time_s"]["mape"], 0.1)
        for error in self.errors("runs.csv", "--gpu", "my.json").values():
            self.assertLess(error["mape"], 0.02)

    def test_an_idle_table_sets_the_curves(self):
        self.save(self.measure("a10")[:2])
        self.write("idle.csv", "Clock (MHz),Idle (W)\n1600,70\n300,40\n300,42\n1000,45\n")
        args = ["runs.csv", "--idle", "idle.csv", "--output", "-"]
        result = self.wattle("calibrate", *args)
        profile = json.loads(result.stdout)
        self.assertEqual(profile["idle_w"][:3], [[300, 41], [1000, 45], [1600, 70]])
        self.assertGreater(profile["idle_w"][-1][1], 70)  # it goes on rising to the top clock
        self.assertGreater(profile["voltage_mv"][-1][1], 1.3 * profile["voltage_mv"][0][1])
        self.assertIn("fewer than 3 different workloads", result.stderr)

    def test_a_stray_idle_reading_does_not_flatten_the_curve(self):
        self.save(self.measure("a10")[:2])
        self.write("idle.csv", "freq_mhz,idle_w\n300,40\n900,45\n1300,55\n1500,60\n1695,20\n")
        result = self.wattle("calibrate", "runs.csv", "--idle", "idle.csv", "--output", "-")
        self.assertEqual(json.loads(result.stdout)["idle_w"][-1], [1695, 55])
        self.assertIn("idle_w is 20.0 at 1695 MHz, out of line", result.stderr)

    def test_a_few_easy_rows_do_not_narrow_the_intervals(self):
        def width(gpu):
            job = ["--model", "bert-large", "--batch", 8, "--tokens", 512, "--freq", 900]
            job += ["--attention", "naive", "--head", 0]  # as the base was measured
            row = self.rows("predict", "--gpu", gpu, *job)[0]
            return float(row["predicted_energy_high_j"]) / float(row["predicted_energy_low_j"])

        runs = self.measure("a10")
        self.save(runs[:6] + [(question, 0, 0) for question, _, _ in runs[6:]])
        document = self.json("calibrate", "runs.csv", "--output", "p.json")
        self.assertEqual((document["rows"], document["workloads"]), (6, 6))
        self.assertGreaterEqual(width("p.json"), 0.999 * width("a10"))

    def test_another_cards_rows_inherit_nothing_that_the_base_had_seen(self):
        table = self.save(self.measure("a10")[:3])
        table.write_text(table.read_text().replace("a10,", "4090,"))
        result = self.wattle("calibrate", table, "--gpu", "a10", "--output", "-")
        self.assertIn("the rows of 4090 are taken as those of a10", result.stderr)
        profile = json.loads(result.stdout)
        self.assertNotIn("driver_name", profile)
        self.assertNotIn("convolution", profile["calibrations"]["inference"]["classes"])

    def test_ten_rows_of_any_kind_correct_a_card_that_is_slower(self):
        gemms = [f"{16 * 2**i},{512 * 3 ** (i % 3)},{8192 // 2 ** (i % 2)}" for i in range(11)]
        gemms += [f"{24 * 2**i},{4096 // 2 ** (i % 2)},{2048 * (1 + i % 3)}" for i in range(9)]
        served = [f"{m},{b},900" for b in (2, 9, 30, 70, 5) for m in ("qwen3-8b", "qwen3-32b")]
        served += [f"{m},{b},2000" for b in (1, 12, 40, 64, 6) for m in ("qwen3-14b", "gemma-2-9b")]
        for header, start, questions in [
            ("kernel,m,n,k", "gemm", gemms),
            ("phase,model,batch,tokens", "decode", served),
        ]:
            with self.subTest(start):
                lines = [f"gpu,engine,{header}"] + [f"h200-sxm,vllm,{start},{q}" for q in questions]
                rows = self.rows("predict", "--table", "-", stdin="\n".join(lines))
                measured = [
                    f"{line},{1.25 * float(r['predicted_time_s'])}"
                    for line, r in zip(lines[1:], rows, strict=True)
                ]
                for name, part in ("own.csv", measured[:10]), ("rest.csv", measured[10:]):
                    self.write(name, "\n".join([lines[0] + ",time_s", *part]))
                self.wattle("calibrate", "own.csv", "--output", "my.json")
                self.assertLess(
                    self.errors("rest.csv", "--gpu", "my.json")[None, "time_s"]["mape"], 0.06
                )
