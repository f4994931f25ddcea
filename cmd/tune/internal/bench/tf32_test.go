package bench

import (
	"errors"
	"math"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

func TestTF32GetsItsErrorAndAWrongResultNone(t *testing.T) {
	const m, n, k = 3, 40, 64
	data, err := oracle.NewShared(kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(m, n, k), Form: kernels.TransB})
	cltest.Check(t, err)
	// product multiplies operands that have lost their last bits.
	product := func(lostBits int) []byte {
		at := func(operand, i, j int) float32 {
			return math.Float32frombits(math.Float32bits(float32(real(data.Operands[operand].At(0, i, j)))) >> lostBits << lostBits)
		}
		c := make([]float32, m*n)
		for i := range m * n * k {
			c[i/k] -= at(0, i/k/n, i%k) * at(1, i/k%n, i%k)
		}
		return cl.Bytes(c)
	}
	for lostBits, want := range map[int][2]float64{0: {1e-9, 1e-6}, 13: {1e-4, tf32Tolerance}} {
		if got, err := tf32Error(&data.Call, product(lostBits)); err != nil || got < want[0] || got > want[1] {
			t.Errorf("without %d bits: got %g, %v", lostBits, got, err)
		}
	}
	if _, err := tf32Error(&data.Call, product(20)); !errors.Is(err, oracle.ErrWrong) {
		t.Errorf("operands of 4 bits gave %v", err)
	}
}
