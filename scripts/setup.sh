#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu. It uses sudo unless run as root.
#
#   scripts/setup.sh           the OpenCL loader and PoCL, a driver for the CPU
#   scripts/setup.sh --test    those, and all that the tests need
#   scripts/setup.sh --pocl7   PoCL 7.1, from conda-forge; needs no root
#   scripts/setup.sh --rusticl Mesa's rusticl, a GPU driver that needs no GPU; only the tests find it
#   scripts/setup.sh --lint    golangci-lint, from conda-forge; needs no root
#
# What comes from conda-forge, and rusticl, go to $BLASTUNE_TOOLS (default ~/.cache/blastune-tools).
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

# rusticl_install unpacks the driver, and installs only what it depends on. As a system
# driver it would change the numbers of the machine's devices.
rusticl_install() {
	local prefix=$tools/rusticl needs
	[ ! -e "$prefix/.installed" ] || return 0
	apt_install "${driver_packages[@]}"
	apt-cache show mesa-opencl-icd >/dev/null 2>&1 || as_root apt-get -qq -o DPkg::Lock::Timeout=300 update
	mapfile -t needs < <(apt-cache depends --important mesa-opencl-icd | sed -n 's/^ *Depends: \([^<]\)/\1/p')
	apt_install "${needs[@]}"
	say "unpacking mesa-opencl-icd in $prefix"
	rm -rf "$prefix"
	mkdir -p "$prefix"
	(cd "$prefix" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download mesa-opencl-icd && dpkg-deb -x ./*.deb . && rm ./*.deb)
	find "$prefix/usr" -name libRusticlOpenCL.so.1 >"$prefix/rusticl.icd"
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
	--lint) conda_install "golangci-lint-$lint_version" "golangci-lint=$lint_version" ;;
	-h | --help) usage 0 ;;
	*) usage 2 >&2 ;;
	esac
done
