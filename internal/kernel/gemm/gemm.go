package gemm

import (
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// The limits of NVIDIA's GPUs, which also stand for those of others. Registers have 32 bits.
const (
	warpSize           = 32
	registersPerUnit   = 64 << 10
	registersPerThread = 256
	// lineBytes is the size of a cache line, and the width of all banks of local memory together.
	lineBytes = 128
	// otherRegisters is about what a work-item needs for addresses and counters.
	otherRegisters = 40
)

// A tile is the M×N block of C that a work-group computes, in iterations of K.
type tile struct{ M, N, K int }

// traits are what the tile scheduler and the cost model need to know of a variant.
type traits struct {
	tile
	scheduling
	threads, localBytes, stages int
	// registers estimates the 32-bit registers of a work-item.
	registers int
	// persistent is set if one wave of work-groups walks all the tiles.
	persistent bool
	// realigns says of A and of B whether it is copied first if it is not aligned.
	realigns [2]bool
	// triesStreamK is set if the default schedule may be stream-K. Some of its work-groups read
	// other parts of K than the rest, and share less in the L2 cache, which only a slow mainloop can afford.
	triesStreamK bool
	// triesAnyWave is set if the default leaves its wave to the cost model, which was measured to gain only in f32.
	triesAnyWave bool

	mainloop *mainloopCost
	// productCost is the cost of a multiply-add, relative to the mainloop's usual one.
	productCost float64
	// rereads counts how often an element of A, and one of B, is read from local memory.
	rereads [2]int
}

// A variant is a family's parameter struct.
type variant interface {
	comparable
	traits(family.Target) traits
}

// A call is a request, with the launches so far and the places of its operands.
type call struct {
	plan.Request
	steps    plan.Plan
	operands [3]plan.Ref
	bias     plan.Ref
	beta     plan.Scalar
	guard    guard

	realignment realignment
}

func callOf(r plan.Request) call {
	c := call{Request: r, operands: [3]plan.Ref{r.Operand(0), r.Operand(1), r.Operand(2)}, beta: r.Scalar(1)}
	if r.Form.Has(kernels.Bias) {
		c.bias = r.Operand(family.BiasOperand)
	}
	return c
}

func (c call) on(device kernels.Device) family.Target {
	return family.Target{Device: device, Problem: c.Problem}
}

// args lists the "parameters" of kernel.cl, with which both of its kernels begin.
func (c call) args(d traits, s schedule, partials plan.Ref) []plan.Arg {
	a, b, result := c.Layouts[0], c.Layouts[1], c.Layouts[2]
	var sizes plan.Ints
	for i, size := range [...]int{
		c.Shape.M(), c.Shape.N(), c.Shape.K(), max(c.Batch, 1), c.alignedBits(),
		min(d.RasterGroup, family.CeilDiv(c.Shape.M(), d.M)), s.dataParallelTiles, s.dataParallelGroups, s.firstSplitGroup,
		s.splitTiles, s.paddedIterations, s.iterationsPerGroup,
	} {
		sizes[i] = plan.Int(size)
	}
	var strides plan.Longs
	for i, stride := range [...]int{
		a.Stride, b.Stride, result.Stride, a.BatchStride, b.BatchStride, result.BatchStride,
		c.Layouts[family.BiasOperand].Stride, c.guard.maximaStride,
	} {
		strides[i] = plan.Long(stride)
	}
	args := []plan.Arg{sizes, strides, c.Scalar(0), c.beta, c.operands[0], c.operands[1], c.operands[2]}
	if c.Form.Has(kernels.Bias) {
		args = append(args, c.bias)
	}
	return append(append(args, c.guard.args()...), partials)
}

// aligned reports whether every row of the i-th matrix starts at a multiple of 16 bytes.
func (c call) aligned(i int) bool {
	return family.MatrixAlign(c.Layouts[i], c.operands[i].Size) == plan.MaxAlign
}

// alignedBits has bit i set if the i-th matrix is aligned.
func (c call) alignedBits() (bits int) {
	for i := range c.operands {
		bits |= int(family.Flag(c.aligned(i))) << i
	}
	return bits
}

// scratchLeft is the number of bytes that the call may still reserve.
func (c call) scratchLeft() int { return c.Scratch - c.steps.Scratch }

// launch adds the launches of a program that is built on kernel.cl.
func (c call) launch(device kernels.Device, d traits, program plan.Source, source kernelSource) plan.Plan {
	t := c.on(device)
	c.realignment.launch(&c.steps, program)
	var tensorMaps plan.Ref
	if d.persistent {
		tensorMaps = c.steps.Reserve(d.wave(t)*2*tensorMapBytes, 1)
	}
	fragments, fragmentBytes := source.AccThreads*source.Fragments, source.Fragment.Width*c.Precision.Scalar().Size()
	s, _ := d.cheapestSchedule(t, func(s schedule) bool { return plan.ScratchFor(s.slots()*fragments, fragmentBytes) <= c.scratchLeft() })
	partials, counters := plan.Null, plan.Null
	if s.splitTiles > 0 {
		partials, counters = c.steps.Reserve(s.slots()*fragments, fragmentBytes), plan.Ref{Slot: plan.CounterSlot, Size: 4}
	}
	args := c.args(d, s, partials)
	if source.ReducesInLaunch() {
		args = append(args, counters)
	}
	if d.persistent {
		args = append(args, tensorMaps)
	}
	c.steps.Launch(program, "gemm", s.groups(), d.threads, args...)
	if s.splitTiles > 0 && !source.ReducesInLaunch() {
		group := family.GroupSize(device, source.MaxReduceGroup())
		lanes := reduceLanes(group, fragments, s.partialsPerTile())
		c.steps.Launch(program, "reduce_split_k", s.splitTiles*fragments/(group/lanes), group, append(c.args(d, s, partials), plan.Int(lanes))...)
	}
	return c.steps
}

func isHalf(p kernels.Precision) bool { return dtype.Of(p).Half() }

// halfInputs reports whether A and B both have a 16-bit type.
func halfInputs(p kernels.Precision) bool { return isHalf(p.Input(0)) && isHalf(p.Input(1)) }
