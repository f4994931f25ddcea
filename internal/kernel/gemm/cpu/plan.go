package cpu

import (
	"fmt"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// operand is the data of pack.cl: how A or B reaches the micro-kernel.
type operand struct {
	Name  string
	Loads family.Loads
	// Width is the number of A's rows, or B's columns, in a panel.
	Width int
	// KMajor is set if consecutive k are adjacent in memory.
	KMajor, Conj bool
	Pack         int
}

// InPlace, Local and Global say where the panels are.
func (o operand) InPlace() bool { return o.Pack == inPlace }
func (o operand) Local() bool   { return o.Pack == packedLocal }
func (o operand) Global() bool  { return o.Pack == packedGlobal }

// Space is the address space of the panels.
func (o operand) Space() string {
	if o.Local() {
		return "__local"
	}
	return "__global"
}

// PanelType is the type of the panels' elements. Packing converts them to the accumulator's.
func (o operand) PanelType() string {
	if o.InPlace() {
		return "elem_" + o.Name
	}
	return "num"
}

// TransposeBlock is the edge of the blocks that packing transposes in registers, or 1.
func (o operand) TransposeBlock() int {
	switch {
	case o.Loads.Complex() || o.Width%4 != 0:
		return 1
	case o.Loads.Width*o.Loads.Precision.Scalar().Size() == family.CacheLine:
		// Processors with such vectors shuffle two of them in one instruction.
		return o.Loads.Width
	}
	return 4
}

// source is the data of gemm.cl.
type source struct {
	Arith                     family.Arith
	Triangle                  family.Triangle
	Epilogue                  family.Epilogue
	A, B                      operand
	Transposed                bool
	Vectors, Unroll, Prefetch int
	LocalRows, LocalSize      int
}

// HasNarrowTiles reports whether the last panel of B gets a shorter mainloop, which sums only the vectors that hold its columns.
func (s source) HasNarrowTiles() bool { return s.Vectors > 1 && !s.Arith.Complex() }

// MasksLanes reports whether the epilogue loads and stores a part of a vector at once, and not lane by lane.
// That needs AVX-512, and lanes that lie side by side in C with nothing to convert.
func (s source) MasksLanes() bool {
	wide := s.Arith.Width*s.Arith.Precision.Scalar().Size() == family.CacheLine
	return wide && !s.Transposed && !s.Arith.Complex() && !s.Arith.Half()
}

// StoresColumns reports whether the epilogue has a fast path for a transposed C.
func (s source) StoresColumns() bool {
	return s.Transposed && !s.Arith.Complex() && !s.Epilogue.Fused() && !s.Triangle.Upper && !s.Triangle.Lower
}

func isHalf(p kernels.Precision) bool { return dtype.Of(p).Half() }

// minGroupFlops is about the work that it costs to wake a core.
const minGroupFlops = 1 << 18

func planGemm(d kernels.Device, r plan.Request, p gemmParams) (steps plan.Plan, _ error) {
	t := p.computed(family.Target{Device: d, Problem: r.Problem})
	m, n, k, batch := t.Shape.M(), t.Shape.N(), t.Shape.K(), max(r.Batch, 1)
	rowPanels, colPanels := family.CeilDiv(m, p.Rows), family.CeilDiv(n, p.cols())
	groups := int(max(1, min(float64(p.GroupsPerUnit*d.ComputeUnits), r.Flops()/minGroupFlops)))
	blockK, blockPanels := p.blocks(t, family.CeilDiv(groups, batch))
	fitsLocally := (p.localRows(t.Form)+blockPanels*p.cols())*blockK <= localSize(t)

	size := r.Precision.Scalar().Size()
	fitsScratch := func(count int) bool { return count*k <= (r.Scratch-steps.Scratch)/size/batch-plan.ScratchFor(1, 1) }
	if p.PackA == packedGlobal && p.PackB == packedGlobal && fitsLocally && !fitsScratch(rowPanels*p.Rows+colPanels*p.cols()) {
		// Packing only one operand whole would take another program. The defaults of smaller products use the ones chosen here.
		p.PackA, p.PackB = packedLocal, packedLocal
		if !t.Form.Has(kernels.TransA) && !isHalf(t.Precision.Input(0)) {
			p.PackA = inPlace
		}
	}

	// place gives the scratch memory of an operand, and changes its packing to one that there is room for.
	place := func(pack *int, count int) (plan.Ref, error) {
		switch {
		case *pack == inPlace:
		case fitsScratch(count) && (*pack == packedGlobal || !fitsLocally):
			*pack = packedGlobal
			return steps.Reserve(batch*count*k, size), nil
		case fitsLocally:
			*pack = packedLocal
		default:
			return plan.Ref{}, fmt.Errorf("%w: its blocks fit neither scratch nor local memory", plan.ErrUnsuited)
		}
		return r.Operand(2), nil // the kernel does not use it
	}
	if p.PackB == inPlace && n < p.cols() {
		p.PackB = packedLocal
	}
	packedB, err := place(&p.PackB, colPanels*p.cols())
	if err != nil {
		return steps, err
	}
	packedA, err := place(&p.PackA, rowPanels*p.Rows)
	if err != nil {
		return steps, err
	}

	data := p.source(t)
	args := []plan.Arg{plan.Int(m), plan.Int(n), plan.Int(k), r.Scalar(0), r.Scalar(1)}
	for _, i := range []int{p.Transposed, 1 - p.Transposed, 2} {
		args = append(args, r.Operand(i), plan.Long(r.Layouts[i].Stride), plan.Long(r.Layouts[i].BatchStride))
	}
	args = append(args, packedA, packedB, plan.Int(batch), plan.Int(data.unitCols(m)), plan.Int(blockK), plan.Int(blockPanels))
	args = append(args, family.BiasArgs(r)...)
	program := family.Source(templates, "gemm.cl", data)
	if p.PackA == packedGlobal || p.PackB == packedGlobal {
		steps.Launch(program, "pack", groups, 1, args...)
	}
	steps.Launch(program, "gemm", groups, 1, args...)
	return steps, nil
}

// blocks gives the length of a block of K, and the number of panels in a block of B. Both
// are evened out, so that the last block is no sliver. So many work-groups share one matrix.
func (p gemmParams) blocks(computed family.Target, groups int) (blockK, blockPanels int) {
	const fewRowPanels = 8
	k, panels := computed.Shape.K(), family.CeilDiv(computed.Shape.N(), p.cols())
	blockK, blockPanels = family.CeilDiv(k, family.CeilDiv(k, p.BlockK)), family.CeilDiv(p.BlockN, p.cols())
	if isHalf(computed.Precision) {
		// Partial sums must not be rounded through C, so a block takes all of K, and is narrower for it.
		blockK, blockPanels = k, family.CeilDiv(blockPanels*blockK, k)
	}
	if groups > 1 && family.CeilDiv(computed.Shape.M(), p.Rows) <= fewRowPanels {
		// A work-group's share is rounded to whole rows of tiles in a block. With few of
		// those, the shares are equal only if each ends near the end of a block.
		return blockK, nearDivisor(max(1, panels/groups), blockPanels)
	}
	return blockK, family.CeilDiv(panels, family.CeilDiv(panels, blockPanels))
}

// unitCols is the width of the units of work that the work-groups share equally. If a unit is a whole panel, those who get
// the narrow last panel finish early. If it is a vector, the shares are fair, but more often end inside a block, which two
// work-groups then both pack. Only many rows repay that.
func (s source) unitCols(rows int) int {
	if s.HasNarrowTiles() && rows > 4*fewUses {
		return s.Arith.Width
	}
	return s.B.Width
}

// nearDivisor gives the number, from a third of most up to most, that leaves the least remainder of n.
// Of several it takes the largest.
func nearDivisor(n, most int) int {
	best := min(n, most)
	for d, least := best-1, family.CeilDiv(best, 3); d >= least; d-- {
		if n%d < n%best {
			best = d
		}
	}
	return best
}

func (p gemmParams) source(computed family.Target) source {
	arith, form := family.Arith{Precision: computed.Precision, Width: p.VectorWidth}, computed.Form
	return source{
		Arith: arith, Triangle: family.TriangleOf(form), Epilogue: family.EpilogueOf(computed.Device, computed.Problem),
		A: operand{
			Name: "a", Loads: arith.Loads(0, "_a"), Width: p.Rows, Pack: p.PackA,
			KMajor: !form.Has(kernels.TransA), Conj: form.Has(kernels.ConjA),
		},
		B: operand{
			Name: "b", Loads: arith.Loads(1, "_b"), Width: p.cols(), Pack: p.PackB,
			KMajor: form.Has(kernels.TransB), Conj: form.Has(kernels.ConjB),
		},
		Transposed: p.Transposed == 1, Vectors: p.Vectors, Unroll: p.Unroll, Prefetch: p.Prefetch,
		LocalRows: p.localRows(form), LocalSize: localSize(computed),
	}
}
