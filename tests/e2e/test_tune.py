"""tune on tables: made from formulas whose optima are known, and real."""

import csv
import math
import random
import subprocess
import sys
import xml.etree.ElementTree as ET

from support import DATA, ROOT, WATTLE, CommandTest, needs_data

CLOCKS = range(210, 1411, 15)
HEADER = "gpu,workload,freq_mhz,power_w,time_s\n"


def smooth_w(mhz, baseline_w=100):
    """With time inverse to the clock, energy is least at sqrt(900² + baseline / 0.0004)."""
    return baseline_w + 0.1 * mhz + 0.0004 * max(mhz - 900, 0) ** 2


def sweep(name="md", clocks=CLOCKS, power=smooth_w, time=lambda mhz: 1410 / mhz, more=""):
    return "".join(f"a100,{name},{mhz},{power(mhz)},{time(mhz)}{more}\n" for mhz in clocks)


class TuneTest(CommandTest):
    def tune(self, table, *args):
        return self.json("tune", self.write("t.csv", table), *args)

    def one(self, table, *args):
        (result,) = self.tune(table, *args)["sweeps"]
        return result


class Clocks(TuneTest):
    def test_recovers_the_formula_and_its_optimum(self):
        result = self.one(HEADER + sweep())
        fit, best = result["fit"], result["best_energy"]
        self.assertEqual((result["gpu"], result["workload"], result["points"]), ("a100", "md", 81))
        self.assertEqual((fit["shape"], fit["transition_mhz"]), ("piecewise", 900))
        self.assert_near(fit["coefficients"]["p0_w"], 100, 1e-6)
        self.assert_near(fit["coefficients"]["a2_w_per_mhz2"], 0.0004, 1e-6)
        self.assertAlmostEqual(best["setting"], math.sqrt(900**2 + 100 / 0.0004), delta=15)
        self.assertLessEqual(best["low"], best["setting"])
        self.assertGreaterEqual(best["high"], best["setting"])
        slower = 1410 / best["setting"]
        self.assert_near(best["time_change"] + 1, slower, 0.002)
        self.assert_near(
            best["energy_change"] + 1, smooth_w(best["setting"]) * slower / 345.04, 0.002
        )
        edp = min(CLOCKS, key=lambda mhz: smooth_w(mhz) / mhz**2)
        self.assertAlmostEqual(result["best_edp"]["setting"], edp, delta=30)
        self.assertEqual(result["pareto"], [mhz for mhz in CLOCKS if mhz >= 1035])

    def test_the_saving_at_the_foot_of_a_v_is_not_rounded_off(self):
        rng = random.Random(1)

        def rough_w(mhz):
            return 100 + 0.15 * mhz + (mhz > 1005) * (0.3 * (mhz - 1005) + rng.uniform(10, 30))

        watts = {mhz: rough_w(mhz) for mhz in CLOCKS}
        best = self.one(HEADER + sweep(power=watts.get))["best_energy"]
        self.assertEqual(best["setting"], 1005)
        self.assert_near(best["energy_change"] + 1, watts[1005] / 1005 * 1410 / watts[1410], 0.01)
        self.assertLess(best["energy_change_low"], best["energy_change"])

    def test_intervals_of_a_short_sweep_hold_the_transition(self):
        rng = random.Random(2)
        table = "".join(
            sweep(i, range(210, 1411, 150), lambda f: smooth_w(f) + rng.gauss(0, 1))
            for i in range(100)
        )
        fits = [s["fit"] for s in self.tune(HEADER + table)["sweeps"] if s["fit"]["transition_mhz"]]
        held = sum(f["transition_low_mhz"] <= 900 <= f["transition_high_mhz"] for f in fits)
        self.assertGreater(held, 0.9 * len(fits))

    def test_runs_of_a_fixed_length_are_doubted(self):
        table = self.write("t.csv", HEADER + sweep(time=lambda mhz: 60))
        self.assertIn("the same at every clock", self.wattle("tune", table).stderr)

    def test_host_power_moves_the_optimum_up(self):
        best = self.one(HEADER + sweep(), "--host-power", "0.2kW")["best_energy"]
        self.assertAlmostEqual(best["setting"], math.sqrt(900**2 + 300 / 0.0004), delta=15)

    def test_max_slowdown_and_default(self):
        result = self.one(HEADER + sweep(), "--max-slowdown", "5%")
        self.assertEqual(result["best_energy"]["setting"], 1350)
        self.assertLess(result["best_energy_unlimited"]["setting"], 1100)
        result = self.one(HEADER + sweep(), "--max-slowdown=0", "--default", "1.2GHz")
        self.assertEqual(result["best_energy"]["setting"], 1200)
        self.assertEqual(result["best_energy"]["energy_change"], 0)

    def test_a_noisy_line_is_a_line_with_no_plateau(self):
        rng = random.Random(1)
        table = "".join(
            sweep(i, power=lambda f: 90 + f / 25 + rng.gauss(0, 0.3)) for i in range(60)
        )
        results = self.tune(HEADER + table)["sweeps"]
        self.assertGreaterEqual(sum(r["fit"]["shape"] == "line" for r in results), 57)
        for result in results:
            self.assertEqual((result["plateau"], result["verdict"]), (None, "highest"))

    def test_memory_bound_work_is_best_at_its_knee(self):
        result = self.one(HEADER + sweep(time=lambda mhz: max(705 / mhz, 1)))
        self.assertAlmostEqual(result["best_energy"]["setting"], 705, delta=15)
        self.assertAlmostEqual(result["best_energy"]["time_change"], 0, delta=0.02)
        self.assertEqual(result["time_fit"]["shape"], "bent")

    def test_a_lock_that_does_not_hold_is_left_out(self):
        held = "".join(sweep(clocks=[mhz], more=f",{mhz},no") for mhz in CLOCKS)
        for state in "1410,yes", "1410,", ",true":
            table = HEADER.strip() + ",actual_freq_mhz,throttled\n" + held
            result = self.one(table + f"a100,md,1800,345.04,1,{state}\n")
            self.assertEqual(result["capped"], [1800])
            self.assertLess(result["fit"]["rmse_w"], 1e-6)

    def test_one_hot_card_does_not_speak_for_a_cluster(self):
        clocks, header = CLOCKS[32::8], HEADER.strip() + ",throttled,file\n"
        sound = header + 2 * sweep(clocks=clocks, more=",no,a.csv")
        hot = sweep(clocks=clocks[-2:], time=lambda _: 1.3, more=",yes,hot.csv")
        document = self.tune(sound + hot)
        self.assertEqual(document["sweeps"], self.tune(sound)["sweeps"])
        self.assertRegex(document["warnings"][0], "t.csv:16: .*hot.csv.*1 more")
        self.assertEqual(self.one(sound + 3 * hot)["capped"], list(clocks[-2:]))

    def test_overruled_clocks_of_different_power_are_no_plateau(self):
        clocks = CLOCKS[32::8]
        rows = "".join(sweep(clocks=[f], more=f",{f > 1200}") for f in clocks)
        result = self.one(HEADER.strip() + ",throttled\n" + rows)
        self.assertEqual((result["capped"], result["plateau"]["points"]), ([1290, 1410], 1))
        mhz = result["best_energy"]["setting"]
        energy = smooth_w(mhz) * 1410 / mhz / smooth_w(1410)
        self.assert_near(result["best_energy"]["energy_change"] + 1, energy, 0.01)

    def test_partial_runs_are_left_out_unless_all_are(self):
        header = HEADER.strip() + ",partial\n"
        document = self.tune(header + sweep(more=",false") + "a100,md,600,150,0.1,true\n")
        self.assertEqual(document["sweeps"], self.tune(HEADER + sweep())["sweeps"])
        self.assertIn("only part of its run", document["warnings"][0])
        self.assertIn("every run", self.tune(header + sweep(more=",true"))["warnings"][0])
        self.refused(["tune", self.write("t.csv", header + sweep(more=",half"))], "true or false")

    def test_rows_that_cannot_be_used_do_not_count_as_whole_runs(self):
        table = HEADER.strip() + ",partial,exit_status\n" + sweep(more=",true,0")
        document = self.tune(table + "a100,md,600,150,0.1,false,1\na100,md,600,,2,false,0\n")
        self.assertEqual(document["sweeps"], self.tune(table)["sweeps"])
        self.assertIn("every run", document["warnings"][1])

    def test_a_blank_number_of_gpus_is_that_of_the_sweep(self):
        def fleet(count):
            table = HEADER.strip() + ",gpu_count\n" + sweep(clocks=CLOCKS[:1], more=f",{count}")
            table += sweep(clocks=CLOCKS[1:], more=",4")
            return self.tune(table + sweep("memory", time=lambda _: 1, more=","))["fleet"]

        self.assertEqual(fleet(""), fleet(4))

    def test_different_numbers_of_gpus_are_not_pooled(self):
        table = HEADER.strip() + ",gpu_count\n" + sweep(more=",4") + sweep(more=",8")
        self.refused(
            ["tune", self.write("t.csv", table)], "t.csv:83", "--by gpu,workload,gpu_count"
        )
        self.assertEqual(len(self.tune(table, "--by=gpu,workload,gpu_count")["sweeps"]), 2)

    def test_repeats_give_error_bars(self):
        runs = (
            sweep(clocks=CLOCKS[::10], power=lambda f, k=k: k * smooth_w(f))
            for k in (0.99, 1, 1.01)
        )
        point = self.one(HEADER + "".join(runs))["measurements"][0]
        self.assertEqual(point["repeats"], 3)
        self.assert_near(
            point["energy_high_j"] / point["energy_j"] - 1, 4.303 * 0.01 / 3**0.5, 0.02
        )

    def test_what_tells_sweeps_apart(self):
        table = HEADER.strip() + ",mem_mhz,note\n" + sweep(more=",1215,a") + sweep(more=",1593,a")
        self.assertEqual([r["mem_mhz"] for r in self.tune(table)["sweeps"]], [1215, 1593])
        pooled = self.one(table, "--by", "note,gpu")
        self.assertEqual((pooled["note"], pooled["workload"]), ("a", "md"))

    def test_other_spellings_give_the_same(self):
        rows = (f"{f / 1e3};{smooth_w(f) * 1.41 / f};{1410e3 / f}\r\n" for f in CLOCKS)
        table = "\ufeffClock (GHz);Energy (kJ);time[ms]\r\n" + "".join(rows).replace(".", ",")
        ours, theirs = self.one(HEADER + sweep())["best_energy"], self.one(table)["best_energy"]
        self.assertEqual(ours["setting"], theirs["setting"])
        self.assert_near(theirs["energy_change"], ours["energy_change"], 1e-6)

    def test_shards_are_levelled_by_the_setting_that_they_share(self):
        header = HEADER.strip() + ",shard\n"
        first = self.write("1.csv", header + sweep(clocks=CLOCKS[::2], more=",1"))
        hot = sweep(clocks=[*CLOCKS[1::2], 1410], power=lambda f: 1.1 * smooth_w(f), more=",2")
        (result,) = self.json("tune", first, self.write("2.csv", header + hot))["sweeps"]
        self.assertEqual(result["points"], len(CLOCKS))
        self.assertLess(result["fit"]["rmse_w"], 1e-6)

    def test_predictions_through_a_pipe(self):
        rows = "".join(f"a100-40gb-pcie,gpt2,8,512,{mhz}\n" for mhz in CLOCKS[20::6])
        questions = self.write("q.csv", "gpu,model,batch,tokens,freq_mhz\n" + rows)
        predicted = self.wattle("predict", "--table", questions, "--csv", "-").stdout
        (result,) = self.json("tune", "-", stdin=predicted)["sweeps"]
        self.assertTrue(result["predicted"])
        self.assertLess(result["best_energy"]["energy_change"], -0.05)

    def test_plots_keep_names_as_text(self):
        table = self.write("t.csv", HEADER + sweep("<script>"))
        self.wattle("tune", table, "--svg", "plots", "--html", "page.html")
        plots = list((self.folder / "plots").iterdir())
        self.assertEqual(len(plots), 4)
        for plot in plots:
            self.assertIn("<script>", "".join(ET.parse(plot).getroot().itertext()))


