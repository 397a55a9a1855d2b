"""What a compiled program relies on in include/wattle, a fact to a line."""

import os
import re
import subprocess

from support import ROOT

CC = [*os.environ.get("CC", "cc").split(), f"-I{ROOT}/include"]
HEADERS = sorted((ROOT / "include/wattle").glob("*.h"))


def code():
    """The headers on one line, without comments and directives."""
    text = "".join(header.read_text() for header in HEADERS)
    text = re.sub(r'(?s:/\*.*?\*/)|^(#.*|extern "C" \{|\})$', "", text, flags=re.MULTILINE)
    return " ".join(text.split())


def unnamed(parameters):
    """A parameter may be renamed."""
    return re.sub(r"(?<=[\w*])(?<!\(\*) ?\b\w+(?=[,)])", "", parameters)


def prototypes():
    for start, parameters in re.findall(r"(?<=; )([\w *]+\bwattle_\w+)(\([^;]*\));", code()):
        yield start + unnamed(parameters)


def fields(body):
    """Yields each one's name and type. `double a, b;` declares two."""
    for declaration in re.sub(r" WATTLE_RESERVED.*", "", body).split(";")[:-1]:
        if callback := re.fullmatch(r" (.*)\(\*(\w+)\)(.*)", declaration):
            yield callback[2], f"{callback[1]}(*){unnamed(callback[3])}"
            continue
        base, declarators = re.fullmatch(r" ((?:const )?\w+) (.*)", declaration).groups()
        for declarator in declarators.split(", "):
            stars, name, size = re.fullmatch(r"(.*?)(\w+)(\[.*)?", declarator).groups("")
            yield name, f"{base} {stars}{size}".strip()


def numbers():
    """Yields what each is called, and an expression for it."""
    for body in re.findall(r"enum \{(.*?)\}", code()):
        for constant in re.findall(r"WATTLE_\w+", body):
            yield f"{constant} =", constant
    for body, name in re.findall(r"struct \{(.*?)\} (\w+);", code()):
        yield f"{name} has size", f"sizeof({name})"
        for field, kind in fields(body):
            yield f"{name}.{field} is {kind} at", f"offsetof({name}, {field})"


def layouts(folder):
    """As this machine's compiler makes them."""
    lines = [f'#include "{header}"' for header in HEADERS]
    lines += ["int main(void) {"]
    lines += [f'printf("{label} %d\\n", (int){value});' for label, value in numbers()]
    (folder / "layouts.c").write_text("\n".join([*lines, "}"]))
    subprocess.run([*CC, "layouts.c", "-o", "layouts"], cwd=folder, check=True)
    return subprocess.check_output([folder / "layouts"], text=True).splitlines()
