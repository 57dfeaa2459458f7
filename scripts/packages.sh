# shellcheck shell=bash
# Installs packages. Sourced by ./dev, the benchmarks and the heavy suites.

die() {
  echo "error: $*" >&2
  exit 2
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

is_offered() {
  [[ $(LC_ALL=C apt-cache policy "^$1\$" 2>/dev/null) == *'Candidate: '[0-9]* ]]
}

apt_as_root() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@")
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo here; as root, run: apt-get $*"
    command=(sudo "${command[@]}")
  fi
  "${command[@]}"
}

refresh_package_lists() {
  [[ -z ${lists_are_fresh:-} ]] || return 0
  command -v apt-get >/dev/null ||
    die "this needs Debian or Ubuntu; elsewhere, install LLVM yourself and build with CMake"
  echo "Refreshing apt's package lists."
  # One unreachable third-party source must not stop us; the install tells if it mattered.
  apt_as_root update || echo "warning: apt could not refresh every package list" >&2
  lists_are_fresh=yes
}

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

run_conda() {
  local conda
  conda=$(find_conda) || die "this needs conda-forge: put micromamba, mamba or conda on PATH"
  "$conda" "$@"
}

# install_from_conda_forge PREFIX PROGRAM PACKAGE...: for what Debian lacks.
install_from_conda_forge() {
  local prefix=$1 program=$2
  [[ ! -x $prefix/bin/$program ]] || return 0
  echo "Installing from conda-forge into $prefix: ${*:3}"
  run_conda create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:3}"
}

# The lit that a build folder runs its tests with.
lit_of() { sed -n 's/^FIRSTUSE_LIT:[A-Z]*=//p' "$1/CMakeCache.txt"; }

install_packages() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt: ${missing[*]}"
  refresh_package_lists
  apt_as_root install --yes --no-install-recommends "${missing[@]}"
}
