# shellcheck shell=bash
# What the scripts share: installing prerequisites, configuring and building. Progress goes to standard error.
#
#   VEXIL_BUILD_DIR           where to build (default: build/scripted in the checkout)
#   VEXIL_WARNINGS_AS_ERRORS  ON to fail on any compiler warning

set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$(realpath -m "${VEXIL_BUILD_DIR:-$root/build/scripted}")

# What the core and the backends for the CPU and OpenCL need to build.
core_packages=(g++ cmake ninja-build libboost-dev libfmt-dev libxxhash-dev zlib1g-dev opencl-headers ocl-icd-opencl-dev)

# With what the command, SQL, products of matrices and the tests need, and an OpenCL driver for the CPU.
# shellcheck disable=SC2034 # the scripts read it
library_packages=("${core_packages[@]}" libcli11-dev libfftw3-dev libopenblas-dev libsqlite3-dev libutf8proc-dev
    pocl-opencl-icd)

# What Vexil::MPI needs. The scripts build it if they are there.
# shellcheck disable=SC2034 # the scripts read it
mpi_packages=(libopenmpi-dev openmpi-bin)

# What the benchmarks need besides.
benchmark_packages=(libeigen3-dev libhwy-dev libigraph-dev libips4o-dev libtbb-dev nlohmann-json3-dev python3-venv)

# For pip.
# shellcheck disable=SC2034 # the scripts read it
plotting_package='matplotlib==3.9.*'

# What clang-tidy needs besides both. From version 22 on it skips system headers, which took most of its time.
# shellcheck disable=SC2034 # the scripts read it
tidy_packages=(clang-tidy-19 clang-tidy-22 libomp-22-dev)

say() {
    echo "==> $*" >&2
}

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the script's opening comment, and exits, if the argument asks for help.
offer_help() {
    [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
    exit 0
}

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -x c++ -E - &>/dev/null
}

has_library() {
    echo 'int main() {}' | "${CXX:-c++}" -x c++ - -o /dev/null "-l$1" &>/dev/null
}

# Looks for what a Debian package provides, so that a copy from any other source counts too.
is_present() {
    case $1 in
        g++) has_command "${CXX:-c++}" ;;
        ninja-build) has_command ninja ;;
        libboost-dev) has_header boost/version.hpp ;;
        libcli11-dev) has_header CLI/CLI.hpp ;;
        libeigen3-dev) has_header eigen3/Eigen/SparseCore ;;
        libfftw3-dev) has_header fftw3.h ;;
        libfmt-dev) has_header fmt/core.h ;;
        libhwy-dev) has_header hwy/contrib/sort/vqsort.h ;;
        libigraph-dev) has_header igraph/igraph.h ;;
        libips4o-dev) has_header ips4o.hpp ;;
        libomp-22-dev) [[ -e /usr/lib/llvm-22/lib/clang/22/include/omp.h ]] ;;
        libopenblas-dev) has_library openblas ;;
        libopenmpi-dev) echo '#include <mpi.h>' | mpicxx -x c++ -E - &>/dev/null ;;
        libsqlite3-dev) has_header sqlite3.h ;;
        libtbb-dev) has_header tbb/version.h ;;
        libutf8proc-dev) has_header utf8proc.h ;;
        libxxhash-dev) has_header xxhash.h ;;
        nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
        openmpi-bin) has_command mpirun ;;
        time) [[ -x /usr/bin/time ]] ;;
        zlib1g-dev) has_header zlib.h ;;
        opencl-headers) has_header CL/cl.h ;;
        ocl-icd-opencl-dev) has_library OpenCL ;;
        pocl-opencl-icd) compgen -G '/etc/OpenCL/vendors/pocl*.icd' >/dev/null ;;
        python3-numpy) { /usr/bin/python3 -c 'import numpy' || python3 -c 'import numpy'; } &>/dev/null ;;
        python3-venv) python3 -c 'import ensurepip' &>/dev/null ;;
        *) has_command "$1" ;;
    esac
}

# Installs those of the given Debian packages that are missing. Where it cannot, it lists them and exits.
require() {
    local package missing=() as_root=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    has_command apt-get ||
        fail "install these (given by their Debian names), then run this again: ${missing[*]}"
    if ((EUID != 0)); then
        has_command sudo || fail "as root, run: apt-get update && apt-get install ${missing[*]}"
        as_root=(sudo)
    fi

    say "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2 || say 'Some package lists are out of date; trying with them'
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

# Debian has no NetworKit. Its makers' Python wheel holds the C++ library and its headers.
require_benchmark_peers() {
    require "${benchmark_packages[@]}"
    [[ ! -d $build/networkit ]] || return 0
    say "Installing NetworKit in $build"
    python3 -m venv "$build/python-tools"
    "$build/python-tools/bin/pip" install --quiet --no-deps --no-compile --only-binary :all: \
        --target "$build/networkit" networkit==11.3 >&2
}

# configure PARTS [CMAKE_OPTION...], where PARTS lists those to build beside the library, as in 'examples tests'.
# The scripts share one build folder, so the library is compiled once.
configure() {
    local part options=()
    for part in examples tests benchmarks; do
        options+=("-DVEXIL_BUILD_${part^^}=$([[ $1 == *$part* ]] && echo ON || echo OFF)")
    done
    say "Configuring in $build"
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DVEXIL_CPU=ON -DVEXIL_OPENCL=ON -DVEXIL_SQL=ON -DVEXIL_BUILD_COMMAND=ON \
        -DVEXIL_WARNINGS_AS_ERRORS="${VEXIL_WARNINGS_AS_ERRORS:-OFF}" \
        -DVEXIL_MPI="$(is_present libopenmpi-dev && echo ON || echo OFF)" "${options[@]}" "${@:2}" >&2
}

# Fails unless $VEXIL_TEST_DATA holds the very files whose answers the tests know.
require_test_data() {
    VEXIL_TEST_DATA=$(realpath -m "${VEXIL_TEST_DATA:-$root/../shared/data}")
    export VEXIL_TEST_DATA
    (cd "$VEXIL_TEST_DATA" && sha256sum --check --quiet "$root/tests/data.sha256") >&2 ||
        fail "the test data in $VEXIL_TEST_DATA is missing or differs; docs/contributing.md says where to get it"
}

build_target() {
    say "Building $1"
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1" >&2
}
