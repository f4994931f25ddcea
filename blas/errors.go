package blas

import (
	"errors"
	"fmt"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/kernels"
)

// Errors to test for with errors.Is. Those of a driver wrap a [cl.Status].
var (
	// ErrArgument marks an argument or option that the call cannot take.
	ErrArgument = errors.New("invalid argument")
	// ErrShape marks sizes that do not agree.
	ErrShape = errors.New("sizes do not agree")
	// ErrOverlap marks an output that shares an element with another operand.
	ErrOverlap = errors.New("operands overlap")
	// ErrOutOfRange marks a view that reaches outside what it is a view of.
	ErrOutOfRange = cl.ErrOutOfRange
	// ErrReleased marks a closed handle, or a released operand or event.
	ErrReleased = cl.ErrReleased
	// ErrWrongContext marks an operand or event of another OpenCL context.
	ErrWrongContext = cl.ErrWrongContext
	// ErrUnsupported marks a call for which the device lacks the precision or the memory.
	ErrUnsupported = kernels.ErrUnsupported
)

var (
	errNoHandle = fmt.Errorf("%w: the handle is nil or zero; get one from Open", ErrArgument)
	errNoView   = fmt.Errorf("%w: a zero value is no vector or matrix", ErrArgument)
)

// within says in which function an error arose.
func within(function string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("blas: %s: %w", function, err)
}
