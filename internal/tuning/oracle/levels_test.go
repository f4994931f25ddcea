package oracle_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// formsOf lists a routine's problems of one precision and shape in every form.
func formsOf(op kernels.Op, precision kernels.Precision, edge int) (problems []kernels.Problem) {
	p := kernels.Problem{Op: op, Precision: precision, Shape: kernels.ShapeOf(slices.Repeat([]int{edge}, op.Rank())...)}
	for p.Form = range op.Forms(precision) + 1 {
		if p.Validate() == nil {
			problems = append(problems, p)
		}
	}
	return problems
}

// eachForm checks the best start of each tuned family of levels 1 and 2 at one precision,
// in up to most random forms of each routine. BLASTUNE_TEST_SEED changes the cases.
func eachForm(t *testing.T, precision kernels.Precision, most int, cases func(kernels.Problem, *rand.Rand) []oracle.Case) {
	q := cltest.Queue(t, 0)
	withScratch := newEngine(t, q)
	withoutScratch, err := engine.New(q, engine.Options{})
	cltest.Check(t, err)
	defer withoutScratch.Close()
	d, random := withScratch.Device(), rand.New(rand.NewPCG(uint64(setting(t, "BLASTUNE_TEST_SEED", 1)), 0))
	for _, op := range slices.DeleteFunc(kernels.Ops(), func(op kernels.Op) bool { return op.Level() == 3 }) {
		problems := formsOf(op, precision, 1000)
		random.Shuffle(len(problems), func(i, j int) { problems[i], problems[j] = problems[j], problems[i] })
		for _, p := range problems[:min(most, len(problems))] {
			for _, f := range registry.For(d, p, family.Good) {
				v := f.Variant(f.Starts(d, p)[0])
				report, err := oracle.Check(oracle.OnEngine(withScratch, v), cases(p, random)...)
				if err == nil && report.Cases == 0 {
					err = errors.New("it declined every case")
				}
				if err == nil && slices.Contains(needScratch, op) {
					_, err = oracle.Check(oracle.OnEngine(withoutScratch, v), cases(p, random)...)
				}
				if err != nil {
					t.Errorf("%s, %s: %v", p, v, err)
				}
			}
		}
	}
}

// needScratch holds a routine for each plan that changes when there is no scratch memory.
var needScratch = []kernels.Op{kernels.Dot, kernels.Gemv, kernels.Spmv, kernels.Tpmv}

func TestLevels1And2InEveryForm(t *testing.T) {
	eachForm(t, kernels.C128, math.MaxInt, func(p kernels.Problem, random *rand.Rand) []oracle.Case {
		awkward := oracle.Awkward(p)
		cases := []oracle.Case{oracle.Random(p, 40, random), oracle.Random(p, []int{1: 100000, 2: 700}[p.Op.Level()], random)}
		for range 8 {
			cases = append(cases, pick(random, awkward))
		}
		return cases
	})
}

// Oclgrind runs what a GPU would.
func TestLevels1And2AreCleanUnderOclgrind(t *testing.T) {
	if rerunOnOclgrind(t) {
		return
	}
	eachForm(t, kernels.C64, 2, func(p kernels.Problem, random *rand.Rand) []oracle.Case {
		c := oracle.Random(p, []int{1: 3000, 2: 70}[p.Op.Level()], random)
		c.Unguarded = true
		return []oracle.Case{c}
	})
}

func TestSdsdotKeepsItsDigitsWithoutDoublePrecision(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	d, p := e.Device(), formsOf(kernels.Sdsdot, kernels.F32, 100003)[0]
	d.FP64 = false
	run := oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
		steps, err := registry.Plan(d, e.Request(c), registry.Defaults(d, p)[0])
		cltest.Check(t, err)
		launch, _ := steps.Steps[0].(plan.Launch)
		if text, _ := launch.Source.Text(); strings.Contains(text, "double") {
			t.Fatalf("the source needs double precision:\n%s", text)
		}
		prepared, err := e.PreparePlan(steps)
		cltest.Check(t, err)
		return e.Run(prepared, c, engine.Sync{})
	})
	_, err := oracle.Check(run, append(oracle.Awkward(p), oracle.Plain(p, oracle.Mantissas))...)
	cltest.Check(t, err)
	if p.Op = kernels.Dsdot; !errors.Is(d.Supports(p), kernels.ErrUnsupported) {
		t.Error("dsdot is not refused")
	}
}

// A CPU writes outputs this large past its caches, if they are aligned.
func TestLargeUnreadOutputsAreRight(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	for offset, op := range []kernels.Op{kernels.Had, kernels.Copy} {
		c := oracle.Plain(formsOf(op, kernels.C128, 1<<20+3)[0], oracle.Integers)
		c.Beta, c.Layouts[1].Offset = 0, offset
		_, err := oracle.Check(oracle.OnEngine(e, kernels.Variant{}), c)
		cltest.Check(t, err)
	}
}
