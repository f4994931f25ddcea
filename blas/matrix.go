package blas

import "fmt"

// Order says how a matrix lies in memory.
type Order int

const (
	// RowMajor stores the elements of a row next to each other.
	RowMajor Order = iota
	// ColMajor stores the elements of a column next to each other.
	ColMajor
)

// Matrix is a matrix in device memory, or a view of one.
type Matrix[T Element] struct{ view }

// NewMatrix copies a row-major matrix to the device. If data is nil, the matrix
// holds zeros. For column-major data, swap rows and cols and use [Matrix.T].
func NewMatrix[T Element](h *Handle, rows, cols int, data []T) (Matrix[T], error) {
	v, err := newGrid(h, 1, rows, cols, data)
	return Matrix[T]{v}, within("new matrix", err)
}

// newGrid allocates count row-major matrices without gaps.
func newGrid[T Element](h *Handle, count, rows, cols int, data []T) (view, error) {
	if min(count, rows, cols) < 0 {
		return view{}, fmt.Errorf("%w: %d of %dx%d: a size is negative", ErrArgument, count, rows, cols)
	}
	each := extent(rows, cols, cols)
	n := extent(count, each, each)
	if data != nil && len(data) != n {
		return view{}, fmt.Errorf("%w: data has %d elements, want %d", ErrShape, len(data), n)
	}
	v, err := newView(h, n, data)
	if err != nil {
		return view{}, err
	}
	v = v.grid(RowMajor, count, rows, cols, cols, each)
	v.owner = true
	return v, nil
}

// AdoptMatrix makes a matrix, with the leading dimension ld, at the start of a
// cl_mem of the handle's context, with no copy. It retains the buffer until
// Release. For an offset, adopt a vector and use [Vector.Slice] and [Vector.Matrix].
func AdoptMatrix[T Element](h *Handle, mem uintptr, order Order, rows, cols, ld int) (Matrix[T], error) {
	v, err := adoptView(h, mem, func(all Vector[T]) view { return all.Matrix(order, rows, cols, ld).view })
	return Matrix[T]{v}, within("adopt matrix", err)
}

// grid views a vector as count matrices.
func (v view) grid(order Order, count, rows, cols, ld, batchStride int) view {
	runs, width := rows, cols
	if order == ColMajor {
		runs, width = cols, rows
	}
	switch {
	case order != RowMajor && order != ColMajor:
		return v.failed(ErrArgument, "order %d is neither RowMajor nor ColMajor", order)
	case min(count, rows, cols, batchStride) < 0:
		return v.failed(ErrArgument, "%d of %dx%d, %d apart: a size is negative", count, rows, cols, batchStride)
	case ld < width:
		return v.failed(ErrArgument, "the leading dimension %d of a %dx%d matrix is less than %d", ld, rows, cols, width)
	case v.stride != 1:
		return v.failed(ErrArgument, "a vector with increment %d cannot be viewed as a matrix", v.stride)
	}
	if need := extent(count, batchStride, extent(runs, ld, width)); need > v.rows {
		return v.failed(ErrOutOfRange, "%d of %dx%d with leading dimension %d take %d elements of %d", count, rows, cols, ld, need, v.rows)
	}
	// A stride that leads nowhere may be anything; the kernels get a plain one.
	if runs <= 1 || width == 0 || count == 0 {
		ld = max(width, 1)
	}
	if count <= 1 {
		batchStride = 0
	}
	v.rows, v.cols, v.stride, v.count, v.batchStride = runs, width, ld, count, batchStride
	v.trans, v.owner = order == ColMajor, false
	return v
}

// Dims gives the numbers of rows and columns.
func (m Matrix[T]) Dims() (rows, cols int) { return m.dims() }

// Order says whether rows or columns are adjacent in the buffer.
func (m Matrix[T]) Order() Order {
	if m.trans {
		return ColMajor
	}
	return RowMajor
}

// Stride is the leading dimension: the distance between rows, or in a column-major
// matrix between columns.
func (m Matrix[T]) Stride() int { return m.stride }

// T is the view of the transpose.
func (m Matrix[T]) T() Matrix[T] { return Matrix[T]{m.transposed()} }

// Conj is the view of the complex conjugate. Of real elements, it is the same matrix.
func (m Matrix[T]) Conj() Matrix[T] { return Matrix[T]{conjugated[T](m.view)} }

// H is the view of the conjugate transpose.
func (m Matrix[T]) H() Matrix[T] { return m.T().Conj() }

// Slice is the view of rows i up to k and columns j up to l, without k and l.
func (m Matrix[T]) Slice(i, k, j, l int) Matrix[T] {
	if rows, cols := m.dims(); i < 0 || k < i || k > rows || j < 0 || l < j || l > cols {
		return Matrix[T]{m.failed(ErrOutOfRange, "rows %d to %d and columns %d to %d of %dx%d", i, k, j, l, rows, cols)}
	}
	if m.trans {
		i, k, j, l = j, l, i, k
	}
	if k > i && l > j {
		m.offset += i*m.stride + j
	}
	m.rows, m.cols, m.owner = k-i, l-j, false
	return m
}

// Row is the view of row i.
func (m Matrix[T]) Row(i int) Vector[T] { return Vector[T]{m.row("row", i)} }

// Col is the view of column j.
func (m Matrix[T]) Col(j int) Vector[T] { return Vector[T]{m.transposed().row("column", j)} }

func (v view) row(noun string, i int) view {
	rows, cols := v.dims()
	switch {
	case i < 0 || i >= rows:
		return v.failed(ErrOutOfRange, "%s %d of %d", noun, i, rows)
	case v.trans:
		return v.line(i, cols, v.stride)
	}
	return v.line(i*v.stride, cols, 1)
}

// Diag is the view of the main diagonal.
func (m Matrix[T]) Diag() Vector[T] { return Vector[T]{m.line(0, min(m.rows, m.cols), m.stride+1)} }

// Vector views a matrix without gaps as the vector of its elements, in stored order.
func (m Matrix[T]) Vector() Vector[T] {
	if m.rows > 1 && m.cols > 0 && m.stride != m.cols {
		return Vector[T]{m.failed(ErrArgument, "a matrix with gaps cannot be viewed as a vector")}
	}
	return Vector[T]{m.line(0, m.rows*m.cols, 1)}
}

// Read waits for the last write by any handle, and copies the elements to the start
// of dst, row after row whatever the matrix's order.
func (m Matrix[T]) Read(dst []T) error { return within("read", read(m.view, dst)) }

// Write waits for earlier work on the matrix, and replaces its elements by src,
// which holds row after row.
func (m Matrix[T]) Write(src []T) error { return within("write", write(m.view, src)) }
