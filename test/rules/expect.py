"""Compares the report on standard input with the marks in the sources below this folder.

"// expect init-order: TEXT" asks for a finding of firstuse-init-order on the line
of the mark, with TEXT in its message or its notes. ": TEXT" is optional. A finding
that no mark asks for is a failure too, so two findings on a line need two marks.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

MARK = re.compile(r"// expect ([a-z-]+)(?:: (.*?))?(?= +// expect |$)")
FINDING = re.compile(r"^(\S+):(\d+):\d+: warning: .*\[firstuse-([a-z-]+)\]$", re.M)
SAME_REASON = re.compile(r"not fixed: for the same reason as .* at (\S+)$")


def marks():
    for path in sorted(Path().rglob("*")):
        if path.suffix in (".c", ".cpp", ".cu", ".h") and "build" not in path.parts:
            for number, line in enumerate(path.read_text().splitlines(), 1):
                for check, text in MARK.findall(line):
                    yield (path.name, number, check), text


def findings(report):
    starts = list(FINDING.finditer(report))
    ends = [later.start() for later in starts[1:]] + [len(report)]
    reasons = {}
    for start, end in zip(starts, ends):
        # Quoted source lines hold the marks themselves.
        said = re.findall(r": (?:warning|note): (.*)", report[start.start():end])
        # A reason is given once, and stands for those that refer to it.
        if same := SAME_REASON.match(said[-1]):
            said += reasons[same[1]]
        else:
            reasons.setdefault(f"{start[1]}:{start[2]}", []).append(said[-1])
        yield (Path(start[1]).name, int(start[2]), start[3]), "\n".join(said)


def by_place(pairs):
    groups = defaultdict(list)
    for place, text in pairs:
        groups[place].append(text)
    return groups


def compare(wanted, found):
    """Pairs the marks of one place with its findings, and yields what is left over."""
    unmet = []
    # A short text may fit several findings, so it chooses last.
    for text in sorted(wanted, key=len, reverse=True):
        said = next((said for said in found if text in said), None)
        if said is None:
            unmet.append(text)
        else:
            found.remove(said)
    for text in unmet:
        yield f"does not say '{text}':\n{found.pop()}" if found else "missing"
    for said in found:
        yield f"unexpected:\n{said}"


def main():
    # The report comes first: a fix moves the marks, and reports their new lines.
    found = by_place(findings(sys.stdin.read()))
    wanted = by_place(marks())
    problems = [
        (place, problem)
        for place in sorted({*wanted, *found})
        for problem in compare(wanted.get(place, []), found[place])
    ]
    for (name, line, check), problem in problems:
        print(f"{name}:{line}: {check} {problem}")
    return 1 if problems or not wanted else 0


sys.exit(main())
