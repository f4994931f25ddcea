#!/usr/bin/env bash
# Compiles the portable kernels' defaults with AMD's and Intel's GPU compilers, and fails
# if one is refused or spills registers. It needs no GPU, and runs no kernel.
#
#   scripts/test-compilers.sh [go test flags]    BLASTUNE_TEST_ALL=1 takes every routine and precision
. "$(dirname "$0")/lib.sh"

scripts/setup.sh --compilers
multiarch=$(cc -print-multiarch)
export PATH=$tools/ocloc/usr/bin:$PATH LD_LIBRARY_PATH=$tools/ocloc/usr/lib/$multiarch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export BLASTUNE_TEST_ROCM_LIBS=/usr/lib/$multiarch/amdgcn/bitcode
go test -count=1 -tags compilers -run 'OtherVendors|CompilersShow' ./internal/kernel/registry "$@"
