"""Predictions against real measurements and real configs."""

import csv
import json
import os
import subprocess

from support import DATA, ROOT, WATTLE, CommandTest, needs_data

RUNS = DATA / "end-to-end"
TABLES = [RUNS / "by-kernels.csv", RUNS / "by-model.csv"]
DENSE = {"bert", "gemma2", "gemma3_text", "gpt2", "llama", "mistral", "mpt", "opt", "phi3"}
DENSE |= {"qwen2", "qwen3", "vit"}


@needs_data
class Accuracy(CommandTest):
    def test_the_script_makes_the_builtin_profiles_and_they_meet_the_targets(self):
        subprocess.run(
            [ROOT / "scripts" / "make-profiles", RUNS, self.folder],
            env={**os.environ, "WATTLE": WATTLE},
            capture_output=True,
            check=True,
        )
        made = sorted(self.folder.glob("*.json"))
        self.assertEqual(len(made), 3)
        for path in made:
            fresh = json.loads(path.read_text())
            builtin = json.loads((ROOT / "profiles" / "gpus" / path.name).read_text())
            for name, value in fresh["coefficients"].items():
                self.assert_near(builtin["coefficients"][name], value, 0.02)
            # These are from fits with whole workloads left out.
            self.assertLessEqual(fresh["calibration"]["time_mape"], 0.08)
            self.assertLessEqual(fresh["calibration"]["power_mape"], 0.05)

    def test_a_config_agrees_with_the_kernel_list_of_the_same_run(self):
        listed, configured = (
            {
                (r["gpu"], r["precision"], r["freq_mhz"], r["name"]): float(r["predicted_energy_j"])
                for r in self.rows("predict", "--table", table)
            }
            for table in TABLES
        )
        both = listed.keys() & configured.keys()
        self.assertGreater(len(both), 150)
        for run in both:
            self.assert_near(configured[run], listed[run], 0.015)

    def test_dense_configs_load_and_others_are_refused_by_name(self):
        configs = sorted((DATA / "models").glob("*.json"))
        self.assertGreater(len(configs), 40)
        for path in configs:
            with self.subTest(path.name):
                args = ["predict", "--gpu", "h100-sxm", "--tokens", 256, "--model"]
                architecture = json.loads(path.read_text())["model_type"]
                if architecture not in DENSE:
                    self.refused([*args, path], f'"{architecture}" is not supported')
                    continue
                energy = self.rows(*args, path)[0]["predicted_energy_j"]
                self.assertGreater(float(energy), 0)
                if (ROOT / "profiles" / "models" / path.name).exists():
                    self.assertEqual(self.rows(*args, path.stem)[0]["predicted_energy_j"], energy)

    def test_another_labs_fp32_runs_at_default_clocks(self):
        source = DATA / "whole-models" / "prefill-fp32.csv"
        with source.open() as file:
            rows = [r for r in csv.DictReader(file) if r["gpu"] in ("a100-40gb-pcie", "h100-sxm")]
        table = self.write("t.json", [r | {"model": str(source.parent / r["model"])} for r in rows])
        self.assertLessEqual(self.json("evaluate", table)["errors"][0]["mape"], 0.08)
