package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// This file runs plans without the application's objects: on a private queue, with operands of their own.

// shrinkPeriods are the periods that shrink is tried with, in order.
var shrinkPeriods = []int{256, 1024}

// shrink gives a request whose sizes are under twice the period, a power of two. Sizes and
// strides keep their remainders by the period, so that its plan mostly needs the same programs.
func shrink(r plan.Request, period int) plan.Request {
	sizes := r.Shape.Sizes()
	for i, size := range sizes {
		sizes[i] = min(size, period+size%period)
	}
	small := r
	small.Shape, small.Batch = kernels.ShapeOf(sizes...), min(r.Batch, 2)
	// atLeast is the first number from least on that has the remainder of n.
	atLeast := func(least, n int) int { return least + (n-least)&(period-1) }
	for i, o := range small.Operands() {
		l := &small.Layouts[i]
		if l.Stride > period {
			l.Stride = atLeast(max(o.Cols, period), l.Stride)
		}
		if l.BatchStride > period {
			l.BatchStride = atLeast(o.Rows*max(l.Stride, o.Cols), l.BatchStride)
		}
	}
	return small
}

// placement is where an operand lies in a buffer of its own, in elements.
type placement struct {
	kernels.Operand
	plan.Layout
	offset, length int
}

// placementsOf gives each operand the request's strides and alignment.
func placementsOf(r plan.Request) (all []placement) {
	for i, o := range r.Operands() {
		p := placement{Operand: o, Layout: r.Layouts[i]}
		lastRow := max(o.Rows-1, 0) * p.Stride
		aligned := plan.MaxAlign / o.Size
		p.offset = (max(-lastRow, 0)+aligned-1)/aligned*aligned + p.Align%plan.MaxAlign/o.Size
		p.length = p.offset + max(r.Batch-1, 0)*p.BatchStride + max(lastRow, 0) + max(o.Cols, 1)
		all = append(all, p)
	}
	return all
}

// hostCall holds the arguments of a private run.
type hostCall struct {
	scalars [plan.MaxScalars]complex128
	// contents holds the operands' buffers, as placementsOf lays them out; nil stands for
	// zeros. Those of outputs receive the results.
	contents [plan.MaxOperands][]byte
}

// runPrivately runs a plan and waits for it.
func (b builder) runPrivately(r plan.Request, p *builtPlan, host hostCall) (err error) {
	queue, err := b.context.NewQueue(b.library.device, 0)
	if err != nil {
		return err
	}
	defer queue.Release()
	e, err := newEngine(queue, b.retain(), Options{Scratch: p.scratch})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	call, placements := Call{Problem: r.Problem, Scalars: host.scalars}, placementsOf(r)
	for i, at := range placements {
		buffer, err := b.context.NewBuffer(cl.ReadWrite, at.length*at.Size)
		if err != nil {
			return err
		}
		defer buffer.Release()
		if host.contents[i] == nil {
			err = queue.Fill(buffer, 0, buffer.Size(), make([]byte, at.Size), nil, nil)
		} else {
			err = queue.Write(buffer, 0, host.contents[i], nil)
		}
		if err != nil {
			return err
		}
		call.Operands[i] = Operand{Buffer: buffer, Size: at.Size, Offset: at.offset, Stride: at.Stride, BatchStride: at.BatchStride}
	}
	prepared, err := e.prepare(r, func() (*builtPlan, error) { return p, nil })
	if err != nil {
		return err
	}
	err = e.Run(prepared, &call, Sync{})
	for i, at := range placements {
		if err == nil && at.Access != kernels.Read && host.contents[i] != nil {
			err = queue.Read(call.Operands[i].Buffer, 0, host.contents[i], nil)
		}
	}
	return err
}

// bounded waits for work for a limited time. OpenCL cannot stop a kernel, so work that
// takes longer is left to end, or to hang, by itself.
func bounded[T any](limit time.Duration, work func() (T, error)) (none T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	ended := make(chan outcome, 1)
	go func() {
		value, err := work()
		ended <- outcome{value, err}
	}()
	select {
	case o := <-ended:
		return o.value, o.err
	case <-time.After(limit):
		return none, fmt.Errorf("it did not end within %v", limit)
	}
}
