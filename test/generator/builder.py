"""Compiles generated programs under AddressSanitizer, as cheaply as it can be done."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from program import INPUTS, support_files

# It links the sanitizer's runtime in a third of GNU ld's time.
LINKER = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []


class Builder:
    def __init__(self, compiler: str, scratch: Path) -> None:
        self.compiler = compiler
        self._prebuilt = scratch / "prebuilt.o"
        for name, text in support_files(uses_std=False).items():
            (scratch / name).write_text(text)
        source = ["-DEXTERN=", "-x", "c++", str(INPUTS / "prebuilt.h")]
        subprocess.run(
            [compiler, "-std=c++11", "-fsanitize=address", "-I.", "-c", *source],
            cwd=scratch, check=True,
        )

    def command(self, arguments: list[str], uses_std: bool) -> list[str]:
        """Makes build/program, when run in the program's folder."""
        command = [self.compiler, "-fsanitize=address", *LINKER, *arguments, "-o", "build/program"]
        if not uses_std:
            command += ["-I.", "-include", str(INPUTS / "prebuilt.h"), str(self._prebuilt)]
        return command
