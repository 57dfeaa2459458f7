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


def keep_sample(commands: Path, stride: int) -> float:
    """Leaves one entry in every `stride`. Returns how many each one stands for."""
    database = commands / "compile_commands.json"
    entries = json.loads(database.read_text())
    sample = entries[stride // 2::stride]
    database.write_text(json.dumps(sample))
    return len(entries) / len(sample)


def measure_all(given: argparse.Namespace, scratch: Path) -> dict[str, Cost]:
    """One round."""
    build, jobs = given.build.resolve(), str(os.cpu_count())
    root = given.root and given.root.resolve()
    plugin = subprocess.check_output(["firstuse", "--plugin-path"], text=True).strip()
    cache, single, commands = scratch / "cache", scratch / "single", scratch / "commands"
    costs: dict[str, Cost] = {}

    def firstuse(action: str, *options: str) -> Cost:
        command = ["firstuse", action, "-p", str(build), "-j", jobs, *options]
        return measure([*command, f"--root={root}"] if root else command, build)

    def tidy(checks: str, *options: str) -> Cost:
        command = [f"run-clang-tidy-{given.llvm}", "-p", str(commands), "-j", jobs, "-quiet"]
        cost = measure([*command, f"-config={{Checks: '-*,{checks}'}}", *options], build, (0,))
        return Cost(cost.cpu_seconds * scale, cost.wall_seconds * scale, *cost[2:])

    def forget(pattern: str, like: Path = cache) -> None:
        for entry in like.glob(f"llvmcache-{pattern}-*"):
            (cache / entry.name).unlink()

    # clang-tidy cannot read the commands of nvcc or hipcc, so it gets the ones that we parse.
    firstuse("index", f"--export-commands={commands}")
    scale = keep_sample(commands, given.sample)
    costs["run-clang-tidy"] = tidy(",".join(PEER_CHECKS))
    costs["check, cold"] = firstuse("check", f"--cache={cache}")
    print(f"The cache has {sum(entry.stat().st_size for entry in cache.iterdir()) >> 20} MB.")
    costs["check, nothing changed"] = firstuse("check", f"--cache={cache}")
    forget("findings")
    costs["link and analysis"] = firstuse("check", f"--cache={cache}", "--level=client")
    costs["one file's parse"] = firstuse("index", f"--cache={single}", middle_source(build))
    # A file with no entry costs what an edited one does, and the sources stay as they are.
    forget("record", like=single)
    forget("findings")
    costs["check, that file changed"] = firstuse("check", f"--cache={cache}")
    if given.fix:
        costs["fix --diff"] = firstuse("fix", f"--cache={cache}", "--diff")
    if given.sample == 1:
        costs["check --exact"] = firstuse("check", "--no-cache", "--exact")
        costs["the plugin"] = tidy("firstuse-*", "-load", plugin)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder of compile_commands.json")
    parser.add_argument("--llvm", required=True, help="the major version of clang-tidy")
    parser.add_argument("--root", type=Path, help="as for firstuse")
    parser.add_argument("--rounds", type=int, default=3, help="each row is the least of these")
    parser.add_argument(
        "--sample",
        type=int,
        default=1,
        metavar="N",
        help="time the peer on every Nth file and scale, and leave out the rows that are as slow",
    )
    parser.add_argument("--fix", action="store_true", help="time fix --diff too")
    given = parser.parse_args()
    rounds = []
    for _ in range(max(given.rounds, 1)):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append(measure_all(given, Path(scratch)))
    # A busy machine only ever adds time.
    print_table({name: min(costs[name] for costs in rounds) for name in rounds[0]})
    checks = [cost for costs in rounds for name, cost in costs.items() if name.startswith("check")]
    if len({cost.output for cost in checks}) != 1:
        sys.exit("the findings depend on the shortcuts")


if __name__ == "__main__":
    main()
