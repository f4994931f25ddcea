package blas_test

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

// A CPU device's memory is the process's, so a limit on that exhausts it for real.
func TestOutOfDeviceMemoryLeavesTheHandleWorking(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t)
		return
	}
	_, index := cltest.PoCL(t)
	h := closing(blas.Open(index, blas.WithCacheDir("")))(t)
	axpyChoice(t, h, 100)
	var pages uint64
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &pages))
	const room, size = 400 << 20, 128 << 20
	limit := pages*uint64(os.Getpagesize()) + room
	check(syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}))

	var held []blas.Vector[float32]
	var err error
	for err == nil && len(held) <= 2*room/size {
		var v blas.Vector[float32]
		v, err = blas.MakeVector[float32](h, size/4)
		held = append(held, v)
	}
	if !errors.Is(err, cl.ErrAllocationFailure) && !errors.Is(err, cl.ErrOutOfHostMemory) {
		t.Fatalf("after %d buffers: %v", len(held), err)
	}
	axpyChoice(t, h, 100)
	for _, v := range held {
		check(v.Release())
	}
	cltest.Own(blas.MakeVector[float32](h, size/4))(t)
}
