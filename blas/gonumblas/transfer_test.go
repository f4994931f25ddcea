package gonumblas

import (
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/blas"
	native "gonum.org/v1/gonum/blas/gonum"

	"github.com/blastune/blastune/blas"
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
