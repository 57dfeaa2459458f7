#!/usr/bin/env python3
"""Times firstuse against clang-tidy on one build. docs/speed.md has the method."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PEER_CHECKS = (
    "bugprone-dynamic-static-initializers",
    "bugprone-throwing-static-initialization",
    "cppcoreguidelines-avoid-non-const-global-variables",
    "cppcoreguidelines-interfaces-global-init",
    "fuchsia-statically-constructed-objects",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    output: bytes


def measure(command: list[str], folder: Path, statuses: tuple[int, ...]) -> Cost:
    """The CPU time of a command and its children, and the memory of the largest."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            sys.exit(f"{command[0]} ended with {process.returncode}:\n{errors.read().decode()}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, output.read())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--llvm", required=True, help="the major version of clang-tidy")
    given = parser.parse_args()
    build = given.build.resolve()
    jobs = str(os.cpu_count())
    plugin = subprocess.check_output(["firstuse", "--plugin-path"], text=True).strip()

    def tidy(checks: str, *options: str) -> Cost:
        command = [f"run-clang-tidy-{given.llvm}", "-p", str(build), "-j", jobs, "-quiet"]
        return measure([*command, f"-config={{Checks: '-*,{checks}'}}", *options], build, (0,))

    def check(*options: str) -> Cost:
        command = ["firstuse", "check", "-p", str(build), "-j", jobs, *options]
        return measure(command, build.parent, (0, 1))

    with tempfile.TemporaryDirectory() as cache:
        costs = {
            "run-clang-tidy": tidy(",".join(PEER_CHECKS)),
            "check, cold": check(f"--cache={cache}"),
            "check, nothing changed": check(f"--cache={cache}"),
            "check --exact": check("--no-cache", "--exact"),
            "the plugin": tidy("firstuse-*", "-load", plugin),
        }
    print(f"{'':24}{'CPU s':>8}{'ratio':>8}{'MB':>6}")
    for name, cost in costs.items():
        ratio = cost.seconds / costs["run-clang-tidy"].seconds
        print(f"{name:24}{cost.seconds:8.2f}{ratio:8.3f}{cost.megabytes:6}")
    if len({cost.output for name, cost in costs.items() if name.startswith("check")}) != 1:
        sys.exit("the findings depend on the shortcuts")


if __name__ == "__main__":
    main()
