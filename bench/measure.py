"""What a command costs."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    megabytes: int
    output: bytes


def measure(command: list[str], folder: Path, statuses: tuple[int, ...] = (0, 1)) -> Cost:
    """The time of a command and its children, and the memory of the largest."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            said = (output.read()[-2000:] + errors.read()[-2000:]).decode(errors="replace")
            sys.exit(f"{command[0]} ended with {process.returncode}:\n{said}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss // 1024, output.read())


def print_table(costs: dict[str, Cost]) -> None:
    """The ratio is of CPU time, to the first row."""
    reference = next(iter(costs.values())).cpu_seconds
    print(f"{'':26}{'CPU s':>9}{'wall s':>9}{'ratio':>8}{'MB':>7}")
    for name, (cpu, wall, megabytes, _) in costs.items():
        print(f"{name:26}{cpu:9.2f}{wall:9.2f}{cpu / reference:8.3f}{megabytes:7}", flush=True)
