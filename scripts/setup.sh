# shellcheck shell=bash
# Sourced by the other scripts. It installs only what is missing, says so on stderr, and never
# removes a package. What does not come from apt goes into .deps.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
conda=$(command -v micromamba || command -v mamba || command -v conda || true)

say() { printf 'set-up: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

give_up() {
  say "$@"
  exit 125
}

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Whether we may install with apt. Reads the package lists, once.
apt_ready() {
  if [[ -z ${apt_state:-} ]]; then
    apt_state=no
    if have apt-get && { [[ $EUID -eq 0 ]] || have sudo; }; then
      say "reading the package lists (apt-get update)"
      if as_root true; then
        apt_state=yes
        as_root apt-get -qq update >&2 || say "going on with the lists that there are"
      fi
    fi
  fi
  [[ $apt_state == yes ]]
}

apt_install() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  apt_ready || return 1
  say "installing with apt: ${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

# apt_unpack NAME PACKAGE...: for daemons, which apt would start as services of the machine.
apt_unpack() {
  local folder=$deps/$1 package
  shift
  [[ ! -d $folder ]] || return 0
  apt_ready || return 1
  say "unpacking into $folder: $*"
  rm -rf "$folder.part" && mkdir -p "$folder.part" || return 1
  (cd "$folder.part" && apt-get -qq -o APT::Sandbox::User=root download "$@") >&2 || return 1
  for package in "$folder.part"/*.deb; do
    dpkg-deb -x "$package" "$folder.part" && rm "$package" || return 1
  done
  mv "$folder.part" "$folder"
}

# conda_install NAME PACKAGE...
conda_install() {
  local folder=$deps/$1
  shift
  [[ ! -e $folder/.complete ]] || return 0
  [[ -n $conda ]] || return 1
  say "installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  "$conda" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >/dev/null &&
    touch "$folder/.complete"
}

libraries_from_apt() {
  local boost=1.81
  apt_ready || return 1
  apt-cache show libboost1.81-dev >/dev/null 2>&1 || boost=
  local packages=(g++ cmake ninja-build libfmt-dev libcli11-dev libyaml-cpp-dev libbenchmark-dev
    "libboost$boost-dev" "libboost-json$boost-dev" "libboost-filesystem$boost-dev")
  if [[ -z $boost ]] && apt-cache show libboost-process-dev >/dev/null 2>&1; then
    packages+=(libboost-process-dev)
  fi
  [[ $1 == OFF ]] || packages+=(catch2)
  apt_install "${packages[@]}"
}

libraries_from_conda() {
  conda_install toolchain cxx-compiler cmake ninja libboost-devel fmt cli11 yaml-cpp benchmark catch2
}

use_conda_toolchain() {
  local prefix=$deps/toolchain
  [[ -e $prefix/.complete ]] || return 0
  cmake=$prefix/bin/cmake
  settings+=("-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_CXX_COMPILER=$prefix/bin/c++"
    "-DCMAKE_MAKE_PROGRAM=$prefix/bin/ninja")
}

# configure ON|OFF: with or without the tests. Leaves nothing half-configured.
configure() {
  local settings=("-DBUILD_TESTING=$1")
  [[ -z ${CI:-} ]] || settings+=(-DSUPERCALL_WERROR=ON)
  ! have ccache || settings+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  use_conda_toolchain
  configure_log=$(cd "$root" && "$cmake" --preset release "${settings[@]}" 2>&1) && return 0
  rm -f "$root/build/CMakeCache.txt"
  return 1
}

# build ON|OFF [TARGET]
build() {
  local cache=$root/build/CMakeCache.txt settings=() log
  cmake=cmake
  [[ ${SUPERCALL_LIBRARIES:-} != conda ]] || libraries_from_conda ||
    give_up "SUPERCALL_LIBRARIES=conda needs micromamba, mamba or conda"
  use_conda_toolchain
  if [[ ! -e $cache || ! -e $root/build/build.ninja ]] ||
    { [[ $1 == ON ]] && ! grep -q 'BUILD_TESTING:.*=ON' "$cache"; }; then
    configure "$1" || { libraries_from_apt "$1" && configure "$1"; } ||
      { libraries_from_conda && configure "$1"; } ||
      give_up "${configure_log}
cannot build. Install a C++20 compiler, CMake 3.21, Ninja, Boost 1.81 or later (with JSON and
Filesystem), fmt, CLI11, yaml-cpp, Google Benchmark and, for the tests, Catch2. Or install
micromamba, and set-up will take them from conda-forge."
  fi
  [[ -e $root/build/supercall ]] || say "building; this takes a minute or two"
  log=$("$cmake" --build "$root/build" --parallel "$(getconf _NPROCESSORS_ONLN)" \
    --target "${2:-all}" 2>&1) || give_up "$log"
}

# Puts a Ruby on PATH if the user has none. The link keeps that choice when the tests or the linters
# later bring in the distribution's Ruby.
provide_ruby() {
  local own
  own=$(command -v ruby || true)
  if [[ -z $own ]] && conda_install ruby-4.0 ruby=4.0; then
    ln -sfn ruby-4.0 "$deps/provided-ruby"
  fi
  if [[ -e $deps/provided-ruby && (-z $own || $own == /usr/bin/ruby || $own == /bin/ruby) ]]; then
    PATH=$deps/provided-ruby/bin:$PATH
  fi
  have ruby || apt_install ruby ||
    give_up "there is no ruby on PATH. Install Ruby 2.5 or later, or micromamba."
}
