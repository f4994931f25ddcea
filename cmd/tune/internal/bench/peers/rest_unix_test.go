//go:build linux || darwin

package peers

import (
	"syscall"
	"testing"
	"time"

	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/kernels"
)

func processorTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	cltest.Check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// Left to itself, each of OpenBLAS's threads would spin through all of the pause.
func TestOpenBLASRests(t *testing.T) {
	const size, pause = 256, 60 * time.Millisecond
	l := open(OpenOpenBLAS(""))(t)
	call := Call{Problem: kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(size, size, size)}}
	for range 3 {
		call.Buffers = append(call.Buffers, newHostBuffer(make([]byte, 4*size*size)))
	}
	call.Scalars[0] = 1
	start, err := l.Bind(call)
	cltest.Check(t, err)
	least := time.Hour
	for range 3 {
		cltest.Check(t, start())
		l.Rest()
		before := processorTime(t)
		time.Sleep(pause)
		least = min(least, processorTime(t)-before)
	}
	if least > pause/6 {
		t.Errorf("the process used %v of processor time in a pause of %v", least, pause)
	}
}
