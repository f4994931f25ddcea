package blas_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
)

func halves(values ...float32) (list []blas.Float16) {
	for _, v := range values {
		list = append(list, blas.NewFloat16(v))
	}
	return list
}

func ExampleWithEpilogue() {
	h := must(blas.Open(0))
	defer h.Close()
	// A layer with two inputs and three outputs. Its weights are f16, with a row for each output.
	weights := must(blas.NewMatrix(h, 3, 2, halves(1, 0, 0, 1, 1, -1)))
	defer weights.Release()
	bias := must(blas.NewVector(h, []float32{10, 20, 0.5}))
	defer bias.Release()
	x := must(blas.NewMatrix(h, 1, 2, []float32{1, 2}))
	defer x.Release()
	y := must(blas.NewMatrix[float32](h, 1, 3, nil))
	defer y.Release()

	layer := blas.WithEpilogue(blas.Epilogue[float32]{BiasPerCol: bias, Activation: blas.ReLU})
	check(blas.GemmMixed(h, 1, x, weights.T(), 0, y, layer))

	result := make([]float32, 3)
	check(y.Read(result))
	fmt.Println(result)
	// Output: [11 22 0]
}

func TestTheBiasAndTheTypesFollowAColumnMajorResult(t *testing.T) {
	h := open(t)
	a, b := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat(t, h, 2, 3, halves(1, 0, -1, 0, 1, -1)...)
	c := mat[float32](t, h, 3, 2, nan, nan, nan, nan, nan, nan).T()
	var choice blas.Choice
	fused := blas.WithEpilogue(blas.Epilogue[float32]{BiasPerCol: vec[float32](t, h, 10, 20, 5), Activation: blas.ReLU})
	cltest.Check(t, blas.GemmMixed(h, 1, a, b, 0, c, fused, blas.ServedBy(&choice)))
	expect(t, readMat(t, c), 11, 22, 2, 13, 24, 0)
	if got := choice.Problem.String(); got != "gemm f16-f32-f32 3x2x2 TT+bias-per-row+relu" {
		t.Errorf("the call was the problem %s", got)
	}
	// With nothing to multiply the epilogue still applies, and ReLU keeps a NaN.
	cltest.Check(t, c.Write([]float32{nan, -30, 1, 1, 1, 1}))
	cltest.Check(t, blas.GemmMixed(h, 0, a, b, 1, c, fused))
	expect(t, readMat(t, c), nan, 0, 6, 11, 21, 6)
}

func TestActivationsHaveTheirPublishedValues(t *testing.T) {
	h := open(t)
	a, x, y := mat[float32](t, h, 4, 1, -1, 1, -200, 200), vec[float32](t, h, 1), vec[float32](t, h, 0, 0, 0, 0)
	for activation, want := range map[blas.Activation][]float64{
		blas.GELU: {-0.15880801, 0.84119199, 0, 200}, blas.SiLU: {-0.26894142, 0.73105858, 0, 200},
	} {
		cltest.Check(t, blas.Gemv(h, 1, a, x, 0, y, blas.WithEpilogue(blas.Epilogue[float32]{Activation: activation})))
		for i, got := range readVec(t, y) {
			if off := math.Abs(float64(got) - want[i]); off > 1e-6*max(1, want[i]) || math.IsNaN(off) {
				t.Errorf("activation %d, element %d: got %v, want %v", activation, i, got, want[i])
			}
		}
	}
}

func TestAMisusedEpilogueIsRefused(t *testing.T) {
	h := open(t)
	a, c, two := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat[float32](t, h, 2, 2, 5, 6, 7, 8), vec[float32](t, h, 1, 2)
	type epilogue = blas.Epilogue[float32]
	gemm := func(e epilogue) error { return blas.Gemm(h, 1, a, a, 0, c, blas.WithEpilogue(e)) }
	refused(t, gemm(epilogue{BiasPerRow: two, BiasPerCol: two}), blas.ErrArgument, "two biases")
	refused(t, gemm(epilogue{Activation: 9}), blas.ErrArgument, "no activation")
	refused(t, gemm(epilogue{BiasPerRow: vec[float32](t, h, 1)}), blas.ErrShape, "bias")
	refused(t, gemm(epilogue{BiasPerRow: a.Row(5)}), blas.ErrOutOfRange, "bias")
	refused(t, gemm(epilogue{BiasPerCol: c.Row(0)}), blas.ErrOverlap, "bias")
	narrow := blas.WithEpilogue(blas.Epilogue[blas.Float16]{BiasPerRow: vec(t, h, halves(1, 2)...)})
	refused(t, blas.Gemm(h, 1, a, a, 0, c, narrow), blas.ErrArgument, "its elements are f16")
	refused(t, blas.Gemv(h, 1, a, two, 0, c.Row(0), blas.WithEpilogue(epilogue{BiasPerCol: two})), blas.ErrArgument, "BiasPerRow")
	refused(t, blas.Axpy(h, 1, two, c.Row(0), blas.WithEpilogue(epilogue{Activation: blas.ReLU})), blas.ErrArgument, "gemm and gemv")
	refused(t, blas.GemmMixed(h, 1, mat[blas.Float16](t, h, 2, 2), mat[blas.BFloat16](t, h, 2, 2), 0, c), blas.ErrArgument, "bf16")
	expect(t, readMat(t, c), 5, 6, 7, 8)
}

// In f16 itself, 2048 + 1 is 2048 and 300² is infinite.
func TestHalfVectorsAreSummedInFloat32(t *testing.T) {
	h := open(t)
	x, y := vec(t, h, halves(2048, 1, -1)...), vec(t, h, halves(1, 1, -1)...)
	expect(t, []float32{must(blas.DotHalf(h, x, y)), must(blas.Nrm2Half(h, vec(t, h, halves(300, 400)...)))}, 2050, 500)
	out := vec(t, h, halves(0)...)
	cltest.Check(t, blas.GemvHalf(h, 1, x.Matrix(blas.RowMajor, 1, 3, 3), y, 0, out))
	expect(t, readVec(t, out), halves(2050)...)
	cltest.Check(t, blas.AxpyHalf(h, 0.5, x, y))
	expect(t, readVec(t, y), halves(1025, 1.5, -1.5)...)
}

func TestSplitF16ReachesTheRoutinesBuiltOnGemm(t *testing.T) {
	h := open(t, blas.WithMath(kernels.SplitF16))
	a, c := mat[float32](t, h, 2, 2, 1, 2, 3, 4), mat[float32](t, h, 2, 2, 0, 0, 0, 0)
	var choice blas.Choice
	cltest.Check(t, blas.Syrk(h, blas.Upper, 1, a, 0, c, blas.ServedBy(&choice)))
	expect(t, readMat(t, c), 5, 11, 0, 25)
	if choice.Problem.Math != kernels.SplitF16 {
		t.Errorf("the call was the problem %s", choice.Problem)
	}
}
