#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu. It uses sudo unless run as root.
#
#   scripts/setup.sh           the OpenCL loader and PoCL, a driver for the CPU
#   scripts/setup.sh --test    those, and all that the tests need
#   scripts/setup.sh --pocl7   PoCL 7.1, from conda-forge; needs no root
#   scripts/setup.sh --rusticl Mesa's rusticl, a GPU driver that needs no GPU; only the tests find it
#   scripts/setup.sh --compilers  AMD's and Intel's GPU compilers, which need no GPU
#   scripts/setup.sh --lint    golangci-lint, from conda-forge; needs no root
#
# What comes from conda-forge, rusticl and ocloc go to $BLASTUNE_TOOLS (default ~/.cache/blastune-tools).
. "$(dirname "$0")/lib.sh"

driver_packages=(ocl-icd-libopencl1 pocl-opencl-icd)
test_packages=(
	g++ git make pkg-config ocl-icd-opencl-dev oclgrind
	clblast-tests clblast-utils libblas-test libclblast-dev libopenblas-dev libviennacl-dev python3-pyopencl
)

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
	have dpkg-query || die "this is not Debian or Ubuntu; install the equivalents of: $*"
	local package missing=()
	for package; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package:$(dpkg --print-architecture)" "$package:all" 2>/dev/null)" = installed ] ||
			missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	as_root true 2>/dev/null || die "installing needs root or sudo; ask for: apt-get install ${missing[*]}"
	say "installing ${missing[*]}"
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 -o Dpkg::Use-Pty=0)
	as_root "${apt[@]}" update || say "some package lists are out of date; trying with those at hand"
	as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# browser names the package of Chromium, which opens the reports, unless one is installed.
browser() {
	if have chromium || have chromium-browser || have google-chrome; then
		return
	elif grep -qs '^ID=ubuntu' /etc/os-release; then
		echo chromium-browser
	else
		echo chromium
	fi
}

# conda_install NAME PACKAGE puts a conda-forge package in its own folder.
conda_install() {
	local prefix=$tools/$1 conda
	[ ! -e "$prefix/.installed" ] || return 0
	conda=$(type -P micromamba mamba conda | head -n 1) || true
	[ -n "$conda" ] || die "$2 comes from conda-forge; install micromamba, mamba or conda first"
	say "installing $2 in $prefix"
	rm -rf "$prefix"
	"$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$2"
	touch "$prefix/.installed"
}

# unpack_driver PACKAGE FOLDER unpacks a driver, and installs only what it depends on. As a
# system driver it would change the numbers of the machine's devices.
unpack_driver() {
	local needs
	apt_install "${driver_packages[@]}"
	apt-cache show "$1" >/dev/null 2>&1 || as_root apt-get -qq -o DPkg::Lock::Timeout=300 update
	mapfile -t needs < <(apt-cache depends --important "$1" | sed -n 's/^ *Depends: \([^<]\)/\1/p' | sort -u)
	apt_install "${needs[@]}"
	say "unpacking $1 in $2"
	rm -rf "$2"
	mkdir -p "$2"
	(cd "$2" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$1" && dpkg-deb -x ./*.deb . && rm ./*.deb)
}

rusticl_install() {
	local prefix=$tools/rusticl
	[ ! -e "$prefix/.installed" ] || return 0
	unpack_driver mesa-opencl-icd "$prefix"
	find "$prefix/usr" -name libRusticlOpenCL.so.1 >"$prefix/rusticl.icd"
	touch "$prefix/.installed"
}

# compilers_install gets clang with AMD's device libraries, and Intel's offline compiler.
compilers_install() {
	local prefix=$tools/ocloc
	apt_install clang-15 rocm-device-libs
	[ ! -e "$prefix/.installed" ] || return 0
	unpack_driver intel-opencl-icd "$prefix"
	touch "$prefix/.installed"
}

[ $# -gt 0 ] || apt_install "${driver_packages[@]}"
for option; do
	case $option in
	--test)
		mapfile -t extra < <(browser)
		apt_install "${driver_packages[@]}" "${test_packages[@]}" "${extra[@]}"
		;;
	--pocl7) conda_install pocl-7.1 pocl-cpu=7.1 ;;
	--rusticl) rusticl_install ;;
	--compilers) compilers_install ;;
	--lint) conda_install "golangci-lint-$lint_version" "golangci-lint=$lint_version" ;;
	-h | --help) usage 0 ;;
	*) usage 2 >&2 ;;
	esac
done
