package engine

import (
	"fmt"
	"os"
	"strconv"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/kernels"
)

// Describe gives what the driver reports of a device. [Engine.Device] adds what
// only a probe can tell.
func Describe(device *cl.Device) kernels.Device {
	return describe(device.Info())
}

func describe(info cl.DeviceInfo) kernels.Device {
	if portableOnly() && ptxArchitecture(info) > 0 {
		info.Name += portableSuffix
	}
	return kernels.Device{
		Identity: kernels.Identity{Platform: info.Platform, Name: info.Name, Driver: info.Driver, ComputeUnits: info.ComputeUnits},
		// A simulator claims every kind, and is best used for what a GPU would run.
		CPU:          info.Type&(cl.CPU|cl.GPU) == cl.CPU,
		MaxWorkGroup: min(info.MaxWorkGroupSize, info.MaxWorkItemSizes[0]),
		LocalMemory:  info.LocalMemSize,
		GlobalMemory: info.GlobalMemSize,
		MaxBuffer:    info.MaxAllocSize,
		VectorSize:   4 * info.NativeFloatWidth,
		FP64:         info.FP64,
	}
}

// portableOnly reports whether BLASTUNE_PORTABLE asks for plain OpenCL C alone.
func portableOnly() bool {
	on, _ := strconv.ParseBool(os.Getenv("BLASTUNE_PORTABLE")) // unset means off
	return on
}

// portableSuffix ends the name of a device whose own instructions BLASTUNE_PORTABLE
// turns off. Under that name it has a profile of its own, so the portable winners
// never replace the others.
const portableSuffix = " (portable)"

// ptxArchitecture is the NVIDIA architecture (80, 90, …) of a device that is recent
// enough for the kernels with inline PTX, or 0.
func ptxArchitecture(info cl.DeviceInfo) int {
	const ampere = 80
	if arch := 10*info.ComputeMajor + info.ComputeMinor; arch >= ampere {
		return arch
	}
	return 0
}

// ptxProbe uses inline assembly, and more local memory than NVIDIA's driver reports.
const ptxProbe = `__kernel void probe(__global float* p) {
  __local float s[%d];
  ulong at;
  asm("mov.u64 %%0, %%1;" : "=l"(at) : "l"((ulong)s));
  asm volatile("cp.async.ca.shared.global [%%0], [%%1], 4;" :: "r"((uint)at), "l"(p) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  float c = 0;
  const uint a = as_uint(s[get_local_id(0)]);
  asm("{.reg .f32 t<3>; mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%%0,t0,t1,t2}, {%%1,%%1}, {%%1}, {%%0,%%0,%%0,%%0};}"
      : "+f"(c) : "r"(a));
  p[0] = c;
}`

// probe completes the device's description by compiling.
func (e *Engine) probe() {
	info := e.queue.Device().Info()
	arch := ptxArchitecture(info)
	if arch == 0 || portableOnly() {
		return
	}
	sizes := []int{96 << 10, info.LocalMemSize}
	if arch == 90 {
		sizes[0] = 224 << 10
	}
	// If neither compiles, the portable families serve the device.
	for _, local := range sizes {
		if p, err := e.compile(family.Literal(fmt.Sprintf(ptxProbe, local/4))); err == nil {
			_ = p.release() // a failed release loses a probe's memory, nothing more
			e.device.PTX, e.device.LocalMemory, e.device.FastFP64 = arch, local, arch == 90
			return
		}
	}
}
