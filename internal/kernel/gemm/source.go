package gemm

import (
	"embed"
	"fmt"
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
	// The first Holders work-items hold Fragments fragments each.
	Holders, Fragments int
	Staging            staging
	// Loops is set if a work-group may have more than one piece of work.
	Loops, Persistent bool
	// RunsIf is set in the two alternatives of a split-f16 call.
	RunsIf condition
	// PTX is set in programs for NVIDIA's compiler alone.
	PTX bool
	// Capped leaves the work-group size undeclared, as it would override a cap on registers.
	Capped bool
}

// source describes a kernel in which `holders` work-items share the tile, in fragments of the given size.
func (d design) source(device kernels.Device, c call, holders, fragmentSize int) kernelSource {
	t := c.on(device)
	s := kernelSource{
		RunsIf:   c.guard.runs,
		Arith:    family.Arith{Precision: t.Precision, Width: vectorWidth(t.Precision), Aligned: true},
		Fragment: family.Arith{Precision: t.Precision, Width: fragmentSize, Aligned: true},
		Triangle: family.TriangleOf(t.Form), Epilogue: family.EpilogueOf(t.Device, t.Problem),
		TileK: d.K, Threads: d.threads, LocalBytes: family.RoundUp(d.localBytes, plan.MaxAlign),
		Holders: holders, Fragments: d.M * d.N / fragmentSize / holders,
		Loops: d.persistent || d.Schedule == streamK, Persistent: d.persistent, PTX: t.Device.PTX > 0,
	}
	s.A, s.B = d.operandsOf(t.Problem)
	return s
}

// vectorWidth is the number of accumulators in 16 bytes.
func vectorWidth(p kernels.Precision) int { return plan.MaxAlign / p.Scalar().Size() }

// ReducesInLaunch reports whether split tiles are finished by their last work-group. That
// needs a memory order between work-groups, which PTX promises and OpenCL C 1.2 does not.
func (s kernelSource) ReducesInLaunch() bool { return s.PTX }

// Scaled reports whether the operands are the scaled parts of split-f16.
func (s kernelSource) Scaled() bool { return s.RunsIf == ifFinite }

// MaxReduceGroup bounds the work-groups of reduce_split_k.
func (kernelSource) MaxReduceGroup() int { return 256 }

// FanIn is the number of parts that one work-group adds up.
func (s kernelSource) FanIn() int { return tile{M: s.A.Extent, N: s.B.Extent}.fanIn() }

// fanIn is smaller for large tiles, whose parts take one work-group long to read.
func (t tile) fanIn() int {
	if t.M*t.N <= 64*64 {
		return 16
	}
	return 8
}

// PartsInFlight is the number of parts whose fragments fit the registers that the mainloop has freed.
func (s kernelSource) PartsInFlight() int {
	const freeRegisters = 64
	part := s.Fragments * s.Fragment.Width * s.Fragment.Precision.Scalar().Size() / 4
	return min(max(freeRegisters/part, 1), 8)
}

// Operands writes a vector of an asm statement's operands: {%4,%5}.
func (kernelSource) Operands(first, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%%%d", first+i)
	}
	return "{" + strings.Join(names, ",") + "}"
}

// staging is the local memory through which the tensor cores' epilogue passes: for each
// warp, 8 rows of Cols accumulators that lie Pitch apart.
type staging struct{ Cols, Pitch, Bytes int }

func stagingFor(p kernels.Precision, warps, warpN int) staging {
	// The padding puts the rows that a warp writes together in different banks.
	const rowBytes, padding, rows = 256, 8, 8
	size := p.Scalar().Size()
	cols := min(warpN, rowBytes/size)
	return staging{Cols: cols, Pitch: cols + padding, Bytes: warps * rows * (cols + padding) * size}
}

// tensorCoreSource is the data of tensor_core.cl.
type tensorCoreSource struct {
	kernelSource
	WarpM, WarpN, Stages int
}

const warpSize = 32

func (d design) tensorCoreSource(device kernels.Device, c call, warpM, warpN, stages int) tensorCoreSource {
	warps := d.M / warpM * (d.N / warpN)
	s := tensorCoreSource{kernelSource: d.source(device, c, warps*warpSize, 2), WarpM: warpM, WarpN: warpN, Stages: stages}
	s.Staging = stagingFor(c.Precision, warps, warpN)
	return s
}
