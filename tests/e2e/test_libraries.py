"""What the shared libraries export and need."""

import re
import subprocess
import unittest

from support import BUILD, ROOT

LIBRARIES = BUILD / "lib"
GLIBC = re.compile(r"(lib(c|m|dl|pthread|rt|asan|ubsan|tsan)|ld-linux.*)\.so")


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def exported(library):
    lines = output("nm", "--dynamic", "--defined-only", LIBRARIES / library).splitlines()
    return {line.split()[-1] for line in lines}


def declared(*headers):
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"\bwattle_\w+(?=\()", re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)))


def dynamic_entries(library, tag):
    return re.findall(rf"\({tag}\).*\[(.*)\]", output("readelf", "--dynamic", LIBRARIES / library))


class LibraryTest(unittest.TestCase):
    headers = ROOT / "include/wattle"

    def test_exactly_the_headers_functions_are_exported(self):
        self.assertEqual(exported("libwattle.so"), declared(*self.headers.glob("*.h")))
        meter = declared(self.headers / "meter.h", self.headers / "step.h")
        self.assertEqual(exported("libwattle-meter.so"), meter)

    def test_each_is_versioned_and_stands_alone(self):
        for library in ("libwattle.so", "libwattle-meter.so"):
            self.assertEqual(dynamic_entries(library, "SONAME"), [f"{library}.0"])
            self.assertNotIn("libwattle", " ".join(dynamic_entries(library, "NEEDED")))

    def test_the_meter_needs_only_the_c_library(self):
        for name in dynamic_entries("libwattle-meter.so", "NEEDED"):
            self.assertRegex(name, GLIBC)
