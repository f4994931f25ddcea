package engine_test

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

var groupLimits = []int{32, 64, 128}

// cube gives a routine's problem in its first precision and plainest form.
func cube(op kernels.Op, edge int) kernels.Problem {
	p := kernels.Problem{Op: op, Precision: op.Precisions()[0], Shape: kernels.ShapeOf(slices.Repeat([]int{edge}, op.Rank())...)}
	if slices.Contains(op.Precisions(), kernels.F32) {
		p.Precision = kernels.F32
	}
	if p.Validate() != nil {
		p.Form = kernels.Upper
	}
	return p
}

// Each kernel is compiled anew for each limit, so it takes BLASTUNE_TEST_FULL to run every routine.
func TestKernelsWithLowerWorkGroupLimits(t *testing.T) {
	quick := map[int][]kernels.Op{32: {kernels.Gemm}, 64: {kernels.Gemm, kernels.Dot}, 128: {kernels.Gemm, kernels.Gemv}}
	for _, limit := range groupLimits {
		t.Run(strconv.Itoa(limit), func(t *testing.T) {
			e := newEngine(t, onPoCL(t), engine.Options{Scratch: plan.DefaultScratch})
			e.ActAsGPU(limit)
			run := oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
				p, err := e.Choose(e.Request(c))
				if err != nil {
					return err
				}
				if f, _ := registry.Lookup(p.Variant.Family); p.LargestGroup() > limit || f.Fit(e.Device(), c.Problem) < family.Good {
					t.Errorf("%s is served by %s, with work-groups of %d", c.Problem, p.Variant, p.LargestGroup())
				}
				cltest.Check(t, oracle.PoisonScratch(e, p))
				return e.Run(p, c, engine.Sync{})
			})
			ops, full := quick[limit], os.Getenv("BLASTUNE_TEST_FULL") != ""
			if full {
				ops = kernels.Ops()
			}
			for _, op := range ops {
				cases := []oracle.Case{oracle.Plain(cube(op, 300), oracle.Integers)}
				if full {
					cases = append(cases, oracle.Screening(cube(op, 300))...)
				}
				if report, err := oracle.Check(run, cases...); err != nil || report.Cases == 0 {
					t.Errorf("%s, after %d cases: %v", op, report.Cases, err)
				}
			}
			if warnings := e.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings: %v", warnings)
			}
		})
	}
}

func TestEveryRoutineHasAGPUDefaultForSmallWorkGroups(t *testing.T) {
	for _, limit := range groupLimits {
		d := kernels.Device{Identity: kernels.Identity{ComputeUnits: 16}, MaxWorkGroup: limit, LocalMemory: 32 << 10, VectorSize: 4, FP64: true}
		for _, op := range kernels.Ops() {
			for _, precision := range op.Precisions() {
				for _, edge := range []int{3, 300, 3000} {
					p := cube(op, edge)
					p.Precision = precision
					variants := registry.Defaults(d, p)
					if len(variants) == 0 {
						t.Fatalf("%s has no default for work-groups of %d", p, limit)
					}
					if f, _ := registry.Lookup(variants[0].Family); f.Fit(d, p) < family.Good {
						t.Errorf("%s falls back on %s for work-groups of %d", p, f.Name, limit)
					}
					steps, err := registry.Plan(d, plan.Dense(p), variants[0])
					cltest.Check(t, err)
					for _, step := range steps.Steps {
						if l, ok := step.(plan.Launch); ok && l.Local[0]*max(l.Local[1], 1)*max(l.Local[2], 1) > limit {
							t.Errorf("%s: kernel %s has work-groups of %v, over %d", p, l.Kernel, l.Local, limit)
						}
					}
				}
			}
		}
	}
}
