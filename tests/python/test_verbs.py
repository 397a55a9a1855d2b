"""Each function gives what the command does."""

import datetime
import html
import json
import pickle
import re

import wattle
from common import PackageTest, runs, sweep

GPT2 = {"model": "gpt2", "gpu": "a10", "tokens": 512}
GPT2_FLAGS = ("--model", "gpt2", "--gpu", "a10", "--tokens", 512)


class VerbTest(PackageTest):
    def assert_as_the_command(self, result, *args):
        self.assertEqual(result.data, self.json(*args))
        self.assertEqual(result.to_csv(), self.wattle(*args, "--csv", "-").stdout)
        self.assertEqual(str(result), self.wattle(*args).stdout.rstrip("\n"))

    def test_predict(self):
        result = wattle.predict(**GPT2, batch=8, freq_mhz="1.2 GHz", price_per_kwh=0.3)
        flags = ("--batch", 8, "--freq", "1.2 GHz", "--price", 0.3)
        self.assert_as_the_command(result, "predict", *GPT2_FLAGS, *flags)
        low, high = result.energy_interval_j
        self.assertTrue(low < result.energy_j < high)
        self.assert_near(result.energy_j, result.time_s * result.power_w, 1e-6)

    def test_predict_every_combination(self):
        result = wattle.predict(**GPT2, batch=range(1, 4), precision=["bf16", "fp32"], max_time_s=1)
        flags = ("--batch", "1,2,3", "--precision", "bf16,fp32", "--max-time", "1000ms")
        self.assert_as_the_command(result, "predict", *GPT2_FLAGS, *flags)
        with self.assertRaisesRegex(wattle.InputError, "there are 6 predictions"):
            _ = result.energy_j

    def test_compare(self):
        path = self.write_rows("runs.csv", runs())
        result = wattle.compare(path, baseline="new", likelihood="student", fail_if_worse="5%")
        self.assertTrue(result.regressed)
        self.assertFalse(wattle.compare(path, fail_if_worse=0).regressed)
        result = wattle.compare(path, exclude=["p100", "p200"], prior_sd=2, rope=0.1, seed=7)
        flags = ("--exclude", "p100", "--exclude", "p200", "--prior-sd", 2, "--rope", "10%")
        self.assert_as_the_command(result, "compare", path, *flags, "--seed", 7)
        low, high = result.ratio_interval
        self.assertTrue(0.65 < low < result.ratio < high < 0.75 and result.p_lower > 0.99)

    def test_tune(self):
        path = self.write_rows("sweep.csv", sweep())
        result = wattle.tune(path, max_slowdown="10%", host_power_w=50, resamples=100, by="gpu")
        flags = ("--max-slowdown", "10%", "--host-power", 50, "--resamples", 100, "--by", "gpu")
        self.assert_as_the_command(result, "tune", path, *flags)
        self.assertTrue(result.energy_change < 0 < result.time_change <= 0.1)
        self.assertEqual(wattle.tune(sweep(), max_slowdown=0).setting, 1400)

    def test_a_prediction_feeds_tune(self):
        predicted = wattle.predict(**GPT2, batch=16, freq_mhz="all")
        best = min(predicted.rows, key=lambda row: row["predicted_energy_j"])
        self.assert_near(wattle.tune(predicted).setting, best["freq_mhz"], 0.15)

    def test_read_log(self):
        lines = [f"2025/03/01 12:00:{second:02}.000, 0, 200.00 W\n" for second in range(41)]
        path = self.write("md_900.csv", "timestamp, index, power.draw [W]\n" + "".join(lines))
        result = wattle.read_log(path, start=10, end="-5s", name="{workload}_{freq_mhz}.csv")
        flags = ("--from", "10s", "--to", "-5s", "--name", "{workload}_{freq_mhz}.csv")
        self.assertEqual(result.data, self.json("import", path, *flags))
        self.assertEqual((result.energy_j, result.time_s, result.power_w), (5000, 25, 200))
        self.assertIn("<svg", result.to_svgs()[0])
        rates = self.write("rates.csv", "freq_mhz,throughput\n900,7\n")
        hours = self.write("hours.csv", "workload,gpu_hours\nmd,30\n")
        (row,) = wattle.read_log(path, name="{workload}_{freq_mhz}.csv", join=[rates, hours]).rows
        self.assertEqual((row["throughput"], row["gpu_hours"]), (7, 30))
        late = wattle.read_log([path], start=datetime.datetime(2025, 3, 1, 12, 0, 30))
        self.assertEqual(late.energy_j, 2000)
        self.assertEqual(wattle.read_log(path, labels={"tool": "x"}).rows[0]["tool"], "x")

    def test_gpus_evaluate_and_calibrate(self):
        self.assert_as_the_command(wattle.gpus(), "gpus")
        questions = [{**GPT2, "batch": batch} for batch in (1, 2, 4, 8, 16, 32)]
        rows = [
            {**question, "time_s": 1.2 * row["predicted_time_s"]}
            for question, row in zip(questions, wattle.predict(questions).rows, strict=True)
        ]
        path = self.write_rows("measured.csv", rows)
        self.assert_as_the_command(wattle.evaluate(path, by="gpu"), "evaluate", path, "--by", "gpu")
        profile = self.folder / "mine.json"
        wattle.calibrate(rows, output=profile, name="mine")
        self.assertGreater(
            wattle.predict(**{**GPT2, "gpu": profile}).time_s, 1.05 * wattle.predict(**GPT2).time_s
        )


