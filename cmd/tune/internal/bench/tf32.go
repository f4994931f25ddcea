package bench

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// tf32Tolerance is some ten times the rounding unit of TF32, which keeps 11 bits.
const tf32Tolerance = 5e-3

// tf32Error checks an f32 gemm that may have been computed in TF32, which the oracle
// rejects. It gives the largest error in the last row of c, on the oracle's scale.
func tf32Error(call *oracle.Call, c []byte) (worst float64, err error) {
	element := func(operand int, trans kernels.Form, i, j int) float64 {
		if call.Form.Has(trans) {
			i, j = j, i
		}
		return real(call.Operands[operand].At(max(call.Batch, 1)-1, i, j))
	}
	const size = 4
	m, n := call.Shape.M(), call.Shape.N()
	lastRow := c[len(c)-n*size:]
	for j := range n {
		var want, squares float64
		for k := range call.Shape.K() {
			term := real(call.Scalars[0]) * element(0, kernels.TransA, m-1, k) * element(1, kernels.TransB, k, j)
			want, squares = want+term, squares+term*term
		}
		got := float64(math.Float32frombits(binary.NativeEndian.Uint32(lastRow[j*size:])))
		miss, scale := math.Abs(got-want), math.Sqrt(squares)+math.Abs(want)
		if !(miss <= tf32Tolerance*scale) {
			return 0, fmt.Errorf("%w: c[%d,%d] is %g, not %g", oracle.ErrWrong, m-1, j, got, want)
		}
		if scale > 0 {
			worst = max(worst, miss/scale)
		}
	}
	return worst, nil
}
