package cl_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/blastune/blastune/cl"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleCommandBuffer() {
	device := must(cl.DeviceByIndex(0))
	context := must(cl.NewContext(device))
	defer context.Release()
	queue := must(context.NewQueue(device, 0))
	defer queue.Release()
	program := must(context.BuildProgram("__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }", ""))
	defer program.Release()
	twice := must(program.NewKernel("twice"))
	defer twice.Release()
	values := []int32{1, 2, 3}
	x := must(context.NewBufferFrom(cl.ReadWrite, cl.Bytes(values)))
	defer x.Release()

	b := must(cl.NewCommandBuffer(0, queue))
	defer b.Release()
	must(b.Launch(queue, twice, cl.Range1D(3, 1), []cl.Arg{cl.BufferArg(x)}))
	err := errors.Join(b.Finalize(), b.Enqueue(nil, nil), b.Enqueue(nil, nil), queue.Read(x, 0, cl.Bytes(values), nil))
	fmt.Println(values, err)
	// Output: [4 8 12] <nil>
}
