package oracle

import (
	"math"
	"slices"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

func TestEveryRoutineHasAnOracle(t *testing.T) {
	for _, op := range kernels.Ops() {
		if routines[op].results == nil {
			t.Errorf("%s is not registered", op)
		}
	}
}

func TestAwkwardCasesCoverTheKnownTraps(t *testing.T) {
	has := func(op kernels.Op, what string, is func(Case) bool) {
		p := kernels.Problem{Op: op, Precision: kernels.F32, Shape: kernels.ShapeOf([]int{8, 8, 8}[:op.Rank()]...)}
		if !slices.ContainsFunc(Awkward(p), is) {
			t.Errorf("no %s case has %s", op, what)
		}
	}
	isNaN := func(c Case, operand int) bool { return math.IsNaN(real(c.initial(operand, 0).at(0, 0))) }
	has(kernels.Gemm, "the primes", func(c Case) bool { return c.Shape == kernels.MNK(33, 17, 65) })
	has(kernels.Gemm, "only a beta", func(c Case) bool { return c.Shape.K() == 0 && c.Beta != 0 })
	has(kernels.Gemm, "no rows", func(c Case) bool { return c.Shape.M() == 0 })
	has(kernels.Gemm, "no columns", func(c Case) bool { return c.Shape.N() == 0 })
	has(kernels.Axpy, "144 elements", func(c Case) bool { return c.Shape.N() == 144 })
	has(kernels.Dot, "a negative increment", func(c Case) bool { return c.Layouts[0].Increment < 0 })
	for _, op := range []kernels.Op{kernels.Gemv, kernels.Gemm} {
		has(op, "NaN in the output", func(c Case) bool { return c.Beta == 0 && isNaN(c, 2) && !isNaN(c, 0) })
		has(op, "NaN in the inputs", func(c Case) bool { return c.Alpha == 0 && isNaN(c, 0) && isNaN(c, 1) && !isNaN(c, 2) })
	}
	for _, offset := range []int{1, 3} {
		has(kernels.Axpy, "an odd offset", func(c Case) bool { return c.Layouts[1] == Layout{Offset: offset, Gap: c.Layouts[1].Gap, Increment: 1} })
	}
}

func TestScreeningKeepsTheAlignment(t *testing.T) {
	for _, precision := range kernels.Gemm.Precisions() {
		for n := 64; n < 73; n++ {
			p := kernels.Problem{Op: kernels.Gemm, Precision: precision, Shape: kernels.MNK(n, n+2, n+4), Form: kernels.TransA}
			for i, o := range place(Screening(p)[0]) {
				got, want := plan.AlignOf(o.Offset*o.Size|o.Stride*o.Size), plan.AlignOf(p.Operands()[i].Cols*o.Size)
				if got != want || o.Stride <= o.Cols {
					t.Errorf("%s: %s has stride %d and alignment %d, want a gap and %d", p, o.Name, o.Stride, got, want)
				}
			}
		}
	}
}

func TestDigests(t *testing.T) {
	q := cltest.Queue(t, 0)
	e, err := engine.New(q, engine.Options{})
	cltest.Check(t, err)
	defer e.Close()
	signs, sums := formatOf(kernels.F32).signs(), cltest.Buffer(t, q.Context(), []uint32{7, 7})
	of := func(change func([]float32)) digest {
		values := make([]float32, 100002)
		for i := range values {
			values[i] = float32(i % 7)
		}
		change(values)
		onDevice, err := digestOn(e, cltest.Buffer(t, q.Context(), values), sums, signs)
		if onHost := digestOf(cl.Bytes(values), signs); err != nil || onDevice != onHost {
			t.Fatalf("the device gives %v and the host %v: %v", onDevice, onHost, err)
		}
		return onDevice
	}
	plain := of(func([]float32) {})
	if of(func(v []float32) { v[0], v[7] = -v[0], -v[7] }) != plain {
		t.Error("the sign of a zero counts")
	}
	for name, change := range map[string]func([]float32){
		"a sign":           func(v []float32) { v[1] = -v[1] },
		"two signs":        func(v []float32) { v[1], v[3] = -v[1], -v[3] },
		"the last element": func(v []float32) { v[len(v)-1]++ },
		"the order":        func(v []float32) { v[0], v[1], v[2], v[3] = v[2], v[3], v[0], v[1] },
	} {
		if of(change) == plain {
			t.Errorf("%s does not count", name)
		}
	}
}

// BenchmarkResident times what a problem costs once, and what each variant then does.
func BenchmarkResident(b *testing.B) {
	e, err := engine.New(cltest.Queue(b, 0), engine.Options{Scratch: plan.DefaultScratch})
	cltest.Check(b, err)
	defer e.Close()
	scale := map[bool]int{true: 1, false: 4}[e.Device().CPU]
	for op, edge := range map[kernels.Op]int{kernels.Axpy: scale * scale << 23, kernels.Dot: scale * scale << 23, kernels.Gemv: 2048 * scale, kernels.Gemm: 1024 * scale} {
		p := kernels.Problem{Op: op, Precision: kernels.F32, Shape: kernels.ShapeOf(slices.Repeat([]int{edge}, op.Rank())...)}
		_, err := Check(OnEngine(e, kernels.Variant{}), Screening(p)...)
		cltest.Check(b, err)
		call := func(c *engine.Call) error {
			prepared, err := e.Choose(e.Request(c))
			cltest.Check(b, err)
			return e.Run(prepared, c, engine.Sync{})
		}
		judged := func() *Resident {
			r, err := NewResident(e, Plain(p, Integers))
			cltest.Check(b, err)
			_, err = r.Check(call)
			cltest.Check(b, err)
			return r
		}
		r := judged()
		b.Run(string(op)+"/problem", func(b *testing.B) {
			for b.Loop() {
				cltest.Check(b, judged().Release())
			}
		})
		b.Run(string(op)+"/variant", func(b *testing.B) {
			for b.Loop() {
				_, err := Check(OnEngine(e, kernels.Variant{}), Screening(p)...)
				cltest.Check(b, err)
				_, err = r.Check(call)
				cltest.Check(b, err)
			}
		})
		cltest.Check(b, r.Release())
	}
}

func TestTheQuickLoopsOverIntegersAgreeWithTheGeneralOnes(t *testing.T) {
	c := Plain(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(5, 7, 11), Form: kernels.TransB}, Integers)
	quick := product{2, c.initial(0, 0), c.initial(1, 0).asB(c.Form)}
	if quick.left.integers == nil || quick.right.integers == nil {
		t.Fatal("the operands have no formula")
	}
	general := quick
	general.left.integers = nil
	out, weights := &output{Operand: &place(c)[2]}, []float64{3, 5, 7, 11, 13, 17, 19}
	if a, b := out.weightedRowSums(quick, weights, 2, 9), out.weightedRowSums(general, weights, 2, 9); !slices.Equal(a, b) {
		t.Errorf("row sums: %v and %v", a, b)
	}
	if a, b := (&result{products: []product{quick}}).at(3, 4), (&result{products: []product{general}}).at(3, 4); a != b {
		t.Errorf("an element: %v and %v", a, b)
	}
}
