"""Builds one program, lets firstuse fix it, and compares what it does before and after."""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from builder import Builder
from generate import generate
from program import ALTERNATE

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
from make_project import Build  # noqa: E402

TIMEOUT_SECONDS = 120
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "check_initialization_order=1:symbolize=0"}


class Failure(Exception):
    """A summary in one line, then the evidence."""


@dataclass
class Outcome:
    seed: int
    rewritten: int = 0
    refused: int = 0
    # The program is well defined in every link order, so these are false alarms.
    hazards: int = 0
    failure: str = ""


def count_findings(report: str, checks: str) -> int:
    return len(re.findall(rf": warning: .*\[firstuse-{checks}", report))


class Trial:
    def __init__(self, seed: int, folder: Path, builder: Builder) -> None:
        self.outcome = Outcome(seed)
        self.folder = folder
        self.builder = builder
        program = generate(seed)
        self.files = program.files()
        self.uses_std = program.uses_std
        # Older compilers know C++23 only by its draft name.
        standard = "2b" if program.standard == 23 else program.standard
        self.flags = [f"-std=c++{standard}", "-Wall", "-Wextra", "-Werror", "-pedantic-errors"]
        self.configurations = [f"-U{ALTERNATE}"]
        if program.has_alternate:
            self.configurations.append(f"-D{ALTERNATE}")

    def run(self, with_fix: bool) -> Outcome:
        self._write_project(self.folder)
        try:
            expected = self._observe("as generated")
            if with_fix:
                self._fix_and_compare(expected)
        except Failure as failure:
            self.outcome.failure = str(failure)
        return self.outcome

    def copy_to(self, folder: Path) -> None:
        """Leaves the program as generated and ready for firstuse, with what happened to it."""
        shutil.rmtree(folder, ignore_errors=True)
        self._write_project(folder)
        (folder / "fix.patch").write_text(patch(self.files, self._sources()))
        # Or the one in a folder above would choose the checks.
        (folder / ".clang-tidy").write_text("Checks: '-*,firstuse-*'\n")
        if self.outcome.failure:
            (folder / "failure.txt").write_text(self.outcome.failure + "\n")

    def _write_project(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name, text in self.files.items():
            (folder / name).write_text(text)
        Build(folder, self.flags, self.builder.compiler).write()

    def _fix_and_compare(self, expected: str) -> None:
        found = self._firstuse("check")
        left = self._firstuse("fix")
        self.outcome.refused = count_findings(left, "global-container")
        self.outcome.rewritten = count_findings(found, "global-container") - self.outcome.refused
        self.outcome.hazards = count_findings(found, "(?!global-container)")

        fixed = self._sources()
        if fixed == self.files:
            return
        actual = self._observe("after the fix")
        if actual != expected:
            raise Failure("the fix changed its output\n" + diff("output", expected, actual))
        self._firstuse("fix")
        if (again := self._sources()) != fixed:
            raise Failure("a second fix changed it again\n" + patch(fixed, again))

    def _observe(self, when: str) -> str:
        """What the program prints in each of its configurations."""
        sources = [name for name in self.files if name.endswith(".cpp")]
        output = ""
        for configuration in self.configurations:
            build = self.builder.command([*self.flags, configuration, *sources], self.uses_std)
            self._execute(build, f"it does not compile cleanly {when}")
            output += self._execute(["build/program"], f"it fails {when}")
        return output

    def _firstuse(self, action: str) -> str:
        command = ["firstuse", action, "-p", "build", "--root=.", "-j", "1"]
        if action == "fix":
            command.append("--allow-api-change")
        return self._execute(command, f"firstuse {action} failed", passing=(0, 1))

    def _execute(self, command: list[str], problem: str, passing: tuple[int, ...] = (0,)) -> str:
        heading = f"{problem}\n$ {shlex.join(command)}\n"
        try:
            result = subprocess.run(
                command, cwd=self.folder, env=ENVIRONMENT, timeout=TIMEOUT_SECONDS,
                capture_output=True, text=True, errors="replace",
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{heading}no end after {TIMEOUT_SECONDS} s") from None
        if result.returncode not in passing:
            raise Failure(f"{heading}{result.stdout}{result.stderr}status {result.returncode}")
        return result.stdout

    def _sources(self) -> dict[str, str]:
        return {name: (self.folder / name).read_text() for name in self.files}


def diff(name: str, old: str, new: str) -> str:
    return "".join(
        difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}")
    )


def patch(old: dict[str, str], new: dict[str, str]) -> str:
    return "".join(diff(name, old[name], new[name]) for name in old)
