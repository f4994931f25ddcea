package oracle_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// withoutPTX restates a kernel's few lines of assembly for PoCL, whose work-groups run to
// their end on threads, and so may wait for each other too.
func withoutPTX(text string) family.Literal {
	const standIns = `#define WITHOUT_PTX
#define acquire(p) atomic_add(p, 0)
#define FENCE() __sync_synchronize()
#define NAP(nanoseconds)
#define SHUFFLE(to, from, k) if (id == k) word = from; barrier(CLK_LOCAL_MEM_FENCE); to = word; barrier(CLK_LOCAL_MEM_FENCE)
`
	edits := strings.NewReplacer(
		`asm volatile("membar.gl;" ::: "memory")`, "FENCE()",
		// PoCL is slow to compile an unrolled loop of barriers.
		"#pragma unroll 8", "",
		// It miscompiles a return before a barrier, so every group goes on, with nothing to do.
		"if (alone) return;", "",
		"if (!last) return;", "",
		"get_num_groups(0), shared);\n  if (first) {\n    result", "last && !alone ? get_num_groups(0) : 0, shared);\n  if (first && last) {\n    if (!alone) result",
	)
	return family.Literal(standIns + edits.Replace(text))
}

func TestKernelsWhoseGroupsCooperateAreRightOnPoCL(t *testing.T) {
	device, _ := cltest.PoCL(t)
	e := newEngine(t, cltest.QueueOn(t, cltest.Own(cl.NewContext(device))(t), 0, 0))
	d := e.Device()
	d.CPU, d.PTX = false, 80
	run := oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
		steps, err := registry.Plan(d, e.Request(c), registry.Defaults(d, c.Problem)[0])
		cltest.Check(t, err)
		if len(steps.Steps) > 1 {
			t.Fatalf("%s takes %d launches", c.Problem, len(steps.Steps))
		}
		for i, step := range steps.Steps {
			launch, _ := step.(plan.Launch)
			text, err := launch.Source.Text()
			cltest.Check(t, err)
			launch.Source = withoutPTX(text)
			steps.Steps[i] = launch
		}
		prepared, err := e.PreparePlan(steps)
		cltest.Check(t, err)
		return e.Run(prepared, c, engine.Sync{})
	})
	random := rand.New(rand.NewPCG(1, 0))
	cases := oracle.Screening(formsOf(kernels.Iamax, kernels.C64, 1)[0])
	for _, op := range []kernels.Op{kernels.Trsv, kernels.Tbsv, kernels.Tpsv} {
		problems := formsOf(op, kernels.C64, 1)
		for _, p := range problems {
			cases = append(cases, oracle.Random(p, 150, random))
		}
		cases = append(cases, oracle.Awkward(pick(random, problems))...)
	}
	_, err := oracle.Check(run, cases...)
	cltest.Check(t, err)
}
