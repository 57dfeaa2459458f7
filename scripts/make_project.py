"""make_project.py DIR [--compiler=CXX] [FLAG...]

Writes the compile_commands.json and build.ninja that CMake would write for the
sources in DIR, in a small part of CMake's time. CXX is a shell command, and
the last one given counts. See docs/testing.md.
"""

from __future__ import annotations

import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
LINK_ONLY = ("-l", "-L", "-Wl,", "-rdynamic")
# For each kind of target: its name in CMake's rules, and the file that it makes.
KINDS = {
    "program": ("EXECUTABLE", "{}"),
    "shared": ("SHARED_LIBRARY", "lib{}.so"),
    "module": ("MODULE_LIBRARY", "lib{}.so"),
    "static": ("STATIC_LIBRARY", "lib{}.a"),
}


class Target(NamedTuple):
    name: str
    kind: str
    sources: list[str]
    links: list[str]
    flags: list[str]

    @property
    def output(self) -> str:
        return KINDS[self.kind][1].format(self.name)

    def object_of(self, source: str) -> str:
        return f"CMakeFiles/{self.name}.dir/{source.replace('../', '__/')}.o"


def parse_target(line: str) -> Target:
    head, _, rest = line.partition(":")
    name, _, kind = head.strip().partition(" ")
    if kind not in KINDS:
        sys.exit(f"make_project: expected 'NAME {'|'.join(KINDS)}: ...', got '{line}'")
    words = shlex.split(rest)
    flags = [word for word in words if word.startswith("-")]
    sources = [word for word in words if word not in flags and word.endswith(SOURCE_SUFFIXES)]
    links = [word for word in words if word not in flags + sources]
    return Target(name, kind, sources, links, flags)


def read_targets(folder: Path) -> list[Target]:
    listing = folder / "targets"
    if listing.exists():
        lines = (line.strip() for line in listing.read_text().splitlines())
        return [parse_target(line) for line in lines if line and not line.startswith("#")]
    files = sorted(path.relative_to(folder) for path in folder.rglob("*"))
    sources = [str(f) for f in files if f.suffix in SOURCE_SUFFIXES and f.parts[0] != "build"]
    return [Target("program", "program", sources, [], [])]


def ninja_path(path: object) -> str:
    return str(path).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def ninja_words(words: list[str]) -> str:
    return shlex.join(words).replace("$", "$$")


class Build:
    """The build files for the sources in one folder."""

    def __init__(self, folder: Path, flags: list[str], compiler: str = "g++") -> None:
        self.folder = folder.resolve()
        self.build = self.folder / "build"
        self.flags = flags
        self.compiler = compiler
        self.targets = {target.name: target for target in read_targets(self.folder)}
        self.database: list[dict[str, str]] = []
        self.rules: dict[str, str] = {}
        self.edges: list[str] = []

    def write(self) -> None:
        for target in self.targets.values():
            for source in target.sources:
                self._add_compile(target, source)
            self._add_link(target)
        (self.build / "CMakeFiles").mkdir(parents=True, exist_ok=True)
        (self.build / "compile_commands.json").write_text(json.dumps(self.database, indent=2))
        (self.build / "CMakeFiles/rules.ninja").write_text(
            "".join(f"rule {name}\n  {body}\n\n" for name, body in self.rules.items())
        )
        (self.build / "build.ninja").write_text(
            "include CMakeFiles/rules.ninja\n\n" + "\n".join(self.edges)
        )

    def _add_compile(self, target: Target, source: str) -> None:
        flags = [f"-I{path}" for path in (self.folder, self.folder / "include") if path.is_dir()]
        flags += [flag for flag in self.flags + target.flags if not flag.startswith(LINK_ONLY)]
        if target.kind != "program":
            flags.append("-fPIC")
        if target.kind in ("shared", "module"):
            flags.append(f"-D{target.name}_EXPORTS")
        if source.endswith(".c"):
            language, compiler = "C", "gcc"
            flags = [flag for flag in flags if not (flag.startswith("-std") and "++" in flag)]
        else:
            language, compiler = "CXX", self.compiler
            if not any(flag.startswith("-std=") for flag in flags):
                flags.append("-std=c++17")

        path, output = str(self.folder / source), target.object_of(source)
        command = f"{compiler} {shlex.join([*flags, '-o', output, '-c', path])}"
        self.database.append({"directory": str(self.build), "command": command, "file": path})
        rule = f"{language}_COMPILER__{target.name}_"
        self.rules[rule] = (
            f"command = {compiler} $FLAGS -MD -MF $out.d -o $out -c $in\n"
            "  depfile = $out.d\n  deps = gcc"
        )
        self.edges.append(
            f"build {ninja_path(output)}: {rule} {ninja_path(path)}\n"
            f"  FLAGS = {ninja_words(flags)}\n"
        )

    def _libraries_of(self, target: Target) -> list[str]:
        """Like CMake, puts the libraries of its libraries on the link line too."""
        found: list[str] = []
        for name in target.links:
            if name not in self.targets:
                sys.exit(f"make_project: '{target.name}' links '{name}', which is no target")
            found += [self.targets[name].output, *self._libraries_of(self.targets[name])]
        return [library for at, library in enumerate(found) if library not in found[at + 1:]]

    def _add_link(self, target: Target) -> None:
        rule = f"CXX_{KINDS[target.kind][0]}_LINKER__{target.name}_"
        objects = " ".join(ninja_path(target.object_of(source)) for source in target.sources)
        edge = f"build {target.output}: {rule} {objects}"
        if target.kind == "static":
            self.rules[rule] = "command = rm -f $TARGET_FILE && ar qcs $TARGET_FILE $in"
            self.edges.append(f"{edge}\n  TARGET_FILE = {target.output}\n")
            return

        shared = "" if target.kind == "program" else " -shared"
        self.rules[rule] = (
            f"command = {self.compiler}{shared} $FLAGS $LINK_FLAGS $in -o $TARGET_FILE "
            "$LINK_LIBRARIES"
        )
        flags = self.flags + target.flags
        libraries = self._libraries_of(target)
        system_libraries = [flag for flag in flags if flag.startswith("-l")]
        link_flags = [f for f in flags if f.startswith(LINK_ONLY) and f not in system_libraries]
        if target.kind == "shared":
            link_flags.append(f"-Wl,-soname,{target.output}")
        variables = {
            "FLAGS": [flag for flag in flags if not flag.startswith(LINK_ONLY)],
            "LINK_FLAGS": link_flags,
            "LINK_LIBRARIES": [f"-Wl,-rpath,{self.build}", *libraries, *system_libraries],
            "TARGET_FILE": [target.output],
        }
        if libraries:
            edge += " | " + " ".join(libraries)
        lines = [f"  {name} = {ninja_words(words)}\n" for name, words in variables.items()]
        self.edges.append(edge + "\n" + "".join(lines))


def main(arguments: list[str]) -> None:
    compiler = "g++"
    words = []
    for word in arguments:
        if word.startswith("--compiler="):
            compiler = word.partition("=")[2]
        else:
            words.append(word)
    if not words or not Path(words[0]).is_dir():
        sys.exit(__doc__)
    folder, *flags = words
    Build(Path(folder), flags, compiler).write()


if __name__ == "__main__":
    main(sys.argv[1:])
