#!/usr/bin/env python3
"""Times the merging and judging of many summaries, on a generated project.

The project has a shared library for every hundred files, a program for every thousand, and one
planted hazard in each library. The run fails unless exactly those are found.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import Cost, measure, print_table

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts"))
from make_project import Build  # noqa: E402

FILES_PER_LIBRARY = 100
LIBRARIES_PER_PROGRAM = 10
FUNCTIONS_PER_FILE = 30
INLINE_FUNCTIONS = 100

COMMON = """\
struct Operator {
  virtual ~Operator() {}
  virtual int run(int Input) const = 0;
};
struct List {
  using value_type = int;
  List();
  ~List();
  int *begin() const;
  int *end() const;
  unsigned size() const;
  void push_back(int Value);
  int *Items;
};
struct Registrar {
  Registrar(Operator *(*Make)());
};
int runAll(int Input);
inline int helper0(int Value) { return Value; }
""" + "".join(
    f"inline int helper{n}(int Value) {{ return helper{n // 2}(Value) + {n}; }}\n"
    for n in range(1, INLINE_FUNCTIONS)
)

CORE = """\
#include "common.h"
List::List() : Items(new int[8]) {}
List::~List() { delete[] Items; }
unsigned List::size() const { return Items[0]; }
void List::push_back(int Value) { Items[0] = Value; }
static Operator *(*Factory)();
Registrar::Registrar(Operator *(*Make)()) { Factory = Make; }
int runAll(int Input) { return Factory()->run(Input); }
"""


def source(number: int) -> str:
    """An operator that registers itself at load, a container, and calls into an earlier file."""
    earlier = number - 1 if number % FILES_PER_LIBRARY else number
    lines = [
        '#include "common.h"',
        f"int work{earlier}_0(int);",
        "static List Sizes;",
        f"int Limit{number} = helper{number % INLINE_FUNCTIONS}({number});",
    ]
    for n in reversed(range(FUNCTIONS_PER_FILE)):
        call = f"work{number}_{n + 1}" if n + 1 < FUNCTIONS_PER_FILE else f"work{earlier}_0"
        lines.append(
            f"int work{number}_{n}(int Value) {{ Sizes.push_back(helper{n}(Value)); "
            f"return Value ? {call}(Value - 1) : Sizes.size(); }}"
        )
    lines += [
        f"struct Operator{number} : Operator {{",
        f"  int run(int Input) const override {{ return work{number}_0(Input); }}",
        "};",
        f"static Registrar Entry([]() -> Operator * {{ return new Operator{number}; }});",
    ]
    if number % FILES_PER_LIBRARY == 1:
        lines.append(f"extern int Limit{earlier};\nint Early{number} = Limit{earlier} + 1;")
    return "\n".join(lines) + "\n"


def write_project(folder: Path, files: int) -> None:
    """What a smaller project has written stays as it is, and so stays in the cache."""
    texts = {"common.h": COMMON, "core.cpp": CORE}
    texts["main.cpp"] = '#include "common.h"\nint main() { return runAll(1); }\n'
    targets = ["core shared: core.cpp"]
    libraries = range(files // FILES_PER_LIBRARY)
    for library in libraries:
        numbers = range(library * FILES_PER_LIBRARY, (library + 1) * FILES_PER_LIBRARY)
        own = {f"file{number}.cpp": source(number) for number in numbers}
        targets.append(f"part{library} shared: {' '.join(own)} core")
        texts.update(own)
    for first in libraries[::LIBRARIES_PER_PROGRAM]:
        parts = (f"part{library}" for library in libraries[first:][:LIBRARIES_PER_PROGRAM])
        targets.append(f"app{first} program: main.cpp {' '.join(parts)}")
    for name, text in {**texts, "targets": "\n".join(targets)}.items():
        (folder / name).write_text(text)
    Build(folder, []).write()


def merge(folder: Path, files: int) -> Cost:
    write_project(folder, files)
    measure(["firstuse", "index", "--root=."], folder, (0,))
    cost = measure(["firstuse", "check", "--root=."], folder, (1,))
    hazards = cost.output.count(b"]\n") - cost.output.count(b"[firstuse-global-container]\n")
    if hazards != files // FILES_PER_LIBRARY:
        sys.exit(f"{hazards} hazards were found, and {files // FILES_PER_LIBRARY} planted")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=int, nargs="*", default=[1000, 10000])
    parser.add_argument("--keep-in", type=Path, help="a folder for the project and its cache")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep_in or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        print_table({f"{files} summaries": merge(folder, files) for files in given.files})


if __name__ == "__main__":
    main()
