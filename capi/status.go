package main

/*
#include <stdlib.h>
#include "blastune.h"
void set_last_error(const char *argument, const char *message);
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
)

// guard turns the outcome of work into a status, and keeps a panic from reaching C.
func guard(work func() error) (status C.blastune_status) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Blastune: %v", cause)
		}
		if err != nil {
			status = statusOf(err)
			setLastError(err)
		}
	}()
	err = work()
	return status
}

func setLastError(err error) {
	culprit, _ := errors.AsType[argumentError](err)
	argument, message := C.CString(culprit.name), C.CString(err.Error())
	defer C.free(unsafe.Pointer(argument))
	defer C.free(unsafe.Pointer(message))
	C.set_last_error(argument, message)
}

func statusOf(err error) C.blastune_status {
	switch {
	case errors.Is(err, blas.ErrArgument), errors.Is(err, blas.ErrShape), errors.Is(err, blas.ErrReleased):
		return C.BLASTUNE_INVALID_ARGUMENT
	case errors.Is(err, blas.ErrOutOfRange):
		return C.BLASTUNE_BUFFER_TOO_SMALL
	case errors.Is(err, blas.ErrWrongContext):
		return C.BLASTUNE_WRONG_CONTEXT
	case errors.Is(err, blas.ErrOverlap):
		return C.BLASTUNE_OVERLAP
	case errors.Is(err, blas.ErrUnsupported):
		return C.BLASTUNE_UNSUPPORTED
	}
	if status, ok := errors.AsType[cl.Status](err); ok && status < 0 {
		return C.blastune_status(status)
	}
	return C.BLASTUNE_FAILED
}

// argumentError is a failure that one parameter of a C function is to blame for.
type argumentError struct {
	name  string
	cause error
}

func (e argumentError) Error() string { return e.name + ": " + e.cause.Error() }
func (e argumentError) Unwrap() error { return e.cause }

// invalid is the error of an argument that C can pass but Go's types rule out.
func invalid(name, format string, args ...any) error {
	return argumentError{name, fmt.Errorf("%w: %s", blas.ErrArgument, fmt.Sprintf(format, args...))}
}
