package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// The application's own kernel runs in call order with the routines.
const activationSource = `__kernel void activate(__global float* out, __global const float* bias) {
  const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[at] = fmax(out[at] + bias[get_global_id(0)], 0.0f);
}`

type network struct {
	h        *blas.Handle
	activate *cl.Kernel
	input    tensor
	layers   []layer
	owned    []interface{ Release() error }
}

// layer computes out = max(in·weightsᵀ + bias, 0).
type layer struct {
	weights, bias, out tensor
	choice             blas.Choice
}

// tensor is a matrix on the device, with the values that it started with.
type tensor struct {
	blas.Matrix[float32]
	host []float32
}

func (n *network) build() error {
	program, err := n.h.Context().BuildProgram(activationSource, "")
	if err != nil {
		return err
	}
	defer program.Release()
	if n.activate, err = program.NewKernel("activate"); err != nil {
		return err
	}
	n.owned = append(n.owned, n.activate)

	random := rand.New(rand.NewPCG(1, 1))
	// fill keeps the first error in err.
	fill := func(rows, cols int, scale float64) (t tensor) {
		t.host = make([]float32, rows*cols)
		for i := range t.host {
			t.host[i] = float32(scale * random.NormFloat64())
		}
		if err == nil {
			t.Matrix, err = blas.NewMatrix(n.h, rows, cols, t.host)
			n.owned = append(n.owned, t)
		}
		return t
	}
	n.input = fill(batch, widths[0], 1)
	for i, width := range widths[1:] {
		n.layers = append(n.layers, layer{
			weights: fill(width, widths[i], math.Sqrt(2/float64(widths[i]))), bias: fill(1, width, 0.1), out: fill(batch, width, 0),
		})
	}
	return err
}

// forward enqueues one pass.
func (n *network) forward() error {
	in := n.input
	for i := range n.layers {
		l := &n.layers[i]
		if err := blas.Gemm(n.h, 1, in.Matrix, l.weights.T(), 0, l.out.Matrix, blas.ServedBy(&l.choice)); err != nil {
			return err
		}
		size := cl.Range{Dims: 2, Global: [3]int{widths[i+1], batch}}
		if err := blas.Launch(n.h, n.activate, size, []blas.Arg{l.out.Arg(), l.bias.Arg()}); err != nil {
			return err
		}
		in = l.out
	}
	return nil
}

// check runs a pass, and compares the last sample's outputs with the host's.
func (n *network) check() error {
	if err := n.forward(); err != nil {
		return err
	}
	want := n.input.host[(batch-1)*widths[0]:]
	for _, l := range n.layers {
		want = l.onHost(want)
	}
	got := make([]float32, len(want))
	if err := n.layers[len(n.layers)-1].out.Row(batch - 1).Read(got); err != nil {
		return err
	}
	for i := range got {
		if near := math.Abs(float64(got[i]-want[i])) < 1e-3; !near {
			return fmt.Errorf("output %d is %v, and on the host %v", i, got[i], want[i])
		}
	}
	return nil
}

func (l layer) onHost(in []float32) []float32 {
	out := make([]float32, len(l.bias.host))
	for i, sum := range l.bias.host {
		for j, x := range in {
			sum += x * l.weights.host[i*len(in)+j]
		}
		out[i] = max(sum, 0)
	}
	return out
}

func (n *network) release() {
	for _, object := range n.owned {
		_ = object.Release() // the program is ending
	}
}
