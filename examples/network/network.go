package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// Each step adds a few tokens to the sequence. The weights take 99 MiB in all.
const (
	layers, width, hiddenWidth = 4, 768, 3072
	tokensPerStep              = 4
	// scoreScale is about 1/√width.
	scoreScale = 0.036
)

// The application's own kernels run in call order with the routines.
const source = `
__kernel void relu(__global float* x) { x[get_global_id(0)] = fmax(x[get_global_id(0)], 0.0f); }

__kernel void softmax(__global float* scores, int length) {
  __global float* row = scores + get_global_id(0) * length;
  float largest = -INFINITY, sum = 0;
  for (int i = 0; i < length; i++) largest = fmax(largest, row[i]);
  for (int i = 0; i < length; i++) sum += row[i] = exp(row[i] - largest);
  for (int i = 0; i < length; i++) row[i] /= sum;
}`

type matrix = blas.Matrix[float32]

// network is a transformer's decoder with one attention head.
type network struct {
	h             *blas.Handle
	relu, softmax *cl.Kernel
	layers        []layer
	// x is the state of the newest tokens, which starts as input.
	input                    weights
	x, query, scores, hidden matrix
	owned                    []interface{ Release() error }
}

type layer struct {
	query, key, value, up, down weights
	// keys and values have a row for each token so far.
	keys, values matrix
	// upServedBy says what ran the largest product.
	upServedBy blas.Choice
}

// weights is a matrix on the device, with the host's copy.
type weights struct {
	matrix
	host []float32
}

func (n *network) build(steps int) error {
	program, err := n.h.Context().BuildProgram(source, "")
	if err != nil {
		return err
	}
	defer program.Release()
	if n.relu, err = program.NewKernel("relu"); err != nil {
		return err
	}
	n.owned = append(n.owned, n.relu)
	if n.softmax, err = program.NewKernel("softmax"); err != nil {
		return err
	}
	n.owned = append(n.owned, n.softmax)

	// upload keeps the first error in err.
	upload := func(rows, cols int, host []float32) (m matrix) {
		if err == nil {
			m, err = blas.NewMatrix(n.h, rows, cols, host)
			n.owned = append(n.owned, m)
		}
		return m
	}
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(rows, cols int) weights {
		host := make([]float32, rows*cols)
		for i := range host {
			host[i] = (2*random.Float32() - 1) * float32(math.Sqrt(3/float64(cols)))
		}
		return weights{upload(rows, cols, host), host}
	}
	longest := steps * tokensPerStep
	n.input, n.x, n.query = draw(tokensPerStep, width), upload(tokensPerStep, width, nil), upload(tokensPerStep, width, nil)
	n.scores, n.hidden = upload(1, tokensPerStep*longest, nil), upload(tokensPerStep, hiddenWidth, nil)
	for range layers {
		n.layers = append(n.layers, layer{
			query: draw(width, width), key: draw(width, width), value: draw(width, width), up: draw(hiddenWidth, width), down: draw(width, hiddenWidth),
			keys: upload(longest, width, nil), values: upload(longest, width, nil),
		})
	}
	return err
}

// step enqueues the work for the tokens that follow the first so many. The two products of
// the attention have another shape at every step.
func (n *network) step(before int) error {
	h, length := n.h, before+tokensPerStep
	scores := n.scores.Row(0).Slice(0, tokensPerStep*length).Matrix(blas.RowMajor, tokensPerStep, length, length)
	err := blas.Copy(h, n.input.Vector(), n.x.Vector())
	for i := 0; i < layers && err == nil; i++ {
		l := &n.layers[i]
		err = errors.Join(
			blas.Gemm(h, 1, n.x, l.query.T(), 0, n.query),
			blas.Gemm(h, 1, n.x, l.key.T(), 0, l.keys.Slice(before, length, 0, width)),
			blas.Gemm(h, 1, n.x, l.value.T(), 0, l.values.Slice(before, length, 0, width)),
			blas.Gemm(h, scoreScale, n.query, l.keys.Slice(0, length, 0, width).T(), 0, scores),
			blas.Launch(h, n.softmax, cl.Range{Dims: 1, Global: [3]int{tokensPerStep}}, []blas.Arg{n.scores.Arg(), blas.Value(int32(length))}),
			blas.Gemm(h, 1, scores, l.values.Slice(0, length, 0, width), 1, n.x),
			blas.Gemm(h, 1, n.x, l.up.T(), 0, n.hidden, blas.ServedBy(&l.upServedBy)),
			blas.Launch(h, n.relu, cl.Range{Dims: 1, Global: [3]int{tokensPerStep * hiddenWidth}}, []blas.Arg{n.hidden.Arg()}),
			blas.Gemm(h, 1, n.hidden, l.down.T(), 1, n.x),
		)
	}
	return err
}

// check runs the first step, and compares the result with the host's.
func (n *network) check() error {
	got := make([]float32, tokensPerStep*width)
	if err := errors.Join(n.step(0), n.x.Read(got)); err != nil {
		return err
	}
	for i, want := range n.firstStepOnHost() {
		if near := math.Abs(float64(got[i]-want)) < 1e-3; !near {
			return fmt.Errorf("output %d is %v, and on the host %v", i, got[i], want)
		}
	}
	return nil
}

func (n *network) release() {
	for _, object := range n.owned {
		_ = object.Release() // the program is ending
	}
}
