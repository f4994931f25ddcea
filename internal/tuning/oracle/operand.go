package oracle

import (
	"iter"

	"github.com/blastune/blastune/kernels"
)

// Operand is an argument in host memory, with NaN around and between its elements.
type Operand struct {
	kernels.Operand
	// Data is the whole buffer.
	Data []byte
	// Offset places element 0, also when Stride is negative. It and the strides
	// count elements.
	Offset, Stride, BatchStride int

	format  format
	poison  uint64
	batches int
	// first is the lowest element of the operand, and length counts the buffer's.
	first, length int
}

const (
	// guardUnit, in bytes, keeps the first element as aligned as the buffer is.
	guardUnit = 256
	// A guard zone holds a few rows, within these sizes in bytes.
	guardRows, minGuard, maxGuard = 4, 4 << 10, 1 << 20
	// batchGap, in elements, changes no alignment.
	batchGap = 8
)

// place lays out the operands of a case, without their data.
func place(c Case) []Operand {
	var operands []Operand
	for i, shape := range c.Operands() {
		l, f := c.Layouts[i], formatOf(shape.Precision)
		o := Operand{Operand: shape, Stride: l.stride(shape), format: f, poison: f.poison(i), batches: max(c.Batch, 1)}
		if isBias(shape) {
			o.batches = 1
		} else if c.Batch > 0 {
			o.BatchStride = o.Rows*o.pitch() + min(l.Gap, 1)*batchGap
		}
		guard := roundUp(min(max(guardRows*o.pitch()*o.Size, minGuard), maxGuard), guardUnit) / o.Size
		if c.Unguarded {
			guard = 0
		}
		o.first = guard + l.Offset
		o.Offset = o.first + max(o.Rows-1, 0)*max(-o.Stride, 0)
		o.length = max(o.first+(o.batches-1)*o.BatchStride+o.extent()+guard, 1)
		operands = append(operands, o)
	}
	return operands
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (o *Operand) pitch() int { return max(o.Stride, -o.Stride) }

// extent counts the elements from the first of one matrix to its last.
func (o *Operand) extent() int {
	if o.Rows == 0 || o.Cols == 0 {
		return 0
	}
	return (o.Rows-1)*o.pitch() + o.Cols
}

// address is the byte at which an element starts.
func (o *Operand) address(batch, row, col int) int {
	return (o.Offset + batch*o.BatchStride + row*o.Stride + col) * o.Size
}

// At reads an element.
func (o *Operand) At(batch, row, col int) complex128 {
	f, at := o.format, o.address(batch, row, col)
	if f.complex {
		return complex(f.decode(f.load(o.Data, at)), f.decode(f.load(o.Data, at+f.part)))
	}
	return complex(f.decode(f.load(o.Data, at)), 0)
}

// Set writes an element.
func (o *Operand) Set(batch, row, col int, v complex128) {
	f, at := o.format, o.address(batch, row, col)
	f.store(o.Data, at, f.encode(real(v), o.poison))
	if f.complex {
		f.store(o.Data, at+f.part, f.encode(imag(v), o.poison))
	}
}

// holds reports whether an element has the very bits that Set gives it for v.
func (o *Operand) holds(batch, row, col int, v complex128) bool {
	f, at := o.format, o.address(batch, row, col)
	return f.load(o.Data, at) == f.encode(real(v), o.poison) &&
		(!f.complex || f.load(o.Data, at+f.part) == f.encode(imag(v), o.poison))
}

// gaps yields the first byte of every part that belongs to no element.
func (o *Operand) gaps() iter.Seq[int] {
	return func(yield func(int) bool) {
		runs, run := o.Rows, o.Cols
		if o.pitch() == o.Cols || o.extent() == 0 {
			runs, run = 1, o.extent()
		}
		at := 0
		upTo := func(end int) bool {
			for ; at < end; at += o.format.part {
				if !yield(at) {
					return false
				}
			}
			return true
		}
		for i := range o.batches * runs {
			if !upTo((o.first + i/runs*o.BatchStride + i%runs*o.pitch()) * o.Size) {
				return
			}
			at += run * o.Size
		}
		upTo(len(o.Data))
	}
}

// fill writes the operand's values into Data, and poison everywhere else.
func (o *Operand) fill(values func(batch int) matrix) {
	for at := range o.gaps() {
		o.format.store(o.Data, at, o.poison)
	}
	parallel(o.batches, o.Rows*o.Cols, func(from, to int) {
		for batch := from; batch < to; batch++ {
			m := values(batch)
			parallel(o.Rows, o.Cols, func(from, to int) {
				if m.integers != nil {
					m.integers.fillRows(o, batch, from, to)
					return
				}
				for row := from; row < to; row++ {
					for col := range o.Cols {
						o.Set(batch, row, col, m.at(row, col))
					}
				}
			})
		}
	})
}
