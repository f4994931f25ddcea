package oracle_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

func problemOf(t *testing.T, text string) kernels.Problem {
	t.Helper()
	p, err := kernels.ParseProblem(text)
	cltest.Check(t, err)
	return p
}

func TestDefaultsAreRightInMixedFusedAndHalfProblems(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	for _, text := range []string{
		"gemm f16 256x256x256 NT+bias-per-col+gelu batch 2", "gemm f32-bf16-f32 8x1024x1024 NT+bias-per-row+silu",
		"gemm f64 256x256x256 TN+relu", "gemm f32-f16-f32 1x512x512 NN+bias-per-col+relu", "gemm c64 512x1x512 CT",
		"gemm f32 256x256x256 split-f16", "gemv bf16 512x512 T+bias-per-row+gelu", "dot bf16 4096", "had f16 4096",
	} {
		p := problemOf(t, text)
		cases := slices.Concat(oracle.Screening(p), oracle.Awkward(p))
		if report, err := oracle.Check(oracle.OnEngine(e, registry.Defaults(e.Device(), p)[0]), cases...); err != nil || report.Cases < len(cases)*3/4 {
			t.Errorf("%s: %d of %d cases: %v", p, report.Cases, len(cases), err)
		}
	}
}

// Each fault runs real kernels, on calls that it has changed.
func TestWrongEpiloguesAndTypesAreRejected(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	run := func(c engine.Call) error {
		prepared, err := e.Choose(e.Request(&c))
		if err != nil {
			return err
		}
		return e.Run(prepared, &c, engine.Sync{})
	}
	// inTwoHalves adds the second half of K to the first, which it gives the form `first`.
	inTwoHalves := func(c engine.Call, first kernels.Form) error {
		s, second := c.Shape, c
		c.Form, c.Shape = first, kernels.MNK(s.M(), s.N(), s.K()/2)
		second.Shape, second.Scalars[1] = kernels.MNK(s.M(), s.N(), s.K()-s.K()/2), 1
		second.Operands[0].Offset += s.K() / 2
		second.Operands[1].Offset += s.K() / 2 * c.Operands[1].Stride
		return errors.Join(run(c), run(second))
	}
	const fused = "gemm f32 64x64x64 NN+bias-per-col+gelu"
	for _, test := range []struct {
		name, problem string
		right         bool
		run           func(engine.Call) error
	}{
		{name: "K in two halves", problem: fused, right: true, run: func(c engine.Call) error { return inTwoHalves(c, 0) }},
		{name: "a partial sum activated", problem: fused, run: func(c engine.Call) error { return inTwoHalves(c, kernels.GELU) }},
		{name: "the bias added twice", problem: fused, run: func(c engine.Call) error { return inTwoHalves(c, kernels.BiasPerCol) }},
		{name: "the bias dropped", problem: fused, run: func(c engine.Call) error { c.Form = kernels.GELU; return run(c) }},
		{name: "the activation dropped", problem: fused, run: func(c engine.Call) error { c.Form = kernels.BiasPerCol; return run(c) }},
		{name: "SiLU for GELU", problem: fused, run: func(c engine.Call) error { c.Form ^= kernels.GELU | kernels.SiLU; return run(c) }},
		{name: "bf16 weights as they are", problem: "gemv bf16-f32-f32 64x64", right: true, run: run},
		{name: "bf16 weights read as f16", problem: "gemv bf16-f32-f32 64x64", run: func(c engine.Call) error { c.Precision = "f16-f32-f32"; return run(c) }},
	} {
		for _, c := range oracle.Screening(problemOf(t, test.problem)) {
			report, err := oracle.Check(oracle.OnDevice(e.Queue(), func(c *engine.Call) error { return test.run(*c) }), c)
			if test.right && report.Cases != 1 || !test.right && !errors.Is(err, oracle.ErrWrong) {
				t.Errorf("%s: %s: %v", test.name, c, err)
			}
		}
	}
}

