"""Reads `nvcc --help`, writes a database with one command for each name of a flag, and counts them.

A flag that wrongly takes a value loses -DAFTER, and one that wrongly takes none leaves -stray.
"""

import json
import re
import sys

# Values that reach Clang, or name a file.
VALUES = {"x": "c++", "std": "c++17", "optimize": "2", "machine": "64", "ftemplate-depth": "7",
          "options-file": "empty", "compiler-options": "-fPIC", "Werror": "all-warnings"}

# These take a value, though the help shows none.
UNMARKED = ("--dependency-output", "--qpp-config")
FLAG = re.compile(r"^(--\S+) +([^-( ][^(\n]*?)? *[( ](-[-\w]+)\)? *$", re.MULTILINE)

commands = []
for name, value, short in FLAG.findall(sys.stdin.read()):
    for spelling in dict.fromkeys((name, short)):
        words = [spelling]
        if value or name in UNMARKED:
            words.append(VALUES.get(name[2:], "-stray"))
        source = f"s{len(commands)}.cpp"
        commands.append({"directory": ".", "file": source,
                         "arguments": ["nvcc", "-c", *words, "-DAFTER", source]})
open("empty", "w").close()
json.dump(commands, open("compile_commands.json", "w"))
print(len(commands))
