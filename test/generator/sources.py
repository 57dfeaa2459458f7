"""The text of a finished program's files."""

from __future__ import annotations

from pathlib import Path

from places import block, only_in_alternate
from program import Program, Unit

INPUTS = Path(__file__).parent / "Inputs"


def support_files(uses_std: bool) -> dict[str, str]:
    return {
        "support.h": (INPUTS / "support.h").read_text(),
        "containers.h": (INPUTS / ("standard.h" if uses_std else "tiny.h")).read_text(),
    }


def include_lines(first: str, headers: set[str]) -> str:
    return "\n".join(f"#include {header}" for header in [first, *sorted(headers)])


def entry_points(unit: Unit) -> dict[str, list[str]]:
    """The functions that main() calls, and their statements."""
    functions = {f"prepare_{unit.name}": unit.first_statements, f"run_{unit.name}": unit.statements}
    return {name: statements for name, statements in functions.items() if statements}


def head_of(unit: Unit, function: str) -> str:
    linkage = 'extern "C" ' if unit.binary.kind == "module" else ""
    return f"{linkage}void {function}()"


def main_function(program: Program) -> str:
    lines = ["Knob += 40;"]
    for stem in ("prepare", "run"):
        for unit in reversed(program.all_units):
            name = f"{stem}_{unit.name}"
            if name not in entry_points(unit):
                continue
            call = f"{name}();"
            if unit.binary.kind == "module":
                call = f'reinterpret_cast<void (*)()>(dlsym(Module, "{name}"))();'
            lines.append(only_in_alternate(call) if unit.is_only_in_alternate else call)

    if module := next((u.binary for u in program.units if u.binary.kind == "module"), None):
        opening = f'void *const Module = dlopen("lib{module.name}.so", RTLD_NOW);'
        lines.insert(0, f"{opening}\nif (!Module)\n  return 1;")
        if module.is_unloaded:
            lines += ["dlclose(Module);", "show(0, 0);"]
    return block("int main()", *lines)


def source_of(program: Program, unit: Unit) -> str:
    first = '"shared.h"' if unit.is_seen else '"support.h"\n#include "entries.h"'
    opens = unit is program.main_unit and any(u.binary.kind == "module" for u in program.units)
    parts = [include_lines(first, unit.includes | ({"<dlfcn.h>"} if opens else set()))]
    parts += unit.definitions
    parts += [block(head_of(unit, name), *body) for name, body in entry_points(unit).items()]
    if unit is program.base_unit:
        parts.append("int Knob = 1;")
    if unit is program.main_unit:
        parts.append(main_function(program))
    return "\n\n".join(parts) + "\n"


def files_of(program: Program) -> dict[str, str]:
    files = {unit.file: source_of(program, unit) for unit in program.all_units}
    entries = [
        f"{head_of(unit, name)};\n" for unit in program.all_units for name in entry_points(unit)
    ]
    files["entries.h"] = "#pragma once\n" + "".join(entries)
    includes = include_lines('"support.h"', {'"entries.h"', *program.header_includes})
    files["shared.h"] = "\n\n".join([f"#pragma once\n{includes}", *program.header]) + "\n"
    files |= program.other_headers
    for name in ("owners.h", "vendor.h"):
        if any(f'"{name}"' in unit.includes for unit in program.all_units):
            files[name] = (INPUTS / name).read_text()
    return files | support_files(program.uses_std)
