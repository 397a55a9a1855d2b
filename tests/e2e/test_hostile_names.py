"""A name stays text, wherever it is given and wherever it is shown."""

import csv
import io
import json
import re
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

from verbs import EVERY_OUTPUT, VerbsTest, text_of, with_options

# Each would leave something called "evil" if it took effect.
NAMES = [
    "<script>evil()</script><evil>",
    "]]><evil/>&evil;<!--",
    "=evil()",
    "@evil",
    "$(touch evil)`touch evil`",
    "\" evil=\"1' evil='1",
    "a|b [evil](x) ``` *c*",
    "a\n# evil\r\n\tb",
    "\x1b[2J\x1b]0;evil\x07\x9b2J\x7f",
    "\u202elive\u2066\u2028\uffff",
    "caf\u00e9\udcff\udcc3",
    "%s%n%s%n{0}\\",
]
ACTING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.names += [tag, *(name for name, _ in attrs)]

    def handle_data(self, data):
        self.text += data


def is_number(cell):
    try:
        float(cell)
    except ValueError:
        return False
    return True


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


class HostileNames(VerbsTest):
    def read(self, name):
        return (self.folder / name).read_bytes()

    def check_terminal(self, data):
        text = data.decode()
        self.assertNotRegex(text, ACTING)
        self.assertNotRegex(text, r"(?m)^# evil")

    def check_csv(self, data):
        rows = list(csv.reader(io.StringIO(text_of(data), newline=""), strict=True))
        self.assertLessEqual(len({len(row) for row in rows}), 1)
        cells = [cell for row in rows for cell in row]
        formulas = [c for c in cells if c.startswith(tuple("=+-@")) and not is_number(c)]
        self.assertEqual(formulas, [])
        return cells

    def check_markdown(self, data):
        self.check_terminal(data)
        prose = re.sub(r"(?ms)^(```+)\n.*?^\1$", "", data.decode())
        bare = re.sub(r"\\.", "", prose)
        self.assertNotRegex(bare, r"[<`\[]|(?<!\w)@evil|&evil;")
        for table in re.findall(r"(?m)(?:^\|.*\n)+", bare):
            self.assertEqual(len({line.count("|") for line in table.splitlines()}), 1, table)

    def check_page(self, data):
        self.assertNotRegex(data.decode().replace("\t", ""), ACTING)
        page = Page(data.decode())
        self.assertNotIn("evil", page.names)
        self.assertEqual(page.names.count("script"), "figure" in page.names)
        self.assertEqual(page.names.count("footer"), 1)

    def check_plots(self):
        for path in self.folder.glob("plots/*"):
            self.assertRegex(path.name, r"^[a-z0-9-]+\.svg$")
            self.check_terminal(path.read_bytes())
            for element in ElementTree.parse(path).iter():
                self.assertNotRegex(" ".join([element.tag, *element.attrib]), "evil|script")
        shutil.rmtree(self.folder / "plots", ignore_errors=True)

    def check(self, command):
        """Returns the cells of the CSV, and the strings of the JSON."""
        result = self.call(*with_options(command, *EVERY_OUTPUT))
        self.assertEqual(result.returncode, 0, result.stderr)
        self.check_terminal(result.stdout + result.stderr)
        self.check_markdown(self.read("o.md"))
        self.check_page(self.read("o.html"))
        self.check_plots()
        self.assertFalse((self.folder / "evil").exists())
        return self.check_csv(self.read("o.csv")), strings_in(json.loads(self.read("o.json")))

    def test_every_output_of_every_verb(self):
        # Only the start of a name can begin a formula, and a plot shows little else.
        for name in "".join(NAMES[2:] + NAMES[:2]), "".join(NAMES[1::-1] + NAMES[:1:-1]):
            for verb, command in {**self.analyses(name), **self.measurements(name)}.items():
                with self.subTest(verb, name=name):
                    self.check(command)

    def test_each_name_comes_through_whole(self):
        for name in NAMES:
            commands = self.analyses(name)
            for verb in "compare", "tune", "predict", "import":
                with self.subTest(verb, name=name):
                    cells, strings = self.check(commands[verb])
                    self.assertIn("'" + name if name[0] in "=@" else name, cells)
                    self.assertIn(re.sub("[\udc80-\udcff]", "\ufffd", name), strings)

    def test_a_study(self):
        name = "".join(NAMES[:7] + NAMES[8:9])
        folder = "study " + name.replace("/", "")
        families = [
            word
            for family in (NAMES[0], NAMES[2])
            for word in ("--family", family, "--command", "true", "--flops", 1e6)
        ]
        self.check(["study", "init", folder, "--threads", 1, *families])
        self.check(["study", "freeze", folder])
        self.check(["study", "note", folder, name + NAMES[7]])
        self.check(["study", "verify", folder])

    def test_errors(self):
        name = "".join(NAMES[7:] + NAMES[:7])
        commands = self.analyses(name)
        runs = commands["compare"][1]
        cell = self.save("cell.csv", ["problem", "tool", "energy_j"], [["p", "t", name]])
        twice = self.save("twice.csv", [name, name], [[1, 2]])
        other = self.save("other.csv", [name, "x"], [[1, 2]])
        for command in (
            [name],
            ["compare", f"--{name}"],
            ["compare", name],
            ["compare", cell],
            ["compare", twice],
            ["compare", other],
            ["compare", runs, "--baseline=absent"],
            ["compare", runs, f"--json={name}/o.json"],
            ["compare", runs, f"--decimal={name}"],
            ["tune", runs],
            ["import", other],
            ["evaluate", other],
            ["predict", f"--gpu={name}", f"--model={name}"],
            ["run", "--", name],
            ["run", f"--label={name}={name}", "--interval", name, "--", "true"],
            ["bench", "--", f"false #{name}".replace("\n", "")[:40]],
            ["runs", f"--where={name}", f"--since={name}"],
            ["study", "verify", name],
        ):
            with self.subTest(command=command):
                result = self.call(*command)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(b"wattle: ", result.stderr)
                self.check_terminal(result.stderr)
