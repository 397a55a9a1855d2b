"""Profiles that release 0.1 wrote or read. Never regenerate these: docs/profiles.md promises them.

profile-1.json is calibrate's fit to the B200's own predictions, scaled; datasheet-1.json is made
up. profile-1-predictions.csv has what that release predicted for both.
"""

import json

from support import ROOT, CommandTest

FIXTURES = ROOT / "tests" / "fixtures"
BUILT_IN = """a10 a100-40gb-pcie a100-40gb-sxm a100-sxm a40 b200-sxm h100-pcie h100-sxm h200-sxm l4
    l40s rtx-3090 rtx-4090 rtx-5090 t4 v100"""


class StoredProfiles(CommandTest):
    def saved_again(self, name):
        """As it was read. One collective is fitted, which moves only the links' coefficients."""
        self.write("row.csv", "kernel,tp,size_bytes,time_s\nall_reduce,2,1e6,2e-5\n")
        result = self.wattle("calibrate", "row.csv", "--gpu", FIXTURES / name, "--output", "-")
        return json.loads(result.stdout)

    def assert_holds(self, whole, part):
        for key, value in part.items():
            if isinstance(value, dict):
                self.assert_holds(whole[key], value)
            else:
                self.assertEqual(whole[key], value, key)

    def test_a_saved_profile_opens_whole(self):
        stored = json.loads((FIXTURES / "profile-1.json").read_text())
        del stored["calibrations"]["collective"]
        fitted = stored["coefficients"].items()
        stored["coefficients"] = {k: v for k, v in fitted if not k.startswith("link_")}
        self.assert_holds(self.saved_again("profile-1.json"), stored)

    def test_a_datasheet_opens_whole(self):
        stored = json.loads((FIXTURES / "datasheet-1.json").read_text())
        del stored["notes"], stored["corrections"]
        del stored["tensor_tflops"]["fp6"], stored["tensor_tflops"]["fp64"]
        saved = self.saved_again("datasheet-1.json")
        self.assert_holds(saved, stored)
        self.assertIn("gemm", saved["corrections"])
        self.assertNotIn("moe", saved["corrections"])

    def test_each_predicts_what_it_did(self):
        """A datasheet follows its relative, which a release may refit."""
        tolerances = {"profile-1.json": 1e-6, "datasheet-1.json": 0.1}
        rows = self.rows("predict", "--table", FIXTURES / "profile-1-predictions.csv")
        self.assertEqual(len(rows), 16)
        for line, row in enumerate(rows, start=2):
            with self.subTest(line=line):
                self.assertEqual(row["predicted_basis"], row["basis"])
                for name in "time_s", "energy_j", "energy_high_j":
                    predicted = row[f"predicted_{name}"]
                    self.assert_near(predicted, float(row[name]), tolerances[row["gpu"]])

    def test_a_saved_profile_needs_nothing_of_its_relative(self):
        stored = json.loads((FIXTURES / "profile-1.json").read_text())
        self.write("orphan.json", stored | {"like": "a card that is gone"})
        job = ["predict", "--model", "gpt2", "--tokens", 512, "--gpu"]
        orphan, original = (
            self.rows(*job, p) for p in ("orphan.json", FIXTURES / "profile-1.json")
        )
        self.assertEqual(orphan[0]["predicted_energy_j"], original[0]["predicted_energy_j"])

    def test_every_name_that_a_datasheet_could_be_like_is_still_there(self):
        self.assertLessEqual(set(BUILT_IN.split()), {row["name"] for row in self.rows("gpus")})
