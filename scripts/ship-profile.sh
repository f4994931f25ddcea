#!/usr/bin/env bash
# Tunes a device and adds the winners to the profile that the library ships for it.
# Run it on an idle machine; it takes about three times the budget (default 4m).
#
#   scripts/ship-profile.sh DEVICE [BUDGET]
. "$(dirname "$0")/lib.sh"

[ $# -ge 1 ] || usage 2
device=$1 budget=${2:-4m}
make_scratch
export BLASTUNE_HOME=$scratch
CGO_ENABLED=0 go build -o build/tune ./cmd/tune

tune() { build/tune run --device "$device" --budget "$budget" "$@"; }

tune
tune headline
others=(
	level1:f32:16777216 gemv,ger,transpose:f32:4096x4096 symv,spmv,trmv,tpmv,trsv,tpsv,syr,spr,syr2,spr2:f32:4096
	gbmv:f32:4096x4096x512 sbmv,tbmv,tbsv:f32:4096x512
)
if build/tune devices | grep -Eq "^$device +GPU"; then
	others+=(gemm:f16,c64:4096x4096x4096 gemm:f32:64x64x64:batch=1000)
fi
tune "${others[@]}"

name=$(basename "$scratch"/profiles/*.json)
build/tune profile export --device "$device" --out "profiles/shipped/${name%-*}.json"
