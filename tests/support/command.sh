# shellcheck shell=bash
# What the tests of the `vexil` command share. $1 is the program. They run in a folder of their own.
set -euo pipefail

program=$(realpath "$1")
data=$(realpath -m "${VEXIL_TEST_DATA:-absent}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

backend=(${VEXIL_TEST_BACKEND:+--backend "$VEXIL_TEST_BACKEND"})

vexil() {
    "$program" "${backend[@]}" "$@"
}

fail() {
    echo "$*" >&2
    exit 1
}

# prints PATTERN COMMAND...: it succeeds, with nothing on standard error. Its output, with | for line ends,
# matches the pattern.
prints() {
    local output
    output=$("${@:2}" 2>errors | tr '\n' '|') || fail "${*:2} failed: $(<errors)"
    [[ ! -s errors ]] || fail "${*:2} complained: $(<errors)"
    # shellcheck disable=SC2053 # it is a pattern
    [[ $output == $1 ]] || fail "${*:2} printed '$output', not '$1'"
}

# refuses STATUS TEXT COMMAND...: it exits with the status, prints nothing, and has the text on standard error.
refuses() {
    local status=0
    "${@:3}" >output 2>errors || status=$?
    [[ $status == "$1" && ! -s output && $(<errors) == "vexil: "*"$2"* ]] ||
        fail "${*:3} gave status $status, '$(<output)' and '$(<errors)', not status $1 and '$2'"
}

require_data() {
    [[ ! -d $data/$1 ]] || return 0
    echo "Skipped: set VEXIL_TEST_DATA to the folder that holds $1/."
    exit 77
}
