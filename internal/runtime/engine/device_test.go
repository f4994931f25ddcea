package engine

import (
	"errors"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/kernel/gemm"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/kernels"
)

func TestPortableKernelsHaveAProfileOfTheirOwn(t *testing.T) {
	hopper := cl.DeviceInfo{Name: "Hopper", ComputeMajor: 9, MaxWorkItemSizes: [3]int{1024}}
	other := cl.DeviceInfo{Name: "Radeon", MaxWorkItemSizes: [3]int{256}}
	for _, c := range []struct {
		portable string
		info     cl.DeviceInfo
		want     string
	}{
		{"", hopper, "Hopper"},
		{"0", hopper, "Hopper"},
		{"1", hopper, "Hopper (portable)"},
		{"1", other, "Radeon"}, // it has only portable kernels anyway
	} {
		t.Setenv("BLASTUNE_PORTABLE", c.portable)
		if got := describe(c.info).Name; got != c.want {
			t.Errorf("BLASTUNE_PORTABLE=%s: the device is called %q, want %q", c.portable, got, c.want)
		}
	}
}

func TestTensorCoresServeOnlyWhereTheyAreFaster(t *testing.T) {
	// The rates are the ratios of the cards' published peaks.
	for card, c := range map[string]struct {
		architecture   int
		found          capabilities
		f64, tf32, f16 bool
	}{
		"H100":     {90, capabilities{RateF64: 1, RateTF32: 7.4, RateF16: 14.8}, true, true, true},
		"H800":     {90, capabilities{RateF64: 0.015, RateTF32: 7.4, RateF16: 14.8}, false, true, true},
		"H20":      {90, capabilities{RateF64: 0.02, RateTF32: 1.7, RateF16: 3.4}, false, false, false},
		"RTX 4090": {89, capabilities{RateTF32: 1, RateF16: 2}, false, false, false},
	} {
		c.found.MaxWorkGroup, c.found.LocalMemory = 1024, 96<<10
		d := c.found.addTo(kernels.Device{Identity: kernels.Identity{ComputeUnits: 100}, MaxWorkGroup: 1024, VectorSize: 4, FP64: true}, c.architecture)
		if d.FastFP64 != c.f64 || d.FastTF32 != c.tf32 || d.FastF16 != c.f16 {
			t.Errorf("%s is described as %+v", card, d)
		}
		p := kernels.Problem{Op: kernels.Gemm, Precision: kernels.F32, Shape: kernels.MNK(4096, 4096, 4096)}
		if name := registry.Defaults(d, p)[0].Family; (name != gemm.Tiled.Name) != c.f64 {
			t.Errorf("on %s, %s serves %s", card, name, p)
		}
	}
}

func TestAnOldDeviceIsRefusedWithOneToTake(t *testing.T) {
	old, recent := cl.DeviceInfo{Name: "Cedar", Version: "OpenCL 1.1 Mesa 22.3.6"}, cl.DeviceInfo{Name: "Xeon", Version: "OpenCL 1.2 pocl"}
	for _, version := range []string{recent.Version, "OpenCL 2.0 AMD", "OpenCL 3.0 ", "custom"} {
		if reason := Unusable(cl.DeviceInfo{Version: version}); reason != "" {
			t.Errorf("%q is refused: %s", version, reason)
		}
	}
	for remedy, installed := range map[string][]cl.DeviceInfo{"use device 1 (Xeon)": {old, recent}, "install a newer driver": {old}} {
		err := unusableError(old, installed)
		if !errors.Is(err, kernels.ErrUnsupported) || !strings.Contains(err.Error(), "OpenCL 1.1") || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got error %q, want %q", err, remedy)
		}
	}
}

func TestScratchGrowsByHalvesOfTheLimit(t *testing.T) {
	s := scratch{limit: 256 << 20}
	for need, want := range map[int]int{1: 64 << 10, 1 << 20: 1 << 20, 17 << 20: 32 << 20, 128<<20 + 1: 256 << 20} {
		if got := s.sizeClass(need); got != want {
			t.Errorf("a plan that needs %d bytes gets %d, want %d", need, got, want)
		}
	}
}
