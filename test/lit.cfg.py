"""What a .test file can use. docs/testing.md describes it."""

import glob
import os
import platform
import re
import shlex
import shutil
import subprocess

import lit.formats

config.name = "firstuse"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs", "unit", "heavy"]
config.test_source_root = os.path.join(config.source_folder, "test")
config.test_exec_root = os.path.join(config.build_folder, "test")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_folder, "bin"),
        config.llvm_tools,
        config.llvm_utilities,  # conda-forge keeps FileCheck there.
        os.environ["PATH"],
    ]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Tests run below the build folder; git must not take our repository for theirs.
config.environment["GIT_CEILING_DIRECTORIES"] = config.build_folder
# Nor may clang-tidy take our configuration.
with open(os.path.join(config.test_exec_root, ".clang-tidy"), "w") as barrier:
    barrier.write("InheritParentConfig: false\n")


def substitute(name, *words):
    config.substitutions.append((name + r"(?![-\w])", shlex.join(words)))


def offer(feature, present, needs):
    """Makes a feature available, or says why the tests that require it are skipped."""
    if present:
        config.available_features.add(feature)
    else:
        lit_config.note(f"skipping the tests that require '{feature}': they need {needs}")


def has_asan():
    library = subprocess.check_output(["g++", "-print-file-name=libasan.so"], text=True)
    return os.path.isabs(library)


def cudart_flags(nvcc):
    """Asks nvcc for its folders: it may be a script, far from the toolkit."""
    command = [nvcc, "--dryrun", "-E", "-x", "cu", "-"]
    plan = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    settings = dict(re.findall(r"^#\$ (\w+)=(.*)", plan, re.MULTILINE))
    flags = []
    for word in shlex.split(settings.get("INCLUDES", "") + " " + settings.get("LIBRARIES", "")):
        if word.startswith("-I"):
            flags.append(f"-isystem{word[2:]}")
        elif word.startswith("-L") and not word.endswith("/stubs"):
            flags += [word, f"-Wl,-rpath,{word[2:]}"]
    return [*flags, "-lcudart"]


scripts = os.path.join(config.source_folder, "scripts")
substitute("%plugin", os.path.join(config.plugin_folder, "firstuse-plugin.so"))
clangxx = [os.path.join(config.llvm_tools, "clang++")]
gxx = ["g++"]
if lit_config.params.get("libcxx"):
    config.available_features.add("libcxx")
    gxx = clangxx = [*clangxx, "-stdlib=libc++"]
substitute("%gxx", *gxx)
substitute("%clangxx", *clangxx)
substitute("%python", config.python)
substitute("%exits", os.path.join(scripts, "exits"))
make_project = os.path.join(scripts, "make_project.py")
substitute("%project", config.python, "-S", make_project, f"--compiler={shlex.join(gxx)}")
substitute("%expect", config.python, "-S", f"{config.test_source_root}/rules/expect.py")
substitute("%root", config.source_folder)
substitute("%build", config.build_folder)

config.available_features.add(f"llvm-{config.llvm_major}")
if lit_config.params.get("sanitized"):
    config.available_features.add("sanitized")
offer("asan", has_asan(), "the AddressSanitizer runtime of g++")
has_debian_llvm = config.llvm_tools.startswith("/usr/lib/llvm-")
offer("dpkg", shutil.which("dpkg-shlibdeps") and has_debian_llvm, "dpkg-dev, and an LLVM from apt")
probe = os.path.join(config.plugin_folder, "firstuse-probe.so")
offer("probe", os.path.exists(probe), "x86-64 and glibc 2.35")
for program in ("bear", "chromium", "jq", "lintian", "meson", "pre-commit", "valgrind"):
    offer(program, shutil.which(program), f"{program} on PATH")
for module in ("yaml", "setuptools"):
    offer(module, os.path.exists(f"/usr/lib/python3/dist-packages/{module}"), f"python3-{module}")
testing = os.path.join(config.source_folder, "build-tools", "testing")
for feature, program in (("bazel", "bazel"), ("cmake4", "cmake")):
    path = os.path.join(testing, "bin", program)
    offer(feature, os.path.exists(path), "'./dev test', with micromamba, mamba or conda on PATH")
    substitute(f"%{feature}", "env", f"JAVA_HOME={testing}/lib/jvm", path)
offer("hip", shutil.which("hipcc"), "hipcc on PATH")

nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
offer("cuda", nvcc, "nvcc, on PATH or in /usr/local/cuda")
if nvcc:
    config.environment["PATH"] += os.pathsep + os.path.dirname(nvcc)
    substitute("%cudart", *cudart_flags(nvcc))

ask_headers = [config.python, "-c", "import sysconfig; print(sysconfig.get_path('include'))"]
python_headers = subprocess.check_output(ask_headers, text=True).strip()
has_pybind11 = os.path.exists("/usr/include/pybind11") and os.path.exists(python_headers)
offer("pybind11", has_pybind11, "pybind11-dev and python3-dev")
substitute("%python-headers", python_headers)

for feature, header, package in (
    ("abseil", "absl/flags/flag.h", "libabsl-dev"),
    ("gflags", "gflags/gflags.h", "libgflags-dev"),
    ("kokkos", "trilinos/Kokkos_Core.hpp", "libtrilinos-kokkos-dev"),
    ("level-zero", "level_zero/ze_api.h", "libze-dev"),
    ("opencl", "CL/cl.h", "opencl-c-headers"),
):
    offer(feature, os.path.exists(f"/usr/include/{header}"), package)
substitute("%with-kokkos", "-isystem/usr/include/trilinos", "-ltrilinos_kokkoscore")
mpi_headers = glob.glob("/usr/include/*/mpich")
offer("mpi", mpi_headers, "libmpich-dev")
substitute("%with-mpi", *(f"-isystem{f}" for f in mpi_headers), "-DMPICH_SKIP_MPICXX", "-lmpich")
offer("x86-64", platform.machine() == "x86_64", "an x86-64 machine")

gcc_major = subprocess.check_output(["g++", "-dumpversion"], text=True).split(".")[0].strip()
offer("gcc-splits", gcc_major in ("12", "13"), "g++ 12 or 13")
builds_streams = int(gcc_major) < 13 and not lit_config.params.get("libcxx")
offer("gcc-builds-streams", builds_streams, "the standard library of g++ 12 or older")

old_cuda = lit_config.params.get("old-cuda")
offer("old-cuda", old_cuda, "'./dev test --all', which installs nvcc 12.1")
if old_cuda:
    substitute("%old-cuda", old_cuda)
    substitute("%old-nvcc", os.path.join(old_cuda, "bin", "nvcc"))

wine_prefix = lit_config.params.get("wine-prefix")
offer("wine", wine_prefix, "'./dev test --all', which installs MinGW and Wine")
if wine_prefix:
    substitute("%mingw", "x86_64-w64-mingw32-g++-posix")
    substitute("%wine", "env", f"WINEPREFIX={wine_prefix}", "WINEDEBUG=-all", "wine")

others = (f"clang-tidy-{major}" for major in config.supported_llvm if major != config.llvm_major)
other_tidy = next(filter(None, map(shutil.which, others)), None)
offer("other-llvm", other_tidy, "the clang-tidy of a second supported LLVM")
if other_tidy:
    substitute("%other-clang-tidy", other_tidy)
