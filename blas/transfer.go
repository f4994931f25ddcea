package blas

import (
	"fmt"
	"slices"

	"github.com/blastune/blastune/cl"
)

// elements counts the view's elements, saturated.
func (v *view) elements() int {
	each := extent(v.rows, v.cols, v.cols)
	return extent(v.count, each, each)
}

// read copies a view to the host, in the order in which its elements are read.
func read[T Element](v view, dst []T) error {
	if err := v.check(); err != nil {
		return err
	}
	n := v.elements()
	if len(dst) < n {
		return fmt.Errorf("%w: dst has %d elements, want %d", ErrShape, len(dst), n)
	}
	dst = dst[:n]
	stored := dst
	if v.trans {
		stored = make([]T, n)
	}
	if err := v.move(false, cl.Bytes(stored)); err != nil {
		return err
	}
	switch {
	case v.trans:
		transpose(dst, stored, v.rows, v.cols)
	case v.stride < 0:
		slices.Reverse(dst)
	case v.stride == 0:
		for i := range dst {
			dst[i] = dst[0]
		}
	}
	if v.conj {
		conjugate(dst)
	}
	return nil
}

// write is the inverse of read.
func write[T Element](v view, src []T) error {
	if err := v.check(); err != nil {
		return err
	}
	if n := v.elements(); len(src) != n {
		return fmt.Errorf("%w: src has %d elements, want %d", ErrShape, len(src), n)
	}
	if v.repeats() {
		return errRepeats
	}
	stored := src
	if v.trans || v.conj || v.stride < 0 {
		stored = slices.Clone(src)
	}
	if v.trans {
		transpose(stored, src, v.cols, v.rows)
	} else if v.stride < 0 {
		slices.Reverse(stored)
	}
	if v.conj {
		conjugate(stored)
	}
	return v.move(true, cl.Bytes(stored))
}

// transpose writes the transposes of the rows×cols matrices in src to dst.
func transpose[T Element](dst, src []T, rows, cols int) {
	const block = 32 // rows of src at a time, so that both sides stay in the cache
	for ; len(src) > 0; dst, src = dst[rows*cols:], src[rows*cols:] {
		for top := 0; top < rows; top += block {
			for j := range cols {
				for i := top; i < min(top+block, rows); i++ {
					dst[j*rows+i] = src[i*cols+j]
				}
			}
		}
	}
}

// move copies between the view and host, which holds its runs by rising address.
func (v *view) move(writes bool, host []byte) error {
	if v.isEmpty() {
		return nil
	}
	first, count := v.runs(), v.count
	if first.n == 1 && v.batchStride*v.size >= first.width {
		first.n, first.pitch, count = count, v.batchStride*v.size, 1
	}
	first.start -= v.store.origin
	return v.store.transfer(writes, func(q *cl.Queue) error {
		for i := range count {
			r := first.shifted(i * v.batchStride * v.size)
			if err := v.store.moveRuns(q, r, writes, host[i*r.n*r.width:]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *storage) moveRuns(q *cl.Queue, r runs, writes bool, host []byte) error {
	// Some drivers want room for a whole pitch after the start of the last run.
	if last := r.n - 1; last > 0 && r.start+r.n*r.pitch > s.buffer.Size() {
		tail := runs{start: r.start + last*r.pitch, width: r.width, pitch: r.width, n: 1}
		if err := s.moveRuns(q, tail, writes, host[last*r.width:]); err != nil {
			return err
		}
		r.n--
	}
	rect := cl.Rect{Offset: r.start, RowBytes: r.width, Rows: r.n, BufferPitch: r.pitch}
	if writes {
		return s.home.Staging().Write(q, s.buffer, rect, host)
	}
	return s.home.Staging().Read(q, s.buffer, rect, host)
}
