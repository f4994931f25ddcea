package blas

import (
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/kernels"
)

// submit makes a call's last checks, chooses its plan, and enqueues or records that. It
// holds the handle's lock only for the last step, so that a compile holds up no other call.
func (h *Handle) submit(c *call, options []Option) error {
	o, err := h.read(options)
	if err != nil {
		return err
	}
	if err := c.fuse(o.epilogue); err != nil {
		return err
	}
	if err := c.checkOverlap(); err != nil {
		return err
	}
	if o.math != kernels.Strict && o.math.AppliesTo(c.Op, c.Precision) {
		c.Math = o.math
	}
	request := h.engine.Request(&c.Call)
	request.Scratch = min(request.Scratch, o.scratch)
	if request.WriteOnly {
		if err := c.checkWriteOnly(); err != nil {
			return err
		}
	}
	var prepared *engine.Prepared
	switch {
	case h.recorder != nil:
		return h.submitToRecorder(c, request, &o, options)
	case h.dryRun != nil:
		return h.compileOnly(request)
	case h.background:
		prepared, err = h.engine.ChooseOrStandIn(request)
	default:
		prepared, err = h.engine.Choose(request)
	}
	if err != nil {
		return err
	}
	return h.enqueue(c, prepared, &o, options)
}

func (h *Handle) enqueue(c *call, prepared *engine.Prepared, o *callOptions, options []Option) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.noteCall(c, prepared, o); err != nil {
		return err
	}
	h.trace.Count(&c.Problem)
	o.Wait = h.waitList(options)
	return h.engine.Run(prepared, &c.Call, o.Sync)
}

func (h *Handle) submitToRecorder(c *call, request plan.Request, o *callOptions, options []Option) error {
	r := h.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	h.mu.Lock()
	o.Wait = h.waitList(options)
	err := r.admit(o.Sync)
	h.mu.Unlock()
	if err != nil {
		return err
	}
	prepared, err := r.Choose(request)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.noteCall(c, prepared, o); err != nil {
		return err
	}
	if h.trace != nil {
		r.problems = append(r.problems, c.Problem)
	}
	return r.Run(prepared, &c.Call)
}

// noteCall reports what serves a call, and notes the storage that it uses. The caller holds h.mu.
func (h *Handle) noteCall(c *call, prepared *engine.Prepared, o *callOptions) error {
	if h.closed.Load() {
		return engine.ErrClosed
	}
	if o.choice != nil {
		*o.choice = h.choiceOf(c.Problem, prepared)
	}
	for i := range c.nOperands {
		h.uses(c.operands[i].store, c.operands[i].writes)
	}
	return nil
}

// uses notes work on a storage, for its transfers to wait for.
func (h *Handle) uses(s *storage, writes bool) {
	if r := h.recorder; r != nil {
		r.used[s] = r.used[s] || writes
		return
	}
	s.usedBy(h.engine, writes)
}

// checkWriteOnly refuses an output in a write-only buffer if the routine must read it.
func (c *call) checkWriteOnly() error {
	for i := range c.nOperands {
		out := &c.operands[i]
		if !out.writes || out.store.buffer.Flags()&cl.WriteOnly == 0 {
			continue
		}
		switch c.Problem.Operands()[i].Access {
		case kernels.Update:
			return fmt.Errorf("%s: %w: its buffer is write-only, and the routine reads it; make it CL_MEM_READ_WRITE", out.name, ErrArgument)
		case kernels.Accumulate:
			if c.Scalars[1] != 0 {
				return fmt.Errorf("%s: %w: its buffer is write-only, and the routine reads it unless beta is 0; make it CL_MEM_READ_WRITE",
					out.name, ErrArgument)
			}
		}
	}
	return nil
}
