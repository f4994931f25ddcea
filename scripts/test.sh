#!/usr/bin/env bash
# Installs what is missing and runs the tests. Arguments go to "go test" instead of ./...:
#
#   scripts/test.sh -run Replay ./cl
. "$(dirname "$0")/lib.sh"

scripts/setup.sh --test
[ $# -gt 0 ] || set -- ./...
# Go's test cache does not know which driver a result came from.
exec go test -count=1 -vet=off -timeout=30m "$@"
