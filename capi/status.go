package main

/*
#include "blastune.h"
void set_last_error(const char *text, int length);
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
		if status = statusOf(err); err != nil {
			text := err.Error()
			C.set_last_error((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.int(len(text)))
		}
	}()
	err = work()
	return status
}

func statusOf(err error) C.blastune_status {
	switch {
	case err == nil:
		return C.BLASTUNE_SUCCESS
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

// invalid is the error of an argument that C has but Go's types rule out.
func invalid(name, format string, args ...any) error {
	return fmt.Errorf("%s: %w: %s", name, blas.ErrArgument, fmt.Sprintf(format, args...))
}
