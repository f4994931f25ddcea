#!/usr/bin/env bash
# Fails if the exported API is incompatible with that of the last release tag (v1.2.3).
#
#   scripts/check-api.sh               checks this working tree
#   scripts/check-api.sh --self-test   shows, on a small module, that the check can fail
. "$(dirname "$0")/lib.sh"

apidiff_version=v0.0.0-20261211212107-2c960c75c82f
bin=$tools/apidiff-$apidiff_version
make_scratch

# check compares the module in the working folder with its last release before HEAD.
check() {
	local tag module old breaks
	tag=$(git tag --merged HEAD --sort=-version:refname | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' |
		grep -vxFf <(git diff --quiet HEAD && git tag --points-at HEAD) | head -n 1) || true
	if [ -z "$tag" ]; then
		echo "There is no earlier release to compare the API with."
		return
	fi
	[ -x "$bin/apidiff" ] || GOBIN=$bin go install "golang.org/x/exp/cmd/apidiff@$apidiff_version" || exit
	module=$(go list -m) && old=$(mktemp -d "$scratch/old.XXXX") || exit
	git archive "$tag" | tar -x -C "$old" || exit
	(cd "$old" && "$bin/apidiff" -m -w "$old.api" "$module" 2>"$old.log") || die "cannot read $tag: $(cat "$old.log")"
	breaks=$("$bin/apidiff" -m -incompatible "$old.api" "$module" 2>"$old.log") || die "cannot compare: $(cat "$old.log")"
	if [ -n "$breaks" ]; then
		printf 'These changes break the API of %s:\n%s\n' "$tag" "$breaks"
		return 1
	fi
	echo "The API is compatible with $tag."
}

self_test() {
	mkdir -p "$scratch/module/internal/x"
	cd "$scratch/module"
	git init --quiet .
	echo 'module example.com/m' >go.mod
	echo 'package m; func F(int) {}' >m.go
	echo 'package x; func G() {}' >internal/x/x.go
	git add .
	git -c user.name=test -c user.email=test@example.com commit --quiet -m Release
	git tag v0.1.0

	echo 'package m; func F(int) {}; func More() {}' >m.go
	echo 'package x' >internal/x/x.go
	[[ $(check) == *"compatible with v0.1.0"* ]] || die "an addition was refused"
	echo 'package m; func F(string) {}' >m.go
	local output
	if output=$(check) || [[ $output != *"F: changed"* ]]; then
		die "a changed signature passed: $output"
	fi
	echo "The API check accepts an addition and refuses a changed signature."
}

case ${1:-} in
"") check ;;
--self-test) self_test ;;
*) usage 2 >&2 ;;
esac