// splitModel computes an f32 gemm on the host, as three products of f16 parts.
type splitModel struct {
	// The faults: no scaling, one scale for a whole matrix, a product left out, no
	// fallback for infinities, and no scaling of subnormal rows.
	unscaled, oneScale, twoProducts, splitsInfinity, clampsScale bool
}

// split gives the exponent that scales a row or column, and its two parts.
func (m splitModel) split(line []float64, largest float64) (exponent int, high, low []float64) {
	if !m.unscaled {
		_, exponent = math.Frexp(largest)
		exponent = 15 - exponent
	}
	if m.clampsScale {
		exponent = min(exponent, 110)
	}
	for _, v := range line {
		v = math.Ldexp(v, exponent)
		high, low = append(high, dtype.F16.Round(v)), append(low, dtype.F16.Round(v-dtype.F16.Round(v)))
	}
	return exponent, high, low
}

func (m splitModel) run(c *oracle.Call) error {
	s, out := c.Shape, &c.Operands[2]
	type parts struct {
		exponent         int
		whole, high, low []float64
	}
	strict, lines := false, [2][]parts{make([]parts, s.M()), make([]parts, s.N())}
	for operand, list := range lines {
		largest := make([]float64, len(list))
		for i := range list {
			for k := range s.K() {
				v := real(c.Operands[operand].At(0, []int{i, k}[operand], []int{k, i}[operand]))
				list[i].whole, largest[i] = append(list[i].whole, v), max(largest[i], math.Abs(v))
				strict = strict || math.IsInf(v, 0) && !m.splitsInfinity
			}
		}
		for i := range list {
			if m.oneScale {
				largest[i] = slices.Max(largest)
			}
			list[i].exponent, list[i].high, list[i].low = m.split(list[i].whole, largest[i])
		}
	}
	for i, a := range lines[0] {
		for j, b := range lines[1] {
			var sum float32
			for k := range s.K() {
				switch {
				case strict:
					sum += float32(math.Ldexp(a.whole[k]*b.whole[k], a.exponent+b.exponent))
				case m.twoProducts:
					sum += float32(a.high[k]*b.high[k] + a.high[k]*b.low[k])
				default:
					sum += float32(a.high[k]*b.high[k] + a.high[k]*b.low[k] + a.low[k]*b.high[k])
				}
			}
			out.Set(0, i, j, complex(real(c.Scalars[0])*math.Ldexp(float64(sum), -a.exponent-b.exponent), 0))
		}
	}
	return nil
}

func TestSplitF16IsHeldToItsBound(t *testing.T) {
	hard := slices.DeleteFunc(oracle.Awkward(problemOf(t, "gemm f32 64x64x64 split-f16")), func(c oracle.Case) bool { return c.Data <= oracle.Mantissas })
	if report, err := oracle.Check(splitModel{}.run, hard...); err != nil || report.Cases != 10 {
		t.Fatalf("a right model passed %d cases: %v", report.Cases, err)
	}
	for _, fault := range []struct {
		model splitModel
		data  oracle.Data
	}{
		{splitModel{unscaled: true}, oracle.BadlyScaled}, {splitModel{unscaled: true}, oracle.Graded}, {splitModel{oneScale: true}, oracle.BadlyScaled},
		{splitModel{twoProducts: true}, oracle.Cancelling}, {splitModel{twoProducts: true}, oracle.BadlyScaled},
		{splitModel{clampsScale: true}, oracle.Subnormal}, {splitModel{splitsInfinity: true}, oracle.Infinite},
	} {
		c := hard[slices.IndexFunc(hard, func(c oracle.Case) bool { return c.Data == fault.data })]
		if _, err := oracle.Check(fault.model.run, c); !errors.Is(err, oracle.ErrWrong) {
			t.Errorf("%+v is not rejected on %s: %v", fault.model, c, err)
		}
	}
}
