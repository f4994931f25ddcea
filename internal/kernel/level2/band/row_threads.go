package band

import (
	"slices"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// RowThreadsParams configures the kernels of row_threads.cl.
type RowThreadsParams struct {
	WorkGroup int `values:"32,64,128,256,512,1024"`
	// Outputs is the number of outputs that a work-group sums.
	Outputs int `values:"2,4,8,16,32,64,128,256"`
	Unroll  int `values:"2,4,8"`
}

// RowThreadsMemory counts the elements that row_threads.cl keeps in local memory for a product.
func RowThreadsMemory(group, outputs int) int { return 2*group + outputs }

// RowThreads multiplies by a band or a triangle on a GPU.
var RowThreads = family.Define(family.Spec[RowThreadsParams]{
	Name: "band-row-threads", FormerName: "band-teams", Version: 3, Op: kernels.Gbmv, Also: bandProducts, Fit: family.ForGPUs,
	Needs: []family.Rule[RowThreadsParams]{
		family.GroupRule(func(p RowThreadsParams) (int, int) { return p.WorkGroup, RowThreadsMemory(p.WorkGroup, p.Outputs) }),
		{Name: "every output has a thread", Holds: func(_ family.Target, p RowThreadsParams) bool { return p.Outputs <= p.WorkGroup }},
	},
	Wants: []family.Rule[RowThreadsParams]{
		family.WavefrontRule(func(p RowThreadsParams) int { return p.WorkGroup }),
		{Name: "an output's threads suit the width of the band", Holds: func(t family.Target, p RowThreadsParams) bool {
			threads, width := p.WorkGroup/p.Outputs, WidthOf(t.Problem)
			return threads <= width && threads >= min(width/32, 8)
		}},
	},
	Starts: func(t family.Target) []RowThreadsParams {
		// Rows are read best by whole wavefronts, and columns many side by side.
		width, fewest := WidthOf(t.Problem), 1
		if isFull := width > 1 && width == t.Shape.N(); isFull {
			fewest = 2 // only a tiny one would take 1, and is not worth another program
		}
		threads := func(most int) int { return family.PowerOfTwo(width/8, fewest, most) }
		unroll := 8 / family.RealsPer(t.Precision)
		starts := []RowThreadsParams{
			{WorkGroup: 16 * threads(64), Outputs: 16, Unroll: unroll},
			{WorkGroup: 256, Outputs: 256 / threads(32), Unroll: unroll},
			{WorkGroup: 32 * threads(32), Outputs: 32, Unroll: unroll},
			{WorkGroup: 128, Outputs: 128 / threads(64), Unroll: unroll},
			{WorkGroup: 512, Outputs: 512 / threads(32), Unroll: 4},
			{WorkGroup: family.SmallestGroup(t), Outputs: family.SmallestGroup(t) / threads(8), Unroll: 4},
		}
		if sidesOf(t.Problem) == alongRows || threads(64) < 16 {
			starts[0], starts[1] = starts[1], starts[0]
		}
		return starts
	},
	Plan: func(d kernels.Device, r plan.Request, p RowThreadsParams) (plan.Plan, error) {
		return RowThreadsKernels(r, p).product(d, r), nil
	},
})

type rowThreadsSource struct {
	Arith  family.Arith
	Params RowThreadsParams
	// Product is set if the program has that kernel. InPlace names its other one, if any.
	Product bool
	InPlace string
}

// RowThreadsKernels gives the kernels of row_threads.cl.
func RowThreadsKernels(r plan.Request, p RowThreadsParams) Kernels {
	return Kernels{
		group: p.WorkGroup,
		source: func(kernel string) plan.Source {
			s := rowThreadsSource{Arith: family.Arith{Precision: r.Precision, Width: 1}, Params: p}
			switch {
			case triangular(r.Op) && slices.Contains(bandProducts, r.Op):
				// Small and large triangles share a program, which spares an application compiles.
				s.Product, s.InPlace = true, "multiply"
			case kernel == "product":
				s.Product = true
			default:
				s.InPlace = kernel
			}
			return family.Source(templates, "row_threads.cl", s)
		},
		block: func(int, int) int { return p.Outputs },
	}
}
