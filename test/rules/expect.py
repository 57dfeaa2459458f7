"""Compares the report on standard input with the marks in the sources below this folder.

"// expect init-order: TEXT" asks for a finding of firstuse-init-order on the line
of the mark, with TEXT in its message or its notes. ": TEXT" is optional. A finding
that no mark asks for is a failure too.
"""

import re
import sys
from pathlib import Path

MARK = re.compile(r"// expect ([a-z-]+)(?:: (.*?))?(?= +// expect |$)")
FINDING = re.compile(r"^(\S+):(\d+):\d+: warning: .*\[firstuse-([a-z-]+)\]$", re.M)


def marks():
    for path in sorted(Path().rglob("*")):
        if path.suffix in (".c", ".cpp", ".cu", ".h") and "build" not in path.parts:
            for number, line in enumerate(path.read_text().splitlines(), 1):
                for check, text in MARK.findall(line):
                    yield (path.name, number, check), text


def findings(report):
    starts = list(FINDING.finditer(report))
    ends = [later.start() for later in starts[1:]] + [len(report)]
    for start, end in zip(starts, ends):
        # Quoted source lines hold the marks themselves.
        said = re.findall(r": (?:warning|note): (.*)", report[start.start():end])
        yield (Path(start[1]).name, int(start[2]), start[3]), "\n".join(said)


def main():
    # The report comes first: a fix moves the marks, and reports their new lines.
    found = dict(findings(sys.stdin.read()))
    wanted = dict(marks())
    problems = [(place, "missing") for place in wanted if place not in found]
    for place, said in found.items():
        if place not in wanted:
            problems.append((place, f"unexpected:\n{said}"))
        elif wanted[place] not in said:
            problems.append((place, f"does not say '{wanted[place]}':\n{said}"))
    for (name, line, check), problem in problems:
        print(f"{name}:{line}: {check} {problem}")
    return 1 if problems or not wanted else 0


sys.exit(main())
