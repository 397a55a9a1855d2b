"""Every verb, with nowhere to write: a full disk, and a pipe whose reader has left."""

import json
import os
import resource
import signal

from verbs import EVERY_OUTPUT, FILES, VerbsTest, with_options


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))


class OutputFaults(VerbsTest):
    def setUp(self):
        super().setUp()
        self.commands = {**self.analyses(), **self.measurements()}
        reader, self.closed_pipe = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, self.closed_pipe)

    def assert_failed(self, verb, result, message):
        self.assertEqual(result.returncode, 125 if verb == "run" else 1, result.stderr)
        lines = result.stderr.decode().splitlines()
        (error,) = [s for s in lines if s.startswith("wattle: ") and "wattle: warning: " not in s]
        self.assertRegex(error, message)

    def take_json(self):
        self.assertEqual(json.loads((self.folder / "o.json").read_text())["format"], 1)
        (self.folder / "o.json").unlink()

    def test_a_full_stdout_is_one_error_and_costs_no_file(self):
        for verb, command in self.commands.items():
            with self.subTest(verb), open("/dev/full", "w") as full:
                args = with_options(command, "--csv", "-", "--json", "o.json")
                self.assert_failed(verb, self.call(*args, stdout=full), "standard output: No space")
                self.take_json()

    def test_help_that_cannot_be_written_is_an_error(self):
        for args in ["--help"], ["--version"], ["compare", "--help"]:
            with open("/dev/full", "w") as full:
                self.assert_failed("", self.call(*args, stdout=full), "standard output: No space")

    def test_a_closed_pipe_costs_no_file(self):
        for verb, command in self.commands.items():
            with self.subTest(verb):
                args = with_options(command, "--json", "o.json")
                result = self.call(*args, stdout=self.closed_pipe, stderr=self.closed_pipe)
                self.assertIn(result.returncode, [0] if verb == "run" else [1, -signal.SIGPIPE])
                self.take_json()

    def test_a_reader_that_has_seen_enough_is_no_error(self):
        result = self.call("gpus", stdout=self.closed_pipe)
        self.assertEqual((result.returncode, result.stderr), (-signal.SIGPIPE, b""))
        result = self.call("gpus", "--json", "/dev/full", stdout=self.closed_pipe)
        self.assert_failed("", result, "/dev/full: No space")

    def test_a_full_disk_leaves_every_file_as_it_was(self):
        for verb, command in self.commands.items():
            with self.subTest(verb):
                args = with_options(command, *EVERY_OUTPUT)
                self.assertEqual(self.call(*args).returncode, 0)
                names = [*FILES.values(), "profile.json", "plots/*"]
                files = [path for name in names for path in self.folder.glob(name)]
                for path in files:
                    path.write_text("old")
                before = set(self.folder.glob("*")) | set(self.folder.glob("plots/*"))
                if verb in ("run", "bench"):
                    args = with_options(args, "--no-store")
                elif verb.startswith("runs"):
                    continue  # even to read, SQLite writes beside the store
                result = self.call(*args, preexec_fn=no_room)
                self.assert_failed(verb, result, r"cannot write \w+\.json: File too large")
                self.assertEqual({path.read_text() for path in files}, {"old"})
                after = set(self.folder.glob("*")) | set(self.folder.glob("plots/*"))
                self.assertEqual(after, before)
