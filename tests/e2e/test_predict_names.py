"""GPUs and models under the names that people type."""

import json

from support import CommandTest

JOB = ["predict", "--tokens", 100, "--precision", "fp16"]
ODD = "<script>=cmd()$(x)\x1b[31m'\""


class Gpus(CommandTest):
    def predicted(self, gpu):
        document = self.json(*JOB, "--model", "gpt2", "--gpu", gpu)
        return document["predictions"][0]["predicted_energy_j"], document["warnings"]

    def test_part_of_a_name_is_taken_with_a_warning(self):
        for typed, name in {
            "H100": "h100-sxm",
            "NVIDIA H100 SXM5 80GB": "h100-sxm",
            "A100": "a100-sxm",
            "A100-80GB": "a100-sxm",
            "a100 40gb": "a100-40gb-sxm",
            "A100 PCIe": "a100-40gb-pcie",
            "B200": "b200-sxm",
            "4090": "rtx-4090",
            "NVIDIA T4": "t4",
        }.items():
            with self.subTest(typed):
                energy_j, (warning,) = self.predicted(typed)
                self.assertEqual((energy_j, []), self.predicted(name))
                self.assertIn(f'"{typed}" is taken to be {name},', warning)

    def test_another_card_is_never_taken_for_a_known_one(self):
        job = [*JOB, "--model", "gpt2", "--gpu"]
        self.refused([*job, "NVIDIA A100 80GB PCIe"], "a100-40gb-pcie, a100-40gb-sxm, a100-sxm;")
        for typed in "H100 NVL", "V100 16GB", "A10G", "L40", "RTX 3090 Ti", "80GB", "NVIDIA", "rtx":
            self.refused([*job, typed], "unknown GPU")

    def test_a_file_wins_over_part_of_a_name(self):
        self.write("H100", {"name": "mine", "like": "l4"})
        self.assertIn("gpt2 on mine", self.wattle(*JOB, "--model", "gpt2", "--gpu", "H100").stdout)

    def test_measurements_are_of_one_gpu_under_any_of_its_names(self):
        names = "H100", "NVIDIA H100 80GB HBM3", "h100-sxm", "h100-pcie"
        self.write("t.csv", "gpu,model,tokens,time_s\n" + "".join(f"{n},gpt2,8,1\n" for n in names))
        self.assertEqual(self.json("evaluate", "t.csv", "--gpu", "H100")["errors"][0]["rows"], 3)

    def test_a_profiles_name_stays_text(self):
        self.write("g.json", {"name": ODD, "like": "t4", "serving_note": ODD})
        job = ["predict", "--model", "llama-3-8b", "--engine", "vllm", "--tokens", 8]
        result = self.wattle(*job, "--gpu", "g.json", "--html", "p.html")
        self.assertEqual(result.stdout.count("=cmd()$(x)?[31m"), 3)
        self.assertNotIn("\x1b", result.stdout + result.stderr)
        self.assertNotIn("<script>=", (self.folder / "p.html").read_text())
        self.write("t.csv", "kernel,tp,size_bytes,time_s\nall_reduce,2,1e6,2e-5\n")
        saved = self.wattle("calibrate", "t.csv", "--gpu", "g.json", "--output", "-").stdout
        self.assertEqual(json.loads(saved)["name"], ODD)


class Models(CommandTest):
    def test_a_tuned_or_quantized_model_has_the_sizes_of_its_base(self):
        def energy_j(model):
            return self.rows(*JOB, "--gpu", "l40s", "--model", model)[0]["predicted_energy_j"]

        for typed in "meta-llama/Meta-Llama-3.1-8B-Instruct", "llama3.1:8b", "Llama-3.1-8B-AWQ":
            self.assertEqual(energy_j(typed), energy_j("llama-3.1-8b"))

    def test_a_precision_in_the_name_is_pointed_out(self):
        job = ["predict", "--gpu", "l40s", "--tokens", 8, "--model"]
        for typed, precision in ("Qwen3-8B-FP8", "fp8"), ("Qwen2.5-7B-Instruct-GPTQ-Int8", "int8"):
            (warning,) = self.json(*job, typed)["warnings"]
            self.assertIn(f"give --precision {precision}", warning)

    def test_an_unknown_one_is_named_as_it_was_typed(self):
        job = [*JOB, "--gpu", "l40s", "--model", "org/Other-8B-Instruct"]
        self.refused(job, '"org/Other-8B-Instruct"', "llama-3.1-8b", "give its config.json")
