"""The Python package's declarations of the C API, against the headers and the command."""

import ast
import ctypes
import os
import re
import runpy
import subprocess

from support import ROOT, CommandTest

PACKAGE = ROOT / "python/wattle"
SCALARS = {
    None: "void",
    ctypes.c_bool: "bool",
    ctypes.c_char: "char",
    ctypes.c_char_p: "char *",
    ctypes.c_double: "double",
    ctypes.c_int: "int",
    ctypes.c_uint: "unsigned",  # as the compiler makes an enum with no negative value
    ctypes.c_uint64: "uint64_t",
    ctypes.c_size_t: "size_t",
}
# ctypes has no const, so the headers are read without it.
PRELUDE = """
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#define const
#define SAME(x, type) _Static_assert(__builtin_types_compatible_p(__typeof__(x), type), #x);
#define EQUAL(x, value) _Static_assert((x) == (value), #x);
"""


def c_type(kind):
    if kind in SCALARS:
        return SCALARS[kind]
    if issubclass(kind, ctypes.Array):
        return f"{c_type(kind._type_)}[{kind._length_}]"
    return kind.__name__ if issubclass(kind, ctypes.Structure) else f"{c_type(kind._type_)} *"


def structure_checks(name, structure):
    yield f"EQUAL(sizeof({name}), {ctypes.sizeof(structure)})"
    for field, kind in structure._fields_:
        yield f"SAME((({name} *)0)->{field}, {c_type(kind)})"
        yield f"EQUAL(offsetof({name}, {field}), {getattr(structure, field).offset})"
    # A new field can hide in padding, but not from an initializer.
    zeros = ("{0}" if issubclass(kind, ctypes.Array) else "0" for _, kind in structure._fields_)
    yield f"{name} whole_{name} = {{{', '.join(zeros)}}};"


def checks(declared):
    for name, (result, *arguments) in declared["FUNCTIONS"].items():
        listed = ", ".join(map(c_type, arguments or [None]))
        yield f"SAME({name}, {c_type(result)} ({listed}))"
    for kind, words in declared["ENUMS"].items():
        for word, value in words.items():
            yield f"EQUAL(WATTLE_{kind.upper()}_{word.upper()}, {value})"
    for name, value in declared.items():
        if name.startswith("WATTLE_"):
            yield f"EQUAL({name}, {value})"
        elif name.startswith("wattle_") and hasattr(value, "_fields_"):
            yield from structure_checks(name, value)


class DeclarationTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.declared = runpy.run_path(str(PACKAGE / "_c.py"))

    def complaints(self, **changes):
        includes = [f'#include "{path}"' for path in (ROOT / "include/wattle").glob("*.h")]
        source = "\n".join([PRELUDE, *includes, *checks({**self.declared, **changes})])
        command = [*os.environ.get("CC", "cc").split(), "-fsyntax-only", f"-I{ROOT}/include"]
        command += ["-Werror=missing-field-initializers", self.write("check.c", source)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        return result.stderr if result.returncode else ""

    def test_they_match_the_headers(self):
        self.assertEqual(self.complaints(), "", "python/wattle/_c.py must follow include/wattle")

    def test_drift_would_be_noticed(self):
        fields = self.declared["wattle_predict_options"]._fields_
        for drifted in (fields[:-1], (fields[1], fields[0], *fields[2:])):
            options = type("options", (ctypes.Structure,), {"_fields_": drifted})
            self.assertIn("wattle_predict_options", self.complaints(wattle_predict_options=options))
        self.assertIn("wattle_step", self.complaints(FUNCTIONS={"wattle_step": (ctypes.c_int,)}))
        self.assertIn("WATTLE_KNOB_CAP", self.complaints(ENUMS={"knob": {"cap": 1}}))

    def test_every_function_that_is_called_is_declared(self):
        source = "".join(path.read_text() for path in PACKAGE.glob("*.py"))
        called = set(re.findall(r"\blib\.(wattle_\w+)", source))
        self.assertEqual(called - set(self.declared["FUNCTIONS"]), set())

    def test_predict_takes_every_input_that_the_command_does(self):
        tree = ast.parse((PACKAGE / "_predict.py").read_text())
        fields = (node.target for node in ast.walk(tree) if isinstance(node, ast.AnnAssign))
        keywords = {re.sub("_(mhz|w|bytes)$", "", field.id) for field in fields}
        flags = re.findall(r"^  --([\w-]+)", self.wattle("predict", "--help").stdout, re.MULTILINE)
        inputs = {flag.replace("-", "_") for flag in flags[: flags.index("table")]}
        self.assertIn("kv_heads", inputs)
        self.assertEqual(inputs - keywords, set())
