package blas_test

import (
	"slices"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/kernel/level3"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
)

// writeOnly gives a vector of n sevens that kernels may not read.
func writeOnly[T blas.Scalar](t *testing.T, h *blas.Handle, n int) blas.Vector[T] {
	return blas.ViewBuffer[T](h, cltest.Own(h.Context().NewBufferFrom(cl.WriteOnly, cl.Bytes(slices.Repeat([]T{7}, n))))(t))
}

func TestAWriteOnlyBufferIsNeverAnInput(t *testing.T) {
	h := open(t)
	out := writeOnly[float32](t, h, 4)
	a, c := mat[float32](t, h, 2, 2, 1, 2, 3, 4), out.Matrix(blas.RowMajor, 2, 2, 2)
	for _, err := range []error{
		blas.Axpy(h, 1, a.Vector(), out), blas.Scal(h, 2, out), blas.Swap(h, a.Vector(), out), blas.Gemm(h, 1, a, a, 1, c),
		blas.Gemv(h, 1, a, a.Row(0), 0.5, c.Row(0)), blas.Ger(h, 1, a.Row(0), a.Row(1), c), blas.Trsv(h, blas.Upper, blas.Unit, a, c.Row(0)),
	} {
		refused(t, err, blas.ErrArgument, "write-only")
	}
}

// Oclgrind reports a kernel that reads a write-only buffer.
func TestWithABetaOfZeroAWriteOnlyBufferIsNotRead(t *testing.T) {
	if !cltest.InChild(t) {
		env, findings := cltest.OclgrindEnv(t)
		if cltest.Rerun(t, append(env, "BLASTUNE_TEST_DRIVER=", "OCLGRIND_BUILD_OPTIONS=-w -Drestrict=")...); findings() != "" {
			t.Error(findings())
		}
		return
	}
	// This variant of syr2k adds its second product to the first.
	const n, ld = 9, 10
	p := axpyProfile(t)
	p.Entries[0].Problem = kernels.Problem{Op: kernels.Syr2k, Precision: kernels.F32, Shape: kernels.MN(n, 1), Form: kernels.Lower}
	p.Entries[0].Variant = level3.RankUpdate.Variant(params.Config{"Square": 0})
	saveAsUser(t, p)
	h := open(t)
	a, out := mat[float32](t, h, 2, 2, 1, 2, 3, 4), writeOnly[float32](t, h, 4)
	cltest.Check(t, blas.Gemm(h, 1, a, a, 0, out.Matrix(blas.RowMajor, 2, 2, 2)))
	expect(t, readVec(t, out), 7, 10, 15, 22)
	cltest.Check(t, blas.Gemv(h, 1, a.T(), a.Row(0), 0, out.Strided(0, 2, -2)))
	expect(t, readVec(t, out), 10, 10, 7, 22)

	ones, big := mat(t, h, n, 1, slices.Repeat([]float32{1}, n)...), writeOnly[float32](t, h, n*ld)
	var served blas.Choice
	c := big.Matrix(blas.RowMajor, n, n, ld)
	refused(t, blas.Syr2k(h, blas.Lower, 1, ones, ones, 0, c, blas.WithScratchLimit(100)), blas.ErrUnsupported, "write-only")
	cltest.Check(t, blas.Syr2k(h, blas.Lower, 1, ones, ones, 0, c, blas.ServedBy(&served)))
	for i, got := range readVec(t, big) {
		if want := map[bool]float32{true: 2, false: 7}[i%ld <= i/ld]; got != want {
			t.Fatalf("element %d of %v is %g, want %g", i, served, got, want)
		}
	}
}
