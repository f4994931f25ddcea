package oracle_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

func TestAKernelThatReadsBF16AsF16IsRejected(t *testing.T) {
	e := newEngine(t, cltest.Queue(t, 0))
	p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.BF16, Shape: kernels.MNK(64, 64, 64)}
	for _, runAs := range []kernels.Precision{kernels.BF16, kernels.F16} {
		run := oracle.OnDevice(e.Queue(), func(c *engine.Call) error {
			c.Precision = runAs
			prepared, err := e.Choose(e.Request(c))
			if err != nil {
				return err
			}
			return e.Run(prepared, c, engine.Sync{})
		})
		for _, c := range oracle.Screening(p) {
			report, err := oracle.Check(run, c)
			if right := runAs == p.Precision; right && report.Cases != 1 || !right && !errors.Is(err, oracle.ErrWrong) {
				t.Errorf("%s run as %s: %v", c, runAs, err)
			}
		}
	}
}

// At this depth many sums are too large for bf16 to hold exactly.
func TestRoundedIntegersHideNoWrongElement(t *testing.T) {
	c := oracle.Plain(kernels.Problem{Op: kernels.Gemm, Precision: kernels.BF16, Shape: kernels.MNK(5, 16, 40001)}, oracle.Integers)
	c.Beta = -3
	if _, err := oracle.Check(gemmIn(inF32), c); err != nil {
		t.Fatal(err)
	}
	for col := range 4 {
		_, err := oracle.Check(func(call *oracle.Call) error {
			err, out := gemmIn(inF32)(call), &call.Operands[2]
			out.Set(0, 1, col, out.At(0, 1, col)*1.25)
			return err
		}, c)
		if !errors.Is(err, oracle.ErrWrong) {
			t.Errorf("a wrong element in column %d: %v", col, err)
		}
	}
}

var codecTemplates = family.NewTemplates(fstest.MapFS{"convert.cl": {Data: []byte(`{{template "arith.cl" .}}
__kernel void convert(__global float* values, __global elem* stored) {
  const size_t i = get_global_id(0) * VW;
  VSTORE(*(__global vec*)(values + i), stored + i);
  *(__global vec*)(values + i) = VLOAD(stored + i);
}`)}})

func TestKernelsRoundBF16AsTheHostDoes(t *testing.T) {
	q := cltest.Queue(t, 0)
	// Ties to either side, their neighbours, an overflow, and NaNs that a carry would spoil.
	bits := []uint32{
		0x3f808000, 0x3f818000, 0x3f808001, 0x3f807fff, 0xbf818000, 0x80000000, 0x7f7fffff, 0x7f7f7fff,
		0x7f800000, 0xff800000, 0x7f800001, 0x7fffffff, 0xffffffff, 0x7fc00000, 0x3fffffff, 0x00808000,
	}
	for _, arith := range []family.Arith{{Precision: kernels.BF16, Width: 1}, {Precision: kernels.BF16, Width: 4, Aligned: true}} {
		source, err := family.Source(codecTemplates, "convert.cl", arith).Text()
		cltest.Check(t, err)
		kernel := cltest.Own(cltest.Own(q.Context().BuildProgram(source, ""))(t).NewKernel("convert"))(t)
		got := slices.Clone(bits)
		values := cltest.Own(q.Context().NewBufferFrom(cl.ReadWrite, cl.Bytes(got)))(t)
		stored := cltest.Own(q.Context().NewBuffer(cl.ReadWrite, 2*len(bits)))(t)
		items := cl.Range{Dims: 1, Global: [3]int{len(bits) / arith.Width}, Local: [3]int{1}}
		cltest.Check(t, q.Launch(kernel, items, []cl.Arg{cl.BufferArg(values), cl.BufferArg(stored)}, nil, nil))
		cltest.Check(t, q.Read(values, 0, cl.Bytes(got), nil))
		for i, in := range bits {
			have, want := float64(math.Float32frombits(got[i])), dtype.BF16.Round(float64(math.Float32frombits(in)))
			if math.Float64bits(have) != math.Float64bits(want) && (!math.IsNaN(have) || !math.IsNaN(want)) {
				t.Errorf("width %d: %#x became %g, want %g", arith.Width, in, have, want)
			}
		}
	}
}
