package engine

import (
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/blastune/blastune/cl"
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

// Unusable says why no kernel can run on a device. It is empty for a usable one.
func Unusable(info cl.DeviceInfo) string {
	var major, minor int
	// A version that is not in the standard's form gets the benefit of the doubt.
	if _, err := fmt.Sscanf(info.Version, "OpenCL %d.%d", &major, &minor); err == nil && major == 1 && minor < 2 {
		return fmt.Sprintf("its driver offers OpenCL %d.%d, and Blastune needs 1.2", major, minor)
	}
	return ""
}

// CheckUsable refuses a device on which no kernel can run, and names one to take in its place.
func CheckUsable(device *cl.Device) error {
	if Unusable(device.Info()) == "" {
		return nil
	}
	devices, _ := cl.Devices() // it has found the device already
	installed := make([]cl.DeviceInfo, len(devices))
	for i, d := range devices {
		installed[i] = d.Info()
	}
	return unusableError(device.Info(), installed)
}

func unusableError(info cl.DeviceInfo, installed []cl.DeviceInfo) error {
	remedy := "install a newer driver for it, or PoCL for the CPU"
	if i := slices.IndexFunc(installed, func(d cl.DeviceInfo) bool { return Unusable(d) == "" }); i >= 0 {
		remedy = fmt.Sprintf("use device %d (%s)", i, installed[i].Name)
	}
	return fmt.Errorf("%s: the kernels are %w: %s; %s", info.Name, kernels.ErrUnsupported, Unusable(info), remedy)
}
