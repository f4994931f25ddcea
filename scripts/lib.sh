# shellcheck shell=bash
# Shared by the scripts. Sourcing it moves to the repository's root.

set -euo pipefail
script=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# tools holds what comes from outside the system's packages.
tools=${BLASTUNE_TOOLS:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/blastune-tools}

# shellcheck disable=SC2034 # the scripts that source this file use it
lint_version=2.12.2

say() { echo "== $*" >&2; }

die() {
	echo "$(basename "$0"): $*" >&2
	exit 1
}

have() { command -v "$1" >/dev/null; }

# usage prints the comment at the top of the script and exits with the given status.
usage() {
	sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$script"
	exit "$1"
}

# make_scratch sets scratch to a folder that is removed at exit.
make_scratch() {
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
}

# use_pocl7 makes PoCL 7.1 the only driver of the commands that follow.
use_pocl7() {
	export OCL_ICD_VENDORS=$tools/pocl-7.1/etc/OpenCL/vendors
}

# use_rusticl makes Mesa's rusticl, on the CPU but reporting a GPU, the only driver of the
# commands that follow.
use_rusticl() {
	export OCL_ICD_VENDORS=$tools/rusticl/ LP_CL=1 RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu
}

have go || die "Go is missing; install it from https://go.dev/dl and put it on PATH"
