# shellcheck shell=bash
# Builds firstuse. Sourced by ./dev and the heavy suites, from the top of the repository.
source scripts/packages.sh

supported_llvm=(22 21 20 19) # Newest first.
with_tests=ON
# What comes from conda-forge is kept here.
tools=$PWD/build-tools
# shellcheck disable=SC2034 # For the scripts that source this one.
test_packages=(bear chromium dpkg-dev file hipcc jq libabsl-dev libamdhip64-dev libgflags-dev
  libmpich-dev libtrilinos-kokkos-dev libze-dev lintian make meson opencl-c-headers pre-commit
  pybind11-dev python3-dev python3-pybind11 python3-setuptools python3-yaml valgrind)

# Sets from_apt to the supported versions that apt has installed or offers, and newest to the
# first of those. With none, that is conda-forge's newest.
find_llvms() {
  local major known=false
  for major in "${supported_llvm[@]}"; do
    if is_installed "clang-tidy-$major"; then known=true; fi
  done
  # A fresh machine has no package lists, or stale ones.
  $known || refresh_package_lists

  from_apt=()
  for major in "${supported_llvm[@]}"; do
    if is_installed "clang-tidy-$major" || is_offered "clang-tidy-$major"; then
      from_apt+=("$major")
    fi
  done
  # shellcheck disable=SC2034 # For the caller.
  newest=${from_apt[0]:-${supported_llvm[0]}}
}

is_from_apt() { [[ " ${from_apt[*]} " == *" $1 "* ]]; }

install_conda_llvm() {
  local prefix=$tools/llvm-$1
  if [[ ! -e $prefix/ready ]]; then
    rm -rf "$prefix"
    install_from_conda_forge "$prefix" clang-tidy \
      {llvmdev,clangdev,clang-tools,clangxx,compiler-rt,lld}="$1"
    # The tests link this machine's libraries, so Clang must use its headers and its linker.
    local own=() name
    for name in sysroot_ libgcc-devel_ libstdcxx-devel_ binutils ld_impl_; do
      mapfile -t -O "${#own[@]}" own < <(find "$prefix/conda-meta" -name "$name*.json" -printf '%f\n' |
        sed -E 's/(-[^-]+){2}$//')
    done
    run_conda remove --yes --quiet --force --prefix "$prefix" "${own[@]}"
    rm -f "$prefix"/bin/*.cfg
    touch "$prefix/ready"
  fi
  PATH=$PATH:$prefix/bin
}

# prepare 'LLVM...' [PACKAGE...]: one installation for a whole command. Set with_tests=OFF to
# leave out what only the tests need.
prepare() {
  local major packages=(ccache cmake g++ git ninja-build "${@:2}")
  [[ $with_tests == OFF ]] || packages+=(libgmock-dev libgtest-dev python3)
  for major in $1; do
    is_from_apt "$major" || continue
    packages+=({clang,clang-tidy,lld}-"$major" {libclang,llvm}-"$major"-dev "libclang-cpp$major-dev")
    [[ $with_tests == OFF ]] ||
      packages+=("clang-"{format,tools}"-$major" "libclang-rt-$major-dev" "llvm-$major-tools")
  done
  install_packages "${packages[@]}"
  for major in $1; do
    is_from_apt "$major" && continue
    install_conda_llvm "$major"
    [[ $with_tests == OFF ]] || install_from_conda_forge "$tools/lit" lit lit
  done
}

# The build systems that some tests run, and that Debian has too old.
prepare_test_tools() {
  if find_conda >/dev/null; then
    install_from_conda_forge "$tools/testing" bazel bazel=7 'cmake>=4.2'
  else
    echo "Leaving out Bazel and CMake 4: they need micromamba, mamba or conda on PATH."
  fi
}

# build_in FOLDER LLVM FLAGS [CMAKE-OPTION...]: assertions are on unless FLAGS has -DNDEBUG.
build_in() {
  local folder=$1 major=$2 prefix=/usr/lib/llvm-$2 options=()
  if ! is_from_apt "$major"; then
    prefix=$tools/llvm-$major
    options=(-DFIRSTUSE_LIT="$tools/lit/bin/lit")
  fi
  # Or ccache passes over every file that uses a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  # On a miss, it then does not preprocess the file first.
  export CCACHE_DEPEND=1
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DFIRSTUSE_LLVM="$major" \
    -DLLVM_DIR="$prefix/lib/cmake/llvm" \
    -DCMAKE_C_COMPILER="$(command -v "clang-$major")" \
    -DCMAKE_CXX_COMPILER="$(command -v "clang++-$major")" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS_RELEASE="$3" \
    -DCMAKE_{EXE,MODULE}_LINKER_FLAGS=-fuse-ld=lld -DFIRSTUSE_{PCH,WERROR}=ON \
    -DFIRSTUSE_TESTS="$with_tests" "${options[@]}" "${@:4}"
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
