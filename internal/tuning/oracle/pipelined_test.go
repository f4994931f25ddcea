package oracle_test

import (
	"runtime"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// streamKPipelined is a variant of gemm-pipelined whose work-groups take several pieces of work.
func streamKPipelined(tileM, tileN int) kernels.Variant {
	return gemm.Pipelined.Variant(params.Config{
		"TileM": tileM, "TileN": tileN, "Schedule": 2, "GroupsPerUnit": 2, "RasterGroup": 8, "Filler": 56, "FromBottom": 1, "FromRight": 1,
	})
}

func dgemmCase(m, n, k int, form kernels.Form) oracle.Case {
	return oracle.Plain(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F64, Form: form, Shape: kernels.MNK(m, n, k)}, oracle.Integers)
}

// The family supplies no default, so other tests seldom meet it. Its loop can end after any
// step, and it loads whole tiles in another way than those at an edge.
func TestPipelinedGemmIsRightAtEveryDepth(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	for form, v := range map[kernels.Form]kernels.Variant{
		0:                               streamKPipelined(128, 128),
		kernels.TransA | kernels.TransB: streamKPipelined(64, 128),
	} {
		cases := []oracle.Case{dgemmCase(130, 258, 1002, form)}
		for k := 1; k <= 33; k++ {
			c := dgemmCase(130, 258, k, form)
			// The rows along K stay aligned when K is odd.
			if form == 0 {
				c.Layouts[0].Gap = k % 2
			} else {
				c.Layouts[1].Gap = k % 2
			}
			cases = append(cases, c)
		}
		if report, err := oracle.Check(oracle.OnEngine(e, v), cases...); err != nil || report.Cases != len(cases) {
			t.Errorf("%s ran %d of %d cases: %v", v, report.Cases, len(cases), err)
		}
	}
}

// It fetches two iterations ahead, and must not read beyond the matrices when it does.
func TestPipelinedGemmIsCleanUnderOclgrind(t *testing.T) {
	if !cltest.InChild(t) {
		if output, log := underOclgrind(t); log != "" {
			t.Errorf("Oclgrind found faults:\n%s\n%s", log, output)
		}
		return
	}
	runtime.LockOSThread()
	e := newEngine(t, cltest.Queue(t, 0))
	for _, c := range []oracle.Case{dgemmCase(64, 64, 32, 0), dgemmCase(64, 64, 22, kernels.TransA|kernels.TransB)} {
		c.Unguarded = true
		cltest.Check(t, simulateOne(oracle.OnEngine(e, streamKPipelined(64, 64)), func() oracle.Case { return c }))
	}
}