class Caps(TuneTest):
    @staticmethod
    def under(cap_w):
        mhz = max(mhz for mhz in CLOCKS if smooth_w(mhz) <= cap_w)
        return f"a100,md,,{smooth_w(mhz) * 1.05},{1410 / mhz},{cap_w}\n"

    def test_marks_unbound_caps_and_compares_with_clocks(self):
        caps = "".join(map(self.under, range(150, 501, 25)))
        document = self.tune(HEADER.strip() + ",power_cap_w\n" + sweep(more=",") + caps)
        clocks, caps = document["sweeps"]
        self.assertEqual((clocks["knob"], caps["knob"]), ("freq_mhz", "power_cap_w"))
        self.assertEqual(caps["did_not_bind"], [425, 450, 475, 500])
        self.assertAlmostEqual(caps["best_energy"]["setting"], 215, delta=20)
        self.assertEqual(document["clock_against_cap"][0]["better"], "clock")


class Fleet(TuneTest):
    TABLE = (
        HEADER.strip()
        + ",gpu_hours\n"
        + sweep("compute", more=",100")
        + sweep("memory", time=lambda mhz: max(705 / mhz, 1), more=",900")
    )

    def test_no_workload_exceeds_the_limit(self):
        (fleet,) = self.tune(self.TABLE, "--max-slowdown", "5%")["fleet"]
        self.assertEqual(fleet["setting"], 1350)
        energy = smooth_w(1350) * (0.9 + 0.1 * 1410 / 1350) / smooth_w(1410)
        self.assert_near(fleet["energy_change"] + 1, energy, 0.002)
        self.assertEqual([round(w["time_change"], 2) for w in fleet["workloads"]], [0.04, 0])

    def test_the_tradeoff_is_what_each_limit_would_give(self):
        (fleet,) = self.tune(self.TABLE)["fleet"]
        self.assertEqual(len(fleet["tradeoff"]), 5)  # no clock is within 1%
        for trade in fleet["tradeoff"]:
            (limited,) = self.tune(self.TABLE, "--max-slowdown", trade.pop("max_slowdown"))["fleet"]
            self.assertEqual(trade, {key: limited[key] for key in trade})

    def test_hours_count_once_and_those_of_no_sweep_are_named(self):
        table = HEADER.strip() + ",batch\n" + sweep(more=",1") + sweep(more=",8")
        table += sweep("cfd", more=",1") + sweep(more=",1").replace("a100", "h100")
        hours = self.write("a.csv", "workload,gpu_hours\nmd,60\ncfd,10\nMD,30\n")
        document = self.tune(table, hours, self.write("b.csv", "workload,gpu_hours\nmd,40\n"))
        shares = [[w["gpu_hours"] for w in fleet["workloads"]] for fleet in document["fleet"]]
        self.assertEqual(shares, [[50, 50, 10], [100]])
        self.assertRegex(document["warnings"][0], "a.csv:4: .* 30%")

    def test_the_answer_says_what_it_counts_and_its_limit(self):
        table = self.write("t.csv", self.TABLE)
        plain = self.wattle("tune", table).stdout
        self.assertIn("GPUs' alone", plain)
        self.assertIn("Its own best", plain)
        text = self.wattle("tune", table, "--max-slowdown=10%", "--host-power=600").stdout
        for words in "each workload takes at most 10%", "includes 600 W", "best within the limit":
            self.assertIn(words, text)
        self.assertNotIn("alone", text)

    def test_plots_agree_with_the_answer(self):
        def words(pattern):
            (plot,) = (self.folder / "plots").glob(pattern)
            return "".join(ET.parse(plot).getroot().itertext())

        self.tune(self.TABLE, "--max-slowdown=5%", "--svg=plots", "--html=page.html")
        self.assertIn("1350 MHz: -", words("fleet-*"))
        page = (self.folder / "page.html").read_text()
        self.assertTrue(page.split('data-file="')[1].startswith("fleet-"))
        self.assertIn("a100, compute", words("optimal-clock-*"))
        self.assertNotIn("memory", words("optimal-clock-*"))
        self.tune(HEADER + sweep(time=lambda mhz: max(705 / mhz, 1)), "--svg=bound")
        self.assertEqual(list((self.folder / "bound").glob("optimal-clock-*")), [])

    def test_the_interval_holds_the_saving_and_narrows_with_more_sweeps(self):
        rng = random.Random(1)

        def width(count):
            table = HEADER
            for name in range(count):
                table += sweep(name, CLOCKS[20::12], lambda f: smooth_w(f) * rng.gauss(1, 0.01))
            (fleet,) = self.tune(table, "--fleet")["fleet"]
            truth = smooth_w(fleet["setting"]) * 1410 / fleet["setting"] / smooth_w(1410) - 1
            self.assertLess(fleet["energy_change_low"], truth)
            self.assertGreater(fleet["energy_change_high"], truth)
            return fleet["energy_change_high"] - fleet["energy_change_low"]

        self.assertLess(width(9), 0.6 * width(1))
        self.assertIn("(95%: ", self.wattle("tune", self.write("t.csv", self.TABLE)).stdout)

    def test_or_their_mean(self):
        (fleet,) = self.tune(self.TABLE, "--max-slowdown", "5%", "--mean-slowdown")["fleet"]
        self.assertEqual(fleet["setting"], 945)

    def test_hours_must_be_given_for_all_and_agree(self):
        self.refused(["tune", self.write("t.csv", self.TABLE + sweep("x", more=","))], "no hours")
        table = self.write("t.csv", self.TABLE + sweep("compute", [300], more=",7"))
        self.refused(["tune", table], "t.csv:164", "weight is 7")


