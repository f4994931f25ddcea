package bench

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/kernels"
)

// bindBLAS gives a call of package blas, and what releases its views.
func bindBLAS(h handle, c peers.Call) (call, func() error, error) {
	alpha, beta := c.Scalars[0], c.Scalars[1]
	if p := c.Precision; p.IsMixed() {
		return either(p.Input(0) == kernels.F16 || p.Input(1) == kernels.F16, bindMixed[blas.Float16], bindMixed[blas.BFloat16])(h, c)
	}
	switch c.Precision {
	case kernels.F16:
		return bindHalf[blas.Float16](h, c)
	case kernels.BF16:
		return bindHalf[blas.BFloat16](h, c)
	case kernels.F32:
		alpha, beta := float32(real(alpha)), float32(real(beta))
		return bindAs(h, c, func(a *views[float32]) []catalog {
			return append(common(a, alpha, beta, a.single), singleRoutines(a, alpha))
		})
	case kernels.F64:
		return bindAs(h, c, func(a *views[float64]) []catalog { return common(a, real(alpha), real(beta), a.double) })
	case kernels.C64:
		alpha, beta := complex64(alpha), complex64(beta)
		return bindAs(h, c, func(a *views[complex64]) []catalog {
			return append(common(a, alpha, beta, a.single), complexRoutines(a, alpha, beta))
		})
	default:
		return bindAs(h, c, func(a *views[complex128]) []catalog {
			return append(common(a, alpha, beta, a.double), complexRoutines(a, alpha, beta))
		})
	}
}

func bindHalf[T blas.Half](h handle, c peers.Call) (call, func() error, error) {
	alpha, beta := float32(real(c.Scalars[0])), float32(real(c.Scalars[1]))
	return bindAs(h, c, func(a *views[T]) []catalog { return []catalog{halfRoutines(a, alpha, beta)} })
}

func common[T blas.Scalar, R blas.Real](a *views[T], alpha, beta T, norm blas.Vector[R]) []catalog {
	return []catalog{vectorRoutines(a, alpha, beta, norm), matrixRoutines(a, alpha, beta)}
}

func bindAs[T blas.Number](h handle, c peers.Call, catalogs func(*views[T]) []catalog) (call, func() error, error) {
	a := &views[T]{Call: c}
	for i, o := range c.Operands() {
		if err := a.adopt(h, i, o); err != nil {
			return nil, nil, errors.Join(err, a.release())
		}
	}
	for _, calls := range catalogs(a) {
		if routine := calls[c.Op]; routine != nil {
			return a.fused(routine), a.release, nil
		}
	}
	return nil, nil, errors.Join(fmt.Errorf("%w in package blas", peers.ErrNoRoutine), a.release())
}
