"""wattle predict: phases, engines, several GPUs, single kernels, and choosing among them."""

from support import CommandTest

SERVE = ["predict", "--model", "llama-3.1-8b", "--engine", "vllm", "--tokens", 1000]
DECODE = [*SERVE, "--phase", "decode"]
GENERATE = [*SERVE, "--phase", "generate", "--new-tokens", 200]
EAGER = ["pytorch" if word == "vllm" else word for word in GENERATE]


class Predictions(CommandTest):
    def every(self, *args):
        return self.json(*args)["predictions"]

    def one(self, *args):
        (prediction,) = self.every(*args)
        return prediction


class Phases(Predictions):
    def test_a_request_is_its_first_token_and_the_rest(self):
        p = self.one(*GENERATE, "--gpu", "h100-sxm", "--batch", 4)
        steps = 199 * p["predicted_token_s"]
        self.assert_near(p["predicted_first_token_s"] + steps, p["predicted_time_s"], 1e-9)
        self.assert_near(p["predicted_token_j"] * 4 * 200, p["predicted_energy_j"], 1e-9)
        prefill = self.one(*SERVE, "--gpu", "h100-sxm", "--batch", 4)
        self.assertEqual(p["predicted_first_token_s"], prefill["predicted_time_s"])

    def test_a_step_cannot_beat_reading_the_weights_and_fewer_bits_are_faster(self):
        job = [*DECODE, "--gpu", "h100-sxm", "--precision"]
        times = [self.one(*job, p)["predicted_token_s"] for p in ("bf16", "fp8", "int4")]
        self.assertTrue(1 < times[0] / (15e9 / 3352e9) < 2)
        self.assertEqual(times, sorted(times, reverse=True))

    def test_a_smaller_cache_helps_a_long_context(self):
        job = [*DECODE, "--gpu", "b200-sxm", "--batch", 64, "--kv-precision"]
        job[job.index(1000)] = 16000
        wide, narrow = self.one(*job, "bf16"), self.one(*job, "fp8")
        self.assertLess(narrow["predicted_time_s"], 0.8 * wide["predicted_time_s"])
        saved = wide["predicted_memory_bytes"] - narrow["predicted_memory_bytes"]
        self.assertEqual(saved, 64 * 16000 * 32 * 2 * 8 * 128)

    def test_training_has_three_times_the_products_or_four_with_recomputation(self):
        def gemm_flops(*args):
            job = ["predict", "--model", "gpt2", "--gpu", "a10", "--tokens", 512, "--head", 0]
            classes = self.one(*job, *args)["by_class"]
            return next(c["flops"] for c in classes if c["class"] == "gemm")

        self.assert_near(gemm_flops("--phase", "train"), 3 * gemm_flops(), 1e-9)
        self.assert_near(gemm_flops("--phase", "train", "--recompute", 1), 4 * gemm_flops(), 1e-9)

    def test_an_optimizer_of_none_is_no_missing_cell(self):
        table = "optimizer,batch\nnone,1\nNone,1\nsgd,1\n,1\n"
        job = ["predict", "--table", "-", "--model", "gpt2", "--gpu", "a10", "--tokens", 64]
        rows = self.rows(*job, "--phase", "train", stdin=table)
        none, capital, sgd, adamw = (float(row["predicted_energy_j"]) for row in rows)
        self.assertTrue(none == capital < sgd < adamw)

    def test_every_breakdown_sums_to_the_whole_over_all_the_gpus(self):
        job = ["predict", "--model", "deepseek-v3", "--engine", "vllm", "--precision", "fp8"]
        job += ["--phase", "generate", "--tokens", 900, "--new-tokens", 50, "--batch", 16]
        p = self.one(*job, "--gpu", "h200-sxm", "--tp", 8, "--explain")
        self.assertTrue(8 * 120 < p["predicted_power_w"] <= 8 * 700)
        waiting = p["by_class"][-1]
        for parts in p["by_class"], p["by_unit"], [*p["by_kernel"], waiting]:
            self.assert_near(sum(x["energy_j"] for x in parts), p["predicted_energy_j"], 1e-9)
        self.assert_near(sum(x["time_s"] for x in p["by_class"]), p["predicted_time_s"], 1e-9)
        bounds = {(k["kernel"], k["bound"]) for k in p["by_kernel"]}
        self.assertLessEqual({("moe", "memory"), ("all_reduce", "links")}, bounds)

    def test_a_gpu_without_bf16_is_predicted_in_fp16_and_says_so(self):
        document = self.json(*DECODE, "--gpu", "v100")
        self.assertIn("taken to multiply in fp16", document["warnings"][0])
        half = self.one(*DECODE, "--gpu", "v100", "--precision", "fp16")
        self.assertEqual(document["predictions"][0]["predicted_time_s"], half["predicted_time_s"])

    def test_a_kernel_row_is_one_gpus_share(self):
        job = ["predict", "--kernel", "moe", "--gpu", "h200-sxm", "--tokens", 4096, "--hidden"]
        job += [4096, "--intermediate", 1536, "--experts", 128, "--top-k", 8]
        whole, share = self.one(*job), self.one(*job, "--ep", 8)
        self.assertLess(share["predicted_time_s"], whole["predicted_time_s"] / 2)
        self.assertLessEqual(share["predicted_power_w"], 700)
        self.assertIsNone(share["predicted_token_j"])


