package kernels

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Problem is what gets tuned: a routine at one precision, shape and form.
// Problems compare with ==.
type Problem struct {
	Op        Op        `json:"op"`
	Precision Precision `json:"precision"`
	Math      Math      `json:"math,omitempty"`
	Shape     Shape     `json:"shape"`
	// Batch is the number of products in a batched gemm, and 0 for any other call.
	Batch int  `json:"batch,omitempty"`
	Form  Form `json:"form,omitempty"`
	// Skew is the number of diagonals over the main one less the number under it, in
	// a gbmv. Like the shape, it is matched by nearness.
	Skew int `json:"skew,omitempty"`
}

const (
	// maxMatrixSize leaves kernels room to round a size up in a 32-bit int.
	// Addresses are computed in 64 bits, so a matrix may hold more elements.
	maxMatrixSize = math.MaxInt32 - 1<<16
	// maxBytes keeps every byte count of a problem inside an int.
	maxBytes = math.MaxInt >> 4
)

// String gives the problem as [ParseProblem] reads it: "gemm f32 512x512x512 NT".
func (p Problem) String() string {
	parts := []string{string(p.Op), string(p.Precision), p.Shape.String()}
	if p.Form != 0 {
		parts = append(parts, p.Form.String())
	}
	if p.Skew != 0 {
		parts = append(parts, fmt.Sprintf("skew %d", p.Skew))
	}
	if p.Batch > 0 {
		parts = append(parts, fmt.Sprintf("batch %d", p.Batch))
	}
	if p.Math != Strict {
		parts = append(parts, string(p.Math))
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// Validate reports why no device could solve the problem.
func (p Problem) Validate() error {
	r, ok := routineOf(p.Op)
	if !ok {
		return unknownOp(string(p.Op))
	}
	if err := p.validateEpilogue(); err != nil {
		return err
	}
	switch {
	case !slices.Contains(r.precisions, p.Precision) && (!p.Precision.IsMixed() || !p.Op.isProduct()):
		return fmt.Errorf("%s has no precision %q: use one of %v", p.Op, p.Precision, r.precisions)
	case !p.Math.AppliesTo(p.Op, p.Precision):
		return fmt.Errorf("%s %s has no math mode %q: %s is for gemm in f32, and %s for level 3 in f32", p.Op, p.Precision, p.Math, SplitTF32, SplitF16)
	case p.Form&^(p.Op.Forms(p.Precision)|Epilogue) != 0 || p.Form&(Upper|Lower) == Upper|Lower:
		return fmt.Errorf("%s %s has no form %s: leave out the parts that it does not take", p.Op, p.Precision, p.Form)
	case r.triangle && !p.Form.Has(Upper|Lower):
		return fmt.Errorf("%s needs a form that names its stored triangle: write %s or %s", p.Op, p.Form|Upper, p.Form|Lower)
	case p.Skew != 0 && (p.Op != Gbmv || p.Skew > p.Shape.k || p.Skew < -p.Shape.k):
		return fmt.Errorf("%s %s cannot have a skew of %d: only gbmv has one, from -K to K", p.Op, p.Shape, p.Skew)
	case p.Batch < 0 || p.Batch > maxMatrixSize || p.Batch > 0 && !r.batches:
		return fmt.Errorf("%s cannot run a batch of %d: only gemm takes a batch count, from 1 to %d", p.Op, p.Batch, maxMatrixSize)
	}
	return p.validateShape(r.rank)
}

func (p Problem) validateShape(rank int) error {
	if p.Shape.rank != rank {
		return fmt.Errorf("shape %q does not suit %s: write it as %s", p.Shape, p.Op, p.Op.ShapeName())
	}
	sizes := p.Shape.Sizes()
	switch {
	case slices.Min(sizes) < 0:
		return fmt.Errorf("shape %s has a negative size: sizes start at 0", p.Shape)
	case p.Op.Level() > 1 && slices.Max(sizes) > maxMatrixSize:
		return fmt.Errorf("shape %s is too large: a matrix has at most %d rows or columns", p.Shape, maxMatrixSize)
	case p.Bytes() > maxBytes:
		return fmt.Errorf("shape %s is too large for any device's memory: use a smaller one", p.Shape)
	}
	return nil
}

// Flops counts the problem's real additions and multiplications.
func (p Problem) Flops() float64 {
	r, ok := routineOf(p.Op)
	if !ok {
		return 0
	}
	flops := r.flops(p) * float64(max(p.Batch, 1))
	if p.Precision.IsComplex() {
		return 4 * flops
	}
	return flops
}

// Bytes is the least memory traffic: each operand once, or twice where the
// routine updates it in place. It takes beta as 0.
func (p Problem) Bytes() float64 {
	var bytes float64
	for _, o := range p.Operands() {
		size := o.used() * float64(o.Size)
		if o.Access == Update {
			size *= 2
		}
		bytes += size
	}
	return bytes * float64(max(p.Batch, 1))
}

// Operands lists the problem's arguments in device memory, in call order.
func (p Problem) Operands() []Operand {
	r, ok := routineOf(p.Op)
	if !ok {
		return nil
	}
	if p.Op.isProduct() {
		return p.productOperands(r.operands(p))
	}
	return r.operands(p)
}
