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

// standIns restates the kernels' few lines of assembly for PoCL, whose work-groups run to
// their end on threads, and so may wait for each other too. A work-group is one warp.
const standIns = `#define WITHOUT_PTX
#define acquire(p) atomic_add(p, 0)
#define device_fence() __sync_synchronize()
#define sleep_for(nanoseconds)
uint shuffle_word(uint word, int lane, __local uint* spare) {
  spare[get_local_id(0)] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = spare[lane];
  barrier(CLK_LOCAL_MEM_FENCE);
  return word;
}
`

// editsForPoCL holds, for each kernel, pairs of a text and its replacement.
var editsForPoCL = map[string][][2]string{
	// PoCL is slow to compile an unrolled loop of barriers.
	"trsv": {{"#pragma unroll\n", "#pragma nounroll\n"}},
	// It miscompiles a return before a barrier, so every group goes on, with nothing to do.
	"reduce": {
		{`asm volatile("membar.gl;" ::: "memory")`, "device_fence()"},
		{"if (alone) return;", ""},
		{"if (!last) return;", ""},
		{"get_num_groups(0), shared);\n  if (first) {\n    result", "last && !alone ? get_num_groups(0) : 0, shared);\n  if (first && last) {\n    if (!alone) result"},
	},
}

func withoutPTX(t *testing.T, launch plan.Launch) family.Literal {
	text, err := launch.Source.Text()
	cltest.Check(t, err)
	for _, edit := range editsForPoCL[launch.Kernel] {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("kernel %s no longer holds %q", launch.Kernel, edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	return family.Literal(standIns + text)
}

func TestKernelsWhoseGroupsCooperateAreRightOnPoCL(t *testing.T) {
	device, _ := cltest.PoCL(t)
	e := newEngine(t, cltest.QueueOn(t, cltest.Own(cl.NewContext(device))(t), 0, 0))
	d := e.Device()
	d.CPU, d.PTX = false, 80
	run := oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
		v := registry.Defaults(d, c.Problem)[0]
		if c.Op != kernels.Iamax {
			v.Config["WorkGroup"] = 32
		}
		steps, err := registry.Plan(d, e.Request(c), v)
		cltest.Check(t, err)
		if len(steps.Steps) > 1 {
			t.Fatalf("%s takes %d launches", c.Problem, len(steps.Steps))
		}
		for i, step := range steps.Steps {
			launch, _ := step.(plan.Launch)
			launch.Source = withoutPTX(t, launch)
			steps.Steps[i] = launch
		}
		prepared, err := e.PreparePlan(steps)
		cltest.Check(t, err)
		cltest.Check(t, oracle.PoisonScratch(e, prepared))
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
