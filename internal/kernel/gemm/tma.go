package gemm

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/blastune/blastune/internal/kernel/plan"
)

const (
	// tensorMapBytes is the size of a matrix's description for TMA.
	tensorMapBytes = 128
	// swizzledRowBytes is the length of a row in a stage of tma.cl, and so of an iteration.
	swizzledRowBytes = 128
	// warpgroupWarps is the number of warps that issue a wgmma, or change their number of registers, together.
	warpgroupWarps = 4
)

// ringBytes is the local memory of tma.cl, for stages of so many rows.
func ringBytes(stages, rows int) int {
	const swizzleAlignment, mbarrierBytes = 1024, 8
	return swizzleAlignment + stages*(rows*swizzledRowBytes+2*mbarrierBytes) + 2*tensorMapBytes
}

// alignedForTMA is [call.realigned] for a kernel that cannot do without.
func (c call) alignedForTMA() (call, error) {
	c, ok := c.realigned([2]bool{true, true})
	if !ok {
		return c, fmt.Errorf("%w: TMA needs aligned rows, and copies of the operands do not fit the scratch memory", plan.ErrUnsuited)
	}
	return c, nil
}

// tmaSource is the data of tma.cl. An element has Terms terms: 1, or 2 in split-f16.
type tmaSource struct {
	tensorCoreSource
	Terms int
}

// ElementType is a tensor map's code for the operands' type. TMA only copies, so any of their size will do.
func (s tmaSource) ElementType() int {
	const f16, u32, u64 = 6, 2, 4
	return map[int]int{2: f16, 4: u32, 8: u64}[s.A.Precision.Size()]
}

// Producers is the number of warps that load. Each copy holds up the consumers that share its warp's scheduler,
// so the many boxes of an operand that is not K-major are spread over the warps that there are.
// Every producer must have a box in each stage. Otherwise the ring could lap it, and its wait for a phase would block.
func (s tmaSource) Producers() int {
	if s.A.KMajor && s.B.KMajor {
		return 1
	}
	producers := (s.Threads - s.AccThreads) / warpSize
	for _, o := range s.Inputs() {
		if !o.KMajor {
			producers = min(producers, o.Extent/s.TileK)
		}
	}
	return producers
}

// A registerBudget gives the registers per thread before and after the warpgroups reallocate them by
// setmaxnreg. The consumers must not ask for more than the producers release, or they would wait forever.
type registerBudget struct{ AtLaunch, Producer, Consumer int }

// registersFor divides a work-group's registers between its producer warpgroup and its consumers. A compute
// unit runs eight consumer warps, in two work-groups (128·8 = 40·4 + 216·4) or in one (168·12 = 40·4 + 232·8).
func registersFor(consumerWarps int) registerBudget {
	if consumerWarps == warpgroupWarps {
		return registerBudget{AtLaunch: 128, Producer: 40, Consumer: 216}
	}
	return registerBudget{AtLaunch: 168, Producer: 40, Consumer: 232}
}

// sm90aProgram holds some instructions as comments, because the OpenCL compiler
// targets sm_90 and they need sm_90a. The program's binary is PTX text.
type sm90aProgram struct {
	plan.Source
	// registers, unless 0, is the number that a work-item has at the launch.
	registers int
}

var kernelHeader = regexp.MustCompile(`\.entry gemm\([^)]*\)`)

// Patch changes the target, uncomments the instructions, and declares the registers.
func (p sm90aProgram) Patch(ptx []byte) ([]byte, error) {
	target, mark := []byte(".target sm_90"), []byte("//sm_90a ")
	if !bytes.Contains(ptx, target) || !bytes.Contains(ptx, mark) || p.registers > 0 && !kernelHeader.Match(ptx) {
		return nil, errors.New("the driver's binary is not PTX for sm_90 with its comments, so Hopper's own instructions cannot be patched in")
	}
	if p.registers > 0 {
		ptx = kernelHeader.ReplaceAll(ptx, fmt.Appendf(nil, "$0\n.maxnreg %d", p.registers))
	}
	ptx = bytes.Replace(ptx, target, []byte(".target sm_90a"), 1)
	return bytes.ReplaceAll(ptx, mark, nil), nil
}
