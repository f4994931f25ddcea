#!/usr/bin/env bash
# Checks that Blastune works outside the checkout: tune from the release archive,
# tune by "go install" from a git URL, and an application whose module requires ours.
# The last two take the commit at HEAD. Nothing comes from the network but "go mod download".
. "$(dirname "$0")/lib.sh"

module=$(go list -m)
commit=$(git rev-parse HEAD)
make_scratch

# tunes PROGRAM checks that it writes a profile into a new home.
tunes() {
	export BLASTUNE_HOME
	BLASTUNE_HOME=$(mktemp -d "$scratch/home.XXXX")
	"$1" --version
	"$1" run --device 0 --op axpy --precision f32 --shape 4096 --budget 5s
	compgen -G "$BLASTUNE_HOME/profiles/*.json" >/dev/null || die "$1 wrote no profile"
}

say "tune from the archive"
# Without -trimpath the compiled packages of other builds serve this one.
archive=$(DIST=$scratch RELEASE_GOFLAGS=-trimpath=false scripts/release.sh "$(go env GOOS)/$(go env GOARCH)")
go mod download
git clone --quiet --bare . "$scratch/blastune.git"
git -C "$scratch/blastune.git" update-ref HEAD "$commit"
mkdir "$scratch/app"
cp scripts/testdata/app/main.go "$scratch/app"
cd "$scratch"
sha256sum --check --quiet SHA256SUMS
tar -xzf "$archive"
tunes "${archive%.tar.gz}/tune"

say "tune by go install"
export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1
export GIT_CONFIG_KEY_0=url.file://$scratch/blastune.git.insteadOf GIT_CONFIG_VALUE_0=https://$module
GOPROXY=file://$(go env GOMODCACHE)/cache/download
export GOPROXY GOPRIVATE=$module GOSUMDB=off GOBIN=$scratch/bin CGO_ENABLED=0
go install "$module/cmd/tune@$commit"
tunes "$GOBIN/tune"

say "an application"
cd app
go mod init example.com/app
go get "$module@$commit"
go run -mod=mod .
