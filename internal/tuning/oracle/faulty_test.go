package oracle_test

import (
	_ "embed"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

//go:embed testdata/faulty.cl
var faultySource string

// The faults that screening must find, and those that only the awkward cases show.
var (
	plainFaults = strings.Fields(`NOTHING_DONE LAST_ELEMENT_DROPPED EDGE_TILE_DROPPED LAST_TERM_DROPPED REMAINDER_DROPPED
		TERM_PAST_THE_END ONE_TERM_TWICE INDICES_SWAPPED NEIGHBOURS_SWAPPED SIGN_FLIPPED_ONCE LEADING_DIMENSION_IGNORED
		ALPHA_IGNORED BETA_IGNORED BETA_TAKEN_AS_ZERO BETA_TWICE READS_OUTPUT_AT_ZERO_BETA PADDING_TIMES_ZERO
		TF32_OPERANDS TF32_IN_ONE_COLUMN HALF_OPERANDS HALF_ACCUMULATION HALF_RESULT SLIGHTLY_OFF ROW_PAST_THE_END
		COLUMN_PAST_THE_END WRITE_PAST_THE_END ADD_PAST_THE_END WRITE_BEFORE_THE_START WRITE_BETWEEN_ROWS WRITE_PAST_AN_INPUT`)
	awkwardFaults = strings.Fields(`WRONG_ONLY_AT_33_17_65 OFFSET_ROUNDED_DOWN READS_INPUTS_AT_ZERO_ALPHA EMPTY_DEPTH_SKIPPED`)
	allFaults     = slices.Concat([]string{"NONE"}, plainFaults, awkwardFaults)
)

var sgemm = kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(192, 160, 128)}

// faultyGemm gives a queue on PoCL, and a way to run the kernel of testdata/faulty.cl there.
func faultyGemm(t *testing.T) (*cl.Queue, func(kernel, fault string) oracle.Enqueuer) {
	device, _ := cltest.PoCL(t)
	q := cltest.QueueOn(t, cltest.Own(cl.NewContext(device))(t), 0, 0)
	source := "enum {" + strings.Join(allFaults, ", ") + "};\n" + faultySource
	program := cltest.Own(q.Context().BuildProgram(source, "-w"))(t)
	return q, func(name, fault string) oracle.Enqueuer {
		kernel := cltest.Own(program.NewKernel(name))(t)
		return func(c *engine.Call) error {
			number := func(n int) cl.Arg { return cl.ScalarArg(int32(n)) }
			s := c.Shape
			args := []cl.Arg{
				number(slices.Index(allFaults, fault)), number(s.M()), number(s.N()), number(s.K()),
				cl.ScalarArg(float32(real(c.Scalars[0]))), cl.ScalarArg(float32(real(c.Scalars[1]))),
			}
			for _, o := range c.Operands[:3] {
				args = append(args, cl.BufferArg(o.Buffer), number(o.Offset), number(o.Stride))
			}
			return q.Launch(kernel, cl.Range{Dims: 2, Global: [3]int{s.M()&^3 + 4, s.N()&^3 + 4}, Local: [3]int{4, 4}}, args, nil, nil)
		}
	}
}

func TestBrokenKernelsAreRejected(t *testing.T) {
	q, gemm := faultyGemm(t)
	screening, awkward := oracle.Screening(sgemm), oracle.Awkward(sgemm)
	if report, err := oracle.Check(oracle.OnDevice(q, gemm("gemm", "NONE")), slices.Concat(screening, awkward)...); err != nil {
		t.Fatalf("the kernel without a fault: %v", err)
	} else if report.Cases != len(screening)+len(awkward) || report.RelativeError <= 0 || report.RelativeError > 1e-5 {
		t.Errorf("the kernel without a fault: %+v", report)
	}
	rejects := func(kernel, fault string, cases []oracle.Case) {
		_, err := oracle.Check(oracle.OnDevice(q, gemm(kernel, fault)), cases...)
		if t.Logf("%s %s: %v", kernel, fault, err); !errors.Is(err, oracle.ErrWrong) {
			t.Errorf("%s with the fault %s is not rejected: %v", kernel, fault, err)
		}
	}
	rejects("racy", "NONE", screening)
	for _, fault := range plainFaults {
		rejects("gemm", fault, screening)
	}
	for _, fault := range awkwardFaults {
		rejects("gemm", fault, awkward)
	}
}

func TestResidentRejectsFaultsBeforeAndAfterARightResult(t *testing.T) {
	q, gemm := faultyGemm(t)
	e := newEngine(t, q)
	for _, fault := range []string{"ONE_TERM_TWICE", "NEIGHBOURS_SWAPPED", "NOTHING_DONE", "ADD_PAST_THE_END", "WRITE_BEFORE_THE_START", "WRITE_PAST_AN_INPUT"} {
		for _, rightRuns := range []int{0, 2} {
			r := cltest.Own(oracle.NewResident(e, oracle.Plain(sgemm, oracle.Integers)))(t)
			for range rightRuns {
				if report, err := r.Check(gemm("gemm", "NONE")); err != nil || report.Cases != 1 {
					t.Fatalf("a right run: %+v, %v", report, err)
				}
			}
			if _, err := r.Check(gemm("gemm", fault)); !errors.Is(err, oracle.ErrWrong) {
				t.Errorf("%s after %d right runs: %v", fault, rightRuns, err)
			}
		}
	}
}

// A device that is consistently wrong agrees with itself, but never with the host.
func TestAWrongKernelIsNoReference(t *testing.T) {
	q, gemm := faultyGemm(t)
	r := cltest.Own(oracle.NewResident(newEngine(t, q), oracle.Plain(sgemm, oracle.Integers)))(t)
	for range 2 {
		if _, err := r.Check(gemm("gemm", "ONE_TERM_TWICE")); err == nil || !strings.Contains(err.Error(), "c[96,53] is") {
			t.Errorf("the error does not name the element: %v", err)
		}
	}
	if _, err := r.Check(gemm("gemm", "NONE")); err != nil {
		t.Errorf("a right run after wrong ones: %v", err)
	}
}
