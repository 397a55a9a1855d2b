"""Every verb with something to work on, for the tests that sweep the whole product."""

import csv
import io
import os
import random
import shlex
import subprocess

from machines import MachineTest
from support import WATTLE

FILES = {"--json": "o.json", "--csv": "o.csv", "--html": "o.html", "--markdown": "o.md"}
EVERY_OUTPUT = [*(word for pair in FILES.items() for word in pair), "--svg", "plots"]


def text_of(data):
    return data.decode("utf-8", "surrogateescape")


class VerbsTest(MachineTest):
    def save(self, name, header, rows):
        text = io.StringIO()
        csv.writer(text).writerows([header, *rows])
        self.write(name, os.fsencode(text.getvalue()))
        return name

    def call(self, *args, program=WATTLE, **options):
        """The status is not checked, and the streams are bytes."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(
            [program, *map(str, args)],
            stdin=subprocess.DEVNULL,
            cwd=self.folder,
            env=self.env,
            timeout=600,
            check=False,
            **{**streams, **options},
        )

    def analyses(self, name="plain"):
        """The commands whose result follows from their files. `name` is put wherever a user may
        choose one: in cells, headers, labels, the names of files, and arguments."""
        noise = random.Random(1)

        def near(value):
            return round(value * noise.uniform(0.97, 1.03), 5)

        def file(kind):
            return f"{kind} {name.replace('/', '')}.csv"

        runs = self.save(
            file("runs"),
            ["problem", "tool", "time_s", "energy_j", f"c{name}"],
            [
                [f"{name}{i}", tool, near(i + 1.5), near(joules * (i + 1)), name]
                for i in range(6)
                for tool, joules in ((name, 90), ("other", 70))
            ],
        )
        sweep = self.save(
            file("sweep"),
            ["gpu", "workload", "freq_mhz", "power_w", "time_s"],
            [
                [name, name, f, near(60 + (f / 130) ** 2), near(900 / f)]
                for f in range(600, 1500, 90)
            ],
        )
        measured = self.save(
            file("measured"),
            ["gpu", "model", "batch", "tokens", "time_s", "power_w", f"c{name}"],
            [
                ["a10", "gpt2", b, 512, near(b / 200), near(130), name]
                for b in (2, 4, 8, 16, 32, 64)
            ],
        )
        windows = self.save(
            file("windows"),
            ["family", "session", "block", "flops", "bytes", "time_s", "energy_j", "idle_w"],
            [
                [f"{name}{i}", name, block, near(10**i * 1e9), near(1e9), near(2), near(150), 20.5]
                for block in range(3)
                for i in range(3)
            ],
        )
        log = self.save(file("log"), ["time_s", "power_w"], [[t / 2, near(99)] for t in range(9)])
        return {
            "compare": ["compare", runs, f"--baseline={name}"],
            "tune": ["tune", sweep],
            "predict": ["predict", "--table", measured],
            "predict one": ["predict", "--gpu", "a10", "--model", "gpt2", "--tokens", 64],
            "evaluate": ["evaluate", measured, f"--by=c{name}"],
            "calibrate": ["calibrate", measured, f"--name={name[:50]}", "--output", "profile.json"],
            "study": ["study", "analyze", "--windows", windows, "--resamples", 200],
            "import": ["import", log, f"--tool={name}", f"--label=note={name}"],
            "gpus": ["gpus"],
        }

    def measurements(self, name="plain"):
        """The commands that measure, and then those that read what these have stored."""
        self.gpu(name=os.fsencode(name).decode("utf-8", "replace"), power_mw=50500)
        labels = [f"--problem={name}", f"--label=note={name}"]
        commands = [f"true {shlex.quote(name)}", "true {problem}"]
        brief = ["--runs", 2, "--warmup", 0, "--window", "1ms"]
        return {
            "run": ["run", f"--tool={name}", *labels, "--", "true", name],
            "bench": ["bench", f"--name={name}", "--name=other", *labels, *brief, "--", *commands],
            "sensors": ["sensors"],
            "runs": ["runs"],
            "runs show": ["runs", "show", "--last", 5],
        }


def with_options(command, *options):
    return [command[0], *options, *command[1:]]
