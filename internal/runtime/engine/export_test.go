package engine

import (
	"time"

	"github.com/blastune/blastune/cl"
)

// ActAsGPU makes a new engine plan for a GPU whose driver holds every kernel to
// work-groups of limit, though the device claims more.
func (e *Engine) ActAsGPU(limit int) {
	e.device.CPU, e.device.PTX, e.device.MaxWorkGroup, e.device.LocalMemory = false, 0, 1024, 32<<10
	e.library.kernelInfo = func(k *cl.Kernel, d *cl.Device) (cl.KernelInfo, error) {
		info, err := k.Info(d)
		info.MaxWorkGroupSize = limit
		return info, err
	}
}

// SetTrialTime changes how long a self-test may take.
func (e *Engine) SetTrialTime(limit time.Duration) { e.library.trialTime = limit }

// LargestGroup is the size of the plan's largest work-group.
func (p *Prepared) LargestGroup() (largest int) {
	for _, l := range p.launches {
		size := 1
		for _, edge := range l.size.Local[:l.size.Dims] {
			size *= edge
		}
		largest = max(largest, size)
	}
	return largest
}

// OpenLibraries counts the libraries of the process.
func OpenLibraries() int {
	libraries.Lock()
	defer libraries.Unlock()
	return len(libraries.open)
}
