package spec_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/spec"
	"github.com/blastune/blastune/tuner"
)

var square = spec.Spec{
	Kernel: "square",
	Source: `__kernel void square(int n, __global float* x) {
		for (int i = get_global_id(0); i < n; i += get_global_size(0)) x[i] *= x[i];
	}`,
	Sizes:       []spec.Size{{Name: "N", Value: 1 << 20}},
	Parameters:  []spec.Parameter{{Name: "GROUP", Values: "[32, 64, 128]"}, {Name: "WORK", Values: "range(1, 9)"}},
	Constraints: []spec.Expr{"GROUP * WORK <= 512"},
	Global:      []spec.Expr{"ceil(N / WORK)"},
	Local:       []spec.Expr{"GROUP"},
	Arguments: []spec.Argument{
		{Name: "n", Type: "int", Value: "N"},
		{Name: "x", Type: "float", Count: "N", Access: spec.Update},
	},
	Reference: spec.Reference{Host: func(_ kernels.Shape, b spec.Buffers) error {
		x := spec.View[float32](b, "x")
		for i := range x {
			x[i] *= x[i]
		}
		return nil
	}},
}

func Example() {
	tuner.WorkerMain() // first in main

	kernel, err := square.Compile()
	if err != nil {
		log.Fatal(err)
	}
	target := tuner.Target{Device: 0, Kernels: []*spec.Kernel{kernel}}
	if _, err := tuner.Tune(context.Background(), tuner.Options{Budget: 30 * time.Second}, target); err != nil {
		log.Fatal(err)
	}

	device, err := cl.DeviceByIndex(0)
	if err != nil {
		log.Fatal(err)
	}
	best, err := kernel.Best(device)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best.Config, best.Range)
}

func ExampleKernel_Variant() {
	kernel, err := square.Compile()
	if err != nil {
		log.Fatal(err)
	}
	v, err := kernel.Variant(params.Config{"WORK": 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Config, v.Range.Global[0])
	// Output: GROUP=32 WORK=3 349536
}
