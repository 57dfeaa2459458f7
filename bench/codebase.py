#!/usr/bin/env python3
"""Times firstuse against clang-tidy on one build. docs/speed.md has the method."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Cost, measure, print_table

PEER_CHECKS = (
    "bugprone-dynamic-static-initializers",
    "bugprone-throwing-static-initialization",
    "cppcoreguidelines-avoid-non-const-global-variables",
    "cppcoreguidelines-interfaces-global-init",
    "fuchsia-statically-constructed-objects",
)


def middle_source(build: Path) -> str:
    """The source whose size is the median."""
    entries = json.loads((build / "compile_commands.json").read_text())
    paths = {Path(entry["directory"], entry["file"]) for entry in entries}
    by_size = sorted(paths, key=lambda path: (path.stat().st_size, path))
    return str(by_size[len(by_size) // 2])


def measure_all(build: Path, root: Path | None, llvm: str, scratch: Path) -> dict[str, Cost]:
    """One round."""
    jobs = str(os.cpu_count())
    plugin = subprocess.check_output(["firstuse", "--plugin-path"], text=True).strip()
    cache, single, commands = scratch / "cache", scratch / "single", scratch / "commands"

    def firstuse(action: str, *options: str) -> Cost:
        command = ["firstuse", action, "-p", str(build), "-j", jobs, *options]
        return measure([*command, f"--root={root.resolve()}"] if root else command, build)

    def tidy(checks: str, *options: str) -> Cost:
        command = [f"run-clang-tidy-{llvm}", "-p", str(commands), "-j", jobs, "-quiet"]
        return measure([*command, f"-config={{Checks: '-*,{checks}'}}", *options], build, (0,))

    # clang-tidy cannot read the commands of nvcc or hipcc, so it gets the ones that we parse.
    firstuse("index", f"--export-commands={commands}")
    costs = {
        "run-clang-tidy": tidy(",".join(PEER_CHECKS)),
        "check, cold": firstuse("check", f"--cache={cache}"),
        "check, nothing changed": firstuse("check", f"--cache={cache}"),
        "one file's parse": firstuse("index", f"--cache={single}", middle_source(build)),
    }
    # A file with no entry costs what an edited one does, and the sources stay as they are.
    for entry in single.glob("llvmcache-record-*"):
        (cache / entry.name).unlink()
    costs["check, that file changed"] = firstuse("check", f"--cache={cache}")
    costs["check --exact"] = firstuse("check", "--no-cache", "--exact")
    costs["the plugin"] = tidy("firstuse-*", "-load", plugin)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--llvm", required=True, help="the major version of clang-tidy")
    parser.add_argument("--root", type=Path, help="as for firstuse")
    parser.add_argument("--rounds", type=int, default=3, help="each row is the least of these")
    given = parser.parse_args()
    build = given.build.resolve()
    rounds = []
    for _ in range(max(given.rounds, 1)):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append(measure_all(build, given.root, given.llvm, Path(scratch)))
    # A busy machine only ever adds time.
    print_table({name: min(costs[name] for costs in rounds) for name in rounds[0]})
    checks = [cost for costs in rounds for name, cost in costs.items() if name.startswith("check")]
    if len({cost.output for cost in checks}) != 1:
        sys.exit("the findings depend on the shortcuts")


if __name__ == "__main__":
    main()
