"""What a .test file can use. docs/testing.md describes it."""

import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

config.name = "firstuse"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs", "unit", "heavy"]
config.test_source_root = os.path.join(config.source_folder, "test")
config.test_exec_root = os.path.join(config.build_folder, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_folder, "bin"), config.llvm_tools, os.environ["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Tests run below the build folder; git must not take our repository for theirs.
config.environment["GIT_CEILING_DIRECTORIES"] = config.build_folder
# Nor may clang-tidy take our configuration.
with open(os.path.join(config.test_exec_root, ".clang-tidy"), "w") as barrier:
    barrier.write("InheritParentConfig: false\n")


def substitute(name, *words):
    config.substitutions.append((name + r"\b", shlex.join(words)))


def offer(feature, present, needs):
    """Makes a feature available, or says why the tests that require it are skipped."""
    if present:
        config.available_features.add(feature)
    else:
        lit_config.note(f"skipping the tests that require '{feature}': they need {needs}")


def has_asan():
    library = subprocess.check_output(["g++", "-print-file-name=libasan.so"], text=True)
    return os.path.isabs(library)


scripts = os.path.join(config.source_folder, "scripts")
substitute("%plugin", os.path.join(config.plugin_folder, "firstuse-plugin.so"))
substitute("%gxx", "g++")
substitute("%clangxx", os.path.join(config.llvm_tools, "clang++"))
substitute("%python", sys.executable)
substitute("%exits", os.path.join(scripts, "exits"))
substitute("%project", sys.executable, "-S", os.path.join(scripts, "make_project.py"))
substitute("%expect", sys.executable, "-S", f"{config.test_source_root}/rules/expect.py")
substitute("%root", config.source_folder)
substitute("%build", config.build_folder)

config.available_features.add(f"llvm-{config.llvm_major}")
offer("asan", has_asan(), "the AddressSanitizer runtime of g++")
offer("dpkg", shutil.which("dpkg-shlibdeps"), "dpkg-dev")
probe = os.path.join(config.plugin_folder, "firstuse-probe.so")
offer("probe", os.path.exists(probe), "x86-64 and glibc 2.35")
offer("hip", shutil.which("hipcc"), "hipcc on PATH")

nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
offer("cuda", nvcc, "nvcc, on PATH or in /usr/local/cuda")
if nvcc:
    config.environment["PATH"] += os.pathsep + os.path.dirname(nvcc)
    substitute("%cuda-path", os.path.dirname(os.path.dirname(os.path.realpath(nvcc))))

others = (f"clang-tidy-{major}" for major in config.supported_llvm if major != config.llvm_major)
other_tidy = next(filter(None, map(shutil.which, others)), None)
offer("other-llvm", other_tidy, "the clang-tidy of a second supported LLVM")
if other_tidy:
    substitute("%other-clang-tidy", other_tidy)
