package blas

import (
	"github.com/blastune/blastune/internal/runtime/engine"
)

// submit makes a call's last checks, chooses its plan, and enqueues or records that.
func (h *Handle) submit(c *call, options []Option) error {
	h.mu.Lock()
	defer h.mu.Unlock()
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
	prepared, err := h.choose(c, &o)
	if err != nil {
		return err
	}
	if o.choice != nil {
		*o.choice = h.choiceOf(c.Problem, prepared)
	}
	for i := range c.nOperands {
		h.uses(c.operands[i].store, c.operands[i].writes)
	}
	if r := h.recorder; r != nil {
		if h.trace != nil {
			r.problems = append(r.problems, c.Problem)
		}
		return r.Run(prepared, &c.Call)
	}
	h.trace.Count(&c.Problem)
	return h.engine.Run(prepared, &c.Call, o.Sync)
}

func (h *Handle) choose(c *call, o *callOptions) (*engine.Prepared, error) {
	if o.math.AppliesTo(c.Op, c.Precision) {
		c.Math = o.math
	}
	request := h.engine.Request(&c.Call)
	request.Scratch = min(request.Scratch, o.scratch)
	if h.recorder == nil {
		return h.engine.Choose(request)
	}
	if err := h.recorder.admit(o.Sync); err != nil {
		return nil, err
	}
	return h.recorder.Choose(request)
}

// uses notes work on a storage, for its transfers to wait for.
func (h *Handle) uses(s *storage, writes bool) {
	if r := h.recorder; r != nil {
		r.used[s] = r.used[s] || writes
		return
	}
	s.usedBy(h.engine, writes)
}