class Choosing(Predictions):
    def test_lists_are_ranked_by_energy_a_token_with_what_cannot_run_last(self):
        document = self.json(*DECODE, "--gpu", "a10,h100-sxm", "--batch", "1,8,256")
        rows = document["predictions"]
        self.assertEqual([r["rank"] for r in rows], [1, 2, 3, 4, 5, 6])
        self.assertEqual([(r["gpu"], r["batch"]) for r in rows if not r["fits"]], [("a10", 256)])
        self.assertFalse(rows[-1]["fits"])
        energies = [r["predicted_token_j"] for r in rows[:-1]]
        self.assertEqual(energies, sorted(energies))
        self.assertIn("it would with --tp 4", document["warnings"][0])
        for row in rows:
            alone = self.one(*DECODE, "--gpu", row["gpu"], "--batch", row["batch"])
            self.assertEqual(alone["predicted_energy_j"], row["predicted_energy_j"])

    def test_a_limit_moves_what_is_too_slow_down(self):
        job = [*GENERATE, "--gpu", "h100-sxm", "--batch", "1,8,64"]
        free = self.every(*job)
        self.assertEqual([r["batch"] for r in free], [64, 8, 1])
        for flag, column in ("--max-first-token", "first_token"), ("--max-token-time", "token"):
            limit = 1.01 * free[1][f"predicted_{column}_s"]
            rows = self.every(*job, flag, f"{1000 * limit}ms")
            self.assertEqual(
                [(r["batch"], r["suits"]) for r in rows][::2], [(8, True), (64, False)]
            )
        self.assertIn("None of the 3", self.wattle(*job, "--max-time", "1ms").stdout)

    def test_all_clocks_or_caps_are_swept(self):
        job = ["predict", "--model", "resnet-50", "--gpu", "a100-sxm", "--batch", 64]
        clocks = [r["freq_mhz"] for r in self.every(*job, "--freq", "all")]
        self.assertEqual((max(clocks), len(set(clocks))), (1410, len(clocks)))
        self.assertTrue(600 < clocks[0] < 1300)
        caps = [r["power_cap_w"] for r in self.every(*job, "--power-cap", "all")]
        self.assertTrue(max(caps) == 400 and len(caps) > 8)

    def test_combinations_that_cannot_be_are_left_out_and_named(self):
        document = self.json(*DECODE, "--gpu", "a10,l4", "--tp", "1,3", "--freq", 2000)
        self.assertEqual([(r["gpu"], r["tp"]) for r in document["predictions"]], [("l4", 1)])
        self.assertRegex(" ".join(document["warnings"]), "a10 cannot run at.*tp of 3")
        self.refused([*DECODE, "--gpu", "l4", "--tp", "3,5"], "cannot be split")
        self.refused([*DECODE, "--gpu", "l4", "--batch", "4,096"], "write a number without them")

    def test_a_list_that_may_be_one_number_is_pointed_out(self):
        job = ["predict", "--model", "llama-3.1-8b", "--gpu", "b200-sxm", "--tokens"]
        for tokens in "1,150", "32,768", "262,144":
            (warning,) = self.json(*job, tokens)["warnings"]
            self.assertIn(f"for one number, write {tokens.replace(',', '')},", warning)
        for tokens in "1, 150", "1,128", "64,128,256", "200,250", "1,10,100", "500,1000":
            self.assertEqual(self.json(*job, tokens)["warnings"], [])

    def test_a_ranking_says_its_limits_and_what_memory_rules_out(self):
        job = [*GENERATE, "--gpu", "a10,l4,l40s", "--batch", "1,128", "--max-token-time", 30]
        result = self.wattle(*job)
        self.assertIn("Limits: 30.0 s for each later token.", result.stdout)
        self.assertRegex(result.stdout, r"l4 +128 +does not fit .* 34.4 GiB")
        self.assertIn("on a10, batch 128 of llama-3.1-8b would not fit", result.stderr)
        self.assertEqual(result.stderr.count("warning"), 1)

    def test_a_page_says_what_was_asked_how_sure_the_best_is_and_what_is_ruled_out(self):
        job = [*GENERATE, "--gpu", "t4,l4,rtx-4090", "--batch", "1,128", "--max-token-time", "1s"]
        page = self.wattle(*job, "--html", "-").stdout
        asked = "llama-3.1-8b, vllm, generate, tokens 1000, new_tokens 200"
        self.assertIn(f"<h1>6 predictions for {asked}</h1>", page)
        self.assertIn("(forecast; 90%: ", page)
        ruled_out = sum(not row["suits"] for row in self.every(*job))
        self.assertTrue(0 < page.count('<tr class="faint">') == ruled_out < 6)

    def test_a_limit_on_memory_moves_what_needs_more_down(self):
        job = [*GENERATE, "--gpu", "l40s", "--precision", "bf16,fp8", "--batch", "8,64"]
        rows = self.every(*job, "--max-memory", "20GB")
        self.assertEqual([r["predicted_memory_bytes"] <= 20e9 for r in rows], [True] * 3 + [False])
        self.assertEqual([(r["suits"], r["fits"]) for r in rows[2:]], [(True, True), (False, True)])
        self.refused([*job, "--max-memory", 20], "a size with its unit")

    def test_a_rate_counts_whole_gpus_and_their_idle_time(self):
        job = [*EAGER, "--gpu", "h100-sxm", "--batch", 16, "--tp", 2]
        p = self.one(*job)
        one_copy = 16 / p["predicted_time_s"]
        idle_w = p["predicted_power_w"] - p["predicted_dynamic_power_w"]
        r = self.one(*job, "--rate", 2.5 * one_copy)
        self.assertEqual(r["predicted_gpus"], 6)
        watts = 2.5 * p["predicted_power_w"] + 0.5 * idle_w
        self.assert_near(r["predicted_request_j"], watts / (2.5 * one_copy), 0.005)
        self.refused([*DECODE, "--gpu", "l4", "--rate", 5], "a rate is of whole requests")

    def test_a_batch_that_is_slow_to_fill_misses_the_limit(self):
        job = [*EAGER, "--gpu", "h100-sxm", "--batch", "1,128", "--max-first-token", "9s"]
        self.assertEqual(self.every(*job, "--rate", 100)[0]["batch"], 128)
        small, large = self.every(*job, "--rate", 0.1)
        self.assertEqual(
            (small["batch"], large["suits"], large["predicted_wait_s"]), (1, False, 1270)
        )

    def test_a_limit_that_cannot_apply_is_pointed_out(self):
        (warning,) = self.json(*DECODE, "--gpu", "l40s", "--max-first-token", "1us")["warnings"]
        self.assertIn("no first token", warning)

    def test_what_was_never_measured_is_not_called_calibrated(self):
        job = ["predict", "--gpu", "a10", "--model", "qwen2-1.5b", "--attention", "naive"]
        job += ["--tokens", 512, "--freq", 900, "--head", 0, "--phase"]
        self.assertEqual(self.one(*job, "prefill")["predicted_basis"], "calibrated")
        self.assertIn("eager PyTorch without decoding", self.wattle(*job, "decode").stdout)

    def test_the_node_the_bill_and_carbon_leave_the_gpus_figures_alone(self):
        job = [*DECODE, "--gpu", "h100-sxm", "--tp", 2]
        p = self.one(*job, "--host-power", 150, "--pue", 1.2, "--price", 0.3, "--carbon", 400)
        self.assertEqual(p["predicted_energy_j"], self.one(*job)["predicted_energy_j"])
        site_j = 1.2 * (p["predicted_energy_j"] + 2 * 150 * p["predicted_time_s"])
        self.assert_near(p["predicted_site_energy_j"], site_j, 1e-9)
        self.assert_near(p["predicted_cost"], site_j / 3.6e6 * 0.3, 1e-9)
        self.assert_near(p["predicted_carbon_g"], site_j / 3.6e6 * 400, 1e-9)
        self.refused([*job, "--pue", 0.5], "PUE is 0.5")


