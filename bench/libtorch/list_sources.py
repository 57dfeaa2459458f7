"""usage: list_sources.py PYTORCH BUILD

Runs PyTorch's code generators, and lists the library's sources in BUILD/sources.txt.
"""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

SOURCE_LISTS = (
    "aten_cpu_source_list",
    "aten_native_source_list",
    "libtorch_cmake_sources",
    "torch_cpp_srcs",
)
GENERATED = ("ATen", "ATen/core", "torch/csrc/autograd/generated")
# For other devices, or a second copy of the sharded files.
UNWANTED = re.compile("CUDA|Cuda|Everything|Mkldnn|MPS|Ufunc")
# They need Kineto, which Debian's package lacks.
UNBUILDABLE = re.compile("kineto|profiler/(collection|util|orchestration/python_tracer)")
SETTINGS = {
    "AT_PARALLEL_NATIVE": "1",
    "CAFFE2_VERSION_MAJOR": "1",
    "CAFFE2_VERSION_MINOR": "13",
    "CAFFE2_VERSION_PATCH": "1",
}


def configure(template: Path, header: Path) -> None:
    """Every optional feature is off."""
    text = re.sub(r"^#cmakedefine .*", "", template.read_text(), flags=re.MULTILINE)
    text = re.sub(r"@(\w+)@", lambda name: SETTINGS.get(name[1], "0"), text)
    header.parent.mkdir(parents=True, exist_ok=True)
    header.write_text(text)


def main() -> None:
    root, build = map(Path, sys.argv[1:])
    native = root / "aten/src/ATen/native"

    def generate(*arguments: str) -> None:
        environment = {**os.environ, "PYTHONPATH": str(root)}
        subprocess.run([sys.executable, "-B", *arguments], cwd=root, env=environment, check=True)

    generate("-m", "torchgen.gen", "--per-operator-headers", f"--install_dir={build}/ATen")
    generate(
        "tools/setup_helpers/generate_code.py",
        f"--native-functions-path={native}/native_functions.yaml",
        f"--tags-path={native}/tags.yaml",
        f"--gen-dir={build}",
        "--subset=libtorch",
    )
    configure(root / "aten/src/ATen/Config.h.in", build / "ATen/Config.h")
    configure(root / "caffe2/core/macros.h.in", build / "caffe2/core/macros.h")

    lists = runpy.run_path(str(root / "build_variables.bzl"))
    names = {name for each in SOURCE_LISTS for name in lists[each] if not UNBUILDABLE.search(name)}
    sources = [root / name for name in names]
    for folder in GENERATED:
        made = (build / folder).glob("*.cpp")
        sources += (each for each in made if not UNWANTED.search(each.name))
    (build / "sources.txt").write_text("".join(f"{each}\n" for each in sorted(sources)))


if __name__ == "__main__":
    main()
