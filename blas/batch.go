package blas

// Batch is a number of matrices of one size that lie a fixed distance apart in one buffer.
type Batch[T Element] struct{ view }

// NewBatch copies count row-major matrices, one after another in data, to the
// device. If data is nil, they hold zeros.
func NewBatch[T Element](h *Handle, count, rows, cols int, data []T) (Batch[T], error) {
	v, err := newGrid(h, count, rows, cols, data)
	return Batch[T]{v}, within("new batch", err)
}

// Batch views the vector's elements, which must be adjacent, as count matrices
// with the leading dimension ld, whose starts are stride elements apart.
func (v Vector[T]) Batch(order Order, count, rows, cols, ld, stride int) Batch[T] {
	return Batch[T]{v.grid(order, count, rows, cols, ld, stride)}
}

// Repeat is the view of a batch that holds the matrix count times. It cannot be written.
func (m Matrix[T]) Repeat(count int) Batch[T] {
	if count < 0 {
		return Batch[T]{m.failed(ErrArgument, "the count %d is negative", count)}
	}
	m.count, m.owner = count, false
	return Batch[T](m)
}

// Len is the number of matrices.
func (b Batch[T]) Len() int { return b.count }

// Dims gives the numbers of rows and columns of each matrix.
func (b Batch[T]) Dims() (rows, cols int) { return b.dims() }

// BatchStride is the distance in the buffer from one matrix to the next.
func (b Batch[T]) BatchStride() int { return b.batchStride }

// At is the view of matrix i.
func (b Batch[T]) At(i int) Matrix[T] {
	if i < 0 || i >= b.count {
		return Matrix[T]{b.failed(ErrOutOfRange, "matrix %d of %d", i, b.count)}
	}
	return Matrix[T]{b.item(i)}
}

func (v view) item(i int) view {
	if !v.isEmpty() {
		v.offset += i * v.batchStride
	}
	v.count, v.batchStride, v.owner = 1, 0, false
	return v
}

// T is the view of the transposes.
func (b Batch[T]) T() Batch[T] { return Batch[T]{b.transposed()} }

// Conj is the view of the complex conjugates.
func (b Batch[T]) Conj() Batch[T] { return Batch[T]{conjugated[T](b.view)} }

// H is the view of the conjugate transposes.
func (b Batch[T]) H() Batch[T] { return b.T().Conj() }

// Read is [Matrix.Read] for one matrix after another.
func (b Batch[T]) Read(dst []T) error { return within("read", read(b.view, dst)) }

// Write is [Matrix.Write] for one matrix after another.
func (b Batch[T]) Write(src []T) error { return within("write", write(b.view, src)) }
