package blas

import (
	"errors"

	"github.com/blastune/blastune/internal/runtime/engine"
)

// ChooseBy gives a new handle a chooser in place of its profiles, which cannot name
// one variant for all shapes.
func (h *Handle) ChooseBy(choose engine.Chooser) error {
	old := h.engine
	e, err := engine.New(old.Queue(), engine.Options{Scratch: h.tuning.scratch, Choose: choose})
	if err == nil {
		h.engine = e
	}
	return errors.Join(err, old.Close())
}
