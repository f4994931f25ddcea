package tuner

import (
	"os"
	"path/filepath"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

// One axpy program serves all test families, so that it compiles once. Its
// arguments say how long it dawdles and what it does wrong.
const testSource = family.Literal(`
__kernel void axpy(long n, float alpha, __global const float* x, long x0, long incx,
                   __global float* y, long y0, long incy, int work, int fault) {
  volatile uint spin = 1;
  for (int i = 0; i < work || fault == 1; i++) spin = spin * 3 + 1;
  if (fault == 2) y[1L << 44] = 0;
  if (fault == 3 || fault == 4 && n == 33) n--;
  for (long i = 0; i < n; i++) y[y0 + i * incy] += alpha * x[x0 + i * incx];
}`)

// The faults. The kernel knows the first four.
const (
	sound = iota
	hangs
	crashes
	wrong
	wrongAt33
	malformed
	killsCompiler
	glacial
	quick
)

// Each scenario is an axpy of its own length, where its families are the ones to tune.
const (
	faultsLength = 1000 + iota
	luckyLength
	brokenLength
	flatLength
	challengerLength
	// Lengths from ladderLength to twice that have one fastest variant among 36.
	ladderLength    = 2000
	compositeLength = 2 * ladderLength
	// The one variant at endlessLength passes at other lengths, and never ends at its own.
	endlessLength = 3 * ladderLength
)

func axpyOf(n int) kernels.Problem {
	return kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(n)}
}

type compilerKiller struct{}

func (compilerKiller) Text() (string, error) {
	if os.Getenv("BLASTUNE_WORKER") != "" {
		os.Exit(70)
	}
	return "a program that kills its compiler", nil
}

// spinsPerWork is far smaller on the simulator.
func spinsPerWork() int {
	if os.Getenv("OCLGRIND_LOG") != "" {
		return 500
	}
	return 20_000
}

// dawdle plans an axpy that takes 10 to 40 µs for each unit of work.
func dawdle(r plan.Request, work, fault int) (p plan.Plan, _ error) {
	var source plan.Source = testSource
	switch fault {
	case malformed:
		source = family.Literal("this is no OpenCL C")
	case killsCompiler:
		source = compilerKiller{}
	}
	p.Launch(source, "axpy", 1, 1, plan.Long(r.Shape.N()), r.Scalar(0), r.Operand(0), plan.Long(r.Layouts[0].Stride),
		r.Operand(1), plan.Long(r.Layouts[1].Stride), plan.Int(work*spinsPerWork()), plan.Int(fault))
	return p, nil
}

func register[P comparable](name string, from, to int, start P, planner func(plan.Request, P) (plan.Plan, error)) {
	registry.Register(family.Define(family.Spec[P]{
		Name: name, Version: 1, Op: kernels.Axpy,
		Fit: func(t family.Target) family.Fit {
			switch n := t.Shape.N(); {
			case n >= from && n <= to:
				return family.Best
			case n >= faultsLength && n <= challengerLength && (n != brokenLength || name != "ladder"):
				return family.Unable // in another scenario
			}
			return family.Fallback
		},
		Wants: []family.Rule[P]{{Name: "not the corner", Holds: func(_ family.Target, p P) bool {
			corner, isGrid := any(p).(grid)
			return !isGrid || corner != grid{5, 5}
		}}},
		Starts: func(family.Target) []P { return []P{start} },
		Plan:   func(_ kernels.Device, r plan.Request, p P) (plan.Plan, error) { return planner(r, p) },
	}))
}

type (
	grid struct {
		A int `values:"0,1,2,3,4,5"`
		B int `values:"0,1,2,3,4,5"`
	}
	plain struct {
		A int `values:"0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"`
		B int `values:"0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"`
	}
	faulty struct {
		Fault int `values:"0,1,2,3,4,5,6,7,8"`
	}
	either struct {
		Second int `values:"0,1"`
	}
	single struct {
		Only int `values:"0"`
	}
)

const ladderSummit = "ladder A=4 B=1"

// climb is the work of a ladder variant. A step away from the summit costs at least 80 µs, so
// that a busy host's delay between launches does not hide it.
func climb(p grid) int { return 1 + 8*(max(p.A-4, 4-p.A)+max(p.B-1, 1-p.B)) }

// luckEnds is a file in BLASTUNE_HOME. Once it exists, the lucky variant is slow.
func luckEnds() string { return filepath.Join(os.Getenv("BLASTUNE_HOME"), "luck-ends") }

func registerTestFamilies() {
	for _, f := range registry.All() {
		f.Op, f.Also = "retired", nil
	}
	registerTiles()
	register("ladder", ladderLength, compositeLength-1, grid{0, 5}, func(r plan.Request, p grid) (plan.Plan, error) {
		return dawdle(r, climb(p), sound)
	})
	register("faulty", faultsLength, faultsLength, faulty{sound}, func(r plan.Request, p faulty) (plan.Plan, error) {
		work := map[int]int{sound: 30, quick: 6}[p.Fault]
		if p.Fault == glacial && r.Shape.N() == faultsLength {
			work = 6000
		}
		return dawdle(r, work, p.Fault)
	})
	register("lucky", luckyLength, luckyLength, either{}, func(r plan.Request, p either) (plan.Plan, error) {
		if _, err := os.Stat(luckEnds()); err == nil {
			return dawdle(r, 10+30*p.Second, sound)
		}
		return dawdle(r, 10-9*p.Second, sound)
	})
	register("broken", brokenLength, brokenLength, single{}, func(r plan.Request, _ single) (plan.Plan, error) {
		return dawdle(r, 0, wrong)
	})
	register("flat", flatLength, flatLength, plain{}, func(r plan.Request, p plain) (plan.Plan, error) {
		return dawdle(r, 1+min(p.A+p.B, 1)*8, sound)
	})
	register("incumbent", challengerLength, challengerLength, either{}, func(r plan.Request, _ either) (plan.Plan, error) {
		return dawdle(r, 8, sound)
	})
	register("upstart", challengerLength, challengerLength, either{}, func(r plan.Request, p either) (plan.Plan, error) {
		return dawdle(r, 16-15*p.Second, sound)
	})
	register("endless", endlessLength, endlessLength, single{}, func(r plan.Request, _ single) (plan.Plan, error) {
		return dawdle(r, 0, map[int]int{endlessLength: hangs}[r.Shape.N()])
	})
	register("halves", compositeLength, compositeLength, single{}, planHalves)
}

func planHalves(r plan.Request, _ single) (p plan.Plan, _ error) {
	half := r.Shape.N() / 2
	for i, n := range []int{half, r.Shape.N() - half} {
		call := plan.SubCall{Problem: axpyOf(n), Scalars: []plan.Scalar{r.Scalar(0)}}
		for operand, layout := range r.Layouts[:2] {
			call.Operands = append(call.Operands, plan.View{Ref: r.Operand(operand).At(i * half * layout.Stride), Stride: layout.Stride})
		}
		p.Steps = append(p.Steps, call)
	}
	return p, nil
}
