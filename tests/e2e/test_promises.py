"""What programs are written against may only be added to. The lists are in tests/api, and
scripts/add-promises adds to them. A line that is taken out of one breaks somebody's program."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import unittest

import declarations
from machines import MachineTest, advance
from support import BUILD, ROOT

ADDING = "WATTLE_ADD_PROMISES" in os.environ
SEEDS = ROOT / "tests/fuzz/seeds"
TABLES = SEEDS / "verbs"
BY_CHANCE = r"(runs?|sensors) json .*(remedies\[\]|own_share)\."


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from key_paths(inner, f"{path}[]")


class Promises(MachineTest):
    def hold(self, name, offered, exactly=True):
        path = ROOT / "tests/api" / f"{name}.txt"
        promised, offered = set(path.read_text().splitlines()), set(offered)
        self.assertEqual(sorted(promised - offered), [], "these were promised, and are gone")
        if ADDING:
            path.write_text("".join(f"{line}\n" for line in sorted(offered)))
        elif exactly:
            self.assertEqual(sorted(offered - promised), [], "run scripts/add-promises")

    def test_exported_functions(self):
        command = ["nm", "--dynamic", "--defined-only", BUILD / "lib/libwattle.so"]
        lines = subprocess.check_output(command, text=True).splitlines()
        self.hold("symbols", (line.split()[-1] for line in lines))

    def test_prototypes(self):
        self.hold("prototypes", declarations.prototypes())

    @unittest.skipUnless(sys.maxsize > 2**32, "the list is for 64-bit machines")
    def test_structs_and_constants(self):
        self.hold("layouts", declarations.layouts(self.folder))

    def test_flags(self):
        flags = []
        for command in re.findall(r"^  (\w+)  ", self.wattle("--help").stdout, re.MULTILINE):
            text = self.wattle(command, "--help").stdout
            for flag, value in re.findall(r"^  (--[\w-]+)( \S)?", text, re.MULTILINE):
                flags.append(f"{command} {flag}" + " VALUE" * bool(value))
        self.hold("flags", flags)

    def outputs(self, name, *args):
        """The keys of the JSON and the columns of the CSV."""
        self.wattle(args[0], "--json", "out.json", "--csv", "out.csv", *args[1:])
        document = json.loads((self.folder / "out.json").read_text())
        with open(self.folder / "out.csv", newline="") as file:
            columns = next(csv.reader(file), [])
        return [f"{name} json {path}" for path in key_paths(document)] + [
            f"{name} csv {column}" for column in columns
        ]

    def test_keys_and_columns(self):
        work = advance((self.zone("intel-rapl:0", "package-0"), 10**6), (self.gpu(), 1000))
        shutil.copytree(ROOT / "tests/study/format-1", self.folder / "study")
        for node, line in enumerate((SEEDS / "job/one-missing.jsonl").read_text().splitlines()):
            self.write(f"job/{node}.node.json", line)
        serving = ["--model", "qwen3-8b", "--engine", "vllm", "--phase", "generate", "--tokens", 99]
        serving += ["--new-tokens", 9, "--gpu", "h100-sxm"]
        questions = {
            "run": ["run", "--price", 1, "--carbon", 1, "--", *work],
            "runs": ["runs"],
            "bench": ["bench", "--merge", TABLES / "shard.csv"],
            "import": ["import", SEEDS / "import/nvidia-smi.csv"],
            "job": ["import", "job"],
            "sensors": ["sensors"],
            "compare": ["compare", TABLES / "pairs.csv", "--outcome", "tokens"],
            "predict": ["predict", *serving],
            "choose": ["predict", *serving, "--batch", "1,8", "--max-token-time", "1s"],
            "rate": ["predict", *serving, "--batch", "1,8", "--rate", 2],
            "gpus": ["gpus"],
            "evaluate": ["evaluate", TABLES / "models.csv"],
            "tune": ["tune", TABLES / "clocks.csv", "--max-slowdown", "5%"],
            "fleet": ["tune", TABLES / "clocks.csv", "--fleet"],
            "study": ["study", "analyze", "study"],
            "windows": ["study", "analyze", "--windows", TABLES / "windows.csv"],
        }
        found = [line for name, args in questions.items() for line in self.outputs(name, *args)]
        # Whether a live run has warnings, or a share of its own, is a matter of timing.
        found = [line for line in found if not re.match(BY_CHANCE, line)]
        self.hold("outputs", found, exactly=False)
