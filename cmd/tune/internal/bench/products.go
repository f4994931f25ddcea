package bench

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/kernels"
)

// halfRoutines are those for a 16-bit type.
func halfRoutines[T blas.Half](a *views[T], alpha, beta float32) catalog {
	v, m := a.vectors, a.matrices
	return catalog{
		kernels.Axpy:  func(h handle, o ...option) error { return blas.AxpyHalf(h, alpha, v[0], v[1], o...) },
		kernels.Scal:  func(h handle, o ...option) error { return blas.ScalHalf(h, alpha, v[0], o...) },
		kernels.Copy:  func(h handle, o ...option) error { return blas.CopyHalf(h, v[0], v[1], o...) },
		kernels.Had:   func(h handle, o ...option) error { return blas.HadHalf(h, alpha, v[0], v[1], beta, v[2], o...) },
		kernels.Dot:   func(h handle, o ...option) error { return blas.DotHalfTo(h, v[0], v[1], a.single, o...) },
		kernels.Nrm2:  func(h handle, o ...option) error { return blas.Nrm2HalfTo(h, v[0], a.single, o...) },
		kernels.Asum:  func(h handle, o ...option) error { return blas.AsumHalfTo(h, v[0], a.single, o...) },
		kernels.Iamax: func(h handle, o ...option) error { return blas.IamaxHalfTo(h, v[0], a.index, o...) },
		kernels.Gemv:  func(h handle, o ...option) error { return blas.GemvHalf(h, alpha, m[0], v[1], beta, v[2], o...) },
		kernels.Gemm:  gemm(a, alpha, beta),
	}
}

// bindMixed binds a mixed precision whose 16-bit type is T.
func bindMixed[T blas.Half](h handle, c peers.Call) (call, func() error, error) {
	switch kernels.F32 {
	case c.Precision.Input(0):
		return bindInputs[float32, T](h, c)
	case c.Precision.Input(1):
		return bindInputs[T, float32](h, c)
	default:
		return bindInputs[T, T](h, c)
	}
}

func bindInputs[A, B blas.MixedInput](h handle, c peers.Call) (call, func() error, error) {
	if c.Form.Has(kernels.Upper | kernels.Lower) {
		return nil, nil, fmt.Errorf("%w in package blas", peers.ErrNoRoutine)
	}
	a, b, out, operands := &views[A]{Call: c}, &views[B]{Call: c}, &views[float32]{Call: c}, c.Operands()
	release := func() error { return errors.Join(a.release(), b.release(), out.release()) }
	err := errors.Join(a.adopt(h, 0, operands[0]), b.adopt(h, 1, operands[1]))
	for i := 2; i < len(operands); i++ {
		err = errors.Join(err, out.adopt(h, i, operands[i]))
	}
	if err != nil {
		return nil, nil, errors.Join(err, release())
	}
	alpha, beta := float32(real(c.Scalars[0])), float32(real(c.Scalars[1]))
	return out.fused(func(h handle, o ...option) error {
		switch {
		case c.Op == kernels.Gemv:
			return blas.GemvMixed(h, alpha, a.matrices[0], b.vectors[1], beta, out.vectors[2], o...)
		case c.Batch > 0:
			return blas.GemmBatchedMixed(h, alpha, a.batches[0], b.batches[1], beta, out.batches[2], o...)
		}
		return blas.GemmMixed(h, alpha, a.matrices[0], b.matrices[1], beta, out.matrices[2], o...)
	}), release, nil
}

// fused gives a routine the epilogue that the form names, if any.
func (a *views[T]) fused(routine call) call {
	if !a.Form.Has(kernels.Epilogue) {
		return routine
	}
	activations := map[kernels.Form]blas.Activation{kernels.ReLU: blas.ReLU, kernels.GELU: blas.GELU, kernels.SiLU: blas.SiLU}
	e := blas.Epilogue[T]{Activation: activations[a.Form&kernels.Activation]}
	if bias := a.vectors[3]; a.Form.Has(kernels.BiasPerRow) {
		e.BiasPerRow = bias
	} else {
		e.BiasPerCol = bias
	}
	options := []option{blas.WithEpilogue(e)}
	return func(h handle, o ...option) error {
		options = append(options[:1], o...)
		return routine(h, options...)
	}
}
