package plan

import (
	"errors"

	"github.com/blastune/blastune/kernels"
)

// ErrUnsuited marks a request that a variant cannot serve, though another may.
var ErrUnsuited = errors.New("the variant does not suit this call")

// Plan is a list of steps that run one after another.
type Plan struct {
	Steps []Step
	// Scratch is the number of bytes that Reserve has handed out.
	Scratch int
}

// Step is a Launch or a SubCall.
type Step interface{ isStep() }

// Source is a program's text. It must compare with ==, so that the engine can
// find a compiled program without generating it again.
type Source interface {
	Text() (string, error)
}

// Launch is one kernel enqueue.
type Launch struct {
	Source Source
	Kernel string
	// Groups counts work-groups, and Local the work-items in each. A 0 stands for
	// 1 in all but the first dimension.
	Groups, Local [3]int
	Args          []Arg
}

// SubCall is a problem that the engine solves with whichever variant its chooser
// picks, as a triangular solve leaves most of its work to gemm.
type SubCall struct {
	Problem  kernels.Problem
	Operands []View
	Scalars  []Scalar
}

// View is an operand of a SubCall.
type View struct {
	Ref                 Ref
	Stride, BatchStride int
}

func (Launch) isStep()  {}
func (SubCall) isStep() {}

// Launch adds a one-dimensional launch.
func (p *Plan) Launch(source Source, kernel string, groups, local int, args ...Arg) {
	p.Steps = append(p.Steps, Launch{Source: source, Kernel: kernel, Groups: [3]int{groups}, Local: [3]int{local}, Args: args})
}

// scratchAlign keeps reservations on cache lines of their own.
const scratchAlign = 256

// ScratchFor is the number of bytes that Reserve takes for count elements.
func ScratchFor(count, size int) int {
	return (count*size + scratchAlign - 1) / scratchAlign * scratchAlign
}

// Reserve sets aside scratch memory for count elements of the given size. Its
// contents are undefined when the plan starts.
func (p *Plan) Reserve(count, size int) Ref {
	ref := Ref{Slot: ScratchSlot, Bytes: p.Scratch, Size: size}
	p.Scratch += ScratchFor(count, size)
	return ref
}

// Patcher is a Source whose compiled binary must be edited and built again, to
// reach instructions that the driver's source compiler refuses. Before such a program
// serves an application, the engine tests it on a small product, so only gemm may have one.
type Patcher interface {
	// Patch fails if the binary is not what it expects. The program is then refused.
	Patch(binary []byte) ([]byte, error)
}

// Optioner is a Source that is built with compiler options.
type Optioner interface {
	Options() string
}
