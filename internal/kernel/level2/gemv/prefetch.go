package gemv

import "github.com/blastune/blastune/internal/kernel/family"

// canPrefetch reports whether PREFETCH_AHEAD in gemv.cl does anything on the device.
func canPrefetch(t family.Target) bool { return t.Device.CPU && family.HasWideVectors(t.Device) }

func prefetchRule[P comparable](prefetch func(P) int) family.Rule[P] {
	return family.Rule[P]{
		Name:  "only a CPU with wide vectors prefetches",
		Holds: func(t family.Target, p P) bool { return prefetch(p) == 0 || canPrefetch(t) },
	}
}

// prefetchChoices gives the default's Prefetch, and the value that the tuner should try next. On a Zen 5,
// software prefetching gains a tenth with a 16-bit matrix, and loses up to a tenth with an f32 one
// that streams from DRAM.
func prefetchChoices(t family.Target) (usual, other int) {
	switch {
	case !canPrefetch(t):
		return 0, 0
	case matrixSize(t.Problem) == 2:
		return 1, 0
	}
	return 0, 1
}
