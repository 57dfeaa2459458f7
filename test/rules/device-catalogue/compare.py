"""Compares devices.txt with the functions that a toolkit's installed headers declare.

usage: compare.py DEVICES.TXT HEADERS CLANG [FLAG...]

HEADERS is a file of header names. Those that are not installed are left out.
"""

import fnmatch
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

# The toolkits' files, as opposed to the C and C++ libraries that they include.
VENDOR_FILE = re.compile(
    r"/(cu|nv|npp|nccl|rccl|hip|hsa|roc|miopen|amd_|channel_|driver_|vector_f)[^/]*$"
)
# What works without a runtime, by rules that are independent of devices.txt.
ARITHMETIC_FILE = re.compile(r"[cC]omplex|occupancy|fp\d|bf(loat)?16|vector_|(channel|driver)_")
ARITHMETIC = re.compile(r"CreateChannelDesc")
TEXT = re.compile(r"(?i)(error|status|result|api)_?(code_)?(to_?)?(string|name|message|descr)")
VERSION = re.compile(r"[vV]ersion|^[a-zA-Z]+GetProperty$|^amd_dbgapi_get_|__hipGetPCH")
# Only a running driver knows these versions. cuDNN's checks load its kernels.
RUNTIME_VERSION = re.compile(
    r"Driver|Runtime|Hiprt[A-Z]|Device|Ctx|Gpu|Vgpu|Hic|_dev_|rsmi_version_str|VersionCheck"
)


class Function(NamedTuple):
    name: str
    file: str
    has_body: bool


def expand_braces(glob: str) -> Iterator[str]:
    group = re.search(r"{(.*?)}", glob)
    if not group:
        yield glob
        return
    for choice in group[1].split(","):
        yield from expand_braces(glob[:group.start()] + choice + glob[group.end():])


def read_list(catalogue: str, title: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What the list's globs match, and what its exceptions match."""
    text = catalogue.split(f"\n[{title}]\n")[1].split("\n[")[0]
    globs = [glob for word in re.sub(r"#.*", "", text).split() for glob in expand_braces(word)]
    included = [fnmatch.translate(glob) for glob in globs if glob[0] != "-"]
    excluded = [fnmatch.translate(glob[1:]) for glob in globs if glob[0] == "-"]
    return re.compile("|".join(included)), re.compile("|".join(excluded) or "$")


def declared_functions(headers: list[str], compiler: list[str]) -> Iterator[Function]:
    """The functions outside namespaces and classes, from Clang's dump of the AST."""
    source = "".join(f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in headers)
    command = [*compiler, "-w", "-fsyntax-only", "-Xclang", "-ast-dump", "-xc++", "-"]
    dump = subprocess.check_output(command, input=source, text=True)
    file = ""
    parents: dict[int, str] = {}
    last = None
    for node in re.finditer(r"(?m)^([| `]*)-(\w+) (.*)", dump):
        depth, kind, rest = len(node[1]), node[2], node[3]
        parents[depth] = kind
        # The dump names a file only where it differs from the last one.
        if "/" in rest:
            file = (re.findall(r"(/[^ :<>']+):\d+:\d+", rest) or [file])[-1]
        if kind == "CompoundStmt" and last and parents[depth - 2] == "FunctionDecl":
            yield last._replace(has_body=True)
        if kind != "FunctionDecl":
            continue
        last = None
        name = re.search(r" (\w+) '", rest)
        is_global = all(
            parents[outer] in ("LinkageSpecDecl", "FunctionTemplateDecl")
            for outer in range(1, depth, 2)
        )
        if name and is_global and " implicit " not in rest and VENDOR_FILE.search(file):
            last = Function(name[1], Path(file).name, False)
            yield last


def needs_no_runtime(function: Function) -> bool:
    return bool(
        ARITHMETIC_FILE.search(function.file)
        or ARITHMETIC.search(function.name)
        or TEXT.search(function.name)
        or (VERSION.search(function.name) and not RUNTIME_VERSION.search(function.name))
    )


def main() -> int:
    catalogue = Path(sys.argv[1]).read_text()
    calls, exceptions = read_list(catalogue, "device-functions")
    helpers, _ = read_list(catalogue, "device-helpers")
    functions = set(declared_functions(Path(sys.argv[2]).read_text().split(), sys.argv[3:]))
    # The analysis reads a body that a header has, so such a function needs no entry.
    defined = {function.name for function in functions if function.has_body}

    problems = set()
    for function in functions:
        name = function.name
        if helpers.match(name) or exceptions.match(name):
            if not needs_no_runtime(function):
                problems.add(f"{function.file}: {name} may need a runtime, but is a helper")
        elif calls.match(name):
            if needs_no_runtime(function):
                problems.add(f"{function.file}: {name} needs no runtime, but is a device call")
        elif name not in defined:
            problems.add(f"{function.file}: {name} is neither a device call nor a helper")
    print(*sorted(problems), f"{len({f.name for f in functions})} functions", sep="\n")
    return 1 if problems else 0


sys.exit(main())
