package bench

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/peers"
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

// views holds a call's buffers as package blas takes them.
type views[T blas.Element] struct {
	peers.Call
	whole, vectors [plan.MaxOperands]blas.Vector[T]
	matrices       [plan.MaxOperands]blas.Matrix[T]
	batches        [plan.MaxOperands]blas.Batch[T]
}

// bindBLAS gives a call of package blas, and what releases its views.
func bindBLAS(h *blas.Handle, c peers.Call) (call, func() error, error) {
	switch c.Precision {
	case kernels.F16:
		return bindAs(h, c, func(a *views[blas.Float16]) call {
			return gemm(a, float32(real(c.Scalars[0])), float32(real(c.Scalars[1])))
		})
	case kernels.F32:
		return bindAs(h, c, lookup(func(s complex128) float32 { return float32(real(s)) }))
	case kernels.F64:
		return bindAs(h, c, lookup(func(s complex128) float64 { return real(s) }))
	case kernels.C64:
		return bindAs(h, c, lookup(func(s complex128) complex64 { return complex64(s) }))
	default:
		return bindAs(h, c, lookup(func(s complex128) complex128 { return s }))
	}
}

func lookup[T blas.Scalar](convert func(complex128) T) func(*views[T]) call {
	return func(a *views[T]) call { return routines(a, convert(a.Scalars[0]), convert(a.Scalars[1]))[a.Op] }
}

func bindAs[T blas.Element](h *blas.Handle, c peers.Call, find func(*views[T]) call) (call, func() error, error) {
	a := &views[T]{Call: c}
	for i, o := range c.Operands() {
		if err := a.adopt(h, i, o); err != nil {
			return nil, nil, errors.Join(err, a.release())
		}
	}
	if routine := find(a); routine != nil {
		return routine, a.release, nil
	}
	return nil, nil, errors.Join(fmt.Errorf("%w in package blas", peers.ErrNoRoutine), a.release())
}

// operandForms holds the parts of a form that apply to each operand.
var operandForms = [plan.MaxOperands]struct{ trans, conj kernels.Form }{{kernels.TransA, kernels.ConjA}, {kernels.TransB, kernels.ConjB}}

func (a *views[T]) adopt(h *blas.Handle, i int, o kernels.Operand) (err error) {
	count := max(a.Batch, 1)
	if a.whole[i], err = blas.AdoptVector[T](h, a.Buffers[i].Handle(), count*o.Rows*o.Cols); err != nil {
		return err
	}
	vector, batch := a.whole[i], a.whole[i].Batch(blas.RowMajor, count, o.Rows, o.Cols, o.Cols, o.Rows*o.Cols)
	if a.Form.Has(operandForms[i].trans) {
		batch = batch.T()
	}
	if a.Form.Has(operandForms[i].conj) {
		vector, batch = vector.Conj(), batch.Conj()
	}
	a.vectors[i], a.matrices[i], a.batches[i] = vector, batch.At(0), batch
	return nil
}

func (a *views[T]) release() error {
	var errs []error
	for _, v := range a.whole {
		errs = append(errs, v.Release())
	}
	return errors.Join(errs...)
}
