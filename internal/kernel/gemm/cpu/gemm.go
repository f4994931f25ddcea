package cpu

import (
	"fmt"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// Where the micro-kernel finds an operand: the values of PackA and PackB.
const (
	inPlace = iota
	// packedLocal operands are packed block by block, by the job that uses them.
	packedLocal
	// packedGlobal operands are packed whole, into scratch memory, by a first pass.
	packedGlobal
)

const (
	// localPanels is the number of A's panels that a job packs at a time.
	localPanels = 4
	// maxLocalBlocks bounds the local memory that a program declares, in bytes.
	maxLocalBlocks = 2 << 20
)

// cpuGemm is the blocked, packed gemm for processor cores. Block sizes and GroupsPerUnit
// are kernel arguments, so variants that differ only in them share a program.
type cpuGemm struct {
	// The register tile has Rows rows of Vectors vectors.
	Rows        int `values:"1,2,3,4,5,6,8,12,14"`
	Vectors     int `values:"1,2,3,4,5,6"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// A BlockK×BlockN block of B stays in the cache while all of a job's rows pass it.
	BlockN int `values:"32,64,96,128,192,256,384,512,1024,2048"`
	BlockK int `values:"16,32,64,128,192,256,384,512,768,1024"`
	PackA  int `values:"0,1,2"`
	PackB  int `values:"0,1,2"`
	// Prefetch asks ahead for C's tile (1), and for the next panel of A too (2).
	Prefetch int `values:"0,1,2"`
	// GroupsPerUnit is the number of work-groups per compute unit.
	GroupsPerUnit int `values:"1,2,4,8" was:"Jobs"`
}

func (p cpuGemm) cols() int { return p.Vectors * p.VectorWidth }

// registers counts the vector registers that the micro-kernel keeps busy.
func (p cpuGemm) registers(t family.Target) int {
	return p.Rows*p.Vectors*family.RealsPer(t.Precision) + p.Vectors + 1
}

// localBytes is the local memory that the blocks take, if both are packed there.
func (p cpuGemm) localBytes(precision kernels.Precision) int {
	return (localPanels*p.Rows + family.RoundUp(p.BlockN, p.cols())) * p.BlockK * precision.Scalar().Size()
}

// Gemm is the family for processor cores.
var Gemm = family.Define(family.Spec[cpuGemm]{
	Name: "gemm-cpu", Version: 1, Op: kernels.Gemm,
	Supports: family.Half, Fit: family.ForCPUs,
	Needs: []family.Rule[cpuGemm]{
		{Name: "the vector type exists", Holds: func(t family.Target, p cpuGemm) bool { return p.VectorWidth*family.RealsPer(t.Precision) <= 16 }},
		{Name: "the register tile has at most 32 vectors", Holds: func(t family.Target, p cpuGemm) bool { return p.registers(t) <= 32 }},
		{Name: "a transposed B is packed", Holds: func(t family.Target, p cpuGemm) bool { return p.PackB != inPlace || !t.Form.Has(kernels.TransB) }},
		{Name: "half operands are packed whole", Holds: func(t family.Target, p cpuGemm) bool {
			return !dtype.Of(t.Precision).Half() || p.PackA == packedGlobal && p.PackB == packedGlobal
		}},
		{Name: "the blocks fit local memory", Holds: func(t family.Target, p cpuGemm) bool {
			return p.PackA != packedLocal && p.PackB != packedLocal || p.localBytes(t.Precision) <= localBlocks(t.Device)
		}},
	},
	Wants: []family.Rule[cpuGemm]{
		{Name: "the register tile fits the registers", Holds: func(t family.Target, p cpuGemm) bool { return p.registers(t) <= family.VectorRegisters(t.Device) }},
		{Name: "vectors are as wide as the device's or the matrix", Holds: func(t family.Target, p cpuGemm) bool {
			return p.VectorWidth <= family.WidestVector(t) && p.VectorWidth >= min(family.WidestVector(t), t.Shape.N()/2)
		}},
		{Name: "the register tile hides the latency of a multiply-add", Holds: func(t family.Target, p cpuGemm) bool {
			return p.Rows*p.Vectors*family.RealsPer(t.Precision) >= 8 || p.Rows >= t.Shape.M() || p.cols() >= t.Shape.N()
		}},
		{Name: "a block is less than twice the matrix", Holds: func(t family.Target, p cpuGemm) bool {
			return p.BlockN <= max(32, 2*t.Shape.N()) && p.BlockK <= max(16, 2*t.Shape.K())
		}},
	},
	Starts: cpuGemmStarts,
	Plan:   planCPUGemm,
})

func localBlocks(d kernels.Device) int { return min(d.LocalMemory, maxLocalBlocks) }

func cpuGemmStarts(t family.Target) (starts []cpuGemm) {
	tiles := [][2]int{{6, 2}, {4, 3}}
	if family.VectorRegisters(t.Device) == 32 {
		tiles = [][2]int{{6, 4}, {8, 3}}
	}
	base := cpuGemm{
		VectorWidth: family.WidestVector(t), Unroll: 4, BlockN: 1024 / t.Precision.Scalar().Size(), BlockK: 256,
		PackB: packedLocal, Prefetch: 2, GroupsPerUnit: 1,
	}
	const fewRows = 48
	if t.Shape.M() <= fewRows {
		// Packing B is most of the work, so each core gets columns of its own. Long rows stream best.
		if t.Form.Has(kernels.TransB) {
			base.BlockK, base.BlockN = 1024, 32
		} else {
			tiles[0], tiles[1] = tiles[1], tiles[0]
			base.BlockK, base.BlockN = 64, family.Shrink(4*base.BlockN, t.Shape.N()*max(t.Batch, 1)/t.Device.ComputeUnits, 32)
		}
	}
	if t.Form.Has(kernels.TransA) {
		base.PackA = packedLocal
		if t.Shape.N() > 2*base.BlockN {
			base.PackA = packedGlobal
		}
	}
	if t.Form.Has(kernels.Upper | kernels.Lower) {
		base.GroupsPerUnit = 8
	}
	if dtype.Of(t.Precision).Half() {
		base.PackA, base.PackB = packedGlobal, packedGlobal
	}
	for base.VectorWidth > 1 && base.VectorWidth >= 2*t.Shape.N() {
		base.VectorWidth /= 2
	}
	for _, tile := range tiles {
		p := base
		p.Rows, p.Vectors = tile[0]/family.RealsPer(t.Precision), tile[1]
		for p.Vectors > 1 && p.cols()-p.VectorWidth >= t.Shape.N() {
			p.Vectors--
		}
		p.BlockN, p.BlockK = family.Shrink(p.BlockN, t.Shape.N(), 32), family.Shrink(p.BlockK, t.Shape.K(), 16)
		for p.BlockK > 16 && p.localBytes(t.Precision) > localBlocks(t.Device) {
			p.BlockK /= 2
		}
		whole := p
		whole.PackA, whole.PackB = packedGlobal, packedGlobal
		deep := whole
		deep.BlockN, deep.BlockK, deep.GroupsPerUnit = max(p.BlockN/2, 32), min(2*p.BlockK, 1024), 4
		// Packing once, for all jobs, repays its pass on a large product.
		if large := 768; min(t.Shape.M(), t.Shape.N()) >= large {
			p, deep = deep, p
		}
		starts = append(starts, p, whole, deep)
	}
	return starts
}

// panels is the data of pack.cl: how one operand reaches the micro-kernel.
type panels struct {
	Name string
	// Width is the number of lines (rows of A, columns of B) in a panel.
	Width int
	// KMajor is set if a line's elements are adjacent in memory.
	KMajor bool
	Pack   int
	// Quads allows transposing four lines at a time, in registers.
	Quads bool
}

func (p panels) InPlace() bool { return p.Pack == inPlace }
func (p panels) Local() bool   { return p.Pack == packedLocal }
func (p panels) Global() bool  { return p.Pack == packedGlobal }

// Space is the address space of the operand's panels.
func (p panels) Space() string {
	if p.Local() {
		return "__local"
	}
	return "__global"
}

type cpuGemmSource struct {
	Arith                                family.Arith
	Triangle                             family.Triangle
	A, B                                 panels
	ConjA, ConjB                         bool
	Vectors, Unroll, Prefetch, LocalSize int
}

func (cpuGemmSource) LocalPanels() int { return localPanels }

func planCPUGemm(d kernels.Device, r plan.Request, p cpuGemm) (steps plan.Plan, err error) {
	m, n, k, batch := r.Shape.M(), r.Shape.N(), r.Shape.K(), max(r.Batch, 1)
	rows, cols := family.CeilDiv(m, p.Rows), family.CeilDiv(n, p.cols())
	// Blocks are evened out, so that the last is no sliver.
	blockK := family.CeilDiv(k, family.CeilDiv(k, p.BlockK))
	blockPanels := family.CeilDiv(cols, family.CeilDiv(cols, family.CeilDiv(p.BlockN, p.cols())))
	if dtype.Of(r.Precision).Half() {
		blockK = k // sums must not pass through C
	}
	if p.PackB == inPlace && n < p.cols() {
		p.PackB = packedLocal
	}
	packed := func(pack *int, lines int) plan.Ref {
		size := r.Precision.Scalar().Size()
		if *pack == packedGlobal && lines*k <= (r.Scratch-steps.Scratch)/size/batch-plan.ScratchFor(1, 1) {
			return steps.Reserve(batch*lines*k, size)
		}
		*pack = min(*pack, packedLocal)
		return r.Operand(2) // never used
	}
	packedB := packed(&p.PackB, cols*p.cols())
	packedA := packed(&p.PackA, rows*p.Rows)
	if p.PackA == packedLocal || p.PackB == packedLocal {
		if dtype.Of(r.Precision).Half() || p.localBytes(r.Precision) > localBlocks(d) {
			return steps, fmt.Errorf("%w: its blocks fit neither scratch nor local memory", plan.ErrUnsuited)
		}
	}

	operand := func(name string, width, pack int, deep bool) panels {
		return panels{Name: name, Width: width, KMajor: deep, Pack: pack, Quads: width%4 == 0 && r.Precision.Real().Scalar() == r.Precision}
	}
	source := family.Source(templates, "gemm.cl", cpuGemmSource{
		Arith: family.Arith{Precision: r.Precision, Width: p.VectorWidth}, Triangle: family.TriangleOf(r.Form),
		A:     operand("a", p.Rows, p.PackA, !r.Form.Has(kernels.TransA)),
		B:     operand("b", p.cols(), p.PackB, r.Form.Has(kernels.TransB)),
		ConjA: r.Form.Has(kernels.ConjA), ConjB: r.Form.Has(kernels.ConjB),
		Vectors: p.Vectors, Unroll: p.Unroll, Prefetch: p.Prefetch, LocalSize: localBlocks(d) / r.Precision.Scalar().Size(),
	})
	args := []plan.Arg{plan.Int(m), plan.Int(n), plan.Int(k), r.Scalar(0), r.Scalar(1)}
	for i, l := range r.Layouts[:3] {
		args = append(args, r.Operand(i), plan.Long(l.Stride), plan.Long(l.BatchStride))
	}
	args = append(args, packedA, packedB, plan.Int(batch), plan.Int(blockK), plan.Int(blockPanels))
	// Waking a core costs about as much as this many operations.
	const leastJob = 1 << 18
	jobs := int(max(1, min(float64(p.GroupsPerUnit*d.ComputeUnits), r.Flops()/leastJob)))
	if p.PackA == packedGlobal || p.PackB == packedGlobal {
		steps.Launch(source, "pack", jobs, 1, args...)
	}
	steps.Launch(source, "gemm", jobs, 1, args...)
	return steps, nil
}
