package kernels

import (
	"errors"
	"fmt"
)

// ErrUnsupported marks a problem that a device cannot solve.
var ErrUnsupported = errors.New("not supported by the device")

// Identity tells devices apart. Each identity has its own profile.
type Identity struct {
	Platform     string `json:"platform"`
	Name         string `json:"name"`
	Driver       string `json:"driver"`
	ComputeUnits int    `json:"compute_units"`
}

// Device holds what kernel families need to know of a device. Sizes are in bytes.
type Device struct {
	Identity
	// CPU is set for a device that runs work-groups on processor cores.
	CPU          bool `json:"cpu"`
	MaxWorkGroup int  `json:"max_work_group"`
	// LocalMemory is what a kernel may declare, which can exceed what the driver reports.
	LocalMemory  int `json:"local_memory"`
	GlobalMemory int `json:"global_memory"`
	MaxBuffer    int `json:"max_buffer"`
	// VectorSize is the size of a native vector register.
	VectorSize int  `json:"vector_size"`
	FP64       bool `json:"fp64"`
	// PTX is the NVIDIA architecture (80, 90, …) whose inline assembly a probe has
	// compiled on the device, or 0.
	//
	// Deprecated: It is still set, but it is meant for Blastune's own kernel families.
	// Applications can read the architecture from cl.DeviceInfo.
	PTX int `json:"ptx,omitempty"`
	// FastFP64 is set where tensor cores were measured to multiply f64 about as fast as
	// plain cores do f32.
	//
	// Deprecated: It is still set, but it is meant for Blastune's own kernel families.
	// Applications can see which family serves a call with blas.ServedBy.
	FastFP64 bool `json:"fast_fp64,omitempty"`
	// FastTF32 and FastF16 are set where three products in that type, on tensor cores, were
	// measured to take less time than one in f32.
	//
	// Deprecated: They are set, but they are meant for Blastune's own kernel families.
	// Applications can see which family serves a call with blas.ServedBy.
	FastTF32 bool `json:"fast_tf32,omitempty"`
	// Deprecated: See FastTF32.
	FastF16 bool `json:"fast_f16,omitempty"`
}

// Supports reports why the device cannot solve a valid problem: it lacks the
// precision or the memory. The error wraps [ErrUnsupported].
func (d Device) Supports(p Problem) error {
	if p.Precision.Real() == F64 && !d.FP64 {
		return fmt.Errorf("%s is %w: %s has no double precision; use f32 or c64, or another device", p.Precision, ErrUnsupported, d.Name)
	}
	if p.Op == Dsdot && !d.FP64 {
		return fmt.Errorf("%s is %w: %s has no double precision; use sdsdot, or another device", p.Op, ErrUnsupported, d.Name)
	}
	const mib = 1 << 20
	var total float64
	for _, o := range p.Operands() {
		bytes := float64(o.Rows) * float64(o.Cols) * float64(o.Size) * float64(max(p.Batch, 1))
		if bytes > float64(d.MaxBuffer) {
			return fmt.Errorf("%s is %w: operand %s takes %.0f MiB and the largest buffer on %s is %d MiB; use a smaller shape",
				p, ErrUnsupported, o.Name, bytes/mib, d.Name, d.MaxBuffer/mib)
		}
		total += bytes
	}
	if total > float64(d.GlobalMemory) {
		return fmt.Errorf("%s is %w: it takes %.0f MiB and %s has %d MiB; use a smaller shape",
			p, ErrUnsupported, total/mib, d.Name, d.GlobalMemory/mib)
	}
	return nil
}
