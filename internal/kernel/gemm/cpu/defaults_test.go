package cpu

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
)

func TestAnMMajorAWithFewColumnsIsStreamedAsTheTransposedProduct(t *testing.T) {
	for text, transposed := range map[string]int{
		"gemm f32 1000x24x500 TN":  1,
		"gemm f32 1000x4x100 TT":   1,
		"gemm f32 40x3x3000 TT":    1,
		"gemm f64 1000x16x500 TN":  1,
		"gemm f32 1000x24x500 NT":  0, // A is K-major
		"gemm f32 1000x48x500 TN":  0, // the columns fill their vectors
		"gemm f32 1000x24x70 TN":   0, // K is too short to repay the transposed store
		"gemm f64 4000x16x3000 TN": 0, // A comes from memory
	} {
		problem := familytest.Problem(t, text)
		if got := starts(family.Target{Device: familytest.AVX512, Problem: problem})[0].Transposed; got != transposed {
			t.Errorf("%s: the default has Transposed=%d, want %d", text, got, transposed)
		}
	}
}

func TestAShortProductHasSmallGroupsUnlessTheyWouldRepackB(t *testing.T) {
	device := familytest.AVX512
	device.ComputeUnits = 2
	for text, want := range map[string]int{
		"gemm f32 1066x45x65 NN":   smallGroupsPerUnit,
		"gemm f32 16x236x772 TN":   smallGroupsPerUnit, // B is read in place
		"gemm f32 49x61x229 NT":    1,                  // each group would pack B for 6 rows
		"gemm f32 1066x450x650 NN": 1,                  // a late core makes no difference
	} {
		problem := familytest.Problem(t, text)
		if got := starts(family.Target{Device: device, Problem: problem})[0].GroupsPerUnit; got != want {
			t.Errorf("%s: the default has GroupsPerUnit=%d, want %d", text, got, want)
		}
	}
}

func TestWideVectorsReadAnNMajorBInPlaceUpToAFewHundredRows(t *testing.T) {
	for text, want := range map[string]int{
		"gemm f32 200x3000x1000 NN": inPlace,
		"gemm f32 400x1000x1000 TN": inPlace,
		"gemm f32 400x1000x1000 NN": packedLocal, // the rows repay packing
		"gemm f32 200x1000x1000 NT": packedLocal, // B is K-major
		"gemm f32 100x1024x1000 NN": packedLocal, // B's rows cause conflict misses
		"gemm f32 100x3000x1000 TN": packedLocal, // each of them is in another page
	} {
		problem := familytest.Problem(t, text)
		if got := starts(family.Target{Device: familytest.AVX512, Problem: problem})[0].PackB; got != want {
			t.Errorf("%s: the default has PackB=%d, want %d", text, got, want)
		}
	}
}