class Unsettled(TuneTest):
    def test_too_few_settings_say_what_to_measure(self):
        table = self.write("t.csv", HEADER + sweep(clocks=[1410] * 3))
        self.refused(["tune", table], "only one clock", "measure more clocks next: 1095 MHz")
        table = self.write("t.csv", HEADER + sweep(clocks=[900, 1200, 1410]))
        self.refused(["tune", table], "too few", "next: 705 MHz")

    def test_a_short_sweep_does_not_cost_the_others(self):
        document = self.tune(HEADER + sweep() + sweep("short", [900]))
        self.assertEqual([s["workload"] for s in document["skipped"]], ["short"])
        self.assertIn("only one clock", document["warnings"][0])

    def test_noise_with_no_trend(self):
        rng = random.Random(2)
        noise = sweep(
            clocks=CLOCKS[::8], power=lambda _: rng.gauss(200, 6), time=lambda _: rng.gauss(1, 0.03)
        )
        result = self.one(HEADER + noise)
        self.assertEqual((result["verdict"], result["best_energy"]["setting"]), ("no_trend", 1410))
        self.assertIn("measure a wider range", result["advice"])

    def test_edge_and_flat(self):
        result = self.one(HEADER + sweep(clocks=CLOCKS[64:]))
        self.assertEqual((result["verdict"], result["measure_next"]), ("lowest", 915))
        self.assertEqual(self.one(HEADER + sweep(power=lambda f: 0.2 * f))["verdict"], "flat")

    def test_bad_input(self):
        good = self.write("good.csv", HEADER + sweep())
        bad = self.write("bad.csv", HEADER + sweep() + "a100,md,900,0,1\n")
        self.refused(["tune", bad], "bad.csv:83", "power_w is 0")
        self.refused(["tune", self.write("t.csv", "freq_mhz,power_w\n1,2\n")], "time_s")
        self.refused(["tune", good, "--default", "2000"], "outside", "210 MHz to 1410 MHz")
        self.refused(["tune", good, "--by", "workloda"], "workload")
        self.refused(["tune", good, "--all"], "needs --live")

    def test_any_positive_numbers_give_settings_within_the_sweep(self):
        rng = random.Random(3)
        for knob in "freq_mhz", "power_cap_w":
            rows = [
                str(i) + "".join(f",{10 ** rng.uniform(2, 2 + span):.6g}" for _ in "xyz") + "\n"
                for i, span in enumerate([0.001, 0.1, 1, 4] * 10)
                for _ in range(rng.randint(4, 15))
            ]
            for result in self.tune(f"workload,{knob},power_w,time_s\n" + "".join(rows))["sweeps"]:
                points, best = result["measurements"], result["best_energy"]
                ordered = [points[0]["setting"], best["low"], best["setting"], best["high"]]
                self.assertEqual(ordered, sorted(ordered))
                self.assertLessEqual(best["high"], points[-1]["setting"])
                self.assertLessEqual(best["energy_change"], 0)


@needs_data
class RealSweeps(CommandTest):
    def test_hpc_transitions_best_clocks_and_plateaus(self):
        path = DATA / "sweeps" / "hpc-gpu-clock.csv"
        rows = list(csv.DictReader(path.read_text().splitlines()))
        results = self.json("tune", path)["sweeps"]
        for result, transition_mhz in zip(results, (990, 1275, 990, 1035, 1020), strict=True):
            self.assertAlmostEqual(result["fit"]["transition_mhz"], transition_mhz, delta=60)
            energies = {
                float(row["freq_mhz"]): float(row["power_w"]) / float(row["throughput"])
                for row in rows
                if (row["gpu"], row["workload"]) == (result["gpu"], result["workload"])
            }
            nearest = min(energies, key=lambda f: abs(f - result["best_energy"]["setting"]))
            self.assert_near(energies[nearest], min(energies.values()), 0.01)
        self.assert_near(results[2]["plateau"]["power_w"], 498, 0.005)
        self.assert_near(results[3]["plateau"]["power_w"], 598, 0.005)

    def test_six_points_are_enough(self):
        command = [sys.executable, ROOT / "bench" / "tune_accuracy.py", WATTLE, "--check"]
        subprocess.run(command, check=True)
