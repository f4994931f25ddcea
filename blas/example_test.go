package blas_test

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// In these examples, must and check stop at an error.
func Example() {
	h := must(blas.Open(0))
	defer h.Close()
	a := must(blas.NewMatrix(h, 2, 3, []float32{1, 2, 3, 4, 5, 6}))
	defer a.Release()
	c := must(blas.NewMatrix[float32](h, 2, 2, nil))
	defer c.Release()

	var choice blas.Choice
	check(blas.Gemm(h, 1, a, a.T(), 0, c, blas.ServedBy(&choice)))
	check(blas.Axpy(h, -1, c.Row(0), c.Row(1)))
	result := make([]float32, 4)
	check(c.Read(result))
	fmt.Println(result, choice.Problem)
	// Output: [14 32 18 45] gemm f32 2x2x3 NT
}

func ExampleWaitFor() {
	first := must(blas.Open(0))
	defer first.Close()
	queue := must(first.Context().NewQueueAt(0, cl.OutOfOrder))
	defer queue.Release()
	second := must(blas.OpenQueue(queue))
	defer second.Close()
	x := must(blas.NewVector(first, []float32{1, 2}))
	defer x.Release()

	var doubled cl.Event
	defer doubled.Release()
	check(blas.Axpy(first, 1, x, x, blas.Done(&doubled)))
	check(first.Queue().Flush())
	fmt.Println(must(blas.Dot(second, x, x, blas.WaitFor(&doubled))))
	// Output: 20
}

func ExampleRecord() {
	h := must(blas.Open(0))
	defer h.Close()
	x := must(blas.NewVector(h, []float32{1, 0}))
	defer x.Release()
	program := must(h.Context().BuildProgram(`__kernel void add(__global float* v, float a) { v[get_global_id(0)] += a; }`, ""))
	defer program.Release()
	add := must(program.NewKernel("add"))
	defer add.Release()

	step := must(blas.Record(h, func(r *blas.Handle) error {
		return errors.Join(
			blas.Axpy(r, 1, x, x),
			blas.Launch(r, add, cl.Range1D(x.Len(), 0), []blas.Arg{x.Arg(), blas.Value[float32](1)}),
		)
	}))
	defer step.Release()
	for range 3 {
		check(step.Replay())
	}
	result := make([]float32, 2)
	check(x.Read(result))
	fmt.Println(result)
	// Output: [15 7]
}
