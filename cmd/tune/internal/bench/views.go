package bench

import (
	"errors"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// views holds a call's buffers as package blas takes them, with the form applied.
// The arrays follow the order of Problem.Operands.
type views[T blas.Number] struct {
	peers.Call
	vectors  [plan.MaxOperands]blas.Vector[T]
	matrices [plan.MaxOperands]blas.Matrix[T]
	batches  [plan.MaxOperands]blas.Batch[T]
	// band or packed is the matrix of a routine with that storage.
	band   blas.Band[T]
	packed blas.Packed[T]
	// single, double or index is a reduction's result, where that is no T.
	single   blas.Vector[float32]
	double   blas.Vector[float64]
	index    blas.Vector[int64]
	releases []func() error
}

func (a *views[T]) adopt(h handle, i int, o kernels.Operand) (err error) {
	buffer, count := a.Buffers[i].Handle(), max(a.Batch, 1)
	if !o.IsMatrix {
		count = 1 // a batch shares its bias
	}
	if a.Op.Level() == 1 && o.Access == kernels.Write && o.Rows == 1 {
		if err := a.adoptResult(h, buffer, o.Size); err != nil {
			return err
		}
	}
	whole, err := blas.AdoptVector[T](h, buffer, count*o.Rows*o.Cols)
	if err != nil {
		return err
	}
	a.releases = append(a.releases, whole.Release)
	transposed, conjugated := a.formOf(i, o)
	if a.vectors[i] = whole; conjugated {
		a.vectors[i] = whole.Conj()
	}
	sizes := a.Shape.Sizes()
	switch storage := a.Op.Storage(); {
	case o.IsMatrix && storage == kernels.Banded:
		below, above := a.Diagonals()
		a.band = formed(whole.Band(blas.RowMajor, sizes[0], sizes[len(sizes)-2], below, above, o.Cols), transposed, conjugated)
	case o.IsMatrix && storage == kernels.Packed:
		a.packed = formed(whole.Packed(blas.RowMajor, a.storedTriangle(), sizes[0]), transposed, conjugated)
	case o.IsMatrix:
		a.batches[i] = formed(whole.Batch(blas.RowMajor, count, o.Rows, o.Cols, o.Cols, o.Rows*o.Cols), transposed, conjugated)
		a.matrices[i] = a.batches[i].At(0)
	}
	return nil
}

func (a *views[T]) adoptResult(h handle, buffer uintptr, size int) (err error) {
	switch {
	case a.Op == kernels.Iamax:
		a.index, err = blas.AdoptVector[int64](h, buffer, 1)
	case size == 4:
		a.single, err = blas.AdoptVector[float32](h, buffer, 1)
	default:
		a.double, err = blas.AdoptVector[float64](h, buffer, 1)
	}
	a.releases = append(a.releases, a.index.Release, a.single.Release, a.double.Release)
	return err
}

// formOf says how an operand is read. The first has A's parts of the form and the
// second B's; the two vectors that update a triangle share A's.
func (a *views[T]) formOf(i int, o kernels.Operand) (transposed, conjugated bool) {
	switch {
	case o.Access != kernels.Read:
		return false, false
	case i == 0 || a.Form.Has(kernels.Upper|kernels.Lower) && !a.Operands()[0].IsMatrix:
		return a.Form.Has(kernels.TransA), a.Form.Has(kernels.ConjA)
	}
	return a.Form.Has(kernels.TransB), a.Form.Has(kernels.ConjB)
}

func formed[V interface {
	T() V
	Conj() V
}](view V, transposed, conjugated bool) V {
	if transposed {
		view = view.T()
	}
	if conjugated {
		view = view.Conj()
	}
	return view
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func (a *views[T]) side() blas.Side { return either(a.Form.Has(kernels.Right), blas.Right, blas.Left) }
func (a *views[T]) diagonal() blas.Diag {
	return either(a.Form.Has(kernels.Unit), blas.Unit, blas.NonUnit)
}

func (a *views[T]) storedTriangle() blas.Uplo {
	return either(a.Form.Has(kernels.Upper), blas.Upper, blas.Lower)
}

// seenTriangle is A's triangle after any transposition.
func (a *views[T]) seenTriangle() blas.Uplo {
	return either(a.Form.Has(kernels.Upper) != a.Form.Has(kernels.TransA), blas.Upper, blas.Lower)
}

func (a *views[T]) release() error { return releaseAll(a.releases) }

func releaseAll(releases []func() error) error {
	var errs []error
	for _, release := range releases {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}
