"""layers.py ROOT

Prints each #include below ROOT's checks/ and refactor/ that goes against the order of the stages.
"""

import re
import sys
from pathlib import Path

# A folder may include its own headers, and those of the folders before it.
STAGES = [
    *(f"checks/{name}" for name in ("model", "extract", "link", "analysis", "rules")),
    *(f"checks/fix/{name}" for name in ("text", "safety", "accessor", "export", "order", "local")),
    *(f"checks/{name}" for name in ("config", "plugin")),
    *(f"refactor/{name}" for name in ("project", "parse", "index", "apply", "audit", "trace")),
    *(f"refactor/{name}" for name in ("report", "tool")),
]
WITHOUT_CLANG = ("checks/model", "checks/link", "checks/analysis", "checks/rules")
# The headers of extract would bring Clang's with them.
CLANG_HEADERS = ("clang/", "clang-c/", "clang-tidy/", "checks/extract/")
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')


def stage_of(path):
    return next((stage for stage in STAGES if path.startswith(stage + "/")), None)


def problem_with(stage, header):
    if ".." in header.split("/"):
        return "is not named from the top of the repository"
    if stage in WITHOUT_CLANG and header.startswith(CLANG_HEADERS):
        return "needs Clang"
    other = stage_of(header)
    if other and STAGES.index(other) > STAGES.index(stage):
        return "belongs to a later stage"
    return None


def problems_in(root):
    for path in sorted([*root.glob("checks/**/*"), *root.glob("refactor/**/*")]):
        if path.suffix not in (".cpp", ".def", ".h"):
            continue
        name = path.relative_to(root).as_posix()
        stage = stage_of(name)
        if not stage:
            yield f"{name}: its folder is not a stage"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            include = INCLUDE.match(line)
            if include and (problem := problem_with(stage, include[1])):
                yield f"{name}:{number}: {include[1]} {problem}"


# A message makes the status 1.
sys.exit("\n".join(problems_in(Path(sys.argv[1]))) or None)
