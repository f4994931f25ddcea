package table

import (
	"testing"

	"github.com/blastune/blastune/kernels"
)

func TestFiguresKeepTheirDigits(t *testing.T) {
	gemm := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(1000, 1000, 1000)}
	for want, got := range map[string]string{
		"-": Seconds(0), "12.3 µs": Seconds(12.34e-6), "1.00 ms": Seconds(0.9999e-3), "1234 s": Seconds(1234),
		"200 GFLOP/s": Speed(gemm, 0.01), "0.00200 GFLOP/s": Speed(gemm, 1000),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
