package backend_test

import (
	"fmt"
	"log"

	"github.com/blastune/blastune/backend"
	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

const productSource = `__kernel void product(__global const float* a, __global const float* b, __global float* out, uint n) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = a[i] * b[i];
}`

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// A program that already has OpenCL objects uses them through Blastune, with no copy.
func Example_existingContext() {
	// The program's own objects.
	const n = 10
	values1, values2 := make([]float32, n), make([]float32, n)
	for i := range n {
		values1[i], values2[i] = float32(i), float32(n-i)
	}
	device := must(cl.DeviceByIndex(0))
	context := must(cl.NewContext(device))
	defer context.Release()
	queue := must(context.NewQueue(device, 0))
	defer queue.Release()
	var buffers [3]*cl.Buffer
	for i, values := range [][]float32{values1, values2, make([]float32, n)} {
		buffers[i] = must(context.NewBufferFrom(cl.ReadWrite, cl.Bytes(values)))
		defer buffers[i].Release()
	}
	program := must(context.BuildProgram(productSource, ""))
	defer program.Release()
	kernel := must(program.NewKernel("product"))
	defer kernel.Release()
	show := func(name string, b *cl.Buffer) {
		values := make([]float32, n)
		check(queue.Read(b, 0, cl.Bytes(values), nil))
		fmt.Println(name, values)
	}

	// They become context 0.
	check(backend.SetupExisting(0, context, queue))
	defer backend.Release()
	current := must(backend.Current())
	fmt.Println("our context:", current.CL().Handle() == context.Handle())
	h := must(current.BLAS())
	v1 := must(blas.AdoptVector[float32](h, buffers[0].Handle(), n))
	defer v1.Release()
	v2 := must(blas.AdoptVector[float32](h, buffers[1].Handle(), n))
	result := must(blas.AdoptVector[float32](h, buffers[2].Handle(), n))
	defer func() { check(v2.Release()); check(result.Release()) }()

	check(current.AdoptProgram("mine", program.Handle(), kernel.Handle()))
	check(current.Launch("mine", "product", cl.Range1D(n, 0), []blas.Arg{v1.Arg(), v2.Arg(), result.Arg(), blas.Value[uint32](n)}))
	show("product", buffers[2])

	// result = s·v1 + v2, with s on the device.
	s := must(blas.NewVector(h, []float32{2}))
	defer s.Release()
	check(blas.Copy(h, v2, result))
	check(blas.AxpyDeviceAlpha(h, s, v1, result))
	show("result", buffers[2])
	show("v1", buffers[0])
	show("v2", buffers[1])

	// Resizing moves a vector to a new buffer. The matrix is a view of v1's.
	check(v2.Resize(3))
	check(result.Resize(3))
	check(blas.Gemv(h, 1, v1.Matrix(blas.RowMajor, 3, 3, 3), v2, 0, result))
	product := make([]float32, 3)
	check(result.Read(product))
	fmt.Println("matrix times v2", product)
	show("result's first buffer", buffers[2])

	// Output:
	// our context: true
	// product [0 9 16 21 24 25 24 21 16 9]
	// result [10 11 12 13 14 15 16 17 18 19]
	// v1 [0 1 2 3 4 5 6 7 8 9]
	// v2 [10 9 8 7 6 5 4 3 2 1]
	// matrix times v2 [25 106 187]
	// result's first buffer [10 11 12 13 14 15 16 17 18 19]
}