class ContinuousBatching(Predictions):
    H100 = (*GENERATE, "--gpu", "h100-sxm")

    def test_a_first_token_needs_one_prompt_and_the_later_ones_carry_the_rest(self):
        alone, batch = (self.one(*self.H100, "--batch", n) for n in (1, 128))
        busy = [*self.H100, "--batch", 128, "--rate", (1 - 1e-9) * 128 / batch["predicted_time_s"]]
        full = self.one(*busy, "--max-first-token", "100ms")
        self.assertTrue(full["suits"] and full["predicted_first_token_s"] > 1)
        prompt, step = alone["predicted_first_token_s"], full["predicted_token_s"]
        self.assert_near(full["serving_first_token_s"], prompt + step, 1e-6)
        self.assert_near(full["serving_time_s"], full["predicted_time_s"] + step, 1e-6)
        self.assertFalse(self.one(*busy, "--max-token-time", 1.1 * step)["suits"])

    def test_without_a_rate_limits_are_on_the_predicted_times(self):
        job = [*self.H100, "--batch", "1,128", "--max-first-token", "100ms"]
        for row in self.every(*job):
            self.assertEqual(row["suits"], row["predicted_first_token_s"] <= 0.1)
        self.assertIn("With --rate", self.wattle(*job).stdout)

    def test_the_number_in_flight_settles_where_the_rate_is_served(self):
        p = self.one(*self.H100, "--batch", 24)
        r = self.one(*self.H100, "--batch", 128, "--rate", 24 / p["predicted_time_s"])
        self.assert_near(r["serving_in_flight"], 24, 1e-6)
        self.assert_near(r["predicted_request_j"], p["predicted_energy_j"] / 24, 1e-6)

    def test_a_rare_request_runs_alone_and_pays_for_the_idle_time(self):
        for job in self.H100, (*SERVE, "--gpu", "h100-sxm"):
            rate = ["--rate", 0.1, "--tp", 2, "--pue", 1.5, "--max-first-token", "100ms"]
            alone, r = (self.one(*job, *rate, "--batch", n) for n in (1, 128))
            self.assertTrue(r["suits"])
            self.assert_near(r["serving_time_s"], alone["predicted_time_s"], 1e-9)
            self.assert_near(r["serving_in_flight"], 0.1 * r["serving_time_s"], 1e-9)
            self.assert_near(r["predicted_request_j"], alone["predicted_request_j"], 1e-9)
            self.assert_near(r["predicted_site_energy_j"], 1.5 * r["predicted_request_j"], 1e-9)

    def test_a_busy_service_needs_few_gpus_and_is_told_the_method(self):
        job = [*GENERATE, "--gpu", "l40s,h100-sxm", "--batch", "1,32,128", "--rate", 20]
        job += ["--max-token-time", "30ms", "--max-first-token", "500ms"]
        best = self.every(*job)[0]
        self.assertTrue(best["suits"] and best["batch"] > 1 and best["predicted_gpus"] <= 2)
        text = " ".join(self.wattle(*job).stdout.split())
        self.assertIn("means, with no queueing", text)
        self.assertNotIn("to fill", text)
