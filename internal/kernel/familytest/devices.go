// Package familytest describes devices for tests that plan kernels without a driver.
package familytest

import "github.com/blastune/blastune/kernels"

func testDevice(name string, units, group, local int, change func(*kernels.Device)) kernels.Device {
	d := kernels.Device{
		Identity: kernels.Identity{Name: name, ComputeUnits: units}, MaxWorkGroup: group, LocalMemory: local,
		GlobalMemory: 64 << 30, MaxBuffer: 16 << 30, VectorSize: 4, FP64: true,
	}
	change(&d)
	return d
}

// Descriptions of the kinds of device that plans are made for. Planning needs no driver.
var (
	AVX2     = testDevice("AVX2", 2, 4096, 512<<10, func(d *kernels.Device) { d.CPU, d.VectorSize = true, 32 })
	AVX512   = testDevice("AVX-512", 64, 8192, 32<<10, func(d *kernels.Device) { d.CPU, d.VectorSize = true, 64 })
	NEON     = testDevice("NEON", 8, 4096, 1<<20, func(d *kernels.Device) { d.CPU, d.VectorSize = true, 16 })
	PlainGPU = testDevice("plain GPU", 60, 256, 64<<10, func(*kernels.Device) {})
	smallGPU = testDevice("small GPU", 1, 64, 16<<10, func(*kernels.Device) {})
	Ampere   = testDevice("Ampere", 82, 1024, 48<<10, func(d *kernels.Device) { d.PTX = 86 })
	Hopper   = testDevice("Hopper", 132, 1024, 224<<10, func(d *kernels.Device) { d.PTX, d.FastFP64, d.FastTF32, d.FastF16 = 90, true, true, true })

	Devices = []kernels.Device{AVX2, AVX512, NEON, PlainGPU, smallGPU, Ampere, Hopper}
)
