#!/usr/bin/env bash
# Fails if the exported Go API is incompatible with the baseline in api/go.apidiff.
#
#   scripts/check-api.sh               checks this working tree
#   scripts/check-api.sh --self-test   shows, on a small module, that the check can fail
#   scripts/check-api.sh --release     checks, then makes this tree the baseline
. "$(dirname "$0")/lib.sh"

apidiff_version=v0.0.0-20261211212107-2c960c75c82f
bin=$tools/apidiff-$apidiff_version
baseline=api/go.apidiff
make_scratch
[ -x "$bin/apidiff" ] || GOBIN=$bin go install "golang.org/x/exp/cmd/apidiff@$apidiff_version"

# This field's type is internal, so no program can name the package that it moved from.
no_break='^- \./measure\.Job\.Custom: changed from \*[a-z./]*/internal/custom\.Job to \*[a-z./]*/internal/tuning/custom\.Job$'

# record and check work on the module in the working folder.
record() {
	GOFLAGS=-trimpath "$bin/apidiff" -m -w "$baseline" "$(go list -m)" 2>"$scratch/log" || die "cannot read the API: $(cat "$scratch/log")"
}

check() {
	local changes breaks
	[ -s "$baseline" ] || die "the baseline $baseline is missing; restore it from git"
	changes=$("$bin/apidiff" -m -incompatible "$baseline" "$(go list -m)" 2>"$scratch/log") || die "cannot compare: $(cat "$scratch/log")"
	breaks=$(grep -v -e "$no_break" <<<"$changes") || true
	[ -z "$breaks" ] || die "these changes break the released API:"$'\n'"$breaks"
	echo "The Go API is compatible with $baseline."
}

# refuses WHAT MESSAGE fails unless the check does, with that message.
refuses() {
	local output
	if output=$(check 2>&1) || [[ $output != *"$2"* ]]; then
		die "$1 passed: $output"
	fi
}

self_test() {
	mkdir -p "$scratch/module/"{api,internal/x}
	cd "$scratch/module"
	echo 'module example.com/m' >go.mod
	echo 'package m; func F(int) {}' >m.go
	echo 'package x; func G() {}' >internal/x/x.go
	refuses "a missing baseline" "is missing"
	record
	echo 'package m; func F(int) {}; func More() {}' >m.go
	echo 'package x' >internal/x/x.go
	check >/dev/null
	echo 'package m; func F(string) {}' >m.go
	refuses "a changed signature" "F: changed"
	echo "The API check accepts an addition, and refuses a changed signature and a missing baseline."
}

case ${1:-} in
"") check ;;
--self-test) self_test ;;
--release) check && record ;;
*) usage 2 >&2 ;;
esac
