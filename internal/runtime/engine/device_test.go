package engine

import (
	"testing"

	"github.com/blastune/blastune/cl"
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
