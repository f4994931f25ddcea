package bench

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cmd/tune/internal/bench/peers"
	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// operands is a problem's data in one memory, for all implementations that use it.
type operands struct {
	peers.Call
	// pristine holds a copy of each output as it was before any call, or nil.
	pristine []peers.Buffer
}

func upload(memory peers.Memory, data *oracle.Shared) (*operands, error) {
	o := &operands{Call: peers.Call{Problem: data.Problem, Scalars: data.Scalars}}
	for _, operand := range data.Operands {
		buffer, err := memory.Upload(operand.Data)
		var pristine peers.Buffer
		if err == nil && operand.Access != kernels.Read {
			pristine, err = memory.Upload(operand.Data)
		}
		o.Buffers, o.pristine = append(o.Buffers, buffer), append(o.pristine, pristine)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("no memory for %s: %w; use a smaller shape", operand.Name, err), o.release())
		}
	}
	return o, nil
}

// restore undoes the calls so far.
func (o *operands) restore() error {
	for i, pristine := range o.pristine {
		if pristine != nil {
			if err := o.Buffers[i].CopyFrom(pristine); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *operands) release() error {
	var errs []error
	for _, b := range append(o.pristine, o.Buffers...) {
		if b != nil {
			errs = append(errs, b.Release())
		}
	}
	return errors.Join(errs...)
}
