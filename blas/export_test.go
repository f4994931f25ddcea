package blas

import (
	"reflect"

	"github.com/blastune/blastune/kernels"
)

// HideFP64 makes the handle's device one without double precision.
func HideFP64(h *Handle) {
	device := reflect.ValueOf(h.engine).Elem().FieldByName("device")
	(*kernels.Device)(device.Addr().UnsafePointer()).FP64 = false
}
