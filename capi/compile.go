package main

// #include "blastune.h"
import "C"

import (
	"context"
	"math"
	"unsafe"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/kernels"
)

//export blastune_compile
func blastune_compile(queue C.cl_command_queue, texts C.blastune_problems, count C.size_t) C.blastune_status {
	return guard(func() error {
		if count > math.MaxInt32 || count > 0 && texts == nil {
			return invalid("problems", "it must point to count strings, and count is %d", count)
		}
		var problems []kernels.Problem
		for i, text := range unsafe.Slice((**C.char)(texts), count) {
			p, err := kernels.ParseProblem(C.GoString(text))
			if err != nil {
				return invalid("problems", "number %d: %v", i, err)
			}
			problems = append(problems, p)
		}
		s, h, err := sessions.enter(address(queue))
		if err != nil {
			return err
		}
		defer s.leave()
		return blas.Compile(context.Background(), h, problems...)
	})
}
