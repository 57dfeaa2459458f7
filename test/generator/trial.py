"""Builds one program, lets firstuse fix it, and compares what it does before and after."""

from __future__ import annotations

import difflib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from builder import Builder, compile_flags, targets, uses_vendor
from program import ALTERNATE, Dimension, Program
from sources import files_of

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
from make_project import Build  # noqa: E402

TIMEOUT_SECONDS = 120
CLOSING_LINE = re.compile(
    r"fixed (\d+) hazards? and (\d+) global containers? in \d+ files?; "
    r"(\d+) hazards? and (\d+) global containers? left"
)


class Failure(Exception):
    """A summary in one line, then the evidence."""


@dataclass
class Outcome:
    seed: int
    dimensions: set[Dimension]
    rewritten: int = 0
    refused: int = 0
    # The program is well defined in every link order, so these are false alarms.
    hazards: int = 0
    failure: str = ""


def sanitizer_options(program: Program) -> str:
    options = [
        "check_initialization_order=1",
        "symbolize=0",
        # The C library is not checked, so its reads of freed memory must show in the output.
        "max_free_fill_size=256",
        # Its guess at the place of a module's thread_locals can crash the leak check.
        "intercept_tls_get_addr=0",
    ]
    # A never-destroyed object leaks when its module is unloaded, as docs/laziness.md says.
    if any(unit.binary.is_unloaded for unit in program.units):
        options.append("detect_leaks=0")
    return ":".join(options)


class Trial:
    def __init__(self, seed: int, program: Program, folder: Path, builder: Builder) -> None:
        self.program = program
        self.folder = folder
        self.builder = builder
        self.files = files_of(program)
        self.environment = {**os.environ, "ASAN_OPTIONS": sanitizer_options(program)}
        # Whether each is the second. That is built only if it differs.
        self.configurations = [False]
        dimensions = program.dimensions - {Dimension.ALTERNATE}
        has_extra = any(unit.is_only_in_alternate for unit in program.hidden_units)
        if has_extra or any(ALTERNATE in text for text in self.files.values()):
            self.configurations.append(True)
            dimensions.add(Dimension.ALTERNATE)
        self.outcome = Outcome(seed, dimensions)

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
        (folder / "run.sh").write_text(self._script())
        # Or the one in a folder above would choose the checks.
        (folder / ".clang-tidy").write_text("Checks: '-*,firstuse-*'\n")
        if self.outcome.failure:
            (folder / "failure.txt").write_text(self.outcome.failure + "\n")

    def _script(self) -> str:
        """Builds and runs each configuration as the trial does."""
        lines = ["set -eo pipefail", 'cd "$(dirname "$0")/build"']
        lines.append(f"export ASAN_OPTIONS={sanitizer_options(self.program)}:symbolize=1")
        for is_alternate in self.configurations:
            commands = self.builder.commands(self.program, is_alternate, with_prebuilt=False)
            # Some programs open /dev/stdout again, which keeps the order only in a pipe.
            lines += [*map(shlex.join, commands), "(cd .. && build/program) | cat"]
        return "\n".join(lines) + "\n"

    def _write_project(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name, text in {**self.files, "targets": targets(self.program)}.items():
            (folder / name).write_text(text)
        if uses_vendor(self.program):
            (folder / "vendor").mkdir()
            shutil.copy(self.builder.vendor, folder / "vendor")
        Build(folder, compile_flags(self.program), self.builder.compiler).write()

    def _fix_and_compare(self, expected: str) -> None:
        counts = self._fix()
        self.outcome.hazards = counts[0] + counts[2]
        self.outcome.rewritten, self.outcome.refused = counts[1], counts[3]

        fixed = self._sources()
        if fixed == self.files:
            return
        actual = self._observe("after the fix")
        if actual != expected:
            raise Failure("the fix changed its output\n" + diff("output", expected, actual))
        self._fix()
        if (again := self._sources()) != fixed:
            raise Failure("a second fix changed it again\n" + patch(fixed, again))

    def _observe(self, when: str) -> str:
        """What the program prints in each of its configurations."""
        output = ""
        for is_alternate in self.configurations:
            where = f"{when}, in the second configuration" if is_alternate else when
            for command in self.builder.commands(self.program, is_alternate):
                self._execute(command, f"it does not compile cleanly {where}", within="build")
            output += self._execute(["build/program"], f"it fails {where}").stdout
        return output

    def _fix(self) -> list[int]:
        """Returns the counts of hazards and containers fixed, then of those left."""
        command = ["firstuse", "fix", "-p", "build", "--root=.", "-j", "1", "--allow-api-change"]
        errors = self._execute(command, "firstuse fix failed", passing=(0, 1)).stderr
        if not (closing := CLOSING_LINE.search(errors)):
            raise Failure(f"firstuse fix gave no counts\n{errors}")
        return [int(count) for count in closing.groups()]

    def _execute(
        self, command: list[str], problem: str, passing: tuple[int, ...] = (0,), within: str = "."
    ) -> subprocess.CompletedProcess[str]:
        heading = f"{problem}\n$ {shlex.join(command)}\n"
        try:
            result = subprocess.run(
                command, cwd=self.folder / within, env=self.environment, timeout=TIMEOUT_SECONDS,
                capture_output=True, text=True, errors="replace",
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{heading}no end after {TIMEOUT_SECONDS} s") from None
        if result.returncode == -signal.SIGALRM:
            raise Failure(f"{heading}a deadlock: its alarm ended it")
        if result.returncode not in passing:
            raise Failure(f"{heading}{result.stdout}{result.stderr}status {result.returncode}")
        return result

    def _sources(self) -> dict[str, str]:
        return {name: (self.folder / name).read_text() for name in self.files}


def diff(name: str, old: str, new: str) -> str:
    return "".join(
        difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}")
    )


def patch(old: dict[str, str], new: dict[str, str]) -> str:
    return "".join(diff(name, old[name], new[name]) for name in old)
