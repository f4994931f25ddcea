#!/usr/bin/env bash
# Builds build/tune, installs a driver if there is none, and tunes device 0 for a minute.
# Arguments go to "tune run" instead of the default ones:
#
#   scripts/quickstart.sh --device 0 --op gemm --budget 5m
. "$(dirname "$0")/lib.sh"

say "building build/tune"
CGO_ENABLED=0 go build -o build/tune ./cmd/tune

if ! build/tune devices >/dev/null 2>&1 && ! scripts/setup.sh; then
	say "trying PoCL from conda-forge, which needs no root"
	have ld || die "that PoCL needs a linker; put ld (binutils) on PATH"
	scripts/setup.sh --pocl7
	use_pocl7
	export LD_LIBRARY_PATH=$tools/pocl-7.1/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
	say "later commands find this driver after:"
	printf 'export OCL_ICD_VENDORS=%q LD_LIBRARY_PATH=%q\n' "$OCL_ICD_VENDORS" "$LD_LIBRARY_PATH" >&2
fi

build/tune devices
[ $# -gt 0 ] || set -- --device 0 --budget 60s
exec build/tune run "$@"
