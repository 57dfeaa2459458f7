#!/usr/bin/env python3
"""Times the analysis of N initializers that share a call graph of N functions.

Each function reads a global of its own, so every initializer has N effects. Each initializer also
adds an entry to a table, and its variable is used. One hazard is planted at the bottom of the
graph, and the run fails unless exactly that is found.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import Cost, measure, print_table

PER_FILE = 500
ROUNDS = 3


def write_project(folder: Path, count: int) -> list[str]:
    texts = {"late.cpp": "int seed();\nint Late = seed();\nint step0(int) { return Late; }\n"}
    declarations = f"int step{count - 1}(int);\nvoid add(const char *);\n"
    for first in range(1, count, PER_FILE):
        numbers = range(first, min(first + PER_FILE, count))
        texts[f"graph{first}.cpp"] = "".join(
            f"int step{n - 1}(int), step{n // 2}(int), Count{n};\n"
            f"int step{n}(int X) {{ return X ? step{n - 1}(X + Count{n}++) : step{n // 2}(X); }}\n"
            for n in numbers
        )
        texts[f"users{first}.cpp"] = declarations + "".join(
            f"int enter{n}(const char *Key) {{ add(Key); return step{count - 1}({n}); }}\n"
            f'int User{n} = enter{n}("key{n}");\nint user{n}() {{ return User{n}; }}\n'
            for n in numbers
        )
    for name, text in texts.items():
        (folder / name).write_text(text)
    return list(texts)


def analyse(count: int) -> Cost:
    """The summaries come from the cache, so that the parse does not hide the analysis."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # With --list-stale, a run does not take its findings from the cache.
        options = ["--cache=cache", "--list-stale"]
        command = ["firstuse", "check", *options, *write_project(folder, count), "--"]
        measure(command, folder, (1,))
        cost = min(measure(command, folder, (1,)) for _ in range(ROUNDS))
    if cost.output.count(b": warning: ") != 1 or b"warning: 'Late'" not in cost.output:
        sys.exit("the planted hazard was not the only finding")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[5000, 50000])
    counts = parser.parse_args().counts
    print_table({f"{count} initializers": analyse(count) for count in counts})


if __name__ == "__main__":
    main()
