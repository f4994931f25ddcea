package gonumblas

import (
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"
	native "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// operand is an argument in host memory: rows runs of cols elements, stride apart. On the
// device it is a row-major matrix without gaps. The zero values of its other fields say
// that all of it is read, and nothing written.
type operand[T blas.Scalar] struct {
	data               []T
	rows, cols, stride int
	unread, written    bool
	// added is set for an output to which the host adds the device's copy.
	added    bool
	triangle gonum.Uplo
}

func matrix[T blas.Scalar](data []T, rows, cols, ld int) operand[T] {
	return operand[T]{data: data, rows: rows, cols: cols, stride: ld}
}

// vector is one column, which with a negative increment starts at the far end.
func vector[T blas.Scalar](data []T, n, inc int) operand[T] { return matrix(data, n, 1, inc) }

// transposable is the matrix that is rows×cols once t is applied.
func transposable[T blas.Scalar](t gonum.Transpose, data []T, rows, cols, ld int) operand[T] {
	if t != gonum.NoTrans {
		rows, cols = cols, rows
	}
	return matrix(data, rows, cols, ld)
}

// only limits a square operand to a triangle.
func (o operand[T]) only(triangle gonum.Uplo) operand[T] {
	o.triangle = triangle
	return o
}

// readIf spares the copy to the device unless read is set.
func (o operand[T]) readIf(read bool) operand[T] {
	o.unread = !read
	return o
}

// output has the operand copied back.
func (o operand[T]) output() operand[T] {
	o.written = true
	return o
}

// addedTo has the device compute only a change to the operand, which the host adds.
func (o operand[T]) addedTo() operand[T] {
	o.unread, o.written, o.added = true, true, true
	return o
}

// checkStride panics if the leading dimension is too small.
func (o operand[T]) checkStride(message string) { require(o.stride >= max(1, o.cols), message) }

// checkLength panics if the slice is too short.
func (o operand[T]) checkLength(message string) {
	require(len(o.data) >= (o.rows-1)*max(o.stride, -o.stride)+o.cols, message)
}

func (o *operand[T]) elements() int { return o.rows * o.cols }

// trips counts the operand's transfers.
func (o *operand[T]) trips() (n int) {
	if !o.unread {
		n++
	}
	if o.written {
		n++
	}
	return n
}

// exchange copies the operand to dense, which has no gaps, or back from it.
func (o *operand[T]) exchange(dense []T, back bool) {
	if o.elements() == 0 {
		return
	}
	rows, cols := o.rows, o.cols
	if o.stride == cols && o.triangle == 0 {
		rows, cols = 1, o.elements()
	}
	for i, at := 0, (rows-1)*max(-o.stride, 0); i < rows; i, at = i+1, at+o.stride {
		from, to := 0, cols
		switch o.triangle {
		case gonum.Upper:
			from = i
		case gonum.Lower:
			to = i + 1
		}
		switch own, packed := o.data[at+from:at+to], dense[i*cols+from:i*cols+to]; {
		case !back:
			copy(packed, own)
		case o.added:
			add[T](cl.Bytes(own), cl.Bytes(packed))
		default:
			copy(own, packed)
		}
	}
}

// add adds the elements in src to those in dst. It takes complex numbers as pairs of reals.
func add[T blas.Scalar](dst, src []byte) {
	switch any((*T)(nil)).(type) {
	case *float32, *complex64:
		x, y := reals[float32](src), reals[float32](dst)
		native.Implementation{}.Saxpy(len(x), 1, x, 1, y, 1)
	default:
		floats.Add(reals[float64](dst), reals[float64](src))
	}
}

func reals[R float32 | float64](bytes []byte) []R {
	return unsafe.Slice((*R)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/sizeOf[R]())
}
