package oracle

import (
	"errors"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// Enqueuer starts a call whose operands are on a device. It need not wait.
type Enqueuer func(*engine.Call) error

// OnDevice is the executor that copies the operands into new buffers, has enqueue
// put the call on q, and copies them back.
func OnDevice(q *cl.Queue, enqueue Enqueuer) Executor {
	return func(host *Call) (err error) {
		call := engine.Call{Problem: host.Problem, Scalars: host.Scalars}
		defer func() { err = errors.Join(err, releaseOperands(&call)) }()
		for i, o := range host.Operands {
			buffer, err := q.Context().NewBufferFrom(cl.ReadWrite, o.Data)
			if err != nil {
				return err
			}
			call.Operands[i] = o.in(buffer)
		}
		if err := errors.Join(enqueue(&call), q.Finish()); err != nil {
			return err
		}
		for i, o := range host.Operands {
			if err := q.Read(call.Operands[i].Buffer, 0, o.Data, nil); err != nil {
				return err
			}
		}
		return nil
	}
}

// OnEngine is the executor that runs a variant. The zero Variant stands for the
// engine's own choice.
func OnEngine(e *engine.Engine, v kernels.Variant) Executor {
	return OnDevice(e.Queue(), func(c *engine.Call) (err error) {
		var p *engine.Prepared
		if v.Family == "" {
			p, err = e.Choose(e.Request(c))
		} else {
			p, err = e.Prepare(e.Request(c), v)
		}
		if err == nil {
			err = PoisonScratch(e, p)
		}
		if err != nil {
			return err
		}
		return e.Run(p, c, engine.Sync{})
	})
}

func (o *Operand) in(b *cl.Buffer) engine.Operand {
	return engine.Operand{Buffer: b, Size: o.Size, Offset: o.Offset, Stride: o.Stride, BatchStride: o.BatchStride}
}

func releaseOperands(c *engine.Call) (err error) {
	for _, o := range c.Operands {
		if o.Buffer != nil {
			err = errors.Join(err, o.Buffer.Release())
		}
	}
	return err
}

// Request is what the engine plans for a case. It needs no operands.
func Request(e *engine.Engine, c Case) plan.Request {
	r := e.Request(&engine.Call{Problem: c.Problem, Scalars: c.scalars()})
	for i, o := range place(c) {
		r.Layouts[i] = plan.Layout{Stride: o.Stride, BatchStride: o.BatchStride, Align: plan.AlignOf(o.Offset * o.Size)}
	}
	return r
}

// PreparePass compiles a kernel that passes once over some items. Each work-item takes
// run adjacent ones at a time. A driver may allow a kernel smaller work-groups than the
// device has, so they are halved until it accepts them.
func PreparePass(e *engine.Engine, items int, launch func(steps *plan.Plan, groups, local, run int)) (*engine.Prepared, error) {
	d := e.Device()
	local, run := min(d.MaxWorkGroup, 256), 1
	if d.CPU {
		local, run = 1, 4096
	}
	for ; ; local /= 2 {
		var steps plan.Plan
		launch(&steps, min(8*d.ComputeUnits, items/(local*run)+1), local, run)
		if p, err := e.PreparePlan(steps); local == 1 || !errors.Is(err, cl.ErrInvalidWorkGroupSize) {
			return p, err
		}
	}
}
