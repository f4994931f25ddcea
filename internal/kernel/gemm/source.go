package gemm

import (
	"embed"
	"strings"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

//go:embed *.cl
var files embed.FS

var templates = family.NewTemplates(files)

// operandSource describes one iteration of A or B to a template.
type operandSource struct {
	Name      string
	Precision kernels.Precision
	// KMajor is set if elements that are adjacent along K are adjacent in memory.
	KMajor, Conj bool
	// Extent is the tile's size along M, or along N. As stored, an iteration has Rows rows of Cols.
	Extent, Rows, Cols int
}

// Upper is the name as it stands in constants.
func (o operandSource) Upper() string { return strings.ToUpper(o.Name) }

// Type is the elements' type.
func (o operandSource) Type() *dtype.Type { return dtype.Of(o.Precision) }

// Loads is the data of loads.cl, for the vectors of an Arith.
func (o operandSource) Loads(vectors family.Arith) family.Loads {
	vectors.Precision = o.Precision
	return family.Loads{Arith: vectors, Name: "_" + o.Name}
}

// operandsOf describes A and B.
func (t tile) operandsOf(p kernels.Problem) (a, b operandSource) {
	form := p.Form
	describe := func(name string, precision kernels.Precision, extent int, kMajor bool, conj kernels.Form) operandSource {
		o := operandSource{Name: name, Precision: precision, KMajor: kMajor, Conj: form.Has(conj), Extent: extent, Rows: t.K, Cols: extent}
		if kMajor {
			o.Rows, o.Cols = extent, t.K
		}
		return o
	}
	return describe("a", p.Precision.Input(0), t.M, !form.Has(kernels.TransA), kernels.ConjA),
		describe("b", p.Precision.Input(1), t.N, form.Has(kernels.TransB), kernels.ConjB)
}

// kernelSource is the data of kernel.cl and of the parts that it joins.
type kernelSource struct {
	// Arith's vectors are 16 bytes of accumulators. Fragment's are what a work-item holds of a row.
	Arith, Fragment            family.Arith
	Triangle                   family.Triangle
	Epilogue                   family.Epilogue
	A, B                       operandSource
	TileK, Threads, LocalBytes int
	// The first AccThreads work-items hold Fragments fragments each.
	AccThreads, Fragments int
	EpilogueStaging       staging
	// Loops is set if a work-group may have more than one piece of work.
	Loops, Persistent bool
	// BarrierBeforeNextWork lets the compiler prove that the next piece of work is warp-uniform, as a mainloop that uses the
	// uniform registers needs. Either order is right, but the other families were measured with the barrier last.
	BarrierBeforeNextWork bool
	// DefersStores is set if the program includes deferred_store.cl.
	DefersStores bool
	// MayRealign is set if the program includes realign.cl.
	MayRealign bool
	// RunsIf is set in the two alternatives of a split-f16 call.
	RunsIf condition
	// PTX is set in programs for NVIDIA's compiler alone.
	PTX bool
	// Capped leaves the work-group size undeclared, as it would override a cap on registers.
	Capped bool
	// Registers is set if the kernel reallocates registers between its warps.
	Registers registerBudget
}

// source describes a kernel in which `accThreads` work-items share the tile, in fragments of the given size.
func (d traits) source(device kernels.Device, c call, accThreads, fragmentSize int) kernelSource {
	t := c.on(device)
	s := kernelSource{
		RunsIf:   c.guard.runs,
		Arith:    family.Arith{Precision: t.Precision, Width: vectorWidth(t.Precision), Aligned: true},
		Fragment: family.Arith{Precision: t.Precision, Width: fragmentSize, Aligned: true},
		Triangle: family.TriangleOf(t.Form), Epilogue: family.EpilogueOf(t.Device, t.Problem),
		TileK: d.K, Threads: d.threads, LocalBytes: family.RoundUp(d.localBytes, plan.MaxAlign),
		AccThreads: accThreads, Fragments: d.M * d.N / fragmentSize / accThreads,
		Loops: d.persistent || d.Schedule == streamK, Persistent: d.persistent, PTX: t.Device.PTX > 0,
	}
	s.A, s.B = d.operandsOf(t.Problem)
	return s
}

// vectorWidth is the number of accumulators in 16 bytes.
func vectorWidth(p kernels.Precision) int { return plan.MaxAlign / p.Scalar().Size() }

// Inputs describes A and B.
func (s kernelSource) Inputs() [2]operandSource { return [2]operandSource{s.A, s.B} }

// RunsIfFinite reports whether the kernel is the alternative of split-f16 that runs if A and B are finite.
func (s kernelSource) RunsIfFinite() bool { return s.RunsIf == ifFinite }

// Scaled reports whether the operands are the scaled parts of split-f16, which only that alternative multiplies.
func (s kernelSource) Scaled() bool { return s.RunsIfFinite() }
