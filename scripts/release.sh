#!/usr/bin/env bash
# Builds release archives and their checksums in $DIST (default dist/).
#
#   scripts/release.sh                for Linux, macOS and Windows, on amd64 and arm64
#   scripts/release.sh linux/amd64    for the named systems only
. "$(dirname "$0")/lib.sh"

for target; do
	[[ $target =~ ^(linux|darwin|windows)/(amd64|arm64)$ ]] || usage 2 >&2
done
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

version=$(git describe --tags --match 'v[0-9]*' --always --dirty)
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
make_scratch

# notices gathers the licences of the Go runtime and of the modules in the binary.
notices() {
	local module dir
	{
		echo "Go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/tune | sort -u
	} | while read -r module dir; do
		printf '\n==== %s ====\n\n' "$module"
		find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' \) -exec cat {} +
	done
}

build() (
	export GOOS=${1%/*} GOARCH=${1#*/} CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=true ${RELEASE_GOFLAGS:-}"
	name=blastune_${version}_${GOOS}_$GOARCH
	mkdir "$scratch/$name"
	go build -ldflags='-s -w' -o "$scratch/$name/" ./cmd/tune
	cp -R LICENSE README.md docs "$scratch/$name"
	notices >"$scratch/$name/NOTICES"
	cd "$scratch"
	if [ "$GOOS" = windows ]; then
		# Git writes zip files, so no further tool is needed.
		git init --quiet zip && git -C zip --work-tree="$scratch/$name" add --all
		git -C zip archive --format=zip --prefix="$name/" --output="$dist/$name.zip" "$(git -C zip write-tree)"
		rm -rf zip
		echo "$dist/$name.zip"
	else
		tar --owner=0 --group=0 --sort=name -czf "$dist/$name.tar.gz" "$name"
		echo "$dist/$name.tar.gz"
	fi
)

for target; do
	build "$target"
done
cd "$dist"
sha256sum "blastune_${version}_"* >SHA256SUMS
