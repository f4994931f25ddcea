package oracle_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// underOclgrind runs the test again on Oclgrind, and gives its output and Oclgrind's
// log. Oclgrind cannot execute what its optimiser makes of restrict.
func underOclgrind(t *testing.T, more ...string) (output, log string) {
	env, findings := cltest.OclgrindEnv(t)
	env = append(env, "OCLGRIND_BUILD_OPTIONS=-w -Drestrict=", "OCLGRIND_MAX_ERRORS=20", "BLASTUNE_TEST_DRIVER=")
	return cltest.Rerun(t, append(env, more...)...), findings()
}

// rerunOnOclgrind runs the test in a child on Oclgrind, and fails it if Oclgrind logs a fault.
// In that child it reports false, and the test goes on.
func rerunOnOclgrind(t *testing.T, env ...string) (done bool) {
	t.Helper()
	if cltest.InChild(t) {
		return false
	}
	output, log := underOclgrind(t, env...)
	if t.Log(output); log != "" {
		t.Errorf("Oclgrind found faults:\n%s", log)
	}
	return true
}

// trackUninitialised works only on unoptimised code, which is ten times as slow.
var trackUninitialised = []string{"OCLGRIND_UNINITIALIZED=1", "OCLGRIND_BUILD_OPTIONS=-w -cl-opt-disable -Dalways_inline=noinline"}

func TestRandomVariantsAreCleanUnderOclgrind(t *testing.T) {
	t.Run("accesses", func(t *testing.T) {
		simulate(t, anyVariant, effort{[]int{1: 5000, 2: 140, 3: 140}, 50000})
	})
	t.Run("initialisation", func(t *testing.T) {
		simulate(t, keepsVectorsWhole, effort{[]int{1: 500, 2: 40, 3: 40}, 5000}, append(trackUninitialised, "OCLGRIND_DATA_RACES=0")...)
	})
}

// These kernels are all that most GPUs get, and a random draw seldom meets them.
func TestPortableGemmDefaultsAreCleanUnderOclgrind(t *testing.T) {
	if rerunOnOclgrind(t) {
		return
	}
	runtime.LockOSThread()
	e := newEngine(t, cltest.Queue(t, 0))
	p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(9, 68, 132)}
	for _, config := range gemm.Tiled.Starts(e.Device(), p) {
		c := oracle.Plain(p, oracle.Integers)
		c.Unguarded = true
		cltest.Check(t, simulateOne(oracle.OnEngine(e, gemm.Tiled.Variant(config)), func() oracle.Case { return c }))
	}
}

// narrowing matches the swizzles that take a part of a vector: a half, or a complex
// element. Those that only reorder lanes begin with s00, s10 or s11.
var narrowing = regexp.MustCompile(`\.(s13|s[2468ace][0-9a-f]|(even|odd|lo|hi)\b)`)

// keepsVectorsWhole leaves out what crashes Oclgrind when it tracks initialisation.
func keepsVectorsWhole(v drawn) bool {
	p, err := registry.Plan(v.device, plan.Dense(v.Problem), v.variant)
	return err == nil && !slices.ContainsFunc(p.Steps, func(s plan.Step) bool {
		if call, ok := s.(plan.SubCall); ok {
			byDefault, _ := registry.Default(v.device, call.Problem)
			return !keepsVectorsWhole(drawn{Problem: call.Problem, variant: byDefault, device: v.device})
		}
		launch, _ := s.(plan.Launch)
		text, _ := launch.Source.Text() // compiling reports the error
		return narrowing.MatchString(text)
	})
}

// effort bounds the cases that a simulator gets.
type effort struct {
	longest []int // by BLAS level
	flops   float64
}

// draw gives a case that is long enough in M or N to span tiles, and thin otherwise.
func (e effort) draw(v drawn) oracle.Case {
	longest := e.longest[v.Op.Level()]
	for {
		c := oracle.Random(v.Problem, longest, v.random)
		c.Unguarded = true
		if max(c.Shape.M(), c.Shape.N()) > longest/4 && c.Flops() <= e.flops && (c.Op.Rank() < 3 || c.Shape.K() <= longest/3) {
			return c
		}
	}
}

// simulate gives each variant one case.
func simulate(t *testing.T, usable func(drawn) bool, cases effort, env ...string) {
	if rerunOnOclgrind(t, env...) {
		return
	}
	runtime.LockOSThread() // Oclgrind keeps its shadow memory by thread
	e := newEngine(t, cltest.Queue(t, 0))
	eachVariant(t, e, math.MaxInt, usable, func(v drawn) error {
		return simulateOne(oracle.OnEngine(e, v.variant), func() oracle.Case { return cases.draw(v) })
	})
}

// simulateOne runs the first case that the variant does not decline.
func simulateOne(run oracle.Executor, next func() oracle.Case) error {
	for range 100 {
		c := next()
		report, err := oracle.Check(run, c)
		// The log does not name the variant, so stop at the first that writes to it.
		if log, _ := os.ReadFile(os.Getenv("OCLGRIND_LOG")); len(log) > 0 {
			return fmt.Errorf("in %s Oclgrind found:\n%s", c, log)
		}
		if err != nil || report.Cases > 0 {
			return err
		}
	}
	return errors.New("the variant declined every case")
}

func TestOclgrindFindsFaults(t *testing.T) {
	if !cltest.InChild(t) {
		_, log := underOclgrind(t, trackUninitialised...)
		for _, want := range []string{"Invalid read", "data race", "Uninitialized"} {
			if !strings.Contains(log, want) {
				t.Errorf("the log lacks %q:\n%s", want, log)
			}
		}
		return
	}
	const source = `__kernel void faulty(__global float* p, int fault) {
	  __local float shared[2];
	  const int i = get_local_id(0);
	  if (fault == 0) p[i] = p[i + 2 * (i == 1)];
	  if (fault == 1) { shared[i] = i; p[i] = shared[1 - i]; }
	  if (fault == 2) { if (i == 0) shared[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); p[i] = shared[i]; }
	}`
	runtime.LockOSThread()
	q := cltest.Queue(t, 0)
	kernel, data := cltest.Kernel(t, q.Context(), source, "faulty"), cltest.Buffer(t, q.Context(), []float32{1, 2})
	for fault := range int32(3) {
		cltest.Check(t, q.Launch(kernel, cl.Range1D(2, 2), []cl.Arg{cl.BufferArg(data), cl.ScalarArg(fault)}, nil, nil))
		cltest.Check(t, q.Finish())
	}
}
