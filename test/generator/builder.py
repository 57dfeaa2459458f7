"""Builds generated programs under AddressSanitizer, as cheaply as it can be done."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from program import ALTERNATE, Binary, Program, Unit
from sources import INPUTS, support_files

# It links the sanitizer's runtime in half of GNU ld's time, and beats lld.
LINKER = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []


def compile_flags(program: Program) -> list[str]:
    # Older compilers know C++23 only by its draft name.
    standard = "2b" if program.standard == 23 else program.standard
    return [f"-std=c++{standard}", "-Wall", "-Wextra", "-Werror", "-pedantic-errors", "-pthread"]


def uses_vendor(program: Program) -> bool:
    return any('"vendor.h"' in unit.includes for unit in program.all_units)


def by_binary(units: list[Unit]) -> dict[Binary, list[str]]:
    """The files of each binary, with libraries before what links them."""
    files: dict[Binary, list[str]] = {}
    for unit in sorted(units, key=lambda unit: unit.binary.rank):
        files.setdefault(unit.binary, []).append(unit.file)
    return files


def libraries_of(program: Program, binary: Binary) -> list[Binary]:
    kinds = {"program": ("static", "shared"), "module": ("shared",)}.get(binary.kind, ())
    return [other for other in reversed(by_binary(program.units)) if other.kind in kinds]


def link_flags(program: Program, binary: Binary) -> list[str]:
    flags = ["-L../vendor", "-lvendor"] if uses_vendor(program) else []
    if binary.kind == "program" and any(unit.binary.kind == "module" for unit in program.units):
        flags += ["-rdynamic", "-ldl"]
    return flags


def targets(program: Program) -> str:
    """The first configuration, as make_project.py reads it. This is all that firstuse is told."""
    lines = []
    for binary, files in by_binary(program.units).items():
        libraries = [library.name for library in libraries_of(program, binary)]
        words = files + libraries + link_flags(program, binary)
        lines.append(f"{binary.name} {binary.kind}: {' '.join(words)}\n")
    return "".join(lines)


class Builder:
    def __init__(self, compiler: str, scratch: Path) -> None:
        self.compiler = compiler
        self.vendor = scratch / "libvendor.a"
        self._prebuilt = scratch / "prebuilt.o"
        for name, text in support_files(uses_std=False).items():
            (scratch / name).write_text(text)
        compile = [compiler, "-std=c++11", "-fPIC", "-I.", "-c"]
        for command in (
            [*compile, "-fsanitize=address", "-DEXTERN=", "-x", "c++", str(INPUTS / "prebuilt.h")],
            [*compile, str(INPUTS / "vendor.cpp")],
            ["ar", "qcs", self.vendor.name, "vendor.o"],
        ):
            subprocess.run(command, cwd=scratch, check=True)

    def commands(
        self, program: Program, is_alternate: bool, with_prebuilt: bool = True
    ) -> list[list[str]]:
        """These make each binary apart, when run in the program's build folder."""
        compile = [self.compiler, "-fsanitize=address", *compile_flags(program)]
        compile += [f"-D{ALTERNATE}"] if is_alternate else []
        objects = []
        if with_prebuilt and not program.uses_std:
            compile += ["-I..", "-include", str(INPUTS / "prebuilt.h")]
            objects.append(str(self._prebuilt))

        commands = []
        units = [u for u in program.all_units if is_alternate or not u.is_only_in_alternate]
        for binary, files in by_binary(units).items():
            sources = ["-x", "c++", *(f"../{file}" for file in files)]
            if binary.kind == "static":
                members = [str(Path(file).with_suffix(".o")) for file in files]
                archive = f"lib{binary.name}.a"
                commands += [[*compile, "-c", *sources], ["rm", "-f", archive]]
                # It is linked whole, so it needs no index, which takes longer than a link.
                commands.append(["ar", "qcS", archive, *members])
                continue
            command = [*compile, *LINKER, *sources, "-x", "none", *objects]
            for library in libraries_of(program, binary):
                # A file that has only statics is linked too.
                command += ["-Wl,--no-as-needed,--whole-archive", f"-l{library.name}",
                            "-Wl,--no-whole-archive"]
            command += ["-L.", *link_flags(program, binary)]
            if binary.kind == "program":
                # The sanitizer calls dlopen() for us, so only the old kind of path applies.
                command += ["-Wl,--disable-new-dtags,-rpath,$ORIGIN", "-o", binary.name]
            else:
                command += ["-fPIC", "-shared", "-o", f"lib{binary.name}.so"]
            commands.append(command)
        return commands
