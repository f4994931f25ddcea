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

// The family runs on no CPU and supplies no default, so other tests seldom meet it. Its loop can end after
// any step. It fetches two iterations ahead, and has a loop of its own for full ones, which needs a K of at least 24.
// At an odd K the rows of A are unaligned.
// A K-major operand is transposed on its way to local memory; the four forms make A, B, both or neither K-major.
func TestPipelinedGemmIsCleanUnderOclgrindAtEveryRemainderOfK(t *testing.T) {
	if rerunOnOclgrind(t) {
		return
	}
	runtime.LockOSThread()
	run := oracle.OnEngine(newEngine(t, cltest.Queue(t, 0)), gemm.Pipelined.Variant(params.Config{
		"TileM": 64, "TileN": 64, "Schedule": 2, "GroupsPerUnit": 2, "RasterGroup": 8, "Filler": 56, "FromBottom": 1, "FromRight": 1,
	}))
	for form, ks := range map[kernels.Form][]int{
		0: {1, 3, 5, 7, 8, 24, 32, 38, 49}, kernels.TransA | kernels.TransB: {2, 4, 6, 9, 22, 46},
		kernels.TransA: {1, 8, 15, 24, 38, 39}, kernels.TransB: {1, 15, 24, 38},
	} {
		for _, k := range ks {
			c := oracle.Plain(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F64, Form: form, Shape: kernels.MNK(64, 66, k)}, oracle.Integers)
			c.Unguarded = true
			cltest.Check(t, simulateOne(run, func() oracle.Case { return c }))
		}
	}
}
