#!/usr/bin/env bash
# Builds the C library, and installs it with its header and its pkg-config file. On Linux, with
# CLBlast's headers and a C++ compiler, it also installs the drop-in for CLBlast.
#
#   capi/install.sh [PREFIX]    default: /usr/local; DESTDIR is put before it
set -euo pipefail

case ${1-} in -*)
	sed -n 's/^# \{0,1\}//p' "$0" | head -n 4
	[[ $1 == -h || $1 == --help ]] && exit 0 || exit 2
	;;
esac

prefix=${1:-/usr/local}
[[ $prefix == /* ]] || prefix=$PWD/$prefix
root=${DESTDIR-}$prefix
[[ $root == /* ]] || root=$PWD/$root
if ! mkdir -p "$root/include" "$root/lib/pkgconfig" || [ ! -w "$root/lib" ]; then
	echo "install.sh: cannot write to $root; name another prefix, such as ~/.local" >&2
	exit 1
fi

cd "$(dirname "$0")"
case $(go env GOOS) in
darwin) library=libblastune.dylib name=-Wl,-install_name,@rpath/libblastune.dylib ;;
windows) library=blastune.dll name= ;;
*) library=libblastune.so name=-Wl,-soname,libblastune.so ;;
esac
version=$(git describe --tags --match 'v[0-9]*' 2>/dev/null || echo v0.0.0)

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
CGO_ENABLED=1 go build -buildmode=c-shared -ldflags "-extldflags=$name" -o "$build/$library" .
template=$(<blastune.pc.in)
template=${template/@PREFIX@/"${prefix// /\\ }"}
printf '%s\n' "${template/@VERSION@/"${version#v}"}" >"$build/blastune.pc"

install -m 755 "$build/$library" "$root/lib/"
install -m 644 blastune.h "$root/include/"
install -m 644 "$build/blastune.pc" "$root/lib/pkgconfig/"
echo "Installed in $root. Build with:"
printf '  cc app.c $(PKG_CONFIG_PATH=%q pkg-config --cflags --libs blastune) -lOpenCL\n' "$prefix/lib/pkgconfig"

if [ "$(go env GOOS)" != linux ] || ! type -P "${CXX:-c++}" >/dev/null || ! pkg-config --exists clblast 2>/dev/null; then
	echo "The drop-in for CLBlast is left out: it needs Linux, c++, pkg-config and CLBlast's headers (libclblast-dev)."
	exit 0
fi
# It is a client of the C library, so that a process has one Go runtime. It links no CLBlast.
read -ra clblast_flags <<<"$(pkg-config --cflags clblast)"
"${CXX:-c++}" -std=c++17 -O1 -Wall -Wextra -Wmissing-declarations -shared -fPIC -fvisibility-inlines-hidden "${clblast_flags[@]}" \
	clblast/*.cpp -o "$build/libblastune-clblast.so" -L"$build" -lblastune -lOpenCL \
	-Wl,-soname,libblastune-clblast.so,-rpath,'$ORIGIN',-Bsymbolic-functions,--no-undefined
install -m 755 "$build/libblastune-clblast.so" "$root/lib/"
echo "Run a program that uses CLBlast with:"
printf '  LD_PRELOAD=%q program\n' "$prefix/lib/libblastune-clblast.so"
