package blas

import (
	"reflect"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/profiles"
)

// HideFP64 makes the handle's device one without double precision.
func HideFP64(h *Handle) {
	device := reflect.ValueOf(h.engine).Elem().FieldByName("device")
	(*kernels.Device)(device.Addr().UnsafePointer()).FP64 = false
}

// ProfilesOf gives the handle's copy of its profiles.
func ProfilesOf(h *Handle) *profiles.Set { return h.profiles }
