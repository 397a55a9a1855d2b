"""Bad input gets exit status 2 and one error, with its file, place and cause."""

import json
import math

from support import CommandTest

GEMM = {"batch": 1, "dimM": 64, "dimN": 64, "dimK": 64, "precM": "bf16", "useTensorCore": True}
LLAMA = {
    "model_type": "llama",
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "num_attention_heads": 4,
    "intermediate_size": 128,
    "vocab_size": 100,
}


def predict(**flags):
    flags = {"gpu": "a10", "model": "gpt2", "tokens": 8} | flags
    return ["predict"] + [f"--{k.replace('_', '-')}={v}" for k, v in flags.items() if v is not None]


class Usage(CommandTest):
    def test_every_command_has_help_with_examples(self):
        overview = self.wattle("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        commands = [line.split()[0] for line in overview.splitlines()]
        self.assertIn("predict", commands)
        for command in commands:
            self.assertIn(
                f"wattle {command}", self.wattle(command, "-h").stdout.split("Examples")[1]
            )

    def test_a_slip_gets_the_nearest_match(self):
        self.refused(["predcit"], "did you mean predict?")
        self.refused(["measure", "--", "true"], "did you mean run?")
        self.refused(["predict", "--modle", "gpt2"], "did you mean --model?")
        self.refused(predict(gpu="h20"), "did you mean h200-sxm?")
        self.refused(predict(gpu="h10-sxm"), "did you mean h100-sxm?")
        self.refused(predict(model="lama-3-8b"), "did you mean llama-3-8b?")
        self.refused(predict(precision="bf61"), "did you mean bf16?")

    def test_a_benchmarked_command_needs_quotes(self):
        self.refused(["bench", "gzip", "-c", "f"], "no option -c", "each whole command in quotes")
        self.refused(["bench", "true", "--rnus", 3], "did you mean --runs?")

    def test_two_outputs_cannot_share_a_file_under_any_name(self):
        self.write("p.csv", "earlier")
        self.refused(["run", "--csv", "p.csv", "--trace", "./p.csv", "true"], "both write to")
        self.refused(["gpus", "--json", "/dev/stdout", "--csv", "/dev/stdout"], "both write to")
        self.wattle("run", "--idle", "1ms", "--json", "1ms", "true")  # a time is not a file

    def test_a_prediction_cannot_replace_what_it_was_made_from(self):
        for flag in "gpu", "model", "workload":
            self.refused(predict(**{flag: "in.json", "json": "in.json"}), "overwrite the input")

    def test_impossible_or_unsupported_values(self):
        for flags, cause in [
            ({"batch": -1}, "batch is -1, which is negative"),
            ({"batch": 0}, "too small"),
            ({"batch": 1.5}, "not a whole number"),
            ({"batch": "many"}, "not a number"),
            ({"batch": "nan"}, "cannot be"),
            ({"tokens": "9" * 30}, "too large"),
            ({"tokens": "1e999"}, "tokens is"),
            ({"tokens": 2**20, "batch": 2**20}, "batch x tokens"),
            ({"tokens": None}, "needs a number of tokens"),
            ({"gpu": None}, "no GPU"),
            ({"model": None}, "no model, workload or kernel"),
            ({"workload": "x.json"}, "both a model and a workload"),
            ({"freq": 5000}, "from 210 to 1695"),
            ({"power_cap": 10}, "nothing above its idle power"),
            ({"head": 2}, "head is 2"),
            ({"phase": "decode", "model": "bert-base"}, "does not generate tokens"),
            ({"phase": "generate"}, "needs a number of new tokens"),
            ({"engine": "vllm", "phase": "train"}, "vllm does not train"),
            ({"tp": 5}, "tp must divide its number of attention heads, 12"),
            ({"model": "mixtral-8x7b", "tp": 4, "ep": 3}, "must divide tp"),
            ({"model": None, "kernel": "gem"}, "did you mean gemm?"),
            ({"model": None, "kernel": "gemm", "m": 8, "n": 8}, "k is not given"),
        ]:
            with self.subTest(flags):
                self.refused(predict(**flags), cause)


class Files(CommandTest):
    def test_a_kernel_list(self):
        for entry, cause in [
            ([GEMM, ["fft"]], 'unknown kernel class "fft"'),
            ([{"dim": 8, "op": "gleu", "prec": "bf16"}, ["elementwise"]], "did you mean gelu?"),
            ([GEMM | {"dimM": -5}, ["gemm"]], "dimM is -5, which is negative"),
            ([GEMM | {"dimN": 10**40}, ["gemm"]], "too large"),
            ([GEMM | {"batch": 10**9, "dimM": 10**9}, ["gemm"]], "elements in one tensor"),
            ([GEMM | {"dimK": "64k"}, ["gemm"]], "not a number"),
            ([GEMM | {"dimK": float("inf")}, ["gemm"]], "not a number"),
            ([GEMM | {"dimK": [64]}, ["gemm"]], "not a number"),
            ([GEMM | {"precM": "int3"}, ["gemm"]], 'unknown precision "int3"'),
            ([GEMM | {"b": 1, "c": 4, "hw": 8, "stride": 0}, ["conv2d"]], "stride is 0"),
            ([{"batch": 8, "prec": "bf16"}, ["softmax"]], 'has no "dim"'),
            ([GEMM | {"bacth": 8}, ["gemm"]], "did you mean batch?"),
            ([GEMM | {"count": 8}, ["gemm"]], 'no parameter "count"'),
            ([GEMM | {"b": 8}, ["gemm"]], 'no parameter "b"'),
            ([{"batch": -5, "dim": 8, "op": "gelu", "prec": "bf16"}, ["elementwise"]], "negative"),
            ([GEMM | {"b": 1, "c": 4, "hw": 8, "m": 3}, ["conv2d"]], "contradicts"),
            ([GEMM, []], "not a pair"),
            ([GEMM], "not a pair"),
            (GEMM, "not a pair"),
            (7, "not a pair"),
        ]:
            with self.subTest(entry):
                self.write("k.json", f"[\n{json.dumps([GEMM, ['gemm']])},\n{json.dumps(entry)}\n]")
                args = ["predict", "--gpu", "a10", "--workload", "k.json"]
                self.refused(args, "k.json:3: kernel 2: ", cause)

    def test_a_file_that_is_no_kernel_list(self):
        whole = json.dumps([[GEMM, ["gemm"]]] * 2)
        for text, cause in [
            (whole[:-20], "k.json:1: not valid JSON"),
            (whole + whole, "not valid JSON"),
            ("[]", "no kernels"),
            ("{}", "not a kernel list"),
            ("", "is empty"),
            ('[[{"x":' + "[" * 100000, "nested more than"),
        ]:
            with self.subTest(cause):
                self.write("k.json", text)
                self.refused(["predict", "--gpu", "a10", "--workload", "k.json"], "k.json", cause)

    def test_a_config(self):
        for change, cause in [
            ({"model_type": "mamba"}, 'c.json:2: the architecture "mamba" is not supported'),
            ({"hidden_size": -64}, "c.json:4: hidden_size is -64"),
            ({"hidden_size": 10**30}, "too large"),
            ({"num_attention_heads": 5}, "c.json:5: num_attention_heads (5) does not divide"),
            ({"num_hidden_layers": "2"}, "should be a number, but is text"),
            (
                {"hidden_size": math.nan},
                "c.json:4: hidden_size should be a number, but is empty, NaN",
            ),
            ({"intermediate_size": None}, 'there is no "intermediate_size"'),
            ({"num_local_experts": 8}, "num_local_experts is not supported"),
            ({"hidden_act": "mish"}, 'unknown activation "mish"'),
        ]:
            with self.subTest(change):
                self.write("c.json", LLAMA | change)
                self.refused(predict(model="c.json"), cause)
        self.write("c.json", '{\n"model_type": "llama",\n}')
        self.refused(predict(model="c.json"), "c.json:3: not valid JSON")

    def test_a_config_may_hold_pythons_nan_and_infinity_where_they_are_not_needed(self):
        self.write("c.json", LLAMA)
        plain = self.rows(*predict(model="c.json"))
        self.write("c.json", LLAMA | {"limits": [-math.inf, math.inf], "loss": math.nan})
        self.assertEqual(self.rows(*predict(model="c.json")), plain)

    def test_long_json_that_is_cut_short_is_refused_by_its_ending(self):
        self.write("t.json", "[\n" + '{"tool": "a"},\n' * 80000 + '{"tool": "a"}\n\n')
        self.refused(["compare", "t.json"], "t.json:80002: ", "without its closing bracket")

    def test_a_newline_in_a_name_does_not_break_a_remedy(self):
        self.write("t.csv", 'gpu,model,tokens,time_s,"bat\nches"\na10,gpt2,8,1,1\n')
        self.refused(["evaluate", "t.csv", "--by", "batchez"], 'the nearest is "bat?ches"')
        self.refused(["evaluate", "t.csv", "--by", "zzz"], "time_s, bat?ches")
        self.write("t.csv", 'problem,tool,energy_j\np,"a\nb",1\np,c,2\n')
        self.refused(["compare", "t.csv", "--baseline", "zzz"], "a?b")

    def test_a_profile(self):
        for change, cause in [
            ({"format": 2}, "g.json:2: format 2 is newer"),
            ({"like": "a11"}, "did you mean a10?"),
            ({"like": None}, 'there is no "sm_count"'),
            ({"sm_cuont": 80}, "did you mean sm_count?"),
            ({"memory_gb_s": -1}, "g.json:5: memory_gb_s is -1"),
            ({"idle_w": [[900, 50], [800, 60]]}, "not a curve"),
            ({"coefficients": {"dram_efficiency": 2}}, "dram_efficiency is 2"),
            ({"tensor_tflops": {"bf61": 9}}, "did you mean bf16?"),
            ({"tensor_tflops": {"bf16": 1e-300}}, "bf16 is 1e-300"),
            ({"tensor_tflops": {"bf16": 0}}, "no tensor cores for bf16"),
        ]:
            with self.subTest(change):
                self.write("g.json", {"format": 1, "name": "g", "like": "a10"} | change)
                self.refused(predict(gpu="g.json"), cause)

    def test_a_table_names_its_line_and_leaves_the_output_alone(self):
        output = self.write("out.csv", "earlier")
        for row, cause in [
            ("a10,gpt2,x", 'tokens is "x"'),
            ("a10,gpt2,8,9", "has 4 cells"),
            ('a10,"gpt2,8', "never closed"),
            ("a10,gone.json,8", "gone.json: No such file"),
        ]:
            with self.subTest(row):
                self.write("t.csv", f"gpu,model,tokens\na10,gpt2,8\n\n{row}\n")
                self.refused(["predict", "--table", "t.csv", "--csv", output], "t.csv:4: ", cause)
                self.assertEqual(output.read_text(), "earlier")

    def test_measurements(self):
        self.write("t.csv", "gpu,model,tokens\na10,gpt2,8\n")
        self.refused(["evaluate", "t.csv"], "there are no measurements")
        self.write("t.csv", "gpu,model,tokens,time_s\na10,gpt2,8,-1\n")
        self.refused(["evaluate", "t.csv"], "t.csv:2: time_s is -1")
        self.write("t.csv", "gpu,model,tokens,time_s,power_w,energy_j\na10,gpt2,8,1,90,90000\n")
        self.refused(["evaluate", "t.csv"], "t.csv:2: the energy is 90.0 kJ, but time x power")
        self.write("t.csv", "gpu,model,tokens,freq_mhz,time_s\na10,gpt2,8,all,1\n")
        self.refused(["evaluate", "t.csv"], 't.csv:2: freq_mhz is "all"')
        self.refused(["calibrate", "t.csv", "--output", "p.json"], 't.csv:2: freq_mhz is "all"')
        self.write("t.csv", "gpu,model,tokens,time\na10,gpt2,8,1\n")
        self.refused(["evaluate", "t.csv"], "in no stated unit")
        self.write("t.csv", "gpu,model,tokens,time_s\na10,gpt2,8,1\nh100-sxm,gpt2,8,1\n")
        self.refused(["evaluate", "t.csv", "--by", "modle"], 'the nearest is "model"')
        self.refused(["calibrate", "t.csv"], "--output")
        self.refused(["calibrate", "t.csv", "--output", "./t.csv"], "would overwrite the input")
        self.refused(["calibrate", "t.csv", "--output", "o", "--json", "o"], "both write to o")
        self.refused(
            ["calibrate", "t.csv", "--output", "p.json"], "t.csv:3", "choose one with --gpu"
        )
        self.assertFalse((self.folder / "p.json").exists())
