package families

import (
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

type mapParams struct {
	WorkGroup   int `values:"1,64,128,256,512,1024"`
	VectorWidth int `values:"1,2,4,8,16"`
	Unroll      int `values:"1,2,4,8"`
	// Waves is the number of work-groups for each compute unit; 0 gives each tile its own.
	Waves int `values:"0,1,2,4,8,16,32"`
}

// mapFamily serves the routines that compute each element on its own.
var mapFamily = Define(Spec[mapParams]{
	Name: "map", Version: 1, Op: kernels.Axpy, Fit: always(Best),
	Also: []kernels.Op{kernels.AxpyBy},
	Needs: []Rule[mapParams]{
		{"the work-group fits the device", func(t Target, p mapParams) bool { return p.WorkGroup <= t.Device.MaxWorkGroup }},
		{"the vector type exists", func(t Target, p mapParams) bool { return vectorExists(t, p.VectorWidth) }},
	},
	Wants: []Rule[mapParams]{
		{"the work-group suits the kind of device", func(t Target, p mapParams) bool { return groupSuits(t, p.WorkGroup) }},
		{"vectors are near the device's size", func(t Target, p mapParams) bool { return widthSuits(t, p.VectorWidth) }},
		{"the groups fill the device", func(t Target, p mapParams) bool { return wavesSuit(t, p.WorkGroup, p.Waves) }},
	},
	Starts: func(t Target) []mapParams {
		w := widest(t)
		if t.Device.CPU {
			return []mapParams{{1, w, 4, 4}, {1, w, 2, 1}, {1, w, 1, 16}}
		}
		return []mapParams{{256, w, 1, 0}, {128, w, 2, 0}, {512, w, 1, 0}, {256, w, 4, 0}, {256, w, 2, 16}, {smallestGroup(t), w, 2, 0}}
	},
	Plan: planMap,
})

type mapSource struct {
	Stream stream
	Op     kernels.Op
}

func planMap(d kernels.Device, r plan.Request, p mapParams) (out plan.Plan, _ error) {
	first, count, n := 0, len(r.Operands()), r.Shape.N()
	scalars := []plan.Arg{r.Scalar(0)}
	if r.Op == kernels.AxpyBy {
		first, scalars = 1, []plan.Arg{r.Operand(0)}
	}
	s := streamFor(d, r.Precision, r.Layouts[first:count], p.WorkGroup, p.VectorWidth, p.Unroll)
	groups := groupsFor(d, n/s.tile(), s.tile()*r.Precision.Size(), p.Waves)
	args := append(s.walk(n, groups, !d.CPU), scalars...)
	for i := first; i < count; i++ {
		args = append(args, vectorArgs(r, i)...)
	}
	out.Launch(sourceOf("map.cl", mapSource{s, r.Op}), "map", groups, p.WorkGroup, args...)
	return out, nil
}
