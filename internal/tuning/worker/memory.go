package worker

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/blastune/blastune/internal/tuning/oracle"
	"github.com/blastune/blastune/kernels"
)

// processBytes is about what a worker takes for its driver and its compiler.
const processBytes = 300 << 20

// freeMemory is the host's available memory, or the container's limit if that is less.
func freeMemory() int { return leastMemory(mem.VirtualMemory, memlimit.FromCgroup) }

func leastMemory(host func() (*mem.VirtualMemoryStat, error), container func() (uint64, error)) int {
	// assumed serves on a system that tells neither.
	const assumed = 4 << 30
	free := uint64(assumed)
	if m, err := host(); err == nil {
		free = m.Available
	}
	if limit, err := container(); err == nil {
		free = min(free, limit)
	}
	return int(min(free, math.MaxInt))
}

// operandMemory is the half of Options.Memory that is left beside the processes.
func (o *Options) operandMemory() int { return o.Memory / 2 }

// bytesToVerify is the host memory that checking a problem at its own shape takes: a
// copy of the operands and, if the device is the host, the device's too.
func bytesToVerify(d kernels.Device, p kernels.Problem) int {
	if d.CPU {
		return 2 * oracle.Bytes(p)
	}
	return oracle.Bytes(p)
}

// Fits reports why the host has too little memory to verify a routine's problem.
func (s *Session) Fits(p kernels.Problem) error {
	if need, have := bytesToVerify(s.device, p), s.options.operandMemory(); need > have {
		return fmt.Errorf("verifying it takes %d MiB of the host's memory, and %d MiB are free for that: close other programs, or use a smaller shape",
			need>>20, have>>20)
	}
	return nil
}

// recycle frees the host's copies of a job's operands. Touching fresh pages takes longer than
// filling them, so it keeps them for the next job, unless all workers together could then
// hold a good part of the memory.
func (w *worker) recycle(job Job) {
	const mostKept = 1.0 / 32
	if job.Custom == nil && float64(oracle.Bytes(job.Problem)) < mostKept*float64(w.Memory) {
		runtime.GC()
	} else {
		debug.FreeOSMemory()
	}
}
