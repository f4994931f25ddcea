package blas

import "github.com/blastune/blastune/kernels"

// The routines of levels 1 and 2 on a [Half] type. They take float32 scalars, compute in
// float32 and round each element of an output once. Sums and norms stay float32.

// GemvHalf is [Gemv] on a [Half] type. [GemvMixed] gives a float32 result.
func GemvHalf[T Half](h *Handle, alpha float32, a Matrix[T], x Vector[T], beta float32, y Vector[T], options ...Option) error {
	return gemv(h, widen(alpha), a, x, widen(beta), y, options)
}

// AxpyHalf is [Axpy] on a [Half] type.
func AxpyHalf[T Half](h *Handle, alpha float32, x, y Vector[T], options ...Option) error {
	return axpy(h, widen(alpha), x, y, options)
}

// ScalHalf is [Scal] on a [Half] type.
func ScalHalf[T Half](h *Handle, alpha float32, x Vector[T], options ...Option) error {
	return scaleBy(h, kernels.Scal, widen(alpha), x, options)
}

// CopyHalf is [Copy] on a [Half] type. A NaN stays a NaN, but may change its bits.
func CopyHalf[T Half](h *Handle, x, y Vector[T], options ...Option) error {
	return copyVector(h, x, y, options)
}

// HadHalf is [Had] on a [Half] type.
func HadHalf[T Half](h *Handle, alpha float32, x, y Vector[T], beta float32, z Vector[T], options ...Option) error {
	return had(h, widen(alpha), x, y, widen(beta), z, options)
}

// DotHalf is [Dot] on a [Half] type.
func DotHalf[T Half](h *Handle, x, y Vector[T], options ...Option) (float32, error) {
	return reduce(h, "dot", func(result Vector[float32]) error { return DotHalfTo(h, x, y, result, options...) })
}

// DotHalfTo is [DotTo] on a [Half] type.
func DotHalfTo[T Half](h *Handle, x, y Vector[T], result Vector[float32], options ...Option) error {
	return dotTo(h, x, y, result.view, options)
}

// Nrm2Half is [Nrm2] on a [Half] type.
func Nrm2Half[T Half](h *Handle, x Vector[T], options ...Option) (float32, error) {
	return reduce(h, "nrm2", func(result Vector[float32]) error { return Nrm2HalfTo(h, x, result, options...) })
}

// Nrm2HalfTo is [Nrm2To] on a [Half] type.
func Nrm2HalfTo[T Half](h *Handle, x Vector[T], result Vector[float32], options ...Option) error {
	return measureTo(h, kernels.Nrm2, x, result.view, options)
}

// AsumHalf is [Asum] on a [Half] type.
func AsumHalf[T Half](h *Handle, x Vector[T], options ...Option) (float32, error) {
	return reduce(h, "asum", func(result Vector[float32]) error { return AsumHalfTo(h, x, result, options...) })
}

// AsumHalfTo is [AsumTo] on a [Half] type.
func AsumHalfTo[T Half](h *Handle, x Vector[T], result Vector[float32], options ...Option) error {
	return measureTo(h, kernels.Asum, x, result.view, options)
}

// IamaxHalf is [Iamax] on a [Half] type.
func IamaxHalf[T Half](h *Handle, x Vector[T], options ...Option) (int, error) {
	index, err := reduce(h, "iamax", func(result Vector[int64]) error { return IamaxHalfTo(h, x, result, options...) })
	return int(index), err
}

// IamaxHalfTo is [IamaxTo] on a [Half] type.
func IamaxHalfTo[T Half](h *Handle, x Vector[T], result Vector[int64], options ...Option) error {
	return measureTo(h, kernels.Iamax, x, result.view, options)
}