class ResultTest(PackageTest):
    def test_a_notebook_gets_the_page_and_names_stay_text(self):
        name = '"><script>alert(1)</script>'
        result = wattle.compare([{**row, "tool": row["tool"] + name} for row in runs()])
        match = re.fullmatch(r'<iframe [^<]* srcdoc="([^"<>]*)"></iframe>', result._repr_html_())
        self.assertEqual(html.unescape(match[1]), result.to_html())
        self.assertNotIn(name, result.to_html())
        self.assertEqual(result["baseline"], "old" + name)

    def test_a_file_s_name_gives_its_format(self):
        result = wattle.compare(runs())
        for name, text in (("a.HTML", result.to_html()), ("a.md", result.to_markdown())):
            result.save(self.folder / name)
            self.assertEqual((self.folder / name).read_text(), text)
        result.save_plots(self.folder / "plots")
        self.assertEqual(len(list(self.folder.glob("plots/*.svg"))), len(result.to_svgs()))
        with self.assertRaisesRegex(wattle.InputError, r"\.csv"):
            result.save(self.folder / "a.xlsx")

    def test_its_data_is_plain(self):
        result = wattle.predict(**GPT2)
        self.assertEqual(json.loads(json.dumps(result.rows)), result.rows)
        with self.assertRaisesRegex(TypeError, r"\.data and \.rows"):
            pickle.dumps(result)


class FailureTest(PackageTest):
    def test_an_error_has_the_command_s_message_and_remedy(self):
        with self.assertRaises(wattle.InputError) as caught:
            wattle.predict(**{**GPT2, "gpu": "a11"})
        printed = self.wattle("predict", "--model", "gpt2", "--gpu", "a11", status=2).stderr
        for error in (caught.exception, pickle.loads(pickle.dumps(caught.exception))):
            self.assertIsInstance(error, ValueError)
            self.assertIn("a11", error.message)
            self.assertIn("a10", error.remedy)
            self.assertEqual(f"wattle: {error}".split(), printed.split())

    def test_a_warning_comes_from_the_caller_s_line(self):
        result = wattle.predict(model="vit-base", gpu="a10", tokens=5)
        (warned,) = self.warned
        self.assertEqual((warned.category, warned.filename), (wattle.WattleWarning, __file__))
        self.assertEqual([warned.message.message], result["warnings"])

    def test_slips_are_named(self):
        slips = [
            (TypeError, "did you mean 'freq_mhz'", lambda: wattle.predict(**GPT2, freq=900)),
            (TypeError, "did you mean 'tokens'", lambda: wattle.predict(tokns=5)),
            (TypeError, "at least one table", wattle.compare),
            (TypeError, "expected a path", lambda: wattle.tune(5)),
            (TypeError, "each row must be", lambda: wattle.tune([[1, 2]])),
            (ValueError, "max_time_s cannot", lambda: wattle.predict(**GPT2, max_time_s="5 W")),
            (ValueError, "not a fraction", lambda: wattle.tune(sweep(), max_slowdown=5)),
            (ValueError, "seed cannot be -1", lambda: wattle.tune(sweep(), seed=-1)),
            (ValueError, "above 0", lambda: wattle.compare(runs(), prior_sd=0)),
            (ValueError, "normal, student", lambda: wattle.compare(runs(), likelihood="t")),
            (ValueError, "NUL", lambda: wattle.compare(runs(), baseline="old\0")),
            (ValueError, "NUL", lambda: wattle.predict(**GPT2, phase="train\0")),
            (ValueError, "a has 1, b has 2", lambda: wattle.tune({"a": [1], "b": [1, 2]})),
            (ValueError, "no cells", lambda: wattle.compare({})),
            (ValueError, "no rows", lambda: wattle.predict([])),
            (ValueError, "batch is an empty list", lambda: wattle.predict(**GPT2, batch=[])),
            (ValueError, "none.csv", lambda: wattle.read_log(self.folder / "none.csv")),
            (ValueError, "row 2", lambda: wattle.predict({**GPT2, "batch": [1, float("inf")]})),
        ]
        for kind, words, action in slips:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                action()
