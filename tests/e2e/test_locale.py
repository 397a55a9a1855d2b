"""Output is the same in a program that has set a locale with decimal commas."""

import shutil

from support import BUILD, WATTLE
from verbs import EVERY_OUTPUT, FILES, VerbsTest, with_options

LOCALIZED = BUILD / "tests" / "report" / "wattle-localized"
NO_SUCH_LOCALE = 77


class Locale(VerbsTest):
    def setUp(self):
        super().setUp()
        self.env["LC_ALL"] = "de_DE.UTF-8"
        if self.call("--version", program=LOCALIZED).returncode == NO_SUCH_LOCALE:
            self.skipTest("skipped without the locale de_DE.UTF-8")

    def everything(self, command, program):
        result = self.call(*with_options(command, *EVERY_OUTPUT), program=program)
        written = {"status": result.returncode, "stdout": result.stdout, "stderr": result.stderr}
        for name in [*FILES.values(), "profile.json", "plots/*"]:
            for path in self.folder.glob(name):
                written[path.name] = path.read_bytes()
                path.unlink()
        shutil.rmtree(self.folder / "plots", ignore_errors=True)
        return written

    def assert_same(self, command, status=0):
        plain, localized = (self.everything(command, program) for program in (WATTLE, LOCALIZED))
        self.assertEqual(plain["status"], status, plain["stderr"])
        self.assertEqual(plain.keys(), localized.keys())
        for name in plain.keys() - {"status"}:
            self.assertEqual(plain[name].decode(), localized[name].decode(), name)

    def test_analyses(self):
        for verb, command in self.analyses().items():
            with self.subTest(verb):
                self.assert_same(command)

    def test_measurements(self):
        """No two are alike, so these are searched for a decimal comma, and read back both ways."""
        commands = self.measurements()
        for verb in "run", "bench", "sensors":
            written = self.everything(commands[verb], LOCALIZED)
            self.assertEqual(written["status"], 0, written["stderr"])
            for name in "stdout", "stderr", "o.json", "o.md":
                self.assertNotRegex(written[name].decode(), r"\b0,\d|\d,(\d\d?|\d{4,})\b")
        self.assert_same(commands["runs"])
        self.assert_same(commands["runs show"])

    def test_errors(self):
        self.assert_same([*self.analyses()["compare"], "--prior-sd=-0.5"], status=2)
        self.assert_same(["predict", "--gpu", "a10", "--model", "gpt2", "--batch", 1.5], status=2)
