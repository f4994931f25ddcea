package verify_test

import (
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
	"github.com/blastune/blastune/internal/families"
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/internal/verify"
)

// underOclgrind runs the test again on Oclgrind, and gives its output and Oclgrind's
// log. Oclgrind cannot execute what its optimiser makes of restrict.
func underOclgrind(t *testing.T, more ...string) (output, log string) {
	env, findings := cltest.OclgrindEnv(t)
	env = append(env, "OCLGRIND_BUILD_OPTIONS=-w -Drestrict=", "OCLGRIND_MAX_ERRORS=20", "BLASTUNE_TEST_DRIVER=")
	return cltest.Rerun(t, append(env, more...)...), findings()
}

// trackUninitialised works only on unoptimised code, which is ten times as slow.
var trackUninitialised = []string{"OCLGRIND_UNINITIALIZED=1", "OCLGRIND_BUILD_OPTIONS=-w -cl-opt-disable -Dalways_inline=noinline"}

func TestRandomVariantsAreCleanUnderOclgrind(t *testing.T) {
	t.Run("accesses", func(t *testing.T) { simulate(t, math.MaxInt, anyVariant, 2, []int{1: 3000, 2: 80, 3: 40}) })
	t.Run("initialisation", func(t *testing.T) {
		simulate(t, 6, hasNoSwizzles, 1, []int{1: 500, 2: 40, 3: 20}, append(trackUninitialised, "OCLGRIND_DATA_RACES=0")...)
	})
}

var swizzle = regexp.MustCompile(`\.(s[0-9a-f]{2,}|even|odd|lo|hi)\b`)

// hasNoSwizzles leaves out what crashes Oclgrind when it tracks initialisation:
// picking several lanes of a vector, as all complex arithmetic does.
func hasNoSwizzles(v drawn) bool {
	p, err := families.Plan(v.device, plan.Dense(v.Problem), v.variant)
	return err == nil && !v.Precision.IsComplex() && !slices.ContainsFunc(p.Steps, func(s plan.Step) bool {
		launch, ok := s.(plan.Launch)
		if !ok {
			return false
		}
		text, _ := launch.Source.Text() // compiling reports the error
		return swizzle.MatchString(text)
	})
}

// simulate gives each variant some cases, with sizes up to the limit of its BLAS level.
func simulate(t *testing.T, variants int, usable func(drawn) bool, casesEach int, limits []int, env ...string) {
	if !cltest.InChild(t) {
		output, log := underOclgrind(t, env...)
		if t.Log(output); log != "" {
			t.Errorf("Oclgrind found faults:\n%s", log)
		}
		return
	}
	runtime.LockOSThread() // Oclgrind keeps its shadow memory by thread
	e := newEngine(t, cltest.Queue(t, 0))
	eachVariant(t, e, variants, usable, func(v drawn) error {
		var cases []verify.Case
		for range casesEach {
			c := verify.Random(v.Problem, limits[v.Op.Level()], v.random)
			c.Unguarded = true
			cases = append(cases, c)
		}
		_, err := verify.Check(verify.OnEngine(e, v.variant), cases...)
		// The log does not name the variant, so stop at the first that writes to it.
		if log, _ := os.ReadFile(os.Getenv("OCLGRIND_LOG")); len(log) > 0 {
			return fmt.Errorf("in one of %q Oclgrind found:\n%s", cases, log)
		}
		return err
	})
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
