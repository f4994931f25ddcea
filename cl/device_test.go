package cl_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/cltest"
)

func TestDeviceDescribesItself(t *testing.T) {
	d := cltest.Device(t)
	info := d.Info()
	if info.Name == "" || info.Driver == "" || !strings.HasPrefix(info.Version, "OpenCL ") || info.Platform != d.Platform().Info().Name ||
		info.ComputeUnits < 1 || info.MaxWorkItemSizes[2] < 1 || info.MaxAllocSize > info.GlobalMemSize || info.BaseAlign < 16 {
		t.Errorf("implausible description: %+v", info)
	}
	if same, err := cl.AdoptDevice(d.Handle()); same != d {
		t.Errorf("adopting its handle gave %v, error %v", same, err)
	}
	_, err := cl.DeviceByIndex(99)
	if !errors.Is(err, cl.ErrNoDevice) || !strings.Contains(err.Error(), info.Name) {
		t.Errorf("the error for a wrong number does not list the devices: %v", err)
	}
}

func TestGPUsComeFirst(t *testing.T) {
	got := cl.NumberTypes([]cl.DeviceType{cl.CPU}, []cl.DeviceType{cl.Accelerator, cl.GPU})
	if want := []cl.DeviceType{cl.GPU, cl.Accelerator, cl.CPU}; !slices.Equal(got, want) {
		t.Errorf("devices are numbered %v, want %v", got, want)
	}
}

func TestNoDriverSaysWhatToInstall(t *testing.T) {
	if !cltest.InChild(t) {
		cltest.Rerun(t, cltest.NoDriverEnv(t)...)
		return
	}
	for _, err := range []error{failure(cl.Platforms()), failure(cl.Devices()), failure(cl.DeviceByIndex(0))} {
		if !errors.Is(err, cl.ErrNoDriver) || !strings.Contains(err.Error(), "install") {
			t.Errorf("got %v", err)
		}
	}
}
