package gonumblas

import (
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"
	native "gonum.org/v1/gonum/blas/gonum"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/runtime/staging"
	"github.com/blastune/blastune/internal/runtime/team"
)

// A CPU device has no pool of its own, so the other tests would not reach this path there.
func TestNarrowPanelsPassThroughPinnedMemory(t *testing.T) {
	const m, n, k, ld = 3000, 9, 5, 17
	h, err := blas.Open(cltest.Index(t))
	cltest.Check(t, err)
	defer h.Close()
	im := New(h, DeviceOnly())
	im.pinned = staging.New(h.Queue().Device(), staging.Settings{SlotSize: 1 << 14, Threshold: 1 << 10, Team: team.New(3), PieceSize: 1000})
	defer im.Release()
	// The operands are panels of one matrix, as in a factorisation. Small integers make the product exact.
	got := make([]float64, (m+k)*ld)
	for i := range got {
		got[i] = float64(i%23 - 11)
	}
	want := slices.Clone(got)
	for impl, all := range map[gonum.Float64][]float64{im: got, native.Implementation{}: want} {
		impl.Dgemm(gonum.NoTrans, gonum.NoTrans, m, n, k, -1, all[k*ld:], ld, all[k:], ld, 1, all[k*ld+k:], ld)
	}
	if !slices.Equal(got, want) {
		t.Error("the matrix differs from gonum's")
	}
}

func TestTheHostAddsTheDevicesProductToC(t *testing.T) {
	h, err := blas.Open(cltest.Index(t))
	cltest.Check(t, err)
	defer h.Close()
	// In f32 the small C shares a transfer with A and B. Otherwise it has its own.
	for _, m := range []int{300, 3000} {
		for _, pinnable := range []bool{true, false} {
			im := New(h)
			im.pinned = staging.New(h.Queue().Device(), staging.Settings{SlotSize: 1 << 14, Threshold: 1 << 10, Team: team.New(3), PieceSize: 1008})
			if !pinnable {
				cltest.Check(t, im.pinned.Close())
			}
			checkUpdate(t, im, m, native.Implementation{}.Sgemm, func(i int) float32 { return float32(i%23 - 11) })
			checkUpdate(t, im, m, native.Implementation{}.Dgemm, func(i int) float64 { return float64(i%23 - 11) })
			checkUpdate(t, im, m, native.Implementation{}.Cgemm, func(i int) complex64 { return complex(float32(i%23-11), float32(i%7)) })
			checkUpdate(t, im, m, native.Implementation{}.Zgemm, func(i int) complex128 { return complex(float64(i%23-11), float64(i%7)) })
			cltest.Check(t, im.Release())
		}
	}
}

// checkUpdate subtracts the product of two panels from the rest of their matrix, whose elements are small integers.
func checkUpdate[T blas.Scalar](t *testing.T, im *Implementation, m int, reference func(tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int), element func(int) T) {
	t.Helper()
	const n, k, ld = 70, 64, 140
	var precision T
	im.crossovers.known = map[any]*crossover{precision: {HostGemm: 1}} // the device is free
	got := make([]T, (m+k)*ld)
	for i := range got {
		got[i] = element(i)
	}
	want := slices.Clone(got)
	reference(gonum.NoTrans, gonum.NoTrans, m, n, k, -1, want[k*ld:], ld, want[k:], ld, 1, want[k*ld+k:], ld)
	if !gemm(im, gonum.NoTrans, gonum.NoTrans, m, n, k, -1, got[k*ld:], ld, got[k:], ld, 1, got[k*ld+k:], ld) {
		t.Fatalf("%T, %d rows: the device was not used", precision, m)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%T, %d rows: the matrix differs from gonum's", precision, m)
	}

	// This C has no gaps, so chunks end inside its rows. The device must be left with the product alone.
	for i := range got {
		got[i] = element(i)
	}
	c, product, onDevice := slices.Clone(got[:m*n]), make([]T, m*n), make([]T, m*n)
	want = slices.Clone(c)
	reference(gonum.NoTrans, gonum.NoTrans, m, n, k, 1, got, ld, got, ld, 1, want, n)
	reference(gonum.NoTrans, gonum.NoTrans, m, n, k, 1, got, ld, got, ld, 0, product, n)
	gemm(im, gonum.NoTrans, gonum.NoTrans, m, n, k, 1, got, ld, got, ld, 1, c, n)
	if !slices.Equal(c, want) {
		t.Errorf("%T, %d rows: the dense C differs from gonum's", precision, m)
	}
	if own := im.workspaces[2].buffer; own != nil {
		cltest.Check(t, im.handle.Queue().Read(own, 0, cl.Bytes(onDevice), nil))
		if !slices.Equal(onDevice, product) {
			t.Errorf("%T, %d rows: C went to the device", precision, m)
		}
	}
}
