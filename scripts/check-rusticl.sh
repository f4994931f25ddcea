#!/usr/bin/env bash
# Verifies and tunes on Mesa's rusticl, which reports a GPU and needs none. It is stricter than
# the other drivers: work-groups of 32, commands held back until a flush, a timer that stands still.
#
#   scripts/check-rusticl.sh         a few routines at small sizes
#   scripts/check-rusticl.sh --all   every routine
. "$(dirname "$0")/lib.sh"

case ${1-} in
'') problems=(gemv:f32:200x200:T trsv:f32:100:N+upper iamax:f32:70000) ;;
--all) problems=(--op all) ;;
-h | --help) usage 0 ;;
*) usage 2 >&2 ;;
esac

scripts/setup.sh --rusticl
make_scratch
tune=$scratch/tune
go build -o "$tune" ./cmd/tune
use_rusticl
export BLASTUNE_HOME=$scratch/home BLASTUNE_TEST_DEVICE=0
unset BLASTUNE_PROFILE

"$tune" devices | grep -q ' GPU .* rusticl ' || die "rusticl offers no GPU"
go test -count=1 -run AnotherQueue ./cl
"$tune" verify "${problems[@]}"
# As called, gemm takes many variants at the awkward sizes, and each compiles for seconds.
"$tune" kernel gemm:f32:40x40x40 --run

tuned=axpy:f32:70000
"$tune" run --budget 4s "$tuned"
"$tune" verify "$tuned" | tee "$scratch/verified"
grep -q 'user entry .* ok$' "$scratch/verified" || die "the run left no usable entry"

# The same package has Clover, whose device is of OpenCL 1.1.
clover() {
	OCL_ICD_VENDORS=$(find "$tools/rusticl" -name libMesaOpenCL.so.1) \
		GALLIUM_PIPE_SEARCH_DIR=$(find "$tools/rusticl" -name gallium-pipe) "$tune" "$@" 2>&1 || true
}
[[ $(clover devices) = *'Device 0 is unusable'* ]] || die "an OpenCL 1.1 device is not marked as unusable"
[[ $(clover verify) = *'needs 1.2'* ]] || die "an OpenCL 1.1 device is not refused"
