"""Profiler traces as files: real ones, in every form that they come in, and damaged."""

import csv
import gzip
import json
import random
import subprocess

from support import DATA, ROOT, WATTLE, needs_data
from traces import Tensor, TraceTest, flops, launches, op, timeline

STEP = ROOT / "tests" / "fixtures" / "training-step.json.gz"
PREDICT = ["predict", "--gpu", "h100-sxm", "--workload"]


def events_of(path):
    return json.loads(gzip.decompress(path.read_bytes()))["traceEvents"]


def shuffled(rng, value):
    if not isinstance(value, dict):
        return value
    return {key: shuffled(rng, value[key]) for key in rng.sample(list(value), len(value))}


class RealTraces(TraceTest):
    def test_a_training_step_recorded_on_a_cpu(self):
        """The model is in fixtures/training_step.py: 4 images, which become 16 tokens each."""
        prediction = self.predict(STEP)
        weights = 64 * 16 * 48 + 64 * (16 + 24) * 4 * 24 + 4 * 24 * 10
        expected = {
            "gemm": 3 * 2 * weights,
            "convolution": 2 * 2 * 64 * 16 * 27,  # the images need no gradient
            "attention": (4 + 10) * 4 * 2 * (16 * 17 / 2) * 8,
        }
        self.assertEqual(flops(prediction), expected)
        self.assertEqual(launches(prediction)["depthwise 1024 x 9 fp32"], 3)
        self.assertEqual(prediction["warnings"], [])

    def test_every_form_gives_the_same_kernels(self):
        rng = random.Random(1)
        events = events_of(STEP)
        text = json.dumps({"traceEvents": events})
        mixed = [shuffled(rng, each) for each in rng.sample(events, len(events))]
        renamed = text.replace('"cpu_op"', '"Operator"').replace("Input Dims", "Input dims")
        expected = launches(self.predict(STEP))
        for name, contents in {
            "bare array": events,
            "any order": {"before": [{"traceEvents": 1}], "traceEvents": mixed, "after": [[{}]]},
            "old names": renamed,
            "byte order mark": text.encode("utf-8-sig"),
            "UTF-16": text.encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.assertEqual(launches(self.predict(self.write("t", contents))), expected)
        self.assertEqual(launches(self.predict("-", stdin=text)), expected)

    def test_infinities_as_python_and_printf_write_them(self):
        """The reader takes 256 KiB at a time, and a word or an escape may lie across the cut."""
        events = json.dumps(timeline(op('my::"NaN', Tensor(64, 64))))
        expected = self.predict(self.write("t.json", events))
        rest = '\\"NaN", "b": [-Infinity, NaN, Infinity, inf, -nan], "traceEvents": ' + events + "}"
        for cut in range(26):
            with self.subTest(cut):
                text = '{"a": "'.ljust(2**18 - cut) + rest
                self.assertEqual(self.predict(self.write("t.json", text)), expected)

    def test_infinities_anywhere_in_a_trace(self):
        rng = random.Random(1)
        odd = [float("nan"), float("inf"), -float("inf"), 'a "NaN" \\']
        events = [{**e, "x" * rng.randrange(200): rng.choice(odd)} for e in events_of(STEP)]
        self.assertEqual(launches(self.predict_events(events)), launches(self.predict(STEP)))

    def test_a_kernel_list_on_standard_input(self):
        listed = [[{"batch": 64, "dim": 1024, "prec": "bf16"}, ["softmax"]]]
        expected = launches(self.predict(self.write("k.json", listed)))
        self.assertEqual(launches(self.predict("-", stdin=json.dumps(listed))), expected)

    def test_a_kernel_list_as_python_writes_it(self):
        clean = {"batch": 64, "dim": 1024, "prec": "bf16"}
        written = clean | {"dim": "1024", "loss": float("nan"), "mask": [-float("inf")], "id": "7"}
        lists = [self.predict(self.write("k.json", [[p, ["softmax"]]])) for p in (clean, written)]
        self.assertEqual(*lists)

    @needs_data
    def test_traces_from_gpus(self):
        """Kernels left over from the step before a trace are not its operators'."""
        left_over_s = {"h100-qwen1.5-0.5b-prefill.json.gz": 0.01367}
        folder = DATA / "traces"
        for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
            with self.subTest(row["file"]):
                args = ["predict", "--gpu", row["gpu"], "--workload", folder / row["file"]]
                document = self.json(*args)
                self.assertEqual(len(document["warnings"]), row["file"] in left_over_s)
                own_s = float(row["kernel_time_s"]) - left_over_s.get(row["file"], 0)
                predicted_s = document["predictions"][0]["predicted_kernel_time_s"]
                self.assert_near(predicted_s, own_s, 0.15)

    @needs_data
    def test_a_training_trace_from_2021(self):
        """Six steps of 32 images. ResNet-50 takes 4.087e9 multiply-adds, 0.118e9 in its stem."""
        prediction = self.predict(DATA / "traces" / "v100-resnet50-train.json.gz")
        expected = 6 * 32 * 2 * (3 * 4.087e9 - 0.118e9)
        self.assert_near(flops(prediction)["convolution"], expected, 0.001)
        self.assertEqual(prediction["warnings"], [])

    @needs_data
    def test_what_the_gpu_recorded_changes_no_prediction(self):
        path = DATA / "traces" / "h100-vit-base-inference.json.gz"
        expected = self.predict(path)["predicted_kernel_time_s"]
        events = events_of(path)
        slower = [{**e, "dur": 9 * e["dur"]} if e.get("cat") == "kernel" else e for e in events]
        for changed in (slower, [e for e in events if e.get("cat") == "cpu_op"]):
            self.assertEqual(self.predict_events(changed)["predicted_kernel_time_s"], expected)


class BadTraces(TraceTest):
    def test_each_gets_one_clear_error(self):
        events = events_of(STEP)
        whole = json.dumps(events, indent=0)
        product = timeline(op("mm", Tensor(4, 4), Tensor(4, 4)))[0]
        for contents, *parts in [
            ([{**e, "args": {}} for e in events], "without its operators' shapes", "record_shapes"),
            ([e for e in events if e.get("cat") != "cpu_op"][-1:], "no PyTorch operators"),
            (timeline(op("view", Tensor(4))), "would launch a kernel"),
            ("\n".join(whole.split("\n")[:500]), "t.json:500: not valid JSON after"),
            (STEP.read_bytes()[:-500], "incomplete gzip"),
            ({"model_type": "llama"}, "nor a trace", "--model"),
            ([{**product, "ts": "soon"}], '"ts" is missing or is not a number'),
            (timeline(op("relu", Tensor(-4))), "aten::relu", "negative"),
            *(
                (timeline(op("relu", Tensor(size, 4, strides=[4, 1]))), "not a whole number")
                for size in (None, "n/a", float("nan"))
            ),
            (timeline(op("relu", Tensor(10**9, 10**9))), "beyond the limit"),
            ('{"traceEvents":' + "[" * 100000, "nested more than 64"),
            (gzip.compress(b'[{"name":"' + b"x" * (20 << 20)), "limit of 16 MiB"),
        ]:
            with self.subTest(parts[0]):
                self.write("t.json", contents)
                self.refused([*PREDICT, "t.json"], "t.json", *parts)

    def test_any_arguments_give_an_answer_or_an_error(self):
        rng = random.Random(1)
        events = [e for e in events_of(STEP) if e.get("cat") == "cpu_op"]
        dims = [[], [0], [1], [3, 0, 2, 2], [7] * 15, [[2, 3], []], [2, 4, 8, 8], [999] * 4, "x"]
        values = ["", "-1", "0", "True", "1e300", "[0, 0]", "[-5, 1e30]", "[[", "0.5"]
        for _ in range(20):
            changed = json.loads(json.dumps(events))
            for event in changed:
                for key, choices in (("Input Dims", dims), ("Concrete Inputs", values)):
                    items = event["args"].get(key)
                    if items:
                        items[rng.randrange(len(items))] = rng.choice(choices)
            command = [WATTLE, *PREDICT, self.write("t.json", changed), "--json", "-"]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertIn(result.returncode, (0, 2), result.stderr)
            if result.returncode == 0:
                prediction = json.loads(result.stdout)["predictions"][0]
                self.assertGreater(prediction["predicted_energy_j"], 0)
