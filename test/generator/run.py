#!/usr/bin/env python3
"""Checks that `firstuse fix` leaves the behaviour of generated programs as it was.

Uses the firstuse on PATH. Exits with 1 if a program fails. See docs/testing.md.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builder import Builder
from generate import generate
from program import Dimension
from trial import Outcome, Trial


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=seed_range, help="such as 7 or 1-2000")
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="programs at a time")
    parser.add_argument("--compiler", default="g++", help="default: %(default)s")
    parser.add_argument(
        "--only", action="append", choices=[dimension.value for dimension in Dimension],
        help="use the choices of this dimension, and no other; may be repeated",
    )
    parser.add_argument("--no-fix", action="store_true", help="only build and run the programs")
    parser.add_argument("--keep-all", action="store_true", help="keep those that pass too")
    parser.add_argument(
        "--keep-in", type=Path, default=Path("build/generated-programs"), metavar="FOLDER",
        help="where the programs that fail are kept (default: %(default)s)",
    )
    options = parser.parse_args()
    for tool in [options.compiler] if options.no_fix else [options.compiler, "firstuse"]:
        if not shutil.which(tool):
            parser.error(f"{tool} is not on PATH")
    return options


def try_seed(seed: int, builder: Builder, options: argparse.Namespace) -> Outcome:
    program = generate(seed, set(map(Dimension, options.only)) if options.only else None)
    # Outside the repository, so that our .clang-tidy does not apply.
    with tempfile.TemporaryDirectory(prefix="firstuse-") as scratch:
        folder = Path(scratch) / "program"
        trial = Trial(seed, program, folder, builder)
        outcome = trial.run(with_fix=not options.no_fix)
        kept = options.keep_in / f"seed-{seed}"
        if outcome.failure or outcome.hazards or options.keep_all:
            trial.copy_to(kept)
    if outcome.failure:
        print(f"seed {seed}: {outcome.failure.splitlines()[0]}; see {kept}/failure.txt", flush=True)
    elif outcome.hazards:
        print(f"seed {seed}: a hazard was reported where there is none; see {kept}", flush=True)
    return outcome


def main() -> int:
    options = parse_arguments()
    seeds = sorted({seed for seeds in options.seeds for seed in seeds})
    with tempfile.TemporaryDirectory(prefix="firstuse-") as scratch:
        builder = Builder(options.compiler, Path(scratch))
        with ThreadPoolExecutor(options.j) as pool:
            outcomes = list(pool.map(lambda seed: try_seed(seed, builder, options), seeds))

    failures = sum(1 for outcome in outcomes if outcome.failure)
    print(f"programs: {len(outcomes)}")
    for dimension in Dimension:
        having = [outcome for outcome in outcomes if dimension in outcome.dimensions]
        failed = sum(1 for outcome in having if outcome.failure)
        print(f"  with {dimension.value}: {len(having)}, of which {failed} failed")
    print(f"variables rewritten: {sum(outcome.rewritten for outcome in outcomes)}")
    print(f"variables refused: {sum(outcome.refused for outcome in outcomes)}")
    print(f"false alarms: {sum(outcome.hazards for outcome in outcomes)}")
    print(f"failures: {failures}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
